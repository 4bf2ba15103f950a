"""Evaluates what SQL cannot: distances from outlines, east and west on a globe, and the spelling of names.

Each such part of a question is worked out here for the things that the rest of it allows, and put back as a set of ids.
"""

from collections.abc import Sequence
from heapq import nlargest, nsmallest
from itertools import compress, pairwise
from math import inf
from operator import eq, ge, gt, le, lt
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from assistant import (
    ANYTHING,
    And,
    Best,
    Compare,
    Context,
    Count,
    Distance,
    Each,
    Join,
    Key,
    Kind,
    Not,
    Or,
    Result,
    Row,
    Set,
    Share,
    Summary,
    Thing,
    Value,
    Whether,
    conjunction,
    conjuncts,
    either,
    fits,
    kinds_of,
    rewrite,
    substitute,
    walk,
)
from domains.geography import facts as f
from domains.geography import spelling
from domains.geography.extents import SEARCH_RADII_KM, are_points, km_from, outline, places_in
from kb.query.algebra import Missing, Tally
from kb.world.globe import Place
from kb.world.numbered import Numbered
from kb.world.planner import MANY_CENTRES

if TYPE_CHECKING:
    from domains.geography.measuring import Ruler

MAX_CANDIDATES = 25_000
MAX_GROUPS = 360
SEVERAL = 10  # winners of a plural superlative
WIDEST_SPAN = 260  # degrees of longitude; what spans more goes round the world, and has no far side

_AXES: dict[Key, int] = {f.LATITUDE: 0, f.LONGITUDE: 1}
_NOTHING = Not(ANYTHING)
_TESTS = {"<": lt, "<=": le, "=": eq, ">=": ge, ">": gt}


