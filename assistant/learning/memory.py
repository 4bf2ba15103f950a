"""What a user has taught, laid over the shipped model. All of it is derived from their log."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from assistant.domain import Context, Json
from assistant.learning.examples import ASKED, NAMESAKE, example_of
from assistant.learning.log import Lesson, Log
from assistant.learning.trials import trials
from assistant.learning.wordings import Phrasebook, Wording
from assistant.parser.model import FAVOURED, HABIT, PRIORS, Model
from assistant.parser.parser import QUICK, Parser
from assistant.parser.reading import Reading

STEP = 1.6  # the most that one lesson moves the odds between two readings, in log units
MARGIN = 3.0  # a right reading this far ahead needs no more help
MAX_CHANGE = 4.0  # to one shipped weight, over all lessons
MAX_FAVOUR = 12.0
OF_A_WORD = " = "  # in the name of a feature that is tied to a word

# These bear on nearly every message, so one person's corrections leave them alone.
_GENERAL = ("out of scope:", "domain: ", "name: ", FAVOURED)


class Memory:
    def __init__(self, log: Log, parser: Parser, context_at: Callable[[datetime], Context]) -> None:
        self.log, self._parser, self._context_at = log, parser, context_at
        self.phrasebook = Phrasebook((), parser.lexicon.words.__contains__)
        self._shipped: dict[str, float | None] = {}  # the weights that are overlaid, as they were
        self._changes: dict[str, float] = {}
        self._revision: str | None = None
        self._may_be_upgraded = log.writable

    def refresh(self) -> None:
        """Take in what has been learned, here or in another chat, since the last look."""
        if (revision := self.log.revision()) == self._revision:
            return
        edition, is_first, self._may_be_upgraded = self._parser.model.edition, self._may_be_upgraded, False
        if is_first and self.log.edition() not in (None, edition):
            lessons = [lesson for lesson in self.log.lessons() if lesson.change or lesson.kind == "wording"]
            self.log.revise(changes=self.relearned(lessons), edition=edition)
            revision = self.log.revision()
        self._start_from(self.log.lessons("wording"))
        self._add(self.log.weights())
        self._revision = revision

    def relearned(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The lessons with their changes worked out afresh, in order, against today's grammar and weights.

        They then apply until the next `refresh`.
        """
        self._start_from(lessons)
        self._revision = "not the log's"
        revised, moved = [], set[str]()
        for lesson in lessons:
            change = lesson.change  # a leaning rests on the turns before it, and so is kept as it is
            if lesson.kind == "choice":
                change = favour(lesson.body, self._parser.model)
            elif lesson.kind == "example":
                change = {} if lesson.request in moved else self._from_example(lesson.body)
                moved.update([lesson.request] if change else [])
            self._add(change)
            revised.append(lesson._replace(change=change))
        return revised

    def _start_from(self, lessons: Iterable[Lesson]) -> None:
        """The shipped weights, and those lessons' wordings."""
        weights = self._parser.model.weights
        for feature, shipped in self._shipped.items():
            if shipped is None:
                weights.pop(feature, None)
            else:
                weights[feature] = shipped
        self._shipped, self._changes = {}, {}
        wordings = (Wording.from_json(lesson.body) for lesson in lessons if lesson.kind == "wording")
        self.phrasebook = Phrasebook(wordings, self._parser.lexicon.words.__contains__)

    def _add(self, changes: Mapping[str, float]) -> None:
        weights = self._parser.model.weights
        for feature, change in changes.items():
            shipped = self._shipped.setdefault(feature, weights.get(feature))
            total = self._changes[feature] = self._changes.get(feature, 0.0) + change
            least, most = (0.0, MAX_FAVOUR) if feature.startswith(FAVOURED) else (-MAX_CHANGE, MAX_CHANGE)
            weights[feature] = (shipped or 0.0) + max(least, min(most, total))

    def _from_example(self, body: Json) -> dict[str, float]:
        example = example_of(body)
        context = self._context_at(example.now)
        change: dict[str, float] = {}
        for trial in trials(self._parser, context, example, QUICK, insist=True, phrasebook=self.phrasebook):
            if calls_for_a_step(body.get("how"), trial.right):
                change |= correction(trial.readings, trial.right)
        return change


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
