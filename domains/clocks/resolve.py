"""Turns what a message said into whole questions, given the clock and the conversation."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from assistant import LONG_SHOT, NOON, TELLTALE, CalendarDay, Context, Noted, Offset, substitute
from domains.clocks.bag import Said
from domains.clocks.dating import dated, timed
from domains.clocks.phrases import NOT_PLACES, UNPEOPLED, dates_in_hand
from domains.clocks.pieces import THEIRS
from domains.clocks.question import COUNTING_UNITS, ClockQuestion, Here, NamedZone, Where
from domains.places import are_nested, home_of
from kb.query.spelling import name_key
from kb.world.globe import Place
from kb.world.places import is_area

NAME = "clocks"
PLAIN, LIKELY, POSSIBLE = 9, 7, 3  # how far ahead a reading starts
AS_SAID = "as said"
MAX_RECENT = 3  # places that a question may leave unsaid
_EDITS = ("", "swap", "again")
_NEED_NO_PLACE = ("time", "date", "count", "leap")


def resolve(said: Said, context: Context) -> Iterator[Noted]:
    old: ClockQuestion | None = context.previous[NAME] if context.topic == NAME else None
    if said.ask == "reckon":  # "45 days after April 3" asks for a date, unless it is the day of a trip
        if context.asked or context.topic == "travel":
            return
        said = replace(said, ask="date", weight=said.weight - 2)
    if old and not said.ask and "difference" in said.marks and not said.hours:  # among clocks it is one of time
        said = replace(said, ask="difference")
        said = replace(said, base=said.places[0], places=said.places[1:]) if said.places[1:] and not said.base else said
    if "period" in said.marks:  # "and 6 weeks?" counts from the same day, and the same way
        if not (old and old.offset and isinstance(new := said.days[0], Offset) and said.ask in ("", "date")):
            return
        sign = -1 if old.offset.days_on + old.offset.months_on < 0 else 1
        said = replace(said, days=(Offset(sign * new.days_on, sign * new.months_on, old.offset.base),))
    is_only_a_time = said.hours and not (said.places or said.base or said.marks & {"there", "mine too", "swap"})
    if old and old.minutes and said.ask == "time" and is_only_a_time:
        said = replace(said, ask="")
    seen = set()
    for start, note in _edits(said, old, context) if old and said.ask in _EDITS else _questions(said, old, context):
        if start and start not in seen:
            seen.add(start)
            for question, notes in _completed(start, said, old, context):
                yield Noted(question, (*notes, f"clocks: {note}", *[LONG_SHOT] * (note != AS_SAID)))


def _questions(said: Said, old: ClockQuestion | None, context: Context) -> Iterator[tuple[Any, str]]:
    """The likeliest first. Any recent place may be the one that is left out, and the last day may be meant."""
    recent = list(dict.fromkeys(it for it in (*(old.everywhere if old else ()), *context.focus) if _has_a_clock(it)))
    recent.sort(key=lambda place: getattr(place, "kind", "") in UNPEOPLED)
    first = _asked(said, old, recent, context)
    day = (old.last or old.day) if old and old.day else next(dates_in_hand(context), None)
    points_at_a_day = said.ask in ("date", "count") and bool(said.marks & {"then", "away"})
    if first and points_at_a_day and not (said.days or first.day or said.places):
        first = replace(first, day=day, holiday=old.holiday if old else None)
    yield first, AS_SAID
    may_have_a_place = said.ask not in ("count", "leap") and not (said.ask == "date" and said.days)
    # A question whose two places are both told, by its words or by those just spoken of, needs no other.
    is_told = first and first.base and Here() not in first.everywhere and len(recent) <= 2
    for rank, place in enumerate(recent[: MAX_RECENT * (not is_told or "mine too" in said.marks)]):
        if not (said.places or _overlap(place, said.base)) and may_have_a_place:
            yield _asked(replace(said, places=(place,)), old, recent, context), f"place {rank} back"
        is_another = not any(_overlap(place, named) for named in said.places)
        if is_another and not said.base and (said.hours or said.ask == "difference"):
            yield _asked(replace(said, base=place), old, recent, context), f"from place {rank} back"
    is_of_a_stay = said.ask == "count" and context.topic == "travel" and not points_at_a_day
    if first and day and not (said.days or is_of_a_stay) and said.ask in ("date", "count", "holidays", "sun"):
        yield replace(first, day=day, holiday=old.holiday if old else None), "that day"
    if old and old.minutes and said.ask == "time":
        yield _edited(said, old, context), "an edit"


def _edits(said: Said, old: ClockQuestion, context: Context) -> Iterator[tuple[Any, str]]:
    """A new place takes the place of the one asked about, or else of the one that was reckoned from."""
    if said.base == THEIRS and old.base and old.places and not said.places:
        said = replace(said, base=old.places[0])
    first = _edited(said, old, context)
    if first and not said.ask and len(said.places) == 1 and _is_taken_back(old.base, context):
        yield replace(first, base=said.places[0], places=old.places), AS_SAID
        return
    yield first, AS_SAID
    may_move = not old.minutes or bool(said.marks & {"moved", "base", "mine too"})
    if first and old.base and not said.ask and may_move and len(new := said.places or (said.base,)) == 1 and new[0]:
        yield replace(first, base=new[0], places=old.places), "from there"
        yield replace(first, base=new[0], places=(old.base,)), "from there to the base"


def _completed(start: ClockQuestion, said: Said, old: ClockQuestion | None, context: Context) -> Iterator[Noted]:
    if start.continues and old and old.day and len(said.days) == 1 and isinstance(said.days[0], CalendarDay):
        for day, *_ in said.days[0].instead_of(old.day, context.now.date())[:1]:  # "and the 30th?"
            said = replace(said, days=(CalendarDay(day.day, day.month, day.year),))
    is_borrowed = not said.places and not said.base and start.ask in ("difference", "overlap") and not old
    lead = POSSIBLE if is_borrowed else PLAIN if said.is_plain else LIKELY
    lacks_a_town = start.ask == "sun" and any(isinstance(each, Place) and is_area(each) for each in said.places)
    lead += said.weight - 4 * lacks_a_town
    for with_days in dated(_at_home(start, context), said, context.now.date()):
        for question, notes in timed(with_days, said):
            if said.hours and question.minutes and old and old.minutes:
                notes += (f"clocks: same half of the day {question.minutes[0] // NOON == old.minutes[0] // NOON}",)
            if _is_whole(question):
                yield Noted(question, (*notes, (TELLTALE, lead), f"clocks: {said.ask or 'an edit'}"))


def _asked(said: Said, old: ClockQuestion | None, recent: list[Any], context: Context) -> ClockQuestion | None:
    """A new question. The places that it leaves out are those last spoken of."""
    if said.ask in ("length", "both clocks"):
        return ClockQuestion(said.ask)
    if said.ask in _EDITS or (said.hours and said.ask != "time"):
        return None
    said = _with_pronouns_resolved(said, old, recent, context)
    if THEIRS in (said.base, *said.places):
        return None
    places, base = said.places, said.base
    others = [each for each in recent if not any(_overlap(each, named) for named in (base, *places))]
    question = ClockQuestion(said.ask, places, base, later=said.later, detail=said.detail)
    if said.ask == "time" and said.hours:
        return _conversion(question, said, old, others, context)
    if said.ask == "time" and old and old.minutes and places and not said.days and "time" in said.marks:
        return replace(old, places=places) if not said.is_plain or "that" in said.marks else question
    if said.ask == "difference":
        return _difference(question, said, old, others, context)
    if said.ask == "overlap" and len(places) < 2:
        return replace(question, places=(*places, Here()) if places else tuple(others[:3]))
    if said.ask in ("change", "holidays") and "yes or no" in said.marks:
        question = replace(question, detail="whether")
    if not places and said.ask not in _NEED_NO_PLACE:
        if not (others or said.is_plain):
            return None
        question = replace(question, places=tuple(others[:1]) or (Here(),))
    if old and not said.days and (said.ask == old.ask == "sun" or {said.ask, old.ask} <= {"date", "count"}):
        is_about_it = said.ask != "date" or "that" in said.marks
        day = old.last or old.day if said.ask != "sun" else old.day
        return replace(question, day=day, holiday=old.holiday) if is_about_it else question
    return question


def _with_pronouns_resolved(said: Said, old: ClockQuestion | None, recent: list[Any], context: Context) -> Said:
    """With places for "here" and "their time", as far as there are any."""
    if (own := _own_place(said, old, context)) and own not in (said.base, *said.places):
        said = substitute(said, Here(), own)
    if THEIRS not in (said.base, *said.places):
        return said
    theirs = next((each for each in recent if each not in (home_of(context), *said.places, said.base)), None)
    return substitute(said, THEIRS, theirs) if theirs else said


def _conversion(
    question: ClockQuestion, said: Said, old: ClockQuestion | None, others: list[Any], context: Context
) -> ClockQuestion | None:
    """With whose time is given and whose is wanted. `others` are the recent places that the message does not name."""
    places, base = said.places, said.base
    if not (base or places) and not (old and old.minutes):
        return question if said.later else None
    there = others[0] if others and "there" in said.marks else None
    base = base or (old.base if old and old.minutes and old.base not in places else there) or Here()
    others = [each for each in others if each != base]
    partner = others[:1] if old or there or context.topic != "travel" or base == Here() else []
    return replace(question, base=base, places=places or tuple(partner) or (Here(),))


def _difference(
    question: ClockQuestion, said: Said, old: ClockQuestion | None, others: list[Any], context: Context
) -> ClockQuestion:
    """With both of its places, and any claim about them."""
    places, base = said.places, said.base
    if "both" in said.marks:
        others.sort(key=lambda each: not isinstance(each, Place))
    if "last two" in said.marks and old and len(others) > 2:  # the place that is reckoned from was named first
        others = [each for each in others if each != old.base]
    if not places and not base:
        base, places = (others[1], (others[0],)) if len(others) > 1 else (Here(), tuple(others))
    elif not places:
        places = tuple(others[:1]) or (Here(),)
    elif not base:
        is_of_another = said.detail == "same" or context.topic == "travel" or "there" in said.marks
        other = others[0] if others and is_of_another and "mine too" not in said.marks else Here()
        base = old.base if old and old.base and old.base not in places else other
    is_a_claim = "yes or no" in said.marks or said.detail == "same"
    return replace(question, places=places, base=base, detail=said.detail * is_a_claim, gap=said.gap * is_a_claim)


def _edited(said: Said, old: ClockQuestion, context: Context) -> ClockQuestion | None:
    """The last question with a part changed: "and Anchorage?", "what about 3pm"."""
    old = replace(old, continues=True, problem="", doubt="")
    is_an_answer = context.unfinished not in (None, NAME) and "more" not in said.marks  # to another domain's question
    if is_an_answer or ("yes or no" in said.marks and (not old.detail or old.ask == "count")):
        return None
    if said.ask == "again":
        return replace(old, detail="", gap=0) if old.ask == "difference" else None
    if said.ask == "swap":
        return replace(old, base=old.places[0], places=(old.base,)) if old.base and old.places else None
    if THEIRS in (said.base, *said.places) or (said.places and old.ask == "count"):
        return None
    says_where = context.unfinished == NAME or "mine" in said.marks
    if says_where and Here() in old.everywhere and (own := said.places[0] if said.places else said.base):
        return substitute(old, Here(), own)
    if said.hours:
        if old.ask not in ("time", "difference", "overlap", "zone") or not old.everywhere:
            return None
        known = old.everywhere if len(old.everywhere) > 1 else (Here(), *old.everywhere)
        base = said.base or known[0]
        places = said.places or tuple(place for place in known if place != base)
        return replace(old, ask="time", base=base, places=places, detail="", later=0)
    if old.ask == "difference" and len(said.places) == 2 and "base" in said.marks:  # "and Lima from Madrid?"
        return replace(old, places=said.places[:1], base=said.places[1], gap=0)
    if old.ask == "difference" and old.base and "base" in said.marks and said.places and said.places != old.places:
        return replace(old, base=said.places[0], gap=0)  # "and from Madrid?"
    if not (said.places or said.days or said.later or said.year is not None or (said.detail and old.ask == "count")):
        return None
    if said.later and old.ask != "time":
        return None
    places = (*old.places, *said.places) if old.ask == "overlap" else said.places or old.places
    detail = said.detail if old.ask == "count" and said.detail else old.detail
    return replace(old, places=tuple(dict.fromkeys(places)), later=old.later + said.later, detail=detail)


def _is_taken_back(where: Where | None, context: Context) -> bool:
    """As London is in "Berlin, not London"."""
    name = re.escape(name_key(where.name)) if isinstance(where, Place) else None
    return bool(name and re.search(rf"\b(not|instead of|rather than) (in |from )?{name}\b", name_key(context.text)))


def _overlap(one: Any, other: Any) -> bool:
    """Nobody compares a town's clock with that of its own country."""
    return one == other or (isinstance(one, Place) and isinstance(other, Place) and are_nested(one, other))


