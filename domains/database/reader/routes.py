"""The other ways in which a selection's tables could be joined."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.planner import Planner
from domains.database.rollup import zeros_matter
from domains.database.schema import Column, Table

MAX_DETOUR = 2  # more links than the shortest way has


def rerouted(selection: s.Selection, planner: Planner) -> Iterator[tuple[s.Selection, int]]:
    """Each with how many links longer its way is. It names the one table or key that sets that way apart."""
    usual = planner.main_tree(selection)
    seen = {frozenset(usual.links)}
    for banned in usual.links:
        with suppress(Unanswerable):
            way = planner.main_tree(selection, banned)
            if (links := frozenset(way.links)) in seen or len(links) > len(usual.links) + MAX_DETOUR:
                continue
            seen.add(links)
            marks: list[Table | Column] = [table for table in way.tables if table not in usual.tables]
            marks += [link.column for link in way.links if link not in usual.links]
            for mark in marks:
                if _links(other := _having(selection, mark), planner) == links:
                    yield other, len(links) - len(usual.links)
                    break


def without_zeros(selection: s.Selection, planner: Planner) -> Iterator[s.Selection]:
    """ "The fewest visits" may be meant of the pets that have had any."""
    if zeros_matter(selection) and (rollup := planner.rollup(selection)):
        yield _having(selection, next(iter(rollup.homes.values())))


def _having(selection: s.Selection, mark: Table | Column) -> s.Selection:
    count = len(s.grouped_tests(selection.tests)[0][1])
    return replace(selection, tests=(*selection.tests[:count], s.Test("and", mark, "has"), *selection.tests[count:]))


def _links(selection: s.Selection, planner: Planner) -> object:
    with suppress(Unanswerable):
        return frozenset(planner.main_tree(selection).links)
    return None
