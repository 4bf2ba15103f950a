"""Reads a message as an act on the conversation.

Each act that the words and the state allow is scored by the model. A request to the domains is one of them, and its
readings share its probability. A message may hold several acts, so each tells which words it leaves over.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog.acts import (
    BY_THE_READER,
    HEARD,
    IF_NO_REQUEST,
    LOOSE,
    MARKED,
    WHOLE,
    WITH_MORE,
    Act,
    Candidate,
    Define,
    GoAhead,
    Mispick,
    Recall,
    Request,
    Several,
    given,
)
from assistant.dialog.amendments import Amender
from assistant.dialog.doubts import Choose, Confirm
from assistant.dialog.interruptions import is_a_remark, keeping_the_choice
from assistant.dialog.message import Message, Ranking
from assistant.dialog.standalone_acts import standalone_phrases
from assistant.dialog.state import State
from assistant.domain import Form
from assistant.english import choices
from assistant.english.acts import PARTS, QUOTES, Command, Defining, Marker, act_phrases, is_idle, starts_more
from assistant.english.consent import is_a_plain_no, is_a_plain_yes
from assistant.parser.confidence import evidence_of
from assistant.parser.parser import Parser
from assistant.parser.tokens import Token
from assistant.standalone import Standalone

CONVINCING = 3.0  # an act that scores this is taken without asking the domains


class ActReader(NamedTuple):
    message: Message
    state: State
    parser: Parser
    follows: bool = False  # these words come after an act that was understood, so they may be a mere remark

    @property
    def _amender(self) -> Amender:
        return Amender(self.message, self.state, self.parser)

    def read(self) -> tuple[Act, list[Token]]:
        """The likeliest act, and the words after it. A request scores zero, so an act must do better than that."""
        if domain := self.parser.standalone:
            if domain.verbatim(self.message.text):
                return Request(self.message.ranked(self.parser)), []
            if account := domain.about_itself(self.message.tokens, self.message.context):
                return account, []
        if answer := self._answer_to_a_summary():
            return answer, []
        score, candidates = self.parser.model.score, list(self._candidates())
        best = max(candidates, key=lambda each: (score(each.features), -len(each.rest)), default=None)
        if best and score(best.features) >= CONVINCING:
            return best.act(), best.rest
        request = self.message.ranked(self.parser)
        if self.follows and not self.parser.standalone and is_a_remark(request, self.state):
            return None, []
        no_request = (IF_NO_REQUEST, sum(reading.probability for reading in request.readings if not reading.domain))
        if best and score((*best.features, no_request)) > 0:
            return best.act(), best.rest
        heard = max(self._heard(request), key=lambda each: score((*each.features, no_request)), default=None)
        if heard and score((*heard.features, no_request)) > 0:
            return heard.act(), []
        return Request(keeping_the_choice(request, self.state, self.parser)), []

    def _answer_to_a_summary(self) -> Act:
        state, text = self.state, self.message.text
        topic, last = state.summed_up or next(iter(state.topics), None), state.reply
        if self.follows or not (topic and last and isinstance(topic.domain, Form) and topic.domain.acts):
            return None
        verb = "cancel" if topic.done and topic.need else topic.domain.offers.partition(" ")[0].lower()
        if not (state.summed_up and topic.need):
            if topic.need and not (topic.need.is_yes_or_no or state.doubt or state.offer) and is_a_plain_no(text, verb):
                return Command.REMARK  # "hang on" is no value
            return Command.YES if not state.is_waiting and is_a_plain_yes(text, verb, takes_ok=False) else None
        if is_a_plain_yes(text, verb, takes_ok=last.act == "clarify"):
            return GoAhead() if topic.need.question in last.text else Command.REMARK  # which has it asked again
        return Command.NO if is_a_plain_no(text, verb) else None

    def _heard(self, request: Ranking) -> Iterator[Candidate]:
        """The commands that the learned reader hears in words that the grammar of acts does not have."""
        evidence = evidence_of(request.readings)
        is_of_a_part = request.best.reading.edits and any(token.word in PARTS for token in self.message.tokens)
        if not evidence or is_of_a_part:
            return
        for command in Command:
            if odds := evidence.odds.get(f"act {command.name.lower().replace('_', ' ')}"):
                yield Candidate(partial(self._in_context, command), (HEARD, (BY_THE_READER, odds)), [])

    def _candidates(self) -> Iterator[Candidate]:
        text, tokens, doubt = self.message.text, self.message.tokens, self.state.doubt
        domain = self.parser.standalone
        phrases = standalone_phrases(domain, self.message, self.state) if domain else act_phrases(text, tokens)
        for phrase, end in phrases:
            rest = tokens[end:]
            if isinstance(phrase, Command):
                yield from self._command(phrase, rest)
            elif rest and isinstance(phrase, Defining):
                means = text[rest[0].start :].strip().rstrip(".!").rstrip(QUOTES)
                is_new_word = self.parser.lexicon.is_rare(tokens[0].word)
                definition = Define(phrase.said, means, phrase.is_marked)
                yield Candidate(given(definition), (WHOLE if phrase.is_marked or is_new_word else LOOSE,), [])
            elif rest and phrase is Marker.ASIDE:
                yield Candidate(given(None), (MARKED, WITH_MORE), rest)
            elif rest:
                yield from self._amender.correction(rest, says_meant=phrase is Marker.MEANT)
        yield from self._amender.of_another_slot(tokens, follows=self.follows)
        if (choice := self.state.choice) and tokens:
            yield from islice(self._amender.answers(choice), 1)
        elif not doubt and not self.follows:
            yield from self._amender.another_bearer(choices.after_what_about(tokens))
        if tokens and choices.points_at_an_option(tokens) and not self.follows and not (domain and tokens[3:]):
            yield from self._amender.correction(tokens, says_meant=False)
            if isinstance(doubt, Choose):
                yield Candidate(given(Mispick(len(tokens) == 1)), (MARKED, WITH_MORE), [])
        yield from self._recall()

    def _command(self, command: Command, rest: list[Token]) -> Iterator[Candidate]:
        state = self.state
        if command is Command.CONTRADICT:
            is_asked = self.message.text.rstrip().endswith("?")
            if state.reply and state.reply.values and not (state.is_waiting or is_asked):
                yield Candidate(given(Command.DISPUTE), (MARKED,), [])
        elif command is Command.OK:
            meant = Command.YES if state.offer or self._invites_a_yes() else Command.THANKS
            yield Candidate(partial(self._in_context, meant), (WHOLE,), [])
        elif command is Command.ANY:  # with no question to skip, "any time" takes back a wish
            if not rest and (state.is_waiting or not state.topics):
                yield Candidate(partial(self._in_context, Command.SKIP), (WHOLE,), [])
        elif not rest:
            yield Candidate(partial(self._in_context, command), (WHOLE,), [])
        elif starts_more(rest[0]) and command is Command.YES and (state.offer or self._invites_a_yes()):
            yield Candidate(partial(self._in_context, command), (WHOLE, WITH_MORE), rest)

    def _invites_a_yes(self) -> bool:
        """One with more after it is no answer to a summary: "yes, but at eight" is an edit."""
        if doubt := self.state.doubt:
            return isinstance(doubt, Confirm) or doubt.is_yes_or_no
        asking = self.state.asking
        return bool(asking and asking.need and asking.need.is_yes_or_no and not self.state.summed_up)

    def _in_context(self, command: Command) -> Act:
        """Some commands say more about an earlier message, which is then read again."""
        state, doubt = self.state, self.state.doubt
        is_refusal = command in (Command.NO, Command.NONE, Command.WRONG)
        if (state.offer and command in (Command.YES, Command.NO)) or state.summed_up:
            return command
        if isinstance(doubt, Confirm) and is_refusal:
            return self._amender.settling(doubt.ranking.message.refusing(doubt.ranking.best.reading).asked_about())
        if isinstance(doubt, Choose):
            if command is Command.YES and (len(doubt.options) == 1 or doubt.is_yes_or_no):
                return self._amender.settling(doubt.taking(doubt.options[0]))
            if command is Command.NO and doubt.is_yes_or_no:
                return self._amender.settling(doubt.taking(doubt.options[-1]))
            if is_refusal:
                return self._amender.settling(doubt.refusing(doubt.labels, self.parser))
            if command is Command.ALL and not isinstance(doubt.options[0].reading.domain, Form | Standalone):
                return Several([doubt.taking(option).ranked(self.parser) for option in doubt.options])
        was_answered = not state.asking and state.reply and state.reply.act == "answer"
        if (taken := state.taken) and (command is Command.WRONG or (is_refusal and was_answered)):
            return self._amender.retracting(taken, replace(taken.message.refusing(taken.best.reading), questions=1))
        return command

    def _recall(self) -> Iterator[Candidate]:
        tokens = self.message.tokens
        said = f" {' '.join([token.word for token in tokens])} "
        for domain in (domain for domain in self.parser.domains if isinstance(domain, Form)):
            for phrase in (phrase for phrase in domain.recalled_by if f" {phrase} " in said):
                start = said.count(" ", 0, said.index(f" {phrase} "))
                rest = tokens[:start] + tokens[start + len(phrase.split()) :]
                yield Candidate(given(Recall(domain, phrase)), (WHOLE,), [] if is_idle(rest) else rest)
