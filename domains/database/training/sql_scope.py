"""The tables of one SELECT, and how it joins them."""

from typing import Any

from sqlglot import exp

from domains.database.joins import Unanswerable
from domains.database.schema import Column, Link, Schema, Table


class Scope:
    def __init__(self, node: Any, schema: Schema) -> None:
        self._schema = schema
        self.tables: dict[str, Table] = {}  # by alias
        self.links: list[tuple[Link, str, str]] = []  # with the aliases of child and parent
        self.through: dict[str, Column] = {}  # for a table that several keys lead to, the one that its alias stands for
        self.conditions = self._read_tables(node)

    def _read_tables(self, node: Any) -> list[Any]:
        """Gives the conditions that are not joins."""
        joins, by_title = node.args.get("joins") or [], {table.title.lower(): table for table in self._schema.tables}
        for source in (node.args["from_"].this, *(join.this for join in joins)):
            if not isinstance(source, exp.Table) or source.name.lower() not in by_title:
                raise Unanswerable
            self.tables[source.alias_or_name.lower()] = by_title[source.name.lower()]
        clauses = [
            *(join.args.get("on") for join in joins),
            node.args["where"].this if node.args.get("where") else None,
        ]
        parts = [part for clause in clauses if clause for part in _conjuncts(clause)]
        for join in joins:
            for name in (each.name for each in join.args.get("using") or ()):
                later = join.this.alias_or_name.lower()
                parts.append(exp.EQ(this=exp.column(name), expression=exp.column(name, later)))
        rest = [part for part in parts if not isinstance(part, exp.Boolean) and not self._is_a_join(part)]
        items = filter(None, (*node.expressions, node.args.get("order"), node.args.get("having")))
        named = (each for item in items for each in item.find_all(exp.Column) if each.parent_select is node)
        shown = {self.resolved(each)[0] for each in named if self.is_a_column(each)}
        counts = any(each.parent_select is node for each in node.find_all(exp.Count))
        for link, _, parent in self.links:
            is_doubled = sum(table is link.parent for table in self.tables.values()) > 1
            is_one_of_several = (
                sum(each.parent is link.parent for each in self._schema.links if each.child is link.child) > 1
            )
            is_a_leaf = sum(parent in aliases for _, *aliases in self.links) == 1
            if is_a_leaf and (is_doubled or (is_one_of_several and (shown != {parent} or counts))):
                self.through[parent] = link.column
        own = [table for alias, table in self.tables.items() if alias not in self.through]
        if len(set(own)) < len(own):
            raise Unanswerable
        return rest

    def _is_a_join(self, node: Any) -> bool:
        if not (isinstance(node, exp.EQ) and self.is_a_column(node.this) and self.is_a_column(node.expression)):
            return False
        ends = self.resolved(node.this), self.resolved(node.expression)
        for (child, column), (parent, other) in (ends, ends[::-1]):
            if column.link and column.link.referred is other and child != parent:
                self.links.append((column.link, child, parent))
                return True
        return ends[0][0] != ends[1][0]

    def is_a_column(self, node: Any) -> bool:
        """SQLite takes a name in double quotes for a text, if no column has it."""
        try:
            return isinstance(node, exp.Column) and bool(self.resolved(node))
        except Unanswerable:
            return False

    def resolved(self, node: Any) -> tuple[str, Column]:
        for alias, table in self.tables.items():
            for column in table.columns if node.table.lower() in ("", alias) else ():
                if column.title.lower() == node.name.lower():
                    return alias, column
        raise Unanswerable

    def finest(self) -> Table:
        """The table whose rows `count(*)` counts: one that no other refers to."""
        parents = {parent for _, _, parent in self.links}
        return max(reversed(self.tables.items()), key=lambda each: each[0] not in parents)[1]


def _conjuncts(node: Any) -> list[Any]:
    return list(node.flatten(unnest=False)) if isinstance(node, exp.And) else [node]
