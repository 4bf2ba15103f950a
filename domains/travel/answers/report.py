"""A trip of one leg in full, and what the replies about any trip have in common."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from assistant import Answer, Json, Source, Table, format_duration, listing, number_value, sentence, thing_value
from domains.airways import HOW_TO_GET, REPORTED
from domains.drives import about
from domains.travel.answers.air import NO_FARES
from domains.travel.answers.clock import TIMING_SLOTS
from domains.travel.answers.plan import Planned, main_legs
from domains.travel.answers.trip_links import trip_links
from domains.travel.answers.way import Way
from domains.travel.trip import ENDS, FIGURES, WHOLE_TRIP_SLOTS, Trip
from domains.travel.wording import MODE_NAMES, paraphrase, slot_words
from kb.world.globe import Place

_ON_THE_FACTS = "Times are estimates unless from a timetable. I hold no fares, and book nothing."


def report(trip: Trip, planned: list[Planned], opening: list[str]) -> Answer:
    """A figure that was asked for comes first. Otherwise the reply opens with how the trip was read."""
    ways = [way for each in planned for way in each.ways]
    values, _ = values_of(trip, planned)
    link = f"{'Search' if ways[0].mode == 'air' else 'Map'}: {ways[0].link}"
    closing = " ".join([*_of_its_places(planned), *not_applied(trip, planned), link])
    reading = [trip.news or sentence(paraphrase(replace(trip, question=None), planned[0].part.context.settings))]
    if len(ways) == 1:
        [way] = ways
        is_a_figure = trip.request in FIGURES and values
        headline = [_figure(planned[0]), *opening] if is_a_figure else [*reading, *opening, way.summary]
        headline += way.details
        text, table = [*headline, way.options], way.table
    else:
        headline = [*reading, *opening, *_time_differences(planned)]
        text, table = [*reading, *opening, *_each_in_words(planned)], _side_by_side(planned)
    return Answer(
        " ".join(filter(None, [*text, closing])),
        values,
        headline=" ".join(filter(None, headline)) if table else None,
        table=table,
        footnote=closing if table else "",
        fields=fields_of(planned),
        sources=lambda: sources_of(planned),
        caveats=caveats(trip, planned),
    )


def _figure(each: Planned) -> str:
    ends = " ".join(filter(None, (slot_words(each.part.trip, it, each.part.context.settings) for it in (*ENDS, "via"))))
    summary = each.way.summary
    return f"{sentence(ends)[:-1]}{f' it{summary[2:]}' if summary.startswith('It ') else f': {summary}'}"


def fields_of(planned: list[Planned]) -> Json:
    ways = [way for each in planned for way in each.ways]
    fields = {
        "journeys": _journeys(planned),
        "link": next(iter(trip_links(planned))),
        "path": [line for each in planned for line in each.way.path],
    }
    links = list(dict.fromkeys(way.link for way in ways))
    return fields | {"links": links} if len(links) > 1 else fields


def sources_of(planned: list[Planned]) -> list[Source]:
    return list(dict.fromkeys(source for each in planned for way in each.ways for source in way.sources))


def _journeys(planned: list[Planned]) -> list[Json]:
    return [
        journey | {"traveller": "other"} if each.stage.other_traveller else journey
        for each in planned
        for way in each.ways
        for journey in way.journeys
    ]


def values_of(trip: Trip, planned: list[Planned]) -> tuple[list[Json], list[str]]:
    """The values, and for a trip of several legs the figure in words. It is that of the way out."""
    if trip.request not in FIGURES:
        out = (way for each in planned if each.part.number == 0 for way in each.ways if trip.mode == way.mode)
        return [thing_value(airline) for airline in dict.fromkeys(it for way in out for it in way.airlines)], []
    legs = main_legs(planned)
    figures = [it.way.km if trip.request == "distance" else it.way.minutes for it in legs[: len(trip.onward) + 1]]
    if None in figures:
        return [], []
    total = sum(filter(None, figures))
    if trip.request == "distance":
        value, words = number_value(round(total, 1), "km"), planned[0].part.distance(total)
    else:
        value, words = number_value(round(total), "min"), about(total)
    return [value], [f"{'The way out' if trip.returns else 'In all it'} is {words}."]


def _label(each: Planned, planned: list[Planned]) -> str:
    """What tells this choice of places from the others."""
    return f"From {each.ends}" if len(planned) > 1 else ""


def _door_to_door(way: Way, each: Planned) -> list[str]:
    compared = way.extra_minutes and way.minutes and len(each.ways) > 1 and each.part.trip.request != "distance"
    return [f"With the time to, from and at the airports, {about(way.total_minutes)}."] if compared else []


def _each_in_words(planned: list[Planned]) -> Iterator[str]:
    said: set[str] = set()
    for each in planned:
        label = _label(each, planned)
        for way in each.ways:
            mode = MODE_NAMES.get(way.mode, "") * (len(each.ways) > 1 or way.mode != planned[0].part.trip.mode)
            heading = sentence(", ".join(filter(None, (label, mode))))[:-1]
            sentences = [way.summary, *_door_to_door(way, each), *way.details, way.options]
            body = " ".join(text for text in sentences if text and text not in said) or "The same."
            if way.options in said and way.summary not in said and way.options:
                body += " The same airlines fly it." * (way.mode == "air")
            said.update(sentences)
            yield f"{heading}: {body}" if heading else body
            label = ""


def _time_differences(planned: list[Planned]) -> list[str]:
    """Once for each pair of ends, whichever way it is travelled."""
    by_ends: dict[frozenset[Place], str] = {}
    for each in planned:
        for said in (said for way in each.ways for said in way.time_difference):
            by_ends.setdefault(frozenset((each.part.origin, each.part.destination)), said)
    return list(by_ends.values())


def _side_by_side(planned: list[Planned]) -> Table:
    rows = []
    for each in planned:
        for way in each.ways:
            time = "" if way.minutes is None else (format_duration if way.is_timetabled else about)(way.minutes)
            details = [way.summary] * (way.mode == "air" or way.minutes is None)
            details += (door_to_door := _door_to_door(way, each))
            details += [said for said in (*way.details, way.options) if said not in way.time_difference]
            time = f"{about(way.total_minutes)} in all" if door_to_door else time
            distance = "" if way.km is None else each.part.distance(way.km)
            how = MODE_NAMES.get(way.mode, "straight line")
            rows.append((_label(each, planned), how, distance, time, " ".join(filter(None, details))))
    skip = 0 if any(row[0] for row in rows) else 1
    return Table(("Ends", "How", "Distance", "Time", "Details")[skip:], [row[skip:] for row in rows])


def _names_a_place(note: str, each: Planned) -> bool:
    return any(place.name in note for place in (each.part.origin, each.part.destination))


def _of_its_places(planned: list[Planned]) -> list[str]:
    """What holds of this trip alone, such as which airport stands for a town."""
    notes = (note for each in planned for way in each.ways for note in way.notes if _names_a_place(note, each))
    return list(dict.fromkeys(notes))


def caveats(trip: Trip, planned: list[Planned], *, briefly: bool = False) -> tuple[str, ...]:
    """The limits of the data. An itinerary leaves those of single legs for when one of them is asked about."""
    if briefly:
        stand_ins = (note for each in planned for note in each.way.notes if " I took " in note)
        untimed = [note for each in planned if each.way.minutes is None for note in each.way.notes]
        of_routes = (note for each in planned for note in each.way.notes if note in (REPORTED, HOW_TO_GET))
        return (*dict.fromkeys((*stand_ins, *untimed, *of_routes)), _ON_THE_FACTS)
    own = _of_its_places(planned)
    notes = dict.fromkeys(note for each in planned for way in each.ways for note in way.notes if note not in own)
    priced = trip.prefer == "cheapest" or trip.max_price is not None
    return (*notes, *["I hold no fares or prices, and book nothing."] * (priced and NO_FARES not in notes))


def not_applied(trip: Trip, planned: list[Planned]) -> list[str]:
    """What was asked for but could not be honoured. That no fares are held is said each time a price is asked."""
    left = list(dict.fromkeys(_not_applied(trip, planned)))
    return [*["I hold no fares."] * (trip.request == "cost"), *[f"Not applied: {'; '.join(left)}."] * bool(left)]


def _applied(planned: Iterable[Planned]) -> set[str]:
    return {slot for each in planned for way in each.ways for slot in way.applied}


def _not_applied(trip: Trip, planned: list[Planned]) -> Iterator[str]:
    anywhere = _applied(planned) | {"unit", "passengers"}
    for each in planned:
        here, settings = _applied([each]), each.part.context.settings
        slots = [slot for slot in ("via", *TIMING_SLOTS) if slot not in here]
        slots += [slot for slot in WHOLE_TRIP_SLOTS if slot not in anywhere]
        yield from filter(None, (slot_words(each.part.trip, slot, settings) for slot in slots))
    if ruled_out := [it for it in trip.ruled_out if it not in MODE_NAMES and it not in anywhere]:
        yield f"ruling out {listing(ruled_out)}"
