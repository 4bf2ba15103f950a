"""What a domain declares, and what passes between it and the engine.

They share a file because they refer to each other: a context holds topics, each of which names its domain.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar, cast

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.parser.bag import Bag, Fill
from assistant.parser.rules import Feature, Noted, Rule
from assistant.parser.tokens import Token
from assistant.settings import Settings
from kb.errors import KnowledgeBaseError
from kb.progress import Progress
from kb.query.algebra import Set
from kb.query.data import Data
from kb.query.evaluator import Evaluator
from kb.query.names import NameIndex
from kb.query.notation import read_notation
from kb.query.store import Source
from kb.query.terms import Symbol, notation, walk
from kb.query.things import Thing

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from kb.world.imports.store import Import

Json = dict[str, Any]
Resource = TypeVar("Resource")

SUMMARY = ""  # stands for the slot in the question that comes before an action


class Need(NamedTuple):
    """A slot to ask for."""

    slot: str
    question: str
    why: str
    is_yes_or_no: bool = False  # the answer then goes to `Form.answered`


class Done(NamedTuple):
    """What an action has done."""

    text: str
    receipt: Any = None  # what its reversal needs. A conversation is saved with it, so it must be JSON


class CannotDo(Exception):
    """Raised by an action or a reversal that has changed nothing. The message tells the user why."""


class Topic(Struct, frozen=True):
    """A trip, form, question or sum, as it now stands."""

    domain: "Domain"
    meaning: Any
    need: Need | None = None
    confidence: float = 1.0
    opened_by: int = 0  # the number of the message that began it
    done: Done | None = None  # once its form's action has run


class Referent(NamedTuple):
    """Something that either side mentioned: a thing, a set, a date, or a figure as the JSON protocol gives it."""

    value: Any
    age: int = 0  # in topics taken up since
    is_answer: bool = False
    listed: tuple[Thing, ...] = ()  # a set's first members, in the order in which they were shown
    is_listed_whole: bool = True
    order: int = 0  # rises with each thing that is named or first comes up, so that "the first one" can be told


class Context(Struct, frozen=True):
    """All that one turn may depend on."""

    names: NameIndex
    data: Mapping[Data, Evaluator]  # all that the domains have brought
    settings: Settings
    now: datetime
    home: Path  # the folder for what the user has stored
    topics: tuple[Topic, ...] = ()  # the latest first
    unfinished: str | None = None  # the domain whose topic still awaits a slot
    asked: str | None = None  # that slot
    referents: tuple[Referent, ...] = ()  # the likeliest first
    resources: dict[object, object] = field(default_factory=dict)  # the assistant's, by what made them
    database: Data | None = None  # the one in view, if not the default knowledge base
    keeps_settings: bool = True  # whether a change to them outlasts the conversation
    text: str = ""  # the message as it was typed, into which its tokens point
    is_unsettled: bool = False  # the last message was not acted on, so the topic in hand is a guess or an older one
    set_aside: str | None = None  # the domain of the topic that was in hand, while an older one is tried in its place

    def over(self, database: Data | None) -> "Context":
        return self if database is self.database else replace(self, database=database)

    @property
    def evaluator(self) -> Evaluator:
        """Of the data in view."""
        for data, evaluator in self.data.items():
            if data is self.database or (self.database is None and data.shared):
                return evaluator
        raise KnowledgeBaseError("A domain uses data that it does not name as its `database`.")

    @property
    def kb(self) -> Any:
        """The data in view, of whatever class its domain opened."""
        return self.evaluator.kb

    def finder(self, database: Data | None) -> Callable[[list[str]], Sequence[Thing]]:
        """Finds things by their keys, which two databases may share."""
        return self.data[database].kb.things if database else self.names.things

    @contextmanager
    def querying(self, share: float = 1.0, trace: list[str] | None = None) -> Iterator[None]:
        """The queries that run meanwhile have that share of a question's time, and `trace` collects their SQL."""
        with ExitStack() as stack:
            for evaluator in self.data.values():
                stack.enter_context(evaluator.sharing_time(share, trace))
            yield

    @property
    def topic(self) -> str | None:
        """The domain of the topic in hand."""
        return self.topics[0].domain.name if self.topics else None

    @property
    def previous(self) -> dict[str, Any]:
        """Each domain's latest meaning."""
        return {topic.domain.name: topic.meaning for topic in reversed(self.topics)}

    @property
    def focus(self) -> tuple[Set, ...]:
        """What "it", "there" and "those" may refer to, the likeliest first."""
        return tuple(each.value for each in self.referents if isinstance(each.value, Set))

    @property
    def figures(self) -> tuple[Json, ...]:
        """The numbers that the last answers have given, with their units, the latest first."""
        return tuple(each.value for each in self.referents if isinstance(each.value, dict) and each.age < 2)

    @property
    def dates(self) -> tuple[date, ...]:
        """The days that the last answers have given, the latest first."""
        return tuple(each.value for each in self.referents if isinstance(each.value, date) and each.age < 4)

    def tagged_referents(self) -> list[tuple[str, Referent]]:
        """Each with the tag by which the learned reader says that a message refers to it."""
        tagged, seen = [], set[str]()
        for referent in (each for each in self.referents if not isinstance(each.value, date)):
            group = f"{'answer' if referent.is_answer else 'mention'} of {referent.age} back"
            which = "an older one" if referent.age > 2 else f"{'a later' if group in seen else 'the first'} {group}"
            tagged.append((f"refers to {which}", referent))
            seen |= set() if isinstance(referent.value, dict) else {group}
        return tagged

    def resuming(self, topic: Topic) -> "Context":
        """With that topic in hand, as if nothing had come between."""
        others = (other for other in self.topics if other is not topic)
        return replace(self, topics=(topic, *others), set_aside=self.topic)

    def afresh(self) -> "Context":
        """With no topic in hand and no question open."""
        return replace(self, topics=(), unfinished=None, asked=None)

    def resource(self, make: Callable[["Context"], Resource]) -> Resource:
        """What `make` gives, made at first use and kept until the assistant is closed. For indexes and caches."""
        if make not in self.resources:
            self.resources[make] = make(self)
        return cast(Resource, self.resources[make])


