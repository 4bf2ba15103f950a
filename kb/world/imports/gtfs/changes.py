"""Works out where and how fast a traveller can change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, product
from math import ceil, cos, floor, radians

from kb.errors import KnowledgeBaseError
from kb.world.imports.gtfs.stations import CROWDED_CELL, WALK_KM, Stops
from kb.world.imports.gtfs.transfers import ANY, CHANGE_SECONDS, FORBIDDEN, TIMED, Transfers
from kb.world.roads.geometry import KM_PER_DEGREE

RAIL_WALK_KM = 2.0  # a longer walk joins a city's railway termini
MOST_CHANGES_BY_RULE = 5_000_000

_WALK_SECONDS_PER_KM = 1000  # of straight line
_NEAREST_WALKS, _NEAREST_RAIL_WALKS = 12, 2

Changes = dict[int, dict[int, int]]  # seconds, by the stop left and the stop reached


def find_changes(stops: Stops, stations: dict[int, list[int]], rail: list[int], transfers: Transfers) -> Changes:
    changes: Changes = {stop: {} for members in stations.values() for stop in members}
    usual = _usual_changes(stops, stations, rail)
    callers = {
        stop: [(vehicle, it) for vehicle, it in ((ANY, stop), *transfers.twins.get(stop, {}).items()) if it in changes]
        for stop in _originals(stops, changes)
    }
    pairs = [(one, other) for one, other in usual | transfers.rules if one in callers and other in callers]
    if sum(len(callers[one]) * len(callers[other]) - 1 for one, other in pairs) > MOST_CHANGES_BY_RULE:
        raise KnowledgeBaseError(f"transfers.txt makes more than the limit of {MOST_CHANGES_BY_RULE:,} changes.")
    for pair in pairs:
        for (left, start), (boarded, end) in product(callers[pair[0]], callers[pair[1]]):
            rule = transfers.rule(*pair, left, boarded) if pair in transfers.rules else None
            if rule is None:
                seconds = usual.get(pair)
            elif rule.kind == FORBIDDEN:
                seconds = None
            elif rule.kind == TIMED:  # the next vehicle waits
                seconds = rule.seconds or 0
            else:
                seconds = _usual_seconds(stops, *pair) if rule.seconds is None else rule.seconds
            if seconds is not None:
                changes[start][end] = seconds
    return changes


def _originals(stops: Stops, numbers: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(stops.originals.get(number, number) for number in numbers))


def _usual_changes(stops: Stops, stations: dict[int, list[int]], rail: list[int]) -> dict[tuple[int, int], int]:
    members = [_originals(stops, numbers) for numbers in stations.values()]
    served = list(chain.from_iterable(members))
    pairs = chain(
        ((stop, stop) for stop in served),
        (pair for numbers in members for pair in product(numbers[:CROWDED_CELL], repeat=2)),
        _walks(stops, served, WALK_KM, _NEAREST_WALKS),
        _walks(stops, _originals(stops, rail), RAIL_WALK_KM, _NEAREST_RAIL_WALKS),
    )
    return {(one, other): _usual_seconds(stops, one, other) for one, other in pairs}


def _usual_seconds(stops: Stops, one: int, other: int) -> int:
    return CHANGE_SECONDS + round(stops.km(one, other) * _WALK_SECONDS_PER_KM)


def _walks(stops: Stops, served: list[int], longest_km: float, nearest: int) -> Iterator[tuple[int, int]]:
    degrees = longest_km / KM_PER_DEGREE
    cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for number in served:
        cells[floor(stops.all[number].lat / degrees), floor(stops.all[number].lon / degrees)].append(number)
    for (row, column), numbers in cells.items():
        reach = ceil(1 / max(cos(radians(row * degrees)), 0.1))
        around = product(range(row - 1, row + 2), range(column - reach, column + reach + 1))
        nearby = [other for cell in around for other in islice(cells.get(cell, ()), CROWDED_CELL)]
        for one in numbers[:CROWDED_CELL]:
            for km, other in sorted((stops.km(one, other), other) for other in nearby)[: nearest + 1]:
                if km <= longest_km:
                    yield from ((one, other), (other, one))
