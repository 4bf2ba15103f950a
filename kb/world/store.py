"""An open knowledge base."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from math import asin, cos, degrees, radians, sin
from pathlib import Path
from typing import Any

from sqlalchemy import Select, select

from kb.errors import KnowledgeBaseError
from kb.progress import Progress
from kb.query.algebra import Set
from kb.query.catalog import Catalog, Home, Rows, Table, rows_of
from kb.query.data import Data, Dataset
from kb.query.directory import Directory
from kb.query.store import Source, SQLiteStore, listed, parameter
from kb.query.terms import walk
from kb.query.things import Thing
from kb.world import schema
from kb.world.build import ensure_built
from kb.world.globe import EARTH_RADIUS_KM, Place, great_circle_km
from kb.world.planner import Planner
from kb.world.translator import WorldTranslator

BEST_KNOWN = 200  # of the things that one noun names

_CATALOG = Catalog(
    "A knowledge base",
    {
        table.name: Table(
            tuple(table.c.keys()),
            frozenset(column.name for column in table.c if column.nullable),
            {frozenset(table.primary_key.columns.keys())},
        )
        for table in schema.TABLES
    },
    {None: Home.of("things", "id", Place.__struct_fields__)},
)


class KnowledgeBase(Dataset):
    store: SQLiteStore
    is_fixed = True

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise KnowledgeBaseError(f"There is no knowledge base at {path}.")
        store = SQLiteStore(path, immutable=True)
        super().__init__(store, _CATALOG, _Places(store, schema.things, Place))
        self.path, self.rows = path, store.rows
        try:
            self._check_format()
        except KnowledgeBaseError:
            self.close()
            raise
        store.connection.create_function("great_circle_km", 4, great_circle_km, deterministic=True)
        store.connection.create_function("longitude_spread", 2, _longitude_spread, deterministic=True)
        store.connection.create_function("antipodal_longitude", 1, lambda lon: lon % 360 - 180, deterministic=True)
        self._planner = Planner(
            lambda members: self.select(lambda it: it.size(members))[0][0],
            lambda best, rows: self.select(lambda it: it.leaders(best, rows))[0][0],
        )

    def translator(self) -> WorldTranslator:
        return WorldTranslator(self.catalog, self._planner)

    def narrowed(self, members: Set, count: Callable[[Set], int]) -> Set:
        return self._planner.narrowed(members, count)

    def thing(self, kind: str | None, cells: Sequence[Any]) -> Place:
        place = Place(*cells)
        if type(place.name) is not str or type(place.key) is not str:
            raise self.store.unreadable("a fact is about something that it does not hold")
        return place

    def source_ids(self, question: object, things: Sequence[Thing]) -> set[int]:
        ids = [thing.id for thing in things]
        sourced = {rows for node in walk(question) for rows in rows_of(node) if rows.source}
        found = {source for rows in sourced for (source,) in self.rows(_sources_of(rows), ids=ids)}
        return found or {thing.source for thing in things if thing.source is not None}

    @cached_property
    def meta(self) -> dict[str, str]:
        return dict(self.rows(schema.meta.select))

    @cached_property
    def several(self) -> int:  # type: ignore[override]
        return int(self.meta.get("several", Dataset.several))

    @cached_property
    def coverage(self) -> dict[str, str | None]:
        return dict(self.rows(schema.coverage.select))

    @cached_property
    def sources(self) -> dict[int, Source]:
        return {number: Source(*rest) for number, *rest in self.rows(schema.sources.select)}

    def _check_format(self) -> None:
        [(application, version)] = self.store.run("SELECT * FROM pragma_application_id, pragma_user_version", {})
        if application != schema.APPLICATION_ID:
            raise KnowledgeBaseError(f"{self.path} is not a Whichway knowledge base.")
        if version > schema.FORMAT_VERSION:
            raise KnowledgeBaseError(f"{self.path} was made by a newer Whichway. Upgrade to open it.")


class _World(Data):
    catalog, shared = _CATALOG, True

    def open(self, home: Path, instead: Path | None, progress: Progress | None) -> KnowledgeBase:
        return KnowledgeBase(instead or ensure_built(home, progress))


WORLD = _World()  # the default knowledge base, for a domain to name as its `database`


class _Places(Directory):
    def nested(self, things: Sequence[int], others: Sequence[int]) -> list[int]:
        return [thing for (thing,) in self.store.rows(_nested, things=list(things), others=list(others))]

    def called(self, noun: str) -> list[Thing]:
        return [Place(*row) for row in self.store.rows(_called, noun=noun)]


def _longitude_spread(lat: float, km: float) -> float:
    """How many degrees east and west a circle reaches, rounded up."""
    arc = max(km, 0.0) / EARTH_RADIUS_KM
    return 180.0 if abs(lat) + degrees(arc) >= 89.9 else degrees(asin(sin(arc) / cos(radians(lat)))) + 1e-6


def _nested() -> Select[Any]:
    links = schema.links.c
    ways = [
        select(one.label("thing")).where(links.relation == "in", one.in_(listed("things")), other.in_(listed("others")))
        for one, other in ((links.subject, links.object), (links.object, links.subject))
    ]
    return select(ways[0].union(ways[1]).subquery())


def _called() -> Select[Any]:
    things, tags = schema.things.c, schema.tags.c
    tagged = select(tags.thing).where(tags.tag == parameter("noun"))
    found = select(*things).where((things.kind == parameter("noun")) | things.id.in_(tagged))
    return found.order_by(things.fame.desc(), things.key).limit(BEST_KNOWN)


@cache
def _sources_of(rows: Rows) -> Callable[[], Select[Any]]:
    cells = schema.metadata.tables[rows.table].c
    fixed = [cells[name].in_([wanted] if isinstance(wanted, str) else wanted) for name, wanted in rows.where.items()]
    return select(cells[str(rows.source)]).where(*fixed, cells[rows.columns[0]].in_(listed("ids"))).distinct
