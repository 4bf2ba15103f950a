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


def facets_of(selection: s.Selection, words: Paraphraser, vague: str = "") -> dict[str, Facet]:
    """`vague` is the one term of the message that names nothing in the database, if there is just one."""
    found = dict(_of_tests(selection.tests, words))
    parts = (*selection.columns, *(each.by for each in selection.order), *(test.subject for test in selection.tests))
    figures = list(dict.fromkeys(filter(s.is_aggregated, parts)))
    keys = [each for each in selection.columns if not s.is_aggregated(each)]
    figure = listing(words.of_its_table([each]) for each in figures) if figures else ""
    if figure := f"the {words.overall(selection.overall)} of {figure or 'the rows'}" if selection.overall else figure:
        found["figure"] = Facet(f"By {vague}, do you mean" if vague else "Which figure do you mean?", figure)
    elif len(selection.order) == 1:  # a column that ranks the rows is the rival of a figure that does
        ranking = words.of_its_table([selection.order[0].by])
        found["figure"] = Facet(f"By {vague}, do you mean" if vague else "Which should I go by?", ranking)
    if figures and (keys or selection.groups):
        found["grouping"] = Facet("How should it be broken down?", f"for each {words.groups(keys, selection.groups)}")
    elif figures:
        found["grouping"] = Facet("How should it be broken down?", "not at all, but over everything")
    shown = words.terms([*selection.columns]) if not selection.overall else words.overall(selection.overall)
    found["shown"] = Facet("What should I show?", f"the {'different ' * selection.distinct}{shown}")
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
        yield key, Facet(f"Which {subject} do you mean?", words.test(test).replace(f"the {subject} is ", "", 1))
    for test in tests:
        if test.joiner == "and" and all(other.joiner == "and" for other in tests):
            yield f"filter: {_beside(test, tests)}", Facet("Which rows do you mean?", words.tests([test]))
    if tests and all(test.joiner == "and" for test in tests):
        yield f"filter: {_beside(None, tests)}", Facet("Which rows do you mean?", "with no further condition")


def _beside(test: Any, tests: Sequence[s.Test]) -> list[str]:
    return sorted(f"{other.joiner} {written(other)}" for other in tests if other is not test)


def _order(selection: s.Selection, words: Paraphraser) -> str:
    """With no column shown, the figure is said in full."""
    order = words.order(replace(selection, columns=()))
    if selection.limit is None:
        return f"all, {order or 'in any order'}"
    return f"those {order}" if order.startswith("with") else order
