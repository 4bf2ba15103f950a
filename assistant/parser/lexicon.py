"""What is known of single words: how they may be respelt, and what it costs to leave them out."""

from collections.abc import Iterable, Sequence

from assistant.domain import Domain
from assistant.english.words import FUNCTION_WORDS, NEGATIONS, common_words, words
from assistant.parser.grammar import Grammar
from kb.query.edits import spelt_like

MAX_REMEMBERED = 20_000
MAX_REPAIRS = 4

# Leaving out a word of these classes may change the meaning, so the reply says so.
WEIGHTY = frozenset({"negation", "number", "name", "pronoun"})
# The grammar of numbers and dates has these, but by themselves they give no figure or day.
_ALSO_PLAIN_WORDS = words(
    "time day days right now later early late new good close near around current present start end middle beginning "
    "coming upcoming following standard central mountain point exactly until during past foot st"
)
_SEASONS = words("spring summer autumn winter")  # they name a time, but which depends on the hemisphere
_STAND_FOR_SOMETHING = words("him her his its their them those these each every")
_DENY_THE_REST = words("only same")  # in a question

Spelling = tuple[str, tuple[str, ...]]  # a word of the grammars, and the features of reading a token as it


class Lexicon:
    def __init__(self, shared: Grammar, grammars: Iterable[Grammar]) -> None:
        self._shared = shared
        self._frequencies, self._topics = common_words()
        self.words = frozenset(word for grammar in (shared, *grammars) for word in grammar.symbols) | FUNCTION_WORDS
        self._targets = sorted(word for word in self.words if word in self._frequencies or len(word) > 5)
        self._repairs: dict[str, list[Spelling]] = {}

    def repairs(self, word: str) -> Sequence[Spelling]:
        """The grammars' words that this one could be a slip for."""
        if word == "then":  # the one slip between two of the grammars' own words that is common
            return [("than", ("spelling repaired",))]
        if word in self.words or len(word) < 3 or not word.isalpha():
            return ()
        if word not in self._repairs:
            if len(self._repairs) > MAX_REMEMBERED:
                self._repairs.clear()
            self._repairs[word] = self._find_repairs(word)
        return self._repairs[word]

    def topic(self, word: str) -> str | None:
        return None if word in FUNCTION_WORDS else self._topics.get(word)

    def is_rare(self, word: str) -> bool:
        """Whether a word is in no grammar and too rare to be taken for a change of subject."""
        return word.isalpha() and word not in self.words and self._frequencies.get(word, 0) < 3

    def _find_repairs(self, word: str) -> list[Spelling]:
        is_real = word in self._frequencies
        edits = 2 if len(word) > 7 and not is_real else 1
        found = spelt_like(word, self._targets, edits)[:MAX_REPAIRS]
        features: tuple[str, ...] = ("spelling repaired",)
        features += ("spelling repaired: a real word",) if is_real else ()
        features += ("spelling repaired: a short word",) if len(word) < 5 else ()
        return [(other, features) for other, distance in found if distance == found[0][1]]

    def word_class(self, word: str, domain: Domain | None = None, grammar: Grammar | None = None) -> str:
        if word in NEGATIONS or (word in _DENY_THE_REST and domain and not domain.bag):
            return "negation"
        if domain and word in domain.filler:
            return "filler"
        if word in FUNCTION_WORDS:
            return "pronoun" if domain and not domain.bag and word in _STAND_FOR_SOMETHING else "function"
        if (
            word[-1].isdigit()
            or word[0].isdigit()
            or word in _SEASONS
            or (word in self._shared.symbols and word not in _ALSO_PLAIN_WORDS)
        ):
            return "number"
        if grammar and word in grammar.symbols:
            return "content"
        return "english" if word in self._frequencies or word in self.words else "unknown"
