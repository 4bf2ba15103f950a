"""Reads a feed into the tables of kb.world.imports.schema."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, select

from kb.errors import KnowledgeBaseError
from kb.files import insert
from kb.progress import Progress
from kb.query.spelling import name_key
from kb.world.imports import schema
from kb.world.imports.folder import TIMETABLE
from kb.world.imports.gtfs import fields
from kb.world.imports.gtfs.archive import Archive, open_archive
from kb.world.imports.gtfs.blocks import Blocks
from kb.world.imports.gtfs.calendars import Calendars
from kb.world.imports.gtfs.changes import Changes, find_changes
from kb.world.imports.gtfs.lines import Lines, Route
from kb.world.imports.gtfs.stations import Stops
from kb.world.imports.gtfs.transfers import Transfers
from kb.world.imports.gtfs.trips import FAULTY, Trips
from kb.world.imports.station_names import search_keys
from kb.world.imports.store import Import, begin_import, check_successor, stored_rows, write_import
from kb.world.imports.text import check_encoding, fault, plain

_FAIR_SHARE = 0.5
_TOLERATED_FAULTS = 10  # trips; with more, and more than are sound, the feed itself is at fault


class _Agency(NamedTuple):
    name: str
    timezone: str


def import_gtfs(
    home: Path, path: Path, *, name: str | None = None, encoding: str | None = None, progress: Progress | None = None
) -> Import:
    """`encoding` is that of the feed's files that are not UTF-8. The name defaults to the file's."""
    check_encoding(encoding)
    report = progress or (lambda step, done: None)
    with open_archive(path, encoding, report) as archive:
        about, earlier = begin_import(home, TIMETABLE, path, name)
        agencies = _read_agencies(archive)
        about = about._replace(agencies=tuple(dict.fromkeys(agency.name for agency in agencies.values())))

        def fill(connection: Connection) -> Import:
            filled = _fill(connection, archive, agencies, about)
            if name is None and earlier:  # many agencies publish as gtfs.zip, and some publish several
                stations = select(schema.stations.c.key)
                before, now = stored_rows(home, earlier, stations), set(map(tuple, connection.execute(stations)))
                same_agency = not set(earlier.agencies).isdisjoint(about.agencies)
                check_successor(about, earlier, before, now if same_agency else set())
            return filled

        imported = write_import(home, about, schema.timetable, fill)
    report("timetable", 1.0)
    return imported


def _fill(connection: Connection, archive: Archive, agencies: dict[str, _Agency], about: Import) -> Import:
    timezone = next(iter(agencies.values())).timezone
    insert(connection, schema.clock, [(timezone,)])
    stops = Stops(archive, timezone)
    transfers, calendars = Transfers(archive, stops), Calendars(archive)
    stated_days = _read_stated_days(archive)
    trips, lines = Trips(archive, connection, stops, transfers), Lines(connection, stops)
    lines.add(trips.runs(_read_routes(archive, agencies), calendars.numbers))
    days = {service: span for service in trips.services if (span := calendars.span(service))}
    running = list(chain.from_iterable(days.values()))
    if archive.first_fault and (not running or trips.skipped[FAULTY] > max(trips.kept, _TOLERATED_FAULTS)):
        raise KnowledgeBaseError(f"{archive.label(archive.first_fault)}.")
    if not running:
        causes = "".join(f"; skipped {count:,} {cause}" for cause, count in trips.skipped.items())
        raise KnowledgeBaseError(f"{archive.label('trips.txt')} has no trip that ever runs{causes}.")
    lines.add_through_runs(Blocks(trips.linked, stops, calendars, transfers).chains())
    lines.write(lambda done: archive.report_arranging(0.6 + 0.3 * done))
    calendars.write(connection)
    first_day, last_day = max(min(running), stated_days[0]), min(max(running), stated_days[1])
    if first_day > last_day:  # feed_info.txt was not kept up with the calendars
        first_day, last_day = min(running), max(running)

    stations = stops.stations(sorted(lines.calls))
    _write_stations(connection, stops, stations, lines.modes, about)
    rail = [stop for stop, modes in lines.modes.items() if "train" in modes]
    _write_stops(connection, stations, lines.calls, find_changes(stops, stations, rail, transfers))
    return about._replace(
        first_day=date.fromordinal(first_day).isoformat(),
        last_day=date.fromordinal(last_day).isoformat(),
        main_days=tuple(
            date.fromordinal(min(max(day, first_day), last_day)).isoformat() for day in _main_days(days, trips.services)
        ),
        counts=(("stations", len(stations)), ("trips", trips.kept)),
        skipped=tuple((trips.skipped + Counter({"stops with a fault": len(stops.faulty)})).items()),
        first_fault=archive.first_fault,
    )


def _read_agencies(archive: Archive) -> dict[str, _Agency]:
    def parse(_: int, code: str, name: str, zone: str) -> tuple[str, _Agency]:
        return code, _Agency(plain(name), fields.timezone("agency_timezone", zone))

    agencies = dict(archive.read("agency.txt", "agency_id? agency_name agency_timezone", parse))
    if not agencies:
        raise fault(archive.label("agency.txt"), 2, "there is no agency")
    if len(zones := sorted({agency.timezone for agency in agencies.values()})) > 1:
        label = archive.label("agency.txt")
        raise KnowledgeBaseError(f"{label} gives several time zones ({', '.join(zones)}), but GTFS allows one.")
    return agencies


def _read_routes(archive: Archive, agencies: dict[str, _Agency]) -> dict[str, Route]:
    routes: dict[str, Route] = {}

    def parse(_: int, code: str, kind: str, agency: str, *names: str) -> tuple[str, Route]:
        if len(agencies) == 1 or not agency:
            agency = next(iter(agencies))
        carrier = fields.reference("agency_id", agency, agencies, "agency.txt").name
        name = plain(" ".join(dict.fromkeys(names)))
        return fields.new_id("route_id", code, routes), Route(fields.mode(kind), carrier, name)

    faulty: set[str] = set()
    columns = "route_id route_type agency_id? route_short_name? route_long_name?"
    routes.update(archive.read("routes.txt", columns, parse, faulty))
    return {code: route for code, route in routes.items() if code not in faulty}


def _main_days(days: dict[int, tuple[int, int]], trips: Mapping[int, int]) -> tuple[int, int]:
    """The first and last day on which a fair share of the trips of the busiest time are in force."""
    steps: Counter[int] = Counter()
    for service, (first, last) in days.items():
        steps[first] += trips.get(service, 0)
        steps[last + 1] -= trips.get(service, 0)
    dates = sorted(steps)
    in_force = list(accumulate(steps[day] for day in dates))
    fair_share = max(in_force) * _FAIR_SHARE
    busy = [index for index, count in enumerate(in_force) if count >= fair_share]
    return dates[busy[0]], dates[busy[-1] + 1] - 1


def _read_stated_days(archive: Archive) -> tuple[int, int]:
    def parse(_: int, start: str, end: str, *_others: str) -> tuple[int, int]:
        return fields.day("feed_start_date", start or "00010101"), fields.day("feed_end_date", end or "99991231")

    columns = "feed_start_date? feed_end_date? feed_publisher_name? feed_version?"  # the others show a sound header
    stated = list(archive.read("feed_info.txt", columns, parse)) or [parse(0, "", "")]
    return min(first for first, _ in stated), max(last for _, last in stated)


def _write_stations(
    connection: Connection, stops: Stops, stations: dict[int, list[int]], modes: dict[int, set[str]], about: Import
) -> None:
    def row(head: int) -> tuple[object, ...]:
        stop, name = stops.all[head], stops.station_name(head)
        served_by = " ".join(sorted({mode for member in stations[head] for mode in modes[member]}))
        return head, stop.code, name, name_key(name), *stop[2:5], served_by, schema.pack(stations[head])

    agencies = [name_key(agency) for agency in about.agencies]
    insert(connection, schema.stations, map(row, stations))
    keys = ((key, head) for head in stations for key in search_keys(stops.station_name(head), agencies))
    insert(connection, schema.station_names, keys)


def _write_stops(
    connection: Connection,
    stations: dict[int, list[int]],
    calls: Mapping[int, bytearray],
    changes: Changes,
) -> None:
    def pairs(items: Iterable[tuple[int, int]]) -> bytes:
        return schema.pack(list(chain.from_iterable(items)))

    changes_from: defaultdict[int, bytearray] = defaultdict(bytearray)
    for stop, reached in changes.items():
        for other, seconds in reached.items():
            changes_from[other] += schema.pack([stop, seconds])
    rows = (
        (stop, head, bytes(calls[stop]), pairs(changes[stop].items()), bytes(changes_from[stop]))
        for head, members in stations.items()
        for stop in members
    )
    insert(connection, schema.stops, rows)
