"""What the learned reader is told of an edit to a trip, and the edits that its tags then stand for."""

from collections.abc import Callable, Iterator

from assistant import LAST_MINUTE, Context, Fill, Hours, fill
from domains.travel import edits
from domains.travel.addressing import FIGURES
from domains.travel.itinerary import Itinerary
from domains.travel.phrases.party import MAX_PASSENGERS
from domains.travel.phrases.questions import QUESTIONS
from domains.travel.phrases.ways import CABINS, MODES, PREFERENCES, REQUESTS
from domains.travel.trip import ENDS, TIME_SLOTS, Trip
from kb.world.globe import Place

MAX_SHIFT = 14  # days
_VALUES = {"mode": MODES, "cabin": CABINS, "prefer": PREFERENCES, "request": REQUESTS, "round_trip": (True, False)}
_SHIFTS = {"depart_date": "shift", "return_date": "return_shift"}
_WISHES = ("airlines", "avoid_airlines", "cabin", "max_stops", "max_price", "prefer", "via", *TIME_SLOTS)
_PARTS_OF_THE_DAY = ((300, 720), (300, 540), (720, 1080), (1080, 1320), (1200, LAST_MINUTE))


def tags(trip: Trip, before: Trip | None) -> Iterator[str]:
    old = before or Trip()
    if ask := trip.question:
        yield from (f"asks {ask.about}", *["asks total"] * (len(ask.legs) > 1))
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


def proposals(chance: Callable[[str], float], context: Context) -> Iterator[tuple[Fill, float]]:
    old: Trip = context.previous.get("travel") or Trip()
    for slot, values in _VALUES.items():
        yield from ((fill(**{slot: value}), chance(f"{slot}={value}")) for value in values)
    yield from ((fill(max_stops=count), chance(f"~max_stops={count}")) for count in range(3))
    for count in range(1, min(13, MAX_PASSENGERS)):
        change = chance(f"~passengers{count - old.passengers:+}") if old.passengers else 0.0
        yield fill(passengers=count), max(chance(f"~passengers={count}"), change)
    yield from (
        (fill(lifted=(slot,)), chance(f"no {slot}")) for slot in _WISHES if getattr(old, slot) not in (None, ())
    )
    for slot, shift in _SHIFTS.items():
        days = range(-MAX_SHIFT, MAX_SHIFT + 1) if getattr(old, slot) else ()
        yield from ((fill(**{shift: (count, 0)}), chance(f"~{slot}{count:+}")) for count in days)
    yield from ((fill(stay=(count, 0)), chance(f"~stay of {count}")) for count in (0, 1, 7, 14))
    for slot in TIME_SLOTS:
        yield from ((fill(**{slot: Hours(part=part)}), chance(f"~{slot}={part}")) for part in _PARTS_OF_THE_DAY)
    yield from ((fill(ask=edits.Ask(about)), chance(f"asks {about}")) for about in QUESTIONS if about[0] != ".")
    yield from ((fill(request=figure), chance(f"asks {figure}")) for figure in FIGURES)
    yield fill(total=True), chance("asks total")
    yield fill(edits=(edits.Reverse(),)), chance("stops reversed")
    yield from _ends_spoken_of(context, chance)


def _ends_spoken_of(context: Context, chance: Callable[[str], float]) -> Iterator[tuple[Fill, float]]:
    """Places that are meant but not named, as in a bare "how far?"."""
    places = [(each.value, chance(tag)) for tag, each in context.tagged_referents() if isinstance(each.value, Place)]
    places = sorted(places, key=lambda each: each[1], reverse=True)[:3]
    for place, likelihood in places:
        yield from ((fill(**{end: place}), likelihood * chance(end) * 0.99**at) for at, end in enumerate(ENDS[::-1]))
    if len(places) > 1:
        (later, one), (earlier, other) = places[:2]
        yield fill(origin=earlier, destination=later), min(one, other, *map(chance, ENDS))


def _stops(trip: Trip) -> list[Place]:
    stops = [stop.place for stop in Itinerary(trip).stops if stop.place]
    return stops[:-1] if trip.returns and len(stops) > 2 else stops
