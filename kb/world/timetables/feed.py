"""One imported timetable, read piece by piece as searches need it."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from typing import Any, NamedTuple

from sqlalchemy import Column, bindparam, func, select

from kb.world.globe import Place
from kb.world.imports import schema
from kb.world.imports.schema import unpack
from kb.world.imports.station_names import short_key
from kb.world.imports.store import ImportFile
from kb.world.places import degrees_spanned
from kb.world.timetables.course import Course
from kb.world.zones import time_zone

STATION_FAME = 3.5
CACHED_BYTES = 10_000_000  # past this, what was read is dropped between searches

_STOP_BYTES, _LINE_BYTES, _DAY_BYTES_PER_SERVICE = 700, 1500, 60  # beyond their packed size


def _listed(column: Column[Any]) -> Any:
    return column.in_(select(func.json_each(bindparam("values")).table_valued("value").c.value))


_STOPS = schema.stops.select().where(_listed(schema.stops.c.id))
_LINES = schema.lines.select().where(_listed(schema.lines.c.id))
_STATIONS = schema.stations.select().where(_listed(schema.stations.c.id))
_STATION_BY_CODE = schema.stations.select().where(schema.stations.c.code == bindparam("code"))
_STATIONS_NAMED = (
    select(schema.station_names.c.key, schema.stations)
    .join(schema.stations, schema.stations.c.id == schema.station_names.c.station)
    .where(_listed(schema.station_names.c.key))
)
_STATIONS_IN_BOX = schema.stations.select().where(
    schema.stations.c.lat.between(bindparam("south"), bindparam("north")),
    schema.stations.c.lon.between(bindparam("west"), bindparam("east")),
)
_SERVICES = select(schema.calendars.c.service).where(
    bindparam("day").between(schema.calendars.c.first_day, schema.calendars.c.last_day),
    schema.calendars.c.weekdays.bitwise_and(bindparam("weekday")) != 0,
)
_EXCEPTIONS = schema.exceptions.select().where(schema.exceptions.c.day == bindparam("day"))
_ANY_TIMED_LINE = select(schema.lines.c.id).where(func.length(schema.lines.c.headways) == 0).limit(1)


class Station(NamedTuple):
    thing: Place
    key: str
    modes: list[str]
    stops: Sequence[int]


Pairs = tuple[Sequence[int], Sequence[int]]  # as two columns, which is compact


class Stop(NamedTuple):
    station: int
    calls: Pairs  # line, and position counted forwards
    changes_to: Pairs  # stop and seconds
    changes_from: Pairs


class Feed:
    def __init__(self, file: ImportFile) -> None:
        self._file = file
        self.name = file.about.name
        self.first_day = date.fromisoformat(file.about.first_day or "")
        self.last_day = date.fromisoformat(file.about.last_day or "")
        first, last = map(date.fromisoformat, file.about.main_days)
        self.main_days = first, last
        self._timezone = time_zone(file.rows(schema.clock.select())[0][0])
        self.has_timed_lines = bool(file.rows(_ANY_TIMED_LINE))
        self._forget()

    def trim(self) -> None:
        if self._cached_bytes > CACHED_BYTES:
            self._forget()

    def _forget(self) -> None:
        self.stops: dict[int, Stop] = {}
        self._courses: dict[bool, dict[int, Course]] = {False: {}, True: {}}
        self._stations: dict[int, Station] = {}
        self._days: dict[int, tuple[int, set[int]]] = {}
        self._cached_bytes = 0

    def load_stops(self, numbers: Iterable[int]) -> None:
        for number, station, calls, to, back in self._missing(_STOPS, numbers, self.stops):
            changes = _pairs(to)
            self.stops[number] = Stop(station, _pairs(calls), changes, changes if back == to else _pairs(back))
            self._cached_bytes += _STOP_BYTES + len(calls) + len(to) + len(back)

    def courses(self, lines: Iterable[int], mirrored: bool) -> dict[int, Course]:
        """Those of the lines, among others."""
        courses = self._courses[mirrored]
        for row in self._missing(_LINES, lines, courses):
            course = courses[row[0]] = Course(row, mirrored)
            shared = len(row.arrivals) * (course.arrivals is course.departures)
            self._cached_bytes += _LINE_BYTES + sum(map(len, row[4:])) - shared
        return courses

    def stations_at(self, stops: Collection[int]) -> dict[int, Place]:
        self.load_stops(stops)
        for row in self._missing(_STATIONS, (self.stops[stop].station for stop in stops), self._stations):
            self._stations[row[0]] = self._station(row)
        return {stop: self._stations[self.stops[stop].station].thing for stop in stops}

    def stations_named(self, keys: list[str]) -> Iterator[tuple[str, Station]]:
        rows = self._file.rows(_STATIONS_NAMED, values=json.dumps(list({*keys, *map(short_key, keys)})))
        found: dict[str, list[Station]] = {}
        for row in rows:
            found.setdefault(row[0], []).append(self._station(row[1:]))
        return ((key, it) for key in keys for it in found.get(key) or found.get(short_key(key), []))

    def stations_with_key(self, key: str) -> list[Station]:
        code = key.removeprefix(f"station:{self.name}:")
        return [self._station(row) for row in self._file.rows(_STATION_BY_CODE, code=code)] if code != key else []

    def stations_around(self, lat: float, lon: float, km: float) -> list[Station]:
        """Those in a box that reaches `km` each way."""
        north, east = degrees_spanned(lat, km)
        box = {"south": lat - north, "north": lat + north, "west": lon - east, "east": lon + east}
        return [self._station(row) for row in self._file.rows(_STATIONS_IN_BOX, **box)]

    def service_day(self, day: int) -> tuple[int, set[int]]:
        """The instant that a day's times count from, and the services that run on it."""
        if day in self._days:
            return self._days[day]
        when = date.fromordinal(day)
        services = {row[0] for row in self._file.rows(_SERVICES, day=day, weekday=1 << when.weekday())}
        for _, service, runs in self._file.rows(_EXCEPTIONS, day=day):
            (services.add if runs else services.discard)(service)
        if not self.first_day <= when <= self.last_day:  # calendars often run on past what the publisher vouches for
            services = set()
        # GTFS counts from 12 hours before noon, which is not midnight on the days when the clocks change.
        self._days[day] = int(datetime.combine(when, time(12), self._timezone).timestamp()) - 12 * 3600, services
        self._cached_bytes += _DAY_BYTES_PER_SERVICE * len(services)
        return self._days[day]

    def _missing(self, statement: Any, numbers: Iterable[int], held: dict[int, Any]) -> Sequence[Any]:
        missing = {number for number in numbers if number not in held}
        rows = self._file.rows(statement, values=json.dumps(list(missing))) if missing else ()
        if len(rows) != len(missing):
            raise self._file.damaged("rows are missing")
        return rows

    def _station(self, row: Sequence[Any]) -> Station:
        number, code, name, key, lat, lon, timezone, modes, stops = row
        # Negative, so that it is never taken for a row of the knowledge base.
        thing = Place(
            -1 - number, f"station:{self.name}:{code}", "station", name, None, STATION_FAME, None, lat, lon, timezone
        )
        return Station(thing, key, modes.split(), unpack(stops))


def _pairs(packed: bytes) -> Pairs:
    numbers = unpack(packed)
    return numbers[::2], numbers[1::2]
