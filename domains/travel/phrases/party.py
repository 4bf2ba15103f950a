"""Who travels."""

from assistant import Fill, Noted, fill, rule
from domains.travel.phrases.common import COMPANION, plainly
from domains.travel.request import Companions

MAX_PASSENGERS = 99

TRAVELLERS = (
    "(people|ppl|person*|passenger*|adult*|traveler*|traveller*|ticket*|seat*|member*|guest*|guy*|grownup*|pax|of us)"
)

COMPANIONS = (
    "(friend*|kid*|child|children|other*|colleague*|coworker*|son*|daughter*|grandchildren|buddies|mate*"
    "|infant*|baby|babies|toddler*|teen*|teenager*|student*|teacher*"
    "|parents|boy*|girl*|grandkids|cousin*|sister*|brother*)"
)
AGE = "(year*|yr*|month*) old"


def _people(count: float) -> Fill | None:
    return fill(passengers=int(count)) if count in range(1, MAX_PASSENGERS + 1) else None


def _companions(count: float | None) -> Fill | None:
    count = 1 if count is None else count
    return fill(passengers=Companions(int(count))) if count in range(1, MAX_PASSENGERS) else None


def _joining(count: float) -> Noted | None:
    fits = abs(count) in range(1, MAX_PASSENGERS)
    return plainly(fill(passengers=Companions(int(count), are_new=True)), 4) if fits else None


PARTY = [
    rule(
        "Phrase",
        f"$Number [$Mode] {TRAVELLERS}",
        lambda count, mode: (people := _people(count)) and people + fill(mode=mode),
        name="so many people",
    ),
    rule(
        "Phrase",
        "((party|group|family|total|crew) of|we are|there (are|is|will be)|for) $Number",
        _people,
        name="party of",
    ),
    rule(
        "Phrase",
        f"[(with|and|plus|+|take*|bring*) [my|our]] ($Number|a|an) [of my] [best|little|young] {COMPANIONS}",
        _companions,
        name="others",
    ),
    rule(
        "Phrase",
        f"(with|and|take*|bring*) [my|a] {COMPANION}",
        _companions(1),
        name="one other",
    ),
    rule(
        "Phrase",
        "alone|solo|on my own|(just|only|by|for) (me|myself)|a single (person|passenger)",
        _people(1),
        name="alone",
    ),
    rule(
        "Phrase",
        f"my {COMPANION} and (i|me|myself) | (me|myself) and my {COMPANION} | w my {COMPANION} "
        "| (the two|both|pair) of us | us both | as a couple",
        plainly(_companions(1), 3),
        name="the two of us",
    ),
    rule("Phrase", f"(with|and|plus) (my|our|a|an) $Number {AGE}", _companions(1), name="a child"),
    rule(
        "Phrase",
        f"$Number ({AGE}|bag*|suitcase*|dog*|cat*|minute*) | (age|will be) $Number "
        f"| (see*|visit*|meet*) (my|our) $Number {COMPANIONS}",
        (),
        name="another count",
    ),
    rule(
        "Phrase",
        f"(plus|+|add) [my|a] {COMPANION} | my {COMPANION} (is|will be) (coming|joining) [too] "
        "| (one|1) more (person|passenger|adult)",
        fill(passengers=Companions(1, are_new=True)),
        name="one more",
    ),
    rule("Phrase", f"add ($Number|a|another) {TRAVELLERS}", lambda count: _joining(count or 1), name="add so many"),
    rule("Phrase", "(turn*|turning|aged) $Number", lambda _: plainly((), 3), name="an age"),
    rule("Phrase", "(passengers|travellers|travelers|adults|pax) $Number", _people, name="passengers labelled"),
    rule(
        "Phrase",
        f"($Number [of (us|them)|more|{TRAVELLERS}|{COMPANIONS}]|someone|somebody|my {COMPANION}) "
        "[has|have|just|is|are] (drop* out|bail*|cancel*|(back*|pull*) out|[can|will] not (come|coming|make it|go))"
        " | (minus|down) $Number (person|people) | $Number (less|fewer) (person|people|of us)",
        lambda count: _joining(-(count or 1)),
        name="drops out",
    ),
    rule(
        "Phrase",
        f"$Number [more] [{TRAVELLERS}|{COMPANIONS}] (is|are|will be) (joining|coming (too|along|as well)) [us] "
        f"| $Number more ({TRAVELLERS}|{COMPANIONS}) | [my|his|her|our] {COMPANION} [is|'s|will] [now|also] [be] "
        "([wants to] come* (too|along|as well|with)|[wants to] join*|accompany*|tagging along) [me|us|him|her]",
        lambda count: _joining(count or 1),
        name="joins",
    ),
    rule("Phrase", "$Number", _people, name="passengers", unlikely=True),
]
