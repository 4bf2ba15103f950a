"""Where a value in free text may begin and end, for a form that has not been trained."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from assistant.english.choices import is_a_question
from assistant.english.words import words
from assistant.parser.reading import LITTLE
from assistant.parser.rules import Feature
from assistant.parser.sentence import Sentence

MAX_WORDS = 10  # unless they run to the end of the message
_IN_TITLES = words("the a of and 's")
_ORDERS = words("tell show give find")
_RUNNING_ON = words("english unknown misspelt name")  # the classes of word that a name seldom stops short of


class Texts:
    def __init__(self, sentence: Sentence, classes: Sequence[str]) -> None:
        self._tokens, text = sentence.tokens, sentence.context.text
        asks = is_a_question(self._tokens) or self._tokens[0].word in _ORDERS
        self._is_question = asks and (len(self._tokens) > 2 or text.rstrip().endswith("?"))
        # A capital makes a name of any word but a message's first, and "I".
        self._capitals = [text[token.start].isupper() and token.word != "i" for token in self._tokens]
        self._capitals[0] &= all(self._capitals[1:2]) and not self._is_question
        self._figures = [each == "number" for each in classes]  # with days, whatever their case
        self._classes = ["name" if is_so else each for each, is_so in zip(classes, self._capitals, strict=True)]
        self._edges = [0, *(at for at, (one, other) in enumerate(pairwise(self._tokens), 1) if other.start >= one.end)]

    def spans(self) -> Iterator[tuple[int, int]]:
        """No word as it was typed is divided."""
        length = len(self._tokens)
        for number, start in enumerate(self._edges):
            yield from ((start, end) for end in dict.fromkeys([*self._edges[number + 1 :][:MAX_WORDS], length]))

    def features(self, start: int, end: int, *, is_asked: bool) -> tuple[Feature, ...]:
        """What speaks against those tokens' being one name or title. A whole answer may be any words at all."""
        tokens, classes, capitals = self._tokens[start:end], self._classes[start:end], self._capitals[start:end]
        little = [each in (*LITTLE, "negation") for each in classes]
        amounts: dict[str, float] = {
            "little word": sum(is_so and it.word not in _IN_TITLES for it, is_so in zip(tokens, little, strict=True)),
            "little word at an end": (little[0] and tokens[0].word != "the") + little[-1],
            "figure": classes.count("number"),
            "word of the form": classes.count("content"),
            "pause": sum(token.pause > 0 for token in tokens[1:]),
            "capitals end": any(capitals[not start :]) and not capitals[-1],
            "cut short": self._runs_on(end),
        }
        if is_asked and len(tokens) == len(self._tokens):
            amounts = {name: min(amount, 1) / 2 for name, amount in amounts.items()}
            amounts["little word at an end"] = 1.5 * little[-1]
        return _features(amounts)

    def as_an_answer(self, start: int) -> tuple[Feature, ...]:
        """More that speaks against them where no word marks them as a value."""
        is_joined = start > 0 and not self._tokens[start].pause
        is_cut = is_joined and (
            self._tokens[start - 1].word == "the" or self._classes[start - 1] in (*_RUNNING_ON, "number")
        )
        return _features({"cut from its start": is_cut, "question": self._is_question})

    def as_a_change(self, start: int, end: int) -> tuple[Feature, ...]:
        """More that speaks against them after "make it", where common words say how, as in "make it cheaper"."""
        has_no_name = {"name", "unknown", "misspelt"}.isdisjoint(self._classes[start:end])
        return _features({"only common words": has_no_name or all(self._figures[start:end])})

    def _runs_on(self, at: int) -> bool:
        """Whether the token there seems to be of one name with the token before."""
        if at == len(self._tokens) or self._tokens[at].pause:
            return False
        return self._classes[at] in _RUNNING_ON and self._capitals[at] >= self._capitals[at - 1]


def _features(amounts: Mapping[str, float]) -> tuple[Feature, ...]:
    return tuple((f"slots text: {name}", float(amount)) for name, amount in amounts.items() if amount)
