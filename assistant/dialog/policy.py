"""Decides what an act leads to: an answer, a question, a decline, or a change to the conversation."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from assistant.dialog import events as e
from assistant.dialog.actions import summary
from assistant.dialog.acts import Act, Define, GoAhead, Mispick, Recall, Request, Several
from assistant.dialog.clarification import move_for
from assistant.dialog.doubts import Choose, Confirm, Doubt
from assistant.dialog.message import Message, Ranking
from assistant.dialog.standalone_clarification import standalone_move_for
from assistant.dialog.state import State
from assistant.domain import Answer, Context, Domain, Form, Outcome, Topic
from assistant.english import replies
from assistant.english.acts import Command, is_plain_statement
from assistant.english.annotators.units import UNITS
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading


def taking(reading: Reading, context: Context, number: int, *, may_ask: bool = True) -> e.Took:
    """A reading acted on, as a message of that number."""
    assert reading.domain is not None
    topic = Topic(reading.domain, reading.meaning, opened_by=reading.edits.opened_by if reading.edits else number)
    took = _carried_out(topic, reading.outcome, context, reading.edits, may_ask)
    named = tuple(thing for _, thing in sorted(reading.bearers().items(), key=itemgetter(0)))
    return replace(took, named=named, asides=reading.asides)


def _carried_out(topic: Topic, outcome: Outcome, context: Context, edits: Topic | None, may_ask: bool) -> e.Took:
    domain, meaning = topic.domain, topic.meaning
    need = None
    if isinstance(domain, Form) and edits and edits.done:
        too_late = replies.already_done(domain.paraphrase(edits.meaning, context), reverses=domain.reverses)
        return e.Took(replace(edits, need=None), Answer(too_late, act="decline"), edits)
    if isinstance(domain, Form) and may_ask:
        need = domain.need(meaning, context) or (summary(topic, context) if domain.acts else None)
    return e.Took(replace(topic, need=need), None if need else domain.answer(meaning, outcome, context), edits)


class Policy(NamedTuple):
    message: Message
    state: State
    parser: Parser
    never_ask: bool
    may_write: bool  # so that a domain's offers can be made
    last_answered: Callable[[Domain], tuple[str, str] | None]  # from the log: a meaning in notation and in words

    def decide(self, act: Act) -> list[e.Event]:
        match act:
            case Request():
                return self._request(act)
            case Several(rankings):
                readable = (ranking for ranking in rankings if ranking.best.reading.domain)
                return [e.Settled(), *(replace(self._took(ranking), ranking=None) for ranking in readable)]
            case Command():
                return self._about_an_action(act) or self._answer_to_a_question(act) or self._command(act)
            case GoAhead() if (topic := self.state.summed_up) and not self.never_ask:
                return [e.Agreed(topic)]
            case Define(said, means, is_marked):
                if is_marked:
                    return [e.Defined(said, means)]
                question = replies.shall_remember(f"“{said}” means “{means}”")
                return [e.Offered(question, lambda: [e.Defined(said, means)], lambda: [e.Said(replies.NOT_REMEMBERED)])]
            case Answer():
                return [e.Described(act)]
            case Recall():
                return self._recall(act)
            case Mispick(is_a_number):
                return [e.Said(replies.NOT_AN_OPTION if is_a_number else replies.CANNOT_TELL, "clarify")]
        return []

    def _request(self, request: Request) -> list[e.Event]:
        ranking, message = request.ranking, request.ranking.message
        before: list[e.Event] = []
        if request.retracts or request.settles:
            before.append(e.Retracted(request.retracts) if request.retracts else e.Settled())
        move: Doubt | Ranking | None = ranking if ranking.best.reading.domain else None
        is_too_late = (edited := ranking.best.reading.edits) and edited.done  # so it matters not which edit was meant
        if not (self.never_ask or is_too_late):
            move = standalone_move_for(ranking) if self.parser.standalone else move_for(ranking, self.parser)
        if isinstance(move, Ranking):
            return [*before, e.Read(ranking), *self._take(move)]
        if move:
            return [*before, e.Read(ranking), e.Doubted(move)]
        if request.retracts and message.was_refused:
            return [e.Read(ranking), e.Refused(), e.Declined(ranking)]
        return [*before, e.Read(ranking), e.Declined(ranking)]

    def _took(self, ranking: Ranking) -> e.Took:
        message, (reading, confidence) = ranking.message, ranking.best
        context = replace(message.context, settings=self.state.settings)
        took = taking(reading, context, message.number, may_ask=not self.never_ask)
        return replace(took, topic=replace(took.topic, confidence=confidence), ranking=ranking)

    def _take(self, ranking: Ranking, *, is_confirmed: bool = False) -> list[e.Event]:
        took = replace(self._took(ranking), is_confirmed=is_confirmed)
        events = self._with_settings(took, ranking)
        offer = took.answer.offer if took.answer and self.may_write and not self.never_ask else None
        if offer and offer.question not in self.state.said_once:
            events.append(e.Offered(offer.question, lambda: [e.Said(offer.accept(ranking.message.context))]))
        return events

    def _with_settings(self, took: e.Took, ranking: Ranking) -> list[e.Event]:
        """A name is given to a thing only by a plain statement, and taken from another only after a yes."""
        domain, message, old = took.topic.domain, ranking.message, self.state.settings
        if not isinstance(domain, Form) or (new := domain.settings(took.topic.meaning, old)) == old:
            return [took]
        given = {label: key for label, key in new.places.items() if old.places.get(label) != key}
        if not given:
            return [e.Configured(new), took]
        lost = {label: old.places[label] for label in given if label in old.places}
        names = {
            thing.key: thing.full_name for thing in message.context.names.things([*given.values(), *lost.values()])
        }
        fact, was = ({label: names.get(key, key) for label, key in each.items()} for each in (given, lost))
        is_all_it_says = bool(took.answer and took.answer.act == "acknowledge")
        left_out = [message.tokens[skip.start] for skip in ranking.best.reading.skipped()]
        is_plain = message.is_a_setting or is_plain_statement(message.text, left_out)
        noted = e.Said(replies.will_remember(replies.naming(fact)))
        if is_plain and (not lost or message.is_a_setting or self.never_ask):
            return [e.Configured(new), took] if is_all_it_says else [e.Configured(new), took, noted]
        if not is_plain and not is_all_it_says:
            return [took]
        question = (
            replies.shall_replace(replies.naming(was), replies.naming(fact))
            if lost
            else replies.shall_remember(replies.naming(fact))
        )
        offered = e.Offered(question, lambda: [e.Configured(new), noted], lambda: [e.Said(replies.ALL_RIGHT)])
        return [offered] if is_all_it_says else [took, offered]

    def _about_an_action(self, command: Command) -> list[e.Event]:
        """What a command means while a summary is open, or once an action has run."""
        state, topic = self.state, self.state.summed_up
        match command:
            case Command.YES if topic:
                return [e.Said(replies.ONLY_A_PLAIN_YES, "clarify")]
            case Command.YES if state.topics and not (state.is_waiting or state.offer):
                latest = state.topics[0]  # it is a second yes, or one after a no
                if isinstance(latest.domain, Form) and latest.domain.acts:
                    return [self._again(latest, latest.meaning)]
            case Command.CANCEL if topic and topic.done:  # the question, or what was done?
                return [e.Said(replies.ONLY_A_PLAIN_YES, "clarify")]
            case Command.NO | Command.SKIP | Command.NEVER_MIND if topic and topic.done:
                return [e.Withdrawn(topic), e.Said(replies.IT_STANDS)]
            case Command.NO | Command.SKIP | Command.WRONG if topic:
                return [e.Withdrawn(topic), e.Said(replies.NOT_DOING)]
            case Command.CANCEL if not state.is_waiting:
                form = next((each for each in state.topics if isinstance(each.domain, Form)), None)
                if form and form.done and isinstance(form.domain, Form):
                    if not form.domain.reverses or self.never_ask:
                        return [e.Said(replies.CANNOT_UNDO, "decline")]
                    return [e.Took(replace(form, need=summary(form, self.message.context)), None, form)]
        return []

    def _answer_to_a_question(self, command: Command) -> list[e.Event]:
        offer, doubt, asking = self.state.offer, self.state.doubt, self.state.asking
        match command:
            case Command.YES if offer:
                return offer.accept()
            case Command.NO if offer:
                return offer.reject() or [e.Said(replies.ALL_RIGHT)]
            case Command.YES if isinstance(doubt, Confirm):
                ranking = replace(doubt.ranking, message=doubt.ranking.message.asked_about())
                return [e.Settled(), *self._take(ranking, is_confirmed=True)]
            case Command.YES | Command.NO if not doubt and asking and asking.need and asking.need.is_yes_or_no:
                assert isinstance(asking.domain, Form)
                is_yes, context = command is Command.YES, self.message.context
                return [self._again(asking, asking.domain.answered(asking.meaning, asking.need.slot, is_yes, context))]
            case Command.ALL if doubt:
                return [e.Said(replies.ONE_AT_A_TIME, "clarify")]
            case Command.SKIP if isinstance(doubt, Choose) and doubt.slot:
                return [e.Settled(), self._without(self.message.context.topics[0], doubt.slot)]
            case Command.SKIP if doubt:
                return [e.Settled(), e.Said(replies.LEFT_OPEN)]
            case Command.SKIP if asking and asking.need:
                return [self._without(asking, asking.need.slot)]
            case Command.WHY if doubt:
                return [e.Said(replies.WHY_CONFIRM if isinstance(doubt, Confirm) else replies.WHY_CHOOSE, "clarify")]
            case Command.WHY if asking and asking.need:
                return [e.Said(asking.need.why, "clarify")]
        return []

    def _command(self, command: Command) -> list[e.Event]:
        state, domains = self.state, self.parser.domains
        stands = replies.DONE_STANDS * any(topic.done for topic in state.topics)
        match command:
            case Command.NEVER_MIND if not state.is_waiting:
                return [e.Said(replies.ALL_RIGHT)]
            case Command.CANCEL | Command.NEVER_MIND:
                topics = self.message.context.topics
                open_topic = (None if state.doubt else state.asking) or next(iter(topics), None)
                if open_topic:
                    return [e.Dropped(open_topic.domain), e.Said(replies.joined(replies.CANCELLED, stands))]
                return [e.Settled(), e.Said(replies.CANCELLED if state.doubt else replies.NOTHING_OPEN)]
            case Command.START_OVER:
                return [
                    e.Dropped(None, bool(self.parser.standalone)),
                    e.Said(replies.joined(replies.STARTING_OVER, stands)),
                ]
            case Command.REPEAT if state.is_abridged:
                return [self._again(state.topics[0], state.topics[0].meaning)]
            case Command.WHY if state.reply and state.reply.paraphrase:
                return [e.Said(replies.read_as(state.reply.paraphrase))]
            case Command.DISPUTE if state.answer:
                return [e.Said(replies.sources(list(state.answer.sources())))]
            case Command.HELP:
                return [e.Said(replies.help_text(domains))]
            case Command.GREETING:
                return [e.Said(replies.joined(replies.HELLO, "" if state.is_waiting else replies.offers(domains)))]
            case Command.GOODBYE:
                return [e.Said(replies.GOODBYE, reminds=False)]
            case Command.THANKS if not state.is_waiting:
                return [e.Said(replies.WELCOME)]
            case Command.REMARK if self.message.tokens and not state.is_waiting:
                return [e.Said(replies.NOTHING_CHANGED) if state.topics else e.Said(replies.offers(domains), "decline")]
        if state.is_waiting:
            return [e.Said("", "clarify")]
        return [e.Said(replies.joined(replies.NO_QUESTION * (command is not Command.REMARK), replies.offers(domains)))]

    def _without(self, topic: Topic, slot: str) -> e.Took:
        assert isinstance(topic.domain, Form)
        return self._again(topic, topic.domain.without(topic.meaning, slot, for_good=True))

    def _again(self, topic: Topic, meaning: Any) -> e.Took:
        context = self.message.context
        outcome = topic.domain.outcome(meaning, context)
        return _carried_out(replace(topic, meaning=meaning), outcome, context, topic, not self.never_ask)

    def _recall(self, recall: Recall) -> list[e.Event]:
        """From the log, which outlasts this conversation, or from the topics where nothing is logged."""
        from kb.query.notation import NotationError, read_notation

        domain, message = recall.domain, self.message
        if not (stored := self.last_answered(domain)):
            topic = next((topic for topic in self.state.topics if topic.domain is domain), None)
            if topic is None:
                return [e.Said(replies.nothing_stored(recall.phrase), "decline")]
            return [self._again(topic, topic.meaning)]
        try:
            meaning = read_notation(stored[0], [*domain.symbols, *UNITS.values()], message.context.names.things)
        except NotationError:  # an upgrade has changed the meanings, but the words still serve
            blank = message.context.afresh()
            again = replace(message, text=stored[1], tokens=self.parser.language.tokenize(stored[1]), context=blank)
            return self._request(Request(again.ranked(self.parser)))
        return [e.Settled(), self._again(Topic(domain, meaning, opened_by=message.number), meaning)]
