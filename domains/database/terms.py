"""The parts of a selection that its message leaves open, and that a user is likely to mean the same way each time."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from assistant import FUNCTION_WORDS, NotationError, walk
from domains.database import selection as s
from domains.database.naming import singular
from domains.database.notation import read_selection, written
from domains.database.paraphrase import subject_of
from domains.database.schema import Column, Schema, Table, stems
from domains.database.variants import plain

_SAYS_NOTHING = FUNCTION_WORDS | {"total"}
_FOLDS = ("sum", "avg", "min", "max")


class Term(NamedTuple):
    names: tuple[str, ...]  # the first is the one that is looked up
    part: s.Expression
    value: str | None = None  # for the column of a value, which other tests of that column need not share


class Wording(NamedTuple):
    """What a message says, as far as it bears on its open terms."""

    stems: frozenset[str]
    unknown: Sequence[str]  # the stems that name nothing here
    vague: str  # the one of them that stands where a figure would
    last: s.Selection | None

    def terms(self, selection: s.Selection) -> dict[tuple[str, ...], str]:
        return {term.names: written(term.part) for term in self._terms(selection)}

    def with_terms(self, selection: s.Selection, meanings: Mapping[str, str], schema: Schema) -> s.Selection | None:
        with suppress(NotationError):  # a column may have gone since it was chosen
            for term in list(self._terms(selection)):
                if meaning := meanings.get(term.names[0]):
                    selection = _exchanged(selection, term, read_selection(f"show {meaning}", schema).columns[0])
            return selection
        return None

    def _terms(self, selection: s.Selection) -> Iterator[Term]:
        if not (subject := subject_of(selection)):
            return
        if self.vague and len(figures := _figures(selection)) == 1 and not self._names(figures[0], subject):
            yield Term((f"“{singular(self.vague)}”",), figures[0])
        dates = _dates(selection)
        if len(dates) == 1 and not self._names(dates[0], subject, by_table=True):
            # An unknown word such as "born" may tell the column, so a choice that was made without it does not apply.
            names = (*(f"a period with “{word}”" for word in self.unknown[:1]), "a period")
            if not (self.last and set(_dates(self.last)) - set(dates)):
                yield Term(tuple(f"{name} in {subject}" for name in names), dates[0])
        for test in selection.tests:
            is_open = isinstance(test.subject, Column) and not (self.last and test in self.last.tests)
            if is_open and (value := _text_of(test)) and not self._names(test.subject, subject, by_table=True):
                yield Term((f"“{value}” in {subject}",), test.subject, value)  # type: ignore[arg-type]

    def _names(self, part: Any, subject: Table, *, by_table: bool = False) -> bool:
        named = [each for each in s.parts_of(part) if isinstance(each, Column)]
        said = {stem for each in (*named, *(s.tables_of(part) if by_table else ())) for stem in stems(each)}
        return not self.stems.isdisjoint(said - set(stems(subject)) - _SAYS_NOTHING)


def _text_of(test: s.Test) -> str | None:
    return plain(test.values[0]) if test.operator in ("=", "!=") and isinstance(test.values[0], str) else None


def _dates(selection: s.Selection) -> list[Column]:
    found = [it.of for it in walk(selection) if isinstance(it, s.Bucket)]
    found += [it.subject for it in selection.tests if it.values and isinstance(it.values[0], s.Period)]  # type: ignore[misc]
    return list(dict.fromkeys(each for each in found if isinstance(each, Column)))


def _figures(selection: s.Selection) -> list[s.Expression]:
    """What is added up or ranked by. "The average cost" is of the same figure as "the total cost"."""
    ranked = [each.by for each in selection.order]
    said = (*selection.columns, *ranked, *(it.subject for it in selection.tests))
    parts = [part for each in said for part in s.parts_of(each)]
    folded = [it.of for it in parts if isinstance(it, s.Aggregated) and it.aggregate in _FOLDS]
    others = [it for it in ranked if isinstance(it, s.Counted | s.Calculated) or _is_a_number(it)]
    return list(dict.fromkeys(folded or others))


def _is_a_number(node: object) -> bool:
    return isinstance(node, Column) and node.type == "number"


def _exchanged(selection: s.Selection, term: Term, new: s.Expression) -> s.Selection:
    if term.value is not None:
        tests = (
            replace(it, subject=new) if (it.subject, _text_of(it)) == (term.part, term.value) else it
            for it in selection.tests
        )
        return replace(selection, tests=tuple(tests))

    def swapped(node: Any) -> Any:
        if isinstance(node, s.Aggregated) and node.of == term.part:
            return new if isinstance(new, s.Counted) else replace(node, of=new)
        if node == term.part:
            is_a_date = isinstance(new, Column) and new.type == "date"
            is_of_its_rows = is_a_date or (s.tables_of(new)[:1] == s.tables_of(node)[:1] and not s.is_aggregated(node))
            return new if is_of_its_rows or s.is_aggregated(new) else s.Aggregated("sum", new)
        return replace(node, of=swapped(node.of)) if isinstance(node, s.Bucket | s.Portion) else node

    return replace(
        selection,
        columns=tuple(map(swapped, selection.columns)),
        tests=tuple(replace(it, subject=swapped(it.subject)) for it in selection.tests),
        groups=tuple(map(swapped, selection.groups)),
        order=tuple(replace(it, by=swapped(it.by)) for it in selection.order),
    )
