"""Compass directions: which way one place lies from another, and which neighbours lie that way."""

from collections.abc import Iterator
from functools import partial
from math import atan2, degrees, log, pi, radians, tan

from assistant import (
    UNLIKELY,
    Answer,
    Answerer,
    Best,
    Compare,
    Inquiry,
    Join,
    Measure,
    Named,
    Nominal,
    Noted,
    Operator,
    Paraphraser,
    Predicate,
    Record,
    Rule,
    Set,
    Value,
    both,
    either,
    fits,
    kinds_of,
    listing,
    rule,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from domains.geography.answering import few_places, not_held
from domains.geography.patterns import set_phrase
from domains.geography.sets import all_of
from kb.world.globe import Place, places_among

POINTS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
RIGHT_ANGLE = 90  # the widest sector: an ocean's centre may lie far along its shore
SECTOR = 50  # degrees either side of a point within which a neighbour lies that way


def bearing(start: Place, end: Place) -> float | None:
    """Degrees clockwise from north along a rhumb line, as on a wall map."""
    if start.lat is None or start.lon is None or end.lat is None or end.lon is None:
        return None
    low, high = (log(tan(pi / 4 + radians(min(max(lat, -89.9), 89.9)) / 2)) for lat in (start.lat, end.lat))
    return degrees(atan2(radians((end.lon - start.lon + 180) % 360 - 180), high - low)) % 360


def _degrees_off(angle: float, point: str) -> float:
    return abs((angle - 45 * POINTS.index(point) + 180) % 360 - 180)


class Direction(Record, Inquiry, frozen=True):
    place: Set
    start: Set
    points: tuple[str, ...] = ()  # to choose between, if not all

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the direction of {words.phrase(self.place)} from {words.phrase(self.start)}"

    def answer(self, answerer: Answerer) -> Answer:
        ends = [*few_places(answerer, self.place), *few_places(answerer, self.start)]
        if len(ends) != 2 or len(set(ends)) == 1 or (angle := bearing(ends[1], ends[0])) is None:
            return not_held(self, answerer)
        point = min(self.points or POINTS, key=partial(_degrees_off, angle))
        centres = ", centre to centre" * any(end.kind not in f.SPOTS for end in ends)
        place, start = map(answerer.words.phrase, ends)
        return Answer(
            sentence(f"{place} lies {point} of {start} on the map{centres}"),
            [{"name": point, "kind": "text"}],
            sources=lambda: answerer.sources(f.LATITUDE, ends),
            focus=tuple(ends),
        )


class NeighboursTo(Record, Inquiry, frozen=True):
    point: str
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"what borders {words.phrase(self.place)} to the {self.point}"

    def answer(self, answerer: Answerer) -> Answer:
        centres = few_places(answerer, self.place)
        if len(centres) != 1 or (bordering := neighbours(centre := centres[0])) is None:
            return not_held(self, answerer)
        place = answerer.words.phrase(centre)
        if not (around := places_among(answerer.context.evaluator.things(bordering))):
            return answerer.answer(bordering)
        angles = {thing: angle for thing in around if (angle := bearing(centre, thing)) is not None}
        found = [thing for thing, angle in angles.items() if _degrees_off(angle, self.point) <= SECTOR]
        names = listing(thing.name for thing in found) if found else "none"
        return Answer(
            f"Of the neighbours of {place}, {names} {'lie' if len(found) > 1 else 'lies'} to the {self.point}, "
            "centre to centre.",
            list(map(thing_value, found)),
            sources=lambda: answerer.sources(bordering, found),
            focus=tuple(found[:1]) if len(found) == 1 else (centre,),
        )


class WaterTo(Record, Inquiry, frozen=True):
    """Of the seas or oceans that wash a place, those that lie that way."""

    point: str
    place: Set
    waters: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the {words.noun(self.waters, many=False)} to the {self.point} of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if len(centres := few_places(answerer, self.place)) != 1:
            return not_held(self, answerer)
        washing = all_of(self.waters, Join(f.BORDERS, centre := centres[0]))
        angles = {it: bearing(centre, it) for it in places_among(answerer.context.evaluator.things(washing))}
        off = {water: _degrees_off(angle, self.point) for water, angle in angles.items() if angle is not None}
        reach = min(max(SECTOR, min(off.values(), default=0)), RIGHT_ANGLE)
        if not (found := [water for water in off if off[water] <= reach]):
            return not_held(self, answerer)
        names, place = listing(map(answerer.words.phrase, found)), answerer.words.phrase(centre)
        return Answer(
            sentence(f"{names} {'lie' if len(found) > 1 else 'lies'} to the {self.point} of {place}"),
            list(map(thing_value, found)),
            sources=lambda: answerer.sources(washing, found),
            focus=(either(*found),),
        )


def neighbours(place: Set) -> Set | None:
    """With no noun, what borders a country is countries, not their provinces and the seas."""
    return both(f.STATE if fits(place, f.STATES) else f.COUNTRY, Join(f.BORDERS, place))


def beside(noun: Nominal | None, point: str, place: Set) -> Noted | NeighboursTo | None:
    if not isinstance(place, Place) or place.kind not in f.NATIONS | f.STATES:
        return None
    if noun and (kinds_of(noun.members) or f.PLACES) <= f.WATERS - {"lake"}:
        return set_phrase(WaterTo(point, place, noun.members))
    around = neighbours(place)
    return NeighboursTo(point, place) if around and (not noun or fits(noun.members, kinds_of(around))) else None


def direction(place: Set, start: Set, *points: str) -> Direction | None:
    centred = f.PLACES - {"line"}
    return Direction(place, start, points) if fits(place, centred) and fits(start, centred) else None


def _beyond(measure: Measure, operator: Operator, landmark: Set | None = None) -> Predicate | None:
    if landmark is not None and not fits(landmark, f.PLACES):
        return None
    return Predicate(Compare(measure, operator, 0 if landmark is None else Value(measure, landmark)), "direction")


def _beyond_a_place(measure: Measure, operator: Operator, landmark: Set) -> Noted | None:
    """With no article, "west of Colorado" is west of the state."""
    found = _beyond(measure, operator, landmark)
    return found and Noted(found, (UNLIKELY,) if kinds_of(landmark) == f.kind("river").kinds else ())


def _beyond_a_river(measure: Measure, operator: Operator, named: Named) -> Predicate | None:
    return _beyond(measure, operator, named.best) if named.best.kind == "river" else None


def _outermost_neighbour(measure: Measure, operator: Operator, noun: Nominal, named: Named) -> Set | None:
    """Within a longer question a set is needed, which `NeighboursTo` is not."""
    bordering = both(noun.members, Join(f.BORDERS, named.best))
    beyond = bordering and both(bordering, Compare(measure, operator, Value(measure, named.best)))
    return Best(beyond, measure, operator == ">") if beyond and not noun.plural else None


def _rules() -> Iterator[Rule]:
    directions: list[tuple[str, Measure, Operator]] = [
        ("north", f.LATITUDE, ">"),
        ("south", f.LATITUDE, "<"),
        ("east", f.LONGITUDE, ">"),
        ("west", f.LONGITUDE, "<"),
    ]
    for word, measure, operator in directions:
        beyond, line = partial(_beyond, measure, operator), "equator" if measure is f.LATITUDE else "prime meridian"
        yield rule(
            "Adjunct",
            f"([to] {word} of|(further|farther) {word} than) $NP",
            partial(_beyond_a_place, measure, operator),
        )
        yield rule("Adjunct", f"[to the] {word} of the $Name", partial(_beyond_a_river, measure, operator))
        outermost = partial(_outermost_neighbour, measure, operator)
        yield rule("NP", f"$Kind (just|directly|immediately) [to] {word} of $Name", outermost, unlikely=True)
        yield rule("Adjunct", f"{word} of {line} | in {word}ern hemisphere", beyond)
    for point in POINTS:
        yield rule("Point", f"{point.replace('-', ' ')} | {point.replace('-', '')}", point, name="a point")
    for word, point in (("above", "north"), ("(below|under|beneath)", "south")):
        yield rule(
            "Question",
            f"(what|which) $Kind is [right|directly|just] {word} $NP",
            lambda noun, place, point=point: beside(noun, point, place),
            name=f"{point} on the map",
        )
    yield rule("Question", "(what|who) [is] [directly|just|immediately|due] [to] $Point of $NP", partial(beside, None))
    yield rule(
        "Question",
        "[what|which] $Kind [is|are] (directly|just|immediately) [to] $Point of $NP",
        beside,
        name="just north of",
    )
    yield rule(
        "Question",
        "[what|which] $Kind [is|are] [to] $Point of $NP (that|and) (border*|touch*) it",
        beside,
        name="north of and bordering",
    )
    yield rule(
        "Question",
        "(what|which) $Kind [is] [to] $Point of $NP",
        lambda noun, *parts: None if noun.plural else beside(noun, *parts),
        name="the one north of",
    )
    yield rule(
        "Question",
        "[what|which|who] [$Kind] border* $NP (to|on|in) $Point",
        lambda noun, place, point: beside(noun, point, place),
    )
    yield rule("Question", "[in] (what|which) (direction|way) [is] $NP from $NP | direction of $NP from $NP", direction)
    yield rule(
        "Question",
        "is $NP $Point or $Point of $NP",
        lambda place, one, other, start: direction(place, start, one, other),
    )


RULES = list(_rules())
