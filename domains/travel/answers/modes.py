"""Picks the modes that a part of a trip is answered for."""

from domains.travel.answers.air import by_air
from domains.travel.answers.ground import straight_line
from domains.travel.answers.way import Part, Way


def ways_for(part: Part) -> list[Way]:
    flight = by_air(part) if part.trip.mode in (None, "air") else None
    return [flight or straight_line(part, part.trip.mode or "")]
