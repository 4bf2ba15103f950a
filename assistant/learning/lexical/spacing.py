"""Finds the words of examples that are written without spaces."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from assistant.parser.induced.names import SHORTEST_STEM
from assistant.parser.induced.words import Segmenter, is_unspaced, letters, width

WIDEST = 8  # of a word that is found
RUN_ON = 12  # the mean width from which runs of letters are phrases, not words
ROUNDS = 3


def segmenter_for(runs: Sequence[str], names: Collection[str]) -> Segmenter:
    """A word recurs, with various neighbours on both sides (Feng and others, 2004). Those that split best are kept."""
    unspaced = [run for run in runs if any(map(is_unspaced, run))]
    by_names = Segmenter({}, [name for name in names if width(name) >= SHORTEST_STEM])
    if sum(map(width, unspaced)) <= RUN_ON * len(unspaced):
        return Segmenter(Counter(part for run in runs for part in by_names.split(run)), names)
    between = [letters(part) for run in unspaced for part in by_names.split(run) if part not in names]
    counts, neighbours = Counter[str](), defaultdict[str, tuple[set[object], set[object]]](lambda: (set(), set()))
    for number, units in enumerate(between):
        for start, end in _stretches(units):
            counts[word := "".join(units[start:end])] += 1
            neighbours[word][0].add(units[start - 1] if start else number)
            neighbours[word][1].add(units[end] if end < len(units) else number)
    counts = Counter({word: count for word, count in counts.items() if min(map(len, neighbours[word])) > 1})
    for _ in range(ROUNDS):
        segmenter = Segmenter(counts, ())
        counts = Counter(word for units in between for word in segmenter.split("".join(units)))
    return Segmenter(counts, names)


def _stretches(units: Sequence[str]) -> Iterator[tuple[int, int]]:
    for start in range(len(units)):
        for end in range(start + 1, len(units) + 1):
            if width("".join(units[start:end])) > WIDEST:
                break
            yield start, end
