"""The tagger's network, which scores every span of a message as the value of every slot. It is in NumPy alone.

A BiLSTM runs over the frozen encoder's vectors and the words' marks, under a semi-Markov CRF (Sarawagi and Cohen,
2004). A word outside all spans scores zero. The messages of a batch are of one length, so nothing is padded.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

Array = Any
Weights = dict[str, Array]
Backward = Callable[[Array], Any]  # from the gradient of what a layer gave

WIDTH, HIDDEN = 160, 96
LONGEST = 12  # spans of more words share one weight for their length
IMPOSSIBLE = -1e4
_FLOOR = -30  # of an exponent, since subnormal numbers are slow


class Numbered(NamedTuple):
    """A message as the network takes it."""

    vectors: Array  # a row for each word, with no columns where there is no encoder
    marks: Array  # rows of a word's position and a mark
    span_marks: Array  # rows of a first word, a last word and a mark
    values: Array = ()  # in training, rows of a first word, a last word and a slot
    allowed: Array = ()  # in training, whether each slot is one of its form's


def initial_weights(inputs: int, marks: int, span_marks: int, slots: int, random: np.random.Generator) -> Weights:
    def normal(scale: float, *shape: int) -> Array:
        return (scale * random.standard_normal(shape)).astype(np.float32)

    weights = {
        "vectors": normal(0.5 * max(1, inputs) ** -0.5, inputs, WIDTH),
        "marks": normal(0.05, marks, WIDTH),
        "input": normal(WIDTH**-0.5, 2, WIDTH, 4 * HIDDEN),
        "recurrent": normal(0.5 * HIDDEN**-0.5, 2, HIDDEN, 4 * HIDDEN),
        "gates": normal(0, 2, 1, 4 * HIDDEN),
        "output": normal(0.01, 2 * HIDDEN + WIDTH, 4 * slots),
        "lengths": normal(0, LONGEST, slots) - 3,
        "span marks": normal(0, span_marks, slots),
    }
    weights["gates"][..., HIDDEN : 2 * HIDDEN] = 1  # the cell starts by remembering
    return weights


class Dropout(NamedTuple):
    random: np.random.Generator
    vectors: float = 0.3
    whole_vectors: float = 0.12  # so that a word is also told by those around it
    marks: float = 0.15
    hidden: float = 0.3

    def mask(self, rate: float, shape: Sequence[int]) -> Array:
        draws = np.frombuffer(self.random.bytes(int(np.prod(shape))), np.uint8).reshape(shape)
        return (draws >= int(256 * rate)) * np.float32(1 / (1 - rate))


def span_scores(weights: Weights, batch: Sequence[Numbered], dropout: Dropout | None = None) -> tuple[Array, Backward]:
    """By message, first word, last word and slot. The function gives each weight's gradient."""
    size, length = len(batch), len(batch[0].vectors)
    vectors = np.concatenate([each.vectors for each in batch], dtype=np.float32)
    message, position, mark = stacked([each.marks for each in batch])
    used, column = np.unique(mark, return_inverse=True)
    marks = np.zeros((size * length, len(used)), np.float32)
    marks[message * length + position, column] = dropout.mask(dropout.marks, mark.shape) if dropout else 1
    if dropout:
        vectors *= dropout.mask(dropout.vectors, vectors.shape)
        vectors[dropout.random.random(len(vectors)) < dropout.whole_vectors] = 0
    words = vectors @ weights["vectors"] + marks @ weights["marks"][used]
    kept_words = dropout.mask(dropout.hidden, words.shape) if dropout else 1
    states, lstm_backward = _bilstm(weights, (words * kept_words).reshape(size, length, -1))
    hidden = np.concatenate([states.reshape(size * length, -1), words], axis=1)
    kept = dropout.mask(dropout.hidden, hidden.shape) if dropout else 1
    hidden *= kept
    scores, spans_backward = _spans(weights, (hidden @ weights["output"]).reshape(size, length, 4, -1), batch)

    def backward(d_scores: Array) -> tuple[Weights, Array]:
        d_parts, gradients = spans_backward(d_scores)
        d_parts = d_parts.reshape(size * length, -1)
        d_hidden = d_parts @ weights["output"].T * kept
        d_words, of_lstm = lstm_backward(d_hidden[:, : 2 * HIDDEN].reshape(size, length, -1))
        d_words = d_words.reshape(size * length, -1) * kept_words + d_hidden[:, 2 * HIDDEN :]
        gradients |= {"output": hidden.T @ d_parts, "vectors": vectors.T @ d_words, "marks": marks.T @ d_words}
        return gradients | of_lstm, used  # only those rows of "marks" have a gradient

    return scores, backward


def class_scores(weights: Weights, vector: Array, marks: Sequence[int]) -> Array:
    """The logarithm of each class's chance."""
    scores = vector @ weights["vectors"] + weights["marks"][list(marks)].sum(axis=0)
    return scores - np.logaddexp.reduce(scores)


def stacked(tables: Sequence[Array]) -> Array:
    """The columns of all the tables, after one that tells which table each row is from."""
    return np.vstack([np.repeat(np.arange(len(tables)), list(map(len, tables))), np.concatenate(tables).T])


