"""A conversation: the one object that the terminal, the JSON protocol, replays and programs all talk to.

A turn is one straight line:  text → tokens → acts and readings → events → state → reply → log and lessons.
"""

from collections import deque
from collections.abc import Callable
from datetime import datetime
from threading import RLock

from msgspec.json import decode, encode
from msgspec.structs import replace

from assistant.dialog import events as e
from assistant.dialog.act_reader import ActReader
from assistant.dialog.actions import Performer
from assistant.dialog.doubts import Choose
from assistant.dialog.message import Message
from assistant.dialog.policy import Policy
from assistant.dialog.reply import Explainer, Reply
from assistant.dialog.responses import respond, undone
from assistant.dialog.standalone_acts import is_a_definition
from assistant.dialog.state import State, fold, reduce
from assistant.domain import Context, Form, Json, Topic
from assistant.english import replies
from assistant.english.acts import Command
from assistant.english.annotators.dates import YEARS
from assistant.learning.log import LogError, new_id
from assistant.learning.memory import Memory
from assistant.learning.recorder import Recorder
from assistant.learning.terms import about_terms
from assistant.parser.chart import TooComplex
from assistant.parser.lexicon import Entry
from assistant.parser.reading import Run
from assistant.settings import Settings
from kb.query.store import QueryTooLarge

MAX_CHARACTERS = 2_000
MAX_UNDO = 50
SHORT_UNDO = 5  # for a conversation that is saved or set aside


