"""Reads what a database's columns hold.

A small table is read whole. Of a large one a sample comes first, and a column's finding is then unchecked: no
statement may rest on it until `check` has been through all rows. A change to the database unchecks every finding.
"""

import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from msgspec.structs import replace

from domains.database.contents import contents_of
from domains.database.findings import Finding, Findings, Place, Reference
from domains.database.index import MAX_LETTERS, Index
from domains.database.variants import variants_among
from kb.errors import KnowledgeBaseError
from kb.progress import Progress
from kb.query.catalog import Typed
from kb.query.compiler import named
from kb.query.database import SURVEY_SECONDS, Database
from kb.query.sampling import Sampler
from kb.query.store import QueryTooLarge

MAX_TABLES, MAX_COLUMNS = 2_500, 25_000  # in a database
SAMPLE_CELLS = 1_500_000  # over all tables
SAMPLE_ROWS = 500, 30_000  # of one, at least and at most
SAMPLE_SECONDS = 3.0  # for one, which may be a slow view
LARGE = 250_000  # rows. In a larger table, only keys are tested for repeats.
MAX_VALUES = 500_000  # in the index
MAX_PARTED = 100_000  # of them, that are found by their parts too
# The share of a sample's cells that are distinct, under which a column's values...
VARIED = 0.9  # may be few enough to list
MONOTONOUS = 0.2  # are indexed from the sample, until it is checked


