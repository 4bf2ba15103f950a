"""What the translator needs to know to choose between ways of finding a set: its size, and the tables' indexes."""

from collections.abc import Callable
from functools import lru_cache, partial
from math import inf, pi
from typing import Any

from msgspec.structs import replace

from kb.query.algebra import ANYTHING, And, Best, Compare, Distance, Each, Every, Join, Not, Or, Set, conjuncts
from kb.query.catalog import Kind, Measure, Relation, Rows
from kb.query.terms import rewrite, walk
from kb.query.things import Thing
from kb.query.translator import LAST_PLACE
from kb.world import schema
from kb.world.globe import EARTH_RADIUS_KM
from kb.world.numbered import Numbered

LARGE = 5_000  # rows; counting stops here, and a set of this size is listed only if nothing smaller can be
SHORT_WALK = 3_000  # rows of an index, at most
FEW_RIVALS = 500  # which are ranked in the time that such a walk takes
MAX_REMEMBERED = 1_000
FARTHEST_KM = pi * EARTH_RADIUS_KM
SEARCH_RADII_KM = (8.0, 60.0, 400.0, 1_200.0, 3_000.0, 6_000.0)

# Guesses at the rows of what was not counted to the end. Only their order matters much.
_LARGE_JOIN, _LARGE_RANGE, _LARGE_CIRCLE, _LARGE_KIND, _EVERY_PAIR = (LARGE * times for times in (5, 10, 20, 30, 200))
_SUBJECTS, _CROWD = 4, 1_000  # for each object of a relation, and of a crowded one
_KM2_PER_THING = 40
_WALK_COST = 8  # of a row of an index, whose members lie anywhere in the file, in rows of a ranking


class Planner:
    def __init__(self, count: Callable[[Set], int], count_leaders: Callable[[Best, int], int]) -> None:
        """They run the translator's `size` and `leaders`."""
        self._count = lru_cache(MAX_REMEMBERED)(count)
        self._count_leaders = lru_cache(MAX_REMEMBERED)(count_leaders)

    def size(self, members: Set) -> float:
        """Roughly how many rows it takes to list the set."""
        match members:
            case Thing() | Best():
                return 1
            case Numbered():
                return members.count
            case Kind():
                return self._counted_or(members, _LARGE_KIND)
            case Join(_, Thing()):
                return self._counted_or(members, _LARGE_JOIN)
            case Every(relation, _):
                return _CROWD if relation.crowded else _SUBJECTS
            case Join(relation, objects):
                return min(self.size(objects) * (_CROWD if relation.crowded else _SUBJECTS), self.pairs(relation))
            case And():
                return min(map(self.size, members.parts))
            case Or():
                return sum(map(self.size, members.parts))
            case Each():
                return self.size(members.members)
            case Compare(Distance() as distance, "<" | "<=", int() | float() as km):
                return min(self.size(distance.objects) * (1 + 3 * km * km / _KM2_PER_THING), _LARGE_CIRCLE)
            case Compare(Distance(_, Thing()) as distance, ">" | ">=", int() | float() as km) if km > FARTHEST_KM / 2:
                return self.size(Compare(distance, "<=", FARTHEST_KM - km))
            case Compare(Measure() as measure, _, bound):
                if not isinstance(bound, int | float | str) or measure.rows.table == "things":  # too slow to count
                    return _LARGE_RANGE
                return self._counted_or(members, _LARGE_RANGE)
        return inf

    def pairs(self, relation: Relation) -> float:
        if len(relation.hops) > 1:  # too slow to count
            return _EVERY_PAIR
        return self._counted_or(Join(relation, ANYTHING), _EVERY_PAIR)

    def walks_an_index(self, best: Best) -> bool:
        """Whether the winners are found sooner from the best end of the figures than among all the members."""
        if not isinstance(best.key, Measure) or (size := self.size(best.members)) <= FEW_RIVALS:
            return False
        kinds = [part.rows for part in conjuncts(best.members) if isinstance(part, Kind)]
        if _is_indexed(best.key.rows, None):
            rows = int(min(SHORT_WALK, size / _WALK_COST))  # a walk that fails must cost less than the ranking
            return size >= _LARGE_KIND or self._count_leaders(best, rows) >= last_place(best)
        return any(_is_indexed(best.key.rows, kind) for kind in kinds) and size >= _LARGE_KIND

    def narrowed(self, members: Set, count: Callable[[Set], int]) -> Set:
        """The nearest of many things are sought in the first circle that holds enough of them. So are the farthest."""
        if not any(map(_is_by_distance, walk(members))):
            return members
        return rewrite(members, partial(self._sought_nearby, count))

    def _sought_nearby(self, count: Callable[[Set], int], node: Any) -> Best | None:
        if not _is_by_distance(node):
            return None
        inner = partial(self._sought_nearby, count)
        best: Best = replace(node, members=rewrite(node.members, inner), key=rewrite(node.key, inner))
        last = last_place(best)
        for km in SEARCH_RADII_KM:
            circle = Compare(best.key, ">=", FARTHEST_KM - km) if best.highest else Compare(best.key, "<=", km)
            if self.size(circle) >= self.size(best.members):
                break
            close = And(conjuncts(best.members) | {circle})
            if count(Best(close, best.key, best.highest, last) if last > 1 else close):
                return replace(best, members=close)
        return best

    def in_order(self, parts: frozenset[Set]) -> list[Set]:
        """The smallest first."""
        return sorted(parts, key=lambda part: (self.size(part), type(part).__name__))

    def _counted_or(self, members: Set, guess: int) -> int:
        return size if (size := self._count(members)) < LARGE else guess


def last_place(best: Best) -> int:
    return min(best.rank + (best.count or 1) - 1, LAST_PLACE)


def is_simple(members: Set) -> bool:
    """Whether a thing can be tested for membership by a few look-ups."""
    match members:
        case And():
            return not any(isinstance(part, And) or not is_simple(part) for part in members.parts)
        case Not(Thing() | Kind()) | Join(_, Thing()) | Compare(Measure(), _, int() | float() | str()):
            return True
    return isinstance(members, Thing | Kind) or members == ANYTHING


def _is_by_distance(node: object) -> bool:
    return isinstance(node, Best) and isinstance(node.key, Distance)


@lru_cache(maxsize=1_000)
def _is_indexed(rows: Rows, kind: Rows | None) -> bool:
    """Whether an index lists the rows by their figures, or those of them that are of that kind."""
    if kind and (kind.table, kind.columns[0]) == (rows.table, rows.columns[0]):
        rows = replace(rows, where={**kind.where, **rows.where})
    wanted = [*rows.where, rows.columns[1]]
    table = schema.metadata.tables[rows.table]
    # By `expressions`, since `columns` also lists those that are only inside a function.
    indexed = any(
        [getattr(part, "name", None) for part in index.expressions[: len(wanted)]] == wanted for index in table.indexes
    )
    return indexed and all(isinstance(each, str) for each in rows.where.values())
