"""How far apart two spellings are. A swap of neighbouring letters is one edit.

rapidfuzz is imported at first use, since a message with no slip in it needs none of this.
"""

from collections.abc import Sequence


def edits_between(one: str, other: str) -> int:
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other)


def spelt_like(word: str, others: Sequence[str], edits: int) -> list[tuple[str, int]]:
    """The others within that many edits, each with its distance, the closest first and then in alphabetical order."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(word, others, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [(other, distance) for distance, other in sorted((int(distance), other) for other, distance, _ in found)]
