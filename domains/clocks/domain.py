"""The domain of clocks and calendars."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from types import MappingProxyType
from typing import Any

from assistant import (
    Annotator,
    Answer,
    Context,
    Facet,
    Form,
    Json,
    Need,
    Noted,
    Outcome,
    Pieces,
    Token,
    format_day,
    notation,
    words,
)
from domains import example_files
from domains.clocks import answers, asking, assembly, phrases
from domains.clocks.bag import BAG, Said
from domains.clocks.question import ClockQuestion, Here
from domains.clocks.resolve import NAME, resolve
from kb.world.globe import Place
from kb.world.store import WORLD

_BY_THE_CLOCK = ("time", "difference", "overlap")
_AS_GEOGRAPHY = {"time": "local_time", "zone": "time_zone", "zones": "zone_count", "difference": "time_between"}
_LITTLE = ("function", "filler")
_OTHER_SUBJECTS = words(
    """
    alarm timer remind reminder weather forecast temperature open opens close closes closed hotel restaurant book
    settings vacation pto school capital largest biggest smallest countries states cities cruise
    """
)
_TELLING = _OTHER_SUBJECTS | words(
    "same difference ahead behind until since far distance half"
)  # never said in passing
_ENDS_OF_A_TRIP = words("from to origin destination")
_TELLING_PAIRS = (("in", "may"), ("the", "us"))
# What may stand in a question that is otherwise all in known phrases.
_IDLE = words(
    """
    right currently exactly instead over down fall falls land lands left away go use uses observe observes keep keeps
    share shares many much long time hours more again anyway roughly quick question be going coming
    happen occur look both everyone people team teams office offices say said current total apart inclusive inclusively
    """
)


def _ends_of_trip(context: Context) -> frozenset[Any]:
    trip = context.previous.get("travel")
    return frozenset((trip.origin, trip.destination) if trip else ())


class Clocks(Form):
    name = NAME
    database = WORLD
    reported_as = "geography"
    offers = "convert times and count days"
    is_tested = True
    samples = ("9am Tuesday in Sydney is what time in Denver",)
    examples = example_files("clocks", "clock_gaps", "weekdays")
    rules = (*phrases.RULES, *asking.RULES)
    priors = MappingProxyType({f"{NAME} topic: resumed": -8.0})
    annotators = (Annotator(("Then",), phrases.then),)
    bag = BAG
    filler = Form.filler | words("hours hrs clock")  # which only say again that clocks are meant
    pieces = assembly.CATEGORIES
    other_subjects = _OTHER_SUBJECTS

    def resolve(self, meaning: Said, context: Context) -> Iterable[Noted]:
        return resolve(meaning, context)

    def can_leave_out(self, meaning: Said, tokens: Sequence[Token], skipped: Mapping[int, str]) -> bool:
        """Remarks are welcome in a clause of their own, and beside words that plainly ask about clocks."""
        labels = {before.word for before, token in pairwise(tokens) if token.mark == ":"}
        if labels & _ENDS_OF_A_TRIP and not (meaning.is_plain or "zone" in meaning.marks):
            return False  # the "Date:" and "Time:" of a pasted form ask nothing
        clauses = [sum(token.pause > 0 for token in tokens[: at + 1]) for at in range(len(tokens))]
        used = {clause for at, clause in enumerate(clauses) if at not in skipped}
        taken = {token.word for at, token in enumerate(tokens) if at not in skipped}
        is_lenient = meaning.is_plain or "more" in meaning.marks or bool(meaning.hours and "zone" in meaning.marks)
        for at, word_class in skipped.items():
            word, before = tokens[at].word, tokens[at - 1].word if at else ""
            if clauses[at] not in used:
                is_idle = bool(meaning.ask) or is_lenient or word_class in _LITTLE or word in _IDLE
            elif word[0].isdigit() and word in taken:
                is_idle = True
            elif word[0].isdigit() or word in _TELLING or (before, word) in _TELLING_PAIRS:
                is_idle = False
            elif word == "there":
                is_idle = before in ("is", "are") or bool(meaning.places and (meaning.base or meaning.ask != "time"))
            else:
                is_a_place = word_class == "name" or (word_class in ("unknown", "misspelt") and before == "in")
                is_idle = word_class in _LITTLE or word in _IDLE or (is_lenient and not is_a_place)
            if not is_idle:
                return False
        return True

    def assemble(self, pieces: Pieces, context: Context) -> Iterable[Said]:
        return assembly.questions(pieces)

    def outcome(self, meaning: ClockQuestion, context: Context) -> Outcome:
        answer = answers.answer(meaning, context)
        if answer.act == "decline":
            return Outcome((meaning.ask, meaning.problem), () if meaning.minutes else ("empty answer",), answer)
        if meaning.ask == "difference" and not meaning.day and frozenset(meaning.everywhere) == _ends_of_trip(context):
            return Outcome(("time difference", frozenset(meaning.everywhere)), (), answer, is_shared=True)
        # The gap between two clocks is worded the same whichever is reckoned from, and whatever is claimed of it.
        values = [each for each in answer.values or () if meaning.ask != "difference" or "boolean" not in each]
        return Outcome(json.dumps(values or answer.text), (), answer)

    def paraphrase(self, meaning: ClockQuestion, context: Context) -> str:
        return answers.paraphrase(meaning, context.settings)

    def answer(self, meaning: ClockQuestion, outcome: Outcome, context: Context) -> Answer:
        return outcome.result if isinstance(outcome.result, Answer) else answers.answer(meaning, context)

    def facets(self, meaning: ClockQuestion, context: Context) -> Mapping[str, Facet]:
        if not (meaning.doubt and meaning.day):
            return {}
        return {"day": Facet(meaning.doubt, format_day(meaning.day), order=meaning.day.toordinal())}

    def need(self, meaning: ClockQuestion, context: Context) -> Need | None:
        """The user's clock tells how far they are from UTC today, but not on another day, nor where they are."""
        is_today = meaning.day in (None, context.now.date())
        if Here() not in meaning.everywhere or (meaning.ask in _BY_THE_CLOCK and context.now.tzinfo and is_today):
            return None
        question = "Where are you?" if meaning.ask in _BY_THE_CLOCK else "Where?"
        return Need("place", question, "It differs from place to place.")

    def agrees(self, meaning: ClockQuestion, label: Json) -> bool:
        """Geography's notation for the same question, which stored examples and lessons use, is as good a label."""
        if meaning.ask not in _AS_GEOGRAPHY or len(meaning.places) != 1 or meaning.day or meaning.later:
            return False
        place = notation(meaning.places[0])
        if meaning.base is None:
            return label.get("meaning") == f"{_AS_GEOGRAPHY[meaning.ask]}({place})"
        minutes = notation(meaning.minutes[0] if meaning.minutes else None)
        return label.get("meaning") == f"time_between({notation(meaning.base)}, {place}, {minutes})"

    def tags(self, meaning: ClockQuestion, before: ClockQuestion | None) -> Iterable[str]:
        return ["swapped"] if before and meaning.base and meaning.everywhere == before.everywhere[::-1] else []

    def continues(self, meaning: ClockQuestion) -> bool:
        return meaning.continues

    def mentions(self, meaning: ClockQuestion) -> tuple[Any, ...]:
        return tuple(place for place in (*meaning.places, meaning.base) if isinstance(place, Place))
