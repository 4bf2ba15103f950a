"""The name index: from what someone typed to the things that go by that name."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sqlalchemy import Select, select

from kb.query.edits import spelt_like
from kb.query.spelling import fragments
from kb.query.store import KnowledgeBase, listed, parameter
from kb.query.things import Thing
from kb.world import schema
from kb.world.globe import Place

MAX_REMEMBERED = 20_000
MAX_SPELLINGS = 6
MAX_COMPLETIONS = 12


class Bearer(NamedTuple):
    thing: Thing
    style: str


class NameIndex:
    def __init__(self, *kbs: KnowledgeBase) -> None:
        self._kbs = kbs
        self._bearers: dict[str, list[Bearer]] = {}
        self._spellings: dict[tuple[str, int], list[tuple[str, int]]] = {}

    def look_up(self, keys: list[str]) -> dict[str, list[Bearer]]:
        """For each of the keys that is a name, its bearers, the most famous first."""
        known = self._bearers
        if len(known) > MAX_REMEMBERED:
            known.clear()
        if fresh := [key for key in keys if key not in known]:
            rows = self._rows(_bearers, keys=fresh)
            if len(self._kbs) > 1:
                rows.sort(key=lambda row: -Place(*row[2:]).fame)
            known.update((key, []) for key in fresh)
            for key, style, *thing in rows:
                known[key].append(Bearer(Place(*thing), style))
        return {key: known[key] for key in keys if known[key]}

    def containing_or_within(self, things: list[int], others: list[int]) -> set[int]:
        """Those of the things that lie in, or hold, one of the others."""
        return {thing for kb in self._kbs for (thing,) in kb.rows(_nested, things=things, others=others)}

    def spellings(self, key: str, edits: int) -> list[tuple[str, int]]:
        """Other names within that many edits, each with its distance, the closest first."""
        if (key, edits) not in self._spellings:
            if len(self._spellings) > MAX_REMEMBERED:
                self._spellings.clear()
            close = [name for (name,) in self._rows(_sharing_a_fragment, fragments=list(fragments(key)))]
            others = [name for name in close if name != key]
            self._spellings[key, edits] = spelt_like(key, others, edits)[:MAX_SPELLINGS] if others else []
        return self._spellings[key, edits]

    def starting_with(self, key: str) -> list[Thing]:
        """The most famous things with a name that starts so, for completion."""
        if not key.isprintable():  # SQLite takes no half of a surrogate pair
            return []
        found: list[Thing] = [Place(*row) for row in self._rows(_starting_with, start=key, end=f"{key}\U0010ffff")]
        return sorted(found, key=lambda thing: -thing.fame)[:MAX_COMPLETIONS]

    def things(self, keys: list[str]) -> list[Thing]:
        return [thing for kb in self._kbs for thing in kb.things(keys)]

    def _rows(self, build: Callable[[], Select[Any]], **values: object) -> list[Any]:
        return [row for kb in self._kbs for row in kb.rows(build, **values)]


def _starting_with() -> Select[Any]:
    names, things = schema.names, schema.things
    named = select(names.c.thing).where(names.c.name.between(parameter("start"), parameter("end")))
    found = select(things).where(things.c.id.in_(named.where(names.c.style == "primary")))
    return found.order_by(things.c.fame.desc(), things.c.key).limit(MAX_COMPLETIONS)


def _bearers() -> Select[Any]:
    names, things = schema.names, schema.things
    found = select(names.c.name, names.c.style, *things.c).join_from(names, things, names.c.thing == things.c.id)
    return found.where(names.c.name.in_(listed("keys"))).order_by(things.c.fame.desc(), things.c.key)


def _sharing_a_fragment() -> Select[Any]:
    index = schema.misspellings
    return select(index.c.name).where(index.c.fragment.in_(listed("fragments"))).distinct()


def _nested() -> Select[Any]:
    links = schema.links.c
    ways = [
        select(one.label("thing")).where(links.relation == "in", one.in_(listed("things")), other.in_(listed("others")))
        for one, other in ((links.subject, links.object), (links.object, links.subject))
    ]
    return select(ways[0].union(ways[1]).subquery())
