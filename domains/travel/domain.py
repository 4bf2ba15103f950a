"""Travel's part in a conversation: what to ask for, and how its readings differ."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from types import MappingProxyType
from typing import Any

from msgspec.structs import replace

from assistant import (
    OBJECTION,
    Answer,
    Context,
    Facet,
    Fill,
    Form,
    Json,
    Need,
    Noted,
    Outcome,
    Pieces,
    Set,
    Settings,
    Thing,
    Token,
    sentence,
    walk,
    words,
)
from domains import example_files
from domains.places import HOME
from domains.travel import phrases, proposals, wording
from domains.travel.edits import FILING, OUTINGS
from domains.travel.importers import IMPORTERS
from domains.travel.itinerary import Itinerary
from domains.travel.labels import faults, label_of, trip_of
from domains.travel.lengths import LENGTH_SLOTS, uncountable, vague_lengths
from domains.travel.phrases.bag import BAG
from domains.travel.request import Request
from domains.travel.resolution import borrowing, cues, plausibility, roles, variants
from domains.travel.resolution.resolve import resolve
from domains.travel.resolution.stop_editing import spelt_in_full
from domains.travel.saved import stored
from domains.travel.strays import strays
from domains.travel.trip import ENDS, FIGURES, NOTICE, PLACE_SLOTS, PUBLIC_SLOTS, TIME_SLOTS, Trip, trip_json
from kb.world.globe import Place
from kb.world.store import WORLD

QUESTIONS = {
    "origin": "Where from?",
    "destination": "Going where?",
    "via": "By way of where?",
    "return_from": "Back from where?",
    "depart_date": "On what date?",
    "depart_by": "Leaving by what date?",
    "arrive_date": "Arriving on what date?",
    "return_date": "Back on what date?",
    "other_return": "When does the other traveller come back?",
    "depart_time": "Leaving when?",
    "arrive_time": "Arriving when?",
    "return_time": "Leaving for home when?",
    "mode": "How do you want to travel?",
    "request": "What would you like to know?",
    "passengers": "For how many people?",
}
# What people talk of beside places and dates without wanting a way to get anywhere.
OTHER_SUBJECTS = words(
    """
    bank banks card cards credit debit visa visas passport passports account fee fees transaction transactions charged
    notify notification notice alert alerts advisory advisories warning warnings safe safety dangerous insurance
    vaccine vaccines vaccination vaccinations vaccinated shot shots immunization immunizations plug plugs adapter
    converter outlet outlets socket sockets luggage baggage suitcase carryon carry status delayed boarding landed
    hotel hotels motel room rooms suite accommodation accommodations lodging rent rental rentals renting
    restaurant restaurants table dinner lunch weather forecast temperature rain snow traffic exchange translate
    calendar appointment appointments meeting meetings reminder remind timer alarm pto accrued payday
    bill bills spending balance mpg tire tires oil license permit concert game tour lyrics recipe job jobs
    cancel refund rebook hostel hostels airbnb
    """
)
_REASONS = {
    **dict.fromkeys(ENDS, "I need both ends of a trip to work out the way."),
    "depart_date": 'Timetables and time differences depend on the day. Say "skip" to go without one.',
}


def _roughly(place: Place | None) -> tuple[str, int, int] | None:
    """The same for a city-state and its city."""
    return (place.name, round(place.lat or 0), round(place.lon or 0)) if place else None


class Travel(Form):
    name = "travel"
    database = WORLD
    offers = "plan trips by air, road and timetable"
    is_tested = True
    samples = ("I want to fly to Lisbon on Friday", "how far is it from Lyon to Turin by car")
    examples = example_files(
        "trips", "trip_conversations", "itineraries", "nights", "forms", "roads_and_sights", "out_of_scope"
    )
    rules = phrases.RULES
    annotators = phrases.ANNOTATORS
    key_words = ("from", "to", "via", "flights", "train", "bus", "drive", "morning", "evening", "cheapest", "nonstop")
    recalled_by = ("my last trip", "my previous trip", "my latest trip", "the same trip as last time")
    other_subjects = OTHER_SUBJECTS
    priors = MappingProxyType(
        {
            **plausibility.PRIORS,
            **roles.PRIORS,
            **borrowing.PRIORS,
            **cues.PRIORS,
            **variants.PRIORS,
            "the start is counted as a stop: True, of 0": -2.5,
            "travel topic: resumed": 2.0,
        }
    )
    bag = BAG
    pieces = ("People", "Hosts", "Heads")
    importers = IMPORTERS
    named_settings = MappingProxyType({HOME: "I live in {}"})

    def resolve(self, meaning: Request, context: Context) -> Iterable[Noted]:
        return (whole for noted in resolve(meaning, context) for whole in borrowing.completed(noted, context))

    def with_strays(self, meaning: Request, tokens: Sequence[Token], skipped: Mapping[int, str]) -> Request:
        found = tuple(strays(tokens, skipped))
        if "outing" not in dict(meaning.parts[0]):  # ideas "for a few days" need no length
            found += tuple(vague_lengths(tokens, skipped))
        if any(slot in LENGTH_SLOTS for part in meaning.parts for slot, _ in part):
            found += tuple(uncountable(tokens))
        return replace(meaning, strays=meaning.strays + found) if found else meaning

    def may_resume(self, meaning: Request, older: Trip, latest: Trip) -> bool:
        """Only if the latest was a mere look-up, or the message picks out the older by its order, mode or places."""
        if latest.only_names or (latest.request in FIGURES and not latest.depart_date):
            return True
        is_its_mode = dict(meaning.parts[0]).get("mode") == older.mode != latest.mode
        if cues.EARLIER in meaning.cues or (cues.BY_ITS_MODE in meaning.cues and is_its_mode):
            return True
        named, own, shared = (
            {it.name for it in walk(each) if isinstance(it, Thing)} for each in (meaning, older, latest)
        )
        return bool(named & own - shared)

    def outcome(self, meaning: Trip, context: Context) -> Outcome:
        """All requests but those for one figure get the same ways, and so count as one."""
        meaning = spelt_in_full(meaning)
        if meaning.asked == "time difference" and not meaning.onward:
            return Outcome(("time difference", frozenset((meaning.origin, meaning.destination))), is_shared=True)
        is_one_leg = not (meaning.onward or meaning.returns)
        places = (meaning.origin, meaning.destination) if is_one_leg else [it.place for it in Itinerary(meaning).stops]
        ends = [_roughly(end) for end in places]
        request = meaning.request if meaning.request in FIGURES else "trip"
        if request != "trip" and len(ends) == 2 and not meaning.day:
            ends.sort(key=repr)  # it is as far either way
        onward = tuple(replace(part, origin=None, destination=None) for part in meaning.onward)
        rest = replace(meaning, origin=None, destination=None, via=None, return_from=None)
        rest = replace(rest, onward=onward, request=request)
        ask = meaning.question
        if ask and ask.legs == tuple(range(len(ends) - 1)) and not meaning.returns:
            ask = replace(ask, legs=(), name="")  # all the legs are the whole trip
        objects = bool(meaning.problem and meaning.problem.slot != NOTICE)
        return Outcome((*ends, _roughly(meaning.via), rest, ask), (OBJECTION,) * objects)

    def paraphrase(self, meaning: Trip, context: Context) -> str:
        return wording.paraphrase(meaning, context.settings)

    def echo(self, meaning: Trip, context: Context) -> str:
        return wording.echo(meaning, context.settings)

    def status(self, meaning: Trip, context: Context) -> str:
        return "" if meaning.only_names else wording.outline(meaning, context.settings)

    def fields(self, meaning: Trip, context: Context) -> Json:
        return {"trip": trip_json(meaning)}

    def need(self, meaning: Trip, context: Context) -> Need | None:
        if meaning.problem:  # where the old value was kept there is nothing to ask, and the reply says why
            slot, message = meaning.problem
            if slot in QUESTIONS and getattr(meaning, slot) is None:
                return Need(slot, f"{message} {QUESTIONS[slot]}", message)
        about = meaning.asked
        if meaning.only_names or about in FILING:
            return None
        if about in OUTINGS:
            return None if meaning.origin else Need("origin", "Starting from where?", "I look for places near it.")
        for end in ENDS:
            if (place := getattr(meaning, end)) and place.kind == "continent" and end not in meaning.skipped:
                return Need(end, f"Where in {place.name}?", "The way depends on the town or country.")
        needed = list(ENDS)
        if meaning.planned and meaning.request == "trip" and not (meaning.arrive_date or about or meaning.onward):
            needed.append("depart_date")
        slot = next((slot for slot in needed if getattr(meaning, slot) is None and slot not in meaning.skipped), "")
        return Need(slot, QUESTIONS[slot], _REASONS[slot]) if slot else None

    def without(self, meaning: Trip, slot: str, *, for_good: bool) -> Trip:
        if for_good:
            return replace(meaning, problem=None, skipped=meaning.skipped | {slot}, changed=frozenset())
        return replace(meaning, **{slot: getattr(Trip(), slot)})

    def settings(self, meaning: Trip, settings: Settings) -> Settings:
        named = {label: place.key for label, place in meaning.named}
        settings = stored(meaning, settings)
        return replace(settings, places={**settings.places, **named}) if named else settings

    def facets(self, meaning: Trip, context: Context) -> Mapping[str, Facet]:
        doubts = dict(meaning.doubts)
        ends = " ".join(filter(None, (wording.slot_words(meaning, end, context.settings) for end in ENDS)))
        is_loose = meaning.roles_guessed and not meaning.has_both_ends  # one place, at either end
        facets = {"way": Facet("Which way?", sentence(ends)[:-1], "origin" if is_loose else None)}
        if meaning.onward:  # a further stop makes no sense as an option by itself
            facets["way"] = Facet("Which way?", wording.route(meaning))
            facets["legs"] = Facet("Which do you mean?", wording.route(meaning, in_detail=True))
        told = (*ENDS, "onward", "return_from") if meaning.onward else ENDS
        for slot in (slot for slot in PUBLIC_SLOTS if slot not in told):
            value: Any = getattr(meaning, slot)
            alone = replace(meaning, return_from=None, return_mode=None) if slot == "return_date" else meaning
            option = wording.slot_words(alone, slot, context.settings) or "and back" * (value is True)
            option = option.removeprefix("on ") if slot == "depart_date" else option
            order = value.toordinal() if isinstance(value, date) else value[0] if value and slot in TIME_SLOTS else None
            question = doubts.get(slot) or QUESTIONS.get(slot, "Which do you mean?")
            facets[slot] = Facet(question, sentence(option)[:-1], slot, order)
        return facets

    def is_singled_out(self, meaning: Trip, tokens: Sequence[Token]) -> bool | None:
        return roles.is_in_the_role_named(meaning, tokens)

    def agrees(self, meaning: Trip, label: Json) -> bool:
        return "trip" in label and not faults(label["trip"], trip_json(meaning), label.get("ignore", []))

    def meaning_of(self, label: Json, context: Context) -> Trip | None:
        return trip_of(label["trip"], context) if "trip" in label else None

    def tags(self, meaning: Trip, before: Trip | None) -> Iterable[str]:
        return proposals.tags(meaning, before)

    def proposals(self, pieces: Pieces, context: Context) -> Iterable[tuple[Fill, float]]:
        return proposals.proposals(pieces, context)

    def continues(self, meaning: Trip) -> bool:
        return meaning.continues

    def label(self, meaning: Trip, first: Any, named: Collection[Thing]) -> Json:
        return label_of(meaning, first if isinstance(first, Trip) else Trip(), named)

    def slot_of(self, meaning: Trip, thing: Thing) -> str | None:
        return next((slot for slot in PLACE_SLOTS if getattr(meaning, slot) == thing), None)

    def mentions(self, meaning: Trip) -> tuple[Set, ...]:
        stops = (meaning.destination, *(part.destination for part in meaning.onward), meaning.origin)
        return tuple(filter(None, (*stops, meaning.via, *(part.via for part in meaning.onward))))

    def in_order(self, meaning: Trip) -> tuple[Set, ...]:
        return tuple(Itinerary(meaning).places) if meaning.via or meaning.onward else ()

    def suggestions(self, thing: Thing) -> Iterable[str]:
        return [f"how do I get to {thing.name}"] if thing.kind in ("city", "airport", "country", "island") else []

    def answer(self, meaning: Trip, outcome: Outcome, context: Context) -> Answer:
        if meaning.only_names:
            return Answer(sentence(f"Noted: {self.paraphrase(meaning, context)}"), act="acknowledge")
        from domains.travel.answers import answer_trip  # brings in the routers, which geography does not need

        return answer_trip(meaning, context)
