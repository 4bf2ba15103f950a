"""How a message stands to the trip so far: whether it goes on with it, and what its relative phrases come to."""

from datetime import date
from typing import Any

from msgspec.structs import replace

from assistant import LAST_MINUTE, MIDNIGHT, Clock, Context, Day, Hours, NoSuchDay, Offset
from domains.places import HOME, home_of
from domains.travel.edits import UnknownPlace
from domains.travel.itinerary import span
from domains.travel.request import Cabin, LastStop, OneOf, Request
from domains.travel.resolution.timing import date_slot, day_after
from domains.travel.trip import DAY_SLOTS, ENDS, TIME_SLOTS, Slots, Trip

_DATES = ("depart_date", "arrive_date", "return_date")
_AS_THE_WAY_OUT = {
    "return_from": "origin",
    "return_mode": "mode",
    "return_date": "depart_date",
    "return_time": "depart_time",
}
_OF_THE_STAY = ("return_date", "return_shift", "stay")


def trip_continued(request: Request, said: Slots, context: Context) -> Trip | None:
    """The trip that this message adds to or corrects. A new trip inherits nothing."""
    ends = [end for end in ENDS if end in said]
    only_adds = request.corrects and not ends
    old = trip_in_hand(context)
    if old is None or not (only_adds or "travel" in (context.topic, context.unfinished)):
        return None
    may_be_new = context.unfinished != "travel" and not request.corrects
    if may_be_new and all(end in said and said[end] == getattr(old, end) for end in ENDS):
        return None  # the whole trip, said again
    if may_be_new and request.planned and ends == ["destination"] and "goes_on" not in said:
        return None  # "fly me there", after looking something up
    differing = [end for end in ends if getattr(old, end) not in (None, said[end])]
    if not differing or "goes_on" in said or said.get("origin") == LastStop() or is_the_way_back(said, old):
        return old
    if len(ends) == 2:
        return old if request.corrects and "starting afresh" not in request.cues else None
    is_a_request = request.planned or "mode" in said or "request" in said
    return None if may_be_new and is_a_request and "destination" in differing else old


def trip_in_hand(context: Context) -> Trip | None:
    """The latest, unless it only gave a place a name."""
    trip: Trip | None = context.previous.get("travel")
    return None if trip is None or trip.only_names else trip


def relative_to(old: Trip, said: Slots, today: date) -> Slots:
    """Spells out "the other way round", "a day later" and "I can't do the 25th"."""
    if "reverse" in said and not said.keys() >= {"mode", "return_mode"}:  # or else it is the modes that change places
        said = {"origin": old.destination, "destination": old.origin} | said
    if "keeps_return" in said and old.return_date:
        said = said | {"return_date": day_after(old.return_date, (0, 0), today)}
    said = _with_the_return_moved(old, _in_another_month(old, _in_the_right_role(old, said, today), today))
    if "shift" in said and isinstance(day := said.get("depart_date"), Day):
        is_told_twice = old.depart_date and _falls_on(day, old.depart_date + span(said["shift"]), today)
        only_explains = old.depart_date and said["shift"] > (0, 0) and "is_from_the_day_named" not in said
        said = said if is_told_twice or only_explains else _counted_from_its_day(said)
    elif "shift" in said and old.depart_date:
        said = {"depart_date": day_after(old.depart_date, said["shift"], today)} | said
    if "time_shift" in said:
        minutes, slot = said["time_shift"]
        said = _at_another_hour(old, minutes, slot, today) | said
    if "ruled_out" in said:
        said = _lifting_the_refused(old, said, today)
    if "return_shift" in said and old.return_date:
        said = {"return_date": day_after(old.return_date, said["return_shift"], today)} | said
    return said


def _counted_from_its_day(said: Slots) -> Slots:
    """The day that is named is that of an event, as in "it is on the 17th, and I go two days before"."""
    days, months = said["shift"]
    return said | {"depart_date": Offset(days, months, said["depart_date"])}


def _in_the_right_role(old: Trip, said: Slots, today: date) -> Slots:
    """In "the 21st, not the 20th" the new day is for whichever end of the trip was on the old one."""
    refused = [day for day in said.get("ruled_out", ()) if isinstance(day, Day)]
    given = [slot for slot in _DATES if slot in said]
    if len(refused) != 1 or len(given) != 1:
        return said
    held = [slot for slot in _DATES if (day := getattr(old, slot)) and _falls_on(refused[0], day, today)]
    if not held or given[0] in held:
        return said
    return {held[0] if slot == given[0] else slot: value for slot, value in said.items()}


def _in_another_month(old: Trip, said: Slots, today: date) -> Slots:
    """The same dates in the nearest month of that name which is still to come."""
    if "month" not in said or not old.depart_date or old.depart_by:
        return said
    months = (said["month"] - old.depart_date.month + 5) % 12 - 5
    months += 12 * (old.depart_date + span((0, months)) < today)
    return dict.fromkeys(("shift", "return_shift") if old.return_date else ("shift",), (0, months)) | said


def _with_the_return_moved(old: Trip, said: Slots) -> Slots:
    """The stay is as long as it was, if the user says so or the departure would otherwise pass the return."""
    if not (old.depart_date and old.return_date) or old.onward or not said.keys().isdisjoint(_OF_THE_STAY):
        return said
    passes = "shift" in said and old.depart_date + span(said["shift"]) >= old.return_date
    if passes or "keeps_stay" in said or ("shift" in said and said.get("round_trip")):
        return said | {"stay": ((old.return_date - old.depart_date).days, 0)}
    return said