def _has_a_clock(where: Any) -> bool:
    return where.kind not in NOT_PLACES if isinstance(where, Place) else isinstance(where, NamedZone | Here)


def _own_place(said: Said, old: ClockQuestion | None, context: Context) -> Any:
    """Unless it is known where the user is, "here" is the place last reckoned from, or where the trip starts."""
    if home_of(context) or (context.now.tzinfo and "us" not in said.marks):
        return None
    if old and old.base:
        return old.base
    start = getattr(context.previous.get("travel"), "origin", None)
    return start if isinstance(start, Place) else None


def _at_home(question: ClockQuestion, context: Context) -> ClockQuestion:
    if Here() not in question.everywhere or (home := home_of(context)) is None:
        return question
    return substitute(question, Here(), home)


def _is_whole(question: ClockQuestion) -> bool:
    if question.ask == "count":
        has_a_unit = question.detail in ("", *COUNTING_UNITS)  # another cue may have brought a detail of its own
        return has_a_unit and bool(question.day or question.problem) and not question.places
    if question.detail in ("dark", "light") and question.day and question.ask == "sun":
        return False  # that needs an hour too
    if question.ask == "date" and question.detail and not question.day:
        return bool(question.problem)
    if question.ask in ("length", "both clocks"):
        return len(question.minutes) == 1 + (question.ask == "length")
    if question.ask == "overlap":
        return len(question.places) > 1
    if question.ask == "difference" or question.base:
        return bool(question.places) and question.base not in question.places
    return not question.later or question.ask == "time"
