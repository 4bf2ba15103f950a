"""The data that a domain brings: as it is declared, and once it is open."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kb.progress import Progress
from kb.query.algebra import Set
from kb.query.catalog import Catalog, Kind, Measure, Relation, rows_of
from kb.query.compiler import Compiler
from kb.query.directory import Directory
from kb.query.plan import Select
from kb.query.store import Source, Store
from kb.query.terms import walk
from kb.query.things import Thing
from kb.query.translator import Translator


class Dataset:
    """Open data."""

    several = 10  # how many things a plural superlative with no number asks for
    is_fixed = False  # whether it never changes while it is open

    def __init__(self, store: Store, catalog: Catalog, directory: Directory) -> None:
        self.store, self.catalog, self.directory = store, catalog, directory
        self._compiler = Compiler(store.dialect)

    def select(
        self,
        build: Callable[[Any], Select],
        limit: int | None = None,
        until: float | None = None,
        trace: list[str] | None = None,
    ) -> list[Any]:
        """Runs what `build` makes with a new translator."""
        sql, values, until = self._statement(build, until, trace)
        return self.store.run(sql, values, limit, until)

    def lots(
        self, build: Callable[[Any], Select], until: float, trace: list[str] | None = None
    ) -> Generator[list[Any], None, None]:
        """The same rows, a few thousand at a time."""
        sql, values, later = self._statement(build, until, trace)
        return self.store.run_in_lots(sql, values, later or until)

    def _statement(
        self, build: Callable[[Any], Select], until: float | None, trace: list[str] | None
    ) -> tuple[str, dict[str, object], float | None]:
        translator, query, until = self._translated(build, until)
        plan, values = translator.plan(query), translator.values
        if trace is not None:
            trace.append(self._compiler.as_it_stands(plan, values))
        return self._compiler.sql(plan), {f"p{at}": it for at, it in enumerate(values)}, until

    def _translated(
        self, build: Callable[[Any], Select], until: float | None
    ) -> tuple[Translator, Select, float | None]:
        """With the deadline, which is put off by any time that should not count."""
        return (translator := self.translator()), build(translator), until

    def translator(self) -> Translator:
        return Translator(self.catalog, self.store.dialect.name)

    def narrowed(self, members: Set, count: Callable[[Set], int]) -> Set:
        """The same set, put in a way that is quicker to find."""
        return members

    def thing(self, kind: str | None, cells: Sequence[Any]) -> Thing:
        """From the columns that its home shows."""
        raise NotImplementedError

    def things(self, keys: Iterable[str]) -> list[Any]:
        return self.directory.things(keys)

    @property
    def sources(self) -> Mapping[int, Source]:
        raise NotImplementedError

    def source_ids(self, question: object, things: Sequence[Thing]) -> set[int]:
        return set(self.sources)

    @property
    def coverage(self) -> Mapping[str, str | None]:
        """For each topic held at all: what is held of it, or None where it is complete."""
        return {}

    def close(self) -> None:
        self.store.close()
        self.directory.store.close()


class Data:
    """What a domain names as its `database`. An assistant opens only those that its domains name."""

    catalog: Catalog
    shared = False  # whether any domain may speak of its things, and a user may name a file to stand in for it

    def open(self, home: Path, instead: Path | None, progress: Progress | None) -> Dataset:
        """Whatever has to be built is kept in `home`."""
        raise NotImplementedError

    def owns(self, node: object) -> bool:
        """Whether a thing or symbol is for its own domains alone."""
        return False

    def check(self, symbols: Iterable[object]) -> None:
        for rows in (rows for symbol in symbols for rows in rows_of(symbol)):
            self.catalog.check(rows.table, [*rows.columns, *rows.where, *filter(None, [rows.source])])


def keeps_to(meaning: object, own: Data | None, everyones: Iterable[Data]) -> bool:
    """Whether a meaning speaks only of what a domain's own data holds, or else of nothing that is another's."""
    if not (private := [data for data in everyones if not data.shared]):
        return True
    facts = [node for node in walk(meaning) if isinstance(node, Thing | Kind | Measure | Relation)]
    if own in private:
        return all(map(own.owns, facts))
    return not any(data.owns(node) for data in private for node in facts)
