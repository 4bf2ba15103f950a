"""Sorts what a message said into slots to fill, edits to make and a question to answer."""

from typing import NamedTuple

from msgspec.structs import replace

from assistant import SATURDAY, Context, Day, Offset, Weekday
from domains.places import HOME
from domains.travel import edits
from domains.travel.edits import OUTINGS, Ask, Edit, UnknownPlace, Visit
from domains.travel.itinerary import Itinerary
from domains.travel.places import SOMEWHERE
from domains.travel.request import Request
from domains.travel.resolution.addressing import about_the_trip
from domains.travel.resolution.replacing import as_one_change
from domains.travel.resolution.routes import as_parts
from domains.travel.saved import opened
from domains.travel.trip import ENDS, FIGURES, Slots, Trip
from domains.travel.wording import is_only_naming
from kb.world.globe import Place

_OF_ANY_TRIP = (
    "arrival",
    "departure",
    "night stop",
    "sights",
    "map",
    "nonstop",
    ".ics",
    ".csv",
    ".txt",
    "save",
    "legs",
)
_OF_IDEAS = ("wants_ideas", "outing", "scenery")


class Message(NamedTuple):
    parts: list[Slots]
    edits: tuple[Edit, ...] = ()
    ask: Ask | None = None
    trip: Trip | None = None  # the one that it is plainly about, whatever was talked of last


def spelt_out(request: Request, context: Context) -> Message | None:
    """None where the phrases make no sense together."""
    parts = list(map(dict, request.parts))
    held: Trip | None = context.previous.get("travel")
    held = None if held is None or is_only_naming(held) else held
    for slot in ("ask", "edits"):  # wherever they stand, they are about the whole
        for part in parts[1:]:
            if slot in part:
                parts[0][slot] = part.pop(slot) if slot == "ask" else parts[0].get(slot, ()) + part.pop(slot)
    said, ask = parts[0], parts[0].get("ask")
    if any("trip_with" in part for part in parts[1:]):
        return None
    if place := said.pop("trip_with", None):  # "the Denver trip" is one that has been talked of
        if not held or place.name not in (stop.name for stop in Itinerary(held).stops if stop.place):
            return None
        return _sorted([about_the_trip(said, held) or said, *parts[1:]], held, held, context)
    if held and "total" in said and said.keys() <= {"total", "travel", "unit"}:  # "and in total?"
        last = held.question.about if held.question else held.request
        said["request"] = "distance" if "unit" in said else last if last in FIGURES else "duration"
    if held and held.question and held.question.about == "distance" and said.keys() == {"unit"}:  # "in miles"
        said["ask"] = held.question
        return _sorted(parts, held, held, context)
    if said.keys() == {"named", *ENDS} and request.roles_guessed:
        return None  # a bare name after "I live in Paris" says which Paris, and is no destination
    if said.pop("somewhere", None):
        said.setdefault("destination", UnknownPlace(SOMEWHERE))
    if ask and ask.about == "home" and said.keys() - {"ask", "travel"}:  # beside a trip or a new home it is a remark
        ask = None
        del said["ask"]
    if ask and ask.about in ("list", "delete", "home"):
        return Message([{}], ask=ask, trip=held) if said.keys() <= {"ask", "travel"} else None
    if ask and ask.about == "open":
        if (held := opened(ask.name, context)) is None:
            return Message([{}], ask=Ask("unreadable", name=ask.name), trip=context.previous.get("travel"))
        del said["ask"]
        if said.keys() <= {"travel"}:
            return Message([{}], ask=ask, trip=held)
        return _sorted([about_the_trip(said, held) or said, *parts[1:]], held, held, context)
    if not said.keys().isdisjoint(_OF_IDEAS) or (held and held.question and held.question.about in OUTINGS):
        return _about_an_outing(parts, held, context)
    if held and (held.origin or held.destination) and len(parts) == 1:
        is_new = request.planned and not request.corrects and all(end in said for end in ENDS) and not held.onward
        if not is_new and (joined := as_one_change(said, held, request)) is not None:
            parts = [said := joined]
        if (
            not is_new
            and "position" not in said
            and (found := about_the_trip(said, held) or _a_further_stop(said, held, request)) is not None
        ):
            return _sorted([found], held, held, context)
    return _sorted(parts, None, held, context)


def _a_further_stop(said: Slots, held: Trip, request: Request) -> Slots | None:
    """In a trip of several stops a new place is added, since nothing says which stop it would replace."""
    place, start = said.get("destination"), said.get("origin")
    if (
        held.onward
        and held.roles_guessed
        and isinstance(start, Place)
        and not (place or request.corrects or "route" in said)
    ):
        rest = {slot: value for slot, value in said.items() if slot != "origin"}  # the old first place becomes a stop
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
    changes, ask = parts[0].pop("edits", ()), parts[0].pop("ask", None)
    is_total = True in [part.pop("total", None) for part in parts]
    if any(not part.keys().isdisjoint(("at", "leg", "position", *_OF_IDEAS, "somewhere")) for part in parts):
        return None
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
    if len(listed) > 1 and "origin" not in listed[0] and "origin" in listed[1] and not held:
        return None  # a trip is told from its start
    if trip is None and (changes or ask):
        if "destination" not in listed[0] or (ask and ask.about not in _OF_ANY_TRIP):
            return None
        if ask and "origin" not in listed[0] and not context.settings.places.get(HOME) and len(listed) == 1:
            return None
        if ask == Ask("nonstop"):
            listed[0] = {"mode": "air", "max_stops": 0} | listed[0]
    if is_total and not ask and (figure := listed[0].get("request")) in FIGURES:
        ask = Ask(figure, tuple(range(len(listed) + 1)), "total")
    return Message(listed, changes, ask, trip)


def _about_an_outing(parts: list[Slots], held: Trip | None, context: Context) -> Message | None:
    """A request for places to go to, or what follows one: where from, of what kind, or the choice."""
    said = parts[0]
    asked = held.question if held and held.question and held.question.about in OUTINGS else None
    wants_ideas, outing, scenery = (said.pop(slot, None) for slot in _OF_IDEAS)
    if "destination" in said or "route" in said or "ask" in said or "edits" in said:
        if wants_ideas or outing or scenery:
            return None
        return _sorted(parts, held if "origin" not in said else None, held, context)
    if wants_ideas and isinstance(day := said.get("depart_date"), Day) and "stay" not in said:
        outing = outing or OUTINGS[day.is_span]  # "next weekend", or "on Sunday"
        said["depart_date"] = Offset(0, 0, day)
    if not (asked or (wants_ideas and (outing or "stay" in said)) or (outing and "origin" in said)):
        return None
    stay = said.pop("stay", None)
    about = outing or (
        OUTINGS[stay > (1, 0) or "depart_date" in said] if stay else asked.about if asked else OUTINGS[1]
    )
    if about == "weekend away" and (outing or stay):
        said.setdefault("depart_date", Weekday(SATURDAY))
    if outing or stay:
        said["stay"] = stay or (int(about == "weekend away"), 0)
    if not asked and "origin" not in said and (key := context.settings.places.get(HOME)):
        said |= zip(["origin"], context.kb.things([key]), strict=False)
    if len(parts) > 1 or not said.keys().isdisjoint(("at", "leg", "position", "total")):
        return None
    return Message(
        [said], ask=Ask(about, name=scenery or (asked.name if asked else "")), trip=held if asked else Trip()
    )
