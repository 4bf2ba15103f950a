"""Answers a question about the trip with just what was asked."""

from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from assistant import Answer, Context, Json, format_day, listing, number_value, thing_value
from domains.drives import about
from domains.travel.answers import clock, exports
from domains.travel.answers.air import AIRLINES_NAMED
from domains.travel.answers.modes import ways_for
from domains.travel.answers.overview import overview, title
from domains.travel.answers.plan import Planned, main_legs
from domains.travel.answers.report import caveats, fields_of, report, sources_of
from domains.travel.answers.trip_links import trip_links
from domains.travel.answers.way import some_of
from domains.travel.edits import Ask
from domains.travel.itinerary import Itinerary
from domains.travel.resolution.leg_editing import Refusal, leg_end
from domains.travel.trip import FIGURES, Trip
from domains.travel.wording import MODE_NAMES, nights_words, window_words

_NO_BUS_TIMES = "I hold no bus timetable from {}, so I give the time by car, and a bus will take longer."
Said = tuple[str, list[Json]]  # the words and the values


def answer_question(trip: Trip, ask: Ask, planned: list[Planned], context: Context) -> Answer:
    every, itinerary = main_legs(planned), Itinerary(trip)
    try:
        numbers = [itinerary.leg_ends.index(leg_end(itinerary, leg)) for leg in ask.legs if ask.name != "total"]
    except Refusal as refusal:
        return Answer(str(refusal), act="decline")
    picked = every if ask.name == "total" else [each for each in every if each.part.number in numbers]
    way_out = every[: len(every) - trip.returns] or every
    if ask.about in exports.WRITERS:
        return exports.exported(trip, ask.about, every)
    if ask.about == "legs":
        if len(picked) == 1 or len(every) == 1:
            [each] = picked or every
            return report(each.part.trip, [each], [])
        return overview(replace(trip, news=""), planned, [])
    if ask.about == "map":
        fields = fields_of(planned) | {"show_map": True, "restates": True}
        return Answer(f"{title(trip, every)}\n{_links(every)}", [], fields=fields)
    if ask.about == "links":
        return Answer(_links(every), [], fields={"links": list(trip_links(every)), "restates": True})
    if ask.about in ("night stop", "sights"):
        from domains.travel.answers import night_stops, suggestions  # these bring in the roads

        find = night_stops.night_stops if ask.about == "night stop" else suggestions.sights
        return find(picked or way_out, context)
    fields = {"restates": True}
    if ask.about in FIGURES:
        asked = [_tried(each, ask) for each in picked or way_out]
        legs = [_driven(each) for each in asked] if ask.about == "duration" else asked
        text, values = _figure(trip, legs, ask.about, is_whole=len(legs) == len(every))
        if driven := [each.ends for each, leg in zip(asked, legs, strict=True) if leg is not each]:
            text, fields = f"{text} {_NO_BUS_TIMES.format(' or from '.join(driven))}", fields | {"partial": True}
    else:
        legs = picked or (every if ask.about == "nights" else way_out)
        text, values = _ANSWERS[ask.about](trip, legs)
    fields |= {"journeys": fields_of(legs)["journeys"]}
    return Answer(text, values, fields=fields, sources=lambda: sources_of(legs), caveats=_limits(trip, ask, legs))


def _limits(trip: Trip, ask: Ask, legs: list[Planned]) -> tuple[str, ...]:
    return caveats(trip, legs, briefly=True) if ask.about in ("duration", "arrival", "departure") else ()


def _tried(each: Planned, ask: Ask) -> Planned:
    """The leg by the mode that the question names."""
    if ask.name not in MODE_NAMES:
        return each
    part = each.part._replace(trip=replace(each.part.trip, mode=ask.name, minutes=None))
    return each._replace(part=part, ways=ways_for(part))


def _driven(each: Planned) -> Planned:
    """A leg by bus that no timetable covers, by car. That is the least that it can take."""
    if each.way.mode != "bus" or each.way.minutes is not None:
        return each
    by_car = _tried(each, Ask("duration", name="car"))
    return each if by_car.way.minutes is None else by_car


