"""What the learned reader is told of a message, and how its scores become features of readings.

The reader gives each word a role, and the message tags: its domain, and the symbols, operators, slots and references
that it calls for. It never writes a meaning. A reading's own roles and tags are worked out here, to train the reader on
and to compare with what it says.
"""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from assistant.domain import Context, Domain, Form, Topic
from assistant.parser.chart import Item
from assistant.parser.language import Named
from assistant.parser.reading import LITTLE, Reading, Rival
from assistant.parser.rules import Feature
from assistant.parser.tokens import Token
from kb.query.terms import Frame, Symbol, Term, defaults_of, head_of, remembered, walk
from kb.query.things import Thing

# The roles of a word that no reading takes in: said in passing, part of the wording, or beyond what any domain knows.
PASSING, PLAIN, FOREIGN = "passing", "plain", "foreign"
OUT_OF_SCOPE = "out of scope"
HINT = "~"  # starts a tag that only proposes readings, and is not held against those that lack it
EITHER = "|"  # joins tags of which one is enough
PREFIX = "reader: "
MAX_WORDS = 120
MOST_SURE = 9.0  # in log-odds
IMPLAUSIBLE = -5.0  # the log-odds up to which a tag is neither sought nor missed
CALLED_FOR = -2.0  # and those from which a message may well call for it
UNSEEN = -2.0  # the log-odds of a tag that the reader does not know
SMALL = 12  # numbers up to this are told apart in tags
ROUNDED = 2e-3  # how far a figure that is said again may be from its value
THE_TOPIC = "refers to the topic"
IMPLIED = "refers to one not mentioned"  # such as the country of a town that was
FIGURE = "figure"  # the role of a number or a unit whose place cannot be told
FIGURES = ("$Number", "$Quantity", "$Unit", "$Ordinal")
PRONOUNS = ("$It", "$Its", "$There", "$ThatPlace", "$Two")
_POINTING = frozenset(
    {"first", "second", "last", "other", "former", "latter", "two", "one", "both", "same", "country", "state", "city"}
)


class Inputs(NamedTuple):
    words: list[str]
    pauses: list[int]
    marks: list[list[str]]  # what the annotators and the lexicon say of each word
    state: list[str]
    last_tags: list[str]  # of the topic in hand


class Scores(NamedTuple):
    roles: list[dict[str, float]]  # for each word, as probabilities
    tags: dict[str, float]  # as log-odds, none beyond MOST_SURE


Reader = Callable[[Inputs], Scores]


class ReaderFailed(Exception):
    """The reader cannot be loaded, and has said why."""


def inputs_of(tokens: Sequence[Token], classes: Sequence[str], annotations: Sequence[Item], context: Context) -> Inputs:
    marks = [[f"class {word_class}", f"pause {token.pause}"] for token, word_class in zip(tokens, classes, strict=True)]
    referents = {each.value.id: each for each in reversed(context.referents) if isinstance(each.value, Thing)}
    form = next(
        (topic for topic in context.topics if isinstance(topic.domain, Form) and topic.domain.recalled_by), None
    )
    held = roles_in(form.meaning) if form else {}
    for item in annotations:
        found = [item.category]
        if isinstance(item.meaning, Named):
            best = item.meaning.best
            found += [f"kind {best.kind}", f"name scores {max(-4, round(item.score))}"]
            found += [f"mentioned {min(referents[best.id].age, 2)}"] if best.id in referents else []
            found += [f"held as {held[best]}"] if best in held else []
        for at in range(item.start, item.end):
            marks[at] += found if at == item.start else [*found, f"within {item.category}"]
    state = [f"asked {context.asked}", f"topic {context.topic}", *(f"earlier {name}" for name in context.previous)]
    state += [f"holds {tag}" for tag in _frame_tags(form.meaning, None) if not tag.startswith(HINT)] if form else []
    state += [f"{tag} is {_kind_of(each.value)}" for tag, each in context.tagged_referents()[:6]]
    last = tags_of(context.topics[0].domain, context.topics[0].meaning, None, context) if context.topics else ()
    words, pauses = [token.word for token in tokens], [token.pause for token in tokens]
    return Inputs(words, pauses, marks, state, [each for tag in last for each in tag.split(EITHER)])


