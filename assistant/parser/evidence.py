"""What the learned reader is told of a message, and how its scores become features of readings."""

import math
from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, NamedTuple

from assistant.domain import Context, Domain, Form, Topic
from assistant.parser.chart import Item
from assistant.parser.language import Named
from assistant.parser.reading import LITTLE, Rival
from assistant.parser.rules import Feature
from assistant.parser.tags import (
    EITHER,
    FOREIGN,
    HINT,
    OUT_OF_SCOPE,
    PASSING,
    PLAIN,
    frame_tags,
    named_ids,
    referent_tags,
    roles_in,
    tags_of,
)
from assistant.parser.tokens import Token
from kb.query.things import Thing

PREFIX = "reader: "
MAX_WORDS = 120
MOST_SURE = 9.0  # in log-odds
IMPLAUSIBLE = -5.0  # the log-odds up to which a tag is neither sought nor missed
CALLED_FOR = -2.0  # and those from which a message may well call for it
UNSEEN = -2.0  # the log-odds of a tag that the reader does not know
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
    state += [f"holds {tag}" for tag in frame_tags(form.meaning, None) if not tag.startswith(HINT)] if form else []
    state += [f"{tag} is {_kind_of(each.value)}" for tag, each in context.tagged_referents()[:6]]
    last = tags_of(context.topics[0].domain, context.topics[0].meaning, None, context) if context.topics else ()
    words, pauses = [token.word for token in tokens], [token.pause for token in tokens]
    return Inputs(words, pauses, marks, state, [each for tag in last for each in tag.split(EITHER)])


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
        self._known = referent_tags(context)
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


def _kind_of(value: Any) -> str:
    return value.kind if isinstance(value, Thing) else "a figure" if isinstance(value, dict) else "a set"


def _log(chance: float) -> float:
    return math.log(chance + 1e-3)


def _log_sigmoid(odds: float) -> float:
    return -math.log1p(math.exp(-odds))
