"""Looking over what was learned: listing it, forgetting it and exporting it."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from hashlib import blake2s
from typing import NamedTuple

from assistant.domain import Json
from assistant.english.tokens import tokenize
from assistant.learning.log import Lesson, Log
from assistant.learning.memory import in_force
from assistant.parser.lexicon import is_slot
from assistant.parser.model import PRIORS, Model


class Item(NamedTuple):
    number: int
    what: str
    taught: str  # when, and by what messages
    lessons: list[Lesson]


def learned_items(log: Log) -> list[Item]:
    lessons = log.lessons()
    entries = {entry.said: entry for entry in in_force(lessons, Model(PRIORS | log.weights()))}
    openings = {each.request: _opening(each) for each in lessons if each.kind in ("example", "choice", "leaning")}
    groups: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        if lesson.kind == "wording":  # with any earlier meaning of the same words, which must not come back
            if entry := entries.get(tuple(lesson.body["said"])):
                groups.setdefault(entry.shown, []).append(lesson)
        elif lesson.change:
            what = lesson.body["name"] if lesson.kind == "choice" else f"your reading of “{_opening(lesson)}”"
            groups.setdefault(f"a leaning to {what}", []).append(lesson)
    return [Item(some[0].id, what, _taught(log, some, openings), some) for what, some in groups.items()]


def forget(log: Log, item: Item) -> Callable[[str], bool]:
    """With every turn and example that holds its text. Gives the test for such a text.

    A wording leaves a digest behind, so that relearning does not bring it back.
    """
    first, lessons = item.lessons[0], log.lessons()
    requests = {lesson.request for lesson in item.lessons}
    related = [
        each for each in lessons if each in item.lessons or (each.kind == "example" and each.request in requests)
    ]
    texts = {_opening(each) for each in related if each.kind != "wording"}
    texts |= {found[1] for each in related if each.turn and (found := log.turn(each.turn))}
    words = {part for part in first.body.get("said", ()) if not is_slot(part)}

    @cache
    def found_in(typed: str) -> set[str]:
        """A long log is locked while it is searched, so what stands between two spaces is tokenized only once."""
        return words.intersection(token.word for token in tokenize(typed))

    def is_its_text(text: str) -> bool:
        return text in texts or bool(words and not words.difference(*map(found_in, text.split())))

    quoting = [
        each for each in lessons if words and each.kind in ("example", "leaning") and is_its_text(_opening(each))
    ]
    marks = [Lesson("forgotten", {"said": digest(first.body["said"])})] if words else []
    log.revise(dropped=[*related, *quoting], added=marks, erased=is_its_text)
    return is_its_text


def digest(said: Sequence[str]) -> str:
    """Of a forgotten wording. Earlier releases stored the words themselves."""
    return said if isinstance(said, str) else blake2s(json.dumps(list(said)).encode(), digest_size=8).hexdigest()


def exported(log: Log) -> Iterator[Json]:
    """The last word on each request that a conversation settled."""
    latest = {lesson.request: lesson for lesson in log.lessons("example") if lesson.turn}
    return ({"id": f"log-{lesson.id}", **lesson.body} for lesson in latest.values())


def _opening(lesson: Lesson) -> str:
    return str((lesson.body.get("turns") or [lesson.body])[0]["text"])


def _taught(log: Log, lessons: list[Lesson], openings: dict[str, str]) -> str:
    latest = lessons[-1]
    turns = [
        found for each in lessons if each.request == latest.request and each.turn and (found := log.turn(each.turn))
    ]
    said = [f"“{each}”" for each in dict.fromkeys((openings.get(latest.request), *(text for _, text in turns))) if each]
    times = len({lesson.request for lesson in lessons})
    when = turns[-1][0].partition("T")[0] if turns else "from examples"
    return f"{when}{f', {times} times' if times > 1 else ''}: {', then '.join(said)}"