def tags_of(
    domain: Domain,
    meaning: Any,
    edits: Topic | None,
    context: Context,
    named: Iterable[int] | None = None,
    known: Mapping[Any, str] | None = None,
) -> set[str]:
    """What a message must call for to mean this. `named` are the ids of the things that it could itself name.

    `known` are the tags of the context's referents, if they are at hand.
    """
    before = edits.meaning if edits else None
    if known is None:
        known = {} if named is None else _referent_tags(context)
    if isinstance(domain, Form):
        tags = {*_frame_tags(meaning, before), *domain.tags(meaning, before), *["edit"] * bool(edits)}
        old = roles_in(before)
        borrowed: Iterable[Any] = (thing for thing in roles_in(meaning) if thing not in old)
    else:
        borrowed, tags = [], set()
        _add_term_tags(meaning, tags, known, borrowed)
        tags.update(_figure_tags(meaning, context) if named is not None else ())
    said = set(named or ())
    unnamed = () if named is None else (each for each in borrowed if getattr(each, "id", None) not in said)
    tags.update(tag for each in unnamed for tag in ([known[each]] if each in known else _implied(each, context)))
    return tags | {f"domain {domain.name}"}


@remembered
def roles_in(meaning: Any) -> Mapping[Thing, str]:
    """Each thing's place in a meaning: the outermost field of a frame, or else which argument of what term."""
    return _roles_in(meaning, "")


def _roles_in(meaning: Any, role: str) -> dict[Thing, str]:
    if isinstance(meaning, Thing):
        return {meaning: role}
    if isinstance(meaning, Frame):
        parts = list(zip(meaning.meant(), meaning.__struct_fields__, strict=False))
        return {thing: name for part, name in parts if part for thing in walk(part) if isinstance(thing, Thing)}
    if isinstance(meaning, Term):
        parts = [(part, f"{head_of(type(meaning).__name__)} {at}") for at, part in enumerate(meaning.arguments())]
    else:
        parts = [(part, role) for part in meaning] if type(meaning) in (tuple, frozenset) else []
    return {thing: found for part, name in parts for thing, found in _roles_in(part, name).items()}


def phrase_roles(phrase: Item) -> dict[int, str]:
    """The slot that each word of a form's phrase helps to fill."""
    slots = phrase.meaning
    roles = dict.fromkeys(range(phrase.start, phrase.end), slots[0][0] if slots else PASSING)
    for child in phrase.children if len(slots) > 1 else ():
        if slot := next((slot for slot, value in slots if value == child.meaning), None):
            roles.update(dict.fromkeys(range(child.start, child.end), slot))
    return roles


def tree_roles(reading: Reading, meaning: Any) -> dict[int, str]:
    """The place in the meaning of each word that is part of a name, a number or a unit."""
    roles = roles_in(meaning)
    of_names = {at: roles[it] for run, it in reading.bearers().items() if it in roles for at in range(*run)}
    return figure_roles(reading.nodes(), meaning) | of_names


def figure_roles(items: Iterable[Item], meaning: Any) -> dict[int, str]:
    """Which operand of which operator each is, so that the reader can tell "6 into 186" from "6 over 186"."""
    if not (figures := [item for item in items if item.category in FIGURES]):
        return {}
    places: dict[Any, str] = {}
    for term in (node for node in walk(meaning) if isinstance(node, Term) and not isinstance(node, Frame)):
        parts = term.arguments()
        operator = " ".join((head_of(type(term).__name__), *(part for part in parts[:1] if isinstance(part, str))))
        for at, part in enumerate(parts):
            if not isinstance(part, bool | Term):
                places[part] = FIGURE if part in places else f"{operator} {at}"
    figures.sort(key=lambda item: (item.meaning in places, item.end - item.start))  # so the longest that it holds wins
    return {at: places.get(item.meaning, FIGURE) for item in figures for at in range(item.start, item.end)}


