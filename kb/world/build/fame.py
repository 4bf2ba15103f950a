"""The last word on fame, which decides between namesakes: what only the whole picture can tell."""

from collections import defaultdict
from math import log10

from kb.world.build import tables
from kb.world.build.draft import Entry
from kb.world.build.world import ADDRESSED_BY_STATE, COUNTRY_KINDS, World

CLEAR_LEAD = 1.3  # of a thing over a namesake that nobody means; the assistant asks below about 1
NATIONAL_CAPITAL_LIFT = 0.35
AIRPORT_LIFT = 0.6  # for a town with a hub of its own; less for a smaller airport
RANK_OF_A_HUB, RANK_EXPONENT = 0.3, 0.7
LEAST_OF_A_US_STATES_LARGEST_CITY = 5.5
LEAST_OF_A_NATIONAL_CAPITAL = 5.3
LEAST_OF_A_US_STATE = 6.8
LEAST_OF_A_FAMILIAR_STATE = 5.8  # of Canada or Australia
STATES_LEAD_OVER_ITS_RIVER = 0.3
PROVINCE_DISCOUNT = 1.2  # few English speakers know a foreign province as well as a town of its size
LEAST_OF_A_TWIN = 3
MOST_GAINED_FROM_A_TWIN = 0.5

_PRECEDENCE = {"country": 5, "territory": 5, "island": 3, "landmark": 3, "city": 2, "park": 1, "state": 1}
_PRECEDENCE_OF_A_FAMILIAR_STATE = 4


def settle(world: World) -> None:
    _rank_towns(world)
    _rank_states(world)
    for row in tables.read("corrections/fame"):
        for reference in tables.items(row["places"]):
            for entry in world.towns(reference) if "/" in reference else world.places(reference):
                entry.fame = float(row["fame"])
    _separate_twins(world)
    us_states = {state.name: state for state in world.tags["us_state"]}
    for river in world.of_kind("river"):  # "Mississippi" is the state first
        if river.name in us_states:
            river.fame = min(river.fame, us_states[river.name].fame - STATES_LEAD_OVER_ITS_RIVER)


def _rank_towns(world: World) -> None:
    for capital in world.tags["national_capital"]:
        capital.fame = max(capital.fame + NATIONAL_CAPITAL_LIFT, LEAST_OF_A_NATIONAL_CAPITAL)
    for state in world.tags["us_state"]:
        for largest in world.towns_within[state][:1]:
            largest.fame = max(largest.fame, LEAST_OF_A_US_STATES_LARGEST_CITY)
    for town, rank in world.main_airport_rank.items():
        town.fame += AIRPORT_LIFT * min(1.0, rank / RANK_OF_A_HUB) ** RANK_EXPONENT


def _rank_states(world: World) -> None:
    for state in world.provinces.values():
        size = log10(world.population(state) or sum(map(world.population, world.towns_within[state])) + 1000)
        if state in world.tags["us_state"] or state in world.tags["nation"]:
            fame = max(size, LEAST_OF_A_US_STATE)
        elif state.country and state.country.key in ADDRESSED_BY_STATE:
            fame = max(size, LEAST_OF_A_FAMILIAR_STATE)
        else:
            fame = size - PROVINCE_DISCOUNT
        state.fame = max(state.fame, fame)  # a holiday region brings fame of its own


def _separate_twins(world: World) -> None:
    """Namesakes that are all but one place, like Madrid the city and the province, need no question."""
    places = [entry for entry in world.entries.values() if entry.fame > LEAST_OF_A_TWIN and entry.kind in _PRECEDENCE]
    not_only_of_towns = {name for place in places if place.kind != "city" for name in world.names(place)}
    namesakes: defaultdict[tuple[str, Entry], list[Entry]] = defaultdict(list)
    for place in places:
        if place.spelling in not_only_of_towns or place in world.other_names:
            for name in filter(not_only_of_towns.__contains__, world.names(place, "alias")):
                for country in [place.country] if place.country else _countries(world, place):
                    namesakes[name, country].append(place)
    for (name, _), twins in namesakes.items():
        if len(twins) > 1:
            leader = max(twins, key=lambda it: (_precedence(it), it.fame))
            for twin in twins:
                if _yields_to(world, twin, leader) and (twin.kind != "city" or twin.spelling == name):
                    leader.fame = max(leader.fame, min(twin.fame, leader.fame + MOST_GAINED_FROM_A_TWIN))
                    twin.fame = min(twin.fame, leader.fame - CLEAR_LEAD)


def _countries(world: World, place: Entry) -> list[Entry]:
    return [place] if place.kind in COUNTRY_KINDS else [it for it in world.linked(place, "in") if it.kind == "country"]


def _precedence(entry: Entry) -> int:
    """Which of two twins a name means."""
    if entry.kind == "state" and entry.country and entry.country.key in (*ADDRESSED_BY_STATE, "iso:GB"):
        return _PRECEDENCE_OF_A_FAMILIAR_STATE
    return _PRECEDENCE[entry.kind]


def _yields_to(world: World, twin: Entry, leader: Entry) -> bool:
    if twin.kind == leader.kind:
        return False
    if leader.kind in COUNTRY_KINDS:
        return True
    if twin.kind == "city":  # New York City is no twin of its state, nor is the town of Bali of the island
        return leader.kind == "island" and leader in world.linked(twin, "in") and leader.fame >= twin.fame
    if leader.kind == "city":  # not a village that happens to share a large province's name
        return leader.state is twin or leader.fame >= twin.fame
    return True
