"""The English words in the names of tables and columns."""

import re
from functools import lru_cache

from assistant import common_words
from kb.query.spelling import fold

_PIECES = re.compile(r"[A-Z]+s?(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|[%#]")
_LONGEST_WORD = 15  # letters
_REMEMBERED = 10_000  # names or words
_SPELT_OUT = (
    "qty=quantity amt=amount num=number no=number nbr=number nr=number #=number cnt=count pct=percent %=percent "
    "avg=average desc=description descr=description addr=address dept=department emp=employee cust=customer "
    "prod=product mgr=manager acct=account cat=category dt=date yr=year nm=name cd=code tel=telephone stu=student "
    "txn=transaction fname=first+name lname=last+name dob=date+of+birth id=id max=maximum min=minimum "
    "zip=zip pos=position loc=location org=organization tbl= ref= "
)
_ABBREVIATIONS = {
    short: tuple(filter(None, long.split("+"))) for short, long in (pair.split("=") for pair in _SPELT_OUT.split())
}
_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman", "movies": "movie", "ids": "id"}


@lru_cache(_REMEMBERED)
def words_of(name: str) -> tuple[str, ...]:
    """From any casing: `unit_price`, `UnitPrice`, `UNITPRICE`."""
    pieces = [fold(piece) for piece in _PIECES.findall(name)]
    found = [word for piece in pieces for part in _parted(piece) for word in _ABBREVIATIONS.get(part, (part,))]
    return tuple(found or pieces or [name])


@lru_cache(_REMEMBERED)
def stems_of(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(singular, words))


def letters_and_digits(text: str) -> list[str]:
    """Its runs of either, in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", text.lower())


def marks_its_words(name: str) -> bool:
    return len(_PIECES.findall(name)) > 1 and not name[-1].isdigit()


def shown_words(name: str, *, are_marked: bool) -> tuple[str, ...]:
    """For people, who mind a wrong guess more than the reader does. `are_marked`: the database parts its words."""
    pieces = [fold(piece) for piece in _PIECES.findall(name)]
    if pieces[1:] and pieces[-1] == "min":  # minutes, as often as not
        return *shown_words(" ".join(pieces[:-1]), are_marked=are_marked), "min"
    if are_marked and pieces:
        return tuple(word for piece in pieces for word in _ABBREVIATIONS.get(piece, (piece,))) or tuple(pieces)
    return words_of(name)


@lru_cache(_REMEMBERED)
def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", "series", "species")):
        return word
    if word.endswith("ies") and word[:-1] not in common_words().frequencies:
        return f"{word[:-3]}y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "tuses", "puses")) else word[:-1]


@lru_cache(_REMEMBERED)
def _parted(letters: str) -> tuple[str, ...]:
    """Words that are run together, if all of them are common ones."""
    frequencies = common_words().frequencies
    if letters in _ABBREVIATIONS or singular(letters) in frequencies or not letters.isalpha():
        return (letters,)
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
    for end in range(2, len(letters) + 1):
        for start in range(max(0, end - _LONGEST_WORD), end - 1):
            word = letters[start:end]
            frequency = 5 if word in _ABBREVIATIONS else frequencies.get(singular(word), 0)
            is_long_enough = len(word) > 3 or (len(word) == 3 and frequency >= 5) or word in ("id", "no", "of")
            if start in best and frequency and is_long_enough:
                option = best[start][0] + 8 - frequency, (*best[start][1], word)
                best[end] = min(best.get(end, option), option)
    if len(letters) in best:
        return best[len(letters)][1]
    ending = next((each for each in ("name", "code", "date") if letters.endswith(each)), "")
    return (letters.removesuffix(ending), ending) if ending and ending != letters else (letters,)
