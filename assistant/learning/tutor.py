"""Stands around each turn of one conversation: it applies what was taught, draws the lessons, and logs the turn."""

import json
import os
from contextlib import suppress
from itertools import pairwise

from msgspec.structs import replace

from assistant.dialog.commands import Command, command_in
from assistant.dialog.hearing import rivals_among
from assistant.dialog.moves import Move
from assistant.dialog.reply import Reply
from assistant.dialog.speaker import Speaker
from assistant.dialog.state import State
from assistant.dialog.turn import take_turn
from assistant.domain import Domain
from assistant.english.tokens import Token
from assistant.learning.definitions import Definition, Refusal, definition_in, wording_of
from assistant.learning.findings import Findings
from assistant.learning.induction import Inducer
from assistant.learning.log import Lesson, LogError, Turn, Withdrawal
from assistant.learning.memory import Memory
from assistant.learning.recall import bring_back, recall_in
from assistant.learning.study import Message, Study, typed_tokens
from assistant.learning.wordings import INDUCED, RECALLED, Wording
from assistant.parser.chart import TooComplex
from kb.query.store import QueryTooLarge
from kb.query.terms import notation

LOGGED_READINGS = 5


class Tutor:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._log = memory, memory.log
        self._conversation = os.urandom(6).hex()
        self._messages = 0
        self._fault = ""  # of the log, as the user was last told of it

    def take_turn(self, speaker: Speaker, before: State, text: str, tokens: list[Token]) -> State:
        """The turn is in the log when this returns. If the log is out of order, the reply still comes, and says so."""
        fault = self._refresh()
        after, study, findings, notes = self._respond(speaker, before, text, tokens)
        if self._log.writable and not fault:
            try:
                return self._commit(speaker, before, after, text, study, findings, notes)
            except LogError as error:
                fault = error
        if not fault:
            return after
        study = replace(study, turn=None)
        if findings.lessons and not notes and after.reply and after.reply.act == "acknowledge":  # it says "Learned"
            return replace(before, reply=Reply("error", f"I can't remember that. {fault}"), study=study)
        return self._warned(replace(after, study=replace(study, offer=())), fault)

    def undo(self, state: State, earlier: State) -> None:
        """Take back what the turn between the two states taught. A change of settings is no turn. Raises `LogError`."""
        if state.study and state.study.turn and state.study is not earlier.study:
            self._log.undo_turn(state.study.turn)

    def _refresh(self) -> LogError | None:
        try:
            self._memory.refresh()
        except LogError as fault:
            return fault
        return None

    def _respond(
        self, speaker: Speaker, before: State, text: str, tokens: list[Token]
    ) -> tuple[State, Study, Findings, str]:
        """The state after the turn, the study brought up to date, what the turn showed, and the notes for the user."""
        study, findings, notes = before.study or Study(), Findings(), ""
        if definition := definition_in(text):
            after = self._define(speaker, before, definition, findings)
        elif study.offer and (command := command_in(tokens)) in (Command.YES, Command.NO):
            findings.lessons += study.offer if command is Command.YES else ()
            after = speaker.say(before, findings.learned() or "I won't remember it.")
        else:
            after, used = self._hear(speaker, before, text, tokens)
            if self._log.writable:
                with suppress(TooComplex, QueryTooLarge):  # a lesson that is too hard to draw must not cost the reply
                    for earlier, later in pairwise(_steps(speaker, before, after, text, tokens)):
                        study = self._follow(speaker, study, earlier, later, used, findings)
                notes = findings.notes()
        return after, study, findings, notes

    def _define(self, speaker: Speaker, state: State, definition: Definition, findings: Findings) -> State:
        try:
            if not self._log.writable:
                raise Refusal("Learning is turned off, so I can't remember that.")
            wording = wording_of(
                definition, Inducer(speaker.parser, speaker.context_of(state)), self._memory.phrasebook
            )
        except Refusal as refusal:
            return _declined(speaker, state, str(refusal))
        findings.lessons.append(Lesson("wording", wording._asdict(), request=self._new_key()))
        return speaker.say(state, findings.learned())

    def _hear(self, speaker: Speaker, state: State, text: str, tokens: list[Token]) -> tuple[State, list[Wording]]:
        """The turn with the user's own wordings spelt out, and which those were."""
        inducer = Inducer(speaker.parser, speaker.context)
        rewritten, used = self._memory.phrasebook.apply(tokens, inducer)
        if recall := recall_in(rewritten, speaker):
            if earlier := self._last_answered(recall.domain, speaker, state):
                return bring_back(speaker, state, text, recall, *earlier), [Wording((), (), RECALLED)]
            return _declined(speaker, state, f"I have nothing stored for “{recall.phrase}” yet."), []
        after = take_turn(speaker, _open_to_refusal(state, rewritten), text, rewritten)
        # A wording that was only induced gives way where the message makes sense only without it.
        if used and _is_declined(after) and all(wording.how == INDUCED for wording in used):
            plain = take_turn(speaker, state, text, tokens)
            return (after, used) if _is_declined(plain) else (plain, [])
        return after, used

    def _last_answered(self, domain: Domain, speaker: Speaker, state: State) -> tuple[str, str] | None:
        """In notation and in words: from the log, or from this conversation if that is not being logged."""
        if (self._fault or not self._log.writable) and domain.name in state.previous:
            meaning = state.previous[domain.name]
            return notation(meaning), domain.paraphrase(meaning, speaker.context_of(state))
        with suppress(LogError):  # the reply tells of it
            return self._log.last_meaning(f"answer {domain.name}")
        return None

    def _follow(
        self, speaker: Speaker, study: Study, before: State, after: State, used: list[Wording], findings: Findings
    ) -> Study:
        """Find which message this turn was about and what it showed, and bring the study up to date."""
        taken = after.taken if after.taken is not before.taken else None
        move = taken or (after.heard if after.heard is not before.heard else None)
        if move is None:
            return study
        message = study.message_of(move.hearing) or Message(self._new_key(), move, tuple(used))
        if study.messages or move.hearing.questions:  # a first message teaches nothing until more is said
            from assistant.learning.lessons import Examiner

            examiner = Examiner(speaker, self._memory.phrasebook, study, findings)
            examiner.examine(message, move, is_taken=taken is not None)
        stepped = {lesson.request for lesson in findings.lessons if lesson.change and lesson.kind != "choice"}
        return study.after(replace(message, meaning=taken and taken.best.reading.meaning), move, stepped)

    def _commit(
        self, speaker: Speaker, before: State, after: State, text: str, study: Study, findings: Findings, notes: str
    ) -> State:
        """Log the turn with its lessons. Only then is the user told, in `notes`, what was learned."""
        assert after.reply is not None
        reply, heard = after.reply.followed_by(notes), after.heard if after.heard is not before.heard else None
        number = self._write(speaker, text, heard, reply, findings)
        self._fault = ""
        if after is before:  # "say that again" changes nothing, and leaves nothing to undo
            return before
        if after.taken and after.taken is not before.taken and (message := study.message_of(after.taken.hearing)):
            study = study.with_message(replace(message, turn=number))
        offer = tuple(findings.offer) if findings.offered() else ()
        return replace(after, reply=reply, study=replace(study, offer=offer, turn=number))

    def _write(self, speaker: Speaker, text: str, heard: Move | None, reply: Reply, findings: Findings) -> int:
        rivals = rivals_among(heard.readings)[:LOGGED_READINGS] if heard else []
        readings = [[reading.domain and notation(reading.meaning), round(share, 3)] for reading, share in rivals]
        heading = self._conversation, speaker.context.now.isoformat(timespec="seconds"), text, json.dumps(readings)
        turn = Turn(*heading, _move(reply), reply.text, reply.meaning, reply.paraphrase)
        stored = self._log.lessons("wording") if findings.doubted else []
        doubted = frozenset(lesson.id for lesson in stored if Wording.from_json(lesson.body) in findings.doubted)
        withdrawal = Withdrawal(findings.refused_turn, doubted)
        return self._log.add_turn(turn, findings.lessons, withdrawal, speaker.parser.model.edition)

    def _warned(self, state: State, fault: LogError) -> State:
        """Once for each fault."""
        if str(fault) == self._fault or state.reply is None or state.reply.act == "error":
            return state
        self._fault = str(fault)
        return replace(state, reply=state.reply.followed_by(f"(Learning is out of order. {fault})"))

    def _new_key(self) -> str:
        self._messages += 1
        return f"{self._conversation}-{self._messages}"


