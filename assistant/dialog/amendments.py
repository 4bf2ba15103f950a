"""Messages that say more about an earlier one, which is then read again: answers to a choice, and corrections."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog.acts import LOOSE, MARKED, WHOLE, WITH_MORE, Candidate, Mispick, Request, given
from assistant.dialog.doubts import Choose
from assistant.dialog.message import Message, Ranking
from assistant.dialog.state import State
from assistant.domain import Form
from assistant.english import choices
from assistant.english.acts import starts_more
from assistant.english.descriptions import Describer, Description
from assistant.parser.parser import Parser
from assistant.parser.reading import Run
from assistant.parser.tokens import Token
from kb.query.things import Thing

MAX_LEADING_WORDS = 9  # of an answer to a choice that goes on to say more
ALIKE = 0.45  # the share of words that a rephrasing has in common with what it rephrases
WELL_KNOWN_BESIDE = 1.5  # how far in fame a bearer may be behind the first, and yet be "the other one"


class Amender(NamedTuple):
    """Each method gives the acts of its kind that the words allow."""

    message: Message
    state: State
    parser: Parser

    def answers(self, choice: Choose) -> Iterator[Candidate]:
        """The plainest first: the whole message, a description of a namesake, its opening, or any clause."""
        tokens = self.message.tokens
        yield from self._picked(choice, range(len(tokens)))
        if self.parser.standalone and choices.fits_several([option.facet for option in choice.options], tokens):
            yield Candidate(given(Mispick(is_a_number=False)), (WHOLE,), [])
        if isinstance(run := choice.key, Run):
            offered = [option.reading.bearers()[run] for option in choice.options]
            if found := self._described(choice.ranking, run, tokens, offered):
                if not found.things:
                    yield Candidate(given(Mispick(is_a_number=False)), (MARKED, WITH_MORE), [])
                elif found.is_bare or found.points or not self._is_a_request(found):
                    message = choice.ranking.message.asked_about().with_bearers(run, found.things)
                    yield Candidate(partial(self.settling, message), (WHOLE,), found.rest)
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
            yield Candidate(partial(self.settling, message), (WHOLE, WITH_MORE) if rest else (WHOLE,), rest)

    def _is_a_request(self, found: Description) -> bool:
        """Whether the words that describe are rather part of something new, as in "capital of Illinois"."""
        reading, tokens = self.message.ranked(self.parser).best.reading, self.message.tokens
        idle = found.cued | {skip.start for skip in reading.skipped()}
        little = self.parser.language.function_words
        used = sum(at not in idle and token.word not in little for at, token in enumerate(tokens))
        return bool(reading.domain) and not reading.edits and used >= max(1, reading.weighty_skips())

    def another_bearer(self, tokens: list[Token]) -> Iterator[Candidate]:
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
                yield Candidate(partial(self.settling, again.with_bearers(run, others)), (WHOLE, LOOSE), [])
                return

    def correction(self, tokens: list[Token], *, says_meant: bool) -> Iterator[Candidate]:
        """ "No, the one in Maine" picks another bearer of a name; "I mean ..." may say the whole message again."""
        state = self.state
        if ranking := state.doubt.ranking if state.doubt else state.taken:
            if meant := ranking.singling_out(tokens, self.parser):
                yield Candidate(partial(self.retracting, ranking, meant), (WHOLE,), [])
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
                    yield Candidate(partial(self.retracting, ranking, message), (WHOLE, LOOSE), rest)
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
            yield Candidate(lambda: self.retracting(earlier.first, again), (MARKED,), [])

    def of_another_slot(self, tokens: list[Token], *, follows: bool) -> Iterator[Candidate]:
        """ "For the way home" says what a day was for, whether that was asked or was taken for granted."""
        doubt, taken = self.state.doubt, self.state.taken
        refers_back = not (doubt or follows) and tokens and tokens[0].word in ("for", "that")
        if doubt and (message := doubt.ranking.singling_out(tokens, self.parser)):
            yield Candidate(partial(self.settling, message), (WHOLE,), [])
        elif taken and refers_back and (message := taken.singling_out(tokens, self.parser)):
            yield Candidate(partial(self.retracting, taken, message), (WHOLE,), [])

    def _described(
        self, ranking: Ranking, run: Run, tokens: list[Token], offered: Sequence[Thing] = ()
    ) -> Description | None:
        context = ranking.message.context
        bearers = list(dict.fromkeys((*ranking.bearers(run, self.parser), *offered)))
        if len(bearers) < 2:
            return None
        names = list(self.parser.find_names(tokens, context))
        return Describer(bearers, offered or _well_known(bearers), tokens, names, context.names).description()

    def settling(self, message: Message) -> Request:
        return Request(message.ranked(self.parser), settles=True)

    def retracting(self, old: Ranking, message: Message) -> Request:
        return Request(message.ranked(self.parser), retracts=old.message)


def likeness(one: list[Token], other: list[Token]) -> float:
    return SequenceMatcher(None, [token.word for token in one], [token.word for token in other]).ratio()


def _well_known(bearers: list[Thing]) -> list[Thing]:
    return [thing for thing in bearers if thing.fame >= bearers[0].fame - WELL_KNOWN_BESIDE]
