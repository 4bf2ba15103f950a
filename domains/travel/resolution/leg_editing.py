"""The edits that leave the stops as they are: those of days, stays and modes."""

from collections.abc import Iterator
from datetime import timedelta

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from assistant import Context, Noted, counted
from domains.travel import edits
from domains.travel.itinerary import EVENING, HOME_SLOTS, Itinerary, Stop, span
from domains.travel.resolution.timing import timed
from domains.travel.trip import Slots, Trip


class Refusal(Exception):
    """Why an edit cannot be made."""


def leg_end(plan: Itinerary, leg: int) -> int:
    ends = plan.leg_ends
    if leg == edits.HOME_LEG and not plan.returns:
        raise Refusal('The trip has no way home yet. Say "and back", or when you return.')
    if leg >= len(ends):
        raise Refusal(f"The trip has only {counted(len(ends), 'leg')}.")
    return ends[max(leg, -1)]


def set_stay(plan: Itinerary, at: int, period: edits.Period, *, is_extra: bool = False) -> None:
    stop, nights = plan.stops[at], plan.nights(at)
    if is_extra:
        if nights is None and period < (0, 0):
            raise Refusal(f'No stay is set for {stop.name}. Give one, as in "2 nights in {stop.name}".')
        period = ((nights or 0) + period[0], period[1])
        if min(period) < 0:
            raise Refusal(f"The stay in {stop.name} is shorter than that.")
    plan.stops[at] = stop._replace(stay=period)
    if stop.day and at + 1 < len(plan.stops) and (leaves := plan.stops[at + 1].leaving_day):
        plan.shift(at + 1, relativedelta(days=(stop.day + span(period) - leaves).days))
    elif len(plan.stops) == 2:  # one who stays a while at their only stop comes back
        plan.stops.append(Stop(plan.stops[0].place, Trip()))
        plan.returns = True


def shift_from(plan: Itinerary, at: int, by: relativedelta, context: Context) -> None:
    if (day := plan.stops[at].leaving_day) is None:
        raise Refusal("That has no date to move yet.")
    if day + by < (plan.stops[at - 1].day or context.now.date()):
        raise Refusal("That would be in the past." if at == 1 else "That would be before the leg that leads to it.")
    plan.stops[at - 1] = plan.stops[at - 1]._replace(stay=None)
    plan.shift(at, by)


def set_mode(plan: Itinerary, at: int, mode: str) -> None:
    """The legs that went as this one did keep their mode."""
    before = {each: plan.mode(each) for each in plan.leg_ends if each != at}
    plan.stops[at] = plan.stops[at].with_leg(mode=mode)
    for each, was in before.items():
        if plan.mode(each) != was:
            plan.stops[each] = plan.stops[each].with_leg(mode=was)


def change_mode(plan: Itinerary, mode: str) -> None:
    legs = [at for at in plan.leg_ends if plan.can_go(at, mode)] or plan.leg_ends
    for at in legs:
        if plan.mode(at) != mode:
            set_mode(plan, at, mode)
            plan.stops[at] = plan.stops[at].with_leg(minutes=None)


def night_before(plan: Itinerary, leg: int | None, context: Context) -> None:
    due = [at for at in plan.leg_ends if getattr(plan.stops[at].leg, "arrive_time", None)]
    at = leg_end(plan, leg) if leg is not None else due[-1] if due else plan.leg_ends[0]
    if (day := getattr(plan.stops[at].leg, "arrive_date", None) or plan.stops[at].day) is None:
        raise Refusal("Tell me first on which day you have to be there.")
    if (eve := day - timedelta(1)) < (plan.stops[at - 1].leaving_day or context.now.date()):
        raise Refusal("It is too late for the night before.")
    plan.stops[at - 1] = plan.stops[at - 1]._replace(stay=None)
    plan.stops[at] = plan.stops[at].with_leg(
        depart_date=eve, depart_time=EVENING, arrive_date=day if at in due else None
    )


def change_leg(trip: Trip, at: int, said: Slots, context: Context) -> Iterator[Noted]:
    before, today = Itinerary(trip), context.now.date()
    old = before.stops[at]
    assert old.leg is not None
    if at == before.end and (unheld := said.keys() - HOME_SLOTS.keys()):
        raise Refusal(f"The way home takes a day, a time to leave and a mode, but no {min(unheld).replace('_', ' ')}.")
    since = max((day for stop in before.stops[:at] if (day := stop.leaving_day)), default=today)
    start = replace(
        old.leg, changed=frozenset(said), **{slot: said[slot] for slot in ("via", "minutes") if slot in said}
    )
    if "arrive_date" in said and "depart_date" not in said:
        start = replace(start, depart_date=None)
    for leg, notes in timed(start, said, today, since):
        if leg.problem:
            raise Refusal(leg.problem.message)
        plan = Itinerary(replace(trip, doubts=leg.doubts))
        plan.stops[at] = stop = old._replace(leg=leg)
        if "mode" in said:
            set_mode(plan, at, said["mode"])
        if stop.day != old.day and stop.day:
            if plan.stops[at - 1].day:
                plan.stops[at - 1] = plan.stops[at - 1]._replace(stay=None)
            if old.day and any(later.leaving_day and later.leaving_day < stop.day for later in plan.stops[at + 1 :]):
                plan.shift(at + 1, relativedelta(days=(stop.day - old.day).days))
        plan.schedule()
        yield Noted(plan.trip(), notes)
