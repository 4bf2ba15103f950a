"""Stands around each turn of one conversation: it applies what was taught, logs the turn, and draws the lessons."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from assistant.dialog.commands import Command, command_in, correction_marker
from assistant.dialog.hearing import Hearing, answer_key, describe, rivals_among
from assistant.dialog.moves import Confirm, Move, Take
from assistant.dialog.reply import Reply
from assistant.dialog.speaker import Speaker
from assistant.dialog.state import State
from assistant.dialog.turn import ALIKE, likeness, take_turn
from assistant.domain import Json
from assistant.english.tokens import Token, tokenize
from assistant.english.words import listing
from assistant.learning.induction import Definition, Inducer, Refusal, definition_in
from assistant.learning.labels import agreeing
from assistant.learning.log import Lesson
from assistant.learning.memory import Memory, correction, favour
from assistant.learning.wordings import INDUCED, Phrasebook, Wording
from assistant.parser.parser import THOROUGH
from assistant.parser.reading import Reading
from kb.terms import notation

LOGGED_READINGS = 5


@dataclass(frozen=True)
class Study:
    """What is kept of the request under way, which may take several turns to settle."""

    request: str = ""
    opening: Move | None = None  # how its first message was first read
    first_taken: Reading | None = None  # and how that was read once any doubt was settled
    used: tuple[Wording, ...] = ()  # the wordings that rewrote the last message
    offer: tuple[Wording, ...] = ()  # awaiting a yes
    turn: int | None = None  # the last turn's number in the log


class Tutor:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._log = memory, memory.log
        self._conversation = os.urandom(6).hex()

    def take_turn(self, speaker: Speaker, before: State, text: str, tokens: list[Token]) -> State:
        self._memory.refresh()
        study, inducer = before.study or Study(), Inducer(speaker.parser, speaker.context_of(before))
        command = command_in(tokens) if study.offer or study.used else None
        lessons: list[Lesson] = []
        if definition := definition_in(text):
            after, lessons = self._define(speaker, before, definition, inducer)
        elif study.offer and command in (Command.YES, Command.NO) and not before.doubt:
            lessons = [_taught(wording) for wording in study.offer if command is Command.YES]
            after = speaker.say(before, "Noted." if lessons else "I won't remember it.")
        else:
            after, used = self._hear(speaker, before, text, tokens, inducer)
            if after is before or not self._log.writable:
                return after
            if command is Command.WRONG:
                self._retract(study.used)
            after, lessons = self._study(speaker, before, after, replace(study, used=tuple(used), offer=()))
        return self._record(speaker, before, after, text, lessons) if self._log.writable else after

    def undo(self, state: State, earlier: State) -> None:
        if state.study and state.study.turn and state.study is not earlier.study:
            self._log.undo_turn(state.study.turn)
            self._memory.reload()

    def _hear(
        self, speaker: Speaker, state: State, text: str, tokens: list[Token], inducer: Inducer
    ) -> tuple[State, list[Wording]]:
        """A wording that was only induced gives way where the message makes more sense without it."""
        rewritten, used = self._memory.phrasebook.apply(tokens, partial(inducer.phrases, tokens))
        after = take_turn(speaker, state, text, self._recalled(speaker, rewritten))
        if used and after.reply and after.reply.act == "decline" and all(wording.how == INDUCED for wording in used):
            plain = take_turn(speaker, state, text, tokens)
            if plain.reply and plain.reply.act != "decline":
                return plain, []
        return after, used

    def _recalled(self, speaker: Speaker, tokens: list[Token]) -> list[Token]:
        """With a phrase such as "my last one" replaced by how the last answered request was paraphrased."""
        said = f" {' '.join(token.word for token in tokens)} "
        for domain in speaker.parser.grammars:
            for phrase in domain.recalled_by:
                if f" {phrase} " in said and (paraphrase := self._log.last_paraphrase(f"answer {domain.name}")):
                    wording = Wording(
                        tuple(phrase.split()), tuple(token.word for token in tokenize(paraphrase)), "recall"
                    )
                    return Phrasebook([wording], bool).apply(tokens, dict)[0]
        return tokens

    def _define(
        self, speaker: Speaker, state: State, definition: Definition, inducer: Inducer
    ) -> tuple[State, list[Lesson]]:
        try:
            if not self._log.writable:
                raise Refusal("Learning is turned off, so I can't remember that.")
            means, _ = self._memory.phrasebook.apply(definition.means, partial(inducer.phrases, definition.means))
            wording = inducer.defined(definition._replace(means=means))
        except Refusal as refusal:
            return speaker.resume(replace(state, reply=Reply("decline", str(refusal)))), []
        return speaker.say(state, f"Learned: {wording}."), [_taught(wording)]

    def _retract(self, used: Sequence[Wording]) -> None:
        """An induced wording that led to a wrong reading has lost its case."""
        if doubted := [wording for wording in used if wording.how == INDUCED]:
            self._log.revise(
                dropped=[lesson for lesson in self._log.lessons("wording") if Wording.from_json(lesson.body) in doubted]
            )
            self._memory.reload()

    def _study(self, speaker: Speaker, before: State, after: State, study: Study) -> tuple[State, list[Lesson]]:
        """Follow the request under way, and draw lessons from whatever this turn settled."""
        first = (
            after.recent[0] if after.recent and (not before.recent or after.recent[0] is not before.recent[0]) else None
        )
        taken = after.taken if after.taken is not before.taken else None
        fills_a_slot = first is not None and study.first_taken is not None and _answers_our_question(first, after)
        earlier = study.opening
        if (
            first
            and not fills_a_slot
            and not (before.asking and after.asking == before.asking and after.topic != before.topic)
        ):
            study = replace(study, request=os.urandom(6).hex(), opening=first, first_taken=None)
        lessons: list[Lesson] = []
        notes = []
        if taken and study.opening:
            opens = taken.hearing.tokens is study.opening.hearing.tokens
            study = replace(study, first_taken=taken.best.reading) if opens else study
            lessons += _choices(speaker, taken)
            notes += [f"I'll lean to {lesson.body['name']}." for lesson in lessons]
            if opens and taken.hearing.questions:
                lessons += self._settled(speaker, study, taken, _evidence(taken))
            elif not opens and taken.best.reading.domain is (study.first_taken and study.first_taken.domain):
                lessons += self._settled(speaker, study, taken, "later answers")
            if opens and (old := taken.hearing.rephrases):
                lessons += self._rephrased(speaker, old, taken)
            elif opens and earlier and _failed(earlier, before) and isinstance(taken, Take) and not after.doubt:
                if likeness(earlier.hearing.tokens, taken.hearing.tokens) >= ALIKE:
                    study = replace(study, offer=tuple(_wordings_between(speaker, earlier.hearing, taken)))
        known = self._memory.phrasebook.wordings
        lessons = [
            lesson
            for lesson in lessons
            if lesson.kind != "wording"
            or known.get(tuple(lesson.body["said"]), _NONE).means != tuple(lesson.body["means"])
        ]
        if wordings := [str(Wording.from_json(lesson.body)) for lesson in lessons if lesson.kind == "wording"]:
            notes.append(f"Learned: {listing(wordings)}.")
        elif not notes and any(lesson.change for lesson in lessons):
            notes.append("I'll lean to that reading.")
        notes = [f"({' '.join(notes)})"] if notes else []
        notes += [f"Shall I remember that {listing(map(str, study.offer))}?"] if study.offer else []
        assert after.reply is not None
        return replace(after, study=study, reply=after.reply.followed_by(" ".join(notes))), lessons

    def _settled(self, speaker: Speaker, study: Study, taken: Move, how: str) -> list[Lesson]:
        """What the request's first message is now known to have meant."""
        assert study.opening is not None and study.first_taken is not None and taken.best.reading.domain is not None
        hearing, meaning = study.opening.hearing, taken.best.reading.meaning
        label = taken.best.reading.domain.label(meaning, study.first_taken.meaning)
        is_right = partial(agreeing, label=label, context=hearing.context)
        inducer = Inducer(speaker.parser, hearing.context)
        chosen = [Wording((hearing.tokens[at].word,), words, "choice") for at, words in taken.hearing.hints.words]
        wordings = chosen or [
            w for w in inducer.guessed(hearing.tokens, is_right) if speaker.parser.lexicon.is_rare(w.said[0])
        ]
        lessons = list(map(_taught, wordings))
        blank = replace(speaker.context, now=hearing.context.now, settings=hearing.context.settings)
        if hearing.context.topic is None or any(is_right(speaker.parser.read(hearing.tokens, blank))) or wordings:
            readings = (
                study.opening.readings
                if any(is_right(study.opening.readings))
                else speaker.parser.read(hearing.tokens, hearing.context, THOROUGH)
            )
            right = is_right(readings)
            change = {} if wordings else correction(readings, right)
            change = {} if how == "later answers" and right[0] else change
            lessons.append(Lesson("example", _example(hearing, label, readings, right, how), change))
        return lessons

    def _rephrased(self, speaker: Speaker, old: Hearing, taken: Move) -> list[Lesson]:
        reading = taken.best.reading
        assert reading.domain is not None
        if not (wordings := _wordings_between(speaker, old, taken)):
            return []  # the words were all known, so the user may well have changed their mind
        label = reading.domain.label(reading.meaning, reading.meaning)
        readings = speaker.parser.read(old.tokens, old.context)
        example = _example(old, label, readings, agreeing(readings, label, old.context), "rephrasing")
        return [*map(_taught, wordings), Lesson("example", example)]

    def _record(self, speaker: Speaker, before: State, after: State, text: str, lessons: list[Lesson]) -> State:
        study, reply = after.study or Study(), after.reply
        assert reply is not None
        heard = after.heard if after.heard is not before.heard else None
        rivals = rivals_among(heard.readings)[:LOGGED_READINGS] if heard else []
        readings = [
            [notation(reading.meaning) if reading.domain else None, round(share, 3)] for reading, share in rivals
        ]
        turn = {
            "conversation": self._conversation,
            "at": speaker.context.now.isoformat(timespec="seconds"),
            "text": text.encode(errors="replace").decode(),
            "readings": json.dumps(readings),
            "move": _move(reply),
            "reply": reply.text.encode(errors="replace").decode(),
            "meaning": reply.meaning,
            "paraphrase": reply.paraphrase,
        }
        request = study.request if after.study is not before.study else os.urandom(6).hex()
        number = self._log.add_turn(turn, [lesson._replace(request=request) for lesson in lessons])
        if any(lesson.change or lesson.kind == "wording" for lesson in lessons):
            self._log.revise(edition=speaker.parser.model.edition)
            self._memory.reload()
        offer = study.offer if after.study is not before.study else ()
        return replace(after, study=replace(study, turn=number, offer=offer))


