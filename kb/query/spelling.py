"""How names are keyed in the index, exactly and by likely misspellings."""

import re
import unicodedata
from itertools import combinations

HEAD_LETTERS = 7  # of a key, from which its fragments are taken
FRAGMENT_LETTERS = HEAD_LETTERS - 2

_LETTERS_WITHOUT_BASE = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"})
_LETTERS_WITHOUT_BASE[0x131] = "i"  # Turkish dotless i
_SILENT_MARKS = re.compile("['`\u2018\u2019\u02bb\u02bc\u02be\u02bf\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_SHORT_FORMS = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "intl": "international"}


def fold(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    bare = _SILENT_MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return bare if bare.isascii() else bare.translate(_LETTERS_WITHOUT_BASE)


def name_key(name: str) -> str:
    """The one spelling under which "Saint-Étienne" and "st. etienne" meet."""
    if name.isascii() and name.isalpha():  # as most are
        return _SHORT_FORMS.get(word := name.lower(), word)
    words = _WORD.findall(fold(name.replace("&", " and ")))
    return " ".join(map(_SHORT_FORMS.get, words, words))


def index_key(name: str) -> str:
    return name_key(name).removeprefix("the ")


def fragments(key: str) -> set[str]:
    """The key's first letters with up to two left out. Keys within two edits of each other share one.

    Keys that share a longer fragment share a part of it too, so the longer ones are not needed.
    """
    head = key.replace(" ", "")[:HEAD_LETTERS]
    longest = min(len(head), FRAGMENT_LETTERS)
    found = set(map("".join, combinations(head, longest)))
    if 0 < len(head) < HEAD_LETTERS:
        found.update(map("".join, combinations(head, longest - 1)))
    return found
