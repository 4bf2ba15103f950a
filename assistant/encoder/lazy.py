"""The encoder and its runtime, for all who have a network. They are slow to import, so that waits until first use."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from assistant.encoder.files import REMEDY, EncoderError, warn

Encode = Callable[[Sequence[str], Sequence[int]], Any]  # from words and pauses to vectors, the first for the whole

_open = WeakValueDictionary[Path, Encode]()


def open_encoder(folder: Path) -> Encode:
    """All who hold the encoder of one folder share one copy. Raises `EncoderError`."""
    from assistant.encoder.pretrained import Encoder

    if (encoder := _open.get(folder)) is None:
        encoder = _open[folder] = Encoder(folder)
    return encoder


def encoder_if_sound(folder: Path) -> Encode | None:
    """Says so if its files have been damaged since the start."""
    try:
        return open_encoder(folder)
    except EncoderError as error:
        warn(f"{error} Whichway goes on without it. {REMEDY}")
        return None


def onnx_session(graph: bytes, **settings: Any) -> Any:
    """`settings` are attributes of the runtime's `SessionOptions`."""
    from assistant.encoder.pretrained import session

    return session(graph, **settings)
