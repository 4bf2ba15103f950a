"""The other ways in which a selection's tables could be joined."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.planner import Planner
from domains.database.schema import Column, Table

MAX_DETOUR = 2  # more links than the shortest way has


def rerouted(selection: s.Selection, planner: Planner) -> Iterator[tuple[s.Selection, int]]:
    """Each with how many links longer its way is. It names the one table or key that sets that way apart."""
    usual, count = planner.main_tree(selection), len(s.grouped_tests(selection.tests)[0][1])
    seen = {frozenset(usual.links)}
    for banned in usual.links:
        with suppress(Unanswerable):
            way = planner.main_tree(selection, [banned])
            if (links := frozenset(way.links)) in seen or len(links) > len(usual.links) + MAX_DETOUR:
                continue
            seen.add(links)
            marks: list[Table | Column] = [table for table in way.tables if table not in usual.tables]
            marks += [link.column for link in way.links if link not in usual.links]
            for mark in marks:
                tests = (*selection.tests[:count], s.Test("and", mark, "has"), *selection.tests[count:])
                if _links(other := replace(selection, tests=tests), planner) == links:
                    yield other, len(links) - len(usual.links)
                    break


def _links(selection: s.Selection, planner: Planner) -> object:
    with suppress(Unanswerable):
        return frozenset(planner.main_tree(selection).links)
    return None
