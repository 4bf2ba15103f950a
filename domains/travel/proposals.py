"""What the learned reader is told of an edit to a trip, and the edits that its tags then stand for.

A proposal that is a looser reading of its tag has only a share of the tag's chance, so that a rule's phrase beats it.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Literal

from assistant import LAST_MINUTE, Context, Fill, Hours, Pieces, fill, words
from domains.places import holds, places_named, straight_km
from domains.travel import edits
from domains.travel.itinerary import Itinerary
from domains.travel.lengths import VAGUE
from domains.travel.phrases.editing import additions
from domains.travel.phrases.party import MAX_PASSENGERS
from domains.travel.phrases.questions import QUESTIONS
from domains.travel.phrases.ways import CABINS, MODES, PREFERENCES, REQUESTS
from domains.travel.places import MAX_NAMESAKES, NOT_PLACES, can_be_an_end
from domains.travel.trip import ENDS, FIGURES, TIME_SLOTS, Trip
from kb.query.spelling import name_key
from kb.world.globe import Place

MAX_SHIFT = 14  # days
MAX_PARTY, MAX_STEP = 12, 3  # the reader has tags for parties, and for changes to them, up to these
MAX_REFERENTS = 3
_VALUES = {"mode": MODES, "cabin": CABINS, "prefer": PREFERENCES, "request": REQUESTS, "round_trip": (True, False)}
_SHIFTS = {"depart_date": "shift", "return_date": "return_shift"}
_WISHES = ("airlines", "avoid_airlines", "cabin", "max_stops", "max_price", "prefer", "via", *TIME_SLOTS)
_JOINING, _LEAVING = words("more another add extra joining"), words("fewer less minus down dropped cancelled bailed")
_UP_OR_DOWN = words("up down grown grew risen increased shrunk fallen dropped")
_OF_A_FILE = words("export csv spreadsheet ics")
_DIRECTIONS = {1: words("later after next following"), -1: words("earlier sooner before previous prior")}
_UNDER_A_DAY = words("hour hours hrs minutes mins")
_SAME_DAY = words("same sameday")
_OPENING = words("prefix start starting starts begin beginning front first kick open opening prepend")
# In minutes. The tags are named by these figures.
_PARTS_OF_THE_DAY = ((300, 720), (300, 540), (720, 1080), (1080, 1320), (1200, LAST_MINUTE))


def tags(trip: Trip, before: Trip | None) -> Iterator[str]:
    old = before or Trip()
    if ask := trip.question:
        yield from (f"asks {ask.about}", *["asks total"] * (len(ask.legs) > 1))
        yield from (f"asks of leg {leg}" for leg in ask.legs if len(ask.legs) == 1 and trip.onward)
    for slot in _SHIFTS:
        if (day := getattr(trip, slot)) and (was := getattr(old, slot)) and 0 < abs((day - was).days) <= MAX_SHIFT:
            yield f"~{slot}{(day - was).days:+}"
    if trip.return_date and trip.return_date != old.return_date and trip.depart_date:
        yield f"~stay of {(trip.return_date - trip.depart_date).days}"
    for slot in TIME_SLOTS:
        if (window := getattr(trip, slot)) != getattr(old, slot) and window in _PARTS_OF_THE_DAY:
            yield f"~{slot}={window}"
    stops, were = _stops(trip), _stops(old)
    if len(were) > 1 and stops != were:
        is_reversed = stops == were[::-1]
        yield "stops reversed" if is_reversed else f"stops {max(-1, min(1, len(stops) - len(were))):+}"


def proposals(pieces: Pieces, context: Context) -> Iterator[tuple[Fill, float]]:
    chance = pieces.chance
    old: Trip = context.previous.get("travel") or Trip()
    for slot, values in _VALUES.items():
        yield from ((fill(**{slot: value}), chance(f"{slot}={value}")) for value in values)
    yield from ((fill(max_stops=count), chance(f"~max_stops={count}")) for count in range(3))
    yield from _party(pieces, old.passengers or 0)
    yield from (
        (fill(lifted=(slot,)), chance(f"no {slot}")) for slot in _WISHES if getattr(old, slot) not in (None, ())
    )
    yield from _days_and_hours(pieces, old)
    if not pieces.says(_OF_A_FILE):  # the reader takes the wish for a file for a question
        yield from ((fill(ask=edits.Ask(about)), chance(f"asks {about}")) for about in QUESTIONS if about[0] != ".")
    yield from ((fill(request=figure), chance(f"asks {figure}")) for figure in FIGURES)
    yield fill(total=True), chance("asks total")
    yield fill(edits=(edits.Reverse(),)), chance("stops reversed")
    yield from ((fill(leg=leg), chance(f"asks of leg {leg}")) for leg in range(len(old.onward) + 1) if old.onward)
    yield from _airlines(pieces, old)
    spoken_of = _places_spoken_of(context, chance)
    yield from _ends_spoken_of(spoken_of, chance)
    yield from _stop_edits(pieces, _stops(old), spoken_of, context)


def _party(pieces: Pieces, before: int) -> Iterator[tuple[Fill, float]]:
    """The reader is poor at counting, so the people whom it points to are counted here."""
    named = [each for each in pieces.in_order("People") if each.parts > 1 or not each.has_the_speaker]
    numbers, is_of_the_party = pieces.in_order("Heads"), pieces.chance("passengers")
    if pieces.in_order("Hosts") and not (pieces.in_order("People") or numbers):
        return
    heard = {count: pieces.chance(f"~passengers={count}") for count in range(1, MAX_PARTY + 1)}
    is_a_step = pieces.says(_JOINING | _LEAVING) or (pieces.says(_UP_OR_DOWN) and pieces.says(("by",)))
    if any(each.parts > 1 or each.is_counted for each in named) or (before and is_a_step):
        heard = {}
    elif numbers:
        heard = {count: heard.get(count, 0) for count in numbers}
    for each in (each for each in named if each.parts > 1 or each.is_counted):
        heard[each.heads + (each.are_relations and not each.has_the_speaker)] = 0.7 * is_of_the_party
    changes = {*numbers, *(each.heads for each in named)} or {1}
    for sign, cues in ((1, _JOINING), (-1, _LEAVING)) if before else ():
        moves = sum(pieces.chance(f"~passengers{sign * count:+}") for count in range(1, MAX_STEP + 1))
        chance = min(1.0, moves + 0.3 * is_of_the_party * (0.1 + pieces.says(cues)))
        heard |= {count: max(chance, heard.get(count, 0)) for count in (before + sign * each for each in changes)}
    yield from ((fill(passengers=count), chance) for count, chance in heard.items() if 0 < count < MAX_PASSENGERS)


def _days_and_hours(pieces: Pieces, old: Trip) -> Iterator[tuple[Fill, float]]:
    """Where a length of time, a day or an hour is said, the reader tells only what it is for."""
    lengths = [days for days, months in pieces.in_order("Period") if not months]
    is_left_open = not (lengths or pieces.in_order("Day"))
    lengths = [] if pieces.says(VAGUE) else lengths  # the "days" of "a few days" is not one day
    for slot, shift in ((slot, shift) for slot, shift in _SHIFTS.items() if getattr(old, slot)):
        for sign in [sign for sign, cues in _DIRECTIONS.items() if pieces.says(cues)] or _DIRECTIONS:
            heard = {count: pieces.chance(f"~{slot}{sign * count:+}") for count in range(1, MAX_SHIFT + 1)}
            if not is_left_open or pieces.says(_UNDER_A_DAY):
                heard = dict.fromkeys(lengths, min(1.0, sum(heard.values())))
            yield from ((fill(**{shift: (sign * count, 0)}), chance) for count, chance in heard.items())
    stays = {count: pieces.chance(f"~stay of {count}") for count in (0, 1, 7, 14)}
    if pieces.says(_SAME_DAY):
        stays = {0: min(1.0, stays[0] + stays[1])}
    elif not is_left_open:
        stays = dict.fromkeys(lengths, min(1.0, sum(stays.values())))
    yield from ((fill(stay=(count, 0)), chance) for count, chance in stays.items())
    for slot in () if pieces.in_order("Hours") else TIME_SLOTS:
        yield from ((fill(**{slot: Hours(part=part)}), pieces.chance(f"~{slot}={part}")) for part in _PARTS_OF_THE_DAY)


def _airlines(pieces: Pieces, old: Trip) -> Iterator[tuple[Fill, float]]:
    """One that is named may be wanted or shunned, even in a remark. "Not them" shuns the one that the trip has."""
    named = tuple(it for it in pieces.anchors("Name") if it.kind == "airline")[:1]
    yield from [(fill(airlines=named), 0.8 * pieces.chance("airlines"))] * bool(named)
    if shunned := named or old.airlines:
        yield fill(avoid_airlines=shunned), 0.8 * pieces.chance("avoid_airlines")


def _stop_edits(
    pieces: Pieces, stops: list[Place], spoken_of: list[tuple[Place, float]], context: Context
) -> Iterator[tuple[Fill, float]]:
    """The places that are named or pointed at, as a route or as a change to one."""
    places = [it for it in pieces.in_order("Name") if isinstance(it, Place) and it.kind not in NOT_PLACES]
    if len(places) > 2:
        route = tuple(_listed(it, "to" if at else "from", context) for at, it in enumerate(places))
        yield fill(route=route), pieces.chance("onward") * (1 - pieces.chance("edit"))
    if len(stops) < 2:
        return
    old = [edits.Visit(it) for it in places if it in stops]
    new = [_listed(it, "", context) for it in places if it not in stops]
    if not places and len(stops) > 2:
        # An ordinal leaves open only whether the start is counted.
        counted = [it for nth in pieces.in_order("Ordinal") for it in stops[max(1, nth - 1) : nth + 1]]
        for stop in reversed(counted or stops[1:]):
            yield fill(edits=(edits.Drop(edits.Visit(stop)),)), pieces.chance("stops -1") / 4
    if new:
        yield from _bringing_in(pieces, new, old, stops)
        return
    if old:
        yield fill(edits=tuple(map(edits.Drop, old))), pieces.chance("stops -1")
    if len(old) == 2:
        yield fill(edits=(edits.Replace(*old),)), pieces.chance("stops +0")
    for place, likelihood in (each for each in spoken_of if each[0] not in stops):
        found = _bringing_in(pieces, [edits.Visit(place)], old, stops)
        yield from ((proposed, chance * likelihood) for proposed, chance in found)


def _bringing_in(
    pieces: Pieces, new: list[edits.Visit], old: list[edits.Visit], stops: list[Place]
) -> Iterator[tuple[Fill, float]]:
    """New places are passed or added, or one takes the place of a stop. `old` are the stops that are named."""
    if len(new) == 1 and isinstance(place := new[0].place, Place):
        if len(stops) == 2:
            yield fill(via=place), 0.8 * pieces.chance("via")
        if len(old) == 1:
            yield fill(edits=(edits.Replace(*old, *new),)), pieces.chance("stops +0")
        elif not old and len(stops) > 2:
            nearest = min(stops, key=lambda it: straight_km(it, place))
            yield fill(edits=(edits.Replace(edits.Visit(nearest), *new),)), 0.6 * pieces.chance("stops +0")
    beside: list[edits.Position | None] = [edits.Position(side, it) for it in old[:1] for side in ("after", "before")]
    for position in beside or [None, edits.Position("last")]:
        yield fill(edits=additions(tuple(new), position)), 0.6 * pieces.chance("stops +1")
    if pieces.says(_OPENING) and all(each.place == stops[0] for each in old):
        yield fill(edits=additions(tuple(new), edits.Position("start"))), 0.5 * pieces.chance("stops +1")


def _listed(place: Place, link: Literal["", "from", "to"], context: Context) -> edits.Visit:
    """With the towns of its name, among which the other stops decide."""
    bearers = places_named(name_key(place.name), context)
    towns = [it for it in bearers if it.kind == place.kind == "city"][:MAX_NAMESAKES]
    return edits.Visit(place, edits.Bearers(towns if towns[1:] and place in towns else ()), link)


def _places_spoken_of(context: Context, chance: Callable[[str], float]) -> list[tuple[Place, float]]:
    """Those that may be meant but are not named, as in a bare "how far?", the likeliest first."""
    places = [(each.value, chance(tag)) for tag, each in context.tagged_referents() if can_be_an_end(each.value)]
    places = [each for each in places if not any(holds(each[0], it) and p > each[1] / 2 for it, p in places)]
    return sorted(places, key=lambda each: each[1], reverse=True)[:MAX_REFERENTS]


def _ends_spoken_of(places: list[tuple[Place, float]], chance: Callable[[str], float]) -> Iterator[tuple[Fill, float]]:
    for place, likelihood in places:
        yield from ((fill(**{end: place}), likelihood * chance(end) * 0.99**at) for at, end in enumerate(ENDS[::-1]))
    for (later, one), (earlier, other) in combinations(places, 2):
        yield fill(origin=earlier, destination=later), min(one, other, *map(chance, ENDS))


def _stops(trip: Trip) -> list[Place]:
    stops = Itinerary(trip).stop_places
    return stops[:-1] if trip.returns and len(stops) > 2 else stops
