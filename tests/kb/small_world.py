"""A small made-up world in a knowledge base, and random meanings about it."""

import random
from math import acos, cos, radians, sin

from kb.query.algebra import (
    ANYTHING,
    Across,
    And,
    Best,
    Compare,
    Count,
    Distance,
    Each,
    Every,
    Exist,
    Join,
    Not,
    Or,
    Share,
    Summary,
    Tally,
    Value,
    Whether,
)
from kb.query.catalog import Kind, Measure, Position, Relation, Rows
from kb.world.build.draft import Draft
from kb.world.build.writer import write
from kb.world.globe import EARTH_RADIUS_KM, Place
from tests.kb.query.naive import FOLDS, SIGNS, Naive

SEVERAL = 3
MOTTOES = ["aye", "o'er {0}", ":p0 %s"]


def _linked(relation):
    return Rows("links", ("subject", "object"), {"relation": relation}, (f"relation:{relation}",), "source")


LAND, TOWN, RIVER = (Kind(k, Rows("things", ("id",), {"kind": k}), frozenset([k])) for k in ("land", "town", "river"))
OLD = Kind("old", Rows("tags", ("thing",), {"tag": "old"}), None)
LINKED = Kind("linked", Rows("links", ("subject",), {"relation": ("in", "borders")}), None)  # its rows repeat
SIZE, HEIGHT = (
    Measure(name, Rows("measures", ("thing", "value"), {"measure": name}, (f"measure:{name}",), "source"))
    for name in ("size", "height")
)
LATITUDE = Measure("latitude", Rows("things", ("id", "lat")))
# A thing may have several.
MOTTO = Measure("motto", Rows("texts", ("thing", "value"), {"attribute": "motto"}), type="text")
POSITION = Position("position", Rows("things", ("id", "lat", "lon")), "km")
IN = Relation("in", [_linked("in")], [(["town", "river"], ["land"])], crowded=True)
BORDERS = Relation("borders", [_linked("borders")], [(["land"], ["land"])], symmetric=True)
RULED_BY = Relation("ruled_by", [Rows("things", ("id", "country"))], [(["town"], ["land"])], crowded=True)
NEXT_DOOR = Relation("next_door", [_linked("in"), _linked("borders")], [(["town", "river"], ["land"])])


class World(Naive):
    """It has ties, missing figures, towns on one spot, and towns by the pole and on both sides of the date line."""

    def __init__(self, path):
        chance, draft = random.Random(0), Draft()
        source = draft.source("Made up", "CC0", "2027")
        lands, towns, rivers = (
            [draft.add(f"{kind}:{n}", kind, f"{kind.title()} {n}", source, n) for n in range(count)]
            for kind, count in (("land", 7), ("town", 24), ("river", 5))
        )
        for land in lands[:-1]:
            draft.border(land, chance.sample(lands[:-1], 2), source)
        for river in rivers:
            draft.link(river, "in", chance.sample(lands, chance.randrange(5)), source)
        for town in towns[:-2]:
            town.country = chance.choice(lands[1:])
            draft.link(town, "in", [town.country], source)
            lat, lon = chance.choice(
                [(0, 179.8), (0, -179.8), (60, 10), (-60, -170), (89.3, chance.uniform(-170, 170))]
            )
            town.lat, town.lon = lat + chance.uniform(-0.6, 0.6), lon + chance.uniform(-0.19, 0.19)
        towns[0].lat, towns[0].lon = towns[1].lat, towns[1].lon
        for entry in draft.entries.values():
            draft.measure(entry, "size", chance.choice([None, *range(8)]), source)
            draft.measure(entry, "height", chance.choice([None, None, -1, 0, 2.5, 6]), source)
            draft.text(entry, "motto", chance.sample(MOTTOES, chance.randrange(3)), source)
            if chance.random() < 0.4:
                draft.tag(entry, "old")
        draft.limits["measure:height"] = "some heights"
        write(draft, path, {"several": str(SEVERAL)})

        self.path, entries = path, draft.entries.values()
        self.things = [Place(it.id, it.key, it.kind, it.name) for it in entries]
        self._positions = {it.id: (radians(it.lat), radians(it.lon)) for it in entries if it.lat is not None}
        self._figures = {m: {it.id: v for it, (v, _) in draft.measures[m.name].items()} for m in (SIZE, HEIGHT)}
        self._figures[LATITUDE] = {it.id: it.lat for it in entries}
        self._texts = {MOTTO: [(thing, motto) for _, thing, motto in draft.texts]}
        pairs = {r: {(it.id, to.id) for it in entries for to in draft.linked(it, r.name)} for r in (IN, BORDERS)}
        pairs[RULED_BY] = {(it.id, it.country.id) for it in entries if it.country}
        pairs[NEXT_DOOR] = {(one, end) for one, mid in pairs[IN] for start, end in pairs[BORDERS] if mid == start}
        self._kinds = {kind: {it.id for it in entries if it.kind == kind.name} for kind in (LAND, TOWN, RIVER)}
        self._kinds[OLD] = {it.id for it in draft.tags["old"]}
        self._kinds[LINKED] = {one for one, _ in pairs[IN] | pairs[BORDERS]}
        super().__init__([it.id for it in entries], pairs)
        self.kinds = [LAND, TOWN, RIVER]
        self.measures = {kind: [SIZE, HEIGHT] for kind in self.kinds}
        self.relations = [(TOWN, IN, LAND), (RIVER, IN, LAND), (LAND, BORDERS, LAND), (TOWN, RULED_BY, LAND)]
        self.relations += [(RIVER, NEXT_DOOR, LAND)]

    def figure(self, key, thing):
        if not isinstance(key, Distance):
            return super().figure(key, thing)
        placed = self._positions.keys() & self.members(key.objects) if thing in self._positions else ()
        return min((self._km(thing, it) for it in placed), default=None)

    def _km(self, one, other):
        """By the law of cosines, which the knowledge base does not use."""
        (lat, lon), (lat2, lon2) = sorted((self._positions[one], self._positions[other]))
        if (lat, lon) == (lat2, lon2):
            return 0.0
        return EARTH_RADIUS_KM * acos(sin(lat) * sin(lat2) + cos(lat) * cos(lat2) * cos(lon - lon2))


