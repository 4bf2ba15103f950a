"""Makes an epoch's batches, varying each row so that the network leans on no one kind of evidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from domains.database.reader.actions import DECLINE, KEYWORDS
from domains.database.reader.linking import ALIKE, NEAR_NAME, NEAR_WORD, VALUE
from domains.database.reader.nodes import LOOKS
from domains.database.reader.view import UNKNOWN
from domains.database.training.rows import Row

BATCH = 64
POOL = 100  # batches whose rows are sorted by size together, so that little is padding
NODES, SHARES = (24, 40, 70, 130), (0.4, 0.35, 0.17, 0.08)  # the most in view, and how often
DECLINED = 0.03  # of rows that could be: the column that they name is taken out of view
NO_ENCODER = 0.06  # of rows, so that the network works without it too
NO_SPELLING = 0.08  # of rows: the links by spelling are hidden
WORD_DROPOUT = 0.08


class Batch(NamedTuple):
    inputs: dict[str, Any]
    steps: Any
    taken: Any
    right: Any  # among the keywords and then the nodes; -1 for a literal, and -2 past the end
    choices: Any  # the row and step of each choice among literals
    places: Any
    signs: Any
    is_offered: Any
    is_right: Any


def batches(rows: Sequence[Row], vocabulary: Mapping[str, int], random: Any = None) -> Iterator[Batch]:
    """With `random`, a NumPy generator, they are shuffled and varied."""
    order = random.permutation(len(rows)) if random else range(len(rows))
    for start in range(0, len(rows), BATCH * POOL):
        pool = [_varied(rows[at], random) if random else rows[at] for at in order[start : start + BATCH * POOL]]
        pool.sort(key=_size)
        starts = range(0, len(pool), BATCH)
        for at in random.permutation(starts) if random else starts:
            yield _batch(pool[at : at + BATCH], vocabulary, random)


def _size(row: Row) -> tuple[bool, int, int]:
    view = row.view
    return len(view.previous) > 1, len(view.chosen) // 8, len(view.stems) + len(row.right) + len(view.previous)


def _varied(row: Row, random: Any) -> Row:
    view, most = row.view, NODES[np.searchsorted(np.cumsum(SHARES), random.random() * sum(SHARES))]
    places = view.places()
    is_kept = np.ones(len(view.chosen), dtype=bool)
    if len(view.chosen) > most:
        tables = places[view.table[view.chosen]]
        rivalry = view.links[..., [ALIKE, VALUE, NEAR_NAME]].astype(np.float32).max(0).sum(1)
        rank = random.random(len(tables)) + 0.7 * random.random(len(tables))[tables] + 0.5 * rivalry
        rank[places[row.needed]] = np.inf
        is_kept[np.argsort(-rank)[max(len(row.needed), most * 7 // 8) :]] = False
        is_kept[tables[is_kept]] = True
    if row.telling and random.random() < DECLINED:
        is_kept[places[row.telling[random.integers(len(row.telling))]]] = False
        row = row._replace(
            steps=row.steps[:1], marked=np.full((1, 3), -1), right=np.array([KEYWORDS[DECLINE]]), choices=[]
        )
    return row if is_kept.all() else row._replace(view=view.among(np.flatnonzero(is_kept)))


def _batch(rows: Sequence[Row], vocabulary: Mapping[str, int], random: Any) -> Batch:
    arrays = [row.view.arrays(vocabulary) for row in rows]
    # The matrix library compiles a kernel for each shape, so sizes are rounded up to few.
    words, earlier, count = (max(len(each[name]) for each in arrays) for name in ("words", "keywords", "table"))
    earlier += -earlier % 6 * (earlier > 1)
    words += -words % 4
    count += -(words + earlier + count) % 8
    length = -(-max(len(row.right) for row in rows) // 4) * 4
    sizes: dict[str, tuple[int, ...]] = dict.fromkeys(arrays[0], (count,))
    sizes |= dict.fromkeys(("vectors", "words", "marks"), (words,))
    sizes |= {
        **dict.fromkeys(("keywords", "goals", "targets"), (earlier,)),
        "links": (words, count),
        "relations": (count, count),
    }
    inputs = {
        name: _padded([each[name] for each in arrays], -(name in ("targets", "table")), *size)
        for name, size in sizes.items()
    }
    steps, marked, right, choices, places = [], [], [], [], []
    for at, row in enumerate(rows):
        nodes = row.view.places()
        own = np.arange(len(row.view.vectors)), words + np.arange(len(row.view.previous)), words + earlier + nodes[:-1]
        moved = np.concatenate([*own, [-1]])
        steps.append(np.concatenate([row.steps[:, :2], moved[row.steps[:, 2:]]], 1))
        marked.append(moved[row.marked])
        right.append(np.concatenate([np.arange(len(KEYWORDS)), len(KEYWORDS) + nodes[:-1], [-1]])[row.right])
        choices += [(at, choice.step) for choice in row.choices]
        places += [moved[choice.places] for choice in row.choices]
    marks = _padded(marked, -1, length)
    width = words + earlier + count + 1  # the last place takes the marks of -1
    taken = torch.zeros(*marks.shape[:2], width).scatter_(2, marks % width, 1)
    taken = (taken.cumsum(1) - taken).clamp(max=1)[..., :-1]
    every = [choice for row in rows for choice in row.choices]
    if random:
        _hide(inputs)
    return Batch(
        inputs,
        _padded(steps, 0, length),
        taken,
        _padded(right, -2, length),
        torch.tensor(choices, dtype=torch.long).reshape(-1, 2),
        _padded(places, 0),
        _padded([choice.signs for choice in every], 0),
        _padded([np.ones_like(choice.is_right) for choice in every], 0),
        _padded([choice.is_right for choice in every], 0),
    )


def _hide(inputs: dict[str, Any]) -> None:
    draws = torch.rand(len(inputs["words"]))
    without, unspelt = draws < NO_ENCODER, draws > 1 - NO_SPELLING
    inputs["links"][without, ..., NEAR_WORD:] = 0
    inputs["traits"][without, :, -len(LOOKS) :] = 0
    inputs["links"][unspelt, ..., :VALUE] = 0
    for vectors, words in (("vectors", "words"), ("names", "spelling")):
        inputs[vectors][without[:, None] | (torch.rand(inputs[vectors].shape[:2]) < WORD_DROPOUT)] = 0
        inputs[words][(torch.rand(inputs[words].shape) < WORD_DROPOUT) & (inputs[words] > 0)] = UNKNOWN


def _padded(arrays: Sequence[Any], filler: int, *sizes: int) -> Any:
    if not arrays:
        return None
    shape = [*map(max, zip(*(each.shape for each in arrays), strict=True))]
    whole: Any = np.full((len(arrays), *sizes, *shape[len(sizes) :]), filler, arrays[0].dtype)
    for at, each in enumerate(arrays):
        whole[(at, *map(slice, each.shape))] = each
    return torch.from_numpy(whole)