class Span(NamedTuple):
    """An annotator's proposal. The model decides."""

    category: str
    start: int
    end: int
    meaning: Any
    features: tuple[Feature, ...] = ()
    sure: bool = False  # its words can hardly be anything else, so leaving them out is costly and is mentioned


class Annotator(NamedTuple):
    categories: tuple[str, ...]
    annotate: Callable[[Sequence[Token], Context], Iterable[Span]]


class Outcome(NamedTuple):
    """What a reading comes to. Readings with equal keys are never asked about."""

    key: Hashable
    features: tuple[Feature, ...] = ()
    result: Any = None  # handed back to `Domain.answer`, so that work is not done twice
    meaning: Any = None  # takes the reading's place, where running it showed that something close to it is meant
    is_shared: bool = False  # another domain's reading with the same key gives the same answer


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    bars: Sequence[float] | None = None  # for a ranking, each row's figure
    may_be_cut: bool = False  # to the screen's width, since it may have any number of columns


class Offer(NamedTuple):
    """Something that is done only after a plain yes, and only in a conversation that may write."""

    question: str
    accept: Callable[[Context], str]  # does it, and says so


class Answer(Struct, frozen=True):
    text: str
    values: list[Json] | None = None
    act: Literal["answer", "decline", "acknowledge"] = "answer"  # "decline" where the data is missing
    headline: str | None = None  # stands in for `text` where the table is shown
    table: Table | None = None
    footnote: str = ""  # follows the table
    fields: Json = field(default_factory=dict)  # more fields for the reply
    sources: Callable[[], Iterable[Source]] = tuple  # looked up only when someone asks
    focus: tuple[Set, ...] = ()
    listed: Sequence[Thing] = ()  # the members of the first of those, as shown, for "the second one"
    caveats: tuple[str, ...] = ()  # each follows the text, once in a conversation
    exports: Mapping[str, Callable[[], str]] = field(default_factory=dict)  # the result as a file, by its suffix
    export_now: str = ""  # the suffix of the one that the user has just asked for
    offer: Offer | None = None  # made once in a conversation

    def followed_by(self, more: str) -> "Answer":
        """Both in the text and below the table."""
        return replace(self, text=f"{self.text} {more}", footnote=f"{self.footnote} {more}".strip()) if more else self


class Facet(NamedTuple):
    """One respect in which readings may differ, and how this reading stands in it."""

    question: str
    option: str  # empty where this reading says nothing of it
    slot: str | None = None
    order: float | None = None  # what "the later one" or "the bigger one" goes by


