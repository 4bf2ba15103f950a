"""The encoder and its runtime, for a domain that has a network of its own. They are slow to import, so that waits."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Encode = Callable[[Sequence[str], Sequence[int]], Any]  # from words and pauses to vectors, the first for the whole


def open_encoder(folder: Path) -> Encode:
    """Raises `EncoderError`."""
    from assistant.encoder.pretrained import Encoder

    return Encoder(folder)


def onnx_session(graph: bytes) -> Any:
    from assistant.encoder.pretrained import session

    return session(graph)