class Evaluation:
    def __init__(self, context: Context) -> None:
        self._context, self._evaluator = context, context.evaluator
        self._tests_everything = False  # whether SQL could not stop at the first few rows that pass

    def evaluate(self, question: Any, limit: int | None) -> Result:
        nodes = list(walk(question))
        if not any(isinstance(node, Distance) or node in _AXES or node in spelling.KEYS for node in nodes):
            is_grouped = any(isinstance(node, Each) for node in nodes)
            return self._evaluator.evaluate(rewrite(question, self._shared) if is_grouped else question, limit)
        question = rewrite(question, _from_salt_water)
        self._tests_everything |= any(isinstance(node, Count | Share | Summary | Tally | Each) for node in nodes)
        if _each_in(question):
            question = rewrite(self._plain(question), self._shared)  # once, what is the same for all groups
        if each := _each_in(question):
            members = self._places(each.members, MAX_GROUPS)
            return Result(groups=tuple((it, self.evaluate(substitute(question, each, it), limit)) for it in members))
        if isinstance(question, Best) and (rows := self._ranked(question)) is not None:
            return Result(tuple(rows), question.key)
        if isinstance(question, Value) and self._is_beyond_sql(question.key, question.members):
            places = self._places(self._plain(question.members))
            return Result(tuple(map(Row, places, self._figures(question.key, places))), question.key)
        result = self._evaluator.evaluate(self._plain(question), limit)
        shows_degrees = isinstance(question, Value | Best) or (
            isinstance(question, Whether) and result.key is f.LATITUDE
        )
        return replace(result, key=None) if result.key in _AXES and not shows_degrees else result

    def _plain(self, question: Any, scope: Set = ANYTHING) -> Any:
        """With nothing left that SQL would get wrong. `scope` holds all that a condition is being asked of."""

        def settled(node: Any) -> Any:
            match node:
                case And(parts):
                    tests = {part for part in parts if _is_a_test(part)}
                    rest = conjunction(frozenset(map(self._plain, parts - tests - _needless(parts))))
                    within = conjunction(conjuncts(rest) | (conjuncts(scope) if node is question else frozenset()))
                    return conjunction(conjuncts(rest) | {self._plain(test, within) for test in tests})
                case Whether(members, having) | Share(members, having):
                    return type(node)(subject := self._plain(members), self._plain(having, subject))
                case Not(part) if node is question:
                    return Not(self._plain(part, scope))
                case Or(parts) if node is question:
                    return Or(frozenset(self._plain(part, scope) for part in parts))
                case Compare() if not _each_in(node):
                    return self._recalled(node, scope if node is question else ANYTHING)
                case Best() if not _each_in(node) and (rows := self._ranked(node)) is not None:
                    return either(*(row.thing for row in rows)) if rows else _NOTHING
            return None

        return rewrite(question, settled)

    def _shared(self, node: Any) -> Set | None:
        """A set that SQL would list anew for every group."""
        if isinstance(node, Each):
            return node
        if not isinstance(node, Join) or isinstance(node.objects, Thing) or _each_in(node):
            return None
        found = self._evaluator.run(lambda it: it.cells(node, ("id",)), MAX_CANDIDATES)
        return Numbered.of([number for (number,) in found], kinds_of(node)) if len(found) < MAX_CANDIDATES else None

    def _recalled(self, test: Compare, scope: Set) -> Set | None:
        """Rival readings and the remarks on an answer put the same test again, often to fewer things."""
        parts = frozenset(part for part in conjuncts(scope) if not _each_in(part))
        if parts != conjuncts(scope) and (test.key in _AXES or not any(isinstance(it, Kind) for it in parts)):
            return test  # until it is put to each group
        earlier: dict[frozenset[Set], Set] = self._evaluator.kept((Evaluation, test), dict)
        for wider, passing in earlier.items():
            if wider == parts or (wider < parts and test.key not in _AXES):
                return passing
        if (found := self._passing(test, conjunction(parts))) is not None:
            earlier[parts] = found
        return found

    def _passing(self, test: Compare, scope: Set) -> Set | None:
        key, bound = test.key, test.bound
        if key in spelling.KEYS:
            passes = spelling.name_test(test)
            return Numbered.of([number for number, name in self._names(scope) if passes(name)], kinds_of(scope))
        if isinstance(key, Distance):
            if self._is_beyond_sql(key, scope) or (self._tests_everything and self._are_many(key.objects)):
                km = self._first_figure(bound) if isinstance(bound, Value) else bound
                return self._at_a_distance(key, test.operator, km, scope) if isinstance(km, int | float) else _NOTHING
            if self._tests_everything and isinstance(bound, Value) and isinstance(bound.members, Thing):
                km = self._first_figure(bound)  # as a number, it bounds the search
                return None if km is None else replace(test, bound=km)
            return None
        if key in _AXES and isinstance(bound, Value) and len(marks := self._places(self._plain(bound.members))) == 1:
            return self._beyond(test, marks[0], scope)
        if key in _AXES and bound == 0 and not are_points(scope):  # what the line crosses is on both sides of it
            lines = self._context.kb.things([f.EQUATOR if key is f.LATITUDE else f.PRIME_MERIDIAN])
            return either(test, *(Join(f.IN.inverse, line) for line in lines))
        return None

    def _at_a_distance(self, key: Distance, operator: str, km: float, scope: Set) -> Set:
        if not are_points(scope) or operator == "=":
            places, passes = self._places(scope), _TESTS[operator]
            figures = zip(places, self._figures(key, places, km), strict=True)
            return Numbered.of([it.id for it, off in figures if off is not None and passes(off, km)], kinds_of(scope))
        if (ids := self._ruler(key).within(km, scope, inclusive=operator in ("<=", ">"))) is None:
            return _NOTHING
        near = Numbered.of(ids, kinds_of(scope))
        return near if operator.startswith("<") else And(frozenset((Not(near), Not(Missing(f.LATITUDE)))))

    def _beyond(self, test: Compare, mark: Place, scope: Set) -> Set | None:
        onward = test.operator.startswith(">")
        if mark.kind == "river" and (course := outline(mark, self._context)):
            # A river parts only the land that it runs through.
            lands = f.CONTINENT if (kinds_of(scope) or f.PLACES) <= f.NATIONS else f.COUNTRY
            land = Join(f.IN, And(frozenset((lands, Join(f.IN.inverse, mark)))))
            cells = self._evaluator.run(lambda it: it.cells(And(conjuncts(scope) | {land}), ("id", "lat", "lon")))
            placed = {number: (lat, lon) for number, lat, lon in cells if lat is not None}
            degrees = course.degrees_beyond(list(placed.values()), _AXES[test.key])
            return Numbered.of(list(compress(placed, degrees > 0 if onward else degrees < 0)), kinds_of(scope))
        if mark.kind == "line":
            plain = Compare(test.key, test.operator, f.PARALLELS.get(mark.key, 0))
            runs_across = (mark.key == f.PRIME_MERIDIAN) == (test.key is f.LONGITUDE)
            return either(plain, Join(f.IN.inverse, mark)) if runs_across else _NOTHING
        if test.key is not f.LONGITUDE or mark.lon is None:
            return None
        # The short way round: half of the globe lies to the east of any place.
        west, east = (mark.lon, _wrapped(mark.lon + 180))[:: 1 if onward else -1]
        sides = frozenset((Compare(f.LONGITUDE, ">", west), Compare(f.LONGITUDE, "<", east)))
        return And(sides) if west < east else Or(sides)

    def _ranked(self, best: Best) -> list[Row] | None:
        """None where SQL ranks rightly, and soon."""
        return self._evaluator.kept((Evaluation, best), lambda: self._winners(best))

    def _winners(self, best: Best) -> list[Row] | None:
        key = best.key
        is_far_from_many = isinstance(key, Distance) and best.highest and self._are_many(key.objects)
        if not (self._is_beyond_sql(key, best.members) or key in _AXES or is_far_from_many):
            return None
        best = replace(best, members=self._plain(best.members))
        wanted = best.rank - 1 + (best.count or SEVERAL)
        rows = self._outermost(best) if key in _AXES else self._contenders(best, wanted)
        if rows is None:
            return None
        figures = sorted((row.figure for row in rows), reverse=best.highest)
        winning = (list(dict.fromkeys(figures)) if best.rank > 1 else figures)[best.rank - 1 : wanted]
        won = sorted(
            (row for row in rows if row.figure in winning), key=lambda row: (winning.index(row.figure), row.thing.name)
        )
        return [Row(row.thing, _wrapped(row.figure)) for row in won] if key is f.LONGITUDE else won

    def _contenders(self, best: Best, wanted: int) -> list[Row]:
        """Some of the members with their figures, among which are the first `wanted` places."""
        figures: dict[int, Any]
        if not isinstance(key := best.key, Distance):
            figures = {number: spelling.figure(key, name) for number, name in self._names(best.members)}
            each = set(figures.values()) if best.rank > 1 else figures.values()
            leading = set((nlargest if best.highest else nsmallest)(wanted, each))
            figures = {number: figure for number, figure in figures.items() if figure in leading}
        elif are_points(best.members):
            figures = self._ruler(key).leaders(best, wanted)
        else:
            places = self._places(best.members)
            for reach in (inf,) if best.highest or self._are_many(key.objects) else (*SEARCH_RADII_KM, inf):
                measured = zip(places, self._figures(key, places, reach), strict=True)
                rows = [Row(place, km) for place, km in measured if km is not None and km <= reach]
                if len({row.figure for row in rows} if best.rank > 1 else rows) >= wanted:
                    break
            return rows
        return [Row(it, figures[it.id]) for it in self._places(Numbered.of(figures))]

    def _outermost(self, best: Best) -> list[Row] | None:
        """How far each reaches. Longitudes run on past 180, so that Chukotka is the east of Russia."""
        if are_points(best.members) and (best.key is f.LATITUDE or not self._may_cross_the_date_line(best.members)):
            return None
        axis, reaches = _AXES[best.key], {}
        for place in self._places(best.members):
            # Named rivals go by their centres, as they do when one is said to be north of another.
            if not isinstance(best.members, Or) and (shape := outline(place, self._context)):
                reaches[place] = shape.points[:, 1].tolist() if axis else [corner[0] for corner in shape.box]
            elif place.lat is not None:
                reaches[place] = [_degrees(place, best.key)]
        start = _western_edge([it for reach in reaches.values() for it in reach]) if axis else -180.0
        extreme = max if best.highest else min
        return [
            Row(it, extreme(degrees + 360 * (degrees < start) for degrees in reach)) for it, reach in reaches.items()
        ]

    def _may_cross_the_date_line(self, points: Set) -> bool:
        """Very many are taken as not doing so."""
        cells = self._evaluator.run(lambda it: it.cells(points, ("lon",)), MAX_CANDIDATES)
        longitudes = [lon for (lon,) in cells if lon is not None]
        return len(cells) < MAX_CANDIDATES and len(longitudes) > 1 and max(longitudes) - min(longitudes) > 180

    def _is_beyond_sql(self, key: Key, members: Set) -> bool:
        if isinstance(key, Distance):
            return not (are_points(key.objects) and are_points(members))
        return key in spelling.KEYS

    def _are_many(self, centres: Set) -> bool:
        if isinstance(centres, Thing):
            return False
        return self._evaluator.members(self._plain(centres), limit=MANY_CENTRES).cut

    def _figures(self, key: Key, places: Sequence[Place], reach: float = inf) -> Sequence[Any]:
        """A distance above `reach` may be too low."""
        if not isinstance(key, Distance):
            return [spelling.figure(key, place.name) for place in places]
        if self._are_many(key.objects):
            return self._ruler(key).km_to(places)
        by_centre = [km_from(it, places, self._context, reach) for it in self._places(self._plain(key.objects))]
        known = ([km for each in by_centre if (km := each[at]) is not None] for at in range(len(places)))
        return [min(figures, default=None) for figures in known]

    def _ruler(self, key: Distance) -> "Ruler":
        from domains.geography.measuring import Ruler

        return self._evaluator.kept((Ruler, key), lambda: Ruler(self._plain(key.objects), self._context))

    def _first_figure(self, value: Value) -> float | None:
        result = self.evaluate(value, 1) if isinstance(value.key, Distance) else self._evaluator.evaluate(value, 1)
        return next((row.figure for row in result.rows), None)

    def _names(self, members: Set) -> list[tuple[int, str]]:
        return self._evaluator.run(lambda it: it.cells(members, ("id", "name")))

    def _places(self, members: Set, most: int = MAX_CANDIDATES) -> list[Place]:
        return places_in(members, self._context, most)


