"""What a user has taught, laid over the shipped model. All of it is derived from their log."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from assistant.domain import Context
from assistant.learning.log import Lesson, Log
from assistant.learning.wordings import Phrasebook, Wording
from assistant.parser.model import FAVOURED
from assistant.parser.parser import Parser

MAX_CHANGE = 4.0  # to one shipped weight, over all lessons
MAX_FAVOUR = 12.0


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
        from assistant.learning.corrections import correction_for, favour  # an ordinary start needs neither module
        from assistant.learning.examples import example_of

        self._start_from(lessons)
        self._revision = "not the log's"
        revised, moved = [], set[str]()
        for lesson in lessons:
            change = lesson.change  # a leaning rests on the turns before it, and so is kept as it is
            if lesson.kind == "choice":
                change = favour(lesson.body, self._parser.model)
            elif lesson.kind == "example" and lesson.request in moved:
                change = {}
            elif lesson.kind == "example":
                example, how = example_of(lesson.body), lesson.body.get("how")
                change = correction_for(example, how, self._parser, self._context_at(example.now), self.phrasebook)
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