_NONE = Wording((), (), "")


def _taught(wording: Wording) -> Lesson:
    return Lesson("wording", wording._asdict())


def _answers_our_question(move: Move, after: State) -> bool:
    context, domain = move.hearing.context, move.best.reading.domain
    return (
        domain is not None
        and context.unfinished == domain.name
        and domain.continues(move.best.reading.meaning)
        and not move.hearing.rephrases
    )


def _failed(move: Move, state: State) -> bool:
    return (
        not isinstance(move, Take)
        and state.heard is move
        and (state.taken is None or state.taken.hearing.tokens is not move.hearing.tokens)
    )


def _evidence(taken: Move) -> str:
    return "confirmation" if isinstance(taken, Confirm) else "correction" if taken.hearing.was_refused else "choice"


def _choices(speaker: Speaker, taken: Move) -> list[Lesson]:
    """The namesakes that the user picked."""
    lessons = []
    bearers = taken.best.reading.bearers()
    spans = (
        list(speaker.parser.find_names(taken.hearing.tokens, taken.hearing.context))
        if taken.hearing.hints.bearers
        else []
    )
    for place, _ in taken.hearing.hints.bearers:
        named = [span.meaning for span in spans if (span.start, span.end) == place and span.category == "Name"]
        others = sorted({thing.key for each in named for thing in each.things[:20]} - {bearers[place].key})
        body = {"name": describe(bearers[place]), "key": bearers[place].key, "passed over": others}
        lessons.append(Lesson("choice", body, favour(body, speaker.parser.model)))
    return lessons


