"""What a message's own words call for by the vocabulary, as a check on the phrase bag.

The reader learns a rare word poorly. So a meaning is marked down for each word that names a symbol which it lacks.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from assistant.english.questions.phrases.little_words import GREATEST, LEAST
from assistant.english.questions.vocabulary import Scale, Vocabulary, first
from assistant.english.words import inflections, plural, words
from assistant.parser.rules import GUESS
from kb.query.algebra import Best, Compare, Exist, Not, Whether
from kb.query.catalog import Relation
from kb.query.terms import Symbol, walk
from kb.query.things import Thing

MOST_WORDS = 3
UNHEEDED = "floating: unheeded "  # and the sort of word
PRIORS = {UNHEEDED + sort: -2.0 for sort in ("role", "figure", "scale", "adjective", "negation")}
PRIORS |= {UNHEEDED + "noun": -0.7, UNHEEDED + "verb": -0.5, UNHEEDED + "end of a scale": -5.0}
_DEGREES = words(f"{GREATEST} {LEAST}".replace("|", " "))  # these go with any figure: "the highest population"
_TURNING = words("less least not no without")  # before an adjective, these call for its opposite


class Cue(NamedTuple):
    position: int
    sort: str
    senses: frozenset[Any]  # symbols, names of kinds, or a key with the end of its scale. Any one will do


class Cues:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._sorts: dict[tuple[str, ...], str] = {}
        self._senses: defaultdict[tuple[str, ...], set[Any]] = defaultdict(set)
        for sort, forms, senses in _entries(vocabulary):
            for phrase in (tuple(form.lower().split()) for form in forms if form):
                self._sorts.setdefault(phrase, sort)
                self._senses[phrase].update(senses)
        self.among = lru_cache(maxsize=8)(self._among)

    def _among(self, said: tuple[str, ...]) -> list[Cue]:
        """The longest phrase wins, so that "country code" calls for no country."""
        found, at = [], 0
        while at < len(said):
            phrases = (said[at : at + length] for length in range(MOST_WORDS, 0, -1))
            if phrase := next((each for each in phrases if each in self._sorts), ()):
                senses = frozenset(self._senses[phrase])
                is_turned = not _TURNING.isdisjoint(said[max(0, at - 4) : at])
                if not is_turned or self._sorts[phrase] != "adjective":
                    found.append(Cue(at, self._sorts[phrase], frozenset(map(_symbol, senses)) if is_turned else senses))
            at += len(phrase) or 1
        return found

    def symbols(self, said: Sequence[str]) -> set[Symbol]:
        """Those that a word names with little doubt."""
        cues = (cue for cue in self.among(tuple(said)) if cue.sort not in ("noun", "verb"))
        return {symbol for cue in cues for sense in cue.senses if isinstance(symbol := _symbol(sense), Symbol)}

    def unheeded(self, meaning: Any, said: Sequence[str]) -> Iterator[tuple[int, str]]:
        if cues := self.among(tuple(said)):
            held = set(_senses_in(meaning))
            for cue in (cue for cue in cues if cue.senses.isdisjoint(held)):
                is_reversed = any(_symbol(sense) in held for sense in cue.senses)
                yield cue.position, UNHEEDED + ("end of a scale" if is_reversed else cue.sort)
                if cue.sort == "scale" and said[cue.position].endswith("est") and said[cue.position] not in _DEGREES:
                    yield cue.position, GUESS  # "the deepest" is never the largest


def _symbol(sense: Any) -> Any:
    return sense[0] if type(sense) is tuple else sense


def _senses_in(meaning: Any) -> Iterator[Any]:
    nodes = walk(meaning)
    ranked = {node.key for node in nodes if isinstance(node, Best)}
    ranked -= {node.key for node in nodes if isinstance(node, Compare)}
    for node in nodes:
        yield type(node)
        if isinstance(node, Thing):
            yield node.kind
        elif isinstance(node, Best):
            yield node.key, node.highest
        elif isinstance(node, Relation):
            yield from (node, node.inverse, *node.subjects(None))
        elif isinstance(node, Symbol):
            yield node
            yield from () if node in ranked else ((node, True), (node, False))


def _entries(vocabulary: Vocabulary) -> Iterator[tuple[str, list[str], list[Any]]]:
    """A word of several sorts counts as the first."""
    yield "negation", ["not", "except", "excluding"], [Not, Whether, Exist]  # a claim may be put either way
    for link in vocabulary.links:
        verbs = re.findall(r"(?:^|\|)(\w+)\*(?= \[|\||$)", f"{link.verbs}|{link.verbs_back}")
        yield "verb", [form for verb in verbs for form in inflections(verb)], [link.relation]
    for role in vocabulary.roles:
        yield "role", _both_numbers(role.words), [role.relation, *([role.extreme] if role.extreme else [])]
    roles = {first(role.words) for role in vocabulary.roles}  # any city is no "capital"
    for figure in vocabulary.figures:
        names = _both_numbers("|".join((figure.words, *figure.also)))
        yield "figure", [*names, *figure.counts.split("|")], [figure.key]
    for noun in vocabulary.nouns:
        kinds = () if first(noun.words) in roles else noun.kind.kinds or ()
        yield "noun", _both_numbers(noun.words), [noun.kind, *kinds]
    for scale in vocabulary.scales:
        yield from _scale_entries(scale)
    for adjective in vocabulary.adjectives:
        yield "adjective", adjective.words.split("|"), [*walk(adjective.members)]


def _scale_entries(scale: Scale) -> Iterator[tuple[str, list[str], list[Any]]]:
    for adjectives, highest in ((scale.high, True), (scale.low, False)):
        for plain, *graded in (adjective.split("/") for adjective in adjectives.split("|")):
            yield "scale", [plain], [scale.key]
            yield "scale", graded, [(scale.key, highest)]


def _both_numbers(forms: str) -> list[str]:
    return [each for form in forms.split("|") for each in (form, plural(form))]
