"""Plays a transcript, reports on it, and brings it up to date."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from assistant.assistant import Assistant
from assistant.faults import InputError
from assistant.files import write_atomically
from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.chat.transcript import Exchange, Scene, Transcript, reply_lines
from assistant.interfaces.replay.matching import NOT, Difference, differences

SUFFIX = ".txt"


class Played(NamedTuple):
    scene: Scene
    exchange: Exchange
    reply: str  # the text alone, since a `Reply` holds on to the state that explains it
    differences: list[Difference]


def transcript_paths(path: Path) -> list[Path]:
    """A file itself, or the transcripts anywhere in a folder."""
    if not path.is_dir():
        return [path]
    found = [each for each in path.rglob("[!.]*") if each.suffix.lower() == SUFFIX and each.is_file()]
    if not found:
        raise InputError(f"{path} holds no transcript (*{SUFFIX}).")
    return sorted(found)


def play(transcript: Transcript, assistant: Assistant) -> list[Played]:
    played = []
    for scene in transcript.scenes:
        chat = Chat(assistant.conversation(scene.settings, never_ask=scene.never_ask), is_live=False)
        for exchange in scene.exchanges:
            chat.fixed_clock = exchange.now
            reply = chat.say(exchange.message)
            played.append(Played(scene, exchange, reply.text, list(differences(exchange, reply))))
    return played


def report(path: Path, found: Iterable[Difference]) -> Iterator[str]:
    """The lines that show each difference, with its place in the form that editors follow."""
    for difference in found:
        label = f"@{difference.check.name} " if difference.check else ""
        yield f"{path}:{difference.line}: > {difference.exchange.message}"
        yield from (f"  - {line}" for line in (label + difference.expected).splitlines())
        label = "" if label == f"@{NOT} " else label
        yield from (f"  + {line}" for line in (label + difference.found).splitlines())


def shown(played: Iterable[Played]) -> Iterator[str]:
    """The conversations as they went."""
    for scene, exchange, reply, _ in played:
        if exchange is scene.exchanges[0]:
            yield from ["", f"== {scene.title}".strip()]
        yield f"> {exchange.message}"
        yield from reply_lines(reply)


def can_update(difference: Difference) -> bool:
    return difference.check is None or difference.check.name != NOT


def update(transcript: Transcript, played: Iterable[Played]) -> bool:
    """Rewrites the expectations that differ and fills in those that are missing. Tells whether there were any."""
    edits: dict[int, list[str]] = {}  # what takes each line's place
    for _, exchange, reply, found in played:
        if not exchange.expected and (not exchange.checks or any(each.check is None for each in found)):
            edits[exchange.line] = [transcript.lines[exchange.line - 1].rstrip(), *reply_lines(reply)]
        for difference in filter(can_update, found):
            if difference.check:
                edits[difference.line] = [f"@{difference.check.name} {' '.join(difference.found.split())}"]
            elif exchange.expected:
                edits |= {number: [] for number in exchange.expected} | {difference.line: reply_lines(reply)}
    if edits:
        ending = "\r\n" if transcript.lines[0].endswith("\r\n") else "\n"
        lines = [
            "".join(new + ending for new in edits[number]) if number in edits else line
            for number, line in enumerate(transcript.lines, 1)
        ]
        write_atomically(transcript.path, "".join(lines))
    return bool(edits)
