"""How a message stands to the trip so far: whether it goes on with it, and what its relative phrases come to."""

from datetime import date

from assistant import Context, Day, NoSuchDay, Offset
from domains.travel.phrases.places import HOME
from domains.travel.request import LastStop, Request, UnknownPlace
from domains.travel.timing import day_after
from domains.travel.trip import ENDS, Slots, Trip
from domains.travel.wording import is_only_naming


def trip_continued(request: Request, said: Slots, context: Context) -> Trip | None:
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
    if not differing or "goes_on" in said or said.get("origin") == LastStop() or is_the_way_back(said, old):
        return old
    if all(end in said for end in ENDS):
        return old if request.corrects else None
    starts_afresh = context.unfinished != "travel" and (request.planned or "mode" in said or "request" in said)
    return None if starts_afresh and not request.corrects and "destination" in differing else old


def relative_to(old: Trip, said: Slots, today: date) -> Slots:
    """Spells out "the other way round", "a day later" and "I can't do the 25th"."""
    if "reverse" in said:
        said = {"origin": old.destination, "destination": old.origin} | said
    if "shift" in said and old.depart_date:
        said = {"depart_date": day_after(old.depart_date, said["shift"], today)} | said
    refused = [day for day in said.get("ruled_out", ()) if isinstance(day, Day)]
    if old.depart_date and not old.depart_by and any(_falls_on(day, old.depart_date, today) for day in refused):
        others = tuple(value for value in said["ruled_out"] if value not in refused)
        said = said | {"ruled_out": others, "lifted": ("depart_date", *said.get("lifted", ()))}
    if "return_shift" in said and old.return_date:
        said = {"return_date": day_after(old.return_date, said["return_shift"], today)} | said
    return said


def _falls_on(said: Day, day: date, today: date) -> bool:
    try:
        return any(found.first == day for found in said.instead_of(day, today) or said.days(today, today))
    except NoSuchDay:
        return False


def standing_alone(said: Slots, context: Context) -> Slots:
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


def is_the_way_back(said: Slots, old: Trip) -> bool:
    reverse = (said.get("origin"), said.get("destination")) == (old.destination, old.origin)
    return reverse and None not in (old.origin, old.destination) and bool(said.get("round_trip"))
