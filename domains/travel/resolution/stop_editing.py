"""Applies edits to an itinerary. An edit changes what it names, and the dates that follow from that."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from assistant import TELLTALE, Context, Day, Feature, NoSuchDay, Noted, listing
from domains.travel import edits
from domains.travel.edits import Edit, Position, Visit
from domains.travel.itinerary import MAX_STOPS, Itinerary, Stop, span
from domains.travel.resolution.leg_editing import (
    Refusal,
    change_leg,
    change_mode,
    leg_end,
    night_before,
    set_mode,
    set_stay,
    shift_from,
)
from domains.travel.resolution.ordering import MAX_ORDERED, least_detour, shortest_order
from domains.travel.resolution.routes import TOO_MANY, bearer
from domains.travel.resolution.timing import MAX_READINGS
from domains.travel.trip import EDIT, Problem, Trip
from kb.world.globe import Place

REFUSED: Feature = (TELLTALE, -2.0)


def edited(trip: Trip, changes: Sequence[Edit], context: Context) -> list[Noted]:
    """Each way to read the edits. If one of them cannot be made, none is."""
    found = [Noted(trip, ())]
    try:
        for edit in _dropping_once(changes):
            found = [
                Noted(after, notes + more) for before, notes in found for after, more in _apply(before, edit, context)
            ][:MAX_READINGS]
    except Refusal as refusal:
        return [Noted(replace(trip, problem=Problem(EDIT, str(refusal))), (REFUSED,))]
    return found


def _dropping_once(changes: Sequence[Edit]) -> Iterator[Edit]:
    """Two phrases may do away with one stop, as in "Hull is off, so end in Leeds instead"."""
    gone = {edit.one.place for edit in changes if isinstance(edit, edits.Replace)}
    for edit in changes:
        if isinstance(edit, edits.Drop) and isinstance(edit.visit, Visit):
            if edit.visit.place in gone:
                continue
            gone.add(edit.visit.place)
        yield edit


def spelt_in_full(trip: Trip) -> Trip:
    """With each leg's mode and day, and a stop for each place passed, so that equivalent trips are equal."""
    if not (trip.onward or trip.via) or not trip.has_both_ends:
        return trip
    plan, day = Itinerary(trip), None
    _stop_at_vias(plan)
    for at in plan.leg_ends[: -1 if plan.returns else None]:
        day = plan.stops[at].leaving_day or day
        plan.stops[at] = plan.stops[at].with_leg(mode=plan.mode(at), depart_date=day)
    return replace(plan.trip(), has_set_end=None)


def _apply(trip: Trip, edit: Edit, context: Context) -> Iterator[Noted]:
    plan = Itinerary(trip)
    if isinstance(edit, edits.ChangeLeg):
        yield from change_leg(trip, leg_end(plan, edit.leg), dict(edit.slots), context)
        return
    if not isinstance(edit, edits.Shift | edits.ChangeMode | edits.NightBefore):
        _stop_at_vias(plan)
    match edit:
        case edits.Add(visit, position):
            if visit.day:  # it is dated once it has its place
                added = _add(plan, visit, position or _by_its_day(plan, visit.day, context))
                yield from change_leg(plan.trip(), added, {"depart_date": visit.day}, context)
                return
            _add(plan, visit, position)
        case edits.Drop(visit):
            _drop(plan, visit)
        case edits.Replace(one, other):
            _replace(plan, one, other)
        case edits.Move(visit, position):
            _move(plan, visit, position)
        case edits.Reverse():
            _rearrange(plan, [*[0] * plan.returns, *reversed(range(plan.returns, plan.end))], turn_legs=True)
        case edits.Reorder(visits):
            _reorder(plan, visits, trip, context)
        case edits.Stay(visit, period, is_extra):
            for at in [_stay_at(plan, visit)] if visit else range(1, plan.end):
                set_stay(plan, at, period, is_extra=is_extra)
        case edits.Shift(period, leg):
            shift_from(plan, leg_end(plan, leg), span(period), context)
        case edits.ChangeMode(mode):
            change_mode(plan, mode)
        case edits.NightBefore(leg):
            night_before(plan, leg, context)
    plan.schedule()
    yield Noted(plan.trip(), ())


def _find(plan: Itinerary, visit: Visit) -> int:
    if not (found := plan.positions(visit)):
        names = listing(stop.name for stop in plan.stops[: plan.end] if stop.place)
        raise Refusal(f"{visit.place.name} is not on this trip, which takes in {names}.")
    return found[0]


def _place(plan: Itinerary, visit: Visit) -> Place:
    found = bearer(visit, [stop.place for stop in plan.stops], plan.mode(plan.leg_ends[-1 - plan.returns]))
    if not isinstance(found, Place):
        raise Refusal(f"I don't know a place called {found.name}.")
    return found


