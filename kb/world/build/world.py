"""The draft of the default knowledge base, with the look-ups that its tables refer to each other by."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import filterfalse
from operator import attrgetter

from kb.query.spelling import index_key, name_key
from kb.world.build import tables
from kb.world.build.draft import Draft, Entry
from kb.world.build.tables import Row

COUNTRY_KINDS = ("country", "territory")
STATE_KINDS = ("state", "district")
ADDRESSED_BY_STATE = ("iso:US", "iso:CA", "iso:AU")  # "Perth, Western Australia", but "Lyon, France"
_NO_NAME = re.compile(
    "(north|south|east|west)(ern)?|central|centre|capital|coast|city|town|lake|island|(inter)?national"
    "|new|old|big|great|grand|royal",
    re.IGNORECASE,
)
_NO_PLURAL = ("ese", "ish", "ch", "s", "sh", "ic", "x")
_latitude = attrgetter("lat")


class World(Draft):
    def __init__(self) -> None:
        super().__init__()
        self.geonames = self.source("GeoNames", "CC BY 4.0", tables.date_of("extracted/provinces"))
        self.continents: dict[str, Entry] = {}  # by GeoNames' code
        self.provinces: dict[str, Entry] = {}  # by GeoNames' code
        self.towns_by_name: defaultdict[str, tuple[Entry, ...]] = defaultdict(tuple)  # a country's largest first
        self.towns_within: defaultdict[Entry, list[Entry]] = defaultdict(list)  # by state and country, largest first
        self._from_the_south: dict[Entry, list[Entry]] = {}
        self.main_airport_rank: dict[Entry, float] = {}  # by town
        self.twins: dict[Entry, Entry] = {}  # the state or country that an island also is
        # A later release of a dependency may rename a town. That must cost one link, not the whole build.
        self.unresolved: list[str] = []

    def name(self, entry: Entry, style: str, spellings: Iterable[str]) -> None:
        """Clipping and translating can leave a bare word that nobody means as a name: "East", of the East Sea."""
        super().name(entry, style, filterfalse(_NO_NAME.fullmatch, spellings))

    def population(self, entry: Entry) -> float:
        """Nought where it is not known."""
        held = self.measures["population"].get(entry)
        return held[0] if held else 0

    def found(self, entry: Entry | None, reference: str) -> list[Entry]:
        if entry is None:
            self.unresolved.append(reference)
        return [entry] if entry else []

    def places(self, codes: str) -> list[Entry]:
        """The countries and states of a cell such as "FR|US-TX"."""
        return [
            place
            for code in tables.items(codes)
            for place in self.found(self.continents["AN"] if code == "AQ" else self.entries.get(f"iso:{code}"), code)
        ]

    def airports(self, codes: str) -> list[Entry]:
        return [it for code in tables.items(codes) for it in self.found(self.entries.get(f"iata:{code}"), code)]

    def towns(self, references: str) -> list[Entry]:
        """The largest town for each reference of a cell such as "Lyon/FR|Austin/US-TX"."""
        towns = []
        for reference in tables.items(references):
            name, _, code = reference.rpartition("/")
            towns += self.found(self.town(name, self.entries.get(f"iso:{code}")), reference)
        return towns

    def town(self, name: str, place: Entry | None) -> Entry | None:
        namesakes = self.towns_by_name.get(index_key(name), ())
        return next((town for town in namesakes if place and place in (town.state, town.country)), None)

    def towns_in_box(self, place: Entry, south: float, north: float, west: float, east: float) -> list[Entry]:
        """Those of a state or country, from the south. Ask only once all towns are added."""
        if place not in self._from_the_south:
            self._from_the_south[place] = sorted(self.towns_within[place], key=_latitude)
        towns = self._from_the_south[place]
        level = towns[bisect_right(towns, south, key=_latitude) : bisect_left(towns, north, key=_latitude)]
        return [town for town in level if west < (town.lon or 0) < east]

    def forget_towns(self) -> None:
        """Drops their look-ups, to make room for the last step and for writing."""
        for look_up in (self.towns_by_name, self.towns_within, self._from_the_south):
            look_up.clear()

    def locate(self, entry: Entry, places: Iterable[Entry], source: int) -> None:
        """Puts a thing in places, and names its state and country if it has just one."""
        places = list(places)
        self.link(entry, "in", places, source)
        states = {place for place in places if place.kind in STATE_KINDS}
        countries = {state.country for state in states} | {place for place in places if place.kind in COUNTRY_KINDS}
        if len(countries) == 1:
            entry.country = countries.pop()
            entry.state = states.pop() if len(states) == 1 else None
            entry.region = region_name(entry.state, entry.country)

    def demonyms(self, entry: Entry, cell: str, source: int) -> None:
        words = tables.items(cell)
        self.text(entry, "demonym", words[:1], source)
        self.name(entry, "demonym", [*words, *(f"{word}s" for word in words if not word.endswith(_NO_PLURAL))])

    def corrected(self, rows: dict[str, Row], table: str) -> "Corrected":
        return Corrected(rows, table, self)


class Corrected:
    """Rows by code, with a correction table laid over them. Corrections may add fields and rows."""

    def __init__(self, rows: dict[str, Row], table: str, draft: Draft) -> None:
        self.rows: dict[str, Row] = {code: defaultdict(str, row) for code, row in rows.items()}
        corrections, self._source = tables.load(table, draft)
        self._changed = set()
        for correction in corrections:
            for code in tables.items(correction["codes"]):
                self.rows.setdefault(code, defaultdict(str))[correction["field"]] = correction["value"]
                self._changed.add((code, correction["field"]))

    def source(self, code: str, field: str, otherwise: int) -> int:
        return self._source if (code, field) in self._changed else otherwise


def region_name(state: Entry | None, country: Entry | None) -> str | None:
    if state and country and country.key in ADDRESSED_BY_STATE:
        return state.name
    return country.name if country else None


def slug(name: str) -> str:
    return name_key(name).replace(" ", "-")
