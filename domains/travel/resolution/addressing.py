"""Works out which leg or stop of the trip in hand a message is about, and so what it edits or asks."""

from typing import Any

from msgspec.structs import replace

from domains.travel import edits
from domains.travel.edits import Ask, Edit, Visit, Visits
from domains.travel.itinerary import LEG_SLOTS, Itinerary
from domains.travel.trip import ENDS, FIGURES, Slots, Trip, without
from kb.world.globe import Place

_POINTERS = (*ENDS, "leg", "return_from", "return_to", "at")
_OF_THE_WAY_HOME = ("return_from", "return_to")
_IDLE = frozenset({"travel", "unit", "total", "round_trip", "request", "mode", "goes_on", *_POINTERS})


def legs_meant(said: Slots, plan: Itinerary) -> tuple[int, ...] | None:
    """The numbers of the legs that a message points to: none if it points to none, and None if it points elsewhere."""
    ends = plan.leg_ends
    if "leg" in said:
        return (said["leg"],)
    if "return_from" in said or "return_to" in said:
        return (edits.HOME_LEG,)
    start, end = said.get("origin"), said.get("destination") or said.get("at")
    if "at" in said and said.get("ask") == Ask("departure"):
        start, end = end, None
    starts, stops = (plan.positions(it) if isinstance(it, Place | Visit) else [] for it in (start, end))
    if start and end:
        spans = [(one, other) for one in starts for other in stops if one < other]
        if not spans:
            return None
        one, other = min(spans, key=lambda span: span[1] - span[0])
        return tuple(number for number, at in enumerate(ends) if one < at <= other) or None
    if start or end:
        found = [number for number, at in enumerate(ends) if at - 1 in starts or at in stops]
        return tuple(found[:1]) or None
    return ()


def about_the_trip(said: Slots, trip: Trip) -> Slots | None:
    """The message with what it says of particular legs turned into edits and a question.

    None where it is not plainly about this trip.
    """
    plan = Itinerary(trip)
    if trip.onward and isinstance(said.get("mode"), str) and not said.keys().isdisjoint(_OF_THE_WAY_HOME):
        return {"return_mode" if slot == "mode" else slot: it for slot, it in said.items()}
    if "total" in said and not all(end in said for end in ENDS):  # "how far is it in all" points to no one stop
        said = without(said, *ENDS)
    if said.get("ask") == Ask("time difference") and "at" in said and 0 in plan.positions(said["at"]):
        said = without(said, "at")
    if "route" in said:
        return _listed_again(said, plan, trip)
    if (legs := legs_meant(said, plan)) is None:
        return None
    rest = without(said, *_POINTERS)
    if said.get("ask") == Ask("time difference") and all(end in said for end in ENDS):
        return None  # between two named places, it is not a question about the trip
    if "ask" in said:
        return _asking(rest, said["ask"], legs, plan)
    if said.get("request") in FIGURES and said.keys() <= _IDLE and _is_a_question(said, trip, plan):
        is_total = "total" in said or (said.get("round_trip") and not legs)
        if is_total and "round_trip" in said and not plan.returns:
            return None
        rest = {slot: said[slot] for slot in ("unit", "mode") if slot in said}
        every = tuple(range(len(plan.leg_ends)))
        return _asking(rest, Ask(said["request"]), legs or every * bool(is_total), plan)
    if "leg" in said or (trip.onward and len(legs) == 1 and "goes_on" not in said and "return_from" not in said):
        return _changing(rest, legs[0], plan)
    if trip.onward and not legs:
        return _changing_the_whole(rest, plan)
    return said if "edits" in said else None


def _is_a_question(said: Slots, trip: Trip, plan: Itinerary) -> bool:
    """After "how far is it", "how long does it take" is the same look-up, and "how long by car" tries another mode."""
    if not trip.has_both_ends:
        return False
    if trip.onward or "leg" in said or "total" in said:
        return True
    modes = plan.modes
    return trip.request not in FIGURES and said.get("mode", trip.mode) in modes


def _asking(rest: Slots, ask: Ask, legs: tuple[int, ...], plan: Itinerary) -> Slots:
    """A mode in a question picks the legs that go so, if any do."""
    modes = plan.modes
    going_so = tuple(number for number, mode in enumerate(modes) if mode and mode == rest.get("mode"))
    if going_so:
        del rest["mode"]
        if len(going_so) < len(modes):
            legs = tuple(leg for leg in legs if leg in going_so or leg < 0) or legs or going_so
    elif "mode" in rest and len(modes) > 1 + plan.returns:  # a mode to try, which the trip does not take on
        ask = replace(ask, name=rest.pop("mode"))
    return without(rest, "request", "total") | {"ask": replace(ask, legs=legs)}


