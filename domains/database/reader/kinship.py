"""How a schema's tables are related by foreign keys."""

from functools import cache
from typing import Any

import numpy as np

from domains.database.schema import Schema

# How two tables stand. An ancestor is reached by following foreign keys, so a row has at most one of it.
# Linked tables share a descendant, and siblings a parent.
SAME, PARENT, CHILD, ANCESTOR, DESCENDANT, LINKED, SIBLING, APART = range(8)
GENERATIONS = 8  # between a table and the furthest that counts as its ancestor


class Kinship:
    """Tables go by their places in the schema."""

    def __init__(self, schema: Schema) -> None:
        number = {table: at for at, table in enumerate(schema.tables)}
        self.children = np.array([number[link.child] for link in schema.links], dtype=int)  # one for each link
        self.parents = np.array([number[link.parent] for link in schema.links], dtype=int)
        self._refers = np.zeros((len(schema.tables),) * 2, dtype=bool)  # from child to parent
        self._refers[self.children, self.parents] = True
        self.is_a_parent: Any = self._refers.any(0)
        self._descendants = cache(self._descendants_of)

    def standings(self, tables: Any) -> Any:
        """For each pair of them, one of SAME to APART."""
        some, places = np.unique(tables, return_inverse=True)
        parents = self._refers[some].astype(np.float32)
        below = np.array([self._descendants(table) for table in some.tolist()], dtype=np.float32)
        steps, descends = parents[:, some], below[:, some]
        cases = np.eye(len(some)), steps, steps.T, descends.T, descends, below @ below.T, parents @ parents.T
        return np.select([each > 0 for each in cases], range(APART), APART)[np.ix_(places, places)]

    def _descendants_of(self, table: int) -> Any:
        found = self._refers[:, table].copy()
        for _ in range(GENERATIONS - 1):
            found[self.children[found[self.parents]]] = True
        return found
