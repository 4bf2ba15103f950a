"""Features that tell the model how much sense a trip makes."""

import math
from collections.abc import Iterator

from assistant import MISFIT, REMOTE, UNLIKELY, Context, Feature
from domains.places import are_nested, holds, straight_km
from domains.travel.places import SHORTEST_FLIGHT_KM, is_overseas
from domains.travel.trip import DAY_SLOTS, ENDS, FIGURES, TIME_SLOTS, Slots, Trip
from kb.world.globe import Place, km_between

WIDER = "goes to what lies round a town just spoken of"
NESTED, COACH = "one end holds the other", "economy class over land"
CORRECTS_THE_LAST, PASSES_THE_RETURN = "changes only what was last changed", "leaves after the day of the return"
ANOTHER_WAY_HOME, NOTHING_NEW = "comes home by another mode", "trip goes on: nothing new"
CLASH, NAMESAKE_REPLACED = "slots clash", "replaces a namesake"
PRIORS = {
    NOTHING_NEW: -2.0,
    CORRECTS_THE_LAST: 1.0,
    PASSES_THE_RETURN: -1.5,
    ANOTHER_WAY_HOME: 2.0,
    CLASH: -4.0,
    NESTED: -4.0,
    WIDER: -4.0,
    COACH: -3.0,
    NAMESAKE_REPLACED: 5.0,
}

ISLAND_KM = 700  # how far an island or a region may reach from its middle
USUAL_PARTY = 4
SMALL_TOWN = 5.3  # in fame
USUAL_KM = {"car": 400, "bus": 400, "train": 400, "boat": 1500, "bike": 200, "walk": 50, "taxi": 100, "transit": 100}


def message_features(said: Slots, old: Trip | None, context: Context) -> list[Feature]:
    """How much like a travel request the message is as a whole."""
    signs: list[str] = [slot for slot in ("mode", "origin", "destination") if slot in said]
    signs += ["travel"] if "mode" not in said and ("travel" in said or "request" in said) else []
    notes: list[Feature] = [WIDER] if _is_around_a_town(said.get("destination"), context) else []
    if old is None:
        only_returns = "return_date" in said and said.keys().isdisjoint(("return_from", "depart_date", "arrive_date"))
        return [
            f"new trip: {' '.join(signs)}",
            *[UNLIKELY] * only_returns,
            *notes,
            *(f"new trip with {slot}" for slot in said),
        ]
    state = "after an answer" if context.asked is None else f"asked, answered {context.asked in said}"
    notes.append(f"trip goes on: {state}")
    if old.request in FIGURES:  # a figure that was looked up, which plans are seldom added to
        notes += [f"a look-up goes on with {slot}" for slot in said]
    if {"return_date", "depart_date"} & old.changed == {"return_date"}:
        notes += [f"{slot} after talk of the return" for slot in said if slot in (*TIME_SLOTS, *DAY_SLOTS)]
    if len(said) == 1 and len(old.changed) <= 2 and said.keys() <= old.changed - set(ENDS):
        notes.append(CORRECTS_THE_LAST)
    if old.destination and said.get("return_mode") not in (None, old.mode) and "mode" not in said:
        notes.append(ANOTHER_WAY_HOME)
    if isinstance(count := said.get("passengers"), int) and count > 2 * (old.passengers or USUAL_PARTY):
        notes.append("the party grows by a leap")
    for slot, value in said.items():
        if isinstance(before := getattr(old, slot, None), Place) and isinstance(value, Place) and before != value:
            notes.append(NAMESAKE_REPLACED if before.name == value.name else f"replaces {slot}, {state}")
        elif before is not None and slot in (*DAY_SLOTS, *TIME_SLOTS):
            notes.append(f"replaces {slot}, {state}")
    return notes


def _is_around_a_town(place: object, context: Context) -> bool:
    """Whether it is the country, island or airport of a town just spoken of. People mean to go to the town."""
    ages = {each.value: each.age for each in context.referents if isinstance(each.value, Place)}
    if not isinstance(place, Place) or place not in ages:
        return False
    return any(
        holds(place, town)
        or (place.kind == "airport" and place.name.startswith(town.name))
        or (place.kind in ("island", "region") and 0 < straight_km(place, town) < ISLAND_KM)
        for town, age in ages.items()
        if town.kind == "city" and age <= ages[place] + 1
    )


def trip_features(trip: Trip, said: Slots) -> Iterator[Feature]:
    if "origin" in said and said["origin"] == said.get("destination"):
        yield CLASH
    if "via" in said and trip.via and trip.via in (trip.origin, trip.destination):
        yield CLASH
    if trip.origin and trip.destination and are_nested(trip.origin, trip.destination):
        yield NESTED
    if trip.cabin == "economy" and "cabin" in said and trip.mode not in (None, "air"):
        yield COACH
    if not trip.day and any(part.depart_date for part in trip.onward):
        yield UNLIKELY  # a day was more likely given to the wrong leg
    if trip.origin and trip.destination and (km := km_between(trip.origin, trip.destination)) is not None:
        whole = sum(straight_km(trip.via, end) for end in (trip.origin, trip.destination)) if trip.via else km
        yield REMOTE, math.log10(whole + 1)
        if whole > (usual := USUAL_KM.get(trip.mode or "", math.inf)):
            yield MISFIT, math.log10(whole / usual)
        if trip.mode in USUAL_KM and trip.mode != "boat" and is_overseas(trip.origin, trip.destination):
            yield MISFIT, 1.0
        if trip.mode == "air" and km < SHORTEST_FLIGHT_KM and min(trip.origin.fame, trip.destination.fame) < SMALL_TOWN:
            yield MISFIT, 0.5  # nobody flies to a small town near by, so a namesake is meant
        countries = {end.country or end.id for end in (trip.origin, trip.destination)}
        yield f"ends in one country: {len(countries) == 1}"
