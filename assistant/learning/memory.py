"""What a user has taught, laid over the shipped model. All of it is derived from their log."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct, field

from assistant.domain import Context
from assistant.learning.log import Lesson, Log
from assistant.parser.lexicon import Entry, Rewriter
from assistant.parser.model import FAVOURED, Model
from assistant.parser.parser import Parser

MAX_CHANGE = 4.0  # to one shipped weight, over all lessons
MAX_FAVOUR = 12.0


class Findings(Struct):
    """What one turn has shown."""

    lessons: list[Lesson] = field(default_factory=list)
    learned: list[Entry] = field(default_factory=list)  # those that the lessons bring into force
    if_yes: list[Lesson] = field(default_factory=list)  # to an offer to remember some wording
    if_no: list[Lesson] = field(default_factory=list)
    doubted: list[Entry] = field(default_factory=list)  # learned earlier, and now shown to be wrong
    refused_turn: int | None = None


def entry_of(lesson: Lesson) -> Entry:
    body = lesson.body
    return Entry(tuple(body["said"]), tuple(body["means"]), body["how"], body["shown"])


def in_force(lessons: Iterable[Lesson], model: Model) -> list[Entry]:
    """The lessons' entries that have weight enough to apply, the oldest first."""
    entries = (entry_of(lesson) for lesson in lessons if lesson.kind == "wording")
    return [entry for entry in entries if entry.weight(model) >= 0]


class Memory:
    def __init__(self, log: Log, parser: Parser, context_at: Callable[[datetime], Context]) -> None:
        self.log, self.parser, self._context_at = log, parser, context_at
        self.erased: str | None = None  # changes when the user erases everything
        self.terms_file: Path | None = None  # that a team shares, or would
        self.shared: list[Entry] = []  # its entries, which the user's own override
        self._own: list[Entry] = []
        self._shipped: dict[str, float | None] = {}  # the weights that are overlaid, as they were
        self._changes: dict[str, float] = {}
        self._revision: str | None = None
        self._may_be_upgraded = log.writable

    def refresh(self) -> None:
        """Take in what has been learned, here or in another chat, since the last look."""
        if (revision := self.log.meta("revision")) == self._revision:
            return
        edition, is_first, self._may_be_upgraded = self.parser.model.edition, self._may_be_upgraded, False
        if is_first and self.log.meta("edition") not in (None, edition):
            lessons = [lesson for lesson in self.log.lessons() if lesson.change or lesson.kind == "wording"]
            self.log.revise(changes=self.relearned(lessons), edition=edition)
            revision = self.log.meta("revision")
        self._start_from(self.log.lessons("wording"), self.log.weights())
        self._revision, self.erased = revision, self.log.meta("erased")

    def share(self, terms_file: Path | None, entries: list[Entry]) -> None:
        self.terms_file, self.shared = terms_file, entries
        self.apply_wordings()

    def apply_wordings(self) -> None:
        """The model's, the team's and the user's own. Each overrides those before it."""
        lexicon = self.parser.lexicon
        lexicon.taught = Rewriter([*lexicon.trained, *self.shared, *self._own], lexicon)

    def relearned(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The lessons with their changes worked out afresh, in order, against today's grammar and weights.

        They then apply until the next `refresh`.
        """
        from assistant.learning.examples import ASKED, NAMESAKE, example_of  # an ordinary start needs none of these
        from assistant.learning.learner import favour, habit_step, step
        from assistant.learning.trials import trials

        self._start_from(lessons, *(lesson.change for lesson in lessons if lesson.kind == "wording"))
        self._revision = "not the log's"
        revised, moved = [], set[str]()
        for lesson in lessons:
            change = dict(lesson.change)  # a leaning rests on the turns before it, and so is kept as it is
            if lesson.kind == "choice":
                change = favour(lesson.body, self.parser.model)
            elif lesson.kind == "example":
                example, how, change = example_of(lesson.body), lesson.body.get("how"), {}
                is_settled, blank = how == NAMESAKE or lesson.request in moved, self._context_at(example.now)
                for trial in () if is_settled else trials(self.parser, blank, example, insist=True):
                    if how in ASKED or not trial.right[0]:
                        change |= step(trial.readings, trial.right, self.parser.priors, habit_step(self.parser))
                moved.update([lesson.request] if change else [])
            self._add({} if lesson.kind == "wording" else change)
            revised.append(lesson._replace(change=change))
        return revised

    def _start_from(self, lessons: Iterable[Lesson], *changes: Mapping[str, float]) -> None:
        """The shipped weights with those changes, and those lessons' entries."""
        weights = self.parser.model.weights
        for feature, shipped in self._shipped.items():
            if shipped is None:
                weights.pop(feature, None)
            else:
                weights[feature] = shipped
        self._shipped, self._changes = {}, {}
        for change in changes:
            self._add(change)
        self._own = in_force(lessons, self.parser.model)
        self.apply_wordings()

    def _add(self, changes: Mapping[str, float]) -> None:
        weights = self.parser.model.weights
        for feature, change in changes.items():
            shipped = self._shipped.setdefault(feature, weights.get(feature))
            total = self._changes[feature] = self._changes.get(feature, 0.0) + change
            least, most = (0.0, MAX_FAVOUR) if feature.startswith(FAVOURED) else (-MAX_CHANGE, MAX_CHANGE)
            weights[feature] = (shipped or 0.0) + max(least, min(most, total))
