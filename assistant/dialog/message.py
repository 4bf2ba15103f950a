"""One message, with all that the user has since said about it, and its ranked readings."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, partial
from operator import call
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from assistant.dialog.accidental_forms import without_accidental_forms
from assistant.domain import Context, Facet, Form, Outcome
from assistant.english import replies
from assistant.english.words import sentence
from assistant.parser.confidence import evidence_of
from assistant.parser.lexicon import Entry
from assistant.parser.parser import NO_HINTS, Hints, Parser
from assistant.parser.reading import Reading, Rival, Run, rivals_among
from assistant.parser.search import QUICK, THOROUGH, Search
from assistant.parser.tokens import Token
from kb.query.things import Thing

FAR_FETCHED = 5.0  # a reading this far behind one that was refused is not offered in its place
MAX_RANKINGS_KEPT = 20  # whole, by one assistant: all that a conversation may still correct or learn from

ReadingsOf = Callable[[], list[Reading]]


class Word(NamedTuple):
    """The facet that is the meaning of one unknown word."""

    position: int


FacetKey = Run | Word | str  # a name in the message, an unknown word in it, or a key of the domain's
WHOLE = "whole"  # the facet in which all readings that give different answers differ


class Message(Struct, frozen=True):
    number: int  # within its conversation
    text: str
    tokens: list[Token]
    context: Context
    entries: tuple[Entry, ...] = ()  # of the user's lexicon, that rewrote it
    hints: Hints = NO_HINTS
    agreed: tuple[tuple[FacetKey, str], ...] = ()  # facets, each with the option that was chosen
    refused: tuple[tuple[FacetKey, str], ...] = ()
    refused_answers: frozenset[Hashable] = frozenset()
    questions: int = 0  # asked about it so far
    rephrases: int | None = None  # the number of the message that this one says again in other words
    is_a_setting: bool = False  # the user has asked in so many words for it to be kept

    @property
    def is_in_scope(self) -> bool:
        """Whether the user has taken up one of our options, so that the message is not to be declined."""
        return bool(self.agreed or any(len(some) == 1 for _, some in (*self.hints.bearers, *self.hints.words)))

    @property
    def was_refused(self) -> bool:
        return bool(self.refused or self.refused_answers)

    def ranked(self, parser: Parser) -> "Ranking":
        read = partial(self._readings, parser)
        readings = self.context.resource(_recent_readings)(read)
        best = rivals_among(readings)[0]
        confidence = parser.confidence(best, readings, is_in_scope=self.is_in_scope)
        if best.reading.domain is None:  # its outcome holds all the reader's scores, which are too large to keep
            return Ranking(self, read, Rival(replace(best.reading, outcome=Outcome(None)), confidence))
        return Ranking(self, read, Rival(_as_worded(best.reading, readings), confidence))

    def _readings(self, parser: Parser) -> list[Reading]:
        """Those that fit what the user has said, with probabilities that add up to one."""
        if self.was_refused or any(key == WHOLE for key, _ in self.agreed):
            return self._found_by(THOROUGH, parser)
        readings = self._found_by(QUICK, parser)
        is_lost = self.agreed and readings[0].domain is None  # a lesson since our question has put that option behind
        return self._found_by(THOROUGH, parser) if is_lost else readings

    def _found_by(self, search: Search, parser: Parser) -> list[Reading]:
        context = replace(self.context, text=self.text)
        readings = parser.read(self.tokens, context, search, self.hints)
        readings = without_accidental_forms(readings, self.tokens, context, parser)
        if self.is_in_scope or self.was_refused:
            floor = readings[0].score - FAR_FETCHED if self.was_refused else -math.inf
            kept = [each for each in readings if (each.score > floor or _is_a_namesake(each)) and self._allows(each)]
            readings = parser.renormalized(kept or [reading for reading in readings if reading.domain is None])
        return readings

    def facets(self, reading: Reading) -> dict[FacetKey, Facet]:
        """The respects in which a reading may differ from others."""
        domain, meaning = reading.domain, reading.meaning
        assert domain is not None
        facets: dict[FacetKey, Facet] = {
            run: Facet(
                "", thing.label, domain.slot_of(meaning, thing) if isinstance(domain, Form) else None, thing.fame
            )
            for run, thing in reading.bearers().items()
        }
        facets.update(domain.facets(meaning, self.context).items())
        return facets | {WHOLE: Facet(replies.WHICH, sentence(domain.paraphrase(meaning, self.context))[:-1])}

    def asked_about(self) -> "Message":
        return replace(self, questions=self.questions + 1)

    def with_bearers(self, run: Run, things: Iterable[Thing]) -> "Message":
        others = tuple(entry for entry in self.hints.bearers if entry[0] != run)
        return replace(self, hints=self.hints._replace(bearers=(*others, (run, tuple(things)))))

    def refusing(self, reading: Reading) -> "Message":
        """With that answer ruled out. What led to it is then open again."""
        return replace(self, refused_answers=self.refused_answers | {reading.answer}, hints=NO_HINTS, agreed=())

    def quoted(self, start: int, end: int) -> str:
        return replies.quoted(self.text, self.tokens, start, end)

    def _allows(self, reading: Reading) -> bool:
        if reading.domain is None:
            return not self.is_in_scope
        if reading.answer in self.refused_answers or (self.refused_answers and reading.respelt()):
            return False
        options = {key: facet.option for key, facet in self.facets(reading).items()}
        return (
            all(run in options for run, _ in self.hints.bearers)
            and all(options.get(key) == option for key, option in self.agreed)
            and not any(options.get(key) == option for key, option in self.refused)
        )


class Ranking(Struct, frozen=True):
    message: Message
    read: ReadingsOf
    best: Rival

    @property
    def readings(self) -> list[Reading]:
        """The likeliest first. They take up to 100 kB, so an old message is read again if they are ever needed."""
        return self.message.context.resource(_recent_readings)(self.read)

    @property
    def has_changed(self) -> bool:
        """Whether it has been read again with another result, as it may be after a lesson or a change to the data."""
        best = self.best.reading
        same = (each for each in self.readings if (each.answer, each.meaning) == (best.answer, best.meaning))
        return not any(math.isclose(each.probability, best.probability) for each in same)

    def singling_out(self, tokens: list[Token], parser: Parser) -> Message | None:
        """The message once more, as the reading that later words point to by its slot."""
        said, form = self.message, self.best.reading.domain
        if not isinstance(form, Form) or form.is_singled_out(self.best.reading.meaning, tokens) is None:
            return None
        for reading in parser.read(said.tokens, replace(said.context, text=said.text), THOROUGH, said.hints):
            if reading.domain is form and form.is_singled_out(reading.meaning, tokens):
                return replace(said.asked_about(), agreed=((WHOLE, said.facets(reading)[WHOLE].option),))
        return None

    def bearers(self, run: Run, parser: Parser) -> list[Thing]:
        """Everything that goes by the name there, whether it is in a reading or not."""
        spans = parser.find_names(self.message.tokens, self.message.context)
        names = [
            each.meaning for each in spans if each.category == "Name" and run.start == each.start < each.end <= run.end
        ]
        read_as = {thing.name for reading in self.readings if (thing := reading.bearers().get(run))}
        things = {thing for named in names if any(t.name in read_as for t in named.things) for thing in named.things}
        return sorted(things, key=lambda thing: (-thing.fame, thing.key))


def _recent_readings(_: Context) -> Callable[[ReadingsOf], list[Reading]]:
    return lru_cache(MAX_RANKINGS_KEPT)(call)


def _as_worded(best: Reading, readings: list[Reading]) -> Reading:
    """Of the ways to one answer, that of a whole parse keeps the message's own order, which later ones may refer to."""
    evidence = evidence_of(readings)
    strict = evidence.strict.reading if evidence and evidence.strict else None
    if strict is None or strict.answer != best.answer or strict.weighty_skips():
        return best
    return next((each for each in readings if (each.answer, each.meaning) == (strict.answer, strict.meaning)), best)


def _is_a_namesake(reading: Reading) -> bool:
    """In a question, a wrong answer is often about the wrong bearer of a name, however obscure the right one."""
    return bool(reading.namesakes and not isinstance(reading.domain, Form) and not reading.weighty_skips())
