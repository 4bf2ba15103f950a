"""Edits that go by the order of the stops of the trip in hand: "swap the last two", "end it at Pisa"."""

from collections.abc import Sequence
from functools import partial

from assistant import Noted, fill, rule
from domains.scoring import plainly
from domains.travel import edits
from domains.travel.edits import Edit, Position, Visit, Visits
from domains.travel.itinerary import Itinerary
from domains.travel.phrases.editing import DROP, TRIP
from domains.travel.trip import Trip

_ENDING = "(end*|finish*|wind*|wrap*|terminate*)"
_STOP = "(one|stop|city|town|place)"
_INSTEAD = "(instead|now|rather)"


def _visits(trip: Trip) -> list[Visit]:
    return [Visit(place) for place in Itinerary(trip).places]


def _at(trip: Trip, visit: Visit) -> int | None:
    named = (visit.place, *visit.namesakes)
    return next((at for at, each in enumerate(_visits(trip)) if each.place in named), None)


def _edits(changes: Sequence[Edit], worth: float = 6) -> Noted | None:
    return plainly(fill(edits=tuple(changes)), worth) if changes else None


def _pair(trip: Trip, which: str) -> list[Visit]:
    visits = _visits(trip)
    pair = {"first": visits[:2], "middle": visits[1:-1], "last": visits[-2:], "ends": visits[:1] + visits[-1:]}[which]
    return pair if len(pair) == 2 < len(visits) else []


def _swapping(trip: Trip, which: str) -> Noted | None:
    return _edits([edits.Replace(*pair)]) if (pair := _pair(trip, which)) else None


def _between(trip: Trip, which: str) -> Noted | None:
    return plainly(Position("before", pair[1]), 8) if (pair := _pair(trip, which)) else None


def _both_ends(trip: Trip, which: str) -> Noted | None:
    pair = _pair(trip, which)
    return plainly(fill(origin=pair[0].place, destination=pair[1].place), 8) if pair else None


def _beside(step: int, trip: Trip, visit: Visit) -> Noted | None:
    at, visits = _at(trip, visit), _visits(trip)
    return plainly(visits[at + step], 5) if at is not None and at + step in range(len(visits)) else None


def _last_but_one(trip: Trip) -> Noted | None:
    return plainly(_visits(trip)[-2], 7) if trip.onward else None


