"""Works out where and how fast a traveller can change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product
from math import ceil, cos, floor, radians

from kb.world.imports.gtfs import fields
from kb.world.imports.gtfs.archive import Archive
from kb.world.imports.gtfs.stations import CROWDED_CELL, WALK_KM, Stops
from kb.world.roads.geometry import KM_PER_DEGREE

RAIL_WALK_KM = 2.0  # a longer walk joins a city's railway termini
CHANGE_SECONDS = 120  # where transfers.txt gives no time

_WALK_SECONDS_PER_KM = 1000  # of straight line
_NEAREST_WALKS, _NEAREST_RAIL_WALKS = 12, 2

Changes = dict[int, dict[int, int]]  # seconds, by the stop left and the stop reached
Transfer = tuple[int, int, str, int | None]  # a rule of transfers.txt: the two stops, its type and its seconds


def find_changes(
    stops: Stops, stations: dict[int, list[int]], rail: list[int], transfers: Iterable[Transfer]
) -> Changes:
    changes: Changes = {stop: {} for members in stations.values() for stop in members}
    in_stations = (pair for members in stations.values() for pair in product(members[:CROWDED_CELL], repeat=2))
    walks = (
        _walks(stops, list(changes), WALK_KM, _NEAREST_WALKS),
        _walks(stops, rail, RAIL_WALK_KM, _NEAREST_RAIL_WALKS),
    )
    for pairs in (((stop, stop) for stop in changes), in_stations, *walks):
        for one, other in pairs:
            changes[one][other] = _usual_seconds(stops, one, other)
    # A rule for whole stations gives way to one for their platforms.
    for start, end, kind, seconds in sorted(transfers, key=lambda rule: -len(stops.children.keys() & rule[:2])):
        for one, other in product(stops.children.get(start, [start]), stops.children.get(end, [end])):
            if one not in changes or other not in changes:
                continue
            if kind == "3":
                changes[one].pop(other, None)
            elif kind == "1":  # the next vehicle waits
                changes[one][other] = seconds or 0
            else:
                changes[one][other] = _usual_seconds(stops, one, other) if seconds is None else seconds
    return changes


def read_transfers(stops: Stops, archive: Archive) -> list[Transfer]:
    def parse(_: int, start: str, end: str, kind: str, time: str, *only: str) -> Transfer | None:
        if any(only) or fields.digits(kind) in ("4", "5") or start not in stops.numbers or end not in stops.numbers:
            return None
        seconds = fields.whole_number("min_transfer_time", time) if time else None
        return stops.numbers[start], stops.numbers[end], fields.choice("transfer_type", kind or "0", "0123"), seconds

    columns = "from_stop_id? to_stop_id? transfer_type? min_transfer_time?"
    return list(
        archive.read("transfers.txt", f"{columns} from_route_id? to_route_id? from_trip_id? to_trip_id?", parse)
    )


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
