"""Reads a message as an act on the conversation.

Each act that the words and the state allow is scored by the model. A request to the domains is one of them, and its
readings share its probability. A message may hold several acts, so each tells which words it leaves over.
"""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from assistant.dialog.doubts import Choose, Confirm
from assistant.dialog.interruptions import is_a_remark, keeping_the_choice
from assistant.dialog.message import Message, Ranking
from assistant.dialog.standalone_acts import standalone_phrases
from assistant.dialog.state import State
from assistant.domain import Answer, Form
from assistant.english import choices
from assistant.english.acts import PARTS, QUOTES, Command, Defining, Marker, act_phrases, is_idle, starts_more
from assistant.english.consent import is_a_plain_no, is_a_plain_yes
from assistant.english.descriptions import Describer, Description
from assistant.parser.confidence import evidence_of
from assistant.parser.parser import Parser
from assistant.parser.reading import Run
from assistant.parser.rules import Feature
from assistant.parser.tokens import Token
from assistant.standalone import Standalone
from kb.query.things import Thing

MAX_LEADING_WORDS = 9  # of an answer to a choice that goes on to say more
ALIKE = 0.45  # the share of words that a rephrasing has in common with what it rephrases
WELL_KNOWN_BESIDE = 1.5  # how far in fame a bearer may be behind the first, and yet be "the other one"
CONVINCING = 3.0  # an act that scores this is taken without asking the domains

WHOLE, MARKED, WITH_MORE, LOOSE = "act: whole", "act: marked", "act: with more", "act: loose"
IF_NO_REQUEST, HEARD, BY_THE_READER = "act: if no request", "act: heard", "act: heard, by"


class Request(Struct, frozen=True):
    """A message for the domains: this one, or an earlier one that this has said more about."""

    ranking: Ranking
    settles: bool = False  # it answers the open doubt
    retracts: Message | None = None  # what this led to is taken back


class Several(Struct, frozen=True):
    """Every option of the open choice is meant."""

    rankings: list[Ranking]


class Define(Struct, frozen=True):
    said: str
    means: str
    is_marked: bool


class Recall(Struct, frozen=True):
    domain: Form
    phrase: str


class GoAhead(Struct, frozen=True):
    """A plain yes to the summary that was just shown."""


class Mispick(Struct, frozen=True):
    """It points at an option, but at none of those that were offered."""

    is_a_number: bool


# An `Answer` is a domain's account of itself, and None an aside, which only opens a message.
Act = Request | Several | Define | Recall | GoAhead | Mispick | Command | Answer | None


class Candidate(NamedTuple):
    act: Callable[[], Act]  # only the best one is worked out
    features: tuple[Feature, ...]
    rest: list[Token]


