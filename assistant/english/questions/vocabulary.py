"""What a domain declares so that the question grammar can speak of its facts.

Words are separated by `|`. The first is the one used in replies. Nouns are given in the singular, and in verbs a `*`
marks the word that inflects.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import astuple

from assistant.english.questions.mistakes import mistakes
from assistant.parser.rules import GrammarError, place_of_call
from kb.query.algebra import ANYTHING, Key, Set
from kb.query.catalog import Kind, Relation
from kb.query.terms import Symbol, walk
from kb.query.things import Thing


class Noun(Struct, frozen=True):
    """A word for a kind of thing: "river"."""

    words: str
    kind: Kind
    unlikely: bool = False
    failing_that: Kind | None = None  # what the word means where the first kind gives no answer


class Adjective(Struct, frozen=True):
    """A word that narrows a kind: "landlocked"."""

    words: str
    members: Set
    reads: str = ""  # after "is", if not the word itself


class Link(Struct, frozen=True):
    """The words for a relation, from its subject to its object."""

    relation: Relation
    reads: str  # how a reply puts it after a noun: "bordering {}"
    reads_back: str  # the same from the object's side: "bordered by {}"
    verbs: str = ""
    prepositions: str = ""
    verbs_back: str = ""
    prepositions_back: str = ""
    adjectives: str = ""  # as in "the neighbouring states of"
    bridges: bool = False  # meant by "have", "of" and two nouns side by side, wherever the kinds fit
    unknown_for: Kind | None = None  # the things for which this relation is not held


class Role(Struct, frozen=True):
    """A noun for the subject of a relation: "the capital of"."""

    words: str
    relation: Relation
    among: Set = ANYTHING
    of: Iterable[str] | None = None  # narrows the kinds of owner
    extreme: tuple[Key, bool] | None = None  # of several owners, the singular means the highest (or lowest) of all


class Figure(Struct, frozen=True):
    """The words for a measure."""

    words: str
    key: Key
    kinds: Iterable[str]  # those for which it is held
    counts: str = ""  # what it counts: "people"
    says: str = ""  # a sentence that gives it: "{thing} has about {figure} people."
    rough: bool = False  # shown to three digits
    patchy: Iterable[str] = ()  # kinds of which some lack it
    is_text: bool = False
    obscure: bool = False  # left out of "tell me about"
    compares: Mapping[str, str] = field(default_factory=dict)  # its own words for an operator: {">": "north of {}"}
    zero: str = ""  # what a bound of zero is called
    also: Mapping[str, Iterable[str]] = field(default_factory=dict)  # words that mean it for some kinds only: "size"
    signs: tuple[str, ...] = ()  # what follows a positive and a negative figure, in place of a sign


class Scale(Struct, frozen=True):
    """A gradable adjective, each given as "large/larger/largest" or, if it takes "more" and "most", by itself."""

    high: str
    low: str
    key: Key
    kinds: Iterable[str]
    unlikely: bool = False


def _full_name(thing: Thing) -> str:
    return thing.full_name


class Vocabulary(Struct, frozen=True, dict=True):
    nouns: Sequence[Noun]
    links: Sequence[Link] = ()
    roles: Sequence[Role] = ()
    figures: Sequence[Figure] = ()
    scales: Sequence[Scale] = ()
    adjectives: Sequence[Adjective] = ()
    title: Callable[[Thing], str] = _full_name  # a thing's name within a sentence
    cutoffs: frozenset[str] = frozenset()  # coverage topics that are complete down to a stated size
    anything: str = "thing"  # the noun for things of several kinds

    def __post_init__(self) -> None:
        if mistake := next(mistakes(self), None):
            raise GrammarError(f"{place_of_call()}: {mistake}.")

    @cached_property
    def symbols(self) -> set[Symbol]:
        entries = (*self.nouns, *self.links, *self.roles, *self.figures, *self.scales, *self.adjectives)
        parts = tuple(part for entry in entries for part in astuple(entry))
        return {node for node in walk(parts) if isinstance(node, Symbol)}

    @cached_property
    def noun_for(self) -> dict[object, str]:
        return {noun.kind: first(noun.words) for noun in reversed(self.nouns)}

    @cached_property
    def kind_for(self) -> dict[str, Kind]:
        """What the first usual noun for each kind of thing means."""
        nouns = sorted(self.nouns, key=lambda noun: noun.unlikely)
        plain = (noun.kind for noun in reversed(nouns) if len(noun.kind.kinds or ()) == 1)
        return {name: kind for kind in plain for name in kind.kinds or ()}

    @cached_property
    def adjective_for(self) -> dict[object, str]:
        return {adjective.members: first(adjective.words) for adjective in self.adjectives}

    @cached_property
    def role_for(self) -> dict[Relation, Role]:
        return {role.relation: role for role in reversed(self.roles) if role.among is ANYTHING}

    @cached_property
    def figure_for(self) -> dict[Key, Figure]:
        return {figure.key: figure for figure in reversed(self.figures)}

    @cached_property
    def reading_of(self) -> dict[Relation, str]:
        """How each relation reads after a noun, in either direction."""
        readings = {}
        for relation, role in self.role_for.items():
            readings[relation] = f"the {first(role.words)} of {{}}"
            readings[relation.inverse] = f"whose {first(role.words)} is {{}}"
        for link in reversed(self.links):
            readings |= {link.relation.inverse: link.reads_back, link.relation: link.reads}
        return readings


def first(words: str) -> str:
    return words.partition("|")[0]
