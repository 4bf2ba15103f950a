"""Groups a feed's stops into stations, and works out where and how fast a traveller can change."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from math import ceil, cos, floor, radians
from typing import NamedTuple

from kb.imports.gtfs import fields
from kb.imports.gtfs.archive import Archive
from kb.imports.text import plain
from kb.roads.geometry import KM_PER_DEGREE
from kb.spelling import name_key
from kb.things import great_circle_km

WALK_KM = 0.4  # stops this close are one station if they share a name, and can be walked between in any case
RAIL_WALK_KM = 2.0  # a longer walk joins a city's railway termini
CHANGE_SECONDS = 120  # where transfers.txt gives no time

_WALK_SECONDS_PER_KM = 1000  # of straight line
_NEAREST_WALKS, _NEAREST_RAIL_WALKS = 12, 2
_CROWDED_CELL = 200  # stops heaped on one spot, as at 0,0, are not all compared
_STATION_WORDS = ("station", "terminal")

Changes = dict[int, dict[int, int]]  # seconds, by the stop left and the stop reached


class Stop(NamedTuple):
    code: str
    name: str
    lat: float
    lon: float
    timezone: str
    parent: str


class Stops:
    """Stops are numbered by their place in `all`, and a station by the stop that heads it."""

    def __init__(self, archive: Archive, feed_timezone: str) -> None:
        self.numbers: dict[str, int] = {}

        def parse(_: int, code: str, name: str, lat: str, lon: str, kind: str, zone: str, parent: str) -> Stop | None:
            if kind in ("2", "3", "4"):  # entrances, path nodes and boarding areas
                return None
            self.numbers[fields.new_id("stop_id", code, self.numbers)] = len(self.numbers)
            point = fields.degrees("stop_lat", lat, 90), fields.degrees("stop_lon", lon, 180)
            zone = fields.timezone("stop_timezone", zone) if zone else feed_timezone
            return Stop(code, plain(name or code), *point, zone, parent)

        columns = "stop_id stop_name stop_lat stop_lon location_type? stop_timezone? parent_station?"
        self.all = list(archive.read("stops.txt", columns, parse))
        self._children: defaultdict[int, list[int]] = defaultdict(list)
        for number, stop in enumerate(self.all):
            if stop.parent in self.numbers:
                self._children[self.numbers[stop.parent]].append(number)

    def km(self, one: int, other: int) -> float:
        return great_circle_km(*self.all[one][2:4], *self.all[other][2:4])

    def stations(self, served: Iterable[int]) -> dict[int, list[int]]:
        """The served stops of each station."""
        stations: defaultdict[int, list[int]] = defaultdict(list)
        namesakes: defaultdict[str, list[int]] = defaultdict(list)
        for number in served:
            head = self.numbers.get(self.all[number].parent, number)
            if head not in stations:
                heads = namesakes[name_key(self.station_name(head))]
                head = next((other for other in heads[-_CROWDED_CELL:] if self.km(head, other) <= WALK_KM), head)
                if head not in stations:
                    heads.append(head)
            stations[head].append(number)
        return stations

    def station_name(self, head: int) -> str:
        """Without the "_1" by which some feeds tell a station's platforms apart."""
        return re.sub(r"(?<=\D)(_\d+)+$", "", self.all[head].name)

    def changes(
        self, stations: dict[int, list[int]], rail: list[int], transfers: Iterable[tuple[int, int, str, int | None]]
    ) -> Changes:
        changes: Changes = {stop: {} for stops in stations.values() for stop in stops}
        in_stations = (pair for stops in stations.values() for pair in product(stops[:_CROWDED_CELL], repeat=2))
        walks = (
            self._walks(list(changes), WALK_KM, _NEAREST_WALKS),
            self._walks(rail, RAIL_WALK_KM, _NEAREST_RAIL_WALKS),
        )
        for pairs in (((stop, stop) for stop in changes), in_stations, *walks):
            for one, other in pairs:
                changes[one][other] = self._usual_seconds(one, other)
        # A rule for whole stations gives way to one for their platforms.
        for start, end, kind, seconds in sorted(transfers, key=lambda rule: -len(self._children.keys() & rule[:2])):
            for one, other in product(self._children.get(start, [start]), self._children.get(end, [end])):
                if one not in changes or other not in changes:
                    continue
                if kind == "3":
                    changes[one].pop(other, None)
                elif kind == "1":  # the next vehicle waits
                    changes[one][other] = seconds or 0
                else:
                    changes[one][other] = self._usual_seconds(one, other) if seconds is None else seconds
        return changes

    def read_transfers(self, archive: Archive) -> list[tuple[int, int, str, int | None]]:
        def parse(
            _: int, start: str, end: str, kind: str, time: str, *only: str
        ) -> tuple[int, int, str, int | None] | None:
            if any(only) or kind in ("4", "5") or start not in self.numbers or end not in self.numbers:
                return None
            seconds = fields.whole_number("min_transfer_time", time) if time else None
            return self.numbers[start], self.numbers[end], fields.choice("transfer_type", kind or "0", "0123"), seconds

        columns = "from_stop_id? to_stop_id? transfer_type? min_transfer_time?"
        return list(
            archive.read("transfers.txt", f"{columns} from_route_id? to_route_id? from_trip_id? to_trip_id?", parse)
        )

    def _usual_seconds(self, one: int, other: int) -> int:
        return CHANGE_SECONDS + round(self.km(one, other) * _WALK_SECONDS_PER_KM)

    def _walks(self, served: list[int], longest_km: float, nearest: int) -> Iterator[tuple[int, int]]:
        degrees = longest_km / KM_PER_DEGREE
        cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for number in served:
            cells[floor(self.all[number].lat / degrees), floor(self.all[number].lon / degrees)].append(number)
        for (row, column), numbers in cells.items():
            reach = ceil(1 / max(cos(radians(row * degrees)), 0.1))
            around = product(range(row - 1, row + 2), range(column - reach, column + reach + 1))
            nearby = [other for cell in around for other in islice(cells.get(cell, ()), _CROWDED_CELL)]
            for one in numbers[:_CROWDED_CELL]:
                for km, other in sorted((self.km(one, other), other) for other in nearby)[: nearest + 1]:
                    if km <= longest_km:
                        yield from ((one, other), (other, one))


def search_keys(name: str, agencies: Sequence[str]) -> set[str]:
    """A station's keys: "Boston South Station Amtrak" is also "Boston South Station" and "South Station"."""
    bare = name_key(re.sub(r"\([^()]*\)$", "", name))
    for agency in agencies:
        bare = bare.removesuffix(f" {agency}")
    keys = {name_key(name), bare}
    words = bare.split()
    if words and words[-1] in _STATION_WORDS:
        keys |= {" ".join(words[start:]) for start in range(len(words) - 1)}
    elif words:
        keys.add(f"{bare} station")
    return keys - {""}
