"""Learning again in one batch, from the whole log and from example files."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from assistant.assistant import Assistant
from assistant.domain import Json, Progress
from assistant.learning.evaluation import evaluate
from assistant.learning.examples import Example, example_of
from assistant.learning.induction import Inducer
from assistant.learning.labels import agreeing
from assistant.learning.log import Lesson
from assistant.learning.memory import entry_of
from assistant.learning.review import digest
from assistant.learning.trials import trials
from assistant.parser.chart import TooComplex
from assistant.parser.lexicon import Entry

SUPPORT_NEEDED = 2  # examples that must agree on a wording, where no conversation taught it outright


class Relearning(NamedTuple):
    examples: int
    wordings: list[Entry]
    # Of the messages in the domains' own examples:
    messages: int
    right_before: int
    right_after: int

    @property
    def accepted(self) -> bool:
        return self.right_after >= self.right_before


def own_example_files(assistant: Assistant) -> list[Path]:
    return list(dict.fromkeys(path for domain in assistant.domains for path in domain.examples))


def relearn(assistant: Assistant, lines: Sequence[Json], own: Sequence[Example], progress: Progress) -> Relearning:
    """Learn again from the whole log and from those example lines, unless that does harm on the `own` examples."""
    memory, log = assistant.memory, assistant.memory.log
    memory.refresh()
    progress("Measuring accuracy", 0.0)
    before = evaluate(assistant, own).attempts
    stored = log.lessons()
    seen = {_content(lesson.body) for lesson in stored if lesson.kind == "example"}
    new = {content: line for line in lines if (content := _content(line)) not in seen}
    progress("Reading the examples", 0.3)
    added = [
        Lesson("example", line, request=os.urandom(6).hex()) for line in new.values() if _is_misread(assistant, line)
    ]
    progress("Inducing wording", 0.45)
    wordings = _induced(assistant, [*stored, *added])
    progress("Updating the weights", 0.6)
    revised = memory.relearned([*stored, *wordings, *added])
    progress("Measuring accuracy again", 0.7)
    after = evaluate(assistant, own).attempts
    result = Relearning(
        len({lesson.request for lesson in stored if lesson.kind == "example"}) + len(new),
        [entry_of(lesson) for lesson in wordings],
        len(before),
        *(sum(attempt.right for attempt in attempts) for attempts in (before, after)),
    )
    if result.accepted:
        changes = [lesson for lesson, old in zip(revised, stored, strict=False) if lesson != old]
        log.revise(added=revised[len(stored) :], changes=changes, edition=assistant.parser.model.edition)
    memory.refresh()
    return result


def _content(line: Json) -> str:
    return json.dumps(line | {"id": None}, sort_keys=True)


def _is_misread(assistant: Assistant, line: Json) -> bool:
    example = example_of(line)
    return not all(trial.right[0] for trial in trials(assistant.parser, assistant.context(example.now), example))


def _induced(assistant: Assistant, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The wordings that several examples agree on, each filed with the last of them."""
    parser, support, found = assistant.parser, Counter[Entry](), dict[Entry, Lesson]()
    for lesson in {lesson.request: lesson for lesson in lessons if lesson.kind == "example"}.values():
        example = example_of(lesson.body)
        context, (text, label, *_) = assistant.context(example.now), example.turns[0]
        if label.get("decline"):
            continue
        inducer, is_right = Inducer(assistant.parser, context), partial(agreeing, label=label, context=context)
        with suppress(TooComplex):
            tokens, _ = parser.rewrite(parser.language.tokenize(text), context)
            for entry in inducer.guessed(tokens, is_right, assistant.domains):
                support[entry] += 1
                body, change = inducer.shown(entry, text, "")._asdict(), {entry.feature: -entry.weight(parser.model)}
                found[entry] = Lesson("wording", body, change, lesson.request)
    forgotten = {digest(lesson.body["said"]) for lesson in lessons if lesson.kind == "forgotten"}
    best = {entry.said: entry for entry, count in reversed(support.most_common()) if count >= SUPPORT_NEEDED}
    return [found[entry] for said, entry in best.items() if digest(said) not in forgotten]
