"""What the parser needs to be told of a language."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from msgspec import Struct

from assistant.domain import Annotator
from assistant.parser.rules import Rule
from assistant.parser.tokens import Token
from assistant.parser.trie import Inflect
from kb.query.names import NameIndex
from kb.query.things import Thing

Words = tuple[str, ...]


class Named(Struct, frozen=True):
    """The things of one kind that go by a name, the most famous first.

    Rules build on `best`. Each namesake is tried in its place after parsing, so that it costs the chart nothing.
    """

    things: tuple[Thing, ...]
    behind: tuple[float, ...] = ()  # how far each is behind the first, in fame

    def __hash__(self) -> int:
        return hash(self.things[0].id)

    @property
    def best(self) -> Thing:
        return self.things[0]


class Language(Struct, frozen=True):
    tokenize: Callable[[str], list[Token]]
    inflect: Inflect
    # Given that one word means another, the other forms that then do. It is told which words are known.
    analogies: Callable[[str, str, Callable[[str], bool]], Iterable[tuple[str, str]]]
    # Mends the spaces. It is given the grammars' words, the names, and a test for slips of spelling.
    respace: Callable[[list[Token], Container[str], NameIndex, Callable[[str], bool]], list[Token]]
    names: Callable[[Container[str]], Annotator]  # is given the grammars' words
    annotators: Sequence[Annotator]
    rules: Sequence[Rule]  # run once over the annotations, for all domains
    categories: tuple[str, ...]  # those of the rules' that domains may use
    priors: Mapping[str, float]
    function_words: frozenset[str]
    frequencies: Mapping[str, int]  # on the Zipf scale
    topics: Mapping[str, str]  # shared by words of like meaning
    confusions: Mapping[str, str]  # known words that are often typed for other known words
    # For the words whose part in a sentence gives them one: a class, such as "negation", "pronoun" or "number".
    # It is given the positions of the names and the words of its own rules, and whether a message is one tree.
    classes: Callable[[Sequence[Token], Container[int], Container[str], bool], Mapping[int, str]]
    # Whether a parse may start at the second of two words, and leave out the first.
    may_part: Callable[[str, str], bool]
