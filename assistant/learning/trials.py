"""Puts an example to the parser, turn by turn, and marks which readings are right."""

import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog.policy import taking
from assistant.dialog.state import State, reduce
from assistant.domain import Context, Form, Json
from assistant.faults import InputError
from assistant.learning.examples import Example, Utterance
from assistant.learning.labels import LabelError, agreeing, is_trivial, much_alike
from assistant.parser.chart import TooComplex
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading, rivals_among
from assistant.parser.search import QUICK, THOROUGH, Search
from assistant.parser.tags import PASSING
from assistant.parser.tokens import Token

LUCKY_WEIGHT = 0.3


class Trial(NamedTuple):
    text: str
    label: Json
    context: Context
    readings: list[Reading]
    right: list[bool]
    seconds: float
    tokens: list[Token]
    gold: Reading | None  # the best right reading, or else what the label stands for, if that can be told
    spans: Sequence[tuple[int, int, str]] | None
    parsed: Sequence[int]  # the positions of the tokens that were parsed


def trials(
    parser: Parser, blank: Context, example: Example, search: Search = QUICK, *, insist: bool = False
) -> Iterator[Trial]:
    """Each later turn is read as if those before had been understood; if one cannot be, the rest are left.

    `insist` is for training: what is marked as said in passing is taken out, so that skipping a word stays dear, and a
    turn with no right reading is searched again more widely.
    """
    state, unsaid, said = State(blank.settings), list(example.turns), dict[str, Json]()
    searches, frame = (search, THOROUGH) if insist else (search,), 0  # `frame` is the turn that began the form
    while unsaid:
        context = state.context(blank)
        turn = _next_turn(unsaid, context.asked) if len(unsaid) < len(example.turns) else unsaid[0]
        unsaid.remove(turn)
        if turn.asked and not (context.asked and turn.gives(context.asked)):
            asked = next(filter(turn.gives, turn.asked), turn.asked[0])
            context = replace(context, asked=asked, unfinished=context.topic)
        # A frame's label holds what this turn adds to the turns before.
        said, frame = ({}, 0) if turn.is_new else (said, frame)
        frames = {name: said.get(name, {}) | value for name, value in turn.label.items() if isinstance(value, dict)}
        said, turn = said | frames, turn._replace(label=turn.label | frames)
        try:
            if (trial := _trial(parser, context, turn, searches, frame, tidy=insist)) is None:
                continue
        except TooComplex:
            return
        except LabelError as error:
            raise InputError(f"Example {example.id}: {error}") from error
        yield trial
        if trial.gold is None:
            return
        if unsaid and trial.gold.domain:
            state = reduce(state, took := taking(trial.gold, context, len(example.turns) - len(unsaid)))
            if isinstance(domain := took.topic.domain, Form):  # "I live in Lyon" bears on the turns after it
                state = replace(state, settings=domain.settings(took.topic.meaning, state.settings))
            frame = took.topic.opened_by if frames else frame


def credited(trial: Trial) -> tuple[list[bool], float]:
    """The right readings, and how much the trial counts. An answer can be hit by luck, so readings that ignore more of
    the message than another right one get no credit for it, and an empty answer or a yes or no counts for less."""
    if "values" not in trial.label or not any(trial.right):
        return trial.right, 1.0
    ignored = [reading.weighty_skips() for reading in trial.readings]
    fewest = min(count for count, is_right in zip(ignored, trial.right, strict=True) if is_right)
    right = [is_right and count == fewest for count, is_right in zip(ignored, trial.right, strict=True)]
    return right, LUCKY_WEIGHT if is_trivial(trial.readings[right.index(True)]) else 1.0


def _trial(
    parser: Parser, context: Context, turn: Utterance, searches: Sequence[Search], frame: int, *, tidy: bool
) -> Trial | None:
    """By the first of the searches to find a right reading, or else by the last. None if the label cannot be read."""
    context = replace(context, text=turn.text)
    tokens, _ = parser.rewrite(parser.language.tokenize(turn.text), context)
    remarks = [range(start, end) for start, end, role in turn.spans or () if role == PASSING and tidy]
    parsed = [at for at, token in enumerate(tokens) if not any(token.start in each for each in remarks)]
    kept = [
        tokens[at]._replace(pause=max(each.pause for each in tokens[before + 1 : at + 1]) if before >= 0 else 0)
        for before, at in pairwise([-1, *parsed])
    ]
    by_wording = turn.label.keys() == {"same_as"}
    meant = understood(parser, turn.label["same_as"], context) if by_wording else None
    if by_wording and meant is None:
        return None
    for search in searches:
        start = time.perf_counter()
        readings = parser.read(kept if remarks else tokens, context, search)
        seconds = time.perf_counter() - start
        if any(right := much_alike(readings, meant, context) if meant else agreeing(readings, turn.label, context)):
            break
    gold = readings[right.index(True)] if any(right) else meant or _labelled(parser, turn.label, context, frame)
    return Trial(turn.text, turn.label, context, readings, right, seconds, tokens, gold, turn.spans, parsed)


def understood(parser: Parser, text: str, context: Context) -> Reading | None:
    """The reading of a sentence that the grammar alone takes in whole."""
    context = replace(context, text=text)
    tokens, _ = parser.rewrite(parser.language.tokenize(text), context)
    best = rivals_among(parser.read(tokens, context, QUICK._replace(reads=False)))[0].reading
    return best if best.domain and not best.omissions and best.weighty_skips() <= 1 else None


def _labelled(parser: Parser, label: Json, context: Context, frame: int) -> Reading | None:
    for form in (domain for domain in parser.domains if isinstance(domain, Form)):
        if (meaning := form.meaning_of(label, context)) is not None:
            edits = next((topic for topic in context.topics if topic.opened_by == frame), None)
            return Reading(form, meaning, 0.0, outcome=form.outcome(meaning, context), edits=edits)
    return None


def _next_turn(unsaid: list[Utterance], slot: str | None) -> Utterance:
    """The recorded questions came in another order than ours, so an answer to ours is taken first."""
    answers = (turn for turn in unsaid if slot and unsaid[0].asked and turn.asked and turn.gives(slot))
    return next(answers, unsaid[0])