class Conversation:
    def __init__(
        self,
        memory: Memory,
        context_at: Callable[[datetime], Context],
        lock: RLock,
        settings: Settings,
        *,
        session: str | None = None,
        never_ask: bool = False,
        id: str = "",
    ) -> None:
        """`Assistant.conversation` makes one."""
        self.parser, self.never_ask, self.state = memory.parser, never_ask, State(settings)
        self.may_write = False  # whether domains may offer to fetch or store things, as in a live chat
        self.rehearses = False  # whether forms' actions are only pretended, as in a replay
        self._id, self._session = id or new_id(), session
        self.keeps_settings = memory.log.writable  # whether its owner stores them for a later run
        self.memory, self._context_at, self._lock = memory, context_at, lock
        self._recorder = Recorder(memory, session, self._id)
        self._recorder.refresh()
        self._erased = memory.erased
        self._is_last_unread = False  # the last message was refused whole, and left the state as it was
        self._earlier: deque[State] = deque(maxlen=MAX_UNDO)  # the fold as it stood before each turn

    def say(self, text: str, now: datetime | None = None, *, is_a_setting: bool = False) -> Reply:
        """The reply to one message. `now` is the user's clock; with no time zone it is taken as local."""
        now, self._is_last_unread = now or datetime.now().astimezone(), True
        if len(text) > MAX_CHARACTERS:
            return Reply("error", f"That message has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
        if now.year not in YEARS:
            return Reply("error", f"The clock must be between the years {YEARS[0]} and {YEARS[-1]}.")
        with self._lock:
            self.catch_up()
            try:
                blank = replace(self._context_at(now), keeps_settings=self.keeps_settings, text=text)
                self.parser.begin_turn()
                reply, state = self._turn(text, blank, is_a_setting), self.state
                self._is_last_unread = False
                return replace(reply, explainer=Explainer(lambda: self._explained(state)))
            except (TooComplex, QueryTooLarge, RecursionError):
                return Reply("error", replies.TOO_INVOLVED)

    def explain(self) -> str:
        """How the last message was read and answered, as `/why` shows it."""
        return replies.NOT_READ if self._is_last_unread else self._explained(self.state)

    def to_json(self) -> Json:
        """All that `Assistant.restore` needs in order to go on from here."""
        from assistant.dialog.saved import VERSION, Saved
        from assistant.dialog.saving import Saver

        with self._lock:
            self.catch_up()
            saver = Saver(self.parser, self._context_at(datetime.now()))
            states = [saver.state(state, is_present=False) for state in list(self._earlier)[-SHORT_UNDO:]]
            states.append(saver.state(self.state, is_present=True))
            lists = saver.topics.written, saver.referents.written, saver.rankings.written
            whole = Saved(VERSION, self._id, self._session, self.never_ask, states, *lists, self.rehearses)
            saved: Json = decode(encode(whole))
            return saved

    @classmethod
    def restored(
        cls, given: Json | str | bytes, memory: Memory, context_at: Callable[[datetime], Context], lock: RLock
    ) -> "Conversation":
        """`Assistant.restore` calls this."""
        from assistant.dialog.restoring import Restorer, read_saved

        saved = read_saved(given)
        new = cls(memory, context_at, lock, Settings(), session=saved.session, never_ask=saved.never_ask, id=saved.id)
        blank = replace(context_at(datetime.now()), keeps_settings=new.keeps_settings)
        new.parser.begin_turn()
        *earlier, new.state = Restorer(saved, new.parser, blank, new._recorder.has_logged).states()
        new._earlier.extend(earlier)
        new.rehearses = saved.rehearses
        return new

    def context(self, now: datetime) -> Context:
        """That of the next message."""
        return self.state.context(self._context_at(now))

    def change_settings(self, settings: Settings) -> None:
        """Like a message, this can be undone."""
        self._earlier.append(self.state)
        self.state = reduce(self.state, e.Configured(settings))

    def undo(self, now: datetime | None = None) -> Reply:
        """Take back the last message. If that ran an action, the form's own reversal is called."""
        now = now or datetime.now().astimezone()
        with self._lock:
            self.catch_up()
            if not self._earlier:
                return Reply("acknowledge", replies.NOTHING_TO_UNDO)
            last_run = self.state.last_run if self.state.last_run != self._earlier[-1].last_run else None
            topic = last_run.to_reverse if last_run else None
            if last_run and not (topic and isinstance(topic.domain, Form) and topic.domain.reverses):
                return Reply("decline", replies.CANNOT_UNDO)
            try:
                self._recorder.undo(self.state, self._earlier[-1])
            except LogError as fault:
                return Reply("error", f"That cannot be undone yet. {fault}")
            match Performer(self._id, self.context(now), self.rehearses).perform(topic) if topic else None:
                case e.Said(text) | e.Acted(_, text, True) as refusal:
                    return Reply("decline" if isinstance(refusal, e.Said) else "error", text)
                case reversal:
                    self.state, self._is_last_unread = self._earlier.pop(), False
                    return undone(self.state, reversal.text if reversal else "", self.context(now))

    def shorten_undo(self) -> None:
        """Frees most of the memory that a long conversation takes."""
        while len(self._earlier) > SHORT_UNDO:
            self._earlier.popleft()

    def catch_up(self) -> None:
        """With other chats' lessons. If the user has erased everything meanwhile, nothing here may bring it back."""
        with self._lock:
            self._forget_kept()
            self._recorder.refresh()
            if self._erased != self.memory.erased:
                settings = replace(self.state.settings, places={}, saved={})
                self._erased, self.state = self.memory.erased, State(settings, messages=self.state.messages)
                self._earlier.clear()

    def _explained(self, state: State) -> str:
        from assistant.dialog.explanation import explanation

        with self._lock:
            self._forget_kept()
            return explanation(state, self.parser)

    def _forget_kept(self) -> None:
        """The data last served some other message, and perhaps another conversation."""
        for evaluator in self._context_at(datetime.now()).data.values():
            evaluator.forget_kept()

    def _turn(self, text: str, blank: Context, is_a_setting: bool) -> Reply:
        before = state = self.state
        if self.parser.standalone and (told := about_terms(text, self.memory)):
            self.state = reduce(state, e.Unparsed(text))
            return told
        tokens, entries = self.parser.language.tokenize(text), tuple[Entry, ...]()
        if not (self.parser.standalone and is_a_definition(self.parser.standalone, text, tokens)):  # perhaps a new one
            tokens, entries = self.parser.rewrite(tokens, blank)
        events: list[e.Event] = []
        while True:  # once for each act in the message
            message = Message(
                state.messages + 1, text, tokens, state.context(blank), entries, is_a_setting=is_a_setting
            )
            act, tokens = ActReader(message, state, self.parser, follows=bool(events)).read()
            if act is Command.UNDO:
                return self.undo(blank.now)
            if act is Command.REPEAT and state.reply and not state.is_abridged:
                return state.reply
            policy = Policy(message, state, self.parser, self.never_ask, self.may_write, self._recorder.last_answered)
            decided = policy.decide(act)
            if events and not self.parser.standalone and any(map(_is_unclear, decided)):
                break  # what follows an act that was understood may be a mere remark
            state, events = fold(state, decided), events + decided
            if not tokens:
                break
        if events and isinstance(agreed := events[-1], e.Agreed):
            events.append(self._perform(agreed.topic, state, blank))
            self.state = state = reduce(state, events[-1])
        if not any(isinstance(event, e.Read) for event in events):
            state = reduce(state, e.Unparsed(text))
        reply = respond(events, before, state, state.context(blank), self.parser)
        closing = self._recorder.record(message, events, before, state, reply)
        self._earlier.append(before)
        self.state = fold(state, closing)
        return next(event.reply for event in closing if isinstance(event, e.Replied))

    def _perform(self, topic: Topic, state: State, blank: Context) -> e.Event:
        """An action counts as failed until it returns, so that after an interruption no second yes runs it again."""
        self.state = reduce(state, e.Acted(replace(topic, need=None), "", has_failed=True))
        return Performer(self._id, state.context(blank), self.rehearses).perform(topic, state.runs)


def _is_unclear(event: e.Event) -> bool:
    """A doubt about a name, or about a change to a form, is still worth raising."""
    if isinstance(event, e.Doubted):
        is_about_a_name = isinstance(event.doubt, Choose) and isinstance(event.doubt.key, Run)
        return not is_about_a_name and not isinstance(event.doubt.ranking.best.reading.domain, Form)
    return isinstance(event, e.Declined)
