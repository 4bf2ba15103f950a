"""Runs the pretrained encoder, frozen, and gives a vector for each word."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from assistant.encoder.files import GRAPH, VOCABULARY, read
from kb import allocator

# The last layer of a sentence encoder blurs single words, so the embeddings and a middle layer are read too.
LAYERS = (
    "/embeddings/LayerNorm/Add_1_output_0",
    "/encoder/layer.2/output/LayerNorm/Add_1_output_0",
    "last_hidden_state",
)
WIDTH = 384 * len(LAYERS)
MAX_PIECES = 6  # of one word
_PAUSES = ("", ",", ".")


def session(graph: bytes, **settings: Any) -> Any:
    """On one thread: a message is too short for more to help."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena, options.log_severity_level = False, 3
    for name, value in settings.items():
        setattr(options, name, value)
    made = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    made.disable_fallback()
    made._model_bytes = None  # a second copy of the graph, which serves only to fall back on another provider
    return made


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_str(read(folder, VOCABULARY).decode())
        self._tokenizer.no_padding()
        self._session = session(read(folder, GRAPH) + _as_outputs(LAYERS[:-1]))
        allocator.trim()  # the runtime copies the weights several times as it loads them
        self._pieces = lru_cache(maxsize=5_000)(self._pieces_of)

    def __call__(self, words: Sequence[str], pauses: Sequence[int]) -> Any:
        """A row for each word, the mean of its pieces, and before them one for the whole message."""
        ids, runs = self._pieces("[CLS]").copy(), []
        for word, pause in zip(words, pauses, strict=True):
            ids += self._pieces(_PAUSES[pause])
            start, ids = len(ids), ids + (self._pieces(word) or self._pieces("[UNK]"))
            runs.append((start, len(ids)))
        row = np.array([ids + self._pieces("[SEP]")], dtype=np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        pieces = np.concatenate(self._session.run(list(LAYERS), inputs), axis=2)[0]
        means = np.zeros((len(runs) + 1, len(pieces)), dtype=np.float32)
        for at, (start, end) in enumerate([(0, len(pieces)), *runs]):
            means[at, start:end] = 1 / (end - start)
        return means @ pieces

    def _pieces_of(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False).ids[:MAX_PIECES])


def _as_outputs(names: Sequence[str]) -> bytes:
    """Protocol buffers merge when they are joined, so these bytes add outputs (field 12) to a model's graph (7)."""

    def field(number: int, content: bytes) -> bytes:
        assert len(content) < 128  # its length then takes one byte
        return bytes([number << 3 | 2, len(content)]) + content

    return b"".join(field(7, field(12, field(1, name.encode()))) for name in names)
