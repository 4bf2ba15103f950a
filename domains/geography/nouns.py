"""Ways to name places that only geography has: "in the world", a group, a code, the capital, the sights."""

from functools import partial

from assistant import (
    ANYTHING,
    Best,
    Join,
    Named,
    Nominal,
    Noted,
    Predicate,
    Profile,
    Sense,
    Set,
    Thing,
    Whether,
    both,
    either,
    fits,
    join,
    restrict,
    rule,
)
from domains.geography import facts as f
from domains.geography.patterns import BE, SOMEONE, WORLD
from domains.geography.sets import country_round, members_of_group
from domains.scoring import plainly
from kb.world.globe import Place


def _group(named: Named) -> Nominal | None:
    group = named.best
    return Nominal(members_of_group(group)) if isinstance(group, Place) and group.kind == "group" else None


def _coded(noun: Nominal, sense: Sense, named: Named) -> Set | None:
    """As in "which airport has the code CPH?"."""
    return both(noun.members, named.best) if sense.key is f.CODE else None


def _is_its_countrys_capital(town: Set) -> Noted | None:
    """The noun is no help, since a bare "capital" may be taken for a state's."""
    claim = Whether(town, Join(f.CAPITAL, country_round(town)))
    return plainly(claim) if isinstance(town, Thing) and town.kind in f.TOWNS else None


RULES = [
    rule("Modifier", f"(in|of|on|around) {WORLD} | worldwide", Predicate(ANYTHING, "anywhere"), name="anywhere"),
    rule("NP", f"$NP (in|of|on) {WORLD}", lambda members: members if isinstance(members, Best) else None),
    rule("NP", f"{WORLD} ['s] $NP | worlds $NP", lambda members: None if isinstance(members, Thing) else members),
    rule("Noun", "place* $Adjunct", partial(restrict, Nominal(ANYTHING)), unlikely=True),
    rule("Question", f"{BE} $NP (national|federal|nation 's|country 's) capital [city]", _is_its_countrys_capital),
    rule(
        "NP",
        "$Ordinal $Kind (admitted [to union]|to join [union])",
        lambda rank, noun: Best(noun.members, f.STATEHOOD, False, rank) if fits(noun.members, f.STATES) else None,
    ),
    rule("Question", f"(what|which) $Kind (has|uses|{BE}) $Text $Name [for]", _coded),
    rule("Question", "what does $Name (stand for|mean)", lambda named: Profile(named.best)),
    rule("Question", f"who {BE} in $NP", lambda group: (inside := join(f.IN, group)) and both(f.COUNTRY, inside)),
    rule(
        "Noun",
        "(things to (see|do|visit)|places to (see|visit)"
        f"|what [{BE}] (to (see|visit)|worth (seeing|visiting))"
        f"|what (can|should) {SOMEONE} (see|visit)) $Adjunct",
        lambda predicate: restrict(Nominal(f.SIGHT), predicate),
    ),
    rule(
        "Adjunct", "(abbreviated|shortened) [as|to] $Name", lambda named: Predicate(either(*named.things), "is named")
    ),
    rule("Head", "$Name", _group, name="a group as its members", unlikely=True),
]