def _middle(trip: Trip) -> Noted | None:
    visits = _visits(trip)
    return plainly(visits[len(visits) // 2], 5) if len(visits) % 2 and trip.onward else None


def _ending_at(trip: Trip, visit: Visit) -> Noted | None:
    at = _at(trip, visit)
    return _edits([edits.Drop(it) for it in reversed(_visits(trip)[at + 1 :])], 4) if at else None


def _starting_at(trip: Trip, visit: Visit) -> Noted | None:
    at, visits = _at(trip, visit), _visits(trip)
    return _edits([edits.Drop(it) for it in visits[:at]], 3) if at and at < len(visits) - 1 else None


def _straight(start: Visit, trip: Trip, end: Visit) -> Noted | None:
    first, last = _at(trip, start), _at(trip, end)
    return None if first is None else _edits([edits.Drop(it) for it in _visits(trip)[first + 1 : last or 0]], 10)


def _only(trip: Trip, kept: Visits) -> Noted | None:
    places = {_at(trip, visit) for visit in kept}
    if None in places or len(places) < 2:
        return None
    return _edits([edits.Drop(it) for at, it in enumerate(_visits(trip)) if at not in places])


def _only_on_the_way(trip: Trip, kept: Visits) -> Noted | None:
    visits = _visits(trip)
    is_on_the_way = all(_at(trip, visit) in range(1, len(visits) - 1) for visit in kept)
    return _only(trip, (visits[0], *kept, visits[-1])) if is_on_the_way and not kept[1:] else None


def _new_end(trip: Trip, visit: Visit) -> Noted | None:
    return _edits([edits.Replace(_visits(trip)[-1], visit)]) if trip.onward and _at(trip, visit) is None else None


def _numbered(trip: Trip, number: float) -> Position | None:
    visits = _visits(trip)
    return Position("after", visits[int(number) - 1]) if number in range(1, len(visits) + 1) else None


def _home_again(trip: Trip, visit: Visit) -> Noted | None:
    return plainly(fill(round_trip=True), 6) if trip.onward and _at(trip, visit) == 0 else None


RESHAPING = [
    *(rule("Pair", f"the {which} two [stops|cities|places|towns]", which) for which in ("first", "middle", "last")),
    rule("Pair", "the (start|first) and [the] (end|finish|last) [stops|cities|places]", "ends"),
    rule(
        "Phrase", "(swap|switch|flip|reverse|exchange) $InATrip $Pair [around|round|over]", _swapping, name="swap two"
    ),
    rule(
        "Phrase",
        f"{DROP} $InATrip $Pair",
        lambda trip, which: _edits([edits.Drop(it) for it in _pair(trip, which)]),
        name="drop two",
    ),
    rule(
        "Phrase",
        f"({_ENDING} [it|{TRIP}] [up] (in|at|with)|stop at|(no|not [go*] [any]) (further|farther) than"
        "|(only|just) [go] as far as|(nothing|nowhere) after) $InATrip $Listed [and] [[go] no (further|farther)]",
        _ending_at,
        name="ends sooner",
    ),
    rule(
        "Phrase",
        f"{DROP} (everything|all [the stops]|the rest) after $InATrip $Listed",
        _ending_at,
        name="drop the rest",
    ),
    rule(
        "Phrase",
        "(straight|direct|directly|right) from $Listed [on] to $InATrip $Listed "
        "| [from] $Listed (straight|direct|directly) [on|through] to $InATrip $Listed",
        _straight,
        name="straight on to",
    ),
    rule("Phrase", "(only|just|keep [only|just]) [do] $InATrip $Visits", _only, name="only these"),
    rule("Phrase", "(keep (only|just)|(only|just) keep) $InATrip $Visits", _only_on_the_way, name="only that stop"),
    rule("Phrase", "(start*|begin*|beginning) (at|in|from) $InATrip $Listed", _starting_at, name="starts later"),
    rule(
        "Phrase",
        f"{_ENDING} [it|{TRIP}] [up] (in|at|with) $InATrip $Stop {_INSTEAD} "
        f"| (make|have) $InATrip $Stop [as] (the|my|our) (last|final) (stop|destination|city) {_INSTEAD} "
        "| (change|switch|move) (the (end|finish|final destination)|where (i|we) (end up|finish)) to $InATrip $Stop",
        _new_end,
        name="another end",
    ),
    rule("Phrase", "between $InATrip $Pair", _both_ends, name="between those stops"),
    *(
        rule("Listed", f"the {_STOP} {side} $InATrip $Listed", partial(_beside, step), name=f"the stop {side}")
        for side, step in (("after", 1), ("before", -1))
    ),
    rule("Listed", f"the $InATrip ((second|next) [to] last|penultimate) {_STOP}", _last_but_one, name="last but one"),
    rule("Listed", f"the $InATrip (middle {_STOP}|{_STOP} in the middle)", _middle, name="the middle stop"),
    rule("Placing", "[in] between $InATrip $Pair", _between, name="between two"),
    rule("Placing", "(as|for) (the|a|my|our) $InATrip $Ordinal (stop|leg|destination)", _numbered, name="as that stop"),
    rule(
        "Phrase",
        "[then|and] [go*|head*|loop*|come*] (back|return*|home) to $InATrip $Listed [at the end|afterwards|to finish] "
        f"| {_ENDING} [up] back (in|at) $InATrip $Listed",
        _home_again,
        name="back to the start",
    ),
]
