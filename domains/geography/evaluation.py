"""Evaluates what SQL cannot: distances from outlines, east and west on a globe, and the spelling of names.

Each such part of a question is worked out here for the things that the rest of it allows, and put back as a plain list.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from heapq import nlargest, nsmallest
from itertools import pairwise
from math import inf
from operator import ge, le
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
    Not,
    Or,
    QueryTooLarge,
    Result,
    Row,
    Set,
    Share,
    Thing,
    Value,
    Whether,
    conjunction,
    conjuncts,
    either,
    kinds_of,
    rewrite,
    substitute,
    walk,
)
from domains.geography import facts as f
from domains.geography import spelling
from domains.geography.extents import SHORE_KM, is_extended, km_from, outline
from kb.world.globe import DIAGONAL_KM, Place, places_among
from kb.world.places import degrees_spanned, positions_in

if TYPE_CHECKING:
    from kb.world.shapes import Shape

MAX_CANDIDATES = 25_000
MAX_CENTRES = 120
SEVERAL = 10  # winners of a plural superlative
SEARCH_RADII_KM = (30.0, 300.0, 2_000.0)
FEW_CANDIDATES = 2_000
TESTS_KEPT = 2
WIDEST_SPAN = 260  # degrees of longitude; what spans more goes round the world, and has no far side

_AXES: dict[Key, int] = {f.LATITUDE: 0, f.LONGITUDE: 1}
_NOTHING = Not(ANYTHING)
_TESTS = {"<": float.__lt__, "<=": float.__le__, "=": float.__eq__, ">=": float.__ge__, ">": float.__gt__}


def are_points(members: Set) -> bool:
    kinds = kinds_of(members)
    return kinds is None or kinds <= f.SPOTS


class Evaluation:
    def __init__(self, context: Context) -> None:
        self._context, self._evaluator = context, context.evaluator

    def evaluate(self, question: Any, limit: int | None) -> Result:
        nodes = list(walk(question))
        if not any(isinstance(node, Distance) or node in _AXES or node in spelling.KEYS for node in nodes):
            return self._evaluator.evaluate(question, limit)
        if each := next((node for node in nodes if isinstance(node, Each)), None):
            members = self._places(self._plain(each.members), MAX_CENTRES * 3)
            return Result(groups=tuple((it, self.evaluate(substitute(question, each, it), limit)) for it in members))
        if isinstance(question, Best) and (rows := self._ranked(question)) is not None:
            return Result(tuple(rows), question.key)
        if isinstance(question, Value) and self._is_surveyed(question.key, question.members):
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
                    rest = conjunction(frozenset(map(self._plain, parts - tests)))
                    within = conjunction(conjuncts(rest) | (conjuncts(scope) if node is question else frozenset()))
                    return conjunction(conjuncts(rest) | {self._plain(test, within) for test in tests})
                case Whether(members, having) | Share(members, having):
                    return type(node)(subject := self._plain(members), self._plain(having, subject))
                case Not(part) if node is question:
                    return Not(self._plain(part, scope))
                case Or(parts) if node is question:
                    return Or(frozenset(self._plain(part, scope) for part in parts))
                case Compare():
                    return self._recalled(node, scope if node is question else ANYTHING)
                case Best() if (rows := self._ranked(node)) is not None:
                    return _listed([row.thing for row in rows])
            return None

        return rewrite(question, settled)

    def _recalled(self, test: Compare, scope: Set) -> Set | None:
        """One message puts the same test several times: for rival readings, and for the remarks on its answer."""
        latest = self._context.resource(_latest_tests)
        if (test, scope) not in latest:
            if (passing := self._passing(test, scope)) is None:
                return None
            if len(latest) >= TESTS_KEPT:
                del latest[next(iter(latest))]
            latest[test, scope] = passing
        return latest[test, scope]

    def _passing(self, test: Compare, scope: Set) -> Set | None:
        key, bound = test.key, test.bound
        if key in spelling.KEYS:
            return self._numbered([id for id, name, _, _ in self._sketches(scope) if spelling.passes(test, name)])
        if isinstance(key, Distance) and self._is_surveyed(key, scope):
            limit = self._first_figure(bound) if isinstance(bound, Value) else bound
            if not isinstance(limit, int | float):
                return _NOTHING
            places = self._places(self._around(key, scope, limit) if test.operator.startswith("<") else scope)
            figures = zip(places, self._figures(key, places, limit), strict=True)
            return _listed([it for it, km in figures if km is not None and _TESTS[test.operator](km, float(limit))])
        if key in _AXES and isinstance(bound, Value) and len(marks := self._places(self._plain(bound.members))) == 1:
            return self._beyond(test, marks[0], scope)
        if key in _AXES and bound == 0 and not are_points(scope):  # what the line crosses is on both sides of it
            lines = self._context.kb.things([f.EQUATOR if key is f.LATITUDE else f.PRIME_MERIDIAN])
            return either(test, *(Join(f.IN.inverse, line) for line in lines))
        return None

    def _beyond(self, test: Compare, mark: Place, scope: Set) -> Set | None:
        onward = test.operator.startswith(">")
        if mark.kind == "river" and (course := outline(mark, self._context)):
            # A river parts only the land that it runs through.
            lands = f.CONTINENT if (kinds_of(scope) or f.PLACES) <= f.NATIONS else f.COUNTRY
            land = Join(f.IN, And(frozenset((lands, Join(f.IN.inverse, mark)))))
            places = [it for it in self._places(And(conjuncts(scope) | {land})) if it.lat is not None]
            degrees = course.degrees_beyond([(it.lat or 0, it.lon or 0) for it in places], _AXES[test.key])
            return _listed(
                [it for it, beyond in zip(places, degrees, strict=True) if (beyond > 0 if onward else beyond < 0)]
            )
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
        """None where SQL ranks rightly."""
        key = best.key
        if not self._is_surveyed(key, best.members) and key not in _AXES:
            return None
        members, wanted = self._plain(best.members), best.rank - 1 + (best.count or SEVERAL)
        if key in _AXES:
            rows = self._outermost(replace(best, members=members))
        else:
            rows = []
            for km in (*(SEARCH_RADII_KM if isinstance(key, Distance) and not best.highest else ()), None):
                near = self._around(key, members, km) if km and isinstance(key, Distance) else None
                places = self._places(near or self._shortlist(best, members, wanted))
                rows = [Row(*pair) for pair in zip(places, self._figures(key, places, km or inf), strict=True)]
                rows = [row for row in rows if row.figure is not None and (km is None or row.figure <= km)]
                if len(rows) >= wanted:
                    break
        if rows is None:
            return None
        figures = sorted((row.figure for row in rows), reverse=best.highest)
        winning = (list(dict.fromkeys(figures)) if best.rank > 1 else figures)[best.rank - 1 : wanted]
        won = sorted(
            (row for row in rows if row.figure in winning), key=lambda row: (winning.index(row.figure), row.thing.name)
        )
        return [Row(row.thing, _wrapped(row.figure)) for row in won] if key is f.LONGITUDE else won

    def _shortlist(self, best: Best, members: Set, wanted: int) -> Set:
        """Of very many members, those that their names or positions alone put near the top."""
        if not self._is_many(members):
            return members
        if not isinstance(key := best.key, Distance):
            found, slack = self._sketches(members), 0
            figures: list[Any] = [spelling.figure(key, name) for _, name, _, _ in found]
        elif best.highest and are_points(members) and (shape := self._only_outline(key)):
            found = [it for it in self._sketches(members) if it[2] is not None]
            figures, slack = shape.roughly_km_to([it[2:] for it in found]).tolist(), SHORE_KM + DIAGONAL_KM
        else:
            return members
        last = (nlargest if best.highest else nsmallest)(wanted, set(figures) if best.rank > 1 else figures)[-1]
        keeps = partial(le if best.highest else ge, last - slack if slack else last)
        return self._numbered([it[0] for it, figure in zip(found, figures, strict=True) if keeps(figure)])

    def _only_outline(self, key: Distance) -> "Shape | None":
        return outline(centres[0], self._context) if len(centres := self._centres(key)) == 1 else None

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
        if self._is_many(points):
            return False
        west, east = (self._first_figure(Value(f.LONGITUDE, Best(points, f.LONGITUDE, end))) for end in (False, True))
        return (east or 0) - (west or 0) > 180

    def _is_surveyed(self, key: Key, members: Set) -> bool:
        if isinstance(key, Distance):
            return not (are_points(key.objects) and are_points(members))
        return key in spelling.KEYS

    def _figures(self, key: Key, places: Sequence[Place], reach: float = inf) -> Sequence[Any]:
        if not isinstance(key, Distance):
            return [spelling.figure(key, place.name) for place in places]
        by_centre = [km_from(centre, places, self._context, reach) for centre in self._centres(key)]
        return [min((km[at] for km in by_centre if km[at] is not None), default=None) for at in range(len(places))]  # type: ignore[type-var]

    def _centres(self, key: Distance) -> list[Place]:
        return self._places(self._plain(key.objects), MAX_CENTRES)

    def _around(self, key: Distance, members: Set, km: float) -> Set:
        """The members that may be that close: those in a box round the centre, or along its outline."""
        centres = self._centres(key)
        if not are_points(members) or len(centres) != 1 or not is_extended(centres[0]):
            return members
        shape, km = outline(centre := centres[0], self._context), km + SHORE_KM
        corners = shape.points.T.tolist() if shape else [[centre.lat or 0], [centre.lon or 0]]
        box = conjunction(frozenset(_box(corners, degrees_spanned(max(map(abs, corners[0])), km))))

        def among(*near: Set) -> Set:
            return And(conjuncts(members) | {either(Join(f.IN, centre), Join(f.ON, centre), *near)})

        # A long river's box holds half a continent.
        if shape and (kinds := kinds_of(members)) and self._evaluator.members(among(box), limit=FEW_CANDIDATES).cut:
            squares = shape.squares_within(km)
            found = [it for kind in kinds for it in positions_in(self._context.kb, kind, squares)]
            apart = shape.km_to_points([it[1:] for it in found]).tolist()
            along = [it[0] for it, off in zip(found, apart, strict=True) if off <= km]
            if len(along) <= MAX_CANDIDATES:
                return among(*self._context.kb.directory.numbered(along))
        return among(box)

    def _first_figure(self, value: Value) -> float | None:
        return (
            next((row.figure for row in self.evaluate(value, 1).rows), None)
            if isinstance(value.key, Distance)
            else (next((row.figure for row in self._evaluator.evaluate(value, 1).rows), None))
        )

    def _is_many(self, members: Set) -> bool:
        return (self._evaluator.evaluate(Count(members)).scalar or 0) > MAX_CANDIDATES

    def _sketches(self, members: Set) -> list[tuple[int, str, float, float]]:
        """Each one's id, name, latitude and longitude."""
        return self._evaluator.run(lambda it: it.sketches(members))

    def _numbered(self, ids: Sequence[int]) -> Set:
        if len(ids) > MAX_CANDIDATES:
            raise QueryTooLarge(f"more than {MAX_CANDIDATES} places to go through")
        return _listed(self._context.kb.directory.numbered(ids))

    def _places(self, members: Set, most: int = MAX_CANDIDATES) -> list[Place]:
        if (found := self._evaluator.members(members, limit=most)).cut:
            raise QueryTooLarge(f"more than {most} places to go through")
        return places_among(row.thing for row in found.rows)


