"""Splits a message into tokens. Case, accents and most punctuation make no difference to them."""

import re
from functools import lru_cache
from unicodedata import category, normalize

from assistant.parser.tokens import COMMA, FULL_STOP
from assistant.parser.tokens import Token as Token
from kb.query.spelling import fold

LINE_BREAK = "⏎"  # a token, so that no phrase runs on over it. One line of text holds a break as this sign

# Accents, and the vowels and tones of scripts such as Thai and Devanagari, are not letters to `re`.
_MARKS = "".join(mark for mark in map(chr, (*range(0x300, 0x1E00), 0x3099, 0x309A)) if category(mark)[0] == "M")
_TOKEN = re.compile(
    r"""
      (?P<spaced>(?<!\w)(?:p|(?<!in\ )(?<!to\ )(?<!is\ )a)\ m(?![\w'\u2019]))   # p.m., as dictation writes it
    | (?P<plain>[a-z]+(?=\s|$))   # most words, found before the rarer forms are tried
    | (?P<dotted>(?<![^\W\d_])(?:[^\W\d_]\.){1,3}[^\W\d_](?![^\W_])\.?)   # d.c., a.m., u.s.a
    | \d{1,3}(?:\.\d{3})+,\d+ | \d{1,3}(?:\.\d{3}){2,}(?!\d)   # 1.000,50
    | \d{4}-\d\d?-\d\d?(?!\d) | \d\d?(?P<gap>[-/.])\d\d?(?P=gap)(?:\d{4}|\d\d)(?!\d)  # whole dates
    | (?P<clock>\d\d?[:h]\d\d)(?::00)?(?!\d)
    | \d+(?:st|nd|rd|th)\b
    | (?:\d+(?:\.\d+)?|\.\d+)e[-+\u2212]?\d+(?!\w)
    | (?:\d{1,3}(?:[,'\u2019_]\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?!\d)(?:\.\d+)?   # 1,000 and 1'000 and 1,00,000
    | (?<!\d,)\d+,(?:\d\d?|(?!19|20)\d{4,})(?![\d:]|[,.]\d|st|nd|rd|th|[ap]m)   # a decimal comma
    | \d+(?:\.\d+)? | (?<![\w.])\.\d+
    | (?:km|mi|m)[2²](?!\w)
    | (?P<fraction>[¼-¾\u2150-\u215e]) | (?P<raised>(?<=[\d)])⁻?[⁰¹²³⁴-⁹]+)
    | (?<=\d)!(?=\s*[-+*/^)=\u00d7÷\u2212]) | (?P<bang>(?<=[\d)])!) | \|(?=[-\u2212\d]) | (?<=\d)\|
    | (?<=\d)['\u2019\u2032](?=\s?\d) | (?<=\d)["\u201d\u2033](?=\s+(?:in|to)\b) | (?<=\d):(?=\d) | (?<=\d\ ):(?=\ \d)
    | (?<=\d)\u2014(?=\d) | [π℃℉º]
    | (?P<word>[^\W\d_]+(?:[MARKS]+[^\W\d_]*|['\u2019][^\W\d_]+)*)
    | (?<![^\W\d_])- | -(?![^\W\d_]) | \*\* | [+*/^%$€£()\[\]{}=\u00d7÷√\u2212\u2013&<>]
    | [°±‰\u2044\u2200-\u22ff\u2715\u2716\u2795-\u2797\uff05-\uff0b\uff0d\uff0f]   # other signs of mathematics
    | (?:(?<=[\d)])|(?<=[\d)]\ ))[·•#@~\\_|](?=\ ?[\d(])
    | (?P<line>[\n\r\u2028⏎])
    | (?P<pause>[,;:.?!\u2014])
    """.replace("MARKS", _MARKS),
    re.VERBOSE | re.IGNORECASE,
)
_SAME_SYMBOL = {
    **dict.fromkeys("\u00d7·•\u2217\u2219\u22c5\u2715\u2716", "*"),
    **dict.fromkeys("÷\u2044\u2215\u2797", "/"),
    **dict.fromkeys("\u2212\u2013\u2014\u2796", "-"),
    **dict.fromkeys("'\u2019\u2032", "ft"),
    **dict.fromkeys('"\u201d\u2033', "inch"),
    "\u2795": "+",
    "π": "pi",
    "º": "°",
    "℃": "celsius",
    "℉": "fahrenheit",
    "**": "^",
    "&": "and",
    "!": "factorial",
    **dict.fromkeys("[{", "("),
    **dict.fromkeys("]}", ")"),
    "²": "squared",
    "³": "cubed",
}
_A_SUM = re.compile(r"[-+*/^\u00d7÷]\s*\(?\d|(?:^|is |'s )\d+!\s*[?=]|(?:what is|what'?s) \d+!", re.IGNORECASE)
_DRAWN_OUT = re.compile(r"(.)\1{2,}")  # "pleeeease"
_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_CONTRACTED_IS = frozenset({"what", "where", "who", "how", "that", "there", "it", "when", "here", "which", "he", "she"})
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "not") for verb in ("do", "does", "did", "is", "are", "was", "has", "have", "would")},
    **{f"{word}s": (word, "is") for word in ("what", "where", "that", "there", "how")},
    "cant": ("can", "not"),
    "cannot": ("can", "not"),
    "wont": ("will", "not"),
    "aint": ("is", "not"),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    "lets": ("let", "us"),
    "wanna": ("want", "to"),
    "gonna": ("going", "to"),
    "gotta": ("got", "to"),
}


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    pause = last_end = 0
    for match in _TOKEN.finditer(text):
        found, group, (start, end) = match[0], match.lastgroup, match.span()
        if group == "plain" or group == "word":
            words = _split_contraction(found)
        elif group == "pause" or (group == "bang" and not _A_SUM.search(text)):
            pause = max(pause, FULL_STOP if found in ".?!" else COMMA)
            continue
        elif group == "line":
            if tokens and tokens[-1].word != LINE_BREAK:
                tokens.append(Token(LINE_BREAK, start, last_end := end, FULL_STOP))
            pause = FULL_STOP if tokens else 0
            continue
        else:
            words = _signs(match)
        between, last_end = text[last_end:start] if tokens else "", end
        mark = "-" if between == "-" else ":" if between.strip() == ":" else ""
        for word in words:
            tokens.append(Token(word, start, end, pause, mark))
            pause, mark = 0, ""
    return tokens[:-1] if tokens and tokens[-1].word == LINE_BREAK else tokens