class Survey:
    def __init__(self, database: Database) -> None:
        self._database, self.store = database, database.store()
        self.revision = 0  # rises whenever the data may have changed
        self.index = Index()
        self.adopt(Findings())

    def adopt(self, findings: Findings, index: bytes = b"") -> None:
        self.index.close()
        self.findings, self.index = findings, Index(index)
        self.places = [(table, column) for table, columns in findings.tables.items() for column in columns]
        self._digests: dict[str, int] = {}  # of the rows of each table whose findings rest on them all
        self._numbers = {place: at for at, place in enumerate(self.places)}
        self._indexed = sum(self[place].indexed for place in self.places)
        self.revision += 1

    def __getitem__(self, place: Place) -> Finding:
        return self.findings.tables[place[0]][place[1]]

    @property
    def cells(self) -> int:
        return sum(self.findings.sizes[table] for table, _ in self.places)

    def sample(self, progress: Progress) -> None:
        """Starts anew."""
        declared, findings = self._database.schema, Findings()
        texts, digests = dict[Place, list[str]](), dict[str, int]()
        tables, columns = len(declared.types), sum(map(len, declared.types.values()))
        if tables > MAX_TABLES or columns > MAX_COLUMNS:
            raise KnowledgeBaseError(
                f"{self.store.title} has {tables:,} tables and views with {columns:,} columns. The limits are "
                f"{MAX_TABLES:,} and {MAX_COLUMNS:,}. Open a copy or a schema with just those that you ask about."
            )
        for at, (table, types) in enumerate(declared.types.items()):
            if not types:  # as PostgreSQL allows
                continue
            progress(f"Reading {table}", 0.5 * at / tables)
            try:
                rows, findings.sizes[table] = self._first_sample(table)
            except (QueryTooLarge, KnowledgeBaseError) as error:
                self.store.version()  # fails likewise if the fault is not this table's alone
                is_slow = isinstance(error, QueryTooLarge)
                findings.left_out[table] = "it takes too long to read." if is_slow else str(error).split(" read: ")[-1]
                continue
            findings.tables[table] = {}
            for place, finding, own in self._found_in(table, rows, findings.sizes[table]):
                findings.tables[table][place[1]], texts[place] = finding, own
            if len(rows) == findings.sizes[table]:
                digests[table] = _digest(rows)
        self.adopt(findings)
        self._digests = digests
        progress("Indexing values", 0.5)
        for place in sorted(texts, key=lambda each: len(texts[each])):
            self._list(place, texts.pop(place))

    def resample(self) -> set[str]:
        """Under the same schema. Gives the tables whose rows may have changed, and spares the others' findings."""
        changed = set()
        for table in self.findings.tables:
            rows, size = self._first_sample(table)
            if (digest := _digest(rows)) != self._digests.pop(table, None) or len(rows) != size:
                changed.add(table)
                self.findings.sizes[table] = size
                for found in self._found_in(table, rows, size):
                    self._renew(*found)
            if len(rows) == size:
                self._digests[table] = digest
        self.revision += 1
        return changed

    def outdate(self) -> None:
        self._digests.clear()
        self.revision += 1
        for place in self.places:
            self[place].is_checked = self[place].is_listed = False

    def check_some(self, seconds: float, most_rows: int = LARGE + 1) -> None:
        """As many as there is time for: texts first, since their values are wanted, and of those the smaller tables."""
        sizes, end = self.findings.sizes, self.store.clock() + seconds
        waiting = [place for place in self.places if not self[place].is_checked and sizes[place[0]] <= most_rows]
        for place in sorted(waiting, key=lambda each: (self[each].typed.type != "text", sizes[each[0]])):
            if self.store.clock() < end:
                with suppress(QueryTooLarge, KnowledgeBaseError):  # a question about the column will tell of it
                    self.check(place, end)

    def check(self, place: Place, until: float | None = None) -> None:
        until, (table, column) = until or self.store.clock() + SURVEY_SECONDS, place
        rows, size = self._sample(table, [column], SAMPLE_ROWS[1], until)
        self._renew(place, *self._found(place, [cell for (cell,) in rows], size, until))
        self.findings.sizes[table] = size

    def _renew(self, place: Place, finding: Finding, texts: list[str]) -> None:
        old = self[place]
        self.findings.tables[place[0]][place[1]] = replace(finding, indexed=old.indexed, digest=old.digest)
        self._list(place, texts)

    def settle(self, references: list[Reference]) -> None:
        """Takes the foreign keys. A large table's other columns no longer count as unique, as no check will test it."""
        self.findings.references = references
        parents = {(each.parent, each.referred[0]) for each in references}
        for place in self.places:
            if self.findings.sizes[place[0]] > LARGE and place not in parents and not self._is_a_key(place):
                self[place].is_distinct, self[place].contents = False, replace(self[place].contents, is_unique=False)

    def lists(self, place: Place) -> bool:
        """Whether the index has all its short texts."""
        if not self[place].is_checked:
            self.check(place)
        return self[place].is_listed

    def unlisted(self) -> list[Place]:
        """The columns of short texts that the index may lack some of, from the smallest table."""
        found = (
            (table, column)
            for table, columns in self.findings.tables.items()
            for column, it in columns.items()
            if not it.is_listed and it.typed.type == "text" and it.contents.length <= MAX_LETTERS
        )
        return sorted(found, key=lambda place: self.findings.sizes[place[0]])

    def sampler(self, table: str) -> Sampler:
        return Sampler(self.store, table, self._database.schema.types[table])

    # Reading

    def _declared(self, place: Place) -> Typed:
        return self._database.schema.types[place[0]][place[1]]

    def _is_a_key(self, place: Place) -> bool:
        return self._database.schema.tables[place[0]].is_key({place[1]})

    def _first_sample(self, table: str) -> tuple[list[Any], int]:
        """A table that is slow to read, as over a network, gives only a few rows, and counts as large."""
        (least, most), types = SAMPLE_ROWS, self._database.schema.types
        columns = list(types[table])
        few = self.sampler(table).rows(columns, least + 1, self.store.clock() + SAMPLE_SECONDS)
        if len(few) <= least:
            return few, len(few)
        fair = SAMPLE_CELLS // sum(map(len, types.values()))
        with suppress(QueryTooLarge):
            return self._sample(table, columns, min(max(least, fair), most), self.store.clock() + SAMPLE_SECONDS)
        return few, LARGE + 1

    def _sample(self, table: str, columns: Sequence[str], limit: int, until: float) -> tuple[list[Any], int]:
        """Some rows, and the table's size, which is their number only if they are all."""
        sampler = self.sampler(table)
        if len(rows := sampler.rows(columns, limit + 1, until)) <= limit:
            return rows, len(rows)
        some = sampler.select(sa.literal_column("1")).limit(LARGE + 1).subquery()
        [(size,)] = self.store.ask(sa.select(sa.func.count()).select_from(some), until)
        return rows[:limit], max(size, limit + 1)

    def _found_in(self, table: str, rows: Sequence[Any], size: int) -> Iterator[tuple[Place, Finding, list[str]]]:
        columns = self._database.schema.types[table]
        for column, cells in zip(columns, list(zip(*rows, strict=True)) or [()] * len(columns), strict=True):
            yield (table, column), *self._found((table, column), cells, size)

    def _found(
        self, place: Place, cells: Sequence[Any], size: int, until: float | None = None
    ) -> tuple[Finding, list[str]]:
        """With its short texts, if they are for the index. Given time, it goes beyond the sample."""
        (table, column), sampler = place, self.sampler(place[0])
        distinct, nulls, census = dict.fromkeys(cells), cells.count(None), sampler.census(column)
        distinct.pop(None, None)
        census.add(distinct)
        has_all, variety = len(cells) == size, len(distinct) / max(1, len(cells))
        is_distinct = len(distinct) + nulls == len(cells)
        if has_all and is_distinct and _differ_only_in_case(distinct):  # which a collation may take as equal
            is_distinct, nulls = self._count(sampler, column, self.store.clock() + SURVEY_SECONDS)
        if until and not has_all:
            if census.typed().type == "text" and (variety < VARIED or size <= LARGE):
                every = sampler.select(sampler.cell(column)).distinct().limit(LARGE + 1)
                others = dict.fromkeys(cell for (cell,) in self.store.ask(every, until))
                has_all, nulls = len(others) <= LARGE, nulls or None in others
                census.add(others.keys() - distinct.keys() - {None})
                distinct |= {cell: None for cell in others if cell is not None}
            if not has_all:
                distinct |= dict.fromkeys(sampler.complete(column, census, until))
            if is_distinct and not self._is_a_key(place):
                is_referred = any((it.parent, it.referred) == (table, (column,)) for it in self.findings.references)
                is_distinct = size <= LARGE or is_referred  # or else it is not worth counting
                if is_distinct:
                    is_distinct, nulls = self._count(sampler, column, until)
        contents = contents_of(census, distinct, has_nulls=bool(nulls), is_distinct=is_distinct)
        is_text = contents.type == "text"
        typed = census.typed()
        if is_text and not has_all:  # and SQLite may hold numbers among the rest
            contents = replace(contents, categories=())
            typed = typed._replace(converted=typed.converted or self._declared(place) != Typed("text"))
        finding = Finding(contents, typed, is_distinct, has_all or bool(until), has_all)
        finding.variants = variants_among(distinct, cells, has_all=has_all) if is_text else None
        is_for_the_index = is_text and (has_all or (variety < MONOTONOUS and not until))
        return finding, _short_texts(distinct) if is_for_the_index else []

    def _count(self, sampler: Sampler, column: str, until: float) -> tuple[bool, int]:
        """Whether its values are distinct, and how many cells are null."""
        is_plain = not self.store.enforces_types or not self._declared((sampler.table.name, column)).converted
        cell, count = named(column) if is_plain else sampler.cell(column), sa.func.count
        [(rows, held, distinct)] = self.store.ask(sampler.select(count(), count(cell), count(cell.distinct())), until)
        return held == distinct, rows - held

    def _list(self, place: Place, texts: list[str]) -> None:
        finding = self[place]
        if not texts and not finding.indexed:
            return
        if (needed := self._indexed - finding.indexed + len(texts)) > MAX_VALUES:
            texts, finding.is_listed = [], False
        if (digest := zlib.crc32("\n".join(texts).encode())) != finding.digest:
            if finding.indexed:
                self.index.remove(self._numbers[place])
            self.index.add(self._numbers[place], texts, with_parts=needed <= MAX_PARTED)
            self._indexed += len(texts) - finding.indexed
            finding.indexed, finding.digest = len(texts), digest


def _digest(rows: Sequence[Any]) -> int:
    return hash(repr(rows))


def _short_texts(cells: Collection[Any]) -> list[str]:
    texts = (str(cell) for cell in cells if not isinstance(cell, bytes))
    return list(dict.fromkeys(text for text in texts if len(text) <= MAX_LETTERS))


def _differ_only_in_case(cells: Collection[Any]) -> bool:
    texts = [cell for cell in cells if type(cell) is str]
    return len({text.lower().rstrip() for text in texts}) < len(texts)
