"""Questions about how names are spelt: "countries that begin with Z"."""

from collections.abc import Callable, Iterator, Sequence
from operator import eq, ge, gt, le, lt

from assistant import (
    Annotator,
    Compare,
    Context,
    Figure,
    Key,
    Measure,
    Predicate,
    Ranking,
    Rows,
    Span,
    Token,
    conjoined,
    rule,
    words,
)
from domains.geography import facts as f
from kb.query.spelling import fold

_NAMES = Rows("things", ("id", "name"))
START, END, LETTERS = (
    Measure("name_start", _NAMES, type="text"),
    Measure("name_end", _NAMES, type="text"),
    Measure("name_letters", _NAMES),
)
KEYS = (START, END, LETTERS)
LONGEST_AFFIX = 8

FIGURES = [
    Figure("first letter", START, f.PLACES, is_text=True, obscure=True, compares={"=": "starting with {}"}),
    Figure("last letter", END, f.PLACES, is_text=True, obscure=True, compares={"=": "ending in {}"}),
    Figure(
        "number of letters",
        LETTERS,
        f.PLACES,
        obscure=True,
        counts="letters",
        says="{thing} has {figure} letters",
        compares={"=": "with {} letters", ">": "with more than {} letters", "<": "with fewer than {} letters"},
    ),
]

_COMPARISONS = {"<": lt, "<=": le, "=": eq, ">=": ge, ">": gt}
_OPENINGS = ("Lake ", "Mount ", "The ")  # a name also starts after these
_VERBS = words("start starts starting begin begins beginning end ends ending finish finishes finishing")


def figure(key: Key, name: str) -> str | int:
    letters = _letters(name)
    return len(letters) if key is LETTERS else letters[0 if key is START else -1].upper()


def name_test(test: Compare) -> Callable[[str], bool]:
    if test.key is LETTERS:
        compare, bound = _COMPARISONS[test.operator], test.bound
        return lambda name: isinstance(bound, int | float) and compare(len(_letters(name)), bound)
    affix = str(test.bound).lower().removeprefix("-")

    def starts(name: str) -> bool:
        return _letters(name).startswith(affix) or (name.startswith(_OPENINGS) and starts(name.partition(" ")[2]))

    return starts if test.key is START else lambda name: _letters(name).endswith(affix)


def _letters(name: str) -> str:
    folded = fold(name).replace(" ", "")
    return folded if folded.isalpha() else "".join(filter(str.isalpha, folded)) or " "


def _affixes(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    said = [token.word for token in tokens]
    for at in range(2, len(said)):
        word, after = said[at], "".join(said[at + 1 : at + 2])
        is_marked = said[at - 1] in ("with", "in", "letter", "letters", "a", "an", "-")
        if not is_marked or _VERBS.isdisjoint(said[max(at - 4, 0) : at]) or not word.isalpha():
            continue
        is_an_article = word in ("a", "an", "the") and (len(after) == 1 or after == "letter")
        is_a_place = len(word) > 4 and said[at - 1] == "in" and context.names.look_up([word])  # "ends in Spain"
        if len(word) <= LONGEST_AFFIX and word != "letter" and not is_an_article and not is_a_place:
            yield Span("Letters", at, at + 1, word.capitalize())


def _spelt(key: Measure, letters: str) -> Predicate:
    return Predicate(
        Compare(key, "=", letters if key is START or len(letters) == 1 else f"-{letters.lower()}"), "spelt"
    )


ANNOTATOR = Annotator(("Letters",), _affixes)
_LETTERS = "[letter|letters|-] $Letters"
_STARTS, _ENDS = "(start*|begin*)", "(end*|finish*)"
RULES = [
    rule("Spelt", f"{_STARTS} with {_LETTERS}", lambda letters: _spelt(START, letters)),
    rule("Spelt", f"{_ENDS} (with|in) {_LETTERS}", lambda letters: _spelt(END, letters)),
    rule(
        "Spelt",
        f"{_STARTS} and {_ENDS} (with|in) {_LETTERS}",
        lambda letters: conjoined(_spelt(START, letters), _spelt(END, letters)),
    ),
    rule("Adjunct", "$Spelt"),
    rule("Modifier", "(whose|with) name* [that] $Spelt"),
    rule("Had", "name* [that] $Spelt"),
    rule("Adjunct", "$Number letters long", lambda count: Predicate(Compare(LETTERS, "=", count), "spelt")),
    rule("Quality", "$Number letter", lambda count: Compare(LETTERS, "=", count), unlikely=True),
    *(
        rule("Had", f"{word} name*", Predicate(Ranking(LETTERS, word == "longest"), "has most"), name=f"{word} name")
        for word in ("longest", "shortest")
    ),
]
