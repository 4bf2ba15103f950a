"""Which words go with which pieces, by IBM model 1 in both directions. It proposes the lexicon's first entries."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

ROUNDS = 8
SLIGHT = 0.02
UNEXPLAINED = 0.5  # how many words, or pieces, the chance of having no partner counts as

Meant = TypeVar("Meant", bound=Hashable)


def associations(pairs: Sequence[tuple[Sequence[str], Sequence[Meant]]]) -> dict[tuple[str, Meant], float]:
    """For a word and a piece, the share of the word's uses in which it stands for that piece, less for a rare word.

    The two directions are trained to agree (Liang, Taskar and Klein, 2006), so that a rare word does not collect
    whatever is hard to explain.
    """
    uses = Counter(word for said, _ in pairs for word in said)
    words = {word: at for at, word in enumerate(uses)}
    pieces = {piece: at for at, piece in enumerate(dict.fromkeys(piece for _, meant in pairs for piece in meant))}
    cells, said_so_far, meant_so_far = [], 0, 0  # one for each word and piece of an example, with their places in all
    for said, meant in pairs:
        for one, said_word in enumerate(said, said_so_far):
            cells += [(words[said_word], pieces[each], one, other) for other, each in enumerate(meant, meant_so_far)]
        said_so_far, meant_so_far = said_so_far + len(said), meant_so_far + len(meant)
    if not cells:
        return {}
    word, piece, in_said, in_meant = np.array(cells).T
    entries, entry = np.unique(word * len(pieces) + piece, return_inverse=True)
    word_uses = np.array(list(uses.values()))
    piece_uses = np.bincount([pieces[each] for _, meant in pairs for each in meant])
    counts = np.bincount(entry).astype(float)
    for _ in range(ROUNDS):
        to_piece, to_word = counts[entry] / (word_uses[word] + 1), counts[entry] / (piece_uses[piece] + 1)
        to_piece /= np.bincount(in_meant, to_piece)[in_meant] + UNEXPLAINED * piece_uses[piece] / meant_so_far
        to_word /= np.bincount(in_said, to_word)[in_said] + UNEXPLAINED * word_uses[word] / said_so_far
        counts = np.bincount(entry, np.sqrt(to_piece * to_word))
    said_as, meant_as = list(words), list(pieces)
    shares = counts / (word_uses[entries // len(pieces)] + 1)
    found = zip(entries.tolist(), shares.tolist(), strict=True)
    return {
        (said_as[each // len(pieces)], meant_as[each % len(pieces)]): share for each, share in found if share > SLIGHT
    }
