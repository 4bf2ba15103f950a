"""Where a conversation stands, and the one reducer that the chat, undo, replays and training share."""

from collections.abc import Iterable
from functools import reduce as fold_left

from msgspec import Struct
from msgspec.structs import replace

from assistant.dialog import events as e
from assistant.dialog.doubts import Choose, Doubt
from assistant.dialog.message import Ranking, Word
from assistant.dialog.referents import referents_after
from assistant.dialog.reply import Reply
from assistant.domain import SUMMARY, Answer, Context, Form, Referent, Topic
from assistant.settings import Settings
from assistant.standalone import Standalone

MAX_TOPICS = 6  # of each domain
MAX_RECORDS = 6  # of the messages that can still be corrected or learned from
MAX_VALUES_KEPT = 300  # of a reply
MAX_REMINDERS = 2  # times that an open question is put before a digression ends it, or it comes with a way out
LAPSES_AFTER = 3  # later topics, after which a slot is no longer being asked for


class Record(Struct, frozen=True):
    """What became of one message. Settling it may take several turns."""

    first: Ranking
    taken: Ranking | None = None
    turn: int | None = None  # in which it was taken, as the log numbers them


class ActionRun(Struct, frozen=True):
    """An effect outside the conversation, which undo cannot simply forget."""

    number: int
    to_reverse: Topic | None  # None for a reversal, or for an action that failed


class State(Struct, frozen=True):
    settings: Settings
    topics: tuple[Topic, ...] = ()  # the latest first
    referents: tuple[Referent, ...] = ()
    doubt: Doubt | None = None  # an open question about what a message meant
    offer: e.Offered | None = None
    times_asked: int = 0  # the open question, without its being answered
    said_once: frozenset[str] = frozenset()  # caveats and offers that are not to be repeated
    messages: int = 0
    records: tuple[Record, ...] = ()  # the latest first
    read: Ranking | None = None  # how the last request was read, whatever came of it
    unparsed: str = ""  # the last message, if it came after that and was no request
    taken: Ranking | None = None  # the last one that was acted on, unless it has been refused
    answer: Answer | None = None  # the last one given
    reply: Reply | None = None
    is_abridged: bool = False  # those two have lost a long list, which would take megabytes in each kept state
    turn: int | None = None
    last_run: ActionRun | None = None

    @property
    def summed_up(self) -> Topic | None:
        """The topic whose summary is the open question."""
        asking = None if self.doubt or self.offer else self.asking
        return asking if asking and asking.need and asking.need.slot == SUMMARY else None

    @property
    def asking(self) -> Topic | None:
        """The topic that waits for a slot. Its question comes after any doubt."""
        return next((topic for topic in self.topics[:LAPSES_AFTER] if topic.need), None)

    @property
    def choice(self) -> Choose | None:
        """The open question, if it has numbered options."""
        return self.doubt if isinstance(self.doubt, Choose) and not self.doubt.is_yes_or_no else None

    @property
    def is_waiting(self) -> bool:
        return bool(self.doubt or self.asking)

    @property
    def runs(self) -> int:
        """Of actions and reversals, so far."""
        return self.last_run.number if self.last_run else 0

    def record_of(self, number: int | None) -> Record | None:
        return next((record for record in self.records if record.first.message.number == number), None)

    def context(self, blank: Context) -> Context:
        """While a reading is in doubt it stands as the topic in hand, so that the user can correct it."""
        topics, asking = self.topics, self.asking
        unfinished, asked = (asking.domain.name, asking.need.slot) if asking and asking.need else (None, None)
        is_presumed = self.doubt and not (isinstance(self.doubt, Choose) and self.doubt.is_between_topics)
        reading = self.doubt.ranking.best.reading if self.doubt and is_presumed else None
        if self.doubt and reading and (domain := reading.domain) and not (reading.edits and reading.edits.done):
            meaning = reading.meaning
            if isinstance(self.doubt, Choose) and self.doubt.slot and isinstance(domain, Form):
                meaning = domain.without(meaning, self.doubt.slot, for_good=False)
                unfinished, asked = domain.name, self.doubt.slot
            opened_by = reading.edits.opened_by if reading.edits else self.doubt.ranking.message.number
            doubted = Topic(domain, meaning, opened_by=opened_by)
            topics = _with(doubted, topics, reading.edits)
        was_taken = self.read is None or (self.taken and self.taken.message.number == self.read.message.number)
        blank = replace(blank, settings=self.settings, is_unsettled=bool(self.doubt) or not was_taken)
        return replace(blank, topics=topics, unfinished=unfinished, asked=asked, referents=self.referents)


def fold(state: State, events: Iterable[e.Event]) -> State:
    return fold_left(reduce, events, state)


