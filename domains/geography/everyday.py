"""What a traveller or a pupil asks of a country: its money, sockets and calling code, and its side of the globe."""

from functools import partial

from assistant import (
    TELLTALE,
    UNLIKELY,
    And,
    Answer,
    Answerer,
    Compare,
    Inquiry,
    Join,
    Named,
    Nominal,
    Noted,
    Paraphraser,
    Predicate,
    Profile,
    Record,
    Set,
    Thing,
    Value,
    Whether,
    both,
    either,
    fits,
    listing,
    related_to_each,
    rule,
    sentence,
)
from domains.geography import facts as f
from domains.geography.answering import ByTheSea, few_places, not_held
from domains.geography.coverage import SHORE_KM
from domains.geography.nearness import NEARBY_KM, home_of
from domains.geography.patterns import BE, DO, SOMEONE, WHAT
from domains.geography.sets import country_of, members_of_group
from kb.world.globe import Place

LOW_VOLTAGE = 150  # mains are about 110 V or about 230 V
_SOCKETS = "(plug*|socket*|outlet*|power (plug*|socket*|outlet*))"
_ADAPTER = "[travel|plug|power] (adapter*|adaptor*|converter*)"
_TAKE = "(use|take|accept|spend|pay (with|in)|speak|understand)"


class Hemispheres(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the hemisphere of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if len(places := few_places(answerer, self.place)) != 1 or places[0].lat is None:
            return not_held(self, answerer)
        sides = [
            name
            for name, test in (
                ("Northern", Compare(f.LATITUDE, ">", 0)),
                ("Southern", Compare(f.LATITUDE, "<", 0)),
                ("Eastern", Compare(f.LONGITUDE, ">", 0)),
                ("Western", Compare(f.LONGITUDE, "<", 0)),
            )
            if answerer.evaluate(Whether(places[0], test)).scalar
        ]
        return Answer(
            sentence(f"{answerer.words.phrase(places[0])} is in the {listing(sides)} Hemispheres"),
            [{"name": f"{side} Hemisphere", "kind": "text"} for side in sides],
            sources=lambda: answerer.sources(f.LATITUDE, places),
            focus=(places[0],),
        )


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


class NoCapital(Record, Inquiry, frozen=True):
    """The capital of what has none, such as a city."""

    place: Place

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the capital of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        text = sentence(f"{self.place.name} is a {self.place.kind}, and has no capital")
        if country := country_of(self.place, answerer.context):
            text += f" {answerer.answer(Join(f.CAPITAL, country)).text}"
        return Answer(text, act="decline")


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


def _uses(place: Set, named: Named) -> Whether | None:
    relation = {"currency": f.CURRENCY, "language": f.LANGUAGE}.get(named.best.kind)
    return Whether(place, Join(relation.inverse, named.best)) if relation and fits(place, f.IN_A_COUNTRY) else None


def _drives(side: str, place: Set) -> Whether | None:
    return Whether(place, Compare(f.DRIVING_SIDE, "=", side)) if fits(place, f.IN_A_COUNTRY) else None


def _dialled(code: float, noun: Nominal | None = None) -> Set | None:
    countries = And(frozenset((f.COUNTRY, Compare(f.CALLING_CODE, "=", f"+{code:.0f}"))))
    return both(countries, noun.members) if noun else countries


def _no_capital(named: Named) -> Noted | None:
    """Scored to rank behind a namesake that has a capital, but ahead of readings that leave words out."""
    place = named.best
    return Noted(NoCapital(place), ((UNLIKELY, 0.4),)) if isinstance(place, Place) and place.kind == "city" else None


def by_the_sea(place: Set, km: float | None) -> ByTheSea | None:
    return ByTheSea(place, km) if fits(place, f.SPOTS if km else f.PLACES) else None


def _washed_by(water: Named) -> Predicate | None:
    """The countries "in the Pacific" are those that it borders."""
    is_a_sea = water.best.kind in ("sea", "ocean")
    return Predicate(Join(f.BORDERS, water.best), "in a sea", kinds=f.NATIONS) if is_a_sea else None


def _group(named: Named) -> Nominal | None:
    group = named.best
    return Nominal(members_of_group(group)) if isinstance(group, Place) and group.kind == "group" else None


def _inside(place: Set) -> bool:
    return fits(place, f.IN_A_COUNTRY)


RULES = [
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
    rule("Sea", "(coast|sea|ocean|seaside|beach|shore)"),
    rule(
        "Question",
        f"{BE} $NP (on|at|by) $Sea | {BE} $NP coastal [city|town]",
        lambda place, _: by_the_sea(place, SHORE_KM),
    ),
    rule("Question", f"{BE} $NP (near|close to) $Sea", lambda place, _: by_the_sea(place, NEARBY_KM)),
    rule(
        "Question",
        f"how far [away] {BE} $NP from $Sea | how far inland {BE} $NP",
        lambda place, _: by_the_sea(place, None),
    ),
    rule(
        "Adjunct", "(abbreviated|shortened) [as|to] $Name", lambda named: Predicate(either(*named.things), "is named")
    ),
    rule("VP", "(separate*|divide*) $NP (and|from) $NP", partial(related_to_each, f.BORDERS)),
    rule(
        "Question",
        f"[in] {WHAT} part of $Name {BE} $NP [in]",
        lambda whole, place: (
            both(f.STATE, Join(f.IN.inverse, And(frozenset((place, Join(f.IN, whole.best))))))
            if whole.best.kind in f.NATIONS and fits(place, f.SPOTS)
            else None
        ),
    ),
    rule("Adjunct", "in $Name", _washed_by, unlikely=True),
    rule("Dialled", "(+|00) $Number"),
    rule("Dialled", "([calling|dialing|dialling|dial|country|phone] code|prefix) [+|plus] $Number", name="a code"),
    rule(
        "Dialled",
        "[number] (starting|starts|beginning|begins) [with] [+|00] $Number | $Dialled number",
        name="a number",
    ),
    rule(
        "Question",
        f"(what {BE}|who has|country (for|of|with)) $Dialled "
        f"| $Dialled ({BE} where|where {BE} (that|it) [from]|[{WHAT}] country [{BE} (that|it)])",
        lambda code: Noted(found, ((TELLTALE, 3),)) if (found := _dialled(code)) else None,
        name="whose code",
    ),
    rule("Question", f"$Dialled [{BE}] [for] {WHAT} $Noun", _dialled),
    rule("Question", f"{WHAT} $Noun ({BE}|has|uses) [for] $Dialled", lambda noun, code: _dialled(code, noun)),
    rule(
        "Question",
        f"(where|whose [code]|whose (calling|dialing|dialling|country|phone) code) {BE} $Dialled [from|for]",
        _dialled,
    ),
    rule(
        "Question",
        f"{WHAT} $Noun ({BE}|uses|use) $Text [+] $Number [for|from]",
        lambda noun, sense, code: _dialled(code, noun) if sense.key is f.CALLING_CODE else None,
    ),
    rule(
        "Question",
        f"what (do|should|must) {SOMEONE} dial (for|to (call|reach|phone)) $NP",
        lambda place: Value(f.CALLING_CODE, place),
    ),
    rule(
        "Question",
        f"{WHAT} [(kind*|type*|sort*) of] ({_SOCKETS} [type*]|{_ADAPTER}) "
        f"(({DO}|will|should) {SOMEONE} (use|need|have|bring|take) ((in|for) $NP|$There)"
        f"|{BE} [used|needed] (in $NP|$There)|{DO} $NP (use|have))",
        lambda place: Value(f.PLUGS, place) if _inside(place) else None,
    ),
    rule(
        "Question",
        f"{WHAT} voltage {DO} {SOMEONE} (use|have) (in $NP|$There) | how many volts [{BE}] (in $NP|$There)",
        lambda place: Value(f.VOLTAGE, place) if _inside(place) else None,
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
    rule("Question", f"[in] {WHAT} hemisphere* ({BE}|{DO}) $NP [in|on]", Hemispheres),
    rule("Question", f"$NP [{BE}] in {WHAT} hemisphere* | hemisphere* (of|for) $NP", Hemispheres),
    rule("Half", "(northern|southern|eastern|western|north|south)"),
    rule(
        "Question",
        f"{BE} $NP (in $Half [hemisphere] or [in] $Half hemisphere|north or south of equator)",
        lambda place, *_: Hemispheres(place),
    ),
    rule("Query", f"[{WHAT} {BE}] capital [city] of $Name", _no_capital),
    rule(
        "Question",
        f"{WHAT} [{BE}] $Text ({BE}|{DO}) (someone|somebody|person|people) from $NP [have]",
        lambda sense, place: Value(f.DEMONYM, place) if sense.key is f.DEMONYM else None,
    ),
    rule("Question", f"where ({BE}|do) $Demonym [people|person] (come from|from)", lambda named: Profile(named.best)),
    rule("Head", "$Name", _group, name="a group as its members", unlikely=True),
    rule(
        "Question",
        "how many [people] (live|lives|living) (in|on) $NP | how many (live|lives) $There",
        lambda place: Value(f.POPULATION, place) if fits(place, f.PEOPLED) else None,
        unlikely=True,
    ),
]
