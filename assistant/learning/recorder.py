"""Logs each turn of one conversation with its lessons, and tells the user what was learned."""

import json
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2s

from assistant.dialog import events as e
from assistant.dialog.message import Message
from assistant.dialog.reply import Reply
from assistant.dialog.state import State
from assistant.domain import Domain
from assistant.english import replies
from assistant.english.words import listing
from assistant.learning.log import Lesson, LogError, Turn, Withdrawal, new_id
from assistant.learning.memory import Findings, Memory, entry_of
from assistant.parser.chart import TooComplex
from assistant.parser.reading import rivals_among
from kb.query.store import QueryTooLarge

LOGGED_READINGS = 5


class Recorder:
    def __init__(self, memory: Memory, session: str | None, conversation: str) -> None:
        """A conversation recalls only what was said under the same session's name, or under none."""
        self._memory, self._log, self._parser = memory, memory.log, memory.parser
        digest = "" if session is None else blake2s(session.encode(errors="surrogatepass"), digest_size=8).hexdigest()
        self._owner = digest and f"{digest}:"
        self._conversation = self._owner + conversation
        self._fault: LogError | None = None  # of the log, in this turn
        self._told = ""  # the fault that the user last heard of

    def refresh(self) -> None:
        self._fault = None
        try:
            self._memory.refresh()
        except LogError as fault:
            self._fault = fault

    def last_answered(self, domain: Domain) -> tuple[str, str] | None:
        """In notation and in words."""
        with suppress(LogError):  # the reply tells of it
            return self._log.last_meaning(f"answer {domain.name}", self._owner)
        return None

    def has_logged(self, turn: int) -> bool:
        """Whether that turn of the log is this conversation's, which may have been saved beside another log."""
        with suppress(LogError):
            return self._log.is_turn_of(turn, self._conversation)
        return False

    def record(
        self, message: Message, events: Sequence[e.Event], before: State, after: State, reply: Reply
    ) -> list[e.Event]:
        """The events that end the turn, once it is in the log. A fault there costs no reply, which tells of it."""
        findings = Findings()
        reply = self._outright(message, events, findings) or reply
        is_only_a_lesson = bool(findings.learned)
        if self._log.writable and not self._fault:
            try:
                self._infer(events, before, after, findings)
                awaits_a_yes = after.summed_up or any(isinstance(event, e.Offered) for event in events)
                offers = [] if awaits_a_yes else self._offers(findings)
                told = _told(reply, findings, is_only_a_lesson).followed_by(offers[0].question if offers else "")
                turn, self._told = self._write(message, events, told, findings), ""
                return [*offers, e.Replied(told, turn)]
            except LogError as fault:
                self._fault = fault
        if self._fault and is_only_a_lesson:
            reply = Reply("error", f"I can't remember that. {self._fault}")
        elif self._fault and str(self._fault) != self._told:
            reply, self._told = reply.followed_by(f"(Learning is out of order. {self._fault})"), str(self._fault)
        return [e.Replied(reply)]

    def undo(self, state: State, earlier: State) -> None:
        """Take back what the turn between the two states taught. A change of settings is no turn. Raises `LogError`."""
        if state.turn and state.turn != earlier.turn:
            self._log.undo_turn(state.turn)

    def _outright(self, message: Message, events: Sequence[e.Event], findings: Findings) -> Reply | None:
        """What the user has defined or agreed to. Gives a reply only to refuse it."""
        for event in events:
            if isinstance(event, e.Taught):
                findings.lessons += event.lessons
                agreed = (each for each in event.lessons if each.kind == "wording" and min(each.change.values()) >= 0)
                findings.learned += map(entry_of, agreed)
            elif isinstance(event, e.Defined):
                from assistant.learning.induction import Inducer, Refusal

                try:
                    if not self._log.writable:
                        raise Refusal("Learning is turned off, so I can't remember that.")
                    entry = Inducer(self._parser, message.context).defined(event.said, event.means)
                except Refusal as refusal:
                    return Reply("decline", str(refusal))
                findings.lessons.append(Lesson("wording", entry._asdict(), request=new_id()))
                findings.learned.append(entry)
        return None

    def _infer(self, events: Sequence[e.Event], before: State, after: State, findings: Findings) -> None:
        if before.records:  # a first message teaches nothing until more is said
            from assistant.learning.lessons import Lessons

            with suppress(TooComplex, QueryTooLarge):  # a lesson that is too hard to draw must not cost the reply
                Lessons(self._parser, self._log, self._conversation, before, after, findings).draw(events)

    def _offers(self, findings: Findings) -> list[e.Offered]:
        if not (shown := [entry_of(lesson).shown for lesson in findings.if_no]):
            return []
        yes: list[e.Event] = [e.Taught(tuple(findings.if_yes))]
        no: list[e.Event] = [e.Taught(tuple(findings.if_no)), e.Said(replies.NOT_REMEMBERED)]
        return [e.Offered(replies.shall_remember(listing(shown)), lambda: yes, lambda: no)]

    def _write(self, message: Message, events: Sequence[e.Event], reply: Reply, findings: Findings) -> int:
        read = [event.ranking for event in events if isinstance(event, e.Read)]
        rivals = rivals_among(read[-1].readings)[:LOGGED_READINGS] if read else []
        readings = [[it.domain and it.domain.written(it.meaning), round(share, 3)] for it, share in rivals]
        heading = self._conversation, message.context.now.isoformat(timespec="seconds"), message.text
        turn = Turn(*heading, json.dumps(readings), _move(reply), reply.text, reply.meaning, reply.paraphrase)
        wrong = {entry.feature for entry in findings.doubted}
        wordings = self._log.lessons("wording") if wrong else []
        doubted = frozenset(lesson.id for lesson in wordings if entry_of(lesson).feature in wrong)
        withdrawal = Withdrawal(findings.refused_turn, doubted)
        return self._log.add_turn(turn, findings.lessons, withdrawal, self._parser.model.edition)


def _told(reply: Reply, findings: Findings, is_only_a_lesson: bool) -> Reply:
    leanings = [lesson.body["name"] for lesson in findings.lessons if lesson.kind == "choice"]
    dropped, learned = ([entry.shown for entry in each] for each in (findings.doubted, findings.learned))
    has_moved = any(lesson.change and lesson.kind != "wording" for lesson in findings.lessons)
    notes = replies.lessons(leanings, dropped, learned, has_moved=has_moved)
    return reply.preceded_by(notes) if is_only_a_lesson else reply.followed_by(notes and f"({notes})")


def _move(reply: Reply) -> str:
    """What we did, with its own meaning: "ask origin", "choose Portland, Oregon | Portland, Maine"."""
    if (question := reply.question) is None:
        return f"{reply.act} {reply.domain or ''}".strip()
    about = " | ".join(question.options) or (reply.meaning if question.kind == "confirm" else "")
    return " ".join(filter(None, (question.kind, question.slot, about)))
