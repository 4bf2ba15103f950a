"""Plugs, sockets and the mains: whether a traveller needs an adapter."""

from assistant import Answer, Answerer, Inquiry, Paraphraser, Record, Set, Thing, Value, fits, listing, rule, sentence
from domains.geography import facts as f
from domains.geography.answering import few_places, not_held
from domains.geography.patterns import BE, DO, SOMEONE, WHAT
from domains.geography.sets import country_of
from domains.places import home_of

LOW_VOLTAGE = 150  # mains are about 110 V or about 230 V
_SOCKETS = "(plug*|socket*|outlet*|power (plug*|socket*|outlet*))"
_ADAPTER = "[travel|plug|power] (adapter*|adaptor*|converter*)"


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
        country, sockets, voltage = there
        name = answerer.words.phrase(country)
        facts = sentence(f"{name} has sockets of type {sockets}, and {voltage}")
        origin = self.origin or home_of(answerer.context)
        if (here := _mains(origin, answerer) if origin else None) is None:
            text = f"That depends on where your plugs are from. {facts}"
            return Answer(text, [{"name": sockets, "kind": "text"}], focus=(country,))
        misfits = [plug for plug in here[1].split(", ") if not _fits(plug, sockets.split(", "))]
        home = answerer.words.phrase(here[0])
        if not misfits:
            verdict = f"No. Plugs from {home} fit."
        elif len(misfits) < len(here[1].split(", ")):
            verdict = f"Yes, for plugs of type {listing(misfits, 'or')}. The others from {home} fit."
        else:
            verdict = f"Yes. Plugs from {home}, of type {here[1]}, do not fit."
        differs = (int(voltage[:3]) < LOW_VOLTAGE) != (int(here[2][:3]) < LOW_VOLTAGE)
        warning = " The voltage differs, so check each appliance's label." * differs
        return Answer(
            f"{verdict} {facts}{warning}",
            [{"boolean": bool(misfits)}],
            sources=lambda: answerer.sources(f.PLUGS, [country]),
            focus=(country,),
        )


def _mains(members: Set, answerer: Answerer) -> tuple[Thing, str, str] | None:
    if len(places := few_places(answerer, members)) != 1:
        return None
    country = country_of(places[0], answerer.context) or places[0]
    sockets, voltage = (answerer.evaluate(Value(key, country)).rows[0].figure for key in (f.PLUGS, f.VOLTAGE))
    return (country, sockets, voltage) if sockets else None


def _fits(plug: str, sockets: list[str]) -> bool:
    """Two-pin plugs go into the earthed sockets of their family, and today's E and F plugs into each other's."""
    also = {"A": "B", "C": "EFHJKLNO", "E": "F", "F": "E"}.get(plug, "")
    return any(socket in plug + also for socket in sockets)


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
