"""Looking over what was learned: listing it, forgetting it, exporting it, and relearning it in one batch."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from assistant.assistant import Assistant
from assistant.domain import Json, Progress
from assistant.english.tokens import tokenize
from assistant.learning.evaluation import evaluate
from assistant.learning.examples import Example, example_of
from assistant.learning.induction import Inducer
from assistant.learning.labels import agreeing
from assistant.learning.log import Lesson, Log
from assistant.learning.trials import trials
from assistant.learning.wordings import Wording
from assistant.parser.parser import QUICK

SUPPORT_NEEDED = 2  # examples that must agree on a wording, where no conversation taught it outright
TOLERATED_LOSS = 0.002  # of accuracy on the domains' own examples, some of which are ambiguous by design


class Item(NamedTuple):
    number: int
    what: str
    taught: str  # when, and by what message
    lessons: list[Lesson]


class Relearning(NamedTuple):
    examples: int
    wordings: list[Wording]
    accuracy_before: float
    accuracy_after: float

    @property
    def accepted(self) -> bool:
        return self.accuracy_after >= self.accuracy_before - TOLERATED_LOSS


def learned_items(log: Log) -> list[Item]:
    groups: dict[str, list[Lesson]] = {}
    for lesson in log.lessons():
        if lesson.kind == "wording":
            groups.setdefault(str(Wording.from_json(lesson.body)), []).append(lesson)
        elif lesson.change:
            what = lesson.body["name"] if lesson.kind == "choice" else f"your reading of “{_opening(lesson.body)}”"
            groups.setdefault(f"a leaning to {what}", []).append(lesson)
    return [Item(lessons[0].id, what, _taught(log, lessons), lessons) for what, lessons in groups.items()]


def forget(log: Log, item: Item) -> None:
    """With the examples of the requests that taught it, so that relearning does not bring it back."""
    requests = {lesson.request for lesson in item.lessons}
    examples = [lesson for lesson in log.lessons("example") if lesson.request in requests]
    log.revise(dropped=list({lesson.id: lesson for lesson in (*item.lessons, *examples)}.values()))


def exported(log: Log) -> Iterator[Json]:
    """The last word on each request that a conversation settled."""
    latest = {lesson.request: lesson for lesson in log.lessons("example") if lesson.turn}
    return ({"id": f"log-{lesson.id}", **lesson.body} for lesson in latest.values())


def relearn(assistant: Assistant, lines: Sequence[Json], own: Sequence[Example], progress: Progress) -> Relearning:
    """Learn again from the whole log and from those example lines, unless that does harm on the `own` examples."""
    memory, log = assistant.memory, assistant.memory.log
    memory.refresh()
    progress("Measuring accuracy", 0.0)
    before = evaluate(assistant, own).share("right")
    stored = log.lessons()
    seen = [lesson.body for lesson in stored if lesson.turn is None]
    progress("Reading the examples", 0.3)
    added = [
        Lesson("example", line, request=f"file {line['id']}")
        for line in lines
        if line not in seen and _is_misread(assistant, line)
    ]
    progress("Inducing wording", 0.45)
    wordings = _induced(assistant, [lesson for lesson in (*stored, *added) if lesson.kind == "example"])
    progress("Updating the weights", 0.6)
    revised = memory.relearned([*stored, *wordings, *added])
    progress("Measuring accuracy again", 0.7)
    after = evaluate(assistant, own).share("right")
    examples = sum(lesson.kind == "example" for lesson in stored) + len(lines)
    result = Relearning(examples, [Wording.from_json(lesson.body) for lesson in wordings], before, after)
    if result.accepted:
        new, changes = [lesson for lesson in revised if not lesson.id], [lesson for lesson in revised if lesson.id]
        log.revise(added=[*wordings, *new], changes=changes, edition=assistant.parser.model.edition)
    memory.reload()
    return result


def _is_misread(assistant: Assistant, line: Json) -> bool:
    example = example_of(line)
    found = trials(
        assistant.parser, assistant.context(example.now), example, QUICK, phrasebook=assistant.memory.phrasebook
    )
    return not all(trial.right[0] for trial in found)


def _induced(assistant: Assistant, examples: Sequence[Lesson]) -> list[Lesson]:
    support: Counter[Wording] = Counter()
    requests: dict[Wording, str] = {}
    for lesson in {lesson.request: lesson for lesson in examples}.values():
        example = example_of(lesson.body)
        context, (text, label, _) = assistant.context(example.now), example.turns[0]
        inducer, typed = Inducer(assistant.parser, context), tokenize(text)
        tokens, _ = assistant.memory.phrasebook.apply(typed, partial(inducer.phrases, typed))
        if not label.get("decline"):
            for wording in inducer.guessed(tokens, partial(agreeing, label=label, context=context)):
                support[wording] += 1
                requests[wording] = lesson.request
    best = {wording.said: wording for wording, count in reversed(support.most_common()) if count >= SUPPORT_NEEDED}
    return [Lesson("wording", wording._asdict(), request=requests[wording]) for wording in best.values()]


def _opening(line: Json) -> str:
    return example_of(line).turns[0].text


def _taught(log: Log, lessons: list[Lesson]) -> str:
    latest = lessons[-1]
    example = next((lesson.body for lesson in log.lessons_of_request(latest.request) if lesson.kind == "example"), None)
    turn = log.turn(latest.turn) if latest.turn else None
    said = list(dict.fromkeys(([_opening(example)] if example else []) + ([turn[1]] if turn else [])))
    times = f", {len(lessons)} times" * (len(lessons) > 1)
    return f"{turn[0][:10] if turn else 'from examples'}{times}: {', then '.join(f'“{text}”' for text in said)}"


def own_example_files(assistant: Assistant) -> list[Path]:
    return list(dict.fromkeys(path for domain in assistant.domains for path in domain.examples))
