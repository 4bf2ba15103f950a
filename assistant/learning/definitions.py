"""Definitions such as `"big cities" means "cities with over a million people"`, made into wordings."""

import re
from typing import NamedTuple

from assistant.english.tokens import Token, tokenize
from assistant.learning.induction import Inducer
from assistant.learning.wordings import DEFINED, Phrasebook, Wording, is_slot

MAX_SAID, MAX_MEANT = 8, 40  # words

_HINT = re.compile(r"mean|(?:short|stands|word|name) for", re.IGNORECASE)  # spares most runs the patterns below
_QUOTES = "\"“”'\u2018\u2019"
_QUOTED = rf"[{_QUOTES}](.+?)[{_QUOTES}]"
_MEANS = r"(?:means|is short for|stands for|is another (?:word|name) for)"
_DEFINITIONS = [
    rf"(?:by |when i say )?{_QUOTED},? (?:{_MEANS}|i mean) (?:{_QUOTED}|(.+?))[.!]?",
    rf"(?!(?:what|that|this|it|which|who|by|no|the)\b)(\S+(?: \S+){{0,2}}) {_MEANS} (?:{_QUOTED}|(.+?))[.!]?",
    rf"(?:by|when i say) (\S+(?: \S+){{0,3}}?),? i mean (?:{_QUOTED}|(.+?))[.!]?",
]


class Refusal(Exception):
    """The message says why a definition cannot be taken."""


class Definition(NamedTuple):
    said: str
    means: str


def definition_in(text: str) -> Definition | None:
    if not _HINT.search(text):
        return None
    plain = " ".join(text.split())
    match = next(filter(None, (re.fullmatch(pattern, plain, re.IGNORECASE) for pattern in _DEFINITIONS)), None)
    return Definition(match[1], match[2] or match[3]) if match else None


def wording_of(definition: Definition, inducer: Inducer, phrasebook: Phrasebook) -> Wording:
    """Words that were taught earlier are spelt out, so that no wording rests on another. Raises `Refusal`."""
    said, (means, _) = tokenize(definition.said), phrasebook.apply(tokenize(definition.means), inducer)
    if not said or not means or len(said) > MAX_SAID or len(means) > MAX_MEANT:
        raise Refusal(f"A definition gives up to {MAX_SAID} words a meaning of up to {MAX_MEANT}.")
    words = [means[at].word for at in sorted(inducer.unheard_of(means))]
    if unknown := next(filter(inducer.parser.lexicon.is_rare, words), None):
        raise Refusal(f"I don't know “{unknown}” either.")
    wording = _with_slots(said, means, inducer)
    if inducer.is_core(said, [part for part in wording.said if not is_slot(part)]):
        raise Refusal(f"“{definition.said}” already has a meaning that much else rests on, so I will keep it.")
    return wording.as_typed(*definition)


def _with_slots(said: list[Token], means: list[Token], inducer: Inducer) -> Wording:
    """A name, day or number that both sides share becomes a slot (Wang and others, 2017)."""
    left, right = (" ".join(token.word for token in side) for side in (said, means))
    longest_first = sorted(inducer.phrases(said).items(), key=lambda entry: entry[0][1] - entry[1])
    for number, ((category, start), end) in enumerate(longest_first, 1):
        words = [token.word for token in said[start:end]]
        shared = re.compile(rf"(?<!\S){re.escape(' '.join(words))}(?!\S)")
        is_ordinary = category == "$Name" and inducer.parser.lexicon.words.issuperset(words)
        if not is_ordinary and shared.search(left) and shared.search(right):
            left, right = shared.sub(f"{category}{number}", left, count=1), shared.sub(f"{category}{number}", right)
    return Wording(tuple(left.split()), tuple(right.split()), DEFINED)
