"""Learning again in one batch, from the whole log and from example files."""

import json
import math
from collections.abc import Iterable, Sequence
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from assistant.assistant import Assistant
from assistant.domain import Json
from assistant.learning.evaluation import evaluate
from assistant.learning.examples import Example, example_of
from assistant.learning.log import Lesson, new_id
from assistant.learning.memory import entry_of
from assistant.learning.review import digest
from assistant.learning.trials import trials
from assistant.learning.wordings import FirstMessage, induced_wordings
from assistant.parser.lexicon import Entry
from kb.progress import Progress

CHECKED_PER_LESSON = 40  # of the domains' own examples, to see that it does no harm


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
    stored = log.lessons()
    seen = {_content(lesson.body) for lesson in stored if lesson.kind == "example"}
    new = {content: line for line in lines if (content := _content(line)) not in seen}
    progress("Reading the examples", 0.0)
    added = [Lesson("example", line, request=new_id()) for line in new.values() if _is_misread(assistant, line)]
    progress("Measuring accuracy", 0.1)
    own = _most_alike(assistant, own, [*stored, *added])
    before = evaluate(assistant, own).attempts
    progress("Inducing wording", 0.4)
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
    if len(example.turns) == 1:
        return not FirstMessage(assistant, example).is_read_rightly()
    return not all(trial.right[0] for trial in trials(assistant.parser, assistant.context(example.now), example))


def _most_alike(assistant: Assistant, own: Sequence[Example], lessons: Sequence[Lesson]) -> list[Example]:
    """The examples that share the most telling words with each lesson, since those are the ones that it can harm."""

    def words(texts: Iterable[str]) -> set[str]:
        return {token.word for text in texts for token in assistant.parser.language.tokenize(text)}

    users: dict[str, list[int]] = {}
    for at, example in enumerate(own):
        for word in words(turn.text for turn in example.turns):
            users.setdefault(word, []).append(at)
    chosen = set[int]()
    for body in (lesson.body for lesson in lessons):
        texts = [*body.get("said", ()), *(turn.get("text", "") for turn in body.get("turns") or [body])]
        likeness = dict[int, float]()
        for word in sorted(words(texts) & users.keys()):
            for at in users[word]:
                likeness[at] = likeness.get(at, 0.0) + math.log((len(own) + 1) / len(users[word]))
        chosen.update(nlargest(CHECKED_PER_LESSON, likeness, key=likeness.__getitem__))
    return [own[at] for at in sorted(chosen)]


def _induced(assistant: Assistant, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The wordings that the examples bear out, each filed with the last that showed it."""
    bodies = {lesson.request: lesson.body for lesson in lessons if lesson.kind == "example"}
    cases = {
        FirstMessage(assistant, example_of(body), is_logged="how" in body): request for request, body in bodies.items()
    }
    forgotten = {digest(lesson.body["said"]) for lesson in lessons if lesson.kind == "forgotten"}
    return [
        Lesson("wording", entry._asdict(), {entry.feature: -entry.weight(assistant.parser.model)}, cases[case])
        for entry, case in induced_wordings(list(cases)).items()
        if digest(entry.said) not in forgotten
    ]
