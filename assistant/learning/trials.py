"""Puts an example to the parser, turn by turn, and marks which readings are right."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog.policy import taking
from assistant.dialog.state import State, reduce
from assistant.domain import Context, Json
from assistant.faults import InputError
from assistant.learning.examples import Example, Utterance
from assistant.learning.labels import LabelError, agreeing
from assistant.parser.chart import TooComplex
from assistant.parser.parser import QUICK, THOROUGH, Parser, Search
from assistant.parser.reading import Reading


class Trial(NamedTuple):
    text: str
    label: Json
    context: Context
    readings: list[Reading]
    right: list[bool]
    seconds: float


def trials(
    parser: Parser, blank: Context, example: Example, search: Search = QUICK, *, insist: bool = False
) -> Iterator[Trial]:
    """Each later turn is read as if those before had been understood; if one cannot be, the rest are left.

    With `insist`, a turn with no right reading is searched again more widely.
    """
    state, unsaid, said = State(blank.settings), list(example.turns), dict[str, Json]()
    searches = (search, THOROUGH) if insist else (search,)
    while unsaid:
        context = state.context(blank)
        turn = _next_turn(unsaid, context.asked) if len(unsaid) < len(example.turns) else unsaid[0]
        unsaid.remove(turn)
        if turn.asked and not (context.asked and turn.gives(context.asked)):
            context = replace(
                context, asked=next(filter(turn.gives, turn.asked), turn.asked[0]), unfinished=context.topic
            )
        # A frame's label holds what this turn adds to the turns before.
        frames = {name: said.get(name, {}) | value for name, value in turn.label.items() if isinstance(value, dict)}
        said, label = said | frames, turn.label | frames
        try:
            trial = _trial(parser, context, turn._replace(label=label), searches)
        except TooComplex:
            return
        except LabelError as error:
            raise InputError(f"Example {example.id}: {error}") from error
        yield trial
        if not any(trial.right):
            return
        if unsaid and (reading := trial.readings[trial.right.index(True)]).domain:
            state = reduce(state, taking(reading, context, len(example.turns) - len(unsaid)))


def _trial(parser: Parser, context: Context, turn: Utterance, searches: Sequence[Search]) -> Trial:
    """By the first of the searches to find a right reading, or else by the last."""
    tokens, _ = parser.rewrite(parser.language.tokenize(turn.text), context)
    for search in searches:
        start = time.perf_counter()
        readings = parser.read(tokens, context, search)
        seconds = time.perf_counter() - start
        if any(right := agreeing(readings, turn.label, context)):
            break
    return Trial(turn.text, turn.label, context, readings, right, seconds)


def _next_turn(unsaid: list[Utterance], slot: str | None) -> Utterance:
    """The recorded questions came in another order than ours, so an answer to ours is taken first."""
    answers = (turn for turn in unsaid if slot and unsaid[0].asked and turn.asked and turn.gives(slot))
    return next(answers, unsaid[0])
