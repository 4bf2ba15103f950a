"""Turns what a message said into whole trips, given the clock and the trip so far."""

from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from assistant import Context, Day, Noted
from domains.travel.continuing import following_changes, is_the_way_back, relative_to, standing_alone, trip_continued
from domains.travel.local_time import in_local_time
from domains.travel.plausibility import message_features, trip_features
from domains.travel.request import LastStop, Request
from domains.travel.slots import placed
from domains.travel.timing import MAX_READINGS, day_after, last_day, timed
from domains.travel.trip import ENDS, Problem, Slots, Trip

_RETURN_SLOTS = (
    "return_date",
    "return_time",
    "return_from",
    "return_mode",
    "return_to",
    "other_return",
    "round_trip",
    "return_shift",
)


def resolve(request: Request, context: Context) -> Iterator[Noted]:
    said, *later = map(dict, request.parts)
    for part in later:  # wherever the way home was mentioned, it belongs to the trip as a whole
        said |= {slot: part.pop(slot) for slot in (*_RETURN_SLOTS, "ruled_out", "travel") if slot in part}
    arrives = "arrive_date" in said or "arrive_time" in said
    if arrives and not request.speaks_of_arriving and not (context.asked or "").startswith("arrive"):
        return
    old = trip_continued(request, said, context)
    if old and old.destination and "destination" in said and ("goes_on" in said or said.get("origin") == LastStop()):
        said, later = {slot: said.pop(slot) for slot in _RETURN_SLOTS if slot in said}, [said, *later]
    elif old:
        said = relative_to(old, said, context.now.date())
    if "return_shift" in said and "return_date" not in said:  # with no return yet, it counts from the departure
        said["stay"] = said["return_shift"]
    if not old and not said.keys() - {"lifted", "allowed"}:
        return
    notes = message_features(said, old, context)
    if not old:
        said = standing_alone(said, context)
    if old and not later and "return_date" not in said and is_the_way_back(said, old):
        said = {slot.replace("depart", "return"): value for slot, value in said.items() if slot not in ENDS}
        said["round_trip"] = True
    start = replace(old, problem=None, named=(), doubts=(), continues=True) if old else Trip()
    start = replace(
        start,
        planned=start.planned or request.planned,
        changed=frozenset(said),
        roles_guessed=start.roles_guessed if old else request.roles_guessed,
    )
    today = context.now.date()
    trips = timed(
        placed(start, said, context),
        {s: v for s, v in said.items() if not s.startswith(("return", "other"))},
        today,
        today,
    )
    if old:
        trips = [Noted(following_changes(trip, old), features) for trip, features in trips]
    for part in later:
        trips = [found for trip in trips for found in _with_onward(trip, part, context)][:MAX_READINGS]
    for trip, more in trips:
        for whole, last in _with_return(trip, said, today):
            idle = ("trip goes on: nothing new",) if whole == old and "ruled_out" not in said else ()
            yield Noted(in_local_time(whole, context.now), (*notes, *idle, *more, *last, *trip_features(whole, said)))


def _with_onward(noted: Noted, said: Slots, context: Context) -> Iterator[Noted]:
    trip: Trip = noted.meaning
    today = context.now.date()
    before = trip.onward[-1] if trip.onward else trip
    if (wait := said.get("shift") or before.stay) and (arrival := last_day(trip)):
        said = {"depart_date": day_after(arrival, wait, today)} | said
    trip = replace(trip, stay=None, changed=trip.changed | {"onward"})
    for part, notes in timed(
        placed(Trip(origin=before.destination), said, context), said, today, last_day(trip) or today
    ):
        if part.problem:
            yield Noted(replace(trip, problem=Problem("onward", part.problem.message)), noted.features + notes)
        else:
            yield Noted(
                replace(trip, onward=(*trip.onward, part)), (*noted.features, *notes, *trip_features(part, said))
            )


def _with_return(trip: Trip, said: Slots, today: date) -> Iterator[Noted]:
    """The way home, counted from the last departure."""
    leaves = last_day(trip)
    back: Slots = {slot: said[slot] for slot in ("return_date", "return_time", "other_return") if slot in said}
    if isinstance(back.get("return_date"), Day):
        trip = replace(trip, return_day=back["return_date"], stay=None)
    elif (stay := (trip.onward[-1] if trip.onward else trip).stay) and leaves and "return_date" not in back:
        if not trip.depart_by:  # with only a span to leave in, the day of the return is open too
            back["return_date"] = day_after(leaves, stay, today)
    elif trip.return_date and leaves and trip.return_date < leaves and trip.return_day:
        back["return_date"], trip = trip.return_day, replace(trip, return_date=None)
    for found, notes in timed(trip, back, today, leaves or today):
        returns = found.return_date or found.return_time or found.return_mode or found.return_from or found.stay
        if returns or "return_to" in said or "return_from" in said:
            start = found.return_from or (found.onward[-1].destination if found.onward else None)
            mode = None if found.return_mode == found.mode and not found.onward else found.return_mode
            found = replace(
                found, round_trip=True, return_mode=mode, return_from=None if start == found.destination else start
            )
        yield Noted(found, notes)
