"""Groups a feed's stops into stations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from kb.query.spelling import name_key
from kb.world.globe import great_circle_km
from kb.world.imports.gtfs import fields
from kb.world.imports.gtfs.archive import Archive
from kb.world.imports.text import plain

WALK_KM = 0.4  # stops this close are one station if they share a name, and can be walked between in any case
CROWDED_CELL = 200  # stops heaped on one spot, as at 0,0, are not all compared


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
        self.all: list[Stop] = []
        self.numbers: dict[str, int] = {}
        self.faulty: set[str] = set()
        self.originals: dict[int, int] = {}  # by twin

        def parse(_: int, code: str, name: str, lat: str, lon: str, kind: str, zone: str, parent: str) -> Stop | None:
            if fields.digits(kind) in ("2", "3", "4"):  # entrances, path nodes and boarding areas
                return None
            point = fields.degrees("stop_lat", lat, 90), fields.degrees("stop_lon", lon, 180)
            zone = fields.timezone("stop_timezone", zone) if zone else feed_timezone
            stop = Stop(code, plain(name or code), *point, zone, parent)
            if code in self.numbers and self.all[self.numbers[code]] == stop:
                return None
            self.numbers[fields.new_id("stop_id", code, self.numbers)] = len(self.all)
            return stop

        columns = "stop_id stop_name stop_lat stop_lon location_type? stop_timezone? parent_station?"
        for stop in archive.read("stops.txt", columns, parse, self.faulty):
            self.all.append(stop)
        for code in self.faulty:  # of two stops with one id, neither can be trusted
            self.numbers.pop(code, None)
        self.children: defaultdict[int, list[int]] = defaultdict(list)
        for number, stop in enumerate(self.all):
            if stop.parent in self.numbers:
                self.children[self.numbers[stop.parent]].append(number)

    def km(self, one: int, other: int) -> float:
        return great_circle_km(*self.all[one][2:4], *self.all[other][2:4])

    def metres(self, stops: Sequence[int]) -> list[int]:
        """From the first to each, by way of those between."""
        lengths = (round(self.km(*pair) * 1000) for pair in pairwise(stops))
        return [min(metres, 2**31 - 1) for metres in accumulate(lengths, initial=0)]

    def add_twin(self, stop: int) -> int:
        self.originals[len(self.all)] = stop
        self.all.append(self.all[stop])
        return len(self.all) - 1

    def stations(self, served: Iterable[int]) -> dict[int, list[int]]:
        """The served stops of each station."""
        stations: defaultdict[int, list[int]] = defaultdict(list)
        namesakes: defaultdict[str, list[int]] = defaultdict(list)
        for number in served:
            head = self.numbers.get(self.all[number].parent, self.originals.get(number, number))
            if head not in stations:
                heads = namesakes[name_key(self.station_name(head))]
                head = next((other for other in heads[-CROWDED_CELL:] if self.km(head, other) <= WALK_KM), head)
                if head not in stations:
                    heads.append(head)
            stations[head].append(number)
        return stations

    def station_name(self, head: int) -> str:
        """Without the "_1" by which some feeds tell a station's platforms apart."""
        return re.sub(r"(?<=\D)(_\d+)+$", "", self.all[head].name)