def _stop_at_vias(plan: Itinerary) -> None:
    """Over land, a place that one goes by way of is a stop like any other. By air it is a change of planes."""
    for at in reversed(plan.leg_ends):
        if (leg := plan.stops[at].leg) and leg.via and plan.mode(at) != "air":
            plan.stops[at] = plan.stops[at].with_leg(via=None)
            _insert(plan, at, leg.via)


def _index(plan: Itinerary, position: Position) -> int:
    if position.anchor is None:
        return {"start": 0, "first": 1}.get(position.side, plan.end)
    at = _find(plan, position.anchor)
    return at + 1 if position.side == "after" else plan.end if at == 0 and plan.returns else at


def _by_its_day(plan: Itinerary, day: Day, context: Context) -> Position | None:
    """Before the first leg that leaves after that day."""
    if (start := plan.stops[1].leaving_day) is None:
        return None
    try:
        wanted = day.days(context.now.date(), start)[0].first
    except NoSuchDay as error:
        raise Refusal(f"{error}.") from error
    later = (stop.place for stop in plan.stops[: plan.end] if stop.leaving_day and stop.leaving_day > wanted)
    return Position("before", Visit(place)) if (place := next(later, None)) else Position("last")


def _add(plan: Itinerary, visit: Visit, position: Position | None) -> int:
    place = _place(plan, visit)
    if plan.end >= MAX_STOPS:
        raise Refusal(TOO_MANY)
    places = [stop.place for stop in plan.stops]
    at = _index(plan, position) if position else least_detour(places, place, returns=plan.returns)
    if place in (places[max(at - 1, 0) : at + 1] if position else places):
        raise Refusal(f"{place.name} is on the trip already.")
    _insert(plan, at, place)
    if visit.mode:
        set_mode(plan, max(at, 1), visit.mode)
    if visit.stay and at:
        set_stay(plan, at, visit.stay)
    return max(at, 1)


def _insert(plan: Itinerary, at: int, place: Place) -> None:
    """The leg that it splits keeps its departure at one end and its arrival at the other."""
    stops = plan.stops
    if at == 0:
        stops[:1] = [Stop(place), Stop(stops[0].place, Trip(mode=plan.mode(1), depart_date=stops[1].leaving_day))]
        stops[-1] = stops[-1]._replace(place=place) if plan.returns else stops[-1]
    elif at == len(stops) or (old := stops[at].leg) is None:
        stops.insert(at, Stop(place, Trip()))
    elif at == plan.end and not stops[at - 1].stay:  # the day of the return says nothing of when to go there
        stops.insert(at, Stop(place, Trip()))
        stops[-1] = stops[-1].with_leg(minutes=None)
    else:
        mode = plan.mode(at)
        first = replace(old, arrive_date=None, arrive_time=None, minutes=None, depart_date=stops[at].leaving_day)
        stops[at : at + 1] = [Stop(place, first), stops[at].with_leg(depart_time=None, via=None, minutes=None)]
        if at > 1 and mode == "air" and plan.km(at) < plan.km(at + 1):  # the flight is the longer half
            stops[at], stops[at + 1] = stops[at].with_leg(mode=None), stops[at + 1].with_leg(mode=mode)


def _passing(plan: Itinerary, visit: Visit) -> int | None:
    """The stop whose leg goes by way of that place."""
    named = (visit.place, *visit.namesakes)
    return next((at for at in plan.leg_ends if getattr(plan.stops[at].leg, "via", None) in named), None)


def _drop(plan: Itinerary, visit: Visit | int) -> None:
    stops = plan.stops
    if isinstance(visit, Visit) and (at := _passing(plan, visit)):
        stops[at] = stops[at].with_leg(via=None)
        return
    at = _find(plan, visit) if isinstance(visit, Visit) else leg_end(plan, visit)
    if via := getattr(stops[at].leg, "via", None):  # the leg now ends where it changed planes
        stops[at] = stops[at]._replace(place=via).with_leg(via=None, minutes=None)
    elif at == plan.end:
        del stops[at]
        plan.returns = False
    elif len(plan.leg_ends) - plan.returns == 1 and (at == 0 or stops[at].leg):
        raise Refusal(f"Without {stops[at].name} there is no trip. Name a place instead of it.")
    elif at == 0:
        stops[2] = stops[2].with_leg(mode=plan.mode(2), depart_date=stops[2].leaving_day or stops[1].leaving_day)
        stops[:2] = [Stop(stops[1].place)]
        stops[-1] = stops[-1]._replace(place=stops[0].place) if plan.returns else stops[-1]
    else:
        if at + 1 < len(stops) and stops[at].leg:
            stops[at + 1] = _joined(plan, at)
        del stops[at]


