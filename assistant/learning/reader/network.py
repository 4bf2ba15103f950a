"""Trains the learned reader on the frozen encoder's vectors.

The encoder stays frozen because tuning it with low-rank adapters takes four times as long, and raises the share of
held-out messages with all tags right only from 74% to 76%.
"""

import json
import logging
import random
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import nn

from assistant.encoder.pretrained import WIDTH
from assistant.encoder.reader import Labels, Numbering
from assistant.learning.batches import batched
from assistant.learning.reader.rows import Row
from assistant.parser.tags import FOREIGN, PASSING, PLAIN

HIDDEN = 160  # of each direction of the LSTM
WORD, CONTEXT, MIXED = 192, 64, 256  # the widths of the other layers
BATCH = 64
RATE = 2.5e-3
DROPOUT = 0.2
RAREST = 6  # a label seen fewer times than this is left out
WORD_DROPOUT = 0.05
_MASKED = -1e4


class Network(nn.Module):
    """A BiLSTM over the words. Tags come from its pooled states, and a gate can carry over those of the last topic."""

    def __init__(self, labels: Labels, seed: int) -> None:
        super().__init__()
        marks, state, roles, tags = map(len, labels)
        self.random = torch.Generator().manual_seed(seed)  # its own, so that networks can train side by side
        self.norm = nn.LayerNorm(WIDTH, elementwise_affine=False)
        self.words, self.marks = nn.Linear(WIDTH, WORD), nn.Linear(marks, WORD, bias=False)
        self.context = nn.Linear(state + tags, CONTEXT)
        self.lstm = nn.LSTM(WORD + CONTEXT, HIDDEN, batch_first=True, bidirectional=True)
        self.mix = nn.Linear(2 * HIDDEN + WORD, MIXED)
        self.roles = nn.Linear(MIXED, roles)
        self.of_a_word = nn.Linear(MIXED, tags)
        self.whole = nn.Linear(2 * MIXED + CONTEXT, MIXED)
        self.tags, self.gate = nn.Linear(MIXED, tags), nn.Linear(MIXED, 1)
        self.carried = nn.Parameter(torch.ones(tags))
        nn.init.constant_(self.tags.bias, -4.0)

    def forward(self, vectors: Any, marks: Any, state: Any, last: Any) -> tuple[Any, Any]:
        words = nn.functional.gelu(self.words(self.drop(self.norm(vectors))) + self.marks(marks))
        context = torch.tanh(self.context(torch.cat([state, last], 1)))
        states, _ = self.lstm(self.drop(torch.cat([words, context[:, None].expand(-1, words.shape[1], -1)], 2)))
        mixed = self.drop(nn.functional.gelu(self.mix(torch.cat([states, words], 2))))
        whole = self.drop(nn.functional.gelu(self.whole(torch.cat([mixed.amax(1), mixed[:, 0], context], 1))))
        tags = self.tags(whole) + self.of_a_word(mixed).amax(1) + 3 * self.gate(whole) * self.carried * last
        return self.roles(mixed), tags

    def drop(self, given: Any) -> Any:
        if not self.training:
            return given
        return given * (torch.rand(given.shape, generator=self.random) > DROPOUT) / (1 - DROPOUT)


class Ensemble(nn.ModuleList):
    """Networks that start apart err apart, so their mean is better calibrated than any one."""

    def forward(self, vectors: Any, marks: Any, state: Any, last: Any) -> tuple[Any, Any]:
        roles, tags = zip(*(network(vectors, marks, state, last) for network in self), strict=True)
        return torch.stack(roles).softmax(3).mean(0), torch.stack(tags).mean(0)


class Batch(NamedTuple):
    """Rows of one length, so that nothing is padded."""

    vectors: Any
    marks: Any
    state: Any
    last: Any
    allowed: Any  # the roles that each word may have
    tags: Any


def labels_of(rows: Sequence[Row]) -> Labels:
    def common(names: Any) -> list[str]:
        return sorted(name for name, count in Counter(names).items() if count >= RAREST)

    return Labels(
        common(mark for row in rows for marks in row.inputs.marks for mark in marks),
        common(name for row in rows for name in row.inputs.state),
        sorted({PASSING, PLAIN, FOREIGN, *common(role for row in rows for some in row.roles for role in some.among)}),
        common(tag for row in rows for tag in row.tags),
    )


