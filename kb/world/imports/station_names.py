"""The keys under which a station is stored and looked up."""

import re
from collections.abc import Sequence

from kb.query.spelling import name_key

_STATION_WORDS = ("station", "terminal")
_SPELLINGS = """
    st street str, ave avenue av, rd road, blvd boulevard bd, dr drive, ln lane, sq square, pl place, ct court,
    pkwy parkway pky, hwy highway, ter terrace, ctr center centre cntr, jct junction jn jcn, hts heights, pk park,
    intl international, univ university, hosp hospital, hbf hauptbahnhof, bf bahnhof bhf, station stn sta,
    n north, s south, e east, w west, 1 first, 2 second, 3 third, 4 fourth, 5 fifth, 6 sixth, 7 seventh, 8 eighth,
    9 ninth, 10 tenth
    """
_SHORT_FORMS = {word: words.split()[0] for words in _SPELLINGS.split(",") for word in words.split()}
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
# "(QH)", "[12]", "#12", "- 1234", "- Stop B", "QLH", "B2"
_CODE = re.compile(r"\s*(\([^()]*\)|\[[^][]*\]|[-,:/#]?\s*(\b(?i:stop|stand|bay|platform) )?#?\b[A-Z\d][A-Z\d-]{0,7})$")


def short_key(key: str) -> str:
    """The one spelling under which "Canal Street" and "Canal St" meet."""
    return " ".join(_SHORT_FORMS.get(word, word) for word in _ORDINAL.sub("", key).split())


def search_keys(name: str, agencies: Sequence[str]) -> set[str]:
    """A station's keys: "Boston South Station Amtrak" is also "Boston South Station" and "South Station"."""
    keys = {name_key(name)}
    for bare in {name_key(re.sub(r"\([^()]*\)$", "", name)), name_key(without_code(name))}:
        for agency in agencies:
            bare = bare.removesuffix(f" {agency}")
        words = bare.split()
        if words and short_key(words[-1]) in _STATION_WORDS:
            keys |= {" ".join(words[start:]) for start in range(len(words) - 1)}
        elif words:
            keys.add(f"{bare} station")
        keys.add(bare)
    return (keys | set(map(short_key, keys))) - {""}


def without_code(name: str) -> str:
    """In a name that is all capitals, a last word is not taken for a code. Nor is the number of "Pier 39"."""
    code = _CODE.search(name)
    if code is None or (name.isupper() and code[0].strip().isalpha()):
        return name
    bare = name[: code.start()]
    return name if code[0].strip().isdecimal() and " " not in bare else bare
