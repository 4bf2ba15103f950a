"""The encoder and its runtime, for a domain that has a network of its own. They are slow to import, so that waits."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from assistant.encoder.files import EncoderError, warn

Encode = Callable[[Sequence[str], Sequence[int]], Any]  # from words and pauses to vectors, the first for the whole


def open_encoder(folder: Path) -> Encode:
    """Raises `EncoderError`."""
    from assistant.encoder.pretrained import Encoder

    return Encoder(folder)


def encoder_if_sound(folder: Path) -> Encode | None:
    """Says so if its files have been damaged since the start."""
    try:
        return open_encoder(folder)
    except EncoderError as error:
        warn(f"{error} Whichway goes on without it. `whichway encoder get` fetches a sound copy.")
        return None


def onnx_session(graph: bytes) -> Any:
    from assistant.encoder.pretrained import session

    return session(graph)