class Pieces(Protocol):
    """What a message holds and calls for by the learned reader, whatever its grammar."""

    def chance(self, tag: str) -> float:
        """That the message calls for the tag."""

    def odds(self, tag: str) -> float:
        """The same in log units."""

    def called_for(self, prefix: str) -> list[str]:
        """What follows the prefix, in each tag that it may well call for."""

    def anchors(self, category: str) -> list[Any]:
        """The meanings of its annotations of that category that may matter, the likeliest first."""

    def in_order(self, *categories: str) -> list[Any]:
        """Those that likely do, none overlapping another, in the order of the message."""

    def words(self, role: str) -> list[str]:
        """The stretch whose words have that role, with the two on each side."""

    def meant(self) -> list[str]:
        """Its words, without those said in passing."""

    def says(self, words: Collection[str]) -> bool:
        """Whether it has one of those words, not said in passing, or one of those pairs of words, as "by that" is."""

    def between(self, one: Any, other: Any) -> list[str] | None:
        """The words from one piece to another. None unless the other follows it in the same clause."""

    def best(self, meanings: Iterable[Any], count: int) -> list[Any]:
        """So many of some meanings, whole or part, that suit it best."""


class Importer(NamedTuple):
    """Adds the command `whichway kb import NAME FILE`."""

    name: str
    summary: str
    declare: Callable[["ArgumentParser"], None]  # adds its options
    run: Callable[["Namespace", Path, Progress], "Import | Path"]  # is given the home folder; tells what it wrote
    command: Literal["import", "get"] = "import"  # `whichway kb get NAME` takes no file, and fetches its own


class Domain:
    """A subject whose messages each compose into one meaning. Name an instance in the entry points `whichway.domains`.

    `QuestionDomain` and `Form` are the two ready shapes.
    """

    name: str
    reported_as = ""  # the domain that its replies name, where that is not its own
    offers: str  # completes "I can ...", for help
    samples: Sequence[str] = ()  # things to try
    examples: Sequence[Path] = ()  # files on which no batch of a user's lessons may lower accuracy
    rules: Sequence[Rule] = ()  # a whole message is a $Root
    is_tested = False  # if so, its rules are compiled at their first use, and not searched for mistakes at each start
    annotators: Sequence[Annotator] = ()
    priors: Mapping[str, float] = {}  # where the weights of its own features start
    filler: frozenset[str] = frozenset()  # words that may stand anywhere without changing the meaning
    pieces: Sequence[str] = ()  # categories of its own grammar that `assemble` is offered, besides the annotations
    key_words: Sequence[str] = ()  # offered when a word is not known
    database: Data | None = None  # the facts and names that it brings
    importers: Sequence[Importer] = ()
    symbols: Collection[Symbol] = ()  # all that its meanings hold, so that the notation can be read back

    def resolve(self, meaning: Any, context: Context) -> Iterable[Noted]:
        """What a parsed meaning can come to with the topic in hand. If nothing, it is tried with earlier topics."""
        return [Noted(meaning, ())]

    def can_leave_out(self, meaning: Any, tokens: Sequence[Token], skipped: Mapping[int, str]) -> bool:
        """Whether a parsed meaning stands without the skipped words, which are given by position with their class."""
        return True

    def outcome(self, meaning: Any, context: Context) -> Outcome:
        """Runs a meaning as far as is needed to tell it from its rivals."""
        return Outcome(meaning)

    def paraphrase(self, meaning: Any, context: Context) -> str:
        """The meaning in plain words, to follow "Do you mean"."""
        raise NotImplementedError

    def answer(self, meaning: Any, outcome: Outcome, context: Context) -> Answer:
        """The reply to the reading that was taken."""
        raise NotImplementedError

    def written(self, meaning: Any) -> str:
        """The meaning in notation, as replies, the log and examples hold it."""
        return notation(meaning)

    def read(self, text: str, context: Context, shared: Iterable[Symbol] = ()) -> Any:
        """What `written` gave. `shared` are the language's symbols, such as units. Raises `NotationError`."""
        return read_notation(text, [*self.symbols, *shared], context.finder(self.database))

    def facets(self, meaning: Any, context: Context) -> Mapping[str, Facet]:
        """The parts of a meaning that a question can single out. Ambiguous names need no entry."""
        return {}

    def mentions(self, meaning: Any) -> tuple[Any, ...]:
        """What later messages may refer to, the likeliest first."""
        return tuple(node for node in walk(meaning) if isinstance(node, Thing))

    def in_order(self, meaning: Any) -> tuple[Any, ...]:
        """Its things, where "the last one" goes by an order of its own and not by that in which they were named."""
        return ()

    def unheeded(self, meaning: Any, words: Sequence[str]) -> Iterable[tuple[int, str]]:
        """Each word that calls for something that an assembled meaning lacks: its position, and a feature's name.

        With the feature `GUESS`, the meaning is confirmed first, unless the word was said in passing.
        """
        return ()

    def assemble(self, pieces: Pieces, context: Context) -> Iterable[Any]:
        """The likeliest meanings that a message's pieces make, in any order that their types allow."""
        return ()

    def suggestions(self, thing: Thing) -> Iterable[str]:
        """Messages about a thing that it could answer, to offer when another about that thing is declined."""
        return ()


