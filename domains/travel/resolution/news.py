"""Says what a message changed in an itinerary."""

from collections.abc import Iterator
from datetime import date

from assistant import Settings, listing, sentence
from domains.travel.itinerary import Itinerary
from domains.travel.trip import WHOLE_TRIP_SLOTS, Trip
from domains.travel.wording import MODE_NAMES, nights_words, short_day, slot_words


def news(old: Trip, new: Trip, settings: Settings) -> str:
    before, after = Itinerary(old), Itinerary(new)
    said = [*_of_stops(before, after), *_of_stays(before, after), *_of_legs(before, after, settings)]
    for slot in WHOLE_TRIP_SLOTS:
        if getattr(old, slot) != getattr(new, slot) and slot != "unit":
            now = slot_words(new, slot, settings)
            said.append(f"now {now}" if now else f"no longer {slot_words(old, slot, settings)}")
    return " ".join(map(sentence, said))


def _names(plan: Itinerary) -> list[str]:
    vias = [stop.leg.via.name for stop in plan.stops if stop.leg and stop.leg.via]
    return [*(stop.name for stop in plan.stops[: plan.end] if stop.place), *vias]


def _of_stops(before: Itinerary, after: Itinerary) -> Iterator[str]:
    old, new = _names(before), _names(after)
    gone, added = [name for name in old if name not in new], [name for name in new if name not in old]
    if gone and added:
        yield f"{listing(added)} instead of {listing(gone)}"
    elif gone:
        yield f"dropped {listing(gone)}"
    elif added:
        at = new.index(added[0])
        yield f"added {listing(added)}" + f" after {new[at - 1]}" * (len(added) == 1 and 0 < at < after.end)
    elif old != new and before.end == after.end:
        yield f"the order is now {', '.join(new)}"
    if before.returns and not after.returns:
        yield "now one way"
    elif after.returns and not before.returns:
        yield "added the way home"


def _of_stays(before: Itinerary, after: Itinerary) -> Iterator[str]:
    old = {stop.place: before.nights(at) for at, stop in enumerate(before.stops[: before.end])}
    changed = [
        f"{nights_words(nights)} in {stop.name}" + f" (was {old.get(stop.place)})" * bool(old.get(stop.place))
        for at, stop in enumerate(after.stops[: after.end])
        if (nights := after.nights(at)) is not None and nights != old.get(stop.place, 0)
    ]
    if len(changed) > 2:
        yield "the stays are set"
    elif changed:
        yield f"now {listing(changed)}"


def _of_legs(before: Itinerary, after: Itinerary, settings: Settings) -> Iterator[str]:
    """A leg is known by where it leads."""
    old = {(before.stops[at].place, at == before.end): at for at in before.leg_ends}
    moved: list[tuple[int, date]] = []
    modes: dict[str, list[str]] = {}
    times: list[str] = []
    for at in after.leg_ends:
        stop = after.stops[at]
        if (was := old.get((stop.place, at == after.end))) is None or stop.leg is None:
            continue
        if stop.leaving_day and stop.leaving_day != before.stops[was].leaving_day:
            moved.append((at, stop.leaving_day))
        if (mode := after.mode(at)) and mode != before.mode(was):
            modes.setdefault(mode, []).append(stop.name)
        for slot in ("depart_time", "arrive_time", "minutes"):
            if getattr(stop.leg, slot) not in (None, getattr(before.stops[was].leg, slot)):
                words = slot_words(Trip(**{slot: getattr(stop.leg, slot)}), slot, settings)
                times.append(f"now {words}" + f" on the leg to {stop.name}" * (len(after.leg_ends) > 1))
    for mode, names in modes.items():
        yield f"now {MODE_NAMES[mode]}" + f" to {listing(names)}" * (len(names) < len(after.leg_ends))
    if moved and [stop.place for stop in before.stops] == [stop.place for stop in after.stops]:
        at, day = moved[0]
        others = ", and later legs follow" * (len(moved) > 1)
        yield f"you now leave {after.stops[at - 1].name} on {short_day(day)}{others}"
    elif moved and moved[-1][0] == len(after.stops) - 1:
        yield f"the last leg is now on {short_day(moved[-1][1])}"
    yield from times if len(before.stops) == len(after.stops) else ()
