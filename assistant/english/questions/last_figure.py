"""Follow-ups on the figure that the last answer gave: "is that more than Chile?", "by how much?", "and together?"."""

from collections.abc import Iterator
from typing import Any, TypeGuard

from assistant.english.annotators.series import are_apart
from assistant.english.questions import semantics as s
from assistant.english.questions.inquiries import Contest, Difference, Ratio
from assistant.english.questions.phrases.fragments import PLAINLY, Against, Gap
from assistant.english.questions.semantics import Bound, Sense
from assistant.parser.rules import Noted
from kb.query.algebra import Best, Compare, Each, Key, Or, Set, Summary, Value, Whether, either, kinds_of, unit_of
from kb.query.terms import substitute, walk
from kb.query.things import Thing


def figure_in(question: Any) -> Value | None:
    """The one that its answer gave. A question that is put once for each of a set has no such thing."""
    if any(isinstance(node, Each) for node in walk(question)):
        return None
    if isinstance(question, Best):
        return Value(question.key, question) if question.count == 1 else None
    if isinstance(question, Whether) and isinstance(question.having, Compare):
        return Value(question.having.key, question.members)
    return question if isinstance(question, Value) else None


def against(previous: Any, part: Against, focus: tuple[Set, ...]) -> Iterator[Noted]:
    """An adjective with several senses has the one that was just asked about."""
    key = previous.key if isinstance(previous, Value | Best) else None
    own = previous.members if isinstance(previous, Value) else next(iter(focus), None)
    if own == part.other and isinstance(previous, Whether) and (compared := _compared([previous])):
        own = compared[2]  # the same two again: "is it also the bigger?"
    if isinstance(part.how, Sense):
        sense, more = part.how, True
    elif key:
        sense, more = Sense(key, kinds_of(Compare(key, ">", 0)), "figure"), part.how
    else:
        return
    if own and own != part.other and not isinstance(part.other, Or):
        subject, other = (part.other, own) if part.is_subject else (own, part.other)
        found = s.compared(sense, Bound(">" if more else "<", other))
        if found and (notes := s.fit(sense, subject)) is not None:
            notes_too = (*notes, *found.features, *(PLAINLY if sense.key == key else ()))
            yield Noted(Whether(subject, found.meaning.test), notes_too)


def gap_between(questions: list[Any], gap: Gap) -> Iterator[Noted]:
    """With no other thing named, a ratio is of the greater to the less, whichever came up first."""
    if not (found := _compared(questions, gap.other)) or found[1] == found[2]:
        return
    key, one, other = found
    if gap.is_a_ratio and not gap.other and _is_a_pair(pair := either(one, other)):
        one, other = (Best(pair, key, highest) for highest in (True, False))
    yield Noted((Ratio if gap.is_a_ratio else Difference)(key, one, other), PLAINLY)


def total_of(questions: list[Any]) -> Iterator[Noted]:
    """Of the last question's things, or those of the last two."""
    last = _ranking_or_itself(questions[0])
    members: Set
    if isinstance(last, Value | Best) and not isinstance(last.members, Thing):
        key, members = last.key, last.members if isinstance(last, Value) or last.count == 1 else last
    elif (found := _compared(questions)) and _can_be_added(*found[1:]):
        key, members = found[0], either(*found[1:])
    else:
        return
    if not (unit_of(key) or "").startswith("per_"):  # two densities do not add up to that of the whole
        yield Noted(Summary("sum", key, members), PLAINLY)


def _can_be_added(one: Set, other: Set) -> bool:
    """A town's people are among its country's already."""
    return one != other and (not (isinstance(one, Thing) and isinstance(other, Thing)) or are_apart(one, other))


def _compared(questions: list[Any], other: Set | None = None) -> tuple[Key, Set, Set] | None:
    """The figure and the two that have it: the last thing and another, the last question's two, or the last two's."""
    last, (latest, earlier) = _ranking_or_itself(questions[0]), (*map(figure_in, questions), None)[:2]
    if other:
        return (latest.key, latest.members, other) if latest else None
    if isinstance(last, Difference):
        if not (isinstance(last.one, Best) and _is_a_pair(last.one.members) and last.one.members in walk(last.other)):
            return last.key, last.one, last.other
        last = last.one  # it was the greater of a pair to the less
    if isinstance(last, Value | Best) and _is_a_pair(last.members):
        first, second = sorted(last.members.parts, key=repr)
        return last.key, first, second
    if isinstance(last, Whether) and isinstance(last.having, Compare) and isinstance(last.having.bound, Value):
        return last.having.key, last.members, last.having.bound.members
    return (latest.key, earlier.members, latest.members) if latest and earlier and latest.key == earlier.key else None


def _is_a_pair(members: Set) -> TypeGuard[Or]:
    return isinstance(members, Or) and len(members.parts) == 2


def _ranking_or_itself(question: Any) -> Any:
    return question.best if isinstance(question, Contest) else question


def compared_by(previous: Any, sense: Sense) -> Any:
    """The last comparison again: "and by population?"."""
    ranked = _ranking_or_itself(previous)
    if isinstance(ranked, Whether) and isinstance(ranked.having, Compare) and isinstance(ranked.having.bound, Value):
        key, members = ranked.having.key, ranked.members
    elif isinstance(previous, Contest):
        key, members = ranked.key, ranked.members
    elif isinstance(previous, Difference):
        key, members = previous.key, previous.one
    else:
        return None
    return substitute(previous, key, sense.key) if key != sense.key and s.fit(sense, members) is not None else None
