"""Example files: JSON Lines, each line a message or a conversation with what is known of its meaning."""

import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from assistant.domain import Json
from assistant.faults import InputError

DEFAULT_NOW = "2027-01-04T09:00:00"  # fixed, so that an example with no clock always reads the same
# An example from a conversation says "how" we know. With these, the user had to be asked about the message itself.
ASKED = ("choice", "confirmation", "correction")
NAMESAKE = "choice of namesake"  # which moves a leaning to that one thing, and no other weight
_NOT_LABELS = frozenset({"id", "text", "now", "turns", "asked", "settled", "rejected", "how"})


class Utterance(NamedTuple):
    text: str
    label: Json
    asked: tuple[str, ...] = ()  # the slots that the speaker had just been asked for

    @property
    def is_frame(self) -> bool:
        return any(isinstance(value, dict) for value in self.label.values())

    def gives(self, slot: str) -> bool:
        return any(isinstance(value, dict) and slot in value for value in self.label.values())


class Example(NamedTuple):
    id: str
    now: datetime
    turns: tuple[Utterance, ...]
    kb: Path | None = None  # None for the default knowledge base


def read_examples(path: Path, kb: Path | None = None) -> list[Example]:
    return [example_of(line, kb) for line in read_lines(path)]


def read_lines(path: Path) -> list[Json]:
    """The file's examples as they are written, checked, and each with an id."""
    try:
        texts = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    lines = []
    for number, text in enumerate(texts, 1):
        try:
            if text.strip():
                example_of(line := json.loads(text))
                lines.append({"id": f"{path.name}:{number}"} | line)
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}.") from error
    return lines


def example_of(line: object, kb: Path | None = None) -> Example:
    if not isinstance(line, dict):
        raise ValueError("an example is a JSON object")
    turns = []
    for turn in line.get("turns") or [line]:
        if not isinstance(turn, dict) or not isinstance(turn.get("text"), str):
            raise ValueError('an example needs a "text", or "turns" that each have one')
        label = {name: value for name, value in (line | turn).items() if name not in _NOT_LABELS}
        if not label:
            raise ValueError("the example says nothing of what its text means")
        values = [*label.get("values", ()), *(value for other in label.get("also", ()) for value in other)]
        if not all(isinstance(value, dict) and value.keys() & {"name", "number", "boolean"} for value in values):
            raise ValueError('each of the "values" needs a "name", a "number" or a "boolean"')
        turns.append(Utterance(turn["text"], label, tuple(turn.get("asked", ()))))
    return Example(str(line.get("id", "")), datetime.fromisoformat(line.get("now", DEFAULT_NOW)), tuple(turns), kb)
