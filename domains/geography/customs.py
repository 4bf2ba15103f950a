"""A country's money, languages, side of the road and name for its people."""

from assistant import (
    Compare,
    Join,
    Named,
    Predicate,
    Profile,
    Set,
    Value,
    Whether,
    denied,
    fits,
    join,
    members_of,
    owned,
    related,
    rule,
)
from domains.geography import facts as f
from domains.geography.patterns import BE, DO, SOMEONE, WHAT

_USE = "(use*|accept*|need*|take*|bring*|spend*|speak*|spoken|talk*|called|have|has|carry|get|pay with)"
_TAKE = "(use|take|accept|spend|pay (with|in)|speak|understand)"


def _using(named: Named) -> Predicate | None:
    return related(f.LANGUAGE.inverse, named.best) or related(f.CURRENCY.inverse, named.best)


def _uses(place: Set, named: Named) -> Whether | None:
    relation = {"currency": f.CURRENCY, "language": f.LANGUAGE}.get(named.best.kind)
    return Whether(place, Join(relation.inverse, named.best)) if relation and fits(place, f.IN_A_COUNTRY) else None


def _drives(side: str, place: Set) -> Whether | None:
    return Whether(place, Compare(f.DRIVING_SIDE, "=", side)) if fits(place, f.IN_A_COUNTRY) else None


RULES = [
    rule(
        "Noun",
        f"$Aspect [{BE}|do|does|should|can|will|to] [{SOMEONE}] {_USE} [with me|with you] [in|to|for|by|at|on] $NP",
        owned,
    ),
    rule("Noun", f"$Aspect [do|does] $NP {_USE}", owned),
    rule(
        "Question",
        f"what [do|does] {SOMEONE} speak in $NP",
        lambda place: join(f.LANGUAGE, place) or join(f.LOCAL_LANGUAGE, place),
    ),
    rule("Question", f"$NP {_USE} (what|which) $Aspect", lambda place, aspect: members_of(owned(aspect, place))),
    rule(
        "Question",
        f"what (do|does) {SOMEONE} (pay with|use (for|as) money|spend) in $NP",
        lambda place: join(f.CURRENCY, place) or join(f.LOCAL_CURRENCY, place),
    ),
    rule("Modifier", f"where $Name {BE} (spoken|used)", _using),
    rule("Modifier", f"where $Name {BE} not (spoken|used)", lambda named: denied(_using(named))),
    rule(
        "Question",
        f"where {BE} $NP (spoken|used)",
        lambda thing: join(f.LANGUAGE.inverse, thing) or join(f.CURRENCY.inverse, thing),
    ),
    rule(
        "Value",
        "currency (code|abbreviation) (of|for|in) $NP",
        lambda place: (money := join(f.CURRENCY, place) or join(f.LOCAL_CURRENCY, place)) and Value(f.CODE, money),
    ),
    rule("Side", "left [hand]", "left"),
    rule("Side", "right [hand]", "right"),
    rule(
        "VP", "drive* on $Side [side] [of road]", lambda side: Predicate(Compare(f.DRIVING_SIDE, "=", side), "drives")
    ),
    rule(
        "Question",
        f"(what|which) side [of road] (do {SOMEONE} drive [on] in $NP|(does|do) $NP drive on)",
        lambda place: Value(f.DRIVING_SIDE, place),
    ),
    rule("Question", f"do {SOMEONE} drive on $Side or $Side in $NP", lambda _, __, place: Value(f.DRIVING_SIDE, place)),
    rule(
        "Question",
        f"what ({BE} people (from|in|of) $NP called|do you call (people|someone|person) from $NP)",
        lambda place: Value(f.DEMONYM, place),
    ),
    rule(
        "Question",
        f"(do|can|will|could) {SOMEONE} {_TAKE} $Name ([in|at] $NP|$There)",
        lambda named, place: _uses(place, named),
    ),
    rule(
        "Question", f"{BE} $Name (used|accepted|spoken|taken) (in $NP|$There)", lambda named, place: _uses(place, named)
    ),
    rule("Question", "(is it|it is) [still] $Name (in $NP|[over] $There)", lambda named, place: _uses(place, named)),
    rule("Question", f"({BE} $NP on|{DO} $NP {_TAKE}) $Name", _uses),
    rule("Question", f"{DO} ({SOMEONE}|cars) drive on $Side [side] [of road] (in $NP|$There)", _drives),
    rule(
        "Question",
        f"{WHAT} [{BE}] $Text ({BE}|{DO}) (someone|somebody|person|people) from $NP [have]",
        lambda sense, place: Value(f.DEMONYM, place) if sense.key is f.DEMONYM else None,
    ),
    rule("Question", f"where ({BE}|do) $Demonym [people|person] (come from|from)", lambda named: Profile(named.best)),
]
