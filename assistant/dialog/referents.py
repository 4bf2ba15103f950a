"""What a later message may refer to: the things, figures and dates that either side has mentioned."""

from contextlib import suppress
from datetime import date

from assistant.dialog import events as e
from assistant.domain import Answer, Form, Referent
from kb.query.terms import Term

MAX_REFERENTS = 16
MAX_FIGURES = 3  # from one answer
MAX_LISTED = 50


def referents_after(took: e.Took, earlier: tuple[Referent, ...]) -> tuple[Referent, ...]:
    """What was answered comes before what was asked about, and both before what is older."""
    answer, mentioned = took.answer, took.topic.domain.mentions(took.topic.meaning) or took.asides
    if not isinstance(took.topic.domain, Form):  # a meaning's sets have no order, but "the first one" needs one
        places = {each: at for at, each in enumerate(took.named)}
        subject = took.topic.meaning.arguments()[:1] if isinstance(took.topic.meaning, Term) else ()
        mentioned = tuple(sorted(mentioned, key=lambda each: (each not in subject, places.get(each, -1))))
    figures = [value for value in (answer.values or ())[: MAX_FIGURES + 1] if "number" in value] if answer else []
    answered = (*answer.focus, *(figures if len(figures) <= MAX_FIGURES else ())) if answer else ()
    found: list[Referent] = []
    new = [*(Referent(value, 0, True) for value in (*answered, *_dates(answer))), *map(Referent, mentioned)]
    if answer and answer.listed:
        is_whole = len(answer.listed) <= MAX_LISTED
        new[0] = new[0]._replace(listed=tuple(answer.listed[:MAX_LISTED]), is_listed_whole=is_whole)
    named = took.topic.domain.in_order(took.topic.meaning) or took.named
    new = [each._replace(order=_order(each.value, named, earlier)) for each in new]
    for referent in (*new, *(old._replace(age=old.age + 1) for old in earlier)):
        if isinstance(referent.value, dict) or all(referent.value != other.value for other in found):
            found.append(referent)
    return tuple(found[:MAX_REFERENTS])


def _order(value: object, named: tuple[object, ...], earlier: tuple[Referent, ...]) -> int:
    last = max((each.order for each in earlier), default=0)
    if value in named:
        return last + 1 + named.index(value)
    return next((each.order for each in earlier if each.value == value), last + 1 + len(named))


def _dates(answer: Answer | None) -> list[date]:
    """The one that it gives, as a date or as a thing that falls on one."""
    if not answer or not answer.values or len(answer.values) > 1:
        return []
    value = answer.values[0]
    with suppress(ValueError):
        return [date.fromisoformat(str(value.get("name" if value.get("kind") == "date" else "date")))]
    return []