class Form(Domain):
    """A subject whose slots are filled over several messages, each of which is any number of $Phrase."""

    bag: Bag
    other_subjects: frozenset[str] = frozenset()  # words that suggest that a message is not for this form
    recalled_by: Sequence[str] = ()  # phrases for the last one answered, even in an earlier run
    named_settings: Mapping[str, str] = {}  # for `/set NAME VALUE`: the message that says so, with {} for the value
    choices: frozenset[str] = frozenset()  # words that fill a slot, so that "small" picks no option by its size
    acts = reverses = False  # whether it has an `act`, and a `reverse`
    composer: Any = None  # the class that reads its messages, if not `FormComposer`

    def need(self, meaning: Any, context: Context) -> Need | None:
        """The slot to ask for before answering, if any."""
        return None

    def with_strays(self, meaning: Any, tokens: Sequence[Token], skipped: Mapping[int, str]) -> Any:
        """A parse's meaning, with what is to be said of the words that it left out. Each is given with its class."""
        return meaning

    def may_resume(self, meaning: Any, older: Any, latest: Any) -> bool:
        """Whether a parse may be about an older topic of this form, though a later one is in hand."""
        return True

    def without(self, meaning: Any, slot: str, *, for_good: bool) -> Any:
        """The meaning with that slot empty: while it is asked about, or for good once the user has skipped it."""
        return meaning

    def answered(self, meaning: Any, slot: str, is_yes: bool, context: Context) -> Any:
        """The meaning once a need that `is_yes_or_no` has been answered."""
        raise NotImplementedError

    def act(self, meaning: Any, context: Context) -> Done:
        """Called once, after a plain yes to "Shall I" and the paraphrase. May raise `CannotDo`."""
        raise NotImplementedError

    def reverse(self, done: Done, context: Context) -> str:
        """Takes back what `act` did, and says so. May raise `CannotDo`."""
        raise NotImplementedError

    def continues(self, meaning: Any) -> bool:
        """Whether this meaning is an edit of the topic in hand, rather than a new one."""
        return False

    def settings(self, meaning: Any, settings: Settings) -> Settings:
        """The settings that this asks for. The policy decides whether they were said plainly enough to keep."""
        return settings

    def echo(self, meaning: Any, context: Context) -> str:
        """What was just understood, said before a slot is asked for."""
        return ""

    def status(self, meaning: Any, context: Context) -> str:
        """What the chat's toolbar shows while this is the form's latest meaning."""
        return ""

    def fields(self, meaning: Any, context: Context) -> Json:
        """More fields for every reply about this meaning."""
        return {}

    def tags(self, meaning: Any, before: Any) -> Iterable[str]:
        """More for the learned reader to know of an edit, besides the slots that it sets. `before` may be None."""
        return ()

    def proposals(self, pieces: Pieces, context: Context) -> Iterable[tuple[Fill, float]]:
        """What a message may say in words that no rule knows, each with its chance."""
        return ()

    def meaning_of(self, label: Json, context: Context) -> Any:
        """What an example's label stands for, so that training can go on past a turn that it cannot parse."""
        return None

    def slot_of(self, meaning: Any, thing: Thing) -> str | None:
        """The slot that a thing fills, which a question about its name is then about."""
        return None

    def is_singled_out(self, meaning: Any, tokens: Sequence[Token]) -> bool | None:
        """Whether an edit is of the slot that a later "for the way home" names. None if the words name no slot."""
        return None

    def agrees(self, meaning: Any, label: Json) -> bool:
        """Whether an example that is labelled with the form's own fields, not a meaning or values, means this."""
        return False

    def label(self, meaning: Any, first: Any, named: Collection[Thing]) -> Json:
        """What an example should say of a message that was first read as `first`, and came to mean `meaning`.

        `named` are the things that its names could stand for.
        """
        return {"meaning": notation(meaning)}


def thing_value(thing: Thing) -> Json:
    """A thing as the JSON protocol gives it."""
    return {"name": thing.name, "kind": thing.kind, "id": thing.key, **thing.json_fields}


def number_value(number: float, unit: str | None = None) -> Json:
    return {"number": number, "unit": unit} if unit else {"number": number}
