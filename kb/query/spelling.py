"""How names are keyed in the index, exactly and by likely misspellings."""

import re
import unicodedata
from itertools import combinations

FRAGMENT_LETTERS = 7

_LETTERS_WITHOUT_BASE = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"})
_LETTERS_WITHOUT_BASE[0x131] = "i"  # Turkish dotless i
_SILENT_MARKS = re.compile("['`\u2018\u2019\u02bb\u02bc\u02be\u02bf\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_SHORT_FORMS = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "intl": "international"}


def fold(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    return _SILENT_MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_LETTERS_WITHOUT_BASE)


def name_key(name: str) -> str:
    """The one spelling under which "Saint-Étienne" and "st. etienne" meet."""
    if name.isascii() and name.isalpha():  # as most are
        return _SHORT_FORMS.get(word := name.lower(), word)
    return " ".join([_SHORT_FORMS.get(each, each) for each in _WORD.findall(fold(name.replace("&", " and ")))])


def index_key(name: str) -> str:
    return name_key(name).removeprefix("the ")


def fragments(key: str) -> set[str]:
    """The key's first letters with up to two left out. Keys within two edits of each other share one."""
    head = key.replace(" ", "")[:FRAGMENT_LETTERS]
    once = combinations(head, len(head) - 1) if head else ()
    twice = combinations(head, len(head) - 2) if len(head) > 5 else ()
    return {head, *map("".join, once), *map("".join, twice)}