def _from_salt_water(node: Any) -> Distance | None:
    """What is far from "the sea" is far from the oceans too, and the other way round."""
    is_general = isinstance(node, Distance) and node.objects in (f.kind("sea"), f.kind("ocean"))
    return replace(node, objects=f.SALT_WATER) if is_general else None


def _each_in(node: object) -> Each | None:
    return next((it for it in walk(node) if isinstance(it, Each)), None)


def _needless(parts: frozenset[Set]) -> set[Set]:
    """What is near airports is said not to be one, which need not be tested of every town."""
    kinds = kinds_of(And(parts))
    centres = (it.key.objects for it in parts if isinstance(it, Compare) and isinstance(it.key, Distance))
    return {Not(it) for it in centres if kinds and not fits(it, kinds)}


def _is_a_test(part: Set) -> bool:
    if isinstance(part, And | Or):
        return any(map(_is_a_test, part.parts))
    if isinstance(part, Not):
        return _is_a_test(part.part)
    return isinstance(part, Compare) and (isinstance(part.key, Distance) or part.key in (*_AXES, *spelling.KEYS))


def _degrees(place: Place, key: Key) -> float:
    return (place.lat, place.lon)[_AXES[key]] or 0.0


def _wrapped(longitude: float) -> float:
    return (longitude + 180) % 360 - 180


def _western_edge(longitudes: list[float]) -> float:
    """Where the widest empty stretch of the globe ends."""
    ordered = sorted(longitudes) or [0.0]
    gap, edge = max((east - west, east) for west, east in pairwise([ordered[-1] - 360, *ordered]))
    return edge if gap >= 360 - WIDEST_SPAN else -180.0
