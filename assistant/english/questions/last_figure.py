"""Follow-ups on the figure that the last answer gave: "is that more than Chile?", "by how much?", "and together?"."""

from collections.abc import Iterator
from typing import Any

from assistant.english.questions import semantics as s
from assistant.english.questions.inquiries import Contest, Difference, Ratio
from assistant.english.questions.phrases.fragments import (
    PLAINLY,
    Against,
    Gap,
)
from assistant.english.questions.semantics import Bound, Sense
from assistant.parser.rules import Noted
from kb.query.algebra import (
    Best,
    Compare,
    Or,
    Set,
    Summary,
    Value,
    Whether,
    either,
    kinds_of,
)
from kb.query.terms import substitute
from kb.query.things import Thing


def figure_in(question: Any) -> Value | None:
    """The one that its answer gave."""
    if isinstance(question, Best):
        return Value(question.key, question) if question.count == 1 else None
    if isinstance(question, Whether) and isinstance(question.having, Compare):
        return Value(question.having.key, question.members)
    return question if isinstance(question, Value) else None


def against(previous: Any, part: Against, focus: tuple[Set, ...]) -> Iterator[Noted]:
    """An adjective with several senses has the one that was just asked about."""
    key = previous.key if isinstance(previous, Value | Best) else None
    own = previous.members if isinstance(previous, Value) else next(iter(focus), None)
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
    """Between the two things of the last question, or those of the last two."""
    last = questions[0].best if isinstance(questions[0], Contest) else questions[0]
    figures = [figure_in(question) for question in questions]
    found: Any  # a key and two sets
    if gap.other:
        found = figures[0] and (figures[0].key, figures[0].members, gap.other)
    elif isinstance(last, Difference):
        found = last.key, last.one, last.other
    elif isinstance(last, Value | Best) and isinstance(last.members, Or) and len(last.members.parts) == 2:
        found = last.key, *(Best(last.members, last.key, highest) for highest in (True, False))
        found = found if gap.is_a_ratio else (last.key, *sorted(last.members.parts, key=repr))
    elif isinstance(last, Whether) and isinstance(last.having, Compare) and isinstance(last.having.bound, Value):
        found = last.having.key, last.members, last.having.bound.members
    elif len(figures) == 2 and figures[0] and figures[1] and figures[0].key == figures[1].key:
        found = figures[0].key, figures[1].members, figures[0].members
    else:
        return
    if found and found[1] != found[2]:
        yield Noted((Ratio if gap.is_a_ratio else Difference)(*found), PLAINLY)


def total_of(questions: list[Any]) -> Iterator[Noted]:
    """Of the last question's things, or those of the last two."""
    last = questions[0].best if isinstance(questions[0], Contest) else questions[0]
    if isinstance(last, Value | Best) and not isinstance(last.members, Thing):
        yield Noted(
            Summary("sum", last.key, last.members if isinstance(last, Value) or last.count == 1 else last), PLAINLY
        )
    else:
        for gap, _ in gap_between(questions, Gap()):
            yield Noted(Summary("sum", gap.key, either(gap.one, gap.other)), PLAINLY)


def compared_by(previous: Any, sense: Sense) -> Any:
    """The last comparison again: "and by population?"."""
    ranked = previous.best if isinstance(previous, Contest) else previous
    if isinstance(ranked, Whether) and isinstance(ranked.having, Compare) and isinstance(ranked.having.bound, Value):
        key, members = ranked.having.key, ranked.members
    elif isinstance(previous, Contest):
        key, members = ranked.key, ranked.members
    elif isinstance(previous, Difference):
        key, members = previous.key, previous.one
    else:
        return None
    return substitute(previous, key, sense.key) if key != sense.key and s.fit(sense, members) is not None else None