def _at_another_hour(old: Trip, minutes: int, named: str | None, today: date) -> Slots:
    """Unless one is named, it moves the time that was last spoken of. An open end of a window stays open."""
    slots = (named,) if named else TIME_SLOTS
    held = sorted((slot for slot in slots if getattr(old, slot)), key=lambda slot: slot not in old.changed)
    if not held:
        return {}
    slot, (start, end) = held[0], getattr(old, held[0])
    first, last = (Clock((at + minutes) % MIDNIGHT, True) for at in (start, end))
    days_on = ((start or end) + minutes) // MIDNIGHT
    if start != end:
        window = Hours("between", first if start else None, last if end != LAST_MINUTE else None)
        return {} if days_on else {slot: window}
    if not days_on:
        return {slot: Hours("at", first)}
    day = getattr(old, date_slot(slot))
    return {slot: Hours("at", first), date_slot(slot): day_after(day, (days_on, 0), today)} if day else {}


def _lifting_the_refused(old: Trip, said: Slots, today: date) -> Slots:
    """What is ruled out no longer stands in the trip, and an alternative to it takes its place."""
    lifted, refused, instead = list(said.get("lifted", ())), list(said["ruled_out"]), dict[str, Any]()
    leaves = None if old.depart_by else old.depart_date
    replaced = [day for slot in _DATES if slot in said and (day := getattr(old, slot))]
    for value in said["ruled_out"]:
        if isinstance(value, Day) and leaves and _falls_on(value, leaves, today):
            if "depart_date" not in said:  # another day is sought near the one that it replaces
                lifted.append("depart_date")
            refused.remove(value)
        elif isinstance(value, Day) and any(_falls_on(value, day, today) for day in replaced):
            refused.remove(value)
        elif isinstance(value, Hours) and value.part == old.depart_time:
            lifted.append("depart_time")
        elif isinstance(value, Cabin) and value.name == old.cabin:
            lifted.append("cabin")
    for slot in ("mode", "via", *ENDS):
        options = old.offered(slot)
        if (kept := [option for option in options if option not in refused]) and kept != options:
            instead[slot] = OneOf(tuple(kept))
        elif not kept and slot not in ENDS:
            lifted.append(slot)
    return instead | said | {"ruled_out": tuple(refused), "lifted": tuple(lifted)}


def following_changes(trip: Trip, old: Trip) -> Trip:
    """The arrival and the onward legs follow a change to the first leg, unless they were changed too."""
    onward = list(trip.onward)
    if onward and onward[0].origin == old.destination:
        onward[0] = replace(onward[0], origin=trip.destination)
    if (leaves := trip.depart_date) and old.depart_date and (shift := leaves - old.depart_date):
        if trip.arrive_date and "arrive_date" not in trip.changed:
            trip = replace(trip, arrive_date=trip.arrive_date + shift)
        days = [part.day for part in onward]
        if any(day and day < leaves for day in days):
            onward = [
                replace(part, **{slot: day + shift for slot in DAY_SLOTS if (day := getattr(part, slot))})
                for part in onward
            ]
    return replace(trip, onward=tuple(onward))


def _falls_on(said: Day, day: date, today: date) -> bool:
    try:
        return any(found.first == day for found in said.instead_of(day, today) or said.days(today, today))
    except NoSuchDay:
        return False


def standing_alone(said: Slots, context: Context, *, goes_on: bool) -> Slots:
    """Spells out what refers to another part of the same message, or to home."""
    if "shift" in said and isinstance(said.get("depart_date"), Day) and (said["shift"] < (0, 0) or not goes_on):
        said = _counted_from_its_day(said)
    elif "shift" in said:
        said["stay"] = said["shift"]
    if "there_and_back" in said and said.keys().isdisjoint(("depart_date", "arrive_date", "stay")):
        said["depart_date"] = said["return_date"]  # "to Leeds and back on Friday"
    goes_home = getattr(said.get("destination"), "key", None) == context.settings.places.get(HOME, "")
    if goes_home and "origin" in said and "depart_date" not in said:
        said["return_from"] = said.pop("origin")
        del said["destination"]
    if "return_from" in said and "destination" in said and "origin" not in said and "return_date" not in said:
        said["origin"] = said.pop("return_from")  # with no way out there is no way back
    if "return_from" in said and not any(end in said for end in ENDS):  # the way home is the whole trip
        said = {_AS_THE_WAY_OUT.get(slot, slot): value for slot, value in said.items() if slot != "round_trip"}
        said["destination"] = said.pop("return_to", home_of(context) or UnknownPlace(HOME))
    return said


def given_a_direction(look_up: Trip, said: Slots, context: Context) -> Slots:
    """A distance has no direction. A plan that follows one starts at its far end if it says so, or home is there."""
    if not (look_up.origin and look_up.destination) or look_up.onward:
        return said
    ends = {end: said[end] for end in ENDS if end in said}
    turned = {"origin": look_up.destination, "destination": look_up.origin}
    is_turned = ends.items() <= turned.items() if ends else look_up.destination.key == context.settings.places.get(HOME)
    return turned | said if is_turned else said


def is_the_way_back(said: Slots, old: Trip) -> bool:
    reverse = (said.get("origin"), said.get("destination")) == (old.destination, old.origin)
    return reverse and None not in (old.origin, old.destination) and bool(said.get("round_trip"))