def _joined(plan: Itinerary, at: int) -> Stop:
    """The stop after one that is dropped. A date that the user gave for it holds, and one from a stay moves up."""
    dropped, following = plan.stops[at : at + 2]
    if not (dropped.leg and following.leg):
        return following._replace(leg=dropped.leg)
    longer = max(at, at + 1, key=plan.km)
    is_open = at == 1 or plan.mode(at) != plan.mode(at + 1)  # the joined leg then goes as its longer half did
    mode = plan.mode(longer) if is_open else following.leg.mode or dropped.leg.mode
    following = following.with_leg(mode=mode, minutes=None)
    if following.leaving_day and following.leaving_day != dropped.leaving_day and not dropped.stay:
        return following
    if at + 1 == plan.end and not dropped.stay and following.leaving_day:
        return following
    departure = {slot: getattr(dropped.leg, slot) for slot in ("depart_by", "depart_time")}
    following = following.with_leg(**{slot: value for slot, value in departure.items() if value})
    return following if following.leg and following.leg.arrive_date else following.with_leg(depart_date=dropped.day)


def _replace(plan: Itinerary, one: Visit, other: Visit) -> None:
    if plan.positions(one) and plan.positions(other):
        order, first, second = list(range(plan.end)), _find(plan, one), _find(plan, other)
        order[first], order[second] = second, first
        _rearrange(plan, order)
        return
    if (at := _passing(plan, one)) and not plan.positions(other):
        plan.stops[at] = plan.stops[at].with_leg(via=_place(plan, other))
        return
    old, new = (other, one) if plan.positions(other) else (one, other)
    at, place = _find(plan, old), _place(plan, new)
    for each in plan.positions(old):
        plan.stops[each] = plan.stops[each]._replace(place=place)
        plan.stops[each : each + 2] = [stop.with_leg(minutes=None) for stop in plan.stops[each : each + 2]]
    if new.stay and at:
        set_stay(plan, at, new.stay)


def _move(plan: Itinerary, visit: Visit, position: Position) -> None:
    if not plan.positions(visit):
        _add(plan, visit, position)
        return
    at, to = _find(plan, visit), _index(plan, position)
    _rearrange(plan, sorted(range(plan.end), key=lambda each: to - 0.5 if each == at else each))


def _reorder(plan: Itinerary, visits: Sequence[Visit], trip: Trip, context: Context) -> None:
    if visits:
        named = list(dict.fromkeys(_find(plan, visit) for visit in visits))
        queue = iter(named)
        _rearrange(plan, [next(queue) if at in named else at for at in range(plan.end)])
    elif plan.end - 1 > MAX_ORDERED:
        limit = f"up to {MAX_ORDERED} stops after the start"
        raise Refusal(f"I can find the best order for {limit}, and this has {plan.end - 1}.")
    else:
        by_road = set(plan.modes) == {"car"}
        places = tuple(stop.place for stop in plan.stops)
        order = shortest_order(places, context, keeps_end=plan.returns or bool(trip.has_set_end), by_road=by_road)
        _rearrange(plan, order[: plan.end])


def _rearrange(plan: Itinerary, order: Sequence[int], *, turn_legs: bool = False) -> None:
    """Each place takes its stay and its time to be there along. The trip starts when it did."""
    if list(order) == list(range(plan.end)):
        return
    old, last = list(plan.stops), len(plan.stops) - 1
    stays = [stop.stay or (None if (n := plan.nights(at)) is None else (n, 0)) for at, stop in enumerate(old)]
    modes = {at: plan.mode(at) for at in plan.leg_ends}
    for at, source in enumerate([*order, *[order[0]] * plan.returns]):
        is_a_stay = 0 < at < plan.end
        stop = old[at]._replace(place=old[source].place, stay=stays[source] if is_a_stay else None)
        if is_a_stay and at < last and not stop.stay and source in (0, last) and stays[at]:
            stop = stop._replace(stay=stays[at])  # an end has no stay to bring
        arrival = getattr(old[source].leg, "arrive_time", None) if is_a_stay else None
        stop = stop.with_leg(depart_date=stop.leaving_day, arrive_date=None, arrive_time=arrival, minutes=None)
        if turn_legs and len(set(modes.values())) > 1:
            stop = stop.with_leg(mode=modes.get(last + 1 - at))
        plan.stops[at] = stop
    for at in plan.leg_ends:
        if not plan.can_go(at, plan.mode(at)) and len(set(modes.values())) > 1:
            plan.stops[at] = plan.stops[at].with_leg(mode=None)


def _stay_at(plan: Itinerary, visit: Visit) -> int:
    if (at := _find(plan, visit)) == 0:
        raise Refusal(f"The trip starts in {plan.stops[0].name}, so give a day to leave it.")
    return at