def _figure(trip: Trip, legs: list[Planned], what: str, *, is_whole: bool) -> Said:
    figures = [each.way.km if what == "distance" else each.way.minutes for each in legs]
    if None in figures:
        lacking = legs[figures.index(None)]
        known = [each for each, figure in zip(legs, figures, strict=True) if figure is not None]
        rest = f"As for the rest: {_figure(trip, known, what, is_whole=False)[0]}" if known else lacking.way.summary
        return f"I can't tell the {what} from {lacking.ends}. {rest}", []
    total, modes = sum(filter(None, figures)), {each.way.mode for each in legs}
    by = f" {MODE_NAMES[mode]}" if len(modes) == 1 and (mode := modes.pop()) in MODE_NAMES else ""
    is_one_way = all(one.part.destination == other.part.origin for one, other in pairwise(legs))
    if len(legs) == 1:
        where = f"from {legs[0].ends}"
    elif is_whole or not is_one_way:
        where = f"in all, over {len(legs)} legs"
    else:
        where = f"from {legs[0].part.origin.name} to {legs[-1].part.destination.name}, over {len(legs)} legs"
    if what == "distance":
        return f"It is {legs[0].part.distance(total)}{by} {where}.", [number_value(round(total, 1), "km")]
    time = legs[0].duration if len(legs) == 1 else about(total)
    return f"It takes {time}{by} {where}.", [number_value(round(total), "min")]


def _arrival(trip: Trip, legs: list[Planned]) -> Said:
    """Of several legs, those that have a time. Where none has a day or a stay of its own, the end of the last."""
    first, *rest = legs
    plan = Itinerary(trip)
    goes_on = not any(each.day or plan.stops[plan.leg_ends[each.part.number - 1]].stay for each in rest)
    if rest and first.times and goes_on and all(each.way.mode == "car" and each.way.minutes for each in legs):
        end, minutes = rest[-1].part.destination, sum(each.way.minutes or 0 for each in rest)
        moment = clock.later(first.times[1], minutes, end)
        words = clock.clock_words(moment, first.part.context.settings, None if first.day else first.times[0].date())
        return f"You reach {end.name} at about {words}, if you drive straight on at each stop.", []
    return " ".join(map(_arrives, [each for each in legs if each.times] or legs[:1])), []


def _arrives(each: Planned) -> str:
    trip, settings, place = each.part.trip, each.part.context.settings, each.part.destination.name
    verb = "The flight lands in" if each.way.mode == "air" else "You reach"
    if not (times := each.times):
        day = f" on {format_day(each.day)}" if each.day else ""
        if each.way.minutes is None:
            return f"You leave for {place}{day}, and I can't tell how long that takes."
        return f"{verb} {place} {each.duration} after leaving{day}. Give a time to leave and I can say when."
    leaves, arrives = times
    arrival = clock.clock_words(arrives, settings, None if each.day else leaves.date(), local=_crosses_zones(each))
    if trip.arrive_time and not trip.depart_time and not each.is_timetabled:
        return f"You are due in {place} by {arrival}, so leave by about {_leaving(each)}."
    about_it = "about " * (not each.is_timetabled)
    return f"{verb} {place} at {about_it}{arrival}, leaving at {_leaving(each)}."


def _crosses_zones(each: Planned) -> bool:
    return bool(each.times and each.times[0].utcoffset() != each.times[1].utcoffset())


def _leaving(each: Planned) -> str:
    assert each.times is not None
    return clock.clock_words(each.times[0], each.part.context.settings, each.times[1].date())


def _departure(trip: Trip, legs: list[Planned]) -> Said:
    each = next((each for each in legs if each.part.trip.arrive_time), legs[0])
    own, settings, place = each.part.trip, each.part.context.settings, each.part.origin.name
    if each.times and (each.is_set or not own.depart_time):
        moment = clock.clock_words(each.times[0], settings, None if each.day else each.times[0].date())
        if each.is_set:
            return f"You leave {place} at {moment}.", []
        verb = "Take off from" if each.way.mode == "air" else "Leave"
        return f"{verb} {place} by about {moment}, to be in {each.part.destination.name} in time.", []
    said = [window_words(own.depart_time, settings)] if own.depart_time else []
    said += [f"on {format_day(each.day)}"] if each.day else []
    return (f"You leave {place} {' '.join(said)}." if said else f"No day is set for leaving {place}."), []


def _time_difference(trip: Trip, legs: list[Planned]) -> Said:
    """From the start of the trip, or on the way home from where that begins."""
    start = trip.origin if trip.origin and trip.origin != legs[0].part.destination else legs[0].part.origin
    said, values = [], []
    for each in legs:
        end = each.part.destination
        if (ahead := clock.minutes_ahead(each.part, start, end)) is None:
            said.append(f"I hold no one time zone for {(end if start.timezone else start).name}.")
            continue
        said += clock.time_difference(each.part, start, end) or [f"{end.name} keeps the same time as {start.name}."]
        values.append(number_value(abs(ahead), "min"))
    return " ".join(said), values


