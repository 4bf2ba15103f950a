"""Compares a reply with what a transcript expects of it."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from unicodedata import normalize

from assistant.dialog.reply import Reply
from assistant.interfaces.chat.transcript import Check, Exchange

WILDCARD = "..."
ABSENT = "(absent)"
NOT = "not"  # the check that a reply lacks some words

_AS_TYPED = str.maketrans({"\u201c": '"', "\u201d": '"', "\u2018": "'", "\u2019": "'", "\u2026": WILDCARD})


class Difference(NamedTuple):
    exchange: Exchange
    check: Check | None  # None for the reply's text
    expected: str
    found: str

    @property
    def line(self) -> int:
        return self.check.line if self.check else min(self.exchange.expected, default=self.exchange.line)


def differences(exchange: Exchange, reply: Reply) -> Iterator[Difference]:
    """An error is a difference even where nothing is expected, so that a step left unchecked cannot fail unseen."""
    expected = "\n".join(exchange.expected.values())
    is_unchecked = expected in ("", WILDCARD) and not any(check.name == "act" for check in exchange.checks)
    if (expected and not matches(expected, reply.text)) or (is_unchecked and reply.act == "error"):
        yield Difference(exchange, None, expected, reply.text)
    for check in exchange.checks:
        if check.name == NOT:
            if matches(f"{WILDCARD}{check.pattern}{WILDCARD}", reply.text):
                yield Difference(exchange, check, check.pattern, reply.text)
        elif not matches(check.pattern, found := field_text(reply, check.name)):
            yield Difference(exchange, check, check.pattern, found)


def matches(pattern: str, text: str) -> bool:
    """Spacing, line breaks and the style of quotes do not matter, and `...` stands for any text or none."""
    first, *parts = _plain(pattern).split(WILDCARD)
    text = _plain(text)
    if not parts:
        return first == text
    if not text.startswith(first):
        return False
    position = len(first.rstrip())  # the spaces on the two sides of a wildcard may be one and the same
    for part in parts[:-1]:
        if (start := text.find(part, position)) < 0:
            return False
        position = start + len(part.rstrip())
    return text[position:].endswith(parts[-1])


def field_text(reply: Reply, path: str) -> str:
    """The field of the JSON reply that a path such as `values.0.name` leads to."""
    value: Any = reply.to_json()
    for step in path.split("."):
        steps = {str(at): item for at, item in enumerate(value)} if isinstance(value, list) else value
        if not isinstance(steps, dict) or step not in steps:
            return ABSENT
        value = steps[step]
    return _written(value)


def _written(value: Any) -> str:
    if isinstance(value, list) and value:
        return ", ".join(map(_written, value))
    if isinstance(value, dict) and (name := next((key for key in ("name", "number", "boolean") if key in value), None)):
        return _written(value[name])
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _plain(text: str) -> str:
    return f" {' '.join(normalize('NFC', text).translate(_AS_TYPED).split())} "
