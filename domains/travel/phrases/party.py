"""Who travels."""

from assistant import Fill, fill, rule
from domains.scoring import plainly
from domains.travel.phrases.common import COMPANION

MAX_PASSENGERS = 99

TRAVELLERS = (
    "(people|ppl|person*|passenger*|adult*|traveler*|traveller*|ticket*|seat*|member*|guest*|guy*|grownup*|pax|of us"
    "|tix|of them|on board)"
)

AGE = "(year*|yr*|month*) old"


def _people(count: float) -> Fill | None:
    return fill(passengers=int(count)) if count in range(1, MAX_PASSENGERS + 1) else None


PARTY = [
    rule(
        "Phrase",
        f"$Number [$Mode] {TRAVELLERS}",
        lambda count, mode: (people := _people(count)) and people + fill(mode=mode),
        name="so many people",
    ),
    rule(
        "Phrase",
        "((party|group|family|total|crew|team|band|class) of|we are [now] [only|just|with]|there (are|is|will be)|for) "
        "$Number",
        _people,
        name="party of",
    ),
    rule(
        "Phrase",
        "alone|solo|unaccompanied|on (my|his|her) own|(just|only|by|for) [little old] (me|myself)|by (himself|herself)"
        "|[a] single (person|passenger|traveller|traveler)|(me|myself) (only|alone)|only i",
        _people(1),
        name="alone",
    ),
    rule(
        "Phrase",
        f"$Number ({AGE}|bag*|suitcase*|dog*|cat*|minute*) | (age|will be|going to be) $Number",
        (),
        name="another count",
    ),
    rule(
        "Phrase",
        "(turn*|turning|aged|(he|she|who) (is|'s) [only|just|now]) $Number",
        lambda _: plainly((), 3),
        name="an age",
    ),
    rule("Phrase", "(passengers|travellers|travelers|adults|pax) $Number", _people, name="passengers labelled"),
    rule(
        "Phrase",
        "(headcount|head count|party size|(number|no) of (people|passengers)) [is] [now] $Number | total [is] $Tally "
        f"| $Number [{TRAVELLERS}] (in (all|total)|altogether|all told|(including|counting|incl|with) (me|myself))",
        lambda count: (people := _people(count)) and plainly(people, 4),
        name="in all",
    ),
    rule(
        "Phrase",
        "(so|that makes|makes us|that is|(down|up|back|grown|grew|shrunk|risen|dropped|increased) to) "
        "[it is|that is|we are|make (it|that)] [now] [only|just] "
        "$Tally [now|again]",
        lambda count: plainly(_people(count), 2),
        name="which makes",
    ),
    rule(
        "Phrase",
        "we are [now] (up|down|back) to $Tally [now|again]",
        lambda count: plainly(_people(count), 5),
        name="we are up to",
    ),
    rule(
        "Phrase",
        "(make (it|that)|only|just|now) $Heads | $Heads (now|again)",
        lambda count: plainly(_people(count), 2),
        name="a new count",
    ),
    rule(
        "Phrase",
        f"$Number [{TRAVELLERS}] (not (counting|including)|excluding|besides|apart from|plus) (me|myself)",
        lambda count: (people := _people(count + 1)) and plainly(people, 6),
        name="besides me",
    ),
    rule(
        "Phrase",
        "(only|just) $Number [of us|of them] (are|is|will be) (going|coming|travelling|traveling|flying) "
        "| (i|we) [only|just] need $Number (seat*|ticket*)",
        lambda count: plainly(_people(count), 6),
        name="so many travel",
    ),
    rule("Phrase", "for to (people|adults|passengers) | as a couple | we are a couple", _people(2), name="a pair"),
    rule("Phrase", "$Number", _people, name="passengers", unlikely=True),
    rule("Phrase", f"(my|our) {COMPANION} (is|will be|has|needs|wants)", plainly((), 1), name="who travels"),
]
