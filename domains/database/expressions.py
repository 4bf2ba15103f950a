"""Turns a selection's expressions into the algebra's keys."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.schema import Column, Link, Table
from kb.query import algebra as a
from kb.query import reports

T = TypeVar("T")
Paths = Mapping[Table, tuple[Link, ...]]

_CALENDAR: dict[str, Any] = {"month": "year_month", "month of year": "month"}


def shown_columns(selection: s.Selection) -> list[s.Expression]:
    """One for each column of the result."""
    found: list[s.Expression] = []
    for column in selection.columns:
        if isinstance(column, s.Bucket) and column.part == "quarter":
            found.append(s.Bucket("year", column.of))
        found += column.table.columns if isinstance(column, s.Everything) else [column]
    return list(dict.fromkeys(found))


class Keys:
    """Expressions as figures of a row of the root."""

    def __init__(self, root: Table, paths: Paths, members: a.Set = a.ANYTHING, part: a.Set | None = None) -> None:
        self._root, self._paths, self._members, self._part = root, paths, members, part
        self.has_a_portion = False

    def of(self, node: Any, *, as_stored: bool = False) -> Any:
        match node:
            case float():
                return node
            case Column():
                return self._reached(node.table, node.stored if as_stored else node.measure)
            case s.Through(Column(link=Link() as link), column) if column.table is link.parent:
                return self._reached(link.child, a.Via(link.relation, column.stored if as_stored else column.measure))
            case s.Counted(table):
                if table is self._root:
                    return a.Fold("count")
                return a.Fold("count", self.identifying(table)[0], distinct=True)
            case s.Aggregated(aggregate, inner) if not s.is_aggregated(inner):
                is_a_count: Any = aggregate.startswith("count")
                name: Any = "count" if is_a_count else aggregate
                return a.Fold(name, self.of(inner, as_stored=is_a_count), distinct=aggregate == "count distinct")
            case s.Calculated(sign, one, other) if one != other:
                return typed(reports.formula(sign, self.of(one), self.of(other)))
            case s.Bucket(part, inner):
                return a.DatePart(_CALENDAR.get(part, part), self.of(inner))
            case s.Portion(inner) if isinstance(whole := self.of(inner), a.Fold):
                self.has_a_portion = True
                if self._part is None:
                    everyone = a.Overall("sum", typed(reports.report(self._members, [whole])))
                    return a.Formula("/", a.Formula("*", 100.0, whole), everyone)
                return a.Formula("/", a.Formula("*", 100.0, replace(whole, among=self._part)), whole)
        raise Unanswerable

    def identifying(self, group: s.Expression | Table) -> list[a.Key]:
        if not isinstance(group, Table):
            return [self.of(each) for each in shown_columns(s.Selection((group,)))]
        path = typed(self._paths.get(group))
        referred = [path[-1].referred, *dict(path[-1].also).values()] if path and path[-1].parent is group else []
        return [self.of(each, as_stored=True) for each in ([group.key] if group.key else referred or group.columns)]

    def _reached(self, table: Table, key: a.Key) -> a.Key:
        for link in reversed(typed(self._paths.get(table))):
            key = a.Via(link.relation if link.parent is table else link.relation.inverse, key)
            table = link.other_end(table)
        return key


class Below(NamedTuple):
    """What a figure is over."""

    way: tuple[Link, ...]  # down to its table
    rows: a.Set
    keys: Keys


class RolledUp(Keys):
    """Figures of the tables below the root are worked out for each of its rows, and then over each group.

    So a row with nothing below it counts, as zero, and two tables below it do not multiply each other's rows.
    """

    def __init__(self, root: Table, paths: Paths, below: Mapping[s.Expression, Below]) -> None:
        super().__init__(root, paths)
        self._below = below

    def of(self, node: Any, *, as_stored: bool = False) -> Any:
        if isinstance(node, s.Portion):
            raise Unanswerable
        if node not in self._below:
            return super().of(node, as_stored=as_stored)
        way, rows, keys = self._below[node]
        *upper, lowest = (link.relation.inverse for link in way)
        name: Any = "sum" if isinstance(node, s.Counted) else node.aggregate
        figure: a.Key
        if isinstance(node, s.Counted):
            figure = a.Tally(lowest, rows)
        else:
            figure = a.Across(name, keys.of(node.of), lowest, rows)
        for relation in reversed(upper):
            figure = a.Across(name, figure, relation, a.ANYTHING)
        return a.Fold(name, figure)


def typed(found: T | None) -> T:
    if found is None:
        raise Unanswerable
    return found
