"""Fetches a file into memory, so that a transfer that fails leaves nothing on disk."""

import time
from collections.abc import Callable
from http.client import HTTPException
from io import BytesIO
from urllib.request import urlopen

from kb.errors import KnowledgeBaseError
from kb.world.imports.text import plain

LARGEST_BYTES = 50_000_000
LONGEST_SECONDS = 300
SILENCE_SECONDS = 20

_USUAL_BYTES = 7_000_000  # for the progress of a transfer whose size is not stated


def download(url: str, report: Callable[[float], None]) -> BytesIO:
    def failed(cause: object) -> KnowledgeBaseError:
        return KnowledgeBaseError(f"Cannot download {plain(url)}: {plain(str(cause))}. Nothing was changed.")

    if not url.startswith(("https://", "http://")):
        raise failed("it is not a web address")
    content, deadline = BytesIO(), time.monotonic() + LONGEST_SECONDS
    report(0.0)
    try:
        with urlopen(url, timeout=SILENCE_SECONDS) as response:
            stated = response.length or 0
            while max(stated, content.tell()) <= LARGEST_BYTES and (piece := response.read1(1 << 16)):
                content.write(piece)
                report(min(content.tell() / (stated or _USUAL_BYTES), 1.0))
                if time.monotonic() > deadline:
                    raise failed(f"it takes longer than the limit of {LONGEST_SECONDS} seconds")
    except (OSError, HTTPException, ValueError) as error:
        raise failed(getattr(error, "reason", error)) from error
    if max(stated, content.tell()) > LARGEST_BYTES:
        raise failed(f"it is larger than the limit of {LARGEST_BYTES // 10**6} MB")
    if content.tell() < stated:
        raise failed("the transfer was cut short")
    return content
