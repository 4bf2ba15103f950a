"""Counts the people that some words name, as in "him, his wife, three children and the nanny"."""

from collections.abc import Sequence

from assistant import words

_SPEAKER = words("i me myself")
ONE = words(
    """
    wife husband hubby partner spouse friend girlfriend boyfriend gf bf fiance fiancee missus son daughter child kid
    baby toddler infant teenager boy girl eldest youngest mom mum mam mama mother dad father sister brother sis bro
    aunt auntie uncle cousin niece nephew grandson granddaughter grandchild grandma grandpa gran nan grandmother
    grandfather nanny carer colleague coworker boss manager assistant roommate roomie flatmate mate buddy neighbour
    neighbor half him nurse aide trainer teacher student client guest adult lad
    """
)
TWO = words("twins parents couple grandparents laws")
_NUMBERS = {
    word: at for at, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), 1)
}
_NOT_PEOPLE = words("year years yr yrs month months yo old am pm")


def head_counts(said: Sequence[str]) -> tuple[int, bool]:
    """How many besides the speaker, and whether the speaker is named among them."""
    count, is_counted = 0, False
    for at, word in enumerate(said):
        number = int(word) if word.isdecimal() and len(word) < 3 else _NUMBERS.get(word)
        if number and _NOT_PEOPLE.isdisjoint(said[at + 1 : at + 2]):
            count, is_counted = count + number, True
        elif word in ONE or word in TWO:
            count, is_counted = count + (0 if is_counted else 1 if word in ONE else 2), False
        elif word in ("and", "plus", "my", "our", "the"):
            is_counted = is_counted and said[at - 1] == "of"
    return count, not _SPEAKER.isdisjoint(said)