def _open_to_refusal(state: State, tokens: list[Token]) -> State:
    """If an induced wording led to a reading that is now called wrong, the others come from the message as typed."""
    message = state.study.message_of(state.taken.hearing) if state.study and state.taken else None
    was_guessed = message and message.used and all(wording.how == INDUCED for wording in message.used)
    if not state.taken or not was_guessed or command_in(tokens) is not Command.WRONG:
        return state
    old = state.taken.hearing
    return replace(state, taken=replace(state.taken, hearing=replace(old, tokens=typed_tokens(old), rephrases=old)))


def _steps(speaker: Speaker, before: State, after: State, text: str, tokens: list[Token]) -> list[State]:
    """The states that a turn went through. "The second, and on Friday" settles one message and then adds another."""
    hearing = after.heard.hearing if before.doubt and after.heard and after.heard is not before.heard else None
    if hearing and hearing.text is text and not hearing.rephrases:
        answer = [token for token in tokens if token.end <= hearing.tokens[0].start]
        if answer and (middle := take_turn(speaker, before, text, answer)).taken is not before.taken:
            return [before, middle, after]
    return [before, after]


def _declined(speaker: Speaker, state: State, text: str) -> State:
    return speaker.resume(replace(state, reply=Reply("decline", text)))


def _is_declined(state: State) -> bool:
    return state.reply is not None and state.reply.act == "decline"


def _move(reply: Reply) -> str:
    """What we did, with its own meaning: "ask origin", "choose Portland, Oregon | Portland, Maine"."""
    if (question := reply.question) is None:
        return f"{reply.act} {reply.domain or ''}".strip()
    about = " | ".join(question.options) or (reply.meaning if question.kind == "confirm" else "")
    return " ".join(filter(None, (question.kind, question.slot, about)))
