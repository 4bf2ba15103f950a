"""Sorts what a message said into slots to fill, edits to make and a question to answer."""

from typing import NamedTuple

from msgspec.structs import replace

from assistant import SATURDAY, Context, Day, Offset, Weekday
from domains.places import HOME, home_of
from domains.travel import edits
from domains.travel.edits import DAY_OUT, OUTINGS, WEEKEND_AWAY, Ask, Edit, UnknownPlace, Visit
from domains.travel.itinerary import Itinerary
from domains.travel.places import SOMEWHERE
from domains.travel.request import Request
from domains.travel.resolution.addressing import about_the_trip
from domains.travel.resolution.continuing import trip_in_hand
from domains.travel.resolution.replacing import as_one_change
from domains.travel.resolution.routes import as_parts
from domains.travel.saved import opened
from domains.travel.trip import ENDS, FIGURES, Slots, Trip, without
from kb.world.globe import Place

# What may be asked of a trip in the very message that first tells it.
_OF_A_NEW_TRIP = {"arrival", "departure", "night stop", "sights", "map", "nonstop", "legs", "save"}
_OF_A_NEW_TRIP |= {".ics", ".csv", ".txt"}
_OF_IDEAS = ("wants_ideas", "outing", "scenery")


class Message(NamedTuple):
    parts: list[Slots]
    edits: tuple[Edit, ...] = ()
    ask: Ask | None = None
    trip: Trip | None = None  # the one that it is plainly about, whatever was talked of last


def spelt_out(request: Request, context: Context) -> Message | None:
    """None where the phrases make no sense together."""
    parts, held = _gathered(request), trip_in_hand(context)
    said = parts[0]
    if any("trip_with" in part for part in parts[1:]):
        return None
    if place := said.pop("trip_with", None):  # "the Denver trip" is one that has been talked of
        is_that_trip = held and any(place.name == stop.name for stop in Itinerary(held).stop_places)
        return _about(held, parts, context) if held and is_that_trip else None
    if held and "total" in said and said.keys() <= {"total", "travel", "unit"}:  # "and in total?"
        last = held.asked or held.request
        said["request"] = "distance" if "unit" in said else last if last in FIGURES else "duration"
    if held and held.asked == "distance" and said.keys() == {"unit"}:  # "in miles"
        said["ask"] = held.question
        return _sorted(parts, held, held, context)
    if said.keys() == {"named", *ENDS} and request.roles_guessed:
        return None  # a bare name after "I live in Paris" says which Paris, and is no destination
    if said.pop("somewhere", None):
        said.setdefault("destination", UnknownPlace(SOMEWHERE))
    about = said["ask"].about if "ask" in said else ""
    if about == "home" and said.keys() - {"ask", "travel"}:  # beside a trip or a new home it is a remark
        del said["ask"]
    elif about in ("list", "delete", "home"):
        return Message([{}], ask=said["ask"], trip=held) if said.keys() <= {"ask", "travel"} else None
    elif about == "open":
        return _opening(said.pop("ask"), parts, context)
    if not said.keys().isdisjoint(_OF_IDEAS) or (held and held.asked in OUTINGS):
        return _about_an_outing(parts, held, context)
    if held and (held.origin or held.destination) and len(parts) == 1:
        is_new = request.planned and not request.corrects and all(end in said for end in ENDS) and not held.onward
        if not is_new:
            return _changing(held, said, request, context)
    return _sorted(parts, None, held, context)


def _gathered(request: Request) -> list[Slots]:
    """A question and edits are about the whole trip, so they move to the first part."""
    first, *later = map(dict, request.parts)
    for part in later:
        if "ask" in part:
            first["ask"] = part.pop("ask")
        if "edits" in part:
            first["edits"] = first.get("edits", ()) + part.pop("edits")
    return [first, *later]


def _about(trip: Trip, parts: list[Slots], context: Context) -> Message | None:
    """A message that names the trip that it is about."""
    return _sorted([about_the_trip(parts[0], trip) or parts[0], *parts[1:]], trip, trip, context)


def _opening(ask: Ask, parts: list[Slots], context: Context) -> Message | None:
    if (trip := opened(ask.name, context)) is None:
        return Message([{}], ask=Ask("unreadable", name=ask.name), trip=context.previous.get("travel"))
    return Message([{}], ask=ask, trip=trip) if parts[0].keys() <= {"travel"} else _about(trip, parts, context)


def _changing(held: Trip, said: Slots, request: Request, context: Context) -> Message | None:
    """A message of one part, which may be about the legs or stops of the trip in hand."""
    if (joined := as_one_change(said, held, request)) is not None:
        said = joined
    found = None if "position" in said else about_the_trip(said, held) or _a_further_stop(said, held, request)
    return _sorted([said], None, held, context) if found is None else _sorted([found], held, held, context)


