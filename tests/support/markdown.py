"""The fenced blocks of the documents."""

import re
from pathlib import Path
from typing import NamedTuple

_FENCE = re.compile(r'^```(\w*)(?: title="(.+)")?\n((?:.*\n)*?)```$', re.MULTILINE)


class Block(NamedTuple):
    path: Path
    line: int  # of its opening fence
    language: str
    title: str | None  # the file that a tutorial's reader saves it as
    text: str

    def __str__(self):
        return f"{self.path.name}:{self.line}"


def blocks(path):
    text = path.read_text(encoding="utf-8")
    return [Block(path, text.count("\n", 0, found.start()) + 1, *found.groups()) for found in _FENCE.finditer(text)]
