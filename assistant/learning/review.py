"""Looking over what was learned: listing it, forgetting it and exporting it."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.domain import Json
from assistant.learning.log import Lesson, Log
from assistant.learning.wordings import Wording, in_force


class Item(NamedTuple):
    number: int
    what: str
    taught: str  # when, and by what messages
    lessons: list[Lesson]


def learned_items(log: Log) -> list[Item]:
    lessons = log.lessons()
    wordings = in_force(Wording.from_json(lesson.body) for lesson in lessons if lesson.kind == "wording")
    openings = {
        lesson.request: _opening(lesson) for lesson in lessons if lesson.kind in ("example", "choice", "leaning")
    }
    groups: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        if lesson.kind == "wording":  # with any earlier meaning of the same words, which must not come back
            groups.setdefault(str(wordings[tuple(lesson.body["said"])]), []).append(lesson)
        elif lesson.change:
            what = lesson.body["name"] if lesson.kind == "choice" else f"your reading of “{_opening(lesson)}”"
            groups.setdefault(f"a leaning to {what}", []).append(lesson)
    return [Item(some[0].id, what, _taught(log, some, openings), some) for what, some in groups.items()]


def forget(log: Log, item: Item) -> None:
    """With the examples that taught it, and for a wording a mark, so that relearning does not bring it back."""
    requests = {lesson.request for lesson in item.lessons}
    examples = [lesson for lesson in log.lessons("example") if lesson.request in requests]
    marks = [Lesson("forgotten", {"said": first.body["said"]}) for first in item.lessons[:1] if first.kind == "wording"]
    log.revise(dropped=[*item.lessons, *examples], added=marks)


def exported(log: Log) -> Iterator[Json]:
    """The last word on each request that a conversation settled."""
    latest = {lesson.request: lesson for lesson in log.lessons("example") if lesson.turn}
    return ({"id": f"log-{lesson.id}", **lesson.body} for lesson in latest.values())


def _opening(lesson: Lesson) -> str:
    return str((lesson.body.get("turns") or [lesson.body])[0]["text"])


def _taught(log: Log, lessons: list[Lesson], openings: dict[str, str]) -> str:
    latest = lessons[-1]
    at, text = (latest.turn and log.turn(latest.turn)) or ("", "")
    said = [f"“{each}”" for each in dict.fromkeys((openings.get(latest.request), text)) if each]
    times = f", {len(lessons)} times" * (len(lessons) > 1)
    return f"{at[:10] or 'from examples'}{times}: {', then '.join(said)}"