class Meanings:
    """Draws from the whole algebra, without regard to what makes sense."""

    def __init__(self, world, seed):
        self._things, self._pick = world.things, random.Random(seed).choice

    def question(self, depth):
        pick, members = self._pick, self.members(depth)
        return pick(
            [
                lambda: members,
                lambda: members,
                lambda: Value(self.key(1), members),
                lambda: Count(members),
                lambda: Summary(pick(list(FOLDS)), self.key(1), members),
                lambda: Share(members, self.members(1)),
                lambda: Exist(members, pick(list(SIGNS)), pick([0, 1, 2, 5])),
                lambda: Whether(members, self.members(1)),
            ]
        )()

    def each(self):
        return Each(And(frozenset((self._pick([LAND, RIVER]), self._pick([OLD, LINKED, ANYTHING])))))

    def members(self, depth):
        pick = self._pick
        if depth <= 0:
            return pick([pick(self._things), pick(self._things[:7]), LAND, TOWN, TOWN, RIVER, OLD, LINKED, ANYTHING])

        def inner():
            return self.members(depth - pick([1, 1, 2]))

        return pick(
            [
                lambda: Join(self.relation(), inner()),
                lambda: Join(self.relation(), inner()),
                lambda: Every(self.relation(), inner()),
                lambda: And(frozenset((self.members(0), self.members(depth - 1), inner()))),
                lambda: And(frozenset((pick([LAND, TOWN]), self.members(depth)))),
                lambda: Or(frozenset((inner(), inner(), pick(self._things)))),
                lambda: Or(frozenset(pick(self._things) for _ in range(3))),
                lambda: Not(self.members(depth - pick([0, 1]))),
                lambda: Compare(self.key(depth), pick(list(SIGNS)), pick([0, 1, 2.5, 4])),
                lambda: Compare(key := self.key(depth), pick(list(SIGNS)), Value(key, inner())),
                lambda: Compare(
                    Distance(POSITION, inner()), pick(["<", "<=", ">"]), pick([0, 30, 90, 4000, 15000, 30000])
                ),
                lambda: Compare(MOTTO, "=", pick(MOTTOES)),
                lambda: Best(inner(), self.key(depth), pick([True, False]), pick([1, 1, 2, 3]), pick([0, 1, 1, 2, 4])),
                lambda: Best(TOWN, Distance(POSITION, inner()), pick([False, True]), pick([1, 2, 5]), pick([1, 3, 9])),
            ]
        )()

    def key(self, depth):
        pick, objects = self._pick, self.members(depth - 1)
        across = Across(pick(list(FOLDS)), pick([SIZE, HEIGHT]), self.relation(), objects)
        return pick([SIZE, HEIGHT, LATITUDE, Tally(self.relation(), objects), across, Distance(POSITION, objects)])

    def relation(self):
        relation = self._pick([IN, IN, BORDERS, RULED_BY, NEXT_DOOR])
        return self._pick([relation, relation.inverse])