def _flights(legs: list[Planned]) -> list[Planned]:
    """Where a leg has no mode, its flight is meant, though another way be quicker."""
    flown = (each._replace(ways=[way for way in each.ways if way.mode == "air"]) for each in legs)
    return [each for each in flown if each.ways and each.airports]


def _named(airport: Json) -> str:
    return f"{airport['name']} ({airport['id'].removeprefix('iata:')})"


def _airports(trip: Trip, legs: list[Planned]) -> Said:
    if not (flights := _flights(legs)):
        return "None: that is not by air.", []
    said = [f"The flight is from {_named(each.airports[0])} to {_named(each.airports[-1])}." for each in flights]
    others = [note for each in flights for note in each.way.notes if "airports for" in note]
    return " ".join([*said, *others * (len(flights) == 1)]), [each.airports[at] for each in flights for at in (0, -1)]


def _nonstops(each: Planned) -> str:
    if not each.way.airlines:
        return f"I hold no nonstop route from {each.ends}, though there may be one."
    names = listing(some_of([airline.name for airline in each.way.airlines], AIRLINES_NAMED))
    one, several = ("is reported to fly", "are reported to fly") if each.is_reported else ("flies", "fly")
    return f"{names} {several if each.way.airlines[1:] else one} {each.ends} nonstop."


def _by_air(legs: list[Planned]) -> list[Planned]:
    return _flights(legs) or _flights([_tried(each, Ask("", name="air")) for each in legs])


def _airlines(trip: Trip, legs: list[Planned]) -> Said:
    flights = _by_air(legs)
    values = [thing_value(it) for it in dict.fromkeys(it for each in flights for it in each.way.airlines)]
    return " ".join(map(_nonstops, flights)) or "I know of no separate airports for the two ends.", values


def _nonstop(trip: Trip, legs: list[Planned]) -> Said:
    """The routes are partial, so the lack of one is no "no"."""
    if timetabled := [each for each in legs if each.is_timetabled]:
        is_direct = all(len(each.rides) == 1 for each in timetabled)
        return ("Yes, there is no change." if is_direct else "No, you change on the way."), [{"boolean": is_direct}]
    if all(each.way.mode in ("train", "bus", "boat") for each in legs):
        return "I hold no timetable that would tell.", []
    text, _ = _airlines(trip, legs)
    flights = _by_air(legs)
    return (f"Yes. {text}", [{"boolean": True}]) if flights and all(it.way.airlines for it in flights) else (text, [])


def _nights(trip: Trip, legs: list[Planned]) -> Said:
    plan = Itinerary(trip)
    ends = [at for each in legs if (at := plan.leg_ends[each.part.number]) < plan.end]
    stays = [(plan.stops[at].name, plan.nights(at)) for at in ends]
    if len(stays) > 1 and stays[-1][1] is None and not trip.returns:
        stays.pop()
    spent = [f"{nights_words(nights)} in {name}" for name, nights in stays if nights]
    each = listing(spent) if spent else ""
    if unset := [name for name, nights in stays if nights is None]:
        if len(legs) > 1 and legs[0].day and legs[-1].day and trip.returns:
            total = (legs[-1].day - legs[0].day).days
            return f"You are away for {nights_words(total)}.", [number_value(total)]
        return f"{f'You have {each}. ' if each else ''}No stay is set for {listing(unset)}.", []
    total = sum(nights or 0 for _, nights in stays)
    text = f"You have {nights_words(total)}: {each}." if stays[1:] else f"You have {each or 'no night there'}."
    return text, [number_value(total)]


def _links(legs: list[Planned]) -> str:
    lines = []
    for link, covered in trip_links(legs).items():
        stops = [covered[0].part.origin.name, *(each.part.destination.name for each in covered)]
        lines.append(f"{' to '.join(stops)}: {link}")
    return "\n".join(lines)


_ANSWERS: dict[str, Callable[[Trip, list[Planned]], Said]] = {
    "arrival": _arrival,
    "departure": _departure,
    "time difference": _time_difference,
    "airports": _airports,
    "airlines": _airlines,
    "nonstop": _nonstop,
    "nights": _nights,
}
