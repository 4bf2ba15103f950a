"""Closes the relation `in`: a town in Texas is also in the United States and in North America."""

from collections.abc import Iterable

from kb.world.build import tables
from kb.world.build.draft import Entry
from kb.world.build.world import COUNTRY_KINDS, STATE_KINDS, World

# What is in one of these is in all that it is in. Not so for a range: Everest is not in Bhutan.
WHOLLY_CONTAINING = (*COUNTRY_KINDS, *STATE_KINDS, "city", "borough", "sea")
URALS_LONGITUDE = 59.0
BOSPORUS = (40.5, 29.02)  # Turkey is European to the north-west of this

Containers = dict[Entry, int]  # with the source of each link


def close(world: World) -> None:
    world.forget_towns()
    rows, source = tables.load("corrections/containment", world)
    for row in rows:
        continents = [world.continents[code] for code in tables.items(row["continents"])]
        for entry in world.found(world.entries.get(row["key"]), row["key"]):
            world.link(entry, "in", continents, source)
    closed = list(map(_Closure(world).containers, world.entries.values()))
    world.links["in"].update(zip(world.entries.values(), closed, strict=True))
    _border_continents(world)


class _Closure:
    def __init__(self, world: World) -> None:
        self._world, self._direct = world, world.links["in"]
        self._straddlers = {it for it in world.of_kind("country") if len(_continents(self._direct[it])) > 1}
        self._passed_on: dict[Entry, Containers] = {}
        self._alike: dict[tuple[tuple[Entry, int], ...], Containers] = {}  # the towns of a state share theirs

    def containers(self, entry: Entry) -> Containers:
        own = self._direct.get(entry, {})
        if shared := self._alike.get(direct := tuple(own.items())):
            return shared
        found: Containers = {}
        for place in own:
            found |= self._passed_on_by(place)
        found |= own
        if not self._straddlers.isdisjoint(found) and not _continents(own):
            _add_own_side(self._world, entry, found, self._straddlers)
        else:
            self._alike[direct] = found
        return found

    def _passed_on_by(self, place: Entry) -> Containers:
        """A place on two continents passes on neither."""
        if place not in self._passed_on:
            above = self.containers(place) if place.kind in WHOLLY_CONTAINING else {}
            if len(_continents(above)) > 1:
                above = {it: source for it, source in above.items() if it.kind != "continent"}
            self._passed_on[place] = above
        return self._passed_on[place]


def _continents(containers: Iterable[Entry]) -> list[Entry]:
    return [place for place in containers if place.kind == "continent"]


def _add_own_side(world: World, entry: Entry, found: Containers, straddlers: set[Entry]) -> None:
    """Gives a thing in Russia or Turkey the continent that it lies on."""
    if _continents(found) and entry.country:
        return
    for country in straddlers.intersection(found):
        for witness in _witnesses(world, entry):
            if witness.lat is not None and witness.lon is not None and witness.country in (country, None):
                found[world.continents[_side(country, witness.lat, witness.lon)]] = found[country]


def _witnesses(world: World, entry: Entry) -> list[Entry]:
    """What shows where a thing lies. A river has no position, but its cities have, or what it flows into."""
    if entry.lon is not None:
        return [entry]
    cities = [town for town, waters in world.links["on"].items() if entry in waters]
    return cities or [it for mouth in world.linked(entry, "flows_into") for it in _witnesses(world, mouth)]


def _side(country: Entry, lat: float, lon: float) -> str:
    if country.key == "iso:TR":
        return "EU" if lat > BOSPORUS[0] and lon < BOSPORUS[1] else "AS"
    return "EU" if 0 < lon < URALS_LONGITUDE else "AS"


def _border_continents(world: World) -> None:
    """A sea borders the continents of its shores. Far-flung territories do not count."""
    for water in world.of_kind("sea", "ocean"):
        for shore, source in list(world.links["borders"].get(water, {}).items()):
            continents = _continents(world.links["in"][shore])
            if shore.kind == "country" and len(continents) == 1:
                world.border(water, continents, source)
