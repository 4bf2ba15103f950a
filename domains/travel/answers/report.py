"""Puts the ways found for each part of a trip together as one answer."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assistant import Answer, Json, Table, format_day, format_duration, listing, number_value, sentence, thing_value
from domains.drives import about
from domains.travel.answers.air import NO_FARES
from domains.travel.answers.clock import TIME_SLOTS
from domains.travel.answers.parts import WHOLE_TRIP_SLOTS, Stage
from domains.travel.answers.way import Part, Way
from domains.travel.trip import Trip
from domains.travel.wording import MODE_NAMES, slot_words
from kb.world.globe import Place


class Planned(NamedTuple):
    stage: Stage
    part: Part
    ways: list[Way]  # the best first


def report(trip: Trip, planned: list[Planned], opening: list[str]) -> Answer:
    ways = [way for each in planned for way in each.ways]
    values, total = _values(trip, planned)
    closing = " ".join([*_notes(trip, planned), f"{'Search' if ways[0].mode == 'air' else 'Map'}: {ways[0].link}"])
    if len(ways) == 1:
        [way] = ways
        headline = [*opening, way.summary, *way.details]
        text, table = [*headline, way.options], way.table
    else:
        headline = [*opening, *total, *_time_differences(planned)]
        text, table = [*opening, *total, *_each_in_words(planned)], _side_by_side(planned)
    fields = {
        "journeys": _journeys(planned),
        "link": ways[0].link,
        "path": [line for each in planned for line in each.ways[0].path],
    }
    if len(links := list(dict.fromkeys(way.link for way in ways))) > 1:
        fields["links"] = links
    return Answer(
        " ".join(filter(None, [*text, closing])),
        values,
        headline=" ".join(headline) if table else None,
        table=table,
        footnote=closing if table else "",
        fields=fields,
        sources=lambda: dict.fromkeys(source for way in ways for source in way.sources),
    )


def _journeys(planned: list[Planned]) -> list[Json]:
    return [
        journey | {"traveller": "other"} if each.stage.other_traveller else journey
        for each in planned
        for way in each.ways
        for journey in way.journeys
    ]


def _values(trip: Trip, planned: list[Planned]) -> tuple[list[Json], list[str]]:
    """The values, and where they add up several parts, the sum in words."""
    if trip.request not in ("distance", "duration"):
        out = (way for each in planned if each.part.number == 0 for way in each.ways if trip.mode == way.mode)
        return [thing_value(airline) for airline in dict.fromkeys(it for way in out for it in way.airlines)], []
    best: dict[int, Way] = {}
    for each in planned:
        best.setdefault(each.part.number, each.ways[0])
    figures = [way.km if trip.request == "distance" else way.minutes for way in best.values()]
    if None in figures:
        return [], []
    total = sum(filter(None, figures))
    if trip.request == "distance":
        value, words = number_value(round(total, 1), "km"), planned[0].part.distance(total)
    else:
        value, words = number_value(round(total), "min"), about(total)
    return [value], [f"In all it is {words}."] * (len(best) > 1)


def _label(each: Planned, planned: list[Planned]) -> str:
    """What tells this part from the others."""
    stage, part = each.stage, each.part
    words = [stage.label]
    if sum(other.stage is stage for other in planned) > 1 or any(other.stage.label == "Then" for other in planned):
        words.append(f"from {part.origin.name} to {part.destination.name}")
        words += [f"via {part.trip.via.name}"] if part.trip.via else []
    if stage.other_traveller and part.trip.depart_date:
        words.append(f"on {format_day(part.trip.depart_date)}")
    return sentence(" ".join(filter(None, words)))[:-1]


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
            exact = way.journeys and not way.journeys[0]["estimated"]
            time = "" if way.minutes is None else (format_duration if exact else about)(way.minutes)
            details = [way.summary] * (way.mode == "air" or way.minutes is None)
            details += (door_to_door := _door_to_door(way, each))
            details += [said for said in (*way.details, way.options) if said not in way.time_difference]
            time = f"{about(way.total_minutes)} in all" if door_to_door else time
            distance = "" if way.km is None else each.part.distance(way.km)
            how = MODE_NAMES.get(way.mode, "straight line")
            rows.append((_label(each, planned), how, distance, time, " ".join(filter(None, details))))
    skip = 0 if any(row[0] for row in rows) else 1
    return Table(("Part", "How", "Distance", "Time", "Details")[skip:], [row[skip:] for row in rows])


def _notes(trip: Trip, planned: list[Planned]) -> list[str]:
    notes = dict.fromkeys(note for each in planned for way in each.ways for note in way.notes)
    priced = trip.request == "cost" or trip.prefer == "cheapest" or trip.max_price is not None
    fares = [NO_FARES] if NO_FARES in notes else ["I hold no fares or prices, and book nothing."] * priced
    left = list(dict.fromkeys(_not_applied(trip, planned)))
    return [*(note for note in notes if note != NO_FARES), *fares, *[f"Not applied: {'; '.join(left)}."] * bool(left)]


def _applied(planned: Iterable[Planned]) -> set[str]:
    return {slot for each in planned for way in each.ways for slot in way.applied}


def _not_applied(trip: Trip, planned: list[Planned]) -> Iterator[str]:
    anywhere = _applied(planned) | {"unit"}
    for each in planned:
        here, settings = _applied([each]), each.part.context.settings
        slots = [slot for slot in ("via", *TIME_SLOTS) if slot not in here]
        slots += [slot for slot in WHOLE_TRIP_SLOTS if slot not in anywhere]
        yield from filter(None, (slot_words(each.part.trip, slot, settings) for slot in slots))
    if ruled_out := [it for it in trip.ruled_out if it not in MODE_NAMES]:
        yield f"ruling out {listing(ruled_out)}"
