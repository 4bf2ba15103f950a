"""Mends words that were run together, split or cut short: "flyto", "popu lation", "nepals", "abt"."""

from collections.abc import Callable, Container
from itertools import pairwise
from typing import NamedTuple

from assistant.english.tokens import tokenize
from assistant.english.words import FUNCTION_WORDS, common_words
from assistant.parser.tokens import Token
from kb.query.names import NameIndex

KNOWN = 5.0  # the fame from which a name may be one of the pieces
COMMON = 5  # and the frequency from which an ordinary word may
LONGEST = 24  # letters

# As people write on a phone. These are too short to be repaired as slips, and some are parts of names: "Angkor Wat".
_SHORTHAND = {
    **dict.fromkeys(("wat", "wht", "wut", "waht"), "what"),
    **dict.fromkeys(("wats", "whts", "wuts"), "what is"),
    **dict.fromkeys(("pls", "plz"), "please"),
    **{"hw": "how", "wen": "when", "wher": "where", "ther": "there", "abt": "about", "frm": "from", "teh": "the"},
    **{"ppl": "people", "nxt": "next", "btwn": "between", "mny": "many", "tho": "though", "rn": "right now"},
    "em": "them",
}
_UNITS = frozenset({"km", "kg", "cm", "mm", "ml", "lb", "lbs", "oz", "ft", "mph"})
_OPENERS = {"n": "and", "nd": "and", "wb": "what about", "hb": "how about"}
_CUT_SHORT = frozenset({*_SHORTHAND, *_OPENERS})


class Spacing(NamedTuple):
    vocabulary: Container[str]
    names: NameIndex
    is_a_slip: Callable[[str], bool]  # for a word of the grammars

    def mended(self, tokens: list[Token]) -> list[Token]:
        if not _CUT_SHORT.isdisjoint([token.word for token in tokens]):
            tokens = [each for at in range(len(tokens)) for each in self._spelt_out(tokens, at)]
        ordinary = common_words().frequencies
        strange = [token.word not in ordinary and self._is_strange(token.word) for token in tokens]
        if not any(strange):
            return tokens
        pairs = [f"{one.word} {other.word}" for one, other in pairwise(tokens)]
        for at in (at for at, pair in enumerate(pairs) if (strange[at] or strange[at + 1]) and self._fame(pair)):
            strange[at] = strange[at + 1] = False  # they make a name as they stand
        mended: list[Token] = []
        at = 0
        while at < len(tokens):
            token, after = tokens[at], tokens[at + 1] if at + 1 < len(tokens) else None
            if (
                after
                and not after.pause
                and (strange[at] or strange[at + 1])
                and self._is_whole(token.word + after.word)
            ):
                mended.append(token._replace(word=token.word + after.word, end=after.end))
                at += 1
            else:
                pieces = self._split(token.word) if strange[at] else [token.word]
                mended += [token._replace(word=word, pause=0 if n else token.pause) for n, word in enumerate(pieces)]
            at += 1
        return mended

    def _spelt_out(self, tokens: list[Token], at: int) -> list[Token]:
        token = tokens[at]
        meant = _SHORTHAND.get(token.word) or (_OPENERS.get(token.word) if not at and tokens[1:] else None)
        if not meant or any(
            self._fame(f"{one.word} {other.word}") for one, other in pairwise(tokens[max(0, at - 1) : at + 2])
        ):
            return [token]
        return [token._replace(word=word, pause=0 if n else token.pause) for n, word in enumerate(meant.split())]

    def _is_strange(self, word: str) -> bool:
        """Of a word that is not ordinary English."""
        return word.isalpha() and word not in self.vocabulary and len(word) <= LONGEST and self._fame(word) < KNOWN - 1

    def _is_whole(self, word: str) -> bool:
        return word.isalpha() and len(word) > 4 and (word in self.vocabulary or self._fame(word) >= KNOWN + 0.5)

    def _split(self, word: str) -> list[str]:
        """Not where one slip of spelling would explain it as well."""
        if word.endswith("s") and len(word) > 4 and self._fame(word[:-1]) >= KNOWN + 1:
            return [word[:-1], "'s"]
        if len(word) < 4 or self._fame(word):
            return [word]
        self.names.look_up([piece for cut in range(2, len(word) - 1) for piece in (word[:cut], word[cut:])])
        for cut in sorted(range(2, len(word) - 1), key=lambda cut: abs(len(word) - 2 * cut)):
            pieces = [token.word for piece in (word[:cut], word[cut:]) for token in tokenize(piece)]
            if all(map(self._is_a_piece, pieces)) and any(piece in self.vocabulary for piece in pieces):
                near = (name for name, _ in self.names.spellings(word, 1) if name != " ".join(pieces))
                return [word] if self.is_a_slip(word) or any(self._fame(name) >= KNOWN for name in near) else pieces
        return [word]

    def _is_a_piece(self, word: str) -> bool:
        frequency = common_words().frequencies.get(word, 0)
        if len(word) < 4:
            return (
                word in FUNCTION_WORDS | _UNITS
                or frequency >= COMMON
                or (word in self.vocabulary and frequency >= COMMON - 1)
            )
        return frequency >= COMMON or (word in self.vocabulary and frequency > 0) or self._fame(word) >= KNOWN + 0.5

    def _fame(self, word: str) -> float:
        bearers = self.names.look_up([word]).get(word, ())
        return max((thing.fame for thing, style in bearers if style != "foreign"), default=0.0)
