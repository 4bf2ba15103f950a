"""Nearness, for a domain whose things have positions."""

from collections.abc import Iterator
from functools import partial

from assistant.english.annotators.units import UNITS, Quantity
from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, THAT
from assistant.english.questions.semantics import Nominal, Predicate, Ranking
from assistant.parser.rules import Noted, Rule, rule
from kb.query.algebra import And, Compare, Distance, Not, Set, Value, both, kinds_of
from kb.query.catalog import Kind, Position, Rows

NEARBY = Quantity(50.0, UNITS["km"])

HERE = Kind("here", Rows("things", ("id",)), None)  # the place last spoken of, until the context says which


def space_rules(position: Position) -> Iterator[Rule]:
    def within(distance: Quantity, centre: Set) -> Predicate | None:
        if distance.unit.dimension != (unit := UNITS[position.unit]).dimension:
            return None
        near = Compare(Distance(position, centre), "<=", distance.unit.convert(distance.number, unit))
        return Predicate(And(frozenset((near, Not(centre)))), "within")

    def nearest(highest: bool, centre: Set) -> Predicate:
        return Predicate(Ranking(Distance(position, centre), highest), "nearest")

    def picked(order: tuple[bool, int | None, float | None], noun: Nominal, centre: Set) -> Noted | None:
        highest, rank, count = order
        others = both(noun.members, Not(centre)) if kinds_of(noun.members) == kinds_of(centre) else noun.members
        best = s.placed(nearest(highest, centre), rank, count)
        return s.members_of(s.restrict(Nominal(others, noun.plural), best)) if best and others else None

    yield rule("Adjunct", "(within|less than|under) $Quantity (of|from) $NP", within)
    yield rule("Adjunct", "(near [to]|around|close to|nearby) $NP", partial(within, NEARBY))
    yield rule("Nearer", "(nearer|closer) [to]", False)
    yield rule("Nearer", "(farther|further) [away] [from]", True)
    yield rule("Winner", f"{BE} $Nearer $Name", lambda highest, centre: nearest(highest, centre.best))
    yield rule(
        "Adjunct",
        "$Nearer $NP than $NP [is]",
        lambda highest, centre, rival: Predicate(
            Compare(key := Distance(position, centre), ">" if highest else "<", Value(key, rival)), "nearer"
        ),
    )
    yield rule("Nearness", "(nearest|closest)", False)
    yield rule("Nearness", "(farthest|furthest) [away]", True)
    yield rule("Nearest", "[$Ordinal] [$Number] $Nearness", lambda rank, count, highest: (highest, rank, count))
    yield rule("NP", "$Nearest $Noun", lambda order, noun: picked(order, noun, HERE), name="nearest to the last place")
    yield rule("NP", "$Nearest $Noun (to|from|for|of|near) ($NP|$There)", picked)
    yield rule(
        "NP",
        f"$Noun [[{THAT}] {BE}] $Nearest [to|from] ($NP|$There)",
        lambda noun, order, centre: picked(order, noun, centre),
    )
