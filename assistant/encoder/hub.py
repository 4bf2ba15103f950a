"""Downloads a file of the encoder from Hugging Face, into memory, so that a transfer that fails leaves nothing."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

from huggingface_hub import get_session, hf_hub_url

from assistant.encoder.files import FILES, NAME, EncoderError

SILENCE_SECONDS = 5  # unless HF_HUB_DOWNLOAD_TIMEOUT gives another figure
LONGEST_SECONDS = 900

Pieces = SimpleQueue[bytes | Exception | None]  # None ends them


def download(name: str, report: Callable[[int], None]) -> bytes:
    """`report` is told how many bytes have come."""
    url, expected, silence = hf_hub_url(NAME, name), FILES[name], _silence()

    def failed(cause: object) -> EncoderError:
        return EncoderError(f"Cannot download {name} of {NAME}: {' '.join(str(cause).split()).rstrip('.')}.")

    # No timeout covers the look-up of a host's name, so a thread that can be left behind does the waiting.
    pieces, is_over = Pieces(), Event()
    Thread(target=_receive, args=(url, silence, pieces, is_over), daemon=True).start()
    content, deadline = bytearray(), time.monotonic() + LONGEST_SECONDS
    try:
        while len(content) <= expected.size and (piece := pieces.get(timeout=silence)) is not None:
            if isinstance(piece, Exception):
                raise failed(str(piece) or type(piece).__name__) from piece
            content += piece
            report(min(len(content), expected.size))
            if time.monotonic() > deadline:
                raise failed(f"it takes longer than the limit of {LONGEST_SECONDS} seconds")
    except Empty:
        raise failed(f"nothing came for {silence:g} seconds") from None
    finally:
        is_over.set()
    if not expected.matches(whole := bytes(content)):
        raise failed("what came has the wrong checksum")
    return whole


def _silence() -> float:
    with suppress(ValueError):
        if (seconds := int(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", ""))) > 0:
            return min(seconds, LONGEST_SECONDS)
    return SILENCE_SECONDS


def _receive(url: str, silence: float, pieces: Pieces, is_over: Event) -> None:
    """The client's bare session sends no token and no telemetry. `hf_hub_download` would retry for minutes."""
    try:
        with get_session().stream("GET", url, timeout=silence + 1) as response:
            if not response.is_success:
                raise OSError(f"the server answered {response.status_code} {response.reason_phrase}")
            for piece in response.iter_bytes():
                if is_over.is_set():
                    return
                pieces.put(piece)
        pieces.put(None)
    except Exception as error:
        pieces.put(error)
