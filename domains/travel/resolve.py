"""Turns what a message said into whole trips, given the clock and the trip so far."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from assistant import (
    HABIT,
    UNLIKELY,
    Context,
    Day,
    Feature,
    Hours,
    NoSuchDay,
    Noted,
    Offset,
    Thing,
    format_day,
    km_between,
)
from domains.travel.local_time import in_local_time
from domains.travel.phrases.places import HOME, STATION
from domains.travel.phrases.ways import MODES
from domains.travel.request import Companions, LastStop, OneOf, Request, UnknownPlace
from domains.travel.trip import ENDS, PLACE_SLOTS, Problem, Trip
from domains.travel.wording import is_only_naming

MAX_READINGS = 8
WEEK = 7
USUAL_KM = {"car": 400, "bus": 400, "train": 400, "boat": 1500, "bike": 200, "walk": 50, "taxi": 100, "transit": 100}

_RETURN_SLOTS = (
    "return_date",
    "return_time",
    "return_from",
    "return_mode",
    "return_to",
    "other_return",
    "round_trip",
    "return_shift",
)
_DAY_SLOTS = ("depart_date", "depart_by", "arrive_date", "return_date", "other_return")
_TIME_SLOTS = ("depart_time", "arrive_time", "return_time")
_SETTLED_LATER = frozenset(
    (
        *_DAY_SLOTS,
        *_TIME_SLOTS,
        "travel",
        "return_to",
        "ruled_out",
        "named",
        "reverse",
        "goes_on",
        "shift",
        "return_shift",
        "lifted",
        "allowed",
    )
)

_UNKNOWN = {
    HOME: 'I don\'t know where home is (tell me with "I live in ...").',
    STATION: "I know only the stations of imported timetables, and not that one.",
}

Slots = dict[str, Any]
_BLANK = Trip()


def resolve(request: Request, context: Context) -> Iterator[Noted]:
    said, *later = map(dict, request.parts)
    for part in later:  # wherever the way home was mentioned, it belongs to the trip as a whole
        said |= {slot: part.pop(slot) for slot in (*_RETURN_SLOTS, "ruled_out", "travel") if slot in part}
    arrives = "arrive_date" in said or "arrive_time" in said
    if arrives and not request.speaks_of_arriving and not (context.asked or "").startswith("arrive"):
        return
    old = _trip_continued(request, said, context)
    if old and old.destination and "destination" in said and ("goes_on" in said or said.get("origin") == LastStop()):
        said, later = {slot: said.pop(slot) for slot in _RETURN_SLOTS if slot in said}, [said, *later]
    elif old:
        said = _relative_to(old, said, context.now.date())
    if "return_shift" in said and "return_date" not in said:  # with no return yet, it counts from the departure
        said["stay"] = said["return_shift"]
    if not old and not said.keys() - {"lifted", "allowed"}:
        return
    notes = _features(said, old, context)
    if not old:
        said = _standing_alone(said, context)
    if old and not later and "return_date" not in said and _is_the_way_back(said, old):
        said = {slot.replace("depart", "return"): value for slot, value in said.items() if slot not in ENDS}
        said["round_trip"] = True
    start = replace(old, problem=None, named=(), doubts=(), continues=True) if old else Trip()
    start = replace(
        start,
        planned=start.planned or request.planned,
        changed=frozenset(said),
        roles_guessed=start.roles_guessed if old else request.roles_guessed,
    )
    today = context.now.date()
    trips = _timed(
        _placed(start, said, context),
        {s: v for s, v in said.items() if not s.startswith(("return", "other"))},
        today,
        today,
    )
    for part in later:
        trips = [found for trip in trips for found in _with_onward(trip, part, context)][:MAX_READINGS]
    for trip, more in trips:
        for whole, last in _with_return(trip, said, today):
            yield Noted(in_local_time(whole, context.now), (*notes, *more, *last, *_fit(whole, said)))


def _trip_continued(request: Request, said: Slots, context: Context) -> Trip | None:
    """The trip that this message adds to or corrects. A new trip inherits nothing."""
    only_adds = request.corrects and not any(end in said for end in ENDS)
    old: Trip | None = context.previous.get("travel")
    if old is None or is_only_naming(old) or not (only_adds or "travel" in (context.topic, context.unfinished)):
        return None
    if (
        context.unfinished != "travel"
        and not request.corrects
        and all(end in said and said[end] == getattr(old, end) for end in ENDS)
    ):
        return None  # the whole trip, said again
    if (
        context.unfinished != "travel"
        and request.planned
        and not request.corrects
        and said.keys() & {*ENDS, "goes_on"} == {"destination"}
    ):
        return None  # "fly me there", after looking something up
    differing = [end for end in ENDS if end in said and getattr(old, end) not in (None, said[end])]
    if not differing or "goes_on" in said or said.get("origin") == LastStop() or _is_the_way_back(said, old):
        return old
    if all(end in said for end in ENDS):
        return old if request.corrects else None
    starts_afresh = context.unfinished != "travel" and (request.planned or "mode" in said or "request" in said)
    return None if starts_afresh and not request.corrects and "destination" in differing else old


def _relative_to(old: Trip, said: Slots, today: date) -> Slots:
    """Spells out "the other way round" and "a day later"."""
    if "reverse" in said:
        said = {"origin": old.destination, "destination": old.origin} | said
    if "shift" in said and old.depart_date:
        said = {"depart_date": _after(old.depart_date, said["shift"], today)} | said
    if "return_shift" in said and old.return_date:
        said = {"return_date": _after(old.return_date, said["return_shift"], today)} | said
    return said


def _standing_alone(said: Slots, context: Context) -> Slots:
    """Spells out what refers to another part of the same message, or to home."""
    if "shift" in said and isinstance(said.get("depart_date"), Day) and said["shift"] == (-1, 0):
        said["depart_date"] = Offset(-1, 0, said["depart_date"])  # the day before some event
    elif "shift" in said:
        said["stay"] = said["shift"]
    goes_home = getattr(said.get("destination"), "key", None) == context.settings.places.get(HOME, "")
    if goes_home and "origin" in said and "depart_date" not in said:
        said["return_from"] = said.pop("origin")
        del said["destination"]
    if "return_from" in said and "destination" in said and "origin" not in said and "return_date" not in said:
        said["origin"] = said.pop("return_from")  # with no way out there is no way back
    if "return_from" in said and not any(end in said for end in ENDS):  # the way home is the whole trip
        home = [*context.kb.things([context.settings.places.get(HOME, "")]), UnknownPlace(HOME)]
        renamed = {
            "return_from": "origin",
            "return_mode": "mode",
            "return_date": "depart_date",
            "return_time": "depart_time",
        }
        said = {renamed.get(slot, slot): value for slot, value in said.items() if slot != "round_trip"}
        said["destination"] = said.pop("return_to", home[0])
    return said


def _after(day: date, period: tuple[int, int], today: date) -> Day:
    return Offset(*period, Offset((day - today).days))


def _is_the_way_back(said: Slots, old: Trip) -> bool:
    reverse = (said.get("origin"), said.get("destination")) == (old.destination, old.origin)
    return reverse and None not in (old.origin, old.destination) and bool(said.get("round_trip"))


def _features(said: Slots, old: Trip | None, context: Context) -> list[Feature]:
    """How much like a travel request the message is as a whole."""
    signs: list[str] = [slot for slot in ("mode", "origin", "destination") if slot in said]
    signs += ["travel"] if "mode" not in said and ("travel" in said or "request" in said) else []
    if old is None:
        only_back = (
            [UNLIKELY]
            if "return_date" in said and said.keys().isdisjoint(("destination", "return_from", "depart_date"))
            else []
        )
        return [f"new trip: {' '.join(signs)}", *only_back, *(f"new trip with {slot}" for slot in said)]
    state = "after an answer" if context.asked is None else f"asked, answered {context.asked in said}"
    notes: list[Feature] = [f"trip goes on: {state}"]
    if {"return_date", "depart_date"} & old.changed == {"return_date"}:
        notes += [f"{slot} after talk of the return" for slot in said if slot in _TIME_SLOTS]
    for slot, value in said.items():
        if isinstance(before := getattr(old, slot, None), Thing) and isinstance(value, Thing) and before != value:
            notes.append("replaces a namesake" if before.name == value.name else f"replaces {slot}, {state}")
        elif before is not None and slot in (*_DAY_SLOTS, *_TIME_SLOTS):
            notes.append(f"replaces {slot}, {state}")
    return notes


def _fit(trip: Trip, said: Slots) -> Iterator[Feature]:
    if "origin" in said and said["origin"] == said.get("destination"):
        yield "slots clash"
    if trip.origin and trip.destination and (km := km_between(trip.origin, trip.destination)) is not None:
        whole = sum(km_between(trip.via, end) or 0 for end in (trip.origin, trip.destination)) if trip.via else km
        if whole > (usual := USUAL_KM.get(trip.mode or "", math.inf)):
            yield "far apart for the mode", math.log10(whole / usual)
        if trip.mode in USUAL_KM and trip.mode != "boat" and _landmass(trip.origin) != _landmass(trip.destination):
            yield "far apart for the mode", 1.0
        countries = {end.country or end.id for end in (trip.origin, trip.destination)}
        yield f"ends in one country: {len(countries) == 1}"


def _landmass(place: Thing) -> str:
    region = (place.timezone or "").partition("/")[0]
    return region if region in ("America", "Australia", "Pacific") else "the rest"


def _first_of(trip: Trip, slot: str, value: Any) -> tuple[Trip, Any]:
    """The first of the values offered for a slot, and the trip with the rest as its alternatives."""
    first, *rest = value.options if isinstance(value, OneOf) else (value,)
    rest = [option for option in rest if not isinstance(option, UnknownPlace)]
    if rest or trip.alternatives:
        kept = tuple(entry for entry in trip.alternatives if entry[0] != slot)
        trip = replace(trip, alternatives=(*kept, (slot, tuple(rest))) if rest else kept)
    return trip, first


def _placed(trip: Trip, said: Slots, context: Context) -> Trip:
    """The trip with every slot that does not depend on the calendar."""
    changes: Slots = {slot: getattr(_BLANK, slot) for slot in said.get("lifted", ())}
    for slot in said.keys() - _SETTLED_LATER:
        trip, value = _first_of(trip, slot, said[slot])
        if isinstance(value, UnknownPlace):
            message = _UNKNOWN.get(value.name, f"I don't know a place called {value.name}.")
            changes["problem"] = Problem(slot, message)
        elif isinstance(value, Companions):
            changes[slot] = value.count + 1
        elif not isinstance(value, LastStop):
            changes[slot] = value
    if isinstance(named := said.get("named"), tuple) and isinstance(named[1], Thing):
        changes["named"] = (named,)
    if not said.keys().isdisjoint(("airlines", "avoid_airlines", "allowed")):
        changes = (
            {"mode": trip.mode or "air"}
            | changes
            | _airlines(replace(trip, **changes) if "lifted" in said else trip, said)
        )
    if trip.mode in said.get("ruled_out", ()):
        changes.setdefault("mode", None)
    if said.get("round_trip") is False:
        changes |= dict.fromkeys(("return_date", "return_time", "return_from", "return_mode", "return_day", "stay"))
    if isinstance(back_to := said.get("return_to"), Thing) and trip.origin is None:
        changes.setdefault("origin", back_to)
    if "origin" in changes:
        changes["from_home"] = False
    new = replace(trip, **changes, ruled_out=_ruled_out(said, trip))
    if new.origin is not None and new.origin == new.destination:
        slot, other = ENDS if "destination" not in changes else ENDS[::-1]
        if trip.roles_guessed and other not in changes:  # we had put the place at the wrong end
            moved: Slots = {other: None, "roles_guessed": False}
            return replace(new, **moved)
        problem = Problem(slot, f"That is {new.origin.name} at both ends.")
        return replace(new, **{slot: getattr(trip, slot)}, problem=problem)
    if new.origin is None and new.destination and not new.problem and (key := context.settings.places.get(HOME)):
        home = next((thing for thing in context.kb.things([key]) if thing != new.destination), None)
        return replace(new, origin=home, from_home=home is not None)
    return new


def _airlines(trip: Trip, said: Slots) -> Slots:
    """Refusals add up. "Delta is fine" takes one back, and otherwise asks for Delta."""
    allowed, refused = said.get("allowed", ()), said.get("avoid_airlines", ())
    wanted = (*said.get("airlines", ()), *(each for each in allowed if each not in trip.avoid_airlines))
    avoided = dict.fromkeys((*trip.avoid_airlines, *refused))
    return {
        "airlines": tuple(each for each in wanted or trip.airlines if each not in refused),
        "avoid_airlines": tuple(each for each in avoided if each in refused or each not in (*wanted, *allowed)),
    }


def _ruled_out(said: Slots, trip: Trip) -> tuple[str, ...]:
    """What was ruled out with nothing put in its place, as "not on Monday" is and "Tuesday, not Monday" is not."""
    left = [word for word in trip.ruled_out if word != said.get("mode")]
    for value in said.get("ruled_out", ()):
        slots: tuple[str, ...]
        if isinstance(value, str):
            slots, word = ("mode",) * (value in MODES), value
        elif isinstance(value, Day):
            slots, word = tuple(slot for slot in _DAY_SLOTS if not _is_a_span(said.get(slot))), "a day"
        else:
            slots, word = PLACE_SLOTS if trip.continues else ("via",), value.name
        if not any(slot in said for slot in slots) or "depart_by" in said:
            left.append(word)
    return tuple(dict.fromkeys(left))


def _is_a_span(said: object) -> bool:
    return isinstance(said, Day) and said.is_span


def _timed(trip: Trip, said: Slots, today: date, since: date) -> list[Noted]:
    """Each way to read the days and times that were said."""
    trips = [Noted(trip, ())]
    for slot in (*_DAY_SLOTS, *_TIME_SLOTS):
        if slot in said:
            trips = [
                Noted(found, notes + more)
                for trip, notes in trips
                for found, more in (_with_hours if slot in _TIME_SLOTS else _with_day)(
                    trip, slot, said[slot], today, since
                )
            ][:MAX_READINGS]
    return trips


def _with_hours(trip: Trip, slot: str, hours: Hours, today: date, since: date) -> list[Noted]:
    others = tuple(entry for entry in trip.zoned if entry[0] != slot)
    return [
        Noted(
            replace(trip, zoned=(*others, (slot, window, hours.zone)) if hours.zone else others, **{slot: window}),
            notes,
        )
        for window, notes in hours.windows()
    ]


def _with_day(trip: Trip, slot: str, said: Day | OneOf, today: date, since: date) -> list[Noted]:
    first, *rest = said.options if isinstance(said, OneOf) else (said,)
    if slot == "arrive_date" and trip.depart_date and "depart_date" in trip.changed:
        since = trip.depart_date
    try:
        options = first.days(today, since)
        if slot == "depart_date" and trip.depart_date and (trip.depart_date - today).days > WEEK:
            options = first.instead_of(trip.depart_date, today) or options
        trip, _ = _first_of(trip, slot, OneOf((None, *(other.days(today, since)[0].first for other in rest))))
    except NoSuchDay as error:
        return [Noted(replace(trip, problem=Problem(slot, f"{error}.")), ())]
    trips = []
    for number, (day, last, doubt) in enumerate(options):
        changes: Slots = {slot: day, "doubts": (*trip.doubts, (slot, doubt)) if doubt else trip.doubts}
        if day < since:
            why = "in the past" if day < today else f"before you leave on {format_day(since)}"
            changes = {"problem": Problem(slot, f"{format_day(day)} is {why}.")}
        elif slot == "depart_date":
            changes["depart_by"] = last if last != day else None
        elif slot == "depart_by":
            changes |= {"depart_date": trip.depart_date or today, "depart_by": last or day}
        habit = (f"{HABIT}{type(first).__name__} reading {number}",) if doubt.startswith("Which") else ()
        trips.append(Noted(replace(trip, **changes), habit))
    return trips


def _last_day(trip: Trip) -> date | None:
    return next(filter(None, (part.arrive_date or part.depart_date for part in reversed((trip, *trip.onward)))), None)


def _with_onward(noted: Noted, said: Slots, context: Context) -> Iterator[Noted]:
    trip: Trip = noted.meaning
    today = context.now.date()
    before = trip.onward[-1] if trip.onward else trip
    if (wait := said.get("shift") or before.stay) and (arrival := _last_day(trip)):
        said = {"depart_date": _after(arrival, wait, today)} | said
    trip = replace(trip, stay=None, changed=trip.changed | {"onward"})
    for part, notes in _timed(
        _placed(Trip(origin=before.destination), said, context), said, today, _last_day(trip) or today
    ):
        if part.problem:
            yield Noted(replace(trip, problem=Problem("onward", part.problem.message)), noted.features + notes)
        else:
            yield Noted(replace(trip, onward=(*trip.onward, part)), (*noted.features, *notes, *_fit(part, said)))


def _with_return(trip: Trip, said: Slots, today: date) -> Iterator[Noted]:
    """The way home, counted from the last departure."""
    leaves = _last_day(trip)
    back: Slots = {slot: said[slot] for slot in ("return_date", "return_time", "other_return") if slot in said}
    if isinstance(back.get("return_date"), Day):
        trip = replace(trip, return_day=back["return_date"], stay=None)
    elif (stay := (trip.onward[-1] if trip.onward else trip).stay) and leaves and "return_date" not in back:
        back["return_date"] = _after(leaves, stay, today)
    elif trip.return_date and leaves and trip.return_date < leaves and trip.return_day:
        back["return_date"], trip = trip.return_day, replace(trip, return_date=None)
    for found, notes in _timed(trip, back, today, leaves or today):
        returns = found.return_date or found.return_time or found.return_mode or found.return_from or found.stay
        if returns or "return_to" in said or "return_from" in said:
            start = found.return_from or (found.onward[-1].destination if found.onward else None)
            mode = None if found.return_mode == found.mode and not found.onward else found.return_mode
            found = replace(
                found, round_trip=True, return_mode=mode, return_from=None if start == found.destination else start
            )
        yield Noted(found, notes)
