"""Turns trips and their stop times into runs. The bulk of a feed passes through scratch tables, not memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Integer, MetaData, Table, Text

from kb.errors import KnowledgeBaseError
from kb.files import insert
from kb.world.imports import schema
from kb.world.imports.gtfs import fields
from kb.world.imports.gtfs.archive import MOST_STOP_TIMES, Archive
from kb.world.imports.gtfs.blocks import Ends
from kb.world.imports.gtfs.lines import Pattern, Route, Run
from kb.world.imports.gtfs.stations import Stops
from kb.world.imports.gtfs.transfers import Transfers, Vehicle
from kb.world.imports.text import plain

FAULTY = "trips with a fault"
MOST_CALLS_PER_TRIP = 10_000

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
    Column("code", Text),
    Column("route", Text),
    Column("block", Text),
    Column("service", Integer),
    Column("label", Text),
    prefixes=["TEMPORARY"],
)


class _Period(NamedTuple):
    start: int
    end: int
    headway: int
    exact: bool


class Trips:
    def __init__(self, archive: Archive, connection: Connection, stops: Stops, transfers: Transfers) -> None:
        self._archive, self._connection, self._stops, self._transfers = archive, connection, stops, transfers
        self._numbers: dict[str, int] = {}
        self._periods: defaultdict[int, list[_Period]] = defaultdict(list)
        self._on_demand: set[int] = set()
        self._faulty: set[str] = set()
        self._stop_times = 0
        self.kept = 0
        self.skipped: Counter[str] = Counter()
        self.services: Counter[int] = Counter()  # how many trips were kept of each
        self.linked: list[Ends] = []  # those whose vehicle may make another

    def runs(self, routes: Mapping[str, Route], services: Mapping[str, int]) -> Iterator[tuple[int, Pattern, Run]]:
        _scratch.create_all(self._connection, checkfirst=False)
        self._read_trips(routes, services)
        self._read_frequencies()
        self._read_stop_times()
        yield from self._all_runs(routes)
        sound = {number for code, number in self._numbers.items() if code not in self._faulty}
        on_demand, unlisted = len(self._on_demand & sound), len(sound) - self.kept - self.skipped.total()
        self.skipped += Counter(
            {
                FAULTY: len(self._faulty),
                "on-demand trips": on_demand,
                "trips with fewer than two stops": unlisted - on_demand,
            }
        )

    def _read_trips(self, routes: Mapping[str, Route], services: Mapping[str, int]) -> None:
        def parse(_: int, trip: str, route: str, service: str, block: str, *label: str) -> tuple[object, ...]:
            fields.reference("route_id", route, routes, "routes.txt")
            self._numbers[fields.new_id("trip_id", trip, self._numbers)] = len(self._numbers)
            return self._numbers[trip], trip, route, block, services.get(service), "\t".join(map(plain, label))

        columns = "trip_id route_id service_id block_id? trip_short_name? trip_headsign?"
        insert(self._connection, _trips, self._archive.read("trips.txt", columns, parse, self._faulty))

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
        for trip, period in self._archive.read("frequencies.txt", columns, parse, self._faulty):
            self._periods[trip].append(period)

    def _read_stop_times(self) -> None:
        seconds = lru_cache(maxsize=50_000)(fields.seconds)

        def parse(
            line: int, trip: str, order: str, stop: str, arrives: str, departs: str, *others: str
        ) -> tuple[object, ...] | None:
            pickup, drop, window, timepoint = others
            number = fields.reference("trip_id", trip, self._numbers, "trips.txt")
            if window:  # a zone or stop that is served on demand; the trip's other stops stand
                self._on_demand.add(number)
                return None
            if pickup not in _PICKUP or drop not in _DROP_OFF:
                pickup = fields.choice("pickup_type", pickup or "0", "0123")
                drop = fields.choice("drop_off_type", drop or "0", "0123")
            arrival = seconds("arrival_time", arrives) if arrives else None
            departure = seconds("departure_time", departs) if departs else arrival
            untimed = departure is None or timepoint in ("0", "0.0")
            return (
                number,
                fields.whole_number("stop_sequence", order, most_digits=18),
                fields.reference("stop_id", stop, self._stops.numbers, "stops.txt"),
                _PICKUP[pickup] | _DROP_OFF[drop] | schema.UNTIMED * untimed,
                departure if arrival is None else arrival,
                departure,
                line,
            )

        columns = "trip_id stop_sequence stop_id arrival_time departure_time pickup_type? drop_off_type?"
        rows = self._archive.read(
            "stop_times.txt", f"{columns} start_pickup_drop_off_window? timepoint?", parse, self._faulty
        )
        insert(self._connection, _calls, rows)

    def _all_runs(self, routes: Mapping[str, Route]) -> Iterator[tuple[int, Pattern, Run]]:
        trips = iter(self._connection.execute(_trips.select().order_by(_trips.c.id)))
        in_order = self._connection.execute(_calls.select().order_by(_calls.c.trip, _calls.c.sequence))
        named_as_linked = set(chain.from_iterable(self._transfers.linked))
        for number, rows in groupby(chain.from_iterable(in_order.partitions(2_000)), itemgetter(0)):
            if number % 2_000 == 0:
                self._archive.report_arranging(0.6 * number / len(self._numbers))
            _, code, route, block, service, label = next(trip for trip in trips if trip[0] == number)
            calls = self._checked(code, rows)
            if len(calls) < 2 or code in self._faulty:
                continue
            self._on_demand.discard(number)
            _, _, stops, rules, arrivals, departures, _ = zip(*calls, strict=True)
            times = list(chain.from_iterable(zip(arrivals, departures, strict=True)))
            if cause := self._cause_to_skip(service, times):
                self.skipped[cause] += 1
                continue
            self._interpolate(times, stops)
            self.kept += 1
            self.services[service] += 1
            vehicle = Vehicle(route, code)
            if (block or code in named_as_linked) and number not in self._periods:
                mode = routes[route].mode
                self.linked.append(
                    Ends(times[1], times[-2], number, vehicle, block, mode, service, stops[0], stops[-1])
                )
            pattern = Pattern(routes[route], [self._transfers.stop_for(stop, vehicle) for stop in stops], rules)
            for start, headway, span in self._starts(number, times):
                shifted = times if start == times[1] else [time - times[1] + start for time in times]
                yield number, pattern, Run(service, headway, span, label, shifted)

    def _checked(self, trip: str, rows: Iterator[Any]) -> list[Any]:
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
            self._archive.note_fault("stop_times.txt", call[-1], cause)
            self._faulty.add(trip)
            break
        return calls

    def _cause_to_skip(self, service: int | None, times: list[Any]) -> str | None:
        if service is None:
            return "trips with no calendar"
        if times[0] is None or times[-1] is None:
            return "trips with no time at an end"
        given = [time for time in times if time is not None]
        return None if given == sorted(given) else "trips whose times run backwards"

    def _interpolate(self, times: list[Any], stops: Sequence[int]) -> None:
        """Spreads the time between timed stops over the untimed ones, by distance."""
        if None in times:
            metres = self._stops.metres(stops)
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
