"""Example files: JSON Lines, each line a message or a conversation with what is known of its meaning."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import UNSET, Meta, Struct, UnsetType, ValidationError, convert

from assistant.domain import Json
from assistant.faults import InputError
from assistant.text_files import read_text

MAX_BYTES = 50_000_000
DEFAULT_NOW = "2027-01-04T09:00:00"  # fixed, so that an example with no clock always reads the same
# An example from a conversation says "how" we know. With these, the user had to be asked about the message itself.
ASKED = ("choice", "confirmation", "correction")
NAMESAKE = "choice of namesake"  # which moves a leaning to that one thing, and no other weight
LABELS = ("meaning", "meanings", "values", "same_as", "sql", "trip", "form", "decline", "act")
_NOT_LABELS = frozenset(
    {"id", "db", "text", "now", "turns", "asked", "settled", "rejected", "how", "new", "spans", "weight"}
)


class Utterance(NamedTuple):
    text: str
    label: Json
    asked: tuple[str, ...] = ()  # the slots that the speaker had just been asked for
    is_new: bool = False  # its frame takes nothing from the turns before
    spans: Sequence[tuple[int, int, str]] | None = None  # of its text, each with its role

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
    weight: float = 1.0  # in training


_Text = Annotated[str, Meta(pattern=r"\S")]
_Figure = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


class _Value(Struct):
    name: str | None = None
    aliases: tuple[str, ...] = ()
    number: _Figure | UnsetType = UNSET
    unit: str | None = None
    boolean: bool | None = None

    def __post_init__(self) -> None:
        if self.name is None and self.number is UNSET and self.boolean is None:
            raise ValueError('A value needs a "name", a "number" or a "boolean"')


class _Line(Struct):
    """The types of the fields that are not a domain's own."""

    text: str | None = None
    turns: "list[_Line] | None" = None
    now: str = DEFAULT_NOW
    asked: tuple[str, ...] = ()
    meaning: _Text | UnsetType = UNSET
    meanings: tuple[_Text, ...] = ()
    values: tuple[_Value, ...] = ()
    also: tuple[tuple[_Value, ...] | _Text, ...] = ()
    sql: _Text | UnsetType = UNSET
    tolerance: Annotated[float, Meta(ge=0)] = 0.0
    decline: bool = False
    same_as: _Text | UnsetType = UNSET
    act: str | None = None
    form: Annotated[str, Meta(min_length=1)] | None = None
    slots: dict[str, str] | None = None
    new: bool = False
    weight: Annotated[float, Meta(gt=0, le=100)] = 1.0
    spans: tuple[tuple[int, int, str], ...] = ()


def read_examples(path: Path, kb: Path | None = None) -> list[Example]:
    return [example_of(line, kb) for line in read_lines(path)]


def read_lines(path: Path) -> list[Json]:
    """The file's examples as they are written, checked, and each with an id."""
    return [line for _, line in numbered_lines(path)]


def numbered_lines(path: Path) -> Iterator[tuple[int, Json]]:
    for number, text in enumerate(io.StringIO(read_text(path, MAX_BYTES), newline=None), 1):
        try:
            if text.strip():
                yield number, {"id": f"{path.name}:{number}"} | _checked(text.rstrip("\n"))
        except (ValueError, ValidationError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}.") from error


def _checked(text: str) -> Json:
    try:
        line: Json = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg} at column {error.colno}. Each line is one JSON object") from error
    convert(line, _Line)
    if any(turn.get("text") is None for turn in line.get("turns") or [line]):
        raise ValueError('An example needs a "text", or "turns" that each have one')
    for turn in example_of(line).turns:
        if not turn.label:
            raise ValueError("The example says nothing of what its text means")
        if any(isinstance(other, str) != ("sql" in turn.label) for other in turn.label.get("also", ())):
            raise ValueError('"also" holds statements beside "sql", and otherwise lists of values')
        if "slots" in turn.label and turn.label.keys().isdisjoint(LABELS):
            raise ValueError('"slots" needs the name of its "form" beside it')
        frames = [name for name, value in turn.label.items() if isinstance(value, dict)]
        if turn.label.get("form") and frames and "slots" not in turn.label:
            raise ValueError(f'A form\'s values go under "slots", not "{frames[0]}"')
        # A form's own label has a name of its choosing, and holds its slots.
        if turn.label.keys().isdisjoint(LABELS) and not turn.is_frame:
            raise ValueError(f'"{min(turn.label)}" is not a label. Give one of {", ".join(LABELS)}')
    return line


def example_of(line: Json, kb: Path | None = None) -> Example:
    turns = []
    for turn in line.get("turns") or [line]:
        label = {name: value for name, value in (line | turn).items() if name not in _NOT_LABELS}
        turns.append(
            Utterance(turn["text"], label, tuple(turn.get("asked", ())), turn.get("new", False), turn.get("spans"))
        )
    try:
        now = datetime.fromisoformat(line.get("now", DEFAULT_NOW))
    except ValueError as error:
        raise ValueError(f'"now" must be a time such as "{DEFAULT_NOW}"') from error
    return Example(str(line.get("id", "")), now, tuple(turns), kb, line.get("weight", 1.0))
