"""Draws the lessons from one turn: from a choice, from later answers, from a rephrasing or from a refusal."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog.hearing import Hearing, answer_key, describe
from assistant.dialog.moves import Confirm, Decline, Move, Take
from assistant.dialog.speaker import Speaker
from assistant.dialog.turn import ALIKE, likeness
from assistant.domain import Json
from assistant.english.annotators.names import Named
from assistant.learning.corrections import calls_for_a_step, correction, favour
from assistant.learning.examples import NAMESAKE
from assistant.learning.findings import Findings
from assistant.learning.induction import Inducer, IsRight
from assistant.learning.labels import agreeing
from assistant.learning.log import Lesson
from assistant.learning.study import Message, Study, typed_text, typed_tokens
from assistant.learning.wordings import CHOSEN, DEFINED, INDUCED, RECALLED, REPHRASED, Phrasebook, Wording
from assistant.parser.parser import THOROUGH
from assistant.parser.reading import Reading
from kb.query.terms import notation

MAX_PASSED_OVER = 20  # namesakes
WORTH_NOTING = 0.01  # the chance from which a wrong reading is listed as rejected
OTHER_SUBJECT = 0.2  # the weight for "out of scope" from which a word is known to mean something that we cannot do


class Examiner(NamedTuple):
    """Each `_from` method looks at one kind of evidence, and adds what follows from it to the findings."""

    speaker: Speaker
    phrasebook: Phrasebook
    study: Study  # as it stood before the turn
    findings: Findings

    def examine(self, message: Message, move: Move, *, is_taken: bool) -> None:
        """`move` is how this turn read that message."""
        study = self.study
        known, rephrased = study.message_of(move.hearing), study.message_of(move.hearing.rephrases)
        if (again := known or rephrased) and again.turn:
            self._from_refusal(again, move)
        if not is_taken:
            return
        if move.hearing.questions:
            self._from_questions(message, move)
        if rephrased and rephrased.move.hearing.text != move.hearing.text:
            self._from_rephrasing(rephrased, move)
        elif study.opening and study.is_continued_by(move):
            self._from_later_answers(study.opening, move)
        elif not known and study.messages and study.messages[0].meaning is None:
            self._from_retry(study.messages[0], move)

    def _from_refusal(self, message: Message, now_read: Move) -> None:
        """A message that was acted on is being read again, or said again, so what its reading taught is taken back."""
        self.findings.refused_turn = message.turn
        if now_read.hearing.was_refused:
            is_hopeless = isinstance(now_read, Decline)
            guessed = (INDUCED, CHOSEN, REPHRASED) if is_hopeless else (INDUCED,)
            self.findings.doubted += [wording for wording in self._in_force(message.used) if wording.how in guessed]

    def _from_questions(self, message: Message, taken: Move) -> None:
        """The user has answered our questions about this message."""
        hearing = taken.hearing
        self.findings.lessons += self._namesakes(message, taken)
        words = [Wording((hearing.tokens[at].word,), means, CHOSEN) for at, means in hearing.hints.words]
        self.findings.lessons += self._settled(
            message, taken, taken.best.reading.meaning, _evidence(message, taken), words
        )

    def _from_later_answers(self, opening: Message, taken: Move) -> None:
        """A later message has added to the request, which bears on what its opening meant."""
        lessons = self._settled(opening, taken, opening.meaning, "later answers", [])
        # If our question about the opening went unanswered, the request may still rest on a guess.
        self.findings.lessons += [
            lesson for lesson in lessons if opening.meaning is not None or lesson.kind == "wording"
        ]

    def _from_rephrasing(self, old: Message, taken: Move) -> None:
        """The user has said "I mean ...", which may also be a change of mind."""
        wordings = self._wordings_between(old.move.hearing, taken)
        meant = answer_key(taken.best.reading)
        was_a_rival = any(answer_key(reading) == meant for reading in old.move.readings)
        if wordings or (was_a_rival and not _names_another(old.move, taken)):
            lessons = self._settled(old, taken, taken.best.reading.meaning, REPHRASED, wordings)
            (self.findings.offer if any(map(self._is_another_subject, wordings)) else self.findings.lessons).extend(
                lessons
            )

    def _from_retry(self, failed: Message, taken: Move) -> None:
        """A message that came to nothing has been followed by one that works, with no word that they mean the same."""
        old = failed.move.hearing
        is_close = isinstance(taken, Take) and likeness(old.tokens, taken.hearing.tokens) >= ALIKE
        if is_close and (wordings := self._wordings_between(old, taken)):
            self.findings.offer += self._settled(failed, taken, taken.best.reading.meaning, REPHRASED, wordings)

    def _namesakes(self, message: Message, taken: Move) -> Iterable[Lesson]:
        """Those that the user picked, or took in place of a refused one."""
        hearing, first = taken.hearing, message.move.best.reading.bearers()
        picked = {place for place, things in hearing.hints.bearers if len(things) == 1}
        for place, thing in taken.best.reading.bearers().items():
            if place in picked or (hearing.was_refused and first.get(place, thing) != thing):
                spans = self.speaker.parser.find_names(hearing.tokens, hearing.context)
                named = [span.meaning for span in spans if (span.start, span.end) == place]
                others = {t.key for each in named if isinstance(each, Named) for t in each.things[:MAX_PASSED_OVER]}
                body = {"name": describe(thing), "key": thing.key, "passed over": sorted(others - {thing.key})}
                body["text"] = typed_text(hearing)
                yield Lesson("choice", body, favour(body, self.speaker.parser.model), message.key)

    def _settled(self, message: Message, taken: Move, first: object, how: str, taught: list[Wording]) -> list[Lesson]:
        """What follows from knowing a message's meaning: an example, and new wording or else a step for the weights."""
        parser, hearing, final = self.speaker.parser, message.move.hearing, taken.best.reading
        assert final.domain is not None
        named = {thing for reading in message.move.readings for thing in reading.bearers().values()}
        label = final.domain.label(final.meaning, first, named)
        is_right = partial(agreeing, label=label, context=hearing.context)
        inducer = Inducer(parser, hearing.context)
        readings, right = message.move.readings, is_right(message.move.readings)
        if not right[0]:
            self.findings.doubted += self._in_force(_misleading(message, inducer, is_right))
        tokens, taught_since = self.phrasebook.apply(hearing.tokens, inducer)
        wordings = taught or inducer.guessed(tokens, is_right, [final.domain])
        change: dict[str, float] = {}
        if not (wordings or taught_since or message.key in self.study.stepped) and calls_for_a_step(how, right):
            rivals = readings if any(right) else parser.read(tokens, hearing.context, THOROUGH)
            change = correction(rivals, is_right(rivals))
        lessons = [
            Lesson("wording", wording.as_typed(hearing.text, taken.hearing.text)._asdict(), request=message.key)
            for wording in filter(self._is_news, wordings)
        ]
        if self._stands_alone(message, wordings, is_right):
            rejected = [
                r for r, is_so in zip(readings, right, strict=True) if not is_so and r.probability > WORTH_NOTING
            ]
            return [*lessons, Lesson("example", _example(hearing, label, final, rejected, how), change, message.key)]
        return lessons + [Lesson("leaning", {"text": typed_text(hearing)}, change, message.key)] * bool(change)

    def _in_force(self, wordings: Iterable[Wording]) -> list[Wording]:
        return [wording for wording in wordings if self.phrasebook.wordings.get(wording.said) == wording]

    def _is_news(self, wording: Wording) -> bool:
        known = self.phrasebook.wordings.get(wording.said)
        return known is None or known.means != wording.means or (known.how == INDUCED and wording.how != INDUCED)

    def _stands_alone(self, message: Message, wordings: list[Wording], is_right: IsRight) -> bool:
        """Whether it would mean the same as the first message of another user, as an example must."""
        context = message.move.hearing.context
        if any(wording.how == RECALLED for wording in message.used):
            return False
        if context.topic is None and not context.settings.places:
            return True
        blank = replace(self.speaker.context, now=context.now)
        inducer = Inducer(self.speaker.parser, blank)
        tokens, _ = self.phrasebook.apply(inducer.rewritten(message.move.hearing.tokens, wordings), inducer)
        return any(is_right(self.speaker.parser.read(tokens, blank)))

    def _wordings_between(self, old: Hearing, taken: Move) -> list[Wording]:
        inducer, new = Inducer(self.speaker.parser, old.context), taken.hearing.tokens
        # An answer that rests on a choice is more than either message says.
        reading = inducer.parser.read(new, old.context)[0] if taken.hearing.questions else taken.best.reading
        domain, meant = reading.domain, answer_key(reading)

        def is_right(readings: Sequence[Reading]) -> list[bool]:
            return [reading.domain is not None and answer_key(reading) == meant for reading in readings]

        # First as typed, so that a wording that was learned wrongly can be put right. A definition stands.
        typed = typed_tokens(old)
        defined = {said for said, wording in self.phrasebook.wordings.items() if wording.how == DEFINED}
        found = [wording for wording in inducer.rephrased(typed, new, is_right, domain) if wording.said not in defined]
        return found or (inducer.rephrased(old.tokens, new, is_right, domain) if typed != old.tokens else [])

    def _is_another_subject(self, wording: Wording) -> bool:
        """After "weather", "I mean population" is likelier a change of mind than a lesson."""
        weights, domains = self.speaker.parser.model.weights, self.speaker.parser.grammars
        if any(not domain.other_subjects.isdisjoint(wording.said) for domain in domains):
            return True
        return any(weights.get(f"out of scope = {word}", 0.0) > OTHER_SUBJECT for word in wording.said)


