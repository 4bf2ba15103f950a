"""Arranges the runs of a feed's vehicles into the lines that a search follows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby
from operator import itemgetter, le, sub
from typing import NamedTuple

from sqlalchemy import Column, Connection, Index, Integer, LargeBinary, MetaData, Table, Text, bindparam, select

from kb.files import insert
from kb.world.imports import schema
from kb.world.imports.gtfs.blocks import Chain
from kb.world.imports.gtfs.stations import Stops
from kb.world.imports.schema import DAY, pack, unpack

_MOST_TIMES_PER_LINE = 100_000
_MOST_OVERTAKING_LINES = 20

_runs = Table(
    "runs",
    MetaData(),
    Column("pattern", LargeBinary),  # what the runs of a line share: route, stops and rules
    Column("pace", LargeBinary),  # and, where only headways are known, their times from the start
    Column("start", Integer),
    Column("service", Integer),
    Column("headway", Integer),
    Column("span", Integer),
    Column("label", Text),
    Column("times", LargeBinary),  # arrival and departure at each stop
    Column("trip", Integer),
    Index("runs_by_trip", "trip"),
    prefixes=["TEMPORARY"],
)
_RUN_OF_TRIP = select(_runs.c.pattern, _runs.c.label, _runs.c.times).where(_runs.c.trip == bindparam("trip"))


class Route(NamedTuple):
    mode: str
    carrier: str
    name: str


class Run(NamedTuple):
    service: int
    headway: int
    span: int
    label: str
    times: Sequence[int]


class Pattern(NamedTuple):
    route: Route
    stops: Sequence[int]
    rules: Sequence[int]


class Lines:
    def __init__(self, connection: Connection, stops: Stops) -> None:
        self._connection, self._stops = connection, stops
        self._routes: list[Route] = []
        self._route_numbers: dict[Route, int] = {}
        self._count = 0
        self.calls: defaultdict[int, bytearray] = defaultdict(bytearray)  # by stop, as in schema.stops
        self.modes: defaultdict[int, set[str]] = defaultdict(set)  # by stop
        _runs.create(connection)

    def add(self, runs: Iterable[tuple[int | None, Pattern, Run]]) -> None:
        """Each with the number of its trip."""
        insert(self._connection, _runs, (self._row(*run) for run in runs))

    def add_through_runs(self, chains: Iterable[Chain]) -> None:
        self.add((None, *self._joined(each)) for each in chains)

    def write(self, report: Callable[[float], None]) -> None:
        in_order = self._connection.execute(select(_runs).order_by(_runs.c.pattern, _runs.c.pace, _runs.c.start))
        number = done = 0
        for (pattern, _), rows in groupby(in_order, itemgetter(0, 1)):
            route, stops, rules = self._pattern(pattern)
            for runs in _without_overtaking(Run._make((*row[3:7], unpack(row[7]))) for row in rows):
                for position, stop in enumerate(stops):
                    self.calls[stop] += pack([number, position])
                    self.modes[stop].add(route.mode)
                services, headways, spans, labels, times = zip(*runs, strict=True)
                by_stop = list(zip(*times, strict=True))
                arrivals, departures = (list(chain.from_iterable(by_stop[side::2])) for side in (0, 1))
                periods = (headways, spans) if headways[0] else ((), ())
                hops = (min(map(sub, *pair)) for pair in zip(by_stop[2::2], by_stop[1::2], strict=False))
                quickest = list(accumulate(hops, initial=0))
                columns = (stops, rules, self._stops.metres(stops), quickest, services, arrivals, departures, *periods)
                insert(self._connection, schema.lines, [(number, *route, *map(pack, columns), "\n".join(labels))])
                number, done = number + 1, done + len(runs)
                if number % 200 == 0:
                    report(done / self._count)

    def _row(self, trip: int | None, pattern: Pattern, run: Run) -> tuple[object, ...]:
        if (route := self._route_numbers.setdefault(pattern.route, len(self._routes))) == len(self._routes):
            self._routes.append(pattern.route)
        self._count += 1
        start = run.times[1]
        pace = pack([time - start for time in run.times]) if run.headway else b""
        return pack([route, *pattern.stops, *pattern.rules]), pace, start, *run[:4], pack(run.times), trip

    def _pattern(self, packed: bytes) -> Pattern:
        route, *calls = unpack(packed)
        return Pattern(self._routes[route], calls[: len(calls) // 2], calls[len(calls) // 2 :])

    def _joined(self, trips: Chain) -> tuple[Pattern, Run]:
        """One boards during the first trip and gets off during a later one. The trips' own runs serve everyone else."""
        routes: list[Route] = []
        labels: list[str] = []
        stops: list[int] = []
        rules: list[int] = []
        times: list[int] = []
        for trip, days in trips.trips:
            pattern, label, packed = self._connection.execute(_RUN_OF_TRIP, {"trip": trip.number}).one()
            route, own_stops, allowed = self._pattern(pattern)
            own_rules = [rule | (schema.NO_PICKUP if stops else schema.NO_DROP_OFF) for rule in allowed]
            if stops:
                rules[-1] |= schema.NO_PICKUP
                own_rules[0] |= schema.NO_DROP_OFF | schema.NEW_TRIP
            routes.append(route)
            labels.append(label)
            stops += own_stops
            rules += own_rules
            times += [time + days * DAY for time in unpack(packed)]
        route = routes[0]._replace(name=schema.BETWEEN_TRIPS.join(it.name for it in routes))
        return Pattern(route, stops, rules), Run(trips.service, 0, 0, labels[0], times)


def _without_overtaking(runs: Iterator[Run]) -> Iterator[list[Run]]:
    """Deals runs, in order of departure, into as few lines as keep that order at every stop."""
    lines: list[list[Run]] = []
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
