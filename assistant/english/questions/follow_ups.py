"""Fits a fragment such as "what about Ohio?" or "in miles" into the question before it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from assistant.english.annotators.units import Unit
from assistant.english.questions import semantics as s
from assistant.english.questions.inquiries import Contest, InUnit
from assistant.english.questions.phrases.fragments import Ranked, Rivals
from assistant.english.questions.semantics import Aspect, Bound, Degree, Predicate, Ranking, Sense
from assistant.parser.rules import Noted
from kb.query.algebra import (
    And,
    Anything,
    Best,
    Count,
    Exist,
    Join,
    Set,
    Summary,
    Value,
    conjuncts,
    either,
    kinds_of,
    well_typed,
)
from kb.query.catalog import Kind
from kb.query.evaluator import figure_shown
from kb.query.terms import substitute, walk
from kb.query.things import Thing


def changed(previous: Any, part: Any, focus: tuple[Set, ...]) -> Iterator[Noted]:
    if isinstance(part, Unit):
        if not isinstance(previous, Set) or figure_shown(previous):  # a plain list has nothing to convert
            yield Noted(InUnit(previous.question if isinstance(previous, InUnit) else previous, part), ())
    elif isinstance(part, Sense | Aspect):
        yield from _another_topic(previous, part, focus)
    elif isinstance(part, Count):
        if focus and not isinstance(previous, Count) and not isinstance(focus[0], Thing):
            yield Noted(Count(focus[0]), ())
    elif isinstance(part, Anything):
        if isinstance(previous, Count | Exist):
            yield Noted(previous.members, ())
    elif isinstance(part, Bound):
        members = previous.members if isinstance(previous, Best) else previous
        if isinstance(previous, Set) and (key := figure_shown(previous)):
            limited = s.compared(Sense(key, None, "figure"), part)
            yield from filter(None, [limited and s.members_of(s.restrict_phrase(members, limited.meaning))])
    elif isinstance(part, Degree):
        if old := next((node for node in walk(previous) if isinstance(node, Best)), None):
            yield Noted(substitute(previous, old, replace(old, highest=part.highest, rank=part.rank)), ())
    elif isinstance(part, Ranked):
        if part.rank and (old := next((node for node in walk(previous) if isinstance(node, Best)), None)):
            yield Noted(substitute(previous, old, replace(old, rank=part.rank, count=1)), ("follow-up: a place",))
    elif isinstance(part, Rivals):
        things = [members for members in focus if isinstance(members, Thing)][:2]
        if len(things) == 2 and (found := s.members_of(s.restrict_phrase(either(*things), part.best))):
            yield Noted(Contest(found.meaning), found.features)
    elif isinstance(part, Predicate):
        yield from _another_condition(previous, part, focus)
    else:
        yield from _another_thing(previous, part)


def _another_topic(previous: Any, topic: Sense | Aspect, focus: tuple[Set, ...]) -> Iterator[Noted]:
    """The same owner as before, if the last question had one: "and the population?"."""
    if isinstance(previous, Best) and isinstance(topic, Sense) and (reranked := s.ranked_by(previous, topic)):
        yield Noted(reranked.meaning, (*reranked.features, "follow-up: ranked by another figure"))
    if isinstance(previous, Summary) and isinstance(topic, Sense):
        yield Noted(replace(previous, key=topic.key), ())
        return
    owners = (previous.objects,) if isinstance(previous, Join) else ()
    for recency, owner in enumerate(dict.fromkeys((*owners, *focus))):
        found = s.value_of(topic, owner) if isinstance(topic, Sense) else s.members_of(s.owned(topic, owner))
        if found:
            yield Noted(found.meaning, (*found.features, ("pronoun: older by", recency)))


def _another_condition(previous: Any, predicate: Predicate, focus: tuple[Set, ...]) -> Iterator[Noted]:
    """A superlative takes the place of the last one; anything else narrows the last answer."""
    old = next((node for node in walk(previous) if isinstance(node, Best)), None)
    if old and old.count == 1 and isinstance(predicate.test, Ranking):
        if found := s.members_of(s.restrict_phrase(old.members, predicate)):
            same = f"follow-up: same figure {found.meaning.key == old.key}"
            yield Noted(substitute(previous, old, found.meaning), (*found.features, same))
    elif focus and not isinstance(focus[0], Thing) and (found := s.members_of(s.restrict_phrase(focus[0], predicate))):
        yield found


def _another_thing(previous: Any, new: Set) -> Iterator[Noted]:
    names_a_kind = isinstance(new, Kind) or (isinstance(new, And) and all(isinstance(p, Kind) for p in conjuncts(new)))
    olds = [node for node in walk(previous) if isinstance(node, Kind if names_a_kind else Thing)]
    if isinstance(previous, Value | Count) and not olds:
        olds = [previous.members]  # type: ignore[list-item]
    for position, old in enumerate(dict.fromkeys(reversed(olds))):
        meaning = substitute(previous, old, new)
        if old not in walk(new) and well_typed(meaning):
            notes = () if kinds_of(old) == kinds_of(new) else ("follow-up: another kind",)
            yield Noted(meaning, (*notes, ("pronoun: older by", position / 2)))
