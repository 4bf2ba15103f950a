"""Evaluates what SQL cannot: distances from outlines, east and west on a globe, and the spelling of names.

Each such part of a question is worked out here for the things that the rest of it allows, and put back as a set of ids.
"""

from collections.abc import Iterator, Sequence
from heapq import nlargest, nsmallest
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
    notation,
    rewrite,
    substitute,
    walk,
)
from domains.geography import bearings, spelling
from domains.geography import facts as f
from domains.geography.bearings import AXES
from domains.geography.extents import SEARCH_RADII_KM, is_extended, km_from
from domains.geography.sets import (
    LEADING_PLACES,
    MAX_CANDIDATES,
    NOTHING,
    all_of,
    are_more,
    are_points,
    cells_of,
    counts_ties_once,
    ids_of,
    places_in,
)
from kb.query.algebra import Missing, Tally
from kb.query.evaluator import figure_shown
from kb.world.globe import Place, places_among
from kb.world.numbered import Numbered

if TYPE_CHECKING:
    from domains.geography.measuring import Ruler

MAX_GROUPS = 360
MANY = 10  # places, past which the distances between two sets are measured all at once
SEVERAL = 10  # winners of a plural superlative

_TESTS = {"<": lt, "<=": le, "=": eq, ">=": ge, ">": gt}


