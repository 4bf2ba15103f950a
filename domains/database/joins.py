"""Finds the foreign keys by which some tables are joined."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from itertools import count

from domains.database.schema import Link, Schema, Table

MAX_HOPS = 6  # from one table to the next that is named
# A link costs 1, and these add to that.
SHARED_PARENT = 1.6  # two rows that only refer to the same third are seldom what "and their" means
INFERRED, OUTWARDS = 0.1, 0.01  # for a key that is not declared, and for following one from parent to child


class Unanswerable(Exception):
    """A selection cannot be put to this database."""


class Tree:
    """The fewest links that join the tables, with those that were asked for."""

    def __init__(
        self, schema: Schema, tables: Iterable[Table], given: Sequence[Link] = (), banned: Link | None = None
    ) -> None:
        given = [link for link in given if link.child is not link.parent]
        wanted = list(dict.fromkeys([*tables, *(end for link in given for end in (link.child, link.parent))]))
        if not wanted:
            raise Unanswerable
        self.links: list[Link] = []
        # Starting from the table that refers to most of the others keeps to its own keys.
        referring = Counter(it.child for each in wanted for it in schema.links_of[each] if it.parent is each)
        self.tables = [max(wanted, key=referring.__getitem__)]
        while missing := [table for table in wanted if table not in self.tables]:
            ready = [link for link in given if (link.child in self.tables) != (link.parent in self.tables)]
            for link in ready[:1] or self._path(schema, missing, banned):
                self.links.append(link)
                self.tables.append(link.parent if link.child in self.tables else link.child)
        if not set(given) <= set(self.links):
            raise Unanswerable

    def paths_from(self, root: Table) -> dict[Table, tuple[Link, ...]]:
        paths: dict[Table, tuple[Link, ...]] = {root: ()}
        while len(paths) < len(self.tables):
            for link in self.links:
                for near, far in ((link.child, link.parent), (link.parent, link.child)):
                    if near in paths and far not in paths:
                        paths[far] = (*paths[near], link)
        return paths

    def within(self, tables: Sequence[Table]) -> "Tree":
        """The part of it that joins those."""
        paths, part = self.paths_from(tables[0]), copy(self)
        part.links = list(dict.fromkeys(link for table in tables for link in paths[table]))
        part.tables = list(dict.fromkeys([tables[0], *(end for it in part.links for end in (it.child, it.parent))]))
        return part

    def single(self, root: Table, *, by_uniqueness: bool = False) -> dict[Table, tuple[Link, ...]]:
        """The paths to the tables in which a row of the root has at most one row."""
        found = {root: tuple[Link, ...]()}
        for table, path in self.paths_from(root).items():
            if not path or (link := path[-1]).other_end(table) not in found:
                continue
            if link.is_to_one if link.parent is table else by_uniqueness and link.column.contents.is_unique:
                found[table] = path
        return found

    def grain(self, shown: Collection[Table]) -> tuple[Table, dict[Table, tuple[Link, ...]]]:
        """The table with a row for each combination of those tables' rows, and the paths from it."""
        for by_uniqueness in (False, True):
            options = [(root, self.single(root, by_uniqueness=by_uniqueness)) for root in self.tables]
            if able := [each for each in options if each[1].keys() >= set(shown)]:
                return min(able, key=lambda each: sum(len(each[1][table]) for table in shown))
        raise Unanswerable

    def _path(self, schema: Schema, goals: list[Table], banned: Link | None) -> tuple[Link, ...]:
        turn = count()
        waiting = [(0.0, next(turn), table, tuple[Link, ...]()) for table in self.tables]
        seen = set[tuple[Table, bool]]()
        while waiting:
            cost, _, table, path = heapq.heappop(waiting)
            if table in goals:
                return path
            if (state := (table, bool(path) and path[-1].parent is table)) in seen or len(path) >= MAX_HOPS:
                continue
            seen.add(state)
            for link in schema.links_of[table]:
                other, is_outwards = link.other_end(table), link.parent is table
                is_new = other not in self.tables and all(other not in (each.child, each.parent) for each in path)
                if is_new and link is not banned:
                    more = 1 + INFERRED * (not link.is_declared) + is_outwards * (OUTWARDS + SHARED_PARENT * state[1])
                    heapq.heappush(waiting, (cost + more, next(turn), other, (*path, link)))
        raise Unanswerable