def _bilstm(weights: Weights, words: Array) -> tuple[Array, Backward]:
    """Both directions take each step together. Arrays are by direction, step and message."""
    size, length, _ = words.shape
    inputs = np.stack([words.swapaxes(0, 1), words.swapaxes(0, 1)[::-1]]).reshape(2, length * size, -1)
    gates = (inputs @ weights["input"] + weights["gates"]).reshape(2, length, size, -1)
    states, cells = np.zeros((2, 2, length + 1, size, HIDDEN), np.float32)
    enter, keep, show, new = np.split(gates, 4, axis=-1)
    for at in range(length):
        step = gates[:, at]
        step += states[:, at] @ weights["recurrent"]
        step[..., : 3 * HIDDEN] = 0.5 + 0.5 * np.tanh(0.5 * step[..., : 3 * HIDDEN])  # the logistic function
        new[:, at] = np.tanh(new[:, at])
        cells[:, at + 1] = keep[:, at] * cells[:, at] + enter[:, at] * new[:, at]
        states[:, at + 1] = show[:, at] * np.tanh(cells[:, at + 1])

    def backward(d_output: Array) -> tuple[Array, Weights]:
        d_output = d_output.swapaxes(0, 1)
        d_states = np.stack([d_output[..., :HIDDEN], d_output[::-1, :, HIDDEN:]])
        shown = np.tanh(cells[:, 1:])
        through = show * (1 - shown**2)
        slopes = (
            new * enter * (1 - enter),
            cells[:, :-1] * keep * (1 - keep),
            shown * show * (1 - show),
            enter * (1 - new**2),
        )
        d_gates, recurrent = np.concatenate(slopes, axis=-1), weights["recurrent"].swapaxes(1, 2).copy()
        d_state = d_cell = np.zeros((2, size, HIDDEN), np.float32)
        for at in reversed(range(length)):
            d_state = d_state + d_states[:, at]
            d_cell = d_cell + d_state * through[:, at]
            d_gates[:, at] *= np.concatenate([d_cell, d_cell, d_state, d_cell], axis=-1)
            d_state, d_cell = d_gates[:, at] @ recurrent, d_cell * keep[:, at]
        d_gates = d_gates.reshape(2, length * size, -1)
        d_inputs = (d_gates @ weights["input"].swapaxes(1, 2)).reshape(2, length, size, -1)
        return (d_inputs[0] + d_inputs[1, ::-1]).swapaxes(0, 1), {
            "input": inputs.swapaxes(1, 2) @ d_gates,
            "recurrent": states[:, :-1].reshape(2, length * size, -1).swapaxes(1, 2) @ d_gates,
            "gates": d_gates.sum(axis=1, keepdims=True),
        }

    return np.concatenate([states[0, 1:], states[1, :0:-1]], axis=-1).swapaxes(0, 1), backward


def _spans(weights: Weights, parts: Array, batch: Sequence[Numbered]) -> tuple[Array, Backward]:
    """A word has four parts: what it adds as a span's first, as its last, to its sum and to its mean."""
    size, length, _, slots = parts.shape
    first, last, word = np.ogrid[:length, :length, :length]
    inside, count = (first <= word) & (word <= last), np.maximum(last - first + 1, 1)
    shares = np.stack(np.broadcast_arrays(word == first, word == last, inside, inside / count), axis=-1)
    shares = shares.reshape(length**2, -1).astype(np.float32)
    lengths = np.eye(LONGEST, dtype=np.float32)[np.minimum(count, LONGEST).ravel() - 1]
    scores = shares @ parts.reshape(size, -1, slots) + lengths @ weights["lengths"]
    scores = scores.reshape(size, length, length, slots)
    *where, mark = stacked([each.span_marks for each in batch])
    np.add.at(scores, tuple(where), weights["span marks"][mark])
    scores[:, (last < first)[..., 0]] = IMPOSSIBLE

    def backward(d_scores: Array) -> tuple[Array, Weights]:
        d_marks, flat = np.zeros_like(weights["span marks"]), d_scores.reshape(size, -1, slots)
        np.add.at(d_marks, mark, d_scores[tuple(where)])
        return shares.T @ flat, {"lengths": lengths.T @ flat.sum(axis=0), "span marks": d_marks}

    return scores, backward


def span_chances(scores: Array) -> Array:
    """The chance of each of `span_scores`, by the forward-backward algorithm."""
    size, length = scores.shape[:2]
    best = scores.max(axis=-1)
    odds = np.exp(np.maximum(scores - best[..., None], _FLOOR))
    spans = best + np.log(odds.sum(axis=-1))
    before, after = np.zeros((2, size, length + 1), np.float32)
    for at, back in zip(range(length), reversed(range(length)), strict=True):
        ending = np.logaddexp.reduce(before[:, : at + 1] + spans[:, : at + 1, at], axis=1)
        starting = np.logaddexp.reduce(spans[:, back, back:] + after[:, back + 1 :], axis=1)
        before[:, at + 1] = np.logaddexp(before[:, at], ending)
        after[:, back] = np.logaddexp(after[:, back + 1], starting)
    around = before[:, :-1, None] + after[:, None, 1:] - before[:, -1, None, None]
    return odds * np.exp(np.maximum(around + best, _FLOOR))[..., None]