class Evaluation:
    def __init__(self, context: Context) -> None:
        self._context, self._evaluator = context, context.evaluator
        self._tests_everything = False  # whether SQL could not stop at the first few rows that pass

    def evaluate(self, question: Any, limit: int | None) -> Result:
        nodes = list(walk(question))
        if not any(_is_special(node) or _is_far_down(node) for node in nodes):
            is_grouped = any(isinstance(node, Each) for node in nodes)
            return self._evaluator.evaluate(rewrite(question, self._shared) if is_grouped else question, limit)
        question = rewrite(question, _from_salt_water)
        self._tests_everything |= any(isinstance(node, Count | Share | Summary | Tally | Each) for node in nodes)
        if _each_in(question):
            question = rewrite(self._plain(question), self._shared)  # once, what is the same for all groups
        if each := _each_in(question):
            members = places_in(each.members, self._context, MAX_GROUPS)
            return Result(groups=tuple((it, self.evaluate(substitute(question, each, it), limit)) for it in members))
        if isinstance(question, Best) and (rows := self._ranked(question)) is not None:
            return Result(tuple(rows), question.key)
        if isinstance(question, Value) and self._is_beyond_sql(question.key, question.members, is_far=False):
            places = self._places(self._plain(question.members))
            return Result(tuple(map(Row, places, self._figures(question.key, places))), question.key)
        result = self._evaluator.evaluate(self._plain(question), limit)
        if result.key is None and isinstance(question, And) and isinstance(key := figure_shown(question), Distance):
            return self._with_distances(result, key) if are_points(question) and are_points(key.objects) else result
        shows_degrees = isinstance(question, Value | Best) or (
            isinstance(question, Whether) and result.key is f.LATITUDE
        )
        return replace(result, key=None) if result.key in AXES and not shows_degrees else result

    def _with_distances(self, result: Result, key: Distance) -> Result:
        """The nearest first, as SQL would have given them."""
        places = places_among(row.thing for row in result.rows)
        rows = sorted(map(Row, places, self._figures(key, places)), key=lambda row: row.figure or 0)
        return replace(result, rows=tuple(rows), key=key)

    def _plain(self, question: Any, scope: Set = ANYTHING) -> Any:
        """With nothing left that SQL would get wrong. `scope` holds all that a condition is being asked of."""

        def settled(node: Any) -> Any:
            match node:
                case And(parts):
                    tests = {part for part in parts if _is_a_test(part)}
                    outer = conjuncts(scope) if node is question else frozenset()
                    rest = conjunction(frozenset(map(self._plain, parts - tests - _needless(parts | outer))))
                    within = conjunction(conjuncts(rest) | outer)
                    return conjunction(conjuncts(rest) | self._in_turn(tests, within))
                case Whether(members, having) | Share(members, having):
                    return type(node)(subject := self._plain(members), self._plain(having, subject))
                case Not(part) if node is question:
                    return Not(self._plain(part, scope))
                case Or(parts) if node is question:
                    return Or(frozenset(self._plain(part, scope) for part in parts))
                case Compare() if not _each_in(node):
                    return self._recalled(node, scope if node is question else ANYTHING)
                case Best() if not _each_in(node) and (rows := self._ranked(node)) is not None:
                    return either(*(row.thing for row in rows)) if rows else NOTHING
            return None

        return rewrite(question, settled)

    def _in_turn(self, tests: set[Set], scope: Set) -> set[Set]:
        """Each is put only to what has passed those before it."""
        settled: set[Set] = set()
        for test in sorted(tests, key=notation):
            passed = {it for it in settled if isinstance(it, Numbered)}
            settled.add(self._plain(test, conjunction(conjuncts(scope) | passed)))
        return settled

    def _shared(self, node: Any) -> Set | None:
        """A set that SQL would list anew for every group."""
        if isinstance(node, Each):
            return node
        if not isinstance(node, Join) or isinstance(node.objects, Thing) or _each_in(node):
            return None
        ids = ids_of(node, self._context, MAX_CANDIDATES)
        return Numbered.of(ids, kinds_of(node)) if len(ids) < MAX_CANDIDATES else None

    def _recalled(self, test: Compare, scope: Set) -> Set | None:
        """Rival readings and the remarks on an answer put the same test again, often to fewer things."""
        parts = frozenset(part for part in conjuncts(scope) if not _each_in(part))
        if parts != conjuncts(scope) and (test.key in AXES or not any(isinstance(it, Kind) for it in parts)):
            return test  # until it is put to each group
        earlier: dict[frozenset[Set], Set] = self._evaluator.kept((Evaluation, test), dict)
        for wider, passing in earlier.items():
            is_alike = test.key not in AXES and are_points(conjunction(wider)) == are_points(conjunction(parts))
            if wider == parts or (wider < parts and is_alike):
                return passing
        if (found := self._passing(test, conjunction(parts))) is not None:
            earlier[parts] = found
        return found

    def _passing(self, test: Compare, scope: Set) -> Set | None:
        key, bound = test.key, test.bound
        if key in spelling.KEYS:
            passes = spelling.name_test(test)
            return Numbered.of([number for number, name in self._names(scope) if passes(name)], kinds_of(scope))
        if isinstance(key, Distance) and isinstance(bound, Distance):
            return self._nearer_one_than_another(test, bound, scope)
        if isinstance(key, Distance):
            return self._at_a_distance(key, test, scope)
        if key in AXES and isinstance(bound, Value) and len(marks := self._places(self._plain(bound.members))) == 1:
            return bearings.beyond(test, marks[0], scope, self._context)
        if key in AXES and bound == 0 and not are_points(scope):  # what the line crosses is on both sides of it
            lines = self._context.kb.things([f.EQUATOR if key is f.LATITUDE else f.PRIME_MERIDIAN])
            return either(test, *(Join(f.IN.inverse, line) for line in lines))
        return None

    def _nearer_one_than_another(self, test: Compare, other: Distance, scope: Set) -> Set | None:
        if not any(self._is_beyond_sql(key, scope, is_far=True) for key in (test.key, other)):
            return None
        places, passes = self._places(scope), _TESTS[test.operator]
        figures = zip(places, self._figures(test.key, places), self._figures(other, places), strict=True)
        return Numbered.of([it.id for it, *km in figures if None not in km and passes(*km)], kinds_of(scope))

    def _at_a_distance(self, key: Distance, test: Compare, scope: Set) -> Set | None:
        is_far, inclusive = test.operator.startswith(">"), test.operator in ("<=", ">")
        is_measured = self._is_beyond_sql(key, scope, is_far=is_far)
        is_to_one = not isinstance(test.bound, Value) or isinstance(test.bound.members, Thing)
        if not is_measured and not (self._tests_everything and is_to_one):
            return None
        km = self._first_figure(test.bound) if isinstance(test.bound, Value) else test.bound
        if not isinstance(km, int | float):
            return NOTHING if is_measured else None
        if is_measured and (test.operator == "=" or not are_points(scope)):
            places, passes = self._places(scope), _TESTS[test.operator]
            figures = zip(places, self._figures(key, places, km), strict=True)
            return Numbered.of([it.id for it, off in figures if off is not None and passes(off, km)], kinds_of(scope))
        # What is far is found by what is near, which a box round the centres holds.
        if is_measured:
            ids = self._ruler(key).within(km, scope, inclusive=inclusive)
        elif is_far and isinstance(key.objects, Place) and key.objects.lat is not None:
            ids = ids_of(And(conjuncts(scope) | {Compare(key, "<=" if inclusive else "<", km)}), self._context)
        else:
            return None if km is test.bound else replace(test, bound=km)
        if ids is None:
            return NOTHING
        near = Numbered.of(ids, kinds_of(scope))
        return all_of(Not(near), Not(Missing(f.LATITUDE))) if is_far else near

    def _ranked(self, best: Best) -> list[Row] | None:
        """None where SQL ranks rightly, and soon."""
        return self._evaluator.kept((Evaluation, best), lambda: self._winners(best))

    def _winners(self, best: Best) -> list[Row] | None:
        key = best.key
        if key not in AXES and not self._is_beyond_sql(key, best.members, is_far=best.highest):
            return self._at_its_place(best) if _is_far_down(best) else None
        best = replace(best, members=self._plain(best.members))
        wanted = best.rank - 1 + (best.count or SEVERAL)
        rows = self._contenders(best, wanted)
        if rows is None:
            return self._at_its_place(best) if _is_far_down(best) else None
        figures = sorted((row.figure for row in rows), reverse=best.highest)
        winning = (list(dict.fromkeys(figures)) if counts_ties_once(best) else figures)[best.rank - 1 : wanted]
        won = sorted(
            (row for row in rows if row.figure in winning), key=lambda row: (winning.index(row.figure), row.thing.name)
        )
        return [Row(row.thing, bearings.wrapped(row.figure)) for row in won] if key is f.LONGITUDE else won

    def _at_its_place(self, best: Best) -> list[Row]:
        """With each that comes before it counted, whether they tie or not."""
        members = self._plain(best.members)
        if not (found := self._evaluator.run(lambda it: it.figure_at(replace(best, members=members)))):
            return []
        tied = And(conjuncts(members) | {Compare(best.key, "=", found[0][0])})
        return list(self._evaluator.members(tied, best.key).rows)

    def _contenders(self, best: Best, wanted: int) -> list[Row] | None:
        """Some of the members with their figures, among which are the first `wanted` places."""
        key, members = best.key, best.members
        figures: dict[int, Any]
        if key in spelling.KEYS:
            figures = {number: spelling.figure(key, name) for number, name in self._names(members)}
        elif not are_points(members):
            return self._by_outlines(best, wanted)
        elif isinstance(key, Distance):
            figures = self._ruler(key).leaders(best, wanted)
        elif key is f.LONGITUDE:
            figures = bearings.unwrapped_longitudes(members, self._context)
        else:
            return None
        each = set(figures.values()) if counts_ties_once(best) else figures.values()
        leading = set((nlargest if best.highest else nsmallest)(wanted, each))
        ids = [number for number, figure in figures.items() if figure in leading]
        return [Row(it, figures[it.id]) for it in self._places(Numbered.of(ids))]

    def _by_outlines(self, best: Best, wanted: int) -> list[Row]:
        if not isinstance(key := best.key, Distance):
            return bearings.outermost(best, wanted, self._context)
        places = self._places(best.members)
        for reach in (inf,) if best.highest or self._are_more(key.objects, MANY) else (*SEARCH_RADII_KM, inf):
            measured = zip(places, self._figures(key, places, reach), strict=True)
            rows = [Row(place, km) for place, km in measured if km is not None and km <= reach]
            if len({row.figure for row in rows} if counts_ties_once(best) else rows) >= wanted:
                break
        return rows

    def _is_beyond_sql(self, key: Key, members: Set, *, is_far: bool) -> bool:
        """It measures only between points, a pair at a time. What is near a few of them it finds by an index."""
        if not isinstance(key, Distance):
            return key in spelling.KEYS
        if not (are_points(key.objects) and are_points(members)):
            return True
        are_named = all(isinstance(it, Thing) for it in (members.parts if isinstance(members, Or) else [members]))
        return not are_named and self._are_more(key.objects, 1 if is_far else MANY)

    def _are_more(self, places: Set, than: int) -> bool:
        return not isinstance(places, Thing) and are_more(self._plain(places), than, self._context)

    def _figures(self, key: Key, places: Sequence[Place], reach: float = inf) -> Sequence[Any]:
        """A distance above `reach` may be too low."""
        if not isinstance(key, Distance):
            return [spelling.figure(key, place.name) for place in places]
        if self._are_more(key.objects, MANY) or (are_points(key.objects) and all(not is_extended(it) for it in places)):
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

    def _names(self, members: Set) -> Iterator[tuple[int, str]]:
        return cells_of(members, ("id", "name"), self._context)

    def _places(self, members: Set) -> list[Place]:
        return places_in(members, self._context)


def _from_salt_water(node: Any) -> Distance | None:
    """What is far from "the sea" is far from the oceans too, and the other way round."""
    is_general = isinstance(node, Distance) and node.objects in (f.kind("sea"), f.kind("ocean"))
    return replace(node, objects=f.SALT_WATER) if is_general else None


def _is_special(key: object) -> bool:
    return isinstance(key, Distance) or key in AXES or key in spelling.KEYS


def _is_far_down(node: Any) -> bool:
    """In a ranking where SQL would count ties once. Distances between points hardly ever tie."""
    is_one = isinstance(node, Best) and node.rank > LEADING_PLACES and node.count == 1
    return is_one and not isinstance(node.key, Distance)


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
    return isinstance(part, Compare) and _is_special(part.key)