def _a_further_stop(said: Slots, held: Trip, request: Request) -> Slots | None:
    """In a trip of several stops a new place is added, since nothing says which stop it would replace."""
    place, start = said.get("destination"), said.get("origin")
    lacks_a_start = held.onward and held.roles_guessed  # it was a bare list
    if lacks_a_start and isinstance(start, Place) and not (place or request.corrects or "route" in said):
        rest = without(said, "origin")  # the old first place becomes a stop
        return rest | {"edits": (edits.Add(Visit(start), edits.Position("start")), *rest.get("edits", ()))}
    if not held.onward or not isinstance(place, Place) or "route" in said or "goes_on" in said or "request" in said:
        return None
    if said.get("origin") == held.onward[-1].destination:
        return said | {"goes_on": True}
    if "origin" in said or (request.planned and not request.corrects) or "ruled_out" in said:
        return None
    rest = dict(said)
    visit = Visit(rest.pop("destination"), stay=rest.pop("stay", None), day=rest.pop("depart_date", None))
    visit = replace(visit, mode=rest.pop("mode")) if isinstance(rest.get("mode"), str) else visit
    return rest | {"edits": (edits.Add(visit), *rest.get("edits", ()))}


def _sorted(parts: list[Slots], trip: Trip | None, held: Trip | None, context: Context) -> Message | None:
    """`trip` is the one that the message is plainly about, if any, and `held` the one in hand."""
    changes, ask = parts[0].pop("edits", ()), parts[0].pop("ask", None)
    is_total = True in [part.pop("total", None) for part in parts]
    if any(not part.keys().isdisjoint(("at", "leg", "position", *_OF_IDEAS, "somewhere")) for part in parts):
        return None
    if (listed := _with_lists_spelt_out(parts, trip, held, context)) is None:
        return None
    if len(listed) > 1 and "origin" not in listed[0] and "origin" in listed[1] and not held:
        return None  # a trip is told from its start
    if trip is None and (changes or ask):
        if "destination" not in listed[0] or (ask and ask.about not in _OF_A_NEW_TRIP):
            return None
        if ask and "origin" not in listed[0] and not context.settings.places.get(HOME) and len(listed) == 1:
            return None
        if ask == Ask("nonstop"):
            listed[0] = {"mode": "air", "max_stops": 0} | listed[0]
    if is_total and not ask and (figure := listed[0].get("request")) in FIGURES:
        ask = Ask(figure, tuple(range(len(listed) + 1)), "total")
    return Message(listed, changes, ask, trip)


def _with_lists_spelt_out(
    parts: list[Slots], trip: Trip | None, held: Trip | None, context: Context
) -> list[Slots] | None:
    """One part for each leg."""
    is_open = held is not None and context.unfinished == "travel"
    around = [stop.place for stop in Itinerary(held).stops] if held and (is_open or trip) else []
    has_start = bool(held and is_open and (held.origin or context.asked == "destination"))
    listed: list[Slots] = []
    for part in parts:
        if "route" not in part:
            listed.append(part)
            continue
        first = part["route"][0]
        if first.link == "then" and held:
            around = [stop.place for stop in Itinerary(held).stops]
        if (spelt := as_parts(part, around, has_start=has_start or bool(listed))) is None:
            return None
        if len(parts) == len(spelt) == 1 and not (first.stay or (first.link == "then" and held)):
            return None  # two places are no list
        listed += spelt
    return listed


def _about_an_outing(parts: list[Slots], held: Trip | None, context: Context) -> Message | None:
    """A request for places to go to, or what follows one: where from, of what kind, or the choice."""
    said = parts[0]
    asked = held.question if held and held.asked in OUTINGS else None
    wants_ideas, outing, scenery = (said.pop(slot, None) for slot in _OF_IDEAS)
    if "destination" in said or "route" in said or "ask" in said or "edits" in said:
        if wants_ideas or outing or scenery:
            return None
        return _sorted(parts, held if "origin" not in said else None, held, context)
    if wants_ideas and isinstance(day := said.get("depart_date"), Day) and "stay" not in said:
        outing = outing or (WEEKEND_AWAY if day.is_span else DAY_OUT)  # "next weekend", or "on Sunday"
        said["depart_date"] = Offset(0, 0, day)
    if not (asked or (wants_ideas and (outing or "stay" in said)) or (outing and "origin" in said)):
        return None
    stay = said.pop("stay", None)
    if outing or not stay:
        about = outing or (asked.about if asked else WEEKEND_AWAY)
    else:
        about = WEEKEND_AWAY if stay > (1, 0) or "depart_date" in said else DAY_OUT
    if about == WEEKEND_AWAY and (outing or stay):
        said.setdefault("depart_date", Weekday(SATURDAY))
    if outing or stay:
        said["stay"] = stay or (int(about == WEEKEND_AWAY), 0)
    if not asked and "origin" not in said and (home := home_of(context)):
        said["origin"] = home
    if len(parts) > 1 or not said.keys().isdisjoint(("at", "leg", "position", "total")):
        return None
    return Message(
        [said], ask=Ask(about, name=scenery or (asked.name if asked else "")), trip=held if asked else Trip()
    )