def _evidence(message: Message, taken: Move) -> str:
    hearing = taken.hearing
    if isinstance(taken, Confirm) and not hearing.was_refused:
        return "confirmation"
    if hearing.hints.bearers and not hearing.agreed:
        return NAMESAKE
    return "correction" if hearing.was_refused or message.turn else "choice"


def _misleading(message: Message, inducer: Inducer, is_right: IsRight) -> list[Wording]:
    """The induced wordings without which the message would have been read better."""
    induced = [wording for wording in message.used if wording.how == INDUCED]
    if not induced:
        return []
    typed = typed_tokens(message.move.hearing)
    fit = inducer.fit(typed, is_right, message.used)
    others = {wording: [other for other in message.used if other != wording] for wording in induced}
    return [wording for wording in induced if inducer.fit(typed, is_right, others[wording]) > fit]


def _names_another(old: Move, new: Move) -> bool:
    """Whether the second message names something that no reading of the first does."""
    named = {thing for reading in old.readings for thing in reading.bearers().values()}
    return not named.issuperset(new.best.reading.bearers().values())


def _example(hearing: Hearing, label: Json, final: Reading, rejected: list[Reading], how: str) -> Json:
    return {
        "text": typed_text(hearing),
        "now": hearing.context.now.isoformat(timespec="seconds"),
        **label,
        "settled": notation(final.meaning),
        "rejected": [notation(reading.meaning) for reading in rejected if reading.domain],
        "how": how,
    }
