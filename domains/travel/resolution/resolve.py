"""Turns what a message said into whole trips, given the clock and the trip so far.

For each sense of the request (`variants`), its slots are told from its edits and its question (`message`). They go
into the trip that it continues, or a new one (`continuing`, `slots`, `timing`). The edits are then applied
(`stop_editing`), and the result is given features (`plausibility`, `cues`) and a summary of what changed (`news`).
"""

from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from assistant import LONG_SHOT, TELLTALE, Context, Day, Noted
from domains.travel.edits import Period, Reorder
from domains.travel.itinerary import MAX_STOPS, Itinerary
from domains.travel.lengths import without_lengths
from domains.travel.request import LastStop, Request
from domains.travel.resolution.continuing import (
    following_changes,
    given_a_direction,
    is_the_way_back,
    relative_to,
    standing_alone,
    trip_continued,
    trip_in_hand,
)
from domains.travel.resolution.cues import change_features, choice_features, turns_a_conversion
from domains.travel.resolution.local_time import in_local_time
from domains.travel.resolution.message import Message, spelt_out
from domains.travel.resolution.news import news
from domains.travel.resolution.plausibility import NOTHING_NEW, PASSES_THE_RETURN, message_features, trip_features
from domains.travel.resolution.roles import in_other_roles
from domains.travel.resolution.routes import TOO_MANY
from domains.travel.resolution.slots import placed
from domains.travel.resolution.stop_editing import edited
from domains.travel.resolution.timing import MAX_READINGS, day_after, in_the_small_hours, last_day, timed
from domains.travel.resolution.variants import variants
from domains.travel.saved import filed
from domains.travel.strays import asking_about
from domains.travel.trip import EDIT, ENDS, FIGURES, TIME_SLOTS, Problem, Slots, Trip

_RETURN_SLOTS = (
    *("return_date", "return_time", "return_from", "return_to", "return_mode", "return_minutes", "return_shift"),
    *("other_return", "round_trip"),
)


def resolve(request: Request, context: Context) -> Iterator[Noted]:
    if turns_a_conversion(request, context):
        return
    for variant, signs in variants(request, context):
        yield from (Noted(trip, notes + signs) for trip, notes in _resolved(variant, context))
    if any(stray.slot == EDIT for stray in request.strays):
        yield from (noted for noted in _resolved(without_lengths(request), context) if not noted.meaning.continues)


def _resolved(request: Request, context: Context) -> Iterator[Noted]:
    if (message := spelt_out(request, context)) is None:
        return
    if "return_date" in message.parts[0] and any(stray.slot == "return_date" for stray in request.strays):
        return  # after "back on my birthday", another day is not that of the return
    refusal = next((stray for stray in request.strays if stray.slot == EDIT), None)
    for trip, notes in _either_way(request, message, context):
        if refusal:
            if trip.continues and (held := message.trip or context.previous.get("travel")):
                kept = replace(held, problem=refusal, continues=True, changed=frozenset(), question=None, news="")
                yield Noted(kept, notes)
            continue
        if message.edits and not (trip.origin or trip.destination):
            continue
        for whole, more in edited(trip, message.edits, context):
            whole = whole if message.ask else asking_about(request.strays, whole, message.parts[0])
            old = message.trip or context.previous.get("travel") or Trip()
            signs = [*change_features(whole, old, request.cues, is_by_edits=bool(message.edits))]
            if whole.continues:
                signs += choice_features(dict(request.parts[0]).get("mode"), request.cues, context)
            yield Noted(_finished(whole, old, message, context), (*notes, *more, *signs))


def _finished(trip: Trip, old: Trip, message: Message, context: Context) -> Trip:
    """With what the message asks of the trip, and what it has changed."""
    if trip.onward and Itinerary(trip).end > MAX_STOPS:
        kept, slot = (old, EDIT) if trip.continues else (Trip(), "destination")
        trip = replace(kept, problem=Problem(slot, TOO_MANY))
    if trip.title and not message.edits and not {old.origin, old.destination} & {trip.origin, trip.destination}:
        trip = replace(trip, title="")  # with both ends changed it is another trip, and the saved one stays
    if trip.continues and trip.via == old.via and trip.via in (trip.origin, trip.destination):
        trip = replace(trip, via=None)  # the place that was passed has become an end
    if message.ask and message.ask.about in ("save", "delete"):
        trip = filed(trip, message.ask, context)
    is_whole = old.origin and old.destination and old.destination.kind != "continent" and trip.destination
    only_answers = context.unfinished == "travel" and not (trip.onward or old.onward or message.edits)
    said = news(old, trip, context.settings) if is_whole and trip.continues and not only_answers else ""
    if Reorder() in message.edits and not trip.problem:
        said = f"{said} That is the shortest order." if trip != old else "That is the shortest order already."
    trip = replace(trip, roles_guessed=False) if trip.continues and trip.onward and trip.origin != old.origin else trip
    return replace(trip, question=message.ask, news=said.strip())


