"""What a user has taught, laid over the shipped model. All of it is derived from their log."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from assistant.domain import Context, Json
from assistant.learning.examples import example_of
from assistant.learning.log import Lesson, Log
from assistant.learning.trials import trials
from assistant.learning.wordings import Phrasebook, Wording
from assistant.parser.model import FAVOURED, PRIORS, Model
from assistant.parser.parser import THOROUGH, Parser
from assistant.parser.reading import Reading

STEP = 1.6  # the most that one lesson moves the odds between two readings, in log units
MARGIN = 3.0  # a right reading this far ahead needs no more help
MAX_CHANGE = 4.0  # to one shipped weight, over all lessons
MAX_FAVOUR = 12.0

# These bear on nearly every message, so one person's corrections leave them alone.
_GENERAL = ("out of scope:", "domain: ", "name: ", FAVOURED)


class Memory:
    def __init__(self, log: Log, parser: Parser, context_at: Callable[[datetime], Context]) -> None:
        self.log, self._parser, self._context_at = log, parser, context_at
        self.phrasebook = Phrasebook((), parser.lexicon.words.__contains__)
        self._shipped: dict[str, float | None] = {}  # the weights that are overlaid, as they were
        self._revision: int | None = None

    def refresh(self) -> None:
        """Take in what has been learned, here or in another chat, since the last look."""
        if (revision := self.log.revision()) != self._revision:
            is_first, self._revision = self._revision is None, revision
            if is_first and self.log.writable and self.log.edition() not in (None, self._parser.model.edition):
                self.log.revise(
                    changes=self.relearned(self.log.lessons(), only_changed=True), edition=self._parser.model.edition
                )
            self.reload()

    def reload(self) -> None:
        self.overlay(self.log.weights())
        self.use_wordings(self.log.lessons("wording"))

    def use_wordings(self, lessons: Iterable[Lesson]) -> None:
        wordings = (Wording.from_json(lesson.body) for lesson in lessons if lesson.kind == "wording")
        self.phrasebook = Phrasebook(wordings, self._parser.lexicon.words.__contains__)

    def overlay(self, changes: Mapping[str, float]) -> None:
        """Set the weights to the shipped ones plus these changes."""
        weights = self._parser.model.weights
        for feature, shipped in self._shipped.items():
            weights.pop(feature) if shipped is None else weights.update({feature: shipped})
        self._shipped = {feature: weights.get(feature) for feature in changes}
        for feature, change in changes.items():
            limit = MAX_FAVOUR if feature.startswith(FAVOURED) else MAX_CHANGE
            weights[feature] = weights.get(feature, 0.0) + max(-limit, min(limit, change))

    def relearned(self, lessons: Sequence[Lesson], *, only_changed: bool = False) -> list[Lesson]:
        """The lessons with their changes worked out afresh, in order, against today's grammar and weights."""
        self.use_wordings(lessons)
        total: dict[str, float] = {}
        self.overlay(total)
        revised = []
        for lesson in lessons:
            if lesson.kind == "wording" or (only_changed and not lesson.change):
                continue
            change = (
                favour(lesson.body, self._parser.model) if lesson.kind == "choice" else self._from_example(lesson.body)
            )
            revised.append(lesson._replace(change=change))
            if change:
                total |= {feature: total.get(feature, 0.0) + amount for feature, amount in change.items()}
                self.overlay(total)
        return revised

    def _from_example(self, body: Json) -> dict[str, float]:
        example = example_of(body)
        change: dict[str, float] = {}
        for trial in trials(self._parser, self._context_at(example.now), example, THOROUGH, phrasebook=self.phrasebook):
            change |= correction(trial.readings, trial.right)
        return change


def favour(choice: Json, model: Model) -> dict[str, float]:
    """For the thing chosen among namesakes, and against any that earlier choices had favoured."""
    change = {FAVOURED + key: -min(STEP, model.weights.get(FAVOURED + key, 0.0)) for key in choice["passed over"]}
    return {feature: amount for feature, amount in change.items() if amount < 0} | {FAVOURED + choice["key"]: STEP}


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
    ours, theirs = wanted.features(), rival.features()
    difference = {name: ours.get(name, 0.0) - theirs.get(name, 0.0) for name in sorted(ours.keys() | theirs.keys())}
    difference = {
        name: amount
        for name, amount in difference.items()
        if amount
        and name not in PRIORS
        and not name.startswith(_GENERAL)
        and " skip: " not in name
        and "namesake" not in name
    }
    size = sum(amount * amount for amount in difference.values())
    return {name: round(amount * min(STEP, shortfall) / size, 4) for name, amount in difference.items()}
