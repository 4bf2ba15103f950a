"""Turns trips and their stop times into lines. The bulk of a feed passes through scratch tables, not memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, groupby, pairwise
from operator import itemgetter, le, sub
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Integer, LargeBinary, MetaData, Table, Text, select

from kb.errors import KnowledgeBaseError
from kb.files import insert
from kb.world.imports import schema
from kb.world.imports.gtfs import fields
from kb.world.imports.gtfs.archive import MOST_STOP_TIMES, Archive
from kb.world.imports.gtfs.stations import Stops
from kb.world.imports.schema import pack, unpack
from kb.world.imports.text import fault, plain

MOST_CALLS_PER_TRIP = 10_000

_MOST_TIMES_PER_LINE = 100_000
_MOST_OVERTAKING_LINES = 20
_PICKUP = {"": 0, "0": 0, "1": schema.NO_PICKUP} | dict.fromkeys("23", schema.PICKUP_ON_REQUEST)
_DROP_OFF = {"": 0, "0": 0, "1": schema.NO_DROP_OFF} | dict.fromkeys("23", schema.DROP_OFF_ON_REQUEST)

_scratch = MetaData()
_calls = Table(
    "calls",
    _scratch,
    *(Column(name, Integer) for name in ("trip", "sequence", "stop", "rules", "arrival", "departure", "line")),
    prefixes=["TEMPORARY"],
)
_trips = Table(
    "trips",
    _scratch,
    Column("id", Integer, primary_key=True),
    Column("route", Integer),
    Column("service", Integer),
    Column("label", Text),
    prefixes=["TEMPORARY"],
)
_runs = Table(
    "runs",
    _scratch,
    Column("pattern", LargeBinary),  # what the runs of a line share: route, stops and rules
    Column("pace", LargeBinary),  # and, where only headways are known, their times from the start
    Column("start", Integer),
    Column("service", Integer),
    Column("headway", Integer),
    Column("span", Integer),
    Column("label", Text),
    Column("times", LargeBinary),  # arrival and departure at each stop
    prefixes=["TEMPORARY"],
)


class Route(NamedTuple):
    mode: str
    carrier: str
    name: str


class _Period(NamedTuple):
    start: int
    end: int
    headway: int
    exact: bool


class _Run(NamedTuple):
    service: int
    headway: int
    span: int
    label: str
    times: Sequence[int]


class Trips:
    def __init__(self, archive: Archive, connection: Connection, stops: Stops) -> None:
        self._archive, self._connection, self._stops = archive, connection, stops
        self._routes: list[Route] = []
        self._numbers: dict[str, int] = {}
        self._periods: defaultdict[int, list[_Period]] = defaultdict(list)
        self._on_demand: set[int] = set()
        self._stop_times = 0
        self.kept = 0
        self.skipped: Counter[str] = Counter()
        self.services: Counter[int] = Counter()  # how many trips were kept of each
        self.calls: defaultdict[int, bytearray] = defaultdict(bytearray)  # by stop, as in schema.stops
        self.modes: defaultdict[int, set[str]] = defaultdict(set)  # by stop

    def load(self, routes: Mapping[str, Route], services: Mapping[str, int]) -> None:
        _scratch.create_all(self._connection, checkfirst=False)
        self._routes = list(routes.values())
        self._read_trips({code: number for number, code in enumerate(routes)}, services)
        self._read_frequencies()
        self._read_stop_times()
        insert(self._connection, _runs, self._all_runs())
        for line in self._lines():
            insert(self._connection, schema.lines, [line])
        if unlisted := len(self._numbers) - self.kept - self.skipped.total():
            self.skipped["trips with fewer than two stops"] = unlisted

    def _read_trips(self, routes: Mapping[str, int], services: Mapping[str, int]) -> None:
        def parse(_: int, trip: str, route: str, service: str, number: str, headsign: str) -> tuple[object, ...]:
            self._numbers[fields.new_id("trip_id", trip, self._numbers)] = len(self._numbers)
            route_number = fields.reference("route_id", route, routes, "routes.txt")
            return self._numbers[trip], route_number, services.get(service), f"{plain(number)}\t{plain(headsign)}"

        columns = "trip_id route_id service_id trip_short_name? trip_headsign?"
        insert(self._connection, _trips, self._archive.read("trips.txt", columns, parse))

    def _read_frequencies(self) -> None:
        def parse(_: int, trip: str, start: str, end: str, headway: str, exact: str) -> tuple[int, _Period]:
            period = _Period(
                fields.seconds("start_time", start),
                fields.seconds("end_time", end),
                fields.whole_number("headway_secs", headway),
                fields.choice("exact_times", exact or "0", "01") == "1",
            )
            if not period.headway:
                raise ValueError("headway_secs is 0")
            if period.end < period.start:
                raise ValueError("end_time is before start_time; after midnight, write 25:00:00 for 01:00")
            return fields.reference("trip_id", trip, self._numbers, "trips.txt"), period

        columns = "trip_id start_time end_time headway_secs exact_times?"
        for trip, period in self._archive.read("frequencies.txt", columns, parse):
            self._periods[trip].append(period)

    def _read_stop_times(self) -> None:
        seconds = lru_cache(maxsize=50_000)(fields.seconds)

        def parse(
            line: int, trip: str, order: str, stop: str, arrives: str, departs: str, pickup: str, drop: str, window: str
        ) -> tuple[object, ...] | None:
            number = fields.reference("trip_id", trip, self._numbers, "trips.txt")
            if window:
                self._on_demand.add(number)
                return None
            if pickup not in _PICKUP or drop not in _DROP_OFF:
                pickup = fields.choice("pickup_type", pickup or "0", "0123")
                drop = fields.choice("drop_off_type", drop or "0", "0123")
            arrival = seconds("arrival_time", arrives) if arrives else None
            departure = seconds("departure_time", departs) if departs else arrival
            return (
                number,
                fields.whole_number("stop_sequence", order),
                fields.reference("stop_id", stop, self._stops.numbers, "stops.txt"),
                _PICKUP[pickup] | _DROP_OFF[drop] | (schema.UNTIMED if departure is None else 0),
                departure if arrival is None else arrival,
                departure,
                line,
            )

        columns = "trip_id stop_sequence stop_id arrival_time departure_time pickup_type? drop_off_type?"
        rows = self._archive.read("stop_times.txt", f"{columns} start_pickup_drop_off_window?", parse)
        insert(self._connection, _calls, rows)

    def _all_runs(self) -> Iterator[tuple[object, ...]]:
        trips = iter(self._connection.execute(_trips.select().order_by(_trips.c.id)))
        in_order = self._connection.execute(_calls.select().order_by(_calls.c.trip, _calls.c.sequence))
        for number, rows in groupby(chain.from_iterable(in_order.partitions(2_000)), itemgetter(0)):
            if number % 2_000 == 0:
                self._archive.report_arranging(0.6 * number / len(self._numbers))
            _, route, service, label = next(trip for trip in trips if trip[0] == number)
            calls = self._checked(rows)
            if len(calls) < 2:
                continue
            _, _, stops, rules, arrivals, departures, _ = zip(*calls, strict=True)
            times = list(chain.from_iterable(zip(arrivals, departures, strict=True)))
            if cause := self._cause_to_skip(number, service, times):
                self.skipped[cause] += 1
                continue
            self._interpolate(times, stops)
            self.kept += 1
            self.services[service] += 1
            pattern = pack([route, *stops, *rules])
            for start, headway, span in self._starts(number, times):
                pace = pack([time - times[1] for time in times]) if headway else b""
                shifted = times if start == times[1] else [time - times[1] + start for time in times]
                yield pattern, pace, start, service, headway, span, label, pack(shifted)

    def _checked(self, rows: Iterator[Any]) -> list[Any]:
        calls = [next(rows)]
        for call in rows:
            if call[1] == calls[-1][1]:
                if call[:-1] == calls[-1][:-1]:
                    continue
                cause = f"the trip has stop_sequence {call[1]} twice"
            elif len(calls) == MOST_CALLS_PER_TRIP:
                cause = f"the trip has more than the limit of {MOST_CALLS_PER_TRIP:,} stops"
            else:
                calls.append(call)
                continue
            raise fault(self._archive.label("stop_times.txt"), call[-1], cause)
        return calls

    def _cause_to_skip(self, trip: int, service: int | None, times: list[Any]) -> str | None:
        if trip in self._on_demand:
            return "on-demand trips"
        if service is None:
            return "trips with no calendar"
        if times[0] is None or times[-1] is None:
            return "trips with no time at an end"
        given = [time for time in times if time is not None]
        return None if given == sorted(given) else "trips whose times run backwards"

    def _interpolate(self, times: list[Any], stops: Sequence[int]) -> None:
        """Spreads the time between timed stops over the untimed ones, by distance."""
        if None in times:
            metres = self._metres(stops)
            for before, after in pairwise([at for at in range(len(stops)) if times[2 * at] is not None]):
                leaves, taken = times[2 * before + 1], times[2 * after] - times[2 * before + 1]
                for at in range(before + 1, after):
                    share = (metres[at] - metres[before]) / (metres[after] - metres[before] or 1)
                    times[2 * at] = times[2 * at + 1] = leaves + round(taken * share)

    def _starts(self, trip: int, times: list[int]) -> list[tuple[int, int, int]]:
        """When the trip leaves its first stop, with the headway and span of a period that has no exact times."""
        starts = [] if trip in self._periods else [(times[1], 0, 0)]
        for start, end, headway, exact in self._periods.get(trip, ()):
            if exact:
                repeats = range(start, max(end, start + 1), headway)
                self._stop_times += len(repeats) * len(times) // 2
                if self._stop_times > MOST_STOP_TIMES:
                    label = self._archive.label("frequencies.txt")
                    raise KnowledgeBaseError(f"{label} makes more than the limit of {MOST_STOP_TIMES:,} stop times.")
                starts += [(time, 0, 0) for time in repeats]
            else:
                starts.append((start, headway, max(end - start - 1, 0)))
        return starts

    def _lines(self) -> Iterator[tuple[object, ...]]:
        in_order = self._connection.execute(select(_runs).order_by(_runs.c.pattern, _runs.c.pace, _runs.c.start))
        number = done = 0
        for (pattern, _), rows in groupby(in_order, itemgetter(0, 1)):
            route_number, *calls = unpack(pattern)
            route, stops, rules = self._routes[route_number], calls[: len(calls) // 2], calls[len(calls) // 2 :]
            for runs in _without_overtaking(_Run._make((*row[3:7], unpack(row[7]))) for row in rows):
                for position, stop in enumerate(stops):
                    self.calls[stop] += pack([number, position])
                    self.modes[stop].add(route.mode)
                services, headways, spans, labels, times = zip(*runs, strict=True)
                by_stop = list(zip(*times, strict=True))
                arrivals, departures = (list(chain.from_iterable(by_stop[side::2])) for side in (0, 1))
                periods = (headways, spans) if headways[0] else ((), ())
                hops = (min(map(sub, *pair)) for pair in zip(by_stop[2::2], by_stop[1::2], strict=False))
                quickest = list(accumulate(hops, initial=0))
                columns = (stops, rules, self._metres(stops), quickest, services, arrivals, departures, *periods)
                yield number, *route, *map(pack, columns), "\n".join(labels)
                number, done = number + 1, done + len(runs)
                if number % 200 == 0:
                    self._archive.report_arranging(0.6 + 0.3 * min(done / self.kept, 1))

    def _metres(self, stops: Sequence[int]) -> list[int]:
        lengths = (round(self._stops.km(*pair) * 1000) for pair in pairwise(stops))
        return [min(metres, 2**31 - 1) for metres in accumulate(lengths, initial=0)]


def _without_overtaking(runs: Iterator[_Run]) -> Iterator[list[_Run]]:
    """Deals runs, in order of departure, into as few lines as keep that order at every stop."""
    lines: list[list[_Run]] = []
    for run in runs:
        line = next((line for line in lines if all(map(le, line[-1].times, run.times))), None)
        if line is None:
            lines.append(line := [])
        line.append(run)
        if len(line) * len(run.times) > _MOST_TIMES_PER_LINE:
            lines.remove(line)
            yield line
        elif len(lines) > _MOST_OVERTAKING_LINES:
            yield lines.pop(0)
    yield from lines
