"""Splits a message into tokens. Case, accents and most punctuation make no difference to them."""

import re
from functools import lru_cache
from typing import NamedTuple

from kb.query.spelling import fold

_TOKEN = re.compile(
    r"""
      (?P<plain>[a-z]+(?=\s|$))   # most words, found before the rarer forms are tried
    | (?P<dotted>(?<![^\W\d_])(?:[^\W\d_]\.){1,3}[^\W\d_](?![^\W_])\.?)   # d.c., a.m., u.s.a
    | \d{4}-\d\d?-\d\d?(?!\d) | \d\d?(?P<gap>[-/.])\d\d?(?P=gap)(?:\d{4}|\d\d)(?!\d)  # whole dates
    | \d\d?:\d\d(?!\d)
    | \d+(?:st|nd|rd|th)\b
    | \d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)? | (?<![\w.])\.\d+
    | (?:km|mi|m)[2²](?!\w)
    | (?<=\d)[²³] | (?<=\d)!(?=\s*[-+*/^)=\u00d7÷\u2212]) | \|(?=[-\u2212\d]) | (?<=\d)\|
    | (?P<word>[^\W\d_]+(?:[\u0300-\u036f]+[^\W\d_]*|['\u2019][^\W\d_]+)*)
    | (?<![^\W\d_])- | -(?![^\W\d_]) | \*\* | [+*/^%$€£()\[\]{}=\u00d7÷√\u2212\u2013&<>]
    | (?P<pause>[,;:.?!\u2014])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SAME_SYMBOL = {
    "\u00d7": "*",
    "÷": "/",
    "\u2212": "-",
    "\u2013": "-",
    "**": "^",
    "&": "and",
    "!": "factorial",
    **dict.fromkeys("[{", "("),
    **dict.fromkeys("]}", ")"),
    "²": "squared",
    "³": "cubed",
}
_DRAWN_OUT = re.compile(r"(.)\1{2,}")  # "pleeeease"
_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_CONTRACTED_IS = frozenset({"what", "where", "who", "how", "that", "there", "it", "when", "here", "which", "he", "she"})
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "not") for verb in ("do", "does", "did", "is", "are", "was", "has", "have", "would")},
    **{f"{word}s": (word, "is") for word in ("what", "where", "that", "there", "how")},
    "cant": ("can", "not"),
    "cannot": ("can", "not"),
    "wont": ("will", "not"),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    "lets": ("let", "us"),
    "wanna": ("want", "to"),
    "gonna": ("going", "to"),
    "gotta": ("got", "to"),
}


class Token(NamedTuple):
    word: str  # folded
    start: int  # offsets into the message
    end: int
    pause: int  # what stands before it: 0 nothing, 1 a comma or the like, 2 the end of a sentence


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    pause = 0
    for match in _TOKEN.finditer(text):
        found = match[0]
        if match.lastgroup == "pause":
            pause = max(pause, 2 if found in ".?!" else 1)
            continue
        if match.lastgroup in ("plain", "word"):
            words = _split_contraction(found)
        else:
            words = (_SAME_SYMBOL.get(found) or fold(found.replace(".", "") if match["dotted"] else found),)
        for word in words:
            tokens.append(Token(word, match.start(), match.end(), pause))
            pause = 0
    return tokens


@lru_cache(maxsize=5_000)
def _split_contraction(word: str) -> tuple[str, ...]:
    if whole := _CONTRACTIONS.get(folded := fold(word)):
        return whole
    stem, _, clitic = word.lower().replace("\u2019", "'").rpartition("'")
    if stem and clitic == "s":
        return fold(stem), "is" if stem in _CONTRACTED_IS else "'s"
    if stem and clitic in _CLITICS:
        return fold(stem), _CLITICS[clitic]
    return (_DRAWN_OUT.sub(r"\1", folded) if len(folded) > 4 else folded,)


def quote(text: str, tokens: list[Token], start: int, end: int) -> str:
    """Those tokens as the user wrote them."""
    return text[tokens[start].start : tokens[end - 1].end]
