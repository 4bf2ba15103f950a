"""A selection in English. Two that differ read differently."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from assistant import MONTHS, listing, notation, with_article
from domains.database import selection as s
from domains.database.cells import calendar_name
from domains.database.joins import Unanswerable
from domains.database.notation import written
from domains.database.nouns import Nouns
from domains.database.planner import Planner
from domains.database.rollup import figures_of, zeros_matter
from domains.database.schema import Column, Link, Table

_AGGREGATES = {"sum": "total", "avg": "average", "min": "minimum", "max": "maximum"}
_OVERALL = {"sum": "grand total", "avg": "mean", "min": "least", "max": "greatest"}
_OF_DATES = {"min": "earliest", "max": "latest"}
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_PARTS = {"month of year": "month of the year", "date": "day"}
_OPERATORS = {
    "=": "is",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
    "between": "is between",
    "contains": "contains",
    "starts": "starts with",
    "ends": "ends with",
    "lacks": "does not contain",
    "missing": "is missing",
    "present": "is given",
    "in": "is among",
    "not in": "is not among",
}
_IN_TIME = {"<": "is before", ">": "is after", "<=": "is no later than", ">=": "is no earlier than"}
_OPENINGS = {
    "and": "where",
    "both": "and also where",
    "none": "for which it is never true that",
    "except": "except those where",
    "union": "and besides those, any where",
    "part": "counting those where",
}


class Paraphraser:
    """A phrase may be given a subject: the table that the sentence names, whose columns then go by their own names."""

    def __init__(self, nouns: Nouns, planner: Planner) -> None:
        self.nouns, self._planner = nouns, planner

    def selection(self, selection: s.Selection) -> str:
        if not self._planner.schema.still_has(selection):
            return written(selection)
        subject = subject_of(selection)
        head, groups = self._head(selection, subject)
        tests, route = self.tests(selection.tests, subject), self.route(selection)
        text = f"{head} {tests}".strip()
        text += f"{',' * bool(tests)} {groups}" if groups else ""
        order, count = self.order(selection, subject), f"the {selection.limit} "
        if order.startswith(f"only {count}with") and subject and head == self.nouns.many[subject]:
            many = self.nouns.many[subject]
            the_one = f"the one {self.nouns.one[subject]}{text.removeprefix(many)}"
            counted = the_one if selection.limit == 1 else count + text
            text = f"{counted}{',' * (text != head)} {order.removeprefix(f'only {count}')}"
        elif order:
            text += f"{'' if order.startswith('with') and text == head else ','} {order}"
        text += f", {route}" if route else ""
        with suppress(Unanswerable):
            if zeros_matter(selection) and self._leaves_out_zeros(selection):
                text += ", of those with any"
            if self._planner.repeated(selection):
                text += f", counted once for each {self.nouns.one[self._planner.grain(selection)[0]]}"
        return f"the {self.overall(selection.overall)} of {text}" if selection.overall else text

    def _leaves_out_zeros(self, selection: s.Selection) -> bool:
        """Whether groups with nothing to count drop out unsaid: it counts a table that it neither shows nor tests."""
        plain = (each for each in (*selection.columns, *selection.groups) if not s.is_aggregated(each))
        counted = {each.table for each in figures_of(selection) if isinstance(each, s.Counted)}
        said = {table for each in plain for table in s.tables_of(each)} | {test.subject for test in selection.tests}
        return counted.isdisjoint(said) and not self._planner.rollup(selection)

    def overall(self, aggregate: str) -> str:
        return _OVERALL.get(aggregate, aggregate)

    def header(self, node: s.Expression) -> str:
        """With no table's name, except where a column's own says nothing."""
        if isinstance(node, Column) and node.words in (("name",), ("title",)) and node.table.labels == (node,):
            return self.nouns.one[node.table]
        if isinstance(node, s.Bucket):
            return _PARTS.get(node.part, node.part)
        return self.term(node, next(iter(s.tables_of(node)), None)).replace("“", "").replace("”", "")

    def the(self, node: Any, subject: Table | None = None) -> str:
        """A name in quotes takes no article."""
        return term if (term := self.term(node, subject)).startswith("“") else f"the {term}"

    def term(self, node: Any, subject: Table | None = None) -> str:
        """An expression, with no article."""
        match node:
            case s.Aggregated() if subject and (tables := s.tables_of(node)) and tables[0] is not subject:
                return f"{self.term(node, tables[0])} of {self.nouns.many[tables[0]]}"
            case Column():
                return self.nouns.column(node, subject)
            case Table():
                return self.nouns.one[node]
            case s.Through(link, column):
                return f"{self.nouns.role(link, subject)}'s {self.nouns.own[column]}"
            case s.Everything(table):
                return "details" if table is subject else f"{self.nouns.one[table]}'s full details"
            case s.Counted(table):
                return self._unlike_a_column("number of", "count of", self.nouns.many[table])
            case s.Aggregated("count" | "count distinct" as name, inner):
                return f"number of {'different ' * (name != 'count')}{self._operand(inner, subject)} values"
            case s.Aggregated(name, inner):
                return self._aggregated(name, inner, subject)
            case s.Calculated("days", one, other):
                return f"days from {self._operand(other, subject)} to {self._operand(one, subject)}"
            case s.Calculated(sign, one, other):
                return f"{self._operand(one, subject)} {_SIGNS[sign]} {self._operand(other, subject)}"
            case s.Bucket("month of year", inner):
                return f"month (of any year) of {self._operand(inner, subject)}"
            case s.Bucket(part, inner):
                name = _PARTS.get(part, part)
                return self._unlike_a_column(f"{name} of", f"{name} in", self._operand(inner, subject))
            case s.Portion(inner):
                return f"percentage of the {self._operand(inner, subject)}"
        return notation(node)

    def terms(self, nodes: Sequence[Any], subject: Table | None = None) -> str:
        return listing(self.term(node, subject) for node in nodes)

    def of_its_table(self, nodes: Sequence[Any], subject: Table | None = None) -> str:
        """ "The average price of products"."""
        subject = subject or next((table for node in nodes for table in s.tables_of(node)), None)
        if subject and (total := self._total_in(nodes, subject)):
            return total
        last = nodes[-1]
        names_it = isinstance(last.of if isinstance(last, s.Portion) else last, s.Counted)
        is_named = subject is None or (names_it and s.tables_of(last) == [subject])
        return f"the {self.terms(nodes, subject)}{'' if is_named or not subject else f' of {self.nouns.many[subject]}'}"

    def _total_in(self, nodes: Sequence[Any], subject: Table) -> str:
        """For a column named "total": "the total of invoices" is its sum, and "the total of each invoice" its cells."""
        column = nodes[0].of if isinstance(nodes[0], s.Aggregated) and nodes[0].aggregate == "sum" else nodes[0]
        is_total = isinstance(column, Column) and column.table is subject and self.nouns.own[column] == "total"
        if nodes[1:] or not is_total:
            return ""
        return f"the total of {f'each {self.nouns.one[subject]}' if column is nodes[0] else self.nouns.many[subject]}"

    def tests(self, tests: Sequence[s.Test], subject: Table | None = None) -> str:
        clauses = []
        for joiner, some in s.grouped_tests(tuple(tests)):
            if len(some) == 1 and isinstance(table := some[0].subject, Table) and joiner in ("and", "none"):
                clauses.append(f"with {'no' if joiner == 'none' else 'any'} {self.nouns.many[table]}")
            elif some:
                held = " and ".join(self._either(each, subject) for each in s.alternatives(some))
                clauses.append(f"{_OPENINGS[joiner]} {held}")
        return ", ".join(clauses)

    def test(self, test: s.Test, subject: Table | None = None) -> str:
        if isinstance(test.subject, Table):
            return f"there is {with_article(self.nouns.one[test.subject])}"
        if test.operator == "has":
            return f"there is a link by the {self.term(test.subject, subject)}"
        return f"{self.the(test.subject, subject)} {self.comparison(test, subject)}"

    def comparison(self, test: s.Test, subject: Table | None = None) -> str:
        verb = (_is_a_date(test.subject) and _IN_TIME.get(test.operator)) or _OPERATORS[test.operator]
        if test.operator in ("=", "!=") and isinstance(period := test.values[0], s.Period):
            verb += " on" if period.first == period.last else " in"
        elif test.operator in ("<=", ">=") and isinstance(period := test.values[0], s.Period):
            within, side = "on" if period.first == period.last else "in", "before" if "<" in test.operator else "after"
            verb = f"is {within} or {side}"
        return f"{verb} {' and '.join(self.value(each, test, subject) for each in test.values)}".strip()

    def value(self, value: s.Value, test: s.Test, subject: Table | None = None) -> str:
        if isinstance(value, s.Selection):
            is_simple = not (value.tests or value.order or value.groups or value.limit is not None or value.columns[1:])
            return self.selection(value) if is_simple else f"({self.selection(value)})"
        if isinstance(value, Column):
            return self.the(value, subject)
        if isinstance(value, s.Period):
            return _period(value)
        if isinstance(test.subject, s.Bucket) and isinstance(value, float):
            return calendar_name(test.subject.part, value)
        return f"“{value}”" if isinstance(value, str) else notation(value)

    def order(self, selection: s.Selection, subject: Table | None = None) -> str:
        order, limit = selection.order, selection.limit
        if not order:
            return "" if limit is None else f"only the first {limit or 'row'}"
        figures = [each for each in selection.columns if s.is_aggregated(each)]
        ways = [f"{_extreme(each)} {self.term(each.by, subject)}" for each in order]
        is_plain = len(order) == 1 and figures == [order[0].by]  # so that the figure need not be said twice
        if limit is None:
            return f"{_extreme(order[0])} first" if is_plain else f"{', then '.join(ways)} first"
        if is_plain:
            return f"only the {f'{limit} ' * bool(limit)}{_extreme(order[0])}"
        if len(order) == 1 and isinstance(counted := order[0].by, s.Counted):
            ways = [f"{'most' if order[0].descending else 'fewest'} {self.nouns.many[counted.table]}"]
        return f"{f'only the {limit} ' * bool(limit)}with the {', then '.join(ways)}"

    def route(self, selection: s.Selection) -> str:
        """Names the joins that it takes where another way would be as short."""
        chosen: list[Link] = []
        with suppress(Unanswerable):
            links = self._planner.main_tree(selection).links
            for link in links:
                with suppress(Unanswerable):
                    others = self._planner.main_tree(selection, link).links
                    chosen += [link] * (len(others) <= len(links) and link not in others)
        return f"joined by the {self.terms([link.column for link in chosen])}" if chosen else ""

    def groups(self, keys: Sequence[Any], unshown: Sequence[Any], subject: Table | None = None) -> str:
        """A table that is grouped by stands for its labels, if those are what is shown of it."""
        named, hidden = list(keys), []
        for group in unshown:
            labels = list(group.labels) if isinstance(group, Table) else []
            at = next((at for at in range(len(named)) if labels and named[at : at + len(labels)] == labels), None)
            if at is None:
                hidden.append(group)
            else:
                named[at : at + len(labels)] = [group]
        if not hidden:
            return self.terms(named, subject) + " (namesakes together)" * _merges_namesakes(named)
        return f"{self.terms(hidden, subject)} ({f'showing {self.terms(named, subject)}' if named else 'not shown'})"

    def _head(self, selection: s.Selection, subject: Table | None) -> tuple[str, str]:
        """What is shown, and how it is grouped."""
        columns, groups, once = list(selection.columns), selection.groups, "different " * selection.distinct
        figures = [each for each in columns if s.is_aggregated(each)]
        keys = [each for each in columns if each not in figures]
        if figures:
            if columns not in (keys + figures, figures + keys):
                figures, keys = columns, []
            by = "by" if keys and columns[0] in figures else "for each"
            grouping = f"{by} {self.groups(keys, groups, subject)}" if keys or groups else ""
            return self.of_its_table(figures, subject).replace("the ", f"the {once}", 1), grouping
        ranked = (*(each.by for each in selection.order), *(test.subject for test in selection.tests))
        is_grouped, many = any(map(s.is_aggregated, ranked)), self.nouns.many[subject] if subject else "rows"
        is_one_each = groups == (subject,) if is_grouped else not groups
        if is_one_each and subject and tuple(columns) == subject.labels:
            return f"{once}{many}", ""
        shown = f"the {once}{self.terms(columns, subject)}"
        if not (is_one_each or groups):
            return f"{shown} among {many}", ""
        shown = (subject and not once and self._total_in(columns, subject)) or f"{shown} of {many}"
        return shown, "" if is_one_each else f"for each {self.terms(groups, subject)}"

    def _either(self, some: list[s.Test], subject: Table | None) -> str:
        first, *others = some
        are_alike = all((each.subject, each.operator) == (first.subject, "=") for each in some)
        if others and are_alike and all(isinstance(each.values[0], str) for each in some):
            values = (self.value(each.values[0], each, subject) for each in others)
            return " or ".join((self.test(first, subject), *values))
        return "either " * bool(others) + " or ".join(self.test(each, subject) for each in some)

    def _aggregated(self, name: str, inner: s.Expression, subject: Table | None) -> str:
        word, of = (_is_a_date(inner) and _OF_DATES.get(name)) or _AGGREGATES[name], self.term(inner, subject)
        long = f"{'sum' if name == 'sum' else word} of"
        if isinstance(inner, s.Calculated):
            return f"{long} {of}"
        return self._unlike_a_column("overall" if word in of.split() else word, f"{long} the", of)

    def _unlike_a_column(self, usual: str, otherwise: str, rest: str) -> str:
        """A table may have both a "price" to add up and a "total price"."""
        return f"{otherwise if self.nouns.uses[f'{usual} {rest}'] else usual} {rest}"

    def _operand(self, node: s.Expression, subject: Table | None) -> str:
        is_compound = any(isinstance(part, s.Calculated | s.Portion) for part in s.parts_of(node))
        return f"({self.term(node, subject)})" if is_compound else self.term(node, subject)


def subject_of(selection: s.Selection) -> Table | None:
    """The table of the first figure, or else of the first column."""
    shown = sorted(selection.columns, key=lambda each: not s.is_aggregated(each))
    return next((table for each in shown for table in s.tables_of(each)), None)


def _merges_namesakes(groups: Sequence[Any]) -> bool:
    """Whether they are just the names of a table's rows, which "for each owner" would keep apart."""
    if not (groups and isinstance(first := groups[0], Column) and set(groups) == set(first.table.labels)):
        return False
    return first.words[-1] == "name" and not any(each.contents.is_unique for each in groups)


def _is_a_date(node: object) -> bool:
    return isinstance(node, s.Bucket) or bool((column := s.column_of(node)) and column.type == "date")


def _extreme(order: s.Sorted) -> str:
    if _is_a_date(order.by):
        return "latest" if order.descending else "earliest"
    if (column := s.column_of(order.by)) and column.type == "text":
        return "alphabetically last" if order.descending else "alphabetically first"
    return "highest" if order.descending else "lowest"


def _period(period: s.Period) -> str:
    def day(one: date) -> str:
        return f"{one.day} {MONTHS[one.month - 1]} {one.year}"

    year, _, rest = (text := written(period)).partition("-")
    if period.first == period.last:
        return day(period.first)
    if ".." in text:
        return f"the days {day(period.first)} to {day(period.last)}"
    return f"{MONTHS[int(rest) - 1] if rest.isdecimal() else rest} {year}".strip()
