"""Trains the network, and saves it for the runtime."""

import json
import logging
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import nn

from domains.database.reader.actions import COLUMN, DECLINE, GRAMMAR, KEYWORDS, LITERAL, TABLE
from domains.database.reader.search import DECODER, ENCODER, MEMORY, STATES
from domains.database.reader.view import UNKNOWN
from domains.database.training.batches import BATCH, Batch, batches
from domains.database.training.network import MASKED, SIZE, Decoder, Encoder
from domains.database.training.rows import Row

MAX_WORDS = 1_800  # with vectors of our own: those that are said of the most databases
RATE, MATRIX_RATE, DECAY = 2e-3, 2.5e-3, 0.1
SECOND_TASK = 0.4  # its weight in the loss
WARM_UP, COOL_DOWN = 0.02, 0.6  # shares of the training

_ALLOWED = torch.tensor([[name in some for name in KEYWORDS] for some in GRAMMAR.values()])
_POINTERS = [KEYWORDS[name] for name in (TABLE, COLUMN, LITERAL)]

Sample = Callable[[Any], Sequence[Row]]  # from a random generator to an epoch's rows


def vocabulary_of(databases: Sequence[Sequence[Row]]) -> dict[str, int]:
    counts = Counter[str]()
    for rows in filter(None, databases):
        named = {word for name in rows[0].view.spelling for word in name}
        counts.update(sorted(named.union(*(row.view.stems for row in rows))))
    return {word: at for at, (word, _) in enumerate(counts.most_common(MAX_WORDS), UNKNOWN + 1)}


class Network(nn.Module):
    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.encoder, self.decoder = Encoder(len(vocabulary) + UNKNOWN + 1), Decoder()

    def forward(self, batch: Batch) -> tuple[Any, Any]:
        """The log probability of each step's right action, and the loss in telling which nodes are needed."""
        kind = next(self.parameters()).dtype
        inputs = {name: each.to(kind) if each.is_floating_point() else each for name, each in batch.inputs.items()}
        memory = self.encoder(**inputs)
        scores = self.decoder(*memory, batch.steps, batch.taken.to(kind))
        keywords, nodes, first, last, signs = (each.float() for each in scores)
        allowed = _ALLOWED[batch.steps[..., 0]]
        is_a_table = inputs["traits"][:, None, :, 0] > 0
        may_point = torch.where(is_a_table, allowed[..., KEYWORDS[TABLE], None], allowed[..., KEYWORDS[COLUMN], None])
        allowed[..., _POINTERS] = False
        every = torch.cat([keywords, nodes], 2).masked_fill(~torch.cat([allowed, may_point], 2), MASKED)
        right, total = every.gather(2, batch.right.clamp(min=0)[..., None])[..., 0], every.logsumexp(2)
        if len(batch.choices):
            at = tuple(batch.choices.T)
            literals = first[at].gather(1, batch.places[..., 0]) + last[at].gather(1, batch.places[..., 1])
            literals = (literals + (batch.signs.float() @ signs[at][..., None])[..., 0]).masked_fill(
                ~batch.is_offered, MASKED
            )
            total = total.index_put(at, torch.logaddexp(total[at], literals.logsumexp(1)))
            given = literals.masked_fill(~batch.is_right, MASKED).logsumexp(1)
            right = right.index_put(at, torch.where(batch.right[at] == -1, given, right[at]))
        pointed = (batch.right - len(KEYWORDS))[..., None] == torch.arange(nodes.shape[2])
        counted = (inputs["spelling"][..., 0] > 0) & (batch.right[:, :1] != KEYWORDS[DECLINE])
        missed = nn.functional.binary_cross_entropy_with_logits(
            memory[-1].float(), pointed.any(1).float(), counted.float(), reduction="sum"
        )
        return (right - total) * (batch.right > -2), missed


def fit(network: Network, sample: Sample, epochs: int, seed: int) -> Iterator[float]:
    """Gives each epoch's loss. The gradients come from a copy in 16 bits if the processor has them, for speed."""
    random = np.random.default_rng(seed)
    quick = deepcopy(network).to(torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32).train()
    embeddings = {each.weight for each in network.modules() if isinstance(each, nn.Embedding)}
    matrices = {
        each: None
        for each in network.parameters()
        if each.ndim == 2 and min(each.shape) >= SIZE and each not in embeddings
    }
    optimizers = (
        torch.optim.Muon(matrices, MATRIX_RATE, DECAY, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(
            [each for each in network.parameters() if each not in matrices], RATE, (0.9, 0.98), fused=True
        ),
    )
    for epoch in range(epochs):
        rows, total = sample(random), 0.0
        for at, batch in enumerate(batches(rows, network.vocabulary, random)):
            done = (epoch + (at + 1) * BATCH / (len(rows) + BATCH)) / epochs
            steps, missed = quick(batch)
            loss = (SECOND_TASK * missed - steps.sum()) / BATCH
            gradients = torch.autograd.grad(loss, list(quick.parameters()))
            for own, gradient in zip(network.parameters(), gradients, strict=True):
                own.grad = gradient.float()
            nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            for optimizer, rate in zip(optimizers, (MATRIX_RATE, RATE), strict=True):
                optimizer.param_groups[0]["lr"] = rate * min(done / WARM_UP, 1, (1 - done) / COOL_DOWN)
                optimizer.step()
            with torch.no_grad():
                for copy, own in zip(quick.parameters(), network.parameters(), strict=True):
                    copy.copy_(own)
            total -= steps.sum().item()
        yield total / len(rows)


def save(network: Network, row: Row, folder: Path) -> None:
    """As two ONNX graphs in 8 bits. Any row will do, to trace them by."""
    network.eval()
    batch = next(batches([row], network.vocabulary))
    inputs = {name: each.float() if each.is_floating_point() else each for name, each in batch.inputs.items()}
    with torch.no_grad():
        memory = dict(zip(MEMORY, network.encoder(**inputs), strict=True))
    given = {
        **memory,
        "steps": batch.steps,
        "taken": batch.taken,
        "state": torch.zeros(STATES, batch.steps.shape[1], SIZE),
    }
    scores = ("keyword", "node", "first", "last", "sign", "next")
    _export(network.encoder, inputs, MEMORY, folder / ENCODER, {"vocabulary": json.dumps(list(network.vocabulary))})
    _export(network.decoder, given, scores, folder / DECODER, {})


def _export(module: Any, inputs: dict[str, Any], outputs: Sequence[str], path: Path, notes: dict[str, str]) -> None:
    free = {name: {axis: f"{name} {axis}" for axis in range(1, min(3, each.ndim))} for name, each in inputs.items()}
    logging.disable(logging.WARNING)  # the exporter and the quantiser advise on cases that do not arise here
    with warnings.catch_warnings(action="ignore"):
        names = {"input_names": list(inputs), "output_names": list(outputs)}
        torch.onnx.export(module, tuple(inputs.values()), str(path), **names, dynamic_axes=free, dynamo=False)
        quantize_dynamic(
            path,
            path,
            op_types_to_quantize=["MatMul", "LSTM", "Gather"],
            per_channel=True,
            reduce_range=True,
            extra_options={"MatMulConstBOnly": True},
        )
    logging.disable(logging.NOTSET)
    graph = onnx.load(path)
    onnx.helper.set_model_props(graph, notes)
    onnx.save(graph, path)