def _either_way(request: Request, message: Message, context: Context) -> Iterator[Noted]:
    """The words only suggest whether a message that names a destination goes on with the trip, or starts another."""
    said, held = message.parts[0], trip_in_hand(context)
    old = message.trip or trip_continued(request, said, context)
    yield from _filled(request, message, context, old)
    for moved, why in in_other_roles(said, old, request):
        for trip, notes in _filled(request, message._replace(parts=[moved, *message.parts[1:]]), context, old):
            yield Noted(trip, notes + why)
    is_open = held and not (message.trip or message.edits or message.ask)
    if old and request.corrects and "origin" not in said and said.get("destination") == old.destination:
        return  # a correction that keeps the destination starts no other trip
    if is_open and "destination" in said and (old or context.topic == "travel"):
        for trip, notes in _filled(request, message, context, None if old else held):
            yield Noted(trip, (*notes, LONG_SHOT, f"trip goes on against the signs: {not old}"))


def _filled(request: Request, message: Message, context: Context, old: Trip | None) -> Iterator[Noted]:
    """That trip, or a new one, with the message's slots in it."""
    said, *later = (in_the_small_hours(dict(part), context.now) for part in message.parts)
    for part in later:  # wherever the way home was mentioned, it belongs to the trip as a whole
        said |= {slot: part.pop(slot) for slot in (*_RETURN_SLOTS, "ruled_out", "travel") if slot in part}
    if ("arrive_date" in said or "arrive_time" in said) and not _may_be_of_arriving(request, old, context):
        return
    if old and old.destination and "destination" in said and ("goes_on" in said or said.get("origin") == LastStop()):
        whole_trip = (*_RETURN_SLOTS, "has_set_end", "passengers")
        said, later = {slot: said.pop(slot) for slot in whole_trip if slot in said}, [said, *later]
        if old.onward and old.return_from == old.onward[-1].destination:
            old = replace(old, return_from=None)
    elif old:
        said = relative_to(old, said, context.now.date())
    if _moves_nothing(said) or not (old or message.ask or said.keys() - {"lifted", "allowed", "reverse"}):
        return
    if "return_shift" in said and "return_date" not in said:  # with no return yet, it counts from the departure
        said["stay"] = said["return_shift"]
    notes = message_features(said, old, context) if old or said else []
    if said.keys() == {"named", "origin"}:  # "I live in Paris" is no follow-up to a question about another town
        notes.append((TELLTALE, 2))
    does_more = bool(message.edits or message.ask)
    if old and old.request in FIGURES and _is_a_plan(request, said, old) and not does_more:
        said = {"request": "trip"} | given_a_direction(old, said, context)  # "book it", after "how far is it"
    if not old:
        said = standing_alone(said, context, goes_on=bool(later))
    elif not later and "return_date" not in said and is_the_way_back(said, old):
        said = {slot.replace("depart", "return"): value for slot, value in said.items() if slot not in ENDS}
        said["round_trip"] = True
    start = _to_be_filled(old, request, said, is_retold=bool(later) and "origin" in said)
    if old and (insisted := {end for end in ENDS if context.asked == end and said.get(end, "") == getattr(old, end)}):
        # A vague end, such as a continent, is accepted once it is given again.
        start, does_more = replace(start, skipped=start.skipped | insisted), True
        notes.append((TELLTALE, 2))
    for trip, more in _with_all_legs(start, said, later, old, context):
        is_idle = trip == old and "ruled_out" not in said and not does_more
        whole = _scheduled(trip)
        features = (*notes, *[NOTHING_NEW] * is_idle, *more, *trip_features(whole, said))
        yield Noted(in_local_time(whole, context.now), features)


def _may_be_of_arriving(request: Request, old: Trip | None, context: Context) -> bool:
    """Otherwise a day or an hour is that of the departure."""
    is_timed_by_arrival = old and (old.arrive_date or old.arrive_time) and not (old.depart_date or old.depart_time)
    return bool(request.speaks_of_arriving or is_timed_by_arrival or (context.asked or "").startswith("arrive"))


def _moves_nothing(said: Slots) -> bool:
    """Whether it would move a time or a month that the trip lacks, or a return that it also keeps."""
    lacks_a_time = "time_shift" in said and said.keys().isdisjoint(TIME_SLOTS)
    return lacks_a_time or ("month" in said and "shift" not in said) or said.keys() >= {"keeps_return", "return_shift"}