def reduce(state: State, event: e.Event) -> State:
    match event:
        case e.Read(ranking):
            is_new = state.record_of(number := ranking.message.number) is None
            records = (Record(ranking), *state.records[: MAX_RECORDS - 1]) if is_new else state.records
            return replace(state, read=ranking, unparsed="", records=records, messages=max(state.messages, number))
        case e.Unparsed(text):
            return replace(state, unparsed=text)
        case e.Took():
            return _after_taking(state, event)
        case e.Retracted(message):
            before = message.context
            return replace(
                state, topics=before.topics, referents=before.referents, doubt=None, taken=None, times_asked=0
            )
        case e.Refused():
            return replace(state, taken=None)
        case e.Doubted(doubt):
            return replace(state, doubt=doubt, times_asked=0)
        case e.Settled():
            return replace(state, doubt=None)
        case e.Dropped(None, keeps_caveats):
            said_once = state.said_once if keeps_caveats else frozenset()
            return State(state.settings, said_once=said_once, messages=state.messages, last_run=state.last_run)
        case e.Dropped(domain):
            kept = tuple(topic for topic in state.topics if topic.domain is not domain or topic.done)
            return replace(state, topics=kept, doubt=None, taken=None, records=(), times_asked=0)
        case e.Agreed(topic) | e.Withdrawn(topic):
            return replace(state, topics=_with(replace(topic, need=None), state.topics, topic), times_asked=0)
        case e.Acted(topic, _, has_failed):
            # No earlier message may now be read again, since that would bring back the topic as it was.
            last_run = ActionRun(state.runs + 1, topic if topic.done and not has_failed else None)
            return replace(state, topics=_with(topic, state.topics, topic), last_run=last_run, records=(), taken=None)
        case e.Configured(settings):
            return replace(state, settings=settings)
        case e.Offered(question):
            return replace(state, offer=event, said_once=state.said_once | {question})
        case e.Replied(reply, turn):
            return _after_replying(state, reply, turn)
    return state


def _after_taking(state: State, took: e.Took) -> State:
    topic, asking, records = took.topic, state.asking, state.records
    if (ranking := took.ranking) and (record := state.record_of(ranking.message.number)):
        records = tuple(Record(each.first, ranking) if each is record else each for each in records)
    is_asked_again = asking and asking.need and topic.need and asking.need.slot == topic.need.slot
    if asking and topic.need and topic.need.slot == SUMMARY:
        is_asked_again = asking.need == topic.need
    if not took.ranking and not any(_is_the_same(topic, old) for old in state.topics[:1]):
        # The subject changed by a command, such as a recall, so the last reading is not there to explain or refuse.
        is_its_own = state.read and state.read.message.number == topic.opened_by
        state = replace(state, taken=None, read=state.read if is_its_own else None)
    return replace(
        state,
        topics=_with(topic, state.topics, took.edits),
        referents=referents_after(took, state.referents),
        doubt=state.doubt if _outlasts(state, took) else None,
        times_asked=0 if topic.need and not is_asked_again else state.times_asked,
        records=records,
        taken=took.ranking or state.taken,
        answer=took.answer or state.answer,
        said_once=state.said_once.union(took.answer.caveats) if took.answer else state.said_once,
    )


def _is_the_same(one: Topic, other: Topic) -> bool:
    """Whether they are one topic, perhaps at different times."""
    return one.domain is other.domain and one.opened_by == other.opened_by


def _with(topic: Topic, topics: tuple[Topic, ...], edits: Topic | None) -> tuple[Topic, ...]:
    """A domain asks about one topic at a time."""
    others = [old for old in topics if not (edits and _is_the_same(old, edits))]
    oldest = [old for old in others if old.domain is topic.domain][MAX_TOPICS - 1 :]
    kept = (old for old in others if not any(old is each for each in oldest))
    return topic, *(replace(old, need=None) if old.need and old.domain is topic.domain else old for old in kept)


def _outlasts(state: State, took: e.Took) -> bool:
    """Whether an open choice is still worth raising after this: it is if this was a digression, and the first one."""
    if not isinstance(state.doubt, Choose) or isinstance(state.doubt.key, Word) or took.topic.need or not took.ranking:
        return False
    if isinstance(took.topic.domain, Standalone):
        return False
    doubted, reading = state.doubt.ranking.best.reading, took.ranking.best.reading
    if doubted.domain is not reading.domain and isinstance(doubted.domain, Form):
        return True
    same_names = {thing.name for thing in doubted.bearers().values()} & {t.name for t in reading.bearers().values()}
    is_fragment = all(item.meaning != reading.meaning for item in reading.items) and reading.domain is doubted.domain
    return state.times_asked < MAX_REMINDERS and not same_names and not is_fragment


def _after_replying(state: State, reply: Reply, turn: int | None) -> State:
    answer = state.answer
    is_long = len(reply.values or reply.fields.get("table", {}).get("rows", ())) > MAX_VALUES_KEPT
    has_asked = reply.act == "clarify" or "pending" in reply.fields
    if is_long and answer:
        statement = {name: value for name, value in answer.fields.items() if name == "sql"}
        answer = replace(answer, values=None, table=None, fields=statement, listed=())
        reply = replace(reply, values=(reply.values or [])[:1], table=None, headline=None, fields={})
    return replace(
        state,
        answer=answer,
        reply=reply,
        is_abridged=is_long,
        offer=state.offer if state.offer and state.offer.question in reply.text else None,
        times_asked=state.times_asked + has_asked,
        records=tuple(replace(each, turn=turn) if each.taken and not each.turn else each for each in state.records),
        turn=turn,
    )
