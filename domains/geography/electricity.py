"""Plugs, sockets and the mains: whether a traveller needs an adapter."""

from typing import NamedTuple

from assistant import Answer, Answerer, Inquiry, Paraphraser, Record, Set, Thing, Value, fits, listing, rule, sentence
from domains.geography import facts as f
from domains.geography.answering import few_places, not_held
from domains.geography.patterns import BE, DO, SOMEONE, WHAT
from domains.geography.sets import country_of
from domains.places import home_of

_LOW_VOLTAGE = 150  # mains are about 110 V or about 230 V
# Two-pin plugs go into the earthed sockets of their family, and today's E and F plugs into each other's.
_ALSO_FITS = {"A": "B", "C": "EFHJKLNO", "E": "F", "F": "E"}
_SOCKETS = "(plug*|socket*|outlet*|power (plug*|socket*|outlet*))"
_ADAPTER = "[travel|plug|power] (adapter*|adaptor*|converter*)"


class _Mains(NamedTuple):
    country: Thing
    types: str  # of plug and socket, such as "C, F"
    voltage: str


def is_low_voltage(voltage: str) -> bool:
    return int(voltage[:3]) < _LOW_VOLTAGE


class Adapter(Record, Inquiry, frozen=True):
    """Whether the plugs of one place, or else of home, fit the sockets of another."""

    place: Set
    origin: Set | None = None

    def paraphrase(self, words: Paraphraser) -> str:
        plugs = f"plugs from {words.phrase(self.origin)}" if self.origin else "your plugs"
        return f"whether {plugs} need an adapter in {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (there := _mains(self.place, answerer)) is None:
            return not_held(self, answerer)
        phrase = answerer.words.phrase
        facts = sentence(f"{phrase(there.country)} has sockets of type {there.types}, and {there.voltage}")
        origin = self.origin or home_of(answerer.context)
        if (here := _mains(origin, answerer) if origin else None) is None:
            text = f"That depends on where your plugs are from. {facts}"
            return Answer(text, [{"name": there.types, "kind": "text"}], focus=(there.country,))
        plugs, sockets, home = here.types.split(", "), set(there.types.split(", ")), phrase(here.country)
        misfits = [plug for plug in plugs if sockets.isdisjoint(plug + _ALSO_FITS.get(plug, ""))]
        if not misfits:
            verdict = f"No. Plugs from {home} fit."
        elif misfits != plugs:
            verdict = f"Yes, for plugs of type {listing(misfits, 'or')}. The others from {home} fit."
        else:
            verdict = f"Yes. Plugs from {home}, of type {here.types}, do not fit."
        differs = is_low_voltage(there.voltage) != is_low_voltage(here.voltage)
        warning = " The voltage differs, so check each appliance's label." * differs
        return Answer(
            f"{verdict} {facts}{warning}",
            [{"boolean": bool(misfits)}],
            sources=lambda: answerer.sources(f.PLUGS, [there.country]),
            focus=(there.country,),
        )


def _mains(members: Set, answerer: Answerer) -> _Mains | None:
    if len(places := few_places(answerer, members)) != 1:
        return None
    country = country_of(places[0], answerer.context) or places[0]
    sockets, voltage = (answerer.evaluate(Value(key, country)).rows[0].figure for key in (f.PLUGS, f.VOLTAGE))
    return _Mains(country, sockets, voltage) if sockets else None


RULES = [
    rule(
        "Question",
        f"{WHAT} [(kind*|type*|sort*) of] ({_SOCKETS} [type*]|{_ADAPTER}) "
        f"(({DO}|will|should) {SOMEONE} (use|need|have|bring|take) ((in|for) $NP|$There)"
        f"|{BE} [used|needed] (in $NP|$There)|{DO} $NP (use|have))",
        lambda place: Value(f.PLUGS, place) if fits(place, f.IN_A_COUNTRY) else None,
    ),
    rule(
        "Question",
        f"{WHAT} voltage {DO} {SOMEONE} (use|have) (in $NP|$There) | how many volts [{BE}] (in $NP|$There)",
        lambda place: Value(f.VOLTAGE, place) if fits(place, f.IN_A_COUNTRY) else None,
    ),
    rule(
        "Question",
        f"(do|will|would) {SOMEONE} need {_ADAPTER} ((in|for) $NP|$There) [[coming|if i am] from $NP]",
        Adapter,
    ),
    rule(
        "Question",
        f"(do|will|would) {SOMEONE} need {_ADAPTER} for ($Demonym|$Name) {_SOCKETS} (in $NP|$There)",
        lambda origin, place: Adapter(place, origin.best),
    ),
]
