"""Reads and writes transcripts: plain text that looks like the chat. docs/replays.md describes the form."""

import io
import re
import textwrap
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.faults import InputError
from assistant.interfaces.chat.state import ChatState
from assistant.settings import Settings, setting_name
from assistant.text_files import read_text

DEFAULT_CLOCK = datetime(2027, 3, 10, 10, tzinfo=UTC)  # a Wednesday
MAX_BYTES = 10_000_000
WIDTH = 120
NO_LEARN, NEVER_ASK = "@no-learn", "@never-ask"
ESCAPE = "\\"
MARKS = ("#", "==", ">", "@", ESCAPE)  # a line of a reply that starts with one of these is escaped


class Check(NamedTuple):
    """A line such as `@act answer`."""

    line: int
    name: str
    pattern: str


class Exchange(Struct):
    line: int
    message: str
    now: datetime
    expected: dict[int, str] = field(default_factory=dict)  # the reply's lines, by their numbers
    checks: list[Check] = field(default_factory=list)


class Scene(Struct):
    """One conversation."""

    title: str = ""
    settings: Settings = field(default_factory=Settings)
    never_ask: bool = False
    now: datetime = DEFAULT_CLOCK  # for the next message
    exchanges: list[Exchange] = field(default_factory=list)


class Transcript(NamedTuple):
    path: Path
    lines: list[str]  # with their endings
    scenes: list[Scene]
    learns: bool = True


def read_transcript(path: Path) -> Transcript:
    return parse_transcript(list(io.StringIO(read_text(path, MAX_BYTES), newline="")), path)


def parse_transcript(lines: list[str], path: Path) -> Transcript:
    """`path` is for messages."""
    scenes = [Scene()]  # what is set before the first title holds for every conversation
    opening, learns = scenes[0], True
    for number, line in enumerate(map(str.strip, lines), 1):
        try:
            if line.startswith("=="):
                scenes.append(replace(opening, title=line.strip("= "), exchanges=[]))
            elif line == NO_LEARN:
                if len(scenes) > 1 or scenes[0].exchanges:
                    raise InputError(f"{NO_LEARN} belongs at the top of the file.")
                learns = False
            elif line and not line.startswith("#"):
                _add_line(scenes[-1], number, line)
        except InputError as error:
            raise InputError(f"{path}:{number}: {error}") from error
        if not scenes[0].exchanges:
            opening = replace(scenes[0])
    if not any(scene.exchanges for scene in scenes):
        raise InputError(f"{path} holds no message. A message is a line that starts with “>”.")
    return Transcript(path, lines, [scene for scene in scenes if scene.exchanges], learns)


def _add_line(scene: Scene, number: int, line: str) -> None:
    name, rest = [*line.split(maxsplit=1), ""][:2]
    if line.startswith(">"):
        scene.exchanges.append(Exchange(number, line[1:].strip(), scene.now))
    elif name == "@now":
        scene.now = _clock(rest)
    elif name in ("@set", "@name", NEVER_ASK):
        if scene.exchanges:
            raise InputError(f"{name} belongs before a conversation's first message.")
        _set_up(scene, name, *[*rest.split(maxsplit=1), "", ""][:2])
    elif not scene.exchanges:
        raise InputError("Expected a message (“> ...”), a comment (“# ...”) or a line such as @now or @set.")
    elif not line.startswith("@"):
        scene.exchanges[-1].expected[number] = line.removeprefix(ESCAPE)
    elif rest and re.fullmatch(r"@\w+(\.\w+)*", name):
        scene.exchanges[-1].checks.append(Check(number, name[1:], rest))
    else:
        raise InputError("A check is a field and its value, as in “@act answer”.")


def _set_up(scene: Scene, directive: str, subject: str, value: str) -> None:
    if directive == "@set":
        scene.settings = scene.settings.choosing(setting_name(subject), value)
    elif directive == NEVER_ASK:
        scene.never_ask = True
    elif value:
        scene.settings = replace(scene.settings, places={**scene.settings.places, value: subject})
    else:
        raise InputError("@name takes a thing's id and then the user's name for it.")


def _clock(text: str) -> datetime:
    try:
        now = datetime.fromisoformat(text)
    except ValueError as error:
        raise InputError(f"“{text}” is not a time such as 2027-01-04 09:00.") from error
    return now if now.tzinfo else now.replace(tzinfo=UTC)  # never the machine's zone


def reply_lines(text: str) -> list[str]:
    """A reply as a transcript holds it."""
    lines = [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, WIDTH, break_long_words=False, break_on_hyphens=False)
    ]
    return [ESCAPE + line.strip() if line.strip().startswith(MARKS) else line for line in lines]


def transcript_lines(chat: ChatState) -> Iterator[str]:
    settings = chat.first_settings
    yield from (f"@set {name} {word}" for name, word in settings.choices().items())
    yield from (f"@name {key} {label}" for label, key in settings.places.items())
    if chat.conversation.never_ask:
        yield NEVER_ASK
    if not chat.conversation.memory.log.writable:
        yield NO_LEARN
    clock = None
    for message, now, reply in chat.history:
        yield ""
        if now != clock:
            yield f"@now {(clock := now).isoformat(' ')}"
        yield f"> {message}"
        yield from reply_lines(reply)
