"""Word lists and word forms."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = words("not no never without except excluding neither nor none avoid avoiding")
FUNCTION_WORDS = words(
    """
    a an the this that these those some any all each every both either such same other another
    i me my mine myself we us our you your he him his she her it its they them their one ones 's
    am is are was were be been being do does did done have has had having will would shall should can could may might
    must of in on at to from for with by into onto about as than through between over under after before up down out
    off and or but if so then also too just only very really there here what which who whom whose when where why how
    please tell show give list name find get let know want need like see thanks thank hi hello hey ok okay yes well
    oh um uh er hmm wait sorry actually anyway btw
    ( ) - / = * + % ⏎
    """
)


class CommonWords(NamedTuple):
    frequencies: dict[str, int]  # on the Zipf scale: 7 for "the", 3 for once in a million words
    topics: dict[str, str]  # words of like meaning share a number, so that what is learned of one helps with the rest


@cache
def common_words() -> CommonWords:
    listed: list[str] = []
    frequencies: list[int] = []
    topics: list[str] = []
    for line in Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            frequency, topic, *group = line.split()
            listed += group
            frequencies += [int(frequency)] * len(group)
            topics += [topic] * len(group)
    return CommonWords(dict(zip(listed, frequencies, strict=True)), dict(zip(listed, topics, strict=True)))


def is_an_opposite(word: str) -> bool:
    """As "unofficial" is. A short stem is a coincidence, as in "unit"."""
    stem = word.removeprefix("un")
    return stem != word and len(stem) > 4 and stem in common_words().frequencies


def plural(noun: str) -> str:
    if " or " in noun:
        return " or ".join(map(plural, noun.split(" or ")))
    if " of " in noun:
        head, rest = noun.split(" of ", 1)
        return f"{plural(head)} of {rest}"
    if noun.endswith(("s", "x", "ch", "sh")) or noun in ("go", "volcano"):
        return f"{noun}es"
    return f"{noun[:-1]}ies" if noun[-1] == "y" and noun[-2] not in "aeiou" else f"{noun}s"


def counted(number: int, noun: str) -> str:
    """As in "1 row" and "1,200 rows"."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def inflections(verb: str) -> set[str]:
    """The regular forms of a word. Spellings that do not exist cost nothing, so both doublings are given."""
    stem = verb.removesuffix("e")
    endings = {f"{base}{ending}" for base in (stem, stem + stem[-1]) for ending in ("ing", "ed")}
    return {verb, plural(verb), f"{verb}ing", *endings} | ({f"{verb[:-2]}ying"} if verb.endswith("ie") else set())


def inflect(word: str, *, like: str, of: str, is_known: Callable[[str], bool]) -> str | None:
    """The form of a word that `like` is of another: "bordering" like "abutting" of "abut"."""
    if like == of:
        return word
    ending = next(ending for ending in ("ing", "ed", "s") if like.endswith(ending))
    return next((form for form in sorted(inflections(word) - {word}) if form.endswith(ending) and is_known(form)), None)


def verb_behind(participle: str) -> str | None:
    """ "serve" for "serving". None for a word of any other form."""
    stem = participle.removesuffix("ing")
    frequencies = common_words().frequencies
    verbs = [verb for verb in (f"{stem}e", stem, stem[:-1]) if verb in frequencies and participle in inflections(verb)]
    return verbs[0] if stem != participle and verbs else None


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def sentence(text: str) -> str:
    """Capitalised and closed, with the rest left as it is."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def analogies(said: str, means: str, is_known: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Once "abut" means "border", "abutting" means "bordering", and the other way round."""
    stems = [said]
    for ending in ("s", "ing", "ed"):
        if said.endswith(ending) and (base := next(filter(is_known, _stems(means, ending)), None)):
            stems, means = _stems(said, ending), base
            break
    for stem in stems:
        for form in sorted(inflections(stem)):
            if not is_known(form) and (like := inflect(means, like=form, of=stem, is_known=is_known)):
                yield form, like


def _stems(word: str, ending: str) -> list[str]:
    """The words of which this could be the form with that ending."""
    cut = word.removesuffix(ending)
    stems = (cut, f"{cut}e", cut[:-1], f"{cut[:-2]}y") if cut != word else ()
    return [stem for stem in stems if len(stem) > 2 and word in inflections(stem)]