class Evidence:
    """The reader's scores for one message."""

    def __init__(
        self,
        scores: Scores,
        words: Sequence[str],
        classes: Sequence[str],
        annotations: Sequence[Item],
        context: Context,
        little: Container[str] = (),
    ) -> None:
        self._roles, self.words, self.classes, self.context = scores.roles, words, classes, context
        self.strict: Rival | None = None  # the grammar's best answer without these scores
        self.odds = scores.tags
        self.plausible = {tag: odds for tag, odds in self.odds.items() if odds > IMPLAUSIBLE}
        self.passing = [roles[PASSING] for roles in scores.roles]
        self.idle = [roles[PASSING] + roles[PLAIN] for roles in scores.roles]  # the chance that it can be left out
        self.named = named_ids(annotations)
        self.pointers = [it for it in annotations if it.category in PRONOUNS and self.passing[it.start] < 0.5]
        meant = (word for word, passing in zip(words, self.passing, strict=True) if passing < 0.5)
        self.little_words = [word for word in dict.fromkeys(meant) if word in little or word in _POINTING]
        self.hints = {
            tag: self.chance(tag) for tag, odds in self.plausible.items() if odds > CALLED_FOR and tag[0] == HINT
        }
        self._if_lacking = {
            tag: _log_sigmoid(-odds)
            for tag, odds in self.plausible.items()
            if not tag.startswith((HINT, "domain", "act"))
        }
        self._known = _referent_tags(context)
        self._tags: dict[tuple[Domain, int, int], tuple[object, object, set[str]]] = {}  # by identity

    @property
    def unsureness(self) -> float:
        """How many of the tags can be expected to be wrong."""
        return sum([count / (1 + math.exp(abs(odds))) for odds, count in Counter(self.odds.values()).items()])

    def chance(self, tag: str) -> float:
        return 1 / (1 + math.exp(-self.odds.get(tag, -MOST_SURE)))

    def likeliest_roles(self) -> list[str]:
        """A little word is given that of the word before it, since its own is not trained."""
        roles = [PLAIN]
        for own, word_class in zip(self._roles, self.classes, strict=True):
            roles.append(
                roles[-1]
                if word_class in LITTLE and own[PASSING] < 0.5 and roles[-1] != PASSING
                else max(own, key=own.__getitem__)
            )
        return roles[1:]

    def role(self, position: int, role: str) -> float:
        """Its chance. A role that the reader does not know shares what is left by those of the words left out."""
        roles = self._roles[position]
        return roles.get(role, 0.5 * (1 - self.idle[position] - roles[FOREIGN]) + 0.05)

    def is_in_role(self, position: int, role: str) -> bool:
        return self._roles[position].get(role, 0.0) > max(self.idle[position], 0.2)

    def skipping(self, position: int, shape: str) -> tuple[Feature, ...]:
        is_little = self.classes[position] in LITTLE
        return () if is_little else ((f"{PREFIX}{shape} leaves out", _log(self.idle[position])),)

    def taking(self, roles: Mapping[int, str], shape: str) -> tuple[Feature, ...]:
        chances = [self.role(at, role) for at, role in roles.items() if self.classes[at] not in LITTLE]
        return ((f"{PREFIX}{shape} roles", sum(map(_log, chances))),) if chances else ()

    def tags(self, domain: Domain, meaning: Any, edits: Topic | None = None) -> set[str]:
        """A meaning is asked about when it is assembled, run and ranked again."""
        kept = self._tags.get(key := (domain, id(meaning), id(edits)))
        if not (kept and kept[0] is meaning and kept[1] is edits):
            tags = tags_of(domain, meaning, edits, self.context, self.named, self._known)
            kept = self._tags[key] = meaning, edits, tags
        return kept[2]

    def forget_tags(self) -> None:
        """The scores are kept with the conversation, which has no need of every meaning that was tried."""
        self._tags.clear()

    def agreement(self, tags: set[str], name: str) -> tuple[Feature, ...]:
        """The log-likelihood of a reading's domain, of the tags that it has, and of its lacking the others."""
        has, lacks = (sum(each.values()) for each in self.disagreement(tags, name))
        own = _log_sigmoid(self.odds.get(f"domain {name}" if name != OUT_OF_SCOPE else name, UNSEEN))
        amounts = {"domain": own, f"{name} has": has, f"{name} lacks": lacks}
        return f"{PREFIX}{name}", *((PREFIX + what, amount) for what, amount in amounts.items())

    def disagreement(self, tags: set[str], name: str) -> tuple[dict[str, float], dict[str, float]]:
        """The log-likelihood of each tag that a reading has, and of its lacking each that was expected."""
        has: dict[str, float] = {}
        for tag in sorted(tags - {f"domain {name}", name}):
            if EITHER in tag:
                has["a count"] = _log_sigmoid(max(self.odds.get(it, UNSEEN) for it in tag.split(EITHER)))
            elif not tag.startswith(HINT):
                has[tag] = _log_sigmoid(self.odds.get(tag, UNSEEN))
        return has, {tag: amount for tag, amount in self._if_lacking.items() if tag not in tags}