def _wordings_between(speaker: Speaker, old: Hearing, taken: Move) -> list[Wording]:
    """The two messages are compared as typed, so that a wording that was learned wrongly can be put right."""
    one, other = (tokens[correction_marker(tokens)[0] :] for tokens in map(tokenize, (old.text, taken.hearing.text)))
    meant = answer_key(taken.best.reading)
    inducer = Inducer(speaker.parser, old.context)
    if inducer.new_words(other):
        one, other = old.tokens, taken.hearing.tokens
    pinned = taken.hearing.questions > 0  # the answer then rests on a choice that the first message cannot hold

    def is_right(readings: Sequence[Reading]) -> list[bool]:
        plain = speaker.parser.read(other, old.context)[0] if pinned else None
        return [answer_key(reading) == (answer_key(plain) if plain else meant) for reading in readings]

    return inducer.rephrased(one, other, is_right)


def _example(hearing: Hearing, label: Json, readings: Sequence[Reading], right: Sequence[bool], how: str) -> Json:
    rejected = [
        notation(r.meaning)
        for r, is_right in zip(readings, right, strict=True)
        if r.domain and not is_right and r.probability > 0.01
    ]
    now = hearing.context.now.isoformat(timespec="seconds")
    return {
        "text": hearing.text.encode(errors="replace").decode(),
        "now": now,
        **label,
        "rejected": rejected,
        "how": how,
    }


def _move(reply: Reply) -> str:
    """What we did, with its own meaning: "ask origin", "choose Portland, Oregon | Portland, Maine"."""
    if (question := reply.question) is None:
        return f"{reply.act} {reply.domain or ''}".strip()
    about = " | ".join(question.options) or (reply.meaning if question.kind == "confirm" else "")
    return " ".join(filter(None, (question.kind, question.slot, about)))
