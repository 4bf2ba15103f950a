"""The whole algebra, worked out by plain loops over Python sets."""

import operator
from collections import defaultdict
from datetime import date, datetime, timedelta
from functools import cache, cmp_to_key

from kb.query import algebra as a
from kb.query.catalog import Kind, Measure
from kb.query.things import Thing

SIGNS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
FOLDS = {"sum": sum, "avg": lambda figures: sum(figures) / len(figures), "max": max, "min": min}
FORMULAS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda one, other: one / other if other else None,
    "days": lambda one, other: (datetime.fromisoformat(one) - datetime.fromisoformat(other)) / timedelta(1),
}
PARTS = {
    **{part: operator.attrgetter(part) for part in ("year", "month", "day", "hour")},
    "quarter": lambda moment: [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4][moment.month - 1],
    "weekday": datetime.weekday,
    "year_month": lambda moment: f"{moment:%Y-%m}",
    "date": lambda moment: f"{moment:%Y-%m-%d}",
}
MATCHES = {"contains": str.__contains__, "starts": str.startswith, "ends": str.endswith, "is": str.__eq__}
COMBINATIONS = {"union": operator.or_, "intersect": operator.and_, "except": operator.sub}


class Naive:
    """A subclass fills `_kinds` and `_figures`. A thing is its id, and a report's group is a tuple of them."""

    _texts = {}  # noqa: RUF012 - the measures of which a thing may have several

    def __init__(self, ids, pairs):
        self._objects = defaultdict(set)
        for relation, some in pairs.items():
            for one, other in some:
                self._objects[relation, one].add(other)
                self._objects[relation.inverse, other].add(one)
        self.members = cache(lambda members: {it for it in ids if self.holds(members, it)})
        self._winners, self.scalar, self.table = cache(self._best), cache(self._scalar), cache(self._table)

    def holds(self, members, thing):
        """True, False, or None where it turns on a figure that is missing."""
        match members:
            case Thing():
                return thing == members.id
            case Kind():
                return thing in self._kinds[members]
            case a.Anything():
                return True
            case a.Join(relation, objects):
                return bool(self._objects[relation, thing] & self.members(objects))
            case a.Every(relation, objects):
                return set() < self.members(objects) <= self._objects[relation, thing]
            case a.And(parts) | a.Or(parts):
                verdicts, decisive = {self.holds(part, thing) for part in parts}, isinstance(members, a.Or)
                return decisive if decisive in verdicts else None if None in verdicts else not decisive
            case a.Not(part):
                return None if (verdict := self.holds(part, thing)) is None else not verdict
            case a.Best():
                return thing in self._winners(members)
            case a.Missing(key):
                return self.figure(key, thing) is None
        if members.key in self._texts:
            own = [self._passes(members, text, thing) for owner, text in self._texts[members.key] if owner == thing]
            return any(own) if own else None
        return self._passes(members, self.figure(members.key, thing), thing)

    def _passes(self, test, figure, thing):
        match test:
            case a.Among(_, table):
                values = {row[0] for row in self.table(table)} - {None}
                return None if values and figure is None else figure in values
            case _ if figure is None:
                return None
            case a.Matches(_, how, text):
                return MATCHES[how](figure.lower(), text.lower())
            case a.Compare(_, sign, date() as day):
                return SIGNS[sign](datetime.fromisoformat(figure).date(), day)
            case a.Compare(_, sign, a.Value(key, members)):
                bound = self.fold("min" if "<" in sign else "max", key, self.members(members))
            case a.Compare(_, sign, bound):
                bound = bound if isinstance(bound, str) else self.figure(bound, thing)
        return None if bound is None else SIGNS[sign](figure, bound)

    def figure(self, key, thing):
        match key:
            case int() | float():
                return key
            case a.Count() | a.Summary() | a.Overall():
                return self.scalar(key)
            case a.Formula(sign, one, other):
                both = self.figure(one, thing), self.figure(other, thing)
                return None if None in both else FORMULAS[sign](*both)
            case a.DatePart(part, day):
                return (moment := self.figure(day, thing)) and PARTS[part](datetime.fromisoformat(moment))
            case a.Fold(aggregate, inner, among, distinct):
                figures = [self.figure(inner or 1, it) for it in thing if self.holds(among, it)]
                return _folded(aggregate, set(figures) if distinct else figures)
            case _ if isinstance(thing, tuple):
                return self.figure(key, thing[0])
            case Measure():
                return self._figures[key].get(thing)
            case a.Tally(relation, objects):
                return len(self._objects[relation, thing] & self.members(objects))
            case a.Across(aggregate, measure, relation, objects):
                figure = self.fold(aggregate, measure, self._objects[relation, thing] & self.members(objects))
                return (figure or 0) if a.is_a_count(key) else figure
            case a.Via(relation, inner):
                related = self._objects[relation, thing]
                return self.figure(inner, *related) if len(related) == 1 else None

    def fold(self, aggregate, key, things):
        return _folded(aggregate, [self.figure(key, thing) for thing in things])

    def _scalar(self, question):
        if isinstance(question, a.Overall):
            rows = self.table(question.table)
            return len(rows) if question.aggregate == "count" else _folded(question.aggregate, [it[-1] for it in rows])
        things = self.members(question.members)
        match question:
            case a.Count():
                return len(things)
            case a.Summary(aggregate, key):
                return self.fold(aggregate, key, things)
            case a.Share(_, having):
                return 100 * len(things & self.members(having)) / len(things) if things else None
            case a.Exist(_, sign, bound):
                return SIGNS[sign](len(things), bound)
            case a.Whether(_, having):
                verdicts = {self.holds(having, thing) for thing in things}
                return False if False in verdicts else True if verdicts == {True} else None

    def _best(self, best):
        figures = {it: figure for it in self.members(best.members) if (figure := self.figure(best.key, it)) is not None}
        places = sorted(set(figures.values()) if best.rank > 1 else figures.values(), reverse=best.highest)
        return {it for it, figure in figures.items() if figure in places[best.rank - 1 :][: best.count or 1]}

    def _table(self, table):
        if isinstance(table, a.Combined):
            return in_order(COMBINATIONS[table.operator](set(self.table(table.one)), set(self.table(table.other))))
        rows, keys = self.members(table.members), [by.key for by in table.order]
        if table.groups or any(map(_is_folded, (*table.columns, *keys))):
            groups = defaultdict(tuple, {} if table.groups else {(): ()})
            for thing in rows:
                groups[tuple(self.figure(key, thing) for key in table.groups)] += (thing,)
            rows = [group for group in groups.values() if self.holds(table.having, group)]
        rows = [tuple(self.figure(key, row) for key in (*keys, *table.columns)) for row in rows]
        rows = in_order(set(rows) if table.distinct else rows, [by.descending for by in table.order])
        kept = rows[: table.limit]
        if table.ties and kept:
            kept += [row for row in rows[table.limit :] if row[: len(keys)] == kept[-1][: len(keys)]]
        return [row[len(keys) :] for row in kept]


def in_order(rows, descending=()):
    def compared(one, other):
        for at, (left, right) in enumerate(zip(one, other, strict=True)):
            if left != right:
                if left is None or right is None:
                    return 1 if left is None else -1
                return 1 if (left > right) != (at < len(descending) and descending[at]) else -1
        return 0

    return sorted(rows, key=cmp_to_key(compared))


def _is_folded(key):
    return _is_folded(key.one) or _is_folded(key.other) if isinstance(key, a.Formula) else isinstance(key, a.Fold)


def _folded(aggregate, figures):
    figures = [figure for figure in figures if figure is not None]
    return len(figures) if aggregate == "count" else FOLDS[aggregate](figures) if figures else None
