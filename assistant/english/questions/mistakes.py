"""Finds what is wrong with a vocabulary while it is being declared, and not when some question first meets it."""

from collections.abc import Iterable, Iterator
from string import Formatter
from typing import Any

from kb.query.algebra import Key, Set
from kb.query.catalog import Kind, Relation

# By each list of a vocabulary: its entries' class, and the field that holds their symbol, with its type and its name.
_LISTS: dict[str, tuple[str, str, Any, str]] = {
    "nouns": ("Noun", "kind", Kind, "a kind"),
    "links": ("Link", "relation", Relation, "a relation"),
    "roles": ("Role", "relation", Relation, "a relation"),
    "figures": ("Figure", "key", Key, "a measure"),
    "scales": ("Scale", "key", Key, "a measure"),
    "adjectives": ("Adjective", "members", Set, "a set"),
}


def mistakes(vocabulary: Any) -> Iterator[str]:
    """Only the first can be relied on, since each check assumes those before it."""
    for name, (expected, field, wanted, in_words) in _LISTS.items():
        for entry in getattr(vocabulary, name):
            if expected not in (each.__name__ for each in type(entry).__mro__):
                yield f"`{name}` takes only {expected} entries, not {type(entry).__name__}"
            if not isinstance(symbol := getattr(entry, field), wanted):
                yield f"{_called(entry)} needs {in_words}, not {getattr(symbol, 'name', symbol)!r}"
            if not all(map(str.strip, getattr(entry, "words", "words").split("|"))):
                yield f"{_called(entry)} has an empty word"
    for link in vocabulary.links:
        if any(_blanks(reads) != [""] for reads in (link.reads, link.reads_back)):
            yield f"{_called(link)} needs one {{}} in each of its two readings, as in 'by {{}}'"
    kinds = {kind for noun in vocabulary.nouns for kind in noun.kind.kinds or ()}
    for entry in (*vocabulary.figures, *vocabulary.scales):
        yield from _of_kinds(entry, entry.kinds, kinds)
    for figure in vocabulary.figures:
        if not {"thing", "figure", "name"}.issuperset(_blanks(figure.says)):
            yield f"what {_called(figure)} `says` may have only {{thing}}, {{figure}} and {{name}} in braces"
    for scale in vocabulary.scales:
        if scale.key not in vocabulary.figure_for:
            yield f"{_called(scale)} needs a Figure for its measure, to name it in replies"
        if any(each.count("/") not in (0, 2) for each in f"{scale.high}|{scale.low}".split("|")):
            yield f"{_called(scale)} needs each adjective alone or in three forms, as in 'long/longer/longest'"


def _of_kinds(entry: Any, given: Iterable[str], known: set[str]) -> Iterator[str]:
    if isinstance(given, str) or not all(isinstance(kind, str) for kind in given):
        yield f"{_called(entry)} needs a list of the names of kinds, as in {sorted(known)[:1]}"
    if known and known.isdisjoint(given):
        yield f"{_called(entry)} is for no kind that has a Noun. Those are {', '.join(sorted(known))}"


def _called(entry: Any) -> str:
    words = next(getattr(entry, field) for field in ("words", "high", "reads") if hasattr(entry, field))
    return f"the {type(entry).__name__} {getattr(words, 'name', words)!r}"


def _blanks(template: str) -> list[str]:
    try:
        return [name for _, name, _, _ in Formatter().parse(template) if name is not None]
    except ValueError:  # a brace without its fellow
        return ["{"]