def _is_a_plan(request: Request, said: Slots, look_up: Trip) -> bool:
    """Whether it says what the figure that was looked up does not depend on."""
    is_dated = look_up.request == "distance" and "depart_date" in said
    return request.planned or is_dated or not said.keys().isdisjoint(("passengers", "return_date", "cabin"))


def _to_be_filled(old: Trip | None, request: Request, said: Slots, *, is_retold: bool) -> Trip:
    """The trip without what held only for the last message. A route that `is_retold` loses its onward legs."""
    if old is None:
        return Trip(planned=request.planned, changed=frozenset(said), roles_guessed=request.roles_guessed)
    trip = replace(old, problem=None, named=(), doubts=(), continues=True, changed=frozenset(said))
    return replace(trip, onward=() if is_retold else old.onward, planned=old.planned or request.planned)


def _with_all_legs(start: Trip, said: Slots, later: list[Slots], old: Trip | None, context: Context) -> Iterator[Noted]:
    """The way out, then the onward legs, and then the way home, since the days of each count from the one before."""
    today = context.now.date()
    way_out = {slot: value for slot, value in said.items() if not slot.startswith(("return", "other"))}
    trips = timed(placed(start, said, context), way_out, today, today)
    if old:
        trips = [Noted(following_changes(trip, old), notes) for trip, notes in trips]
    for part in later:
        trips = [found for trip in trips for found in _with_onward(trip, part, context)][:MAX_READINGS]
    for trip, notes in trips:
        has_a_set_return = trip.return_date and not trip.stay and "return_date" not in said
        if has_a_set_return and trip.depart_date and trip.return_date < trip.depart_date:
            notes += (PASSES_THE_RETURN,)
        yield from (Noted(whole, notes + more) for whole, more in _with_return(trip, said, today))


def _scheduled(trip: Trip) -> Trip:
    if not trip.onward:
        return trip
    plan = Itinerary(trip)
    plan.schedule()
    return plan.trip()


def _with_onward(noted: Noted, said: Slots, context: Context) -> Iterator[Noted]:
    trip: Trip = noted.meaning
    today = context.now.date()
    before = trip.onward[-1] if trip.onward else trip
    if "depart_date" in said or "arrive_date" in said:
        trip = _with_last_stay(trip, None) if before.day else trip
    elif wait := said.get("shift") or before.stay:
        trip = _with_last_stay(trip, wait)
        if (arrival := before.arrive_date or before.depart_date) and not before.depart_by:
            said = {"depart_date": day_after(arrival, wait, today)} | said
    trip = replace(trip, changed=trip.changed | {"onward"})
    leg = placed(Trip(origin=before.destination), said, context)
    for part, notes in timed(leg, said, today, last_day(trip) or today):
        if part.problem:
            yield Noted(replace(trip, problem=Problem("onward", part.problem.message)), noted.features + notes)
        else:
            as_it_goes = replace(part, mode=part.mode or before.mode or trip.mode)
            yield Noted(
                replace(trip, onward=(*trip.onward, part)), (*noted.features, *notes, *trip_features(as_it_goes, said))
            )


def _with_last_stay(trip: Trip, stay: Period | None) -> Trip:
    if not trip.onward:
        return replace(trip, stay=stay)
    return replace(trip, onward=(*trip.onward[:-1], replace(trip.onward[-1], stay=stay)))


def _with_return(trip: Trip, said: Slots, today: date) -> Iterator[Noted]:
    """The way home, counted from the last departure."""
    leaves = last_day(trip)
    back: Slots = {slot: said[slot] for slot in ("return_date", "return_time", "other_return") if slot in said}
    if isinstance(back.get("return_date"), Day):
        trip = _with_last_stay(replace(trip, return_day=back["return_date"]), None)
    elif (stay := trip.stay) and not trip.onward and leaves and "return_date" not in back:
        if not trip.depart_by:  # with only a span to leave in, the day of the return is open too
            back["return_date"] = day_after(leaves, stay, today)
    elif trip.return_date and leaves and trip.return_date < leaves and trip.return_day:
        back["return_date"], trip = trip.return_day, replace(trip, return_date=None)
    for found, notes in timed(trip, back, today, leaves or today):
        returns = found.return_date or found.return_time or found.return_mode or found.return_from
        is_a_stay = found.stay and not found.onward
        if returns or is_a_stay or "return_to" in said or "return_from" in said:
            start = found.return_from or (found.onward[-1].destination if found.onward else None)
            mode = None if found.return_mode == found.mode and not found.onward else found.return_mode
            found = replace(
                found, round_trip=True, return_mode=mode, return_from=None if start == found.destination else start
            )
        yield Noted(found, notes)
