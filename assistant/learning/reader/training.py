"""Trains the learned reader, and then the weights by which its scores enter the model.

Those weights are fitted on examples that neither the reader nor the rest of the model has seen, since both are far
surer of their own training data than they should be of new wording. So each of the reader's networks is first trained
without one fold of the examples, and reads that fold.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from assistant.assistant import Assistant
from assistant.encoder.lazy import open_encoder
from assistant.encoder.reader import Reader
from assistant.learning.batches import batched
from assistant.learning.examples import Example
from assistant.learning.reader.recombination import recombined
from assistant.learning.reader.reranking import HeldOut, held_out_messages
from assistant.learning.reader.rows import Row
from assistant.parser.model import Model

FOLDS = 2  # one for each network
EPOCHS, EPOCHS_WITH_ALL = 7, 4
RATE_WITH_ALL = 0.6
CHUNK, ENCODED_CHUNK = 25, 500  # examples that a worker reads at a time, and rows that it encodes


class ReaderTraining:
    def __init__(self, encoder: Path, pool: Executor, seed: int, step: Callable[[str], None]) -> None:
        self._encoder, self._pool, self._seed, self._step = encoder, pool, seed, step

    def fit_networks(self, folds: Sequence[Sequence[Row]]) -> None:
        """The rows of each fold, and last those that are in none."""
        from assistant.learning.reader.network import Trainer, labels_of

        self._trainer = Trainer(labels_of(list(chain.from_iterable(folds))), FOLDS, self._seed)
        self._parts = []
        for rows in folds:
            more = [*rows, *recombined(rows, rows, self._seed)]
            self._parts.append(self._trainer.prepared(more, self._encoded(more)))
        self._step("Training the reader")
        others = [[row for at, part in enumerate(self._parts) if at != fold for row in part] for fold in range(FOLDS)]
        self._trainer.fit(others, EPOCHS, 1.0)

    def read_held_out(self, fold: int, examples: Sequence[Example], home: Path, model: Model) -> list[HeldOut]:
        """By the network that has not seen them, and a model that has not either."""
        self._step("Reading the held-out examples")
        chunks = batched(examples, CHUNK)
        with TemporaryDirectory() as folder:
            self._trainer.save(network := Path(folder, "reader.onnx"), fold)
            found = self._pool.map(_read, chunks, repeat((home, self._encoder, network)), repeat(model))
            return list(chain.from_iterable(found))

    def finish(self, output: Path) -> None:
        self._step("Training the reader on all the examples")
        self._trainer.fit([list(chain.from_iterable(self._parts))] * FOLDS, EPOCHS_WITH_ALL, RATE_WITH_ALL)
        self._trainer.save(output)

    def _encoded(self, rows: Sequence[Row]) -> list[Any]:
        self._step("Encoding the examples")
        chunks = batched([(row.inputs.words, row.inputs.pauses) for row in rows], ENCODED_CHUNK)
        return list(chain.from_iterable(self._pool.map(_encode, chunks, repeat(self._encoder))))


_encoder = cache(open_encoder)  # which keeps it open in a worker


def _encode(messages: Sequence[Any], folder: Path) -> list[Any]:
    return [_encoder(folder)(words, pauses).astype("float16") for words, pauses in messages]


@cache
def _assistant(home: Path, encoder: Path, network: Path, kb: Path | None) -> Assistant:
    assistant = Assistant(home=home, kb=kb, model=Model())
    assistant.parser.reader = Reader(encoder, network)
    return assistant


def _read(examples: Sequence[Example], paths: tuple[Path, Path, Path], model: Model) -> list[HeldOut]:
    found: list[HeldOut] = []
    for example in examples:
        assistant = _assistant(*paths, example.kb)
        assistant.parser.model.weights, assistant.parser.model.temperature = model.weights, model.temperature
        found += held_out_messages(assistant.parser, assistant.context(example.now), example)
    return found