class Trainer:
    def __init__(self, labels: Labels, networks: int, seed: int) -> None:
        torch.manual_seed(seed)
        self._numbering, self._random = Numbering(labels), random.Random(seed)
        self._networks = Ensemble(Network(labels, seed + at) for at in range(networks))

    def prepared(self, rows: Sequence[Row], vectors: Sequence[Any]) -> list[Batch]:
        return list(map(self._arrays, rows, vectors))

    def fit(self, rows: Sequence[Sequence[Batch]], epochs: int, rate: float) -> None:
        """Each network on its own rows, in a thread of its own."""
        chances = [random.Random(self._random.random()) for _ in rows]
        with ThreadPoolExecutor() as threads:
            list(threads.map(self._fit, self._networks.train(), rows, chances, repeat(epochs), repeat(rate)))

    def _fit(self, network: Any, rows: Sequence[Batch], chance: random.Random, epochs: int, rate: float) -> None:
        torch.set_num_threads(1)
        by_length: dict[int, list[Batch]] = {}
        for row in rows:
            by_length.setdefault(len(row.vectors), []).append(row)
        groups = list(by_length.values())
        steps = epochs * sum(-(-len(some) // BATCH) for some in groups)
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate * RATE, total_steps=steps, pct_start=0.1)
        for _ in range(epochs):
            shuffled = [chance.sample(some, len(some)) for some in groups]
            batches = [batch for some in shuffled for batch in batched(some, BATCH)]
            for batch in chance.sample(batches, len(batches)):
                optimizer.zero_grad()
                stacked = Batch(*(torch.from_numpy(np.stack(each)) for each in zip(*batch, strict=True)))
                _loss(network, stacked).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 2.0)
                optimizer.step()
                schedule.step()

    def save(self, path: Path, only: int | None = None) -> None:
        """All the networks or one, as an ONNX graph that names its own labels."""
        labels, names = self._numbering.labels, ["vectors", "marks", "state", "last"]
        sizes = (1, 3, WIDTH), (1, 3, len(labels.marks)), (1, len(labels.state)), (1, len(labels.tags))
        with _quietly():
            torch.onnx.export(
                (self._networks if only is None else Ensemble([self._networks[only]])).eval(),
                tuple(torch.zeros(size) for size in sizes),
                str(path),
                input_names=names,
                output_names=["roles", "tags"],
                dynamic_axes={name: {1: "words"} for name in ("vectors", "marks", "roles")},
                dynamo=False,
            )
            quantize_dynamic(
                path, path, op_types_to_quantize=["MatMul", "Gemm", "LSTM"], per_channel=True, reduce_range=True
            )
        graph = onnx.load(path)
        onnx.helper.set_model_props(graph, {"labels": json.dumps(labels)})
        onnx.save(graph, path)

    def _arrays(self, row: Row, vectors: Any) -> Batch:
        numbers = self._numbering
        allowed = np.ones((len(vectors), len(numbers.roles)), dtype=bool)
        for at, (among, is_excluded) in enumerate(row.roles, 1):
            if listed := [numbers.roles[role] for role in among if role in numbers.roles]:
                allowed[at], allowed[at, listed] = is_excluded, not is_excluded
        tags = np.zeros(len(numbers.tags), dtype=bool)
        tags[[numbers.tags[tag] for tag in row.tags if tag in numbers.tags]] = True
        marks, state, last = (array.astype(bool) for array in numbers.arrays(row.inputs))
        return Batch(vectors, marks, state, last, allowed, tags)


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter and the quantiser advise on cases that do not arise here."""
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)


def _loss(network: Any, batch: Batch) -> Any:
    """A word's label may allow several roles, and then it is their total probability that counts."""
    kept = torch.rand(*batch.vectors.shape[:2], 1, generator=network.random) > WORD_DROPOUT
    given = batch.vectors.float() * kept, batch.marks.float(), batch.state.float(), batch.last.float()
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        roles, tags = (each.float() for each in network(*given))
    of_roles = roles.logsumexp(2) - roles.masked_fill(~batch.allowed, _MASKED).logsumexp(2)
    of_tags = nn.functional.binary_cross_entropy_with_logits(tags, batch.tags.float(), reduction="sum")
    return (of_roles.sum() + of_tags) / BATCH