def named_ids(annotations: Iterable[Item]) -> set[int]:
    return {thing.id for item in annotations if isinstance(item.meaning, Named) for thing in item.meaning.things[:20]}


def _add_term_tags(node: Any, tags: set[str], known: Mapping[Any, str], borrowed: Any) -> None:
    """What has been spoken of is only referred to, so its parts add no tags."""
    if isinstance(node, Symbol):
        tags.add(node.name)
    elif isinstance(node, Thing) or (isinstance(node, Term) and node in known):
        borrowed.append(node)
    elif isinstance(node, Term):
        tags.add(head := head_of(type(node).__name__))
        for at, part in enumerate(node.arguments()):
            if isinstance(part, bool | str) or (type(part) is int and part <= 1 and not isinstance(node, Frame)):
                tags.add(f"{head} {at}={part}")
            else:
                _add_term_tags(part, tags, known, borrowed)
    elif type(node) in (tuple, frozenset):
        for part in node:
            _add_term_tags(part, tags, known, borrowed)


def _figure_tags(meaning: Any, context: Context) -> Iterator[str]:
    """The last figure may be referred to by its value, and a number of the last topic may be kept."""
    numbers = [node for node in walk(meaning) if type(node) in (int, float) and not 0 <= node <= 2 and node != 100]  # type: ignore[operator]
    if numbers and context.topics:
        figures = [figure["number"] for figure in context.figures[:1]]
        if any(math.isclose(number, it, rel_tol=ROUNDED) for number in numbers for it in figures):  # type: ignore[arg-type]
            yield THE_TOPIC
        elif (last := context.topics[0].meaning) not in walk(meaning) and any(it in numbers for it in walk(last)):
            yield "keeps a number"


def _frame_tags(frame: Any, before: Any) -> Iterator[str]:
    """The slots that were set or emptied. A value from a short list is part of the tag."""
    if not isinstance(frame, Frame):
        return
    unset = defaults_of(type(frame))
    for name, value in zip(frame.__struct_fields__, frame.meant(), strict=False):
        if value == (old := getattr(before, name) if before else unset.get(name)):
            continue
        if value == unset.get(name):
            yield f"no {name}"
        elif isinstance(value, bool) or (isinstance(value, str) and len(value) < 20):
            yield f"{name}={value}"
        else:
            yield name
            if type(value) is int and value <= SMALL:
                change = [f"{HINT}{name}{value - old:+}"] if type(old) is int and before else []
                yield EITHER.join([f"{HINT}{name}={value}", *change])


def _referent_tags(context: Context) -> dict[Any, str]:
    topics = {topic.meaning: THE_TOPIC for topic in context.topics[:1] if not isinstance(topic.meaning, Frame)}
    return topics | {each.value: tag for tag, each in context.tagged_referents() if not isinstance(each.value, dict)}


def _implied(thing: Thing, context: Context) -> list[str]:
    """It is referred to by way of the likeliest referent that lies in it."""
    tagged = context.tagged_referents()
    return [IMPLIED, *[tag for tag, (it, *_) in tagged if isinstance(it, Thing) and thing.id in it.within][:1]]


def _kind_of(value: Any) -> str:
    return value.kind if isinstance(value, Thing) else "a figure" if isinstance(value, dict) else "a set"


def _log(chance: float) -> float:
    return math.log(chance + 1e-3)


def _log_sigmoid(odds: float) -> float:
    return -math.log1p(math.exp(-odds))
