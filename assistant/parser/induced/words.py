"""Words of any script: where they end if no space says so, and what a word has in common with others."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from assistant.parser.tokens import Token

A_NAME = "<name>"  # stands for any name in the features of its neighbours
WINDOW = 3  # words on each side
UNHEARD_OF = 12.0  # the cost of a letter that is part of no known word, in log units
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")  # by Unicode's names

Features = dict[str, float]


@cache
def is_unspaced(letter: str) -> bool:
    """Whether its script is written without spaces between words."""
    return unicodedata.name(letter, "").startswith(_UNSPACED)


def letters(word: str) -> list[str]:
    """Each with its marks. A run in a script that has spaces counts as one."""
    found: list[str] = []
    for each in word:
        if found and (unicodedata.category(each)[0] == "M" or not (is_unspaced(each) or is_unspaced(found[-1][0]))):
            found[-1] += each
        else:
            found.append(each)
    return found


def width(word: str) -> int:
    """Its length, where a sign for a whole syllable counts as much as the letters that would spell it."""
    return sum(3 if is_unspaced(each) and unicodedata.east_asian_width(each) == "W" else 1 for each in word)


class Segmenter:
    """Splits what is written without spaces into the likeliest known words."""

    def __init__(self, counts: Mapping[str, int], names: Iterable[str]) -> None:
        total = sum(counts.values()) + 1
        known = dict.fromkeys(names, 1) | dict(counts)
        self._costs = {word: math.log(total / count) for word, count in known.items() if any(map(is_unspaced, word))}
        self._longest = max(map(len, self._costs), default=1)

    def segmented(self, tokens: Sequence[Token]) -> list[Token]:
        found = []
        for token in tokens:
            is_as_typed, start = len(token.word) == token.end - token.start, token.start
            for at, word in enumerate(self.split(token.word)):
                place = (start, start := start + len(word)) if is_as_typed else (token.start, token.end)
                found.append(Token(word, *place, 0) if at else token._replace(word=word, end=place[1]))
        return found

    def split(self, run: str) -> list[str]:
        if run in self._costs or not any(map(is_unspaced, run)):
            return [run]
        units = letters(run)
        best: list[tuple[float, list[str]]] = [(0.0, [])]
        for end in range(1, len(units) + 1):
            words = {start: "".join(units[start:end]) for start in range(max(0, end - self._longest), end)}
            costs = {at: self._costs.get(word, UNHEARD_OF if at == end - 1 else math.inf) for at, word in words.items()}
            start = min(words, key=lambda at: best[at][0] + costs[at])
            best.append((best[start][0] + costs[start], [*best[start][1], words[start]]))
        joined: list[str] = []
        for word in best[-1][1]:  # unknown letters in a row are one unknown word
            is_more = joined and word not in self._costs and joined[-1] not in self._costs
            joined[-1:] = [joined[-1] + word] if is_more else [*joined[-1:], word]
        return joined


def grams(word: str) -> list[str]:
    """The stretches by which its inflections, compounds and misspellings are like it."""
    if word == A_NAME:
        return []
    sizes = (1, 2) if width(word) > len(word) else (3, 4, 5)
    edged = word if sizes[0] == 1 else f"^{word}$"
    return list(dict.fromkeys(edged[at : at + size] for size in sizes for at in range(len(edged) - size + 1)))


def stem(word: str) -> str:
    return word[: 1 if width(word) > len(word) else 5]


def ending(word: str) -> str:
    return word[-1 if width(word) > len(word) else -4 :]


def spelling(word: str, weight: float = 1.0) -> Features:
    own = grams(word)
    shared = {f"gram {gram}": weight / math.sqrt(len(own)) for gram in own}
    return {f"word {word}": weight, f"stem {stem(word)}": 0.7 * weight, **shared}


def surroundings(words: Sequence[str], start: int, end: int) -> Features:
    before, following = ["^", *words[:start]][::-1], [*words[end:], "$"]
    found = {f"near {stem(word)}": 0.3 for word in (*before[:WINDOW], *following[:WINDOW])}
    found |= {f"before {name}": value for name, value in spelling(following[0], 0.4).items()}
    return found | {f"behind {name}": value for name, value in spelling(before[0], 0.4).items()}


def of_a_word(words: Sequence[str], at: int) -> Features:
    before, word, following = ["^", *words, "$"][at : at + 3]
    pairs = {f"pair {stem(before)} [{stem(word)}]": 0.5, f"pair [{stem(word)}] {stem(following)}": 0.5}
    return {"a word": 1.0, **spelling(word), **surroundings(words, at, at + 1), **pairs}
