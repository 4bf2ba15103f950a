"""The pretrained encoder's vectors, for messages and for the names and values of a schema."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from assistant import Encode, Token
from domains.database.cache_files import read_cache, write_cache

WIDTH, LAYER = 1152, 384  # of the encoder's vectors, and of one layer in them
STATIC, LAST = slice(0, LAYER), slice(WIDTH - LAYER, WIDTH)

Phrase = tuple[str, ...]

PROBE = ("order", "date")  # its vector differs under another encoder, and may on another processor or runtime


class _Kept(msgspec.Struct):
    probe: bytes
    vectors: dict[Phrase, bytes]


class Vectors:
    """Zeros without the encoder. A name takes 2 ms to encode, so those of names are kept from run to run in `file`."""

    def __init__(self, encode: Encode | None, file: Path | None = None) -> None:
        self._encode, self._file = encode, file if encode else None
        self._known: dict[Phrase, bytes] = {}
        self._probe = self.of_name(PROBE).tobytes() if self._file else b""
        kept = read_cache(self._file, _Kept) if self._file else None
        self._known = kept.vectors if kept and kept.probe == self._probe else {}
        self._saved = set(self._known)
        self._of_message = lru_cache(1)(self._encoded)  # one may be read both as a follow-up and as a new question

    def of_message(self, tokens: Sequence[Token]) -> Any:
        """One for the whole message, and one for each word."""
        return self._of_message(tuple(tokens))

    def _encoded(self, tokens: Sequence[Token]) -> Any:
        if not self._encode:
            return np.zeros((len(tokens) + 1, WIDTH), dtype=np.float32)
        return self._encode([token.word for token in tokens], [token.pause for token in tokens])

    def of_name(self, words: Phrase) -> Any:
        if not (words and self._encode):
            return np.zeros(WIDTH, dtype=np.float32)
        if words not in self._known:
            self._known[words] = self._encode(words, [0] * len(words))[1:].mean(0).tobytes()
        return np.frombuffer(self._known[words], dtype=np.float32)

    def save(self, wanted: Iterable[Phrase]) -> None:
        """Only those, so that a value which has left the database does not stay behind."""
        kept = {words: self._known[words] for words in wanted if words in self._known}
        if self._file and kept.keys() != self._saved:
            write_cache(self._file, _Kept(self._probe, kept))


def directions(vectors: Any) -> Any:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
