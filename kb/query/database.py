"""A domain's own database, on SQLite or PostgreSQL. It is queried where it lies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import sqlalchemy as sa

from kb import stamps
from kb.errors import KnowledgeBaseError
from kb.progress import Progress
from kb.query.catalog import ROW, Catalog, Home, Kind, Measure, Relation, Rows, Typed
from kb.query.compiler import named, quoted
from kb.query.data import Data, Dataset
from kb.query.directory import Directory
from kb.query.entities import FORMAT_VERSION, SOURCE, Entity, entities, write_index
from kb.query.reflection import Schema, locate, read_schema, reading, store_at
from kb.query.store import Source, SQLiteStore, Store, stamp_of
from kb.query.things import Thing

S = TypeVar("S")

SURVEY_SECONDS = 120.0  # to read a table through


class Reflection(NamedTuple):
    """A kind for each table, a measure for each column, and for each foreign key a relation from child to parent."""

    kinds: dict[str, Kind]
    measures: dict[tuple[str, str], Measure]  # by table and column
    relations: dict[tuple[str, str, str], Relation]  # by table, column and parent

    @property
    def symbols(self) -> list[Kind | Measure | Relation]:
        return [*self.kinds.values(), *self.measures.values(), *self.relations.values()]


class Database(Data):
    """Each declaration is checked against the database at once, and gives the symbol that a vocabulary then uses."""

    def __init__(self, name: str, path: Path | str, source: Source, *, seconds: float | None = None) -> None:
        """`path` may be an SQLAlchemy URL. `seconds` is the time limit of a question."""
        self.name, self.source, self._location, self._seconds = name, source, locate(path), seconds
        self._is_file = isinstance(self._location, Path)
        self.schema = self.read_schema()
        self._homes: dict[str | None, Home] = {}
        self._symbols: set[object] = set()
        self._kinds: dict[tuple[str, str, str], Kind] = {}  # which stay the same when they are declared again
        self._numbers: list[tuple[str, str]] = []  # the tables and columns that are declared to hold them
        title = self._location.name if isinstance(self._location, Path) else name
        self.catalog = Catalog(title, {}, self._homes)
        self.start_over()

    def read_schema(self) -> Schema:
        with reading(self._location) as connection:
            return read_schema(connection)

    def start_over(self) -> None:
        """Leaves the catalog with no kinds, and with only the keys that the database declares."""
        self._homes.clear()
        self.catalog.tables = {name: held._replace(keys=set(held.keys)) for name, held in self.schema.tables.items()}
        self.catalog.forget()

    def kind(self, kind: str, table: str, *, name: str | None, id: str = "id", region: str | None = None) -> Kind:
        """The things in a table, one a row. `region` is a column that tells namesakes apart."""
        shown = [column for column in (id, name, name and region) if column] if id != ROW else []
        self.catalog.check(table, shown)
        self.catalog.tables[table].keys.add(frozenset([id]))
        self._homes[kind] = home = Home.of(table, id, shown)
        return self._declared(self._kinds.setdefault((kind, table, id), Kind(kind, home.rows, frozenset([kind]))))

    def measure(self, name: str, kind: Kind, column: str, unit: str | None = None) -> Measure:
        """A column of numbers in the kind's table."""
        declared = self._type(kind, column)
        self._numbers.append((kind.rows.table, column))
        typed = Typed("number", True) if self._is_file or declared.type in ("text", "date") else declared
        return self.attribute(name, kind, column, typed, unit)

    def text(self, name: str, kind: Kind, column: str) -> Measure:
        """A column of short texts in the kind's table."""
        return self.attribute(name, kind, column, Typed("text", self._type(kind, column) != Typed("text")))

    def relation(self, name: str, subject: Kind, object: Kind, table: str, columns: tuple[str, str]) -> Relation:
        """`columns` hold the ids of a subject and its object."""
        self.catalog.check(table, columns)
        return self._linked(name, subject, object, [Rows(table, columns)])

    def reflect(self, labels: Mapping[str, str] = {}) -> Reflection:
        """Declares all that the database holds. `labels` gives, by table, the column whose values name its rows."""
        from kb.query.sampling import Sampler  # slow to import, and most starts have no use for it

        schema, found, symbol = self.schema, Reflection({}, {}, {}), Namer()
        with closing(self.store()) as store:
            for table in schema.tables:
                sampler, until = Sampler(store, table, schema.types[table]), store.clock() + SURVEY_SECONDS
                key = self.identifier(store, table)
                kind = found.kinds[table] = self.kind(symbol(table), table, name=labels.get(table), id=key)
                for column, declared in schema.types[table].items():
                    typed = sampler.typed(column, until) if self._is_file else declared
                    if typed.type == "number" and declared == Typed("text"):
                        typed = declared  # the domain's author chose the column's type
                    found.measures[table, column] = self.attribute(symbol(kind.name, column), kind, column, typed)
        for table, (column, *others), parent, referred in schema.foreign_keys:
            if referred and not others:
                child, target = found.kinds[table], found.kinds[parent]
                name = symbol(child.name, column, target.name)
                found.relations[table, column, parent] = self.foreign_key(name, child, column, target, *referred)
        return found

    def identifier(self, store: Store, table: str) -> str:
        """The primary key, if it is one column and no row lacks it, as SQLite allows."""
        key, *others = self.schema.primary_keys.get(table, (ROW,))
        if others or key not in (held := self.catalog.tables[table]).nullable:
            return ROW if others else key
        lacking = sa.select(named(key)).select_from(sa.table(quoted(table))).where(named(key).is_(None))
        if store.ask(lacking.limit(1), store.clock() + SURVEY_SECONDS):
            return ROW
        self.catalog.tables[table] = held._replace(nullable=held.nullable - {key})
        return key

    def store(self) -> Store:
        """A new connection."""
        store = store_at(self._location)
        store.seconds = self._seconds
        return store

    def foreign_key(self, name: str, child: Kind, column: str, parent: Kind, referred: str) -> Relation:
        hops = [Rows(child.rows.table, (child.rows.columns[0], column))]
        if referred != (id := parent.rows.columns[0]):
            hops.append(Rows(parent.rows.table, (referred, id)))
        return self._linked(name, child, parent, hops)

    def owns(self, node: object) -> bool:
        if isinstance(node, Thing):
            return isinstance(node, Entity) and node.database == self.name
        return node in self._symbols

    def open(self, home: Path, instead: Path | None = None, progress: Progress | None = None) -> Dataset:
        index = home / "domains" / f"{quote(self.name, safe='')}.sqlite"
        if not (self._is_file and stamps.vouches_for(index, self._fingerprint())):  # a server tells of no change
            fingerprint = self._fingerprint()
            with reading(self._location) as connection:
                self._check_numbers(connection)
                write_index(index, self._named(connection))
            stamps.record(index, fingerprint)
        return self.dataset(Directory(SQLiteStore(index, immutable=True), entities, Entity))

    def dataset(self, directory: Directory) -> Dataset:
        return Opened(self, self.store(), directory)

    def _fingerprint(self) -> str:
        versions = stamp_of(self._location, Path(f"{self._location}-wal")) if isinstance(self._location, Path) else ""
        declared = [(kind, home.rows.table, home.shown) for kind, home in self._homes.items()]
        return ascii((FORMAT_VERSION, versions, declared, self._numbers))

    def _named(self, connection: sa.Connection) -> Iterator[Entity]:
        for kind, (rows, _, shown) in self._homes.items():
            if len(shown) > 1:
                id, *others = cells = [named(column) for column in shown]
                every = (
                    sa.select(*(it.label(None) for it in cells))
                    .select_from(sa.table(quoted(rows.table)))
                    .where(id.is_not(None))
                )
                twice = every.with_only_columns(id).group_by(id).having(sa.func.count() > 1)
                if (repeated := connection.scalar(twice.limit(1))) is not None:
                    raise self._faulty(rows.table, f"the {shown[0]} {repeated!r} is given twice")
                for row in connection.execute(every.where(others[0].is_not(None))):
                    yield Entity.of(self.name, str(kind), *row)

    def _check_numbers(self, connection: sa.Connection) -> None:
        for table, column in self._numbers if self._is_file else ():
            odd = sa.func.typeof(cell := named(column)).in_(["text", "blob"])
            if (
                value := connection.scalar(sa.select(cell).select_from(sa.table(quoted(table))).where(odd).limit(1))
            ) is not None:
                raise self._faulty(table, f"the {column} {value!r} is not a number")

    def _faulty(self, table: str, fault: str) -> KnowledgeBaseError:
        return KnowledgeBaseError(f"{self.catalog.title}, table {table}: {fault}.")

    def _type(self, kind: Kind, column: str) -> Typed:
        self.catalog.check(kind.rows.table, [column])
        return self.schema.types[kind.rows.table][column]

    def attribute(self, name: str, kind: Kind, column: str, typed: Typed, unit: str | None = None) -> Measure:
        rows = Rows(kind.rows.table, (kind.rows.columns[0], column))
        return self._declared(Measure(name, rows, unit, typed.type, kind.kinds, typed.converted, typed.format))

    def _linked(self, name: str, subject: Kind, object: Kind, hops: Sequence[Rows]) -> Relation:
        relation = Relation(name, hops, [([subject.name], [object.name])])
        self._declared(relation.inverse)
        return self._declared(relation)

    def _declared(self, symbol: S) -> S:
        self._symbols.add(symbol)
        return symbol


class Opened(Dataset):
    def __init__(self, database: Database, store: Store, directory: Directory) -> None:
        super().__init__(store, database.catalog, directory)
        self._database = database

    def thing(self, kind: str | None, cells: Sequence[Any]) -> Thing:
        return Entity.of(self._database.name, str(kind), *cells)

    @property
    def sources(self) -> Mapping[int, Source]:
        return {SOURCE: self._database.source}


class Namer:
    """Gives each table, column and key a name of its own in the notation."""

    def __init__(self) -> None:
        self._taken = {"true", "false", "null"}

    def __call__(self, *parts: str) -> str:
        name = ".".join(re.sub(r"\W|^(?=\d)|^$", "_", part) for part in parts)
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name
