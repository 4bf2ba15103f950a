"""The parts of a selection that a question can single out.

Two rivals are compared on the keys that they share. So a key names what stays the same, such as the value "Germany",
and its option what may differ, such as the column that holds it. Of keys that tell as much, the first is asked about.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from assistant import Facet, listing
from domains.database import selection as s
from domains.database.notation import written
from domains.database.paraphrase import Paraphraser
from domains.database.values import Values


def tidied(selection: s.Selection, values: Values) -> s.Selection:
    """With its tests in one order and one spelling, so that the same ones are never two options."""

    def respelt(test: s.Test) -> s.Test:
        column, text = s.column_of(test.subject), test.values[0] if test.operator in ("=", "!=") else None
        if column and isinstance(text, str):
            test = replace(test, values=(min(values.spellings(column, text)).strip(),))
        return replace(test, joiner="or")

    tests: list[s.Test] = []
    for joiner, group in s.grouped_tests(selection.tests):
        clauses = {tuple(sorted(set(map(respelt, some)), key=written)) for some in s.alternatives(group)}
        for at, (first, *others) in enumerate(sorted(clauses, key=lambda some: list(map(written, some)))):
            tests += [replace(first, joiner="and" if at else joiner), *others]
    return replace(selection, tests=tuple(tests))


def facets_of(selection: s.Selection, words: Paraphraser, vague: str = "") -> dict[str, Facet]:
    """`vague` is the one term of the message that names nothing in the database, if there is just one."""
    found = dict(_of_tests(selection.tests, words))
    parts = (*selection.columns, *(each.by for each in selection.order), *(test.subject for test in selection.tests))
    figures = list(dict.fromkeys(filter(s.is_aggregated, parts)))
    keys = [each for each in selection.columns if not s.is_aggregated(each)]
    figure = listing(words.of_its_table([each]) for each in figures) if figures else ""
    overall = words.selection(replace(selection, tests=(), order=(), limit=None)) if selection.overall else ""
    if figure := overall or figure:
        found["figure"] = Facet(f"By {vague}, do you mean" if vague else "Which figure do you mean?", figure)
    elif len(selection.order) == 1:  # a column that ranks the rows is the rival of a figure that does
        ranking = words.of_its_table([selection.order[0].by])
        found["figure"] = Facet(f"By {vague}, do you mean" if vague else "Which should I go by?", ranking)
    if figures and (keys or selection.groups):
        found["grouping"] = Facet("How should it be broken down?", f"for each {words.groups(keys, selection.groups)}")
    elif figures:
        found["grouping"] = Facet("How should it be broken down?", "not at all, but over everything")
    shown = f"the {'different ' * selection.distinct}{words.terms(selection.columns)}"
    found["shown"] = Facet("What should I show?", overall or shown)
    found["filter"] = Facet("Which rows do you mean?", words.tests(selection.tests) or "all of them")
    found["order"] = Facet("Which of them, and in what order?", _order(selection, words))
    return found


def _of_tests(tests: Sequence[s.Test], words: Paraphraser) -> Iterator[tuple[str, Facet]]:
    for test in (test for test in tests if test.values):
        subject, values = words.term(test.subject), [words.value(each, test) for each in test.values]
        if not any(isinstance(each, s.Selection) for each in test.values):
            question = f"By {' and '.join(values)}, do you mean"
            key = f"column: {_beside(test, tests)} {test.joiner} {test.operator} {values}"
            yield key, Facet(question, words.of_its_table([test.subject]))
        key = f"value: {_beside(test, tests)} {test.joiner} {written(test.subject)}"
        question = f"Which {'value of ' * subject.endswith('”')}{subject} do you mean?"
        yield key, Facet(question, words.test(test).replace(f"{words.the(test.subject)} is ", "", 1))
    for test in tests:
        if test.joiner == "and" and all(other.joiner == "and" for other in tests):
            question = _which_rows([other for other in tests if other is not test], words)
            yield f"filter: {_beside(test, tests)}", Facet(question, words.tests([test]))
    if tests and all(test.joiner == "and" for test in tests):
        yield f"filter: {_beside(None, tests)}", Facet(_which_rows(tests, words), "all of them")


def _which_rows(shared: Sequence[s.Test], words: Paraphraser) -> str:
    return f"Of those {words.tests(shared)}, which do you mean?" if shared else "Which rows do you mean?"


def _beside(test: Any, tests: Sequence[s.Test]) -> list[str]:
    return sorted(f"{other.joiner} {written(other)}" for other in tests if other is not test)


def _order(selection: s.Selection, words: Paraphraser) -> str:
    """With no column shown, the figure is said in full."""
    order = words.order(replace(selection, columns=()))
    if selection.limit is None:
        return f"all, {order or 'in any order'}"
    return f"those {order}" if order.startswith("with") else order