class ActReader(NamedTuple):
    message: Message
    state: State
    parser: Parser
    follows: bool = False  # these words come after an act that was understood, so they may be a mere remark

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
        return (
            (heard.act(), [])
            if heard and score((*heard.features, no_request)) > 0
            else (Request(keeping_the_choice(request, self.state, self.parser)), [])
        )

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
        for command in Command if evidence and not is_of_a_part else ():
            if evidence and (odds := evidence.odds.get(f"act {command.name.lower().replace('_', ' ')}")):
                yield Candidate(partial(self._in_context, command), (HEARD, (BY_THE_READER, odds)), [])

    def _candidates(self) -> Iterator[Candidate]:
        text, tokens, doubt = self.message.text, self.message.tokens, self.state.doubt
        domain = self.parser.standalone
        for phrase, end in (
            standalone_phrases(domain, self.message, self.state) if domain else act_phrases(text, tokens)
        ):
            rest = tokens[end:]
            if isinstance(phrase, Command):
                yield from self._command(phrase, rest)
            elif rest and isinstance(phrase, Defining):
                means = text[rest[0].start :].strip().rstrip(".!").rstrip(QUOTES)
                is_new_word = self.parser.lexicon.is_rare(tokens[0].word)
                definition = Define(phrase.said, means, phrase.is_marked)
                yield Candidate(_given(definition), (WHOLE if phrase.is_marked or is_new_word else LOOSE,), [])
            elif rest and phrase is Marker.ASIDE:
                yield Candidate(_given(None), (MARKED, WITH_MORE), rest)
            elif rest:
                yield from self._correction(rest, says_meant=phrase is Marker.MEANT)
        yield from self._of_another_slot(tokens)
        if isinstance(doubt, Choose) and not doubt.is_yes_or_no and tokens:
            yield from islice(self._answers(doubt), 1)
        elif not doubt and not self.follows:
            yield from self._another_bearer(choices.after_what_about(tokens))
        if tokens and choices.points_at_an_option(tokens) and not self.follows and not (domain and tokens[3:]):
            yield from self._correction(tokens, says_meant=False)
            if isinstance(doubt, Choose):
                yield Candidate(_given(Mispick(len(tokens) == 1)), (MARKED, WITH_MORE), [])
        yield from self._recall()

    def _of_another_slot(self, tokens: list[Token]) -> Iterator[Candidate]:
        """ "For the way home" says what a day was for, whether that was asked or was taken for granted."""
        doubt, taken = self.state.doubt, self.state.taken
        refers_back = not (doubt or self.follows) and tokens and tokens[0].word in ("for", "that")
        if doubt and (message := doubt.ranking.singling_out(tokens, self.parser)):
            yield Candidate(partial(self._settling, message), (WHOLE,), [])
        elif taken and refers_back and (message := taken.singling_out(tokens, self.parser)):
            yield Candidate(partial(self._retracting, taken, message), (WHOLE,), [])

    def _command(self, command: Command, rest: list[Token]) -> Iterator[Candidate]:
        state = self.state
        if command is Command.CONTRADICT:
            is_asked = self.message.text.rstrip().endswith("?")
            if state.reply and state.reply.values and not (state.is_waiting or is_asked):
                yield Candidate(_given(Command.DISPUTE), (MARKED,), [])
        elif command is Command.OK:
            meant = Command.YES if state.offer or self._invites_a_yes() else Command.THANKS
            yield Candidate(partial(self._in_context, meant), (WHOLE,), [])
        elif command is Command.ANY:  # with no question to skip, "any time" takes back a wish
            if not rest and (state.is_waiting or not state.topics):
                yield Candidate(lambda: self._in_context(Command.SKIP), (WHOLE,), [])
        elif not rest:
            yield Candidate(lambda: self._in_context(command), (WHOLE,), [])
        elif starts_more(rest[0]) and command is Command.YES and (state.offer or self._invites_a_yes()):
            yield Candidate(lambda: self._in_context(command), (WHOLE, WITH_MORE), rest)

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
            return self._settling(doubt.ranking.message.refusing(doubt.ranking.best.reading).asked_about())
        if isinstance(doubt, Choose):
            if command is Command.YES and (len(doubt.options) == 1 or doubt.is_yes_or_no):
                return self._settling(doubt.taking(doubt.options[0]))
            if command is Command.NO and doubt.is_yes_or_no:
                return self._settling(doubt.taking(doubt.options[-1]))
            if is_refusal:
                return self._settling(doubt.refusing(doubt.labels, self.parser))
            if command is Command.ALL and not isinstance(doubt.options[0].reading.domain, Form | Standalone):
                return Several([doubt.taking(option).ranked(self.parser) for option in doubt.options])
        was_answered = not state.asking and state.reply and state.reply.act == "answer"
        if (taken := state.taken) and (command is Command.WRONG or (is_refusal and was_answered)):
            return self._retracting(taken, replace(taken.message.refusing(taken.best.reading), questions=1))
        return command

    def _answers(self, choice: Choose) -> Iterator[Candidate]:
        """The plainest first: the whole message, a description of a namesake, its opening, or any clause."""
        tokens = self.message.tokens
        yield from self._picked(choice, range(len(tokens)))
        if self.parser.standalone and choices.fits_several([option.facet for option in choice.options], tokens):
            yield Candidate(_given(Mispick(is_a_number=False)), (WHOLE,), [])
        if isinstance(run := choice.key, Run):
            offered = [option.reading.bearers()[run] for option in choice.options]
            if found := self._described(choice.ranking, run, tokens, offered):
                if not found.things:
                    yield Candidate(_given(Mispick(is_a_number=False)), (MARKED, WITH_MORE), [])
                elif found.is_bare or found.points or not self._is_a_request(found):
                    message = choice.ranking.message.asked_about().with_bearers(run, found.things)
                    yield Candidate(partial(self._settling, message), (WHOLE,), found.rest)
                return
        for end in (end for end in range(1, min(MAX_LEADING_WORDS + 1, len(tokens))) if starts_more(tokens[end])):
            yield from self._picked(choice, range(end))
        for clause in choices.clauses(tokens)[1:] if not choices.is_a_question(tokens) else ():
            if len(clause) > 1 or not tokens[clause.start].word.isdigit():  # a figure after a comma may be anything
                yield from self._picked(choice, clause)

    def _picked(self, choice: Choose, part: range) -> Iterator[Candidate]:
        tokens, domain = self.message.tokens, choice.ranking.best.reading.domain
        values = {tokens[at].word for at in part} & domain.choices if isinstance(domain, Form) else set()
        if values and not any(word in label.lower() for word in values for label in choice.labels):
            return
        if pick := choices.picked([option.facet for option in choice.options], tokens[part.start : part.stop]):
            meant = [option for at, option in enumerate(choice.options) if (at == pick.option) == pick.is_wanted]
            unwanted, rest = (choice.labels[pick.option],), choices.worth_reading(tokens, part)
            message = choice.taking(meant[0]) if len(meant) == 1 else choice.refusing(unwanted, self.parser)
            yield Candidate(partial(self._settling, message), (WHOLE, WITH_MORE) if rest else (WHOLE,), rest)

    def _is_a_request(self, found: Description) -> bool:
        """Whether the words that describe are rather part of something new, as in "capital of Illinois"."""
        reading, tokens = self.message.ranked(self.parser).best.reading, self.message.tokens
        idle = found.cued | {skip.start for skip in reading.skipped()}
        little = self.parser.language.function_words
        used = sum(at not in idle and token.word not in little for at, token in enumerate(tokens))
        return bool(reading.domain) and not reading.edits and used >= max(1, reading.weighty_skips())

    def _another_bearer(self, tokens: list[Token]) -> Iterator[Candidate]:
        """ "And the other one?" asks the same of a namesake, and takes nothing back. "And Texas?" asks it of Texas."""
        if not tokens or not (taken := self.state.taken):
            return
        for run, thing in reversed(taken.best.reading.bearers().items()):
            if choices.asks_for_another(tokens):
                things = _well_known(taken.bearers(run, self.parser))
            else:
                found = self._described(taken, run, tokens)
                is_meant = found and found.is_bare and not found.rest and (found.points or not found.by_a_name)
                things = found.things if found and is_meant and thing not in found.things else []
            if others := [each for each in things if each != thing]:
                again = replace(taken.message, number=self.message.number, questions=1, agreed=())
                yield Candidate(partial(self._settling, again.with_bearers(run, others)), (WHOLE, LOOSE), [])
                return

    def _correction(self, tokens: list[Token], *, says_meant: bool) -> Iterator[Candidate]:
        """ "No, the one in Maine" picks another bearer of a name; "I mean ..." may say the whole message again."""
        state = self.state
        if ranking := state.doubt.ranking if state.doubt else state.taken:
            if meant := ranking.singling_out(tokens, self.parser):
                yield Candidate(partial(self._retracting, ranking, meant), (WHOLE,), [])
                return
            for run, taken in reversed(ranking.best.reading.bearers().items()):
                things, rest = list[Thing](), list[Token]()
                if choices.asks_for_another(tokens):
                    things = [thing for thing in ranking.bearers(run, self.parser) if thing != taken]
                elif (
                    all(token.word != "which" for token in tokens[:2])
                    and (found := self._described(ranking, run, tokens))
                    and (found.points or (found.is_bare and (says_meant or not found.rest)))
                ):
                    things, rest = found.things, found.rest
                if any(thing != taken for thing in things):
                    # What fits the bearer that was taken only bears it out: "the Australian one", of Perth.
                    bearers = [taken] if things[0] == taken else [thing for thing in things if thing != taken]
                    message = replace(ranking.message, questions=1, agreed=()).with_bearers(run, bearers)
                    yield Candidate(partial(self._retracting, ranking, message), (WHOLE, LOOSE), rest)
                    return
        if says_meant and state.records:
            alike = (each for each in state.records if likeness(each.first.message.tokens, tokens) >= ALIKE)
            if not (earlier := next(alike, None)) or len(tokens) < 3:
                earlier = state.records[0]
                if earlier.taken is earlier.first or (earlier.first.best.reading.domain and len(tokens) < 4):
                    return  # a fragment, which the domains fit into what came before
            old = earlier.first.message
            context = replace(old.context, now=self.message.context.now, settings=state.settings)
            again = replace(self.message, tokens=tokens, context=context, rephrases=old.number)
            yield Candidate(lambda: self._retracting(earlier.first, again), (MARKED,), [])

    def _recall(self) -> Iterator[Candidate]:
        tokens = self.message.tokens
        said = f" {' '.join([token.word for token in tokens])} "
        for domain in (domain for domain in self.parser.domains if isinstance(domain, Form)):
            for phrase in (phrase for phrase in domain.recalled_by if f" {phrase} " in said):
                start = said.count(" ", 0, said.index(f" {phrase} "))
                rest = tokens[:start] + tokens[start + len(phrase.split()) :]
                yield Candidate(_given(Recall(domain, phrase)), (WHOLE,), [] if is_idle(rest) else rest)

    def _described(
        self, ranking: Ranking, run: Run, tokens: list[Token], offered: Sequence[Thing] = ()
    ) -> Description | None:
        context = ranking.message.context
        bearers = list(dict.fromkeys((*ranking.bearers(run, self.parser), *offered)))
        if len(bearers) < 2:
            return None
        names = list(self.parser.find_names(tokens, context))
        return Describer(bearers, offered or _well_known(bearers), tokens, names, context.names).description()

    def _settling(self, message: Message) -> Request:
        return Request(message.ranked(self.parser), settles=True)

    def _retracting(self, old: Ranking, message: Message) -> Request:
        return Request(message.ranked(self.parser), retracts=old.message)


def likeness(one: list[Token], other: list[Token]) -> float:
    return SequenceMatcher(None, [token.word for token in one], [token.word for token in other]).ratio()


def _well_known(bearers: list[Thing]) -> list[Thing]:
    return [thing for thing in bearers if thing.fame >= bearers[0].fame - WELL_KNOWN_BESIDE]


def _given(act: Act) -> Callable[[], Act]:
    return lambda: act