def _signs(match: re.Match[str]) -> tuple[str, ...]:
    """The words for figures and symbols, each in one spelling."""
    if match["bang"]:  # a factorial, or only an exclamation
        return ("!",)
    if same := _SAME_SYMBOL.get(found := match[0]):
        return (same,)
    if match["clock"]:
        return (match["clock"].lower().replace("h", ":"),)
    plain = normalize("NFKC", found).replace("\u2212", "-").replace("\u2044", "/")
    if match["fraction"]:
        return plain.partition("/")
    if match["raised"]:
        return ("^", "-", plain[1:]) if plain[0] == "-" else ("^", plain)
    if match["dotted"] or match["spaced"]:
        return (bare(found),)
    return (fold(re.sub("['\u2019_]", ",", plain)) if plain[0].isalnum() else plain,)


def bare(text: str) -> str:
    """Its letters and digits alone, folded, for comparing two spellings."""
    return "".join(filter(str.isalnum, fold(text)))


def on_one_line(text: str) -> str:
    """With single spaces, and the sign for each line break."""
    return f" {LINE_BREAK} ".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


@lru_cache(maxsize=1_000)
def _split_contraction(word: str) -> tuple[str, ...]:
    if whole := _CONTRACTIONS.get(folded := fold(word)):
        return whole
    stem, _, clitic = word.lower().replace("\u2019", "'").rpartition("'")
    if stem and clitic == "s":
        return fold(stem), "is" if stem in _CONTRACTED_IS else "'s"
    if stem and clitic in _CLITICS:
        return fold(stem), _CLITICS[clitic]
    return (_DRAWN_OUT.sub(r"\1", folded) if len(folded) > 4 else folded,)
