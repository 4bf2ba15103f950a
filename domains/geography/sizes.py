"""Sizes: populations, densities, metropolitan areas, heights and areas."""

from typing import Any

from assistant import (
    ANYTHING,
    UNITS,
    Best,
    Compare,
    InUnit,
    Nominal,
    Noted,
    Predicate,
    Quantity,
    Ratio,
    Sense,
    Set,
    Summary,
    Unit,
    Value,
    fits,
    members_of,
    restrict,
    rule,
    walk,
)
from domains.geography import facts as f
from domains.geography.figures import SURFACES
from domains.geography.patterns import BE, DO, WORLD, set_phrase
from domains.geography.unheld import NotHeld

FEWEST_PEOPLE = 1000  # that a number with no noun is taken to count


def _of_the_world(sense: Sense) -> Summary | None:
    return Summary("sum", sense.key, f.CONTINENT) if sense.key is f.POPULATION else None


def _per_square(length: Unit) -> Unit | None:
    return UNITS.get(f"per_{length.name}2")


def _density(unit: Unit, place: Set) -> Value | Noted | None:
    if not fits(place, f.PEOPLED):
        return None
    density = Value(f.DENSITY, place)
    return density if unit.name == f.DENSITY.unit else Noted(InUnit(density, unit), ("unit of density",))


def _of_so_many(bound: Any, number: float) -> Predicate | None:
    """In "cities over 500,000" the number is of people."""
    test = Compare(f.POPULATION, bound.operator, number)
    return Predicate(test, "so many people", kinds=f.TOWNS | f.NATIONS | f.STATES) if number >= FEWEST_PEOPLE else None


def _largest_metro_areas(rank: int | None, count: float | None, where: Predicate | None) -> Noted | None:
    largest = Nominal(Best(f.CITY, f.METRO_POPULATION, True, rank or 1, int(count or 1)))
    return members_of(restrict(largest, where or Predicate(ANYTHING, "anywhere")))


def _metropolitan(sense: Sense, city: Set) -> Any:
    if not fits(city, f.TOWNS):
        return None
    return Value(f.METRO_POPULATION, city) if sense.key is f.POPULATION else NotHeld(f"metropolitan {sense.word}", city)


def _so_many_times(one: Set, sense: Sense, other: Set) -> Noted | None:
    """A claim of "twice as big" is seldom exact, so it gets the ratio itself."""
    are_alike = fits(one, sense.kinds) and fits(other, sense.kinds)
    return set_phrase(Ratio(sense.key, one, other)) if are_alike else None


RULES = [
    rule("Calculation", f"$Figure (of|in|on) {WORLD} | {WORLD} ['s] $Figure", _of_the_world),
    rule("Question", f"how many $Counted [{BE}] (in|on) {WORLD}", _of_the_world),
    rule(
        "Noun",
        "(point*|place*|elevation*|spot*) $Modifier",
        lambda predicate: (
            restrict(Nominal(f.POINT), predicate) if any(node is f.ELEVATION for node in walk(predicate.test)) else None
        ),
    ),
    rule("Quantity", "sea level", Quantity(0, UNITS["m"]), name="sea level"),
    rule(
        "Question",
        f"how (high|far) [up] above sea level {BE} $NP | how (high|far) [up] {BE} $NP above sea level",
        lambda place: Value(f.ELEVATION, place),
    ),
    rule(
        "Density",
        "[average] (population|people|inhabitants|population density|density) per (square|sq) $Unit",
        _per_square,
    ),
    rule("Measure", "$Density", lambda _: Sense(f.DENSITY, f.PEOPLED, "density"), name="density"),
    rule(
        "Question",
        f"[what {BE}|how many] $Density [{BE}|do|does] (of|in|for) $NP | how many $Density (do|does) $NP have",
        _density,
    ),
    rule(
        "Question",
        f"[what {BE}] [population] (density|population) (of|in|for) $NP per (square|sq) $Unit "
        f"| how many people [{BE}] in $NP per (square|sq) $Unit",
        lambda place, length: (unit := _per_square(length)) and _density(unit, place),
    ),
    rule("Metro", "$NP (metro|metropolitan|urban) [area|region] | (greater|metro|metropolitan) $NP [area]"),
    rule("Metro", "(metro|metropolitan|urban) (area|region) of $NP | $NP (including|with|and) [its] suburbs"),
    rule("Calculation", "$Figure (of|in|for) $Metro", _metropolitan),
    rule("Question", f"how many $Counted [{BE}] in $Metro | how many $Counted does $Metro have", _metropolitan),
    rule(
        "Question",
        f"how (big|large) {BE} $Metro",
        lambda city: Value(f.METRO_POPULATION, city) if fits(city, f.TOWNS) else None,
    ),
    rule(
        "NP",
        "[$Ordinal] [$Number] (largest|biggest|most populous) (metro|metropolitan|urban) area* [$Adjunct]",
        _largest_metro_areas,
    ),
    rule(
        "Question",
        "how many times (does|would|could|can) $NP (fit|go) (in|into|inside) $NP",
        lambda part, whole: Ratio(f.AREA, whole, part) if fits(part, SURFACES) and fits(whole, SURFACES) else None,
    ),
    rule("Adjunct", "[of] $Than $Number", _of_so_many, unlikely=True),
    rule(
        "Question",
        "how many [people] (live|lives|living) (in|on) $NP | how many (live|lives) $There",
        lambda place: Value(f.POPULATION, place) if fits(place, f.PEOPLED) else None,
        unlikely=True,
    ),
    rule("Multiple", "twice | half | $Number times", True),
    rule(
        "Question",
        f"{BE} $NP $Multiple (as $Scale as|$Comparative than|$Figure of) $NP "
        f"| {DO} $NP have $Multiple (as many $Counted as|$Figure of) $NP",
        lambda one, _, sense, other: _so_many_times(one, sense, other),
        name="so many times as large",
    ),
]
