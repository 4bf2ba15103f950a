"""How far one lesson moves the weights."""

from collections.abc import Sequence

from assistant.domain import Context, Json
from assistant.learning.examples import ASKED, NAMESAKE, Example
from assistant.learning.trials import trials
from assistant.learning.wordings import Phrasebook
from assistant.parser.model import FAVOURED, HABIT, PRIORS, Model
from assistant.parser.parser import QUICK, Parser
from assistant.parser.reading import Reading

STEP = 1.6  # the most that one lesson moves the odds between two readings, in log units
MARGIN = 3.0  # a right reading this far ahead needs no more help
OF_A_WORD = " = "  # in the name of a feature that is tied to a word

# These bear on nearly every message, so one person's corrections leave them alone.
_GENERAL = ("out of scope:", "domain: ", "name: ", FAVOURED)


def favour(choice: Json, model: Model) -> dict[str, float]:
    """For the thing chosen among namesakes, and against any that earlier choices had favoured."""
    change = {FAVOURED + key: -min(STEP, model.weights.get(FAVOURED + key, 0.0)) for key in choice["passed over"]}
    return {feature: amount for feature, amount in change.items() if amount < 0} | {FAVOURED + choice["key"]: STEP}


def calls_for_a_step(how: str | None, right: Sequence[bool]) -> bool:
    """Whether a message was misread, or was read rightly only after a question."""
    return how != NAMESAKE and (how in ASKED or not right[0])


def correction(readings: Sequence[Reading], right: Sequence[bool]) -> dict[str, float]:
    """The smallest change that moves the best right reading a step further ahead of the best wrong one.

    Readings that differ only in the bearer of a name are left to `favour`.
    """
    wanted = next((reading for reading, is_right in zip(readings, right, strict=True) if is_right), None)
    if wanted is None:
        return {}
    names = wanted.bearers()
    wrong = (reading for reading, is_right in zip(readings, right, strict=True) if not is_right)
    rival = next(
        (r for r in wrong if all(names.get(place, thing) == thing for place, thing in r.bearers().items())), None
    )
    if rival is None or (shortfall := MARGIN - (wanted.score - rival.score)) <= 0:
        return {}
    difference = _telling_features(wanted, rival)
    size = sum(amount * amount for amount in difference.values())
    return {name: round(amount * min(STEP, shortfall) / size, 4) for name, amount in difference.items()}


def correction_for(
    example: Example, how: str | None, parser: Parser, context: Context, phrasebook: Phrasebook
) -> dict[str, float]:
    """The corrections that an example's turns call for."""
    change: dict[str, float] = {}
    for trial in trials(parser, context, example, QUICK, insist=True, phrasebook=phrasebook):
        if calls_for_a_step(how, trial.right):
            change |= correction(trial.readings, trial.right)
    return change


def _telling_features(wanted: Reading, rival: Reading) -> dict[str, float]:
    """The features that only one of the two has, and that say little about other messages.

    Whatever two readings share, or a whole domain rests on, would drift one way over many lessons.
    """
    ours, theirs = wanted.features(), rival.features()
    apart = {name: ours.get(name, 0.0) - theirs.get(name, 0.0) for name in sorted(ours.keys() ^ theirs.keys())}
    if habits := {name: amount for name, amount in apart.items() if name.startswith(HABIT) and not _is_general(name)}:
        return habits
    if wanted.domain is not rival.domain or len(wanted.skipped()) != len(rival.skipped()):
        apart = {name: amount for name, amount in apart.items() if OF_A_WORD in name}
    return {name: amount for name, amount in apart.items() if amount and not _is_general(name)}


def _is_general(feature: str) -> bool:
    return feature in PRIORS or feature.startswith(_GENERAL) or " skip: " in feature or "namesake" in feature