def _with(rest: Slots, *more: Edit) -> Slots:
    return rest | {"edits": (*more, *rest.get("edits", ()))}


def _changing(rest: Slots, leg: int, plan: Itinerary) -> Slots | None:
    if leg == edits.HOME_LEG:
        rest.pop("round_trip", None)
    if "edits" in rest:
        rest["edits"] = tuple(edits.NightBefore(leg) if it == edits.NightBefore() else it for it in rest["edits"])
    slots: dict[str, Any] = {slot: rest.pop(slot) for slot in LEG_SLOTS if slot in rest}
    if not isinstance(slots.get("mode", ""), str) or not isinstance(slots.get("via"), Place | None):
        return None
    if leg == edits.HOME_LEG and not plan.returns and slots:
        return None if "via" in slots else rest | {f"return_{slot.split('_')[-1]}": it for slot, it in slots.items()}
    more: list[Edit] = [edits.ChangeLeg(leg, frozenset(slots.items()))] if slots else []
    if "shift" in rest:
        more.append(edits.Shift(rest.pop("shift"), leg))
    if 0 <= leg < len(plan.leg_ends) and (place := plan.stops[plan.leg_ends[leg]].place):
        for slot in rest.keys() & {"stay", "return_shift"}:
            more.append(edits.Stay(Visit(place), rest.pop(slot), slot == "return_shift"))
    if more or "edits" in rest:
        return _with(rest, *more)
    return rest | {"ask": Ask("legs", (leg,))} if rest.keys() <= _IDLE else None


def _changing_the_whole(rest: Slots, plan: Itinerary) -> Slots | None:
    """What would change only the first leg of a longer trip is meant for all of it."""
    more: list[Edit] = []
    if rest.pop("reverse", None):
        more.append(edits.Reverse())
    if isinstance(rest.get("mode"), str) and rest.keys().isdisjoint(("airlines", "return_date", "return_time")):
        more.append(edits.ChangeMode(rest.pop("mode")))
    if "shift" in rest:
        more.append(edits.Shift(rest.pop("shift")))
        rest.pop("return_shift", None)
    if "stay" in rest:  # it is for the first stop that has none, or else for the last
        stops = range(1, plan.end)
        place = plan.stops[next((at for at in stops if not plan.nights(at)), stops[-1])].place
        more += [edits.Stay(Visit(place), rest.pop("stay"))] if place else []
    if isinstance(rest.get("via"), Place):
        more.append(edits.Add(Visit(rest.pop("via"))))
    if rest.get("ruled_out") and all(isinstance(it, Place) for it in rest["ruled_out"]):
        more += [edits.Drop(Visit(place)) for place in rest.pop("ruled_out")]
    return _with(rest, *more) if more or "edits" in rest else None


def _listed_again(said: Slots, plan: Itinerary, trip: Trip) -> Slots | None:
    """A list of the trip's own stops gives their order, their stays or their days. Others among them are added."""
    visits: Visits = said["route"]
    if not said.keys().isdisjoint(ENDS) or not trip.destination or trip.destination.kind == "continent":
        return None
    known = [visit for visit in visits if plan.positions(visit)]
    is_an_addition = visits[0].link in ("via", "end") or (visits[0].stay and visits[0].link in ("", "and"))
    is_another_route = visits[0].link == "from" or (visits[0].link == "then" and visits[0] not in known)
    if is_another_route or (len(known) < len(visits) and not is_an_addition):
        return None
    more: list[Edit] = []
    if len(known) > 1 and not any(visit.stay or visit.day for visit in visits):
        more.append(edits.Reorder(visits))
    for visit in visits:
        if visit not in known:
            is_last = visit.link in ("then", "end") or (visit.stay and len(visits) > 1)
            more.append(edits.Add(visit, edits.Position("last") if is_last else None))
            continue
        at = plan.positions(visit)[-1 if visit.link == "then" else 0]
        if at == 0 and visit.link in ("then", "end"):
            said = said | {"round_trip": True} | ({"return_date": visit.day} if visit.day else {})
            continue
        slots = {slot: value for slot, value in (("depart_date", visit.day), ("mode", visit.mode)) if value}
        more += [edits.Move(visit, edits.Position("last"))] * (visit.link == "end")
        if slots and at in plan.leg_ends:
            more.append(edits.ChangeLeg(plan.leg_ends.index(at), frozenset(slots.items())))
        more += [edits.Stay(visit, visit.stay)] if visit.stay else []
    return _with(without(said, "route"), *more)