def _latest_tests(_: Context) -> dict[tuple[Compare, Set], Set]:
    return {}


def _box(corners: list[list[float]], margins: tuple[float, float]) -> Iterator[Compare]:
    for key, degrees, margin in zip(_AXES, corners, margins, strict=True):
        if max(map(abs, degrees)) + margin < 180:
            yield Compare(key, ">=", min(degrees) - margin)
            yield Compare(key, "<=", max(degrees) + margin)


def _is_a_test(part: Set) -> bool:
    if isinstance(part, And | Or):
        return any(map(_is_a_test, part.parts))
    if isinstance(part, Not):
        return _is_a_test(part.part)
    return isinstance(part, Compare) and (isinstance(part.key, Distance) or part.key in (*_AXES, *spelling.KEYS))


def _listed(things: Sequence[Thing]) -> Set:
    return either(*things) if things else _NOTHING


def _degrees(place: Place, key: Key) -> float:
    return (place.lat, place.lon)[_AXES[key]] or 0.0


def _wrapped(longitude: float) -> float:
    return (longitude + 180) % 360 - 180


def _western_edge(longitudes: list[float]) -> float:
    """Where the widest empty stretch of the globe ends."""
    ordered = sorted(longitudes) or [0.0]
    gap, edge = max((east - west, east) for west, east in pairwise([ordered[-1] - 360, *ordered]))
    return edge if gap >= 360 - WIDEST_SPAN else -180.0
