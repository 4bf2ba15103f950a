"""The names of one set of data, in an SQLite file of ours."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Select, Table, select

from kb.query.name_tables import misspellings, names
from kb.query.spelling import fragments
from kb.query.store import SQLiteStore, listed, parameter
from kb.query.things import Thing

MAX_COMPLETIONS = 12


class Bearer(NamedTuple):
    thing: Thing
    style: str


class Directory:
    def __init__(self, store: SQLiteStore, things: Table, make: Callable[..., Thing]) -> None:
        """`make` takes a row of `things`, which has an id, a key and a fame among its columns."""
        self.store, self._things, self._make = store, things, make

    def bearers(self, keys: list[str]) -> list[tuple[str, Bearer]]:
        """The most famous first. Every message asks, and SQLite is slower to set up a sort than to find them."""
        rows = self.store.rows(self._bearers, keys=list(dict.fromkeys(keys)))
        found = [(key, Bearer(self._make(*thing), style)) for key, style, *thing in rows]
        return sorted(found, key=lambda each: (-each[1].thing.fame, each[1].thing.key))

    def spelt_near(self, key: str) -> list[str]:
        return [name for (name,) in self.store.rows(_sharing_a_fragment, fragments=list(fragments(key)))]

    def starting_with(self, key: str) -> list[Thing]:
        return [self._make(*row) for row in self.store.rows(self._starting_with, start=key, end=f"{key}\U0010ffff")]

    def things(self, keys: Iterable[str]) -> list[Any]:
        return [self._make(*row) for row in self.store.rows(self._by_key, keys=list(keys))]

    def numbered(self, ids: Sequence[int]) -> list[Thing]:
        return [self._make(*row) for row in self.store.rows(self._by_id, ids=list(ids))]

    def nested(self, things: Sequence[int], others: Sequence[int]) -> list[int]:
        """Those of the things that lie in, or hold, one of the others."""
        return []

    def called(self, noun: str) -> list[Thing]:
        """The best-known things of the sort that a noun names."""
        return []

    def _by_key(self) -> Select[Any]:
        return select(self._things).where(self._things.c.key.in_(listed("keys")))

    def _by_id(self) -> Select[Any]:
        return select(self._things).where(self._things.c.id.in_(listed("ids")))

    def _starting_with(self) -> Select[Any]:
        things = self._things.c
        named = select(names.c.thing).where(names.c.name.between(parameter("start"), parameter("end")))
        found = select(*things).where(things.id.in_(named.where(names.c.style == "primary")))
        return found.order_by(things.fame.desc(), things.key).limit(MAX_COMPLETIONS)

    def _bearers(self) -> Select[Any]:
        things, keys = self._things, listed("keys").subquery()
        found = select(names.c.name, names.c.style, *things.c).join_from(keys, names, names.c.name == keys.c.value)
        return found.join(things, names.c.thing == things.c.id)


def _sharing_a_fragment() -> Select[Any]:
    return select(misspellings.c.name).where(misspellings.c.fragment.in_(listed("fragments"))).distinct()
