"""Finds and counts the people that a message names, as in "him, his wife, three children and the nanny".

Each word is given a letter for its kind, so that the ways to name somebody are short regular expressions.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from assistant import CARDINALS, FULL_STOP, WEEKDAYS, Token, common_words, words
from domains.travel.phrases.people_words import AGES, CALENDAR, COUNTED, ENSEMBLES, KIN, KIND_OF, PAIRS

_NUMBERS = {**CARDINALS, "both": 2, "couple": 2, "pair": 2, "dozen": 12}
_EVERYDAY = 5  # the frequency from which a word is no name
_DOER = re.compile(r"\w{2,}(er|or|ist|ant|ent|ian|ee|man|men)s?")  # of any trade: "joiners", "a florist"

# The ways to name somebody. `people_words.py` explains the letters.
_WAYS = {
    "grouped": r"[DN]W?YFN+[PZ]?",  # "two families of four"
    "total": r"D?N+[FW]U|UN[PZ]?|N+V?Z",  # "the three of us", "five people"
    "speaker": r"D?S|[IU]",
    # "two small children", "four of them", "my two"
    "counted": r"N?[DM]?N+V?(?:FE|(?:F?[DM])?[WAKXBO]{0,2}?(?:[OP]?[PTC]|O+|B(?![WAKXOP])|ZF?P))|MN(?![WAKX])",
    # "my sister's husband", "the twins", "him"
    "one": r"(?:(?:[DM]O|[KO])G|[DM])(?:[WAK]{0,3}O{1,2}|[WAK]{0,2}[TC])L*(?!G[OP])|[OTC]L*(?!G[OP])|H|WT",
    "each": r"J&[DN]W?[OPAB]",  # "each with a parent"
    "some": r"[DM]W?P",  # "the kids", who are not counted
    "guess": r"[DM]?N+W?X|M[WAK]{1,2}(?![XB])|DW?A|RK{1,2}|K{1,2}(?!G)|Q",  # "a florist", "Dr Rao"
    "vague": r"(?:D|N+)W?[WA](?![WXABOP])",  # "the vicar", but also "a map"
}
_UNSURE = ("guess", "vague")
_NAMING = re.compile("|".join(f"(?P<{way}>{pattern})" for way, pattern in _WAYS.items()))
# Where nothing but a name would stand: "me sam and jo", "sam and i".
_NAMES_IN_A_LIST = re.compile(r"(?<=S)[WXABK]*&[WXABK](?![WXABKOP])|(?<![NDMWXABK])[WXABK]+&(?=[SI])")
_BARE_NUMBER = re.compile("(?P<counted>N)")  # "me plus two"
_BY_AGE = re.compile(r"(?P<aged>[DM]?P[.WX]N+&N(?![OPZ]))")  # "the kids are 11, 8 and 4"
_NOT_GOING = words("visit visiting see seeing meet meeting miss lost left met from at")
_ELSEWHERE = re.compile(r" lives?\b|( is| are|\Ws| works?| studies) (in|at) (?!(too|now|as|for|so)\b)\w", re.IGNORECASE)
_OF_ONE = words("is has wants needs 's")
_BEFORE_A_LIST = words("for is be just and so but with add")
_BEFORE_AN_OBJECT = words("with have has had got to")


class People(NamedTuple):
    start: int
    end: int
    heads: int
    parts: int = 1
    has_the_speaker: bool = False
    is_counted: bool = False  # by a number
    are_relations: bool = False
    is_guessed: bool = False  # some of the words may well name no people
    are_more: bool = False  # they come on top of a party
    are_hosts: bool = False  # they are visited, or are somewhere else, and so do not travel


def number_at(tokens: Sequence[Token], at: int) -> int | None:
    """A small whole number, unless it is of a date or of some measure."""
    word = tokens[at].word
    number = int(word) if word.isdecimal() and len(word) < 3 else CARDINALS.get(word)
    if not number:
        return None
    after = [token.word for token in tokens[at + 1 : at + 3] if not tokens[at + 1].pause]
    after = after[1:] if after[:1] in (["more"], ["extra"], ["less"], ["fewer"]) else after
    is_of_a_date = at > 0 and not tokens[at].pause and tokens[at - 1].word in CALENDAR and word.isdecimal()
    is_of_a_date = is_of_a_date and tokens[at - 1].word.title() not in WEEKDAYS and not tokens[at - 2].word[0].isdigit()
    return None if is_of_a_date or not COUNTED.isdisjoint(after[:1]) else number


def groups(tokens: Sequence[Token], text: str) -> Iterator[People]:
    """Each list of people, whole. One that takes in some who are not counted, such as "the kids", is left out."""
    kinds, at = _kinds(tokens, text), 0
    while at < len(tokens):
        if not (named := _listed(tokens, kinds, at)):
            at += 1
            continue
        group, before = _together(tokens, named), tokens[at - 1].word if at and not tokens[at].pause else ""
        is_an_object = named[-1][0] == "I" and before in _BEFORE_AN_OBJECT  # "I stay with my aunt and I need a train"
        if is_an_object and len(named) > 1:
            group = _together(tokens, named[:-1])
        if all(each.lastgroup != "some" for each in named):
            is_elsewhere = not group.has_the_speaker and _ELSEWHERE.match(text, tokens[group.end - 1].end)
            yield group._replace(are_hosts=bool(before in _NOT_GOING or is_elsewhere))
        if _support(named) == 1 and (fewer := _as_far_as_is_plain(named)) and fewer != named:
            yield _together(tokens, fewer)  # "with my wife and a map"
        at = group.end


def _kinds(tokens: Sequence[Token], text: str) -> str:
    """A letter for each token."""
    kinds: list[str] = []
    for at, token in enumerate(tokens):
        word, before = token.word, tokens[at - 1].word if at and not token.pause else ""
        if pair := PAIRS.get(f"{before} {word}"):
            kinds[-1:] = pair
            if before in AGES and at > 1:
                kinds[-3] = "W"
            elif word == "dozen" and at > 1 and tokens[at - 2].word == "half":
                kinds[-3:] = "NNN"
        elif word == "both" or number_at(tokens, at):
            kinds.append("N")
        elif word == "coach" and before in ("a", "one", "1") and not {"P", "B"}.isdisjoint(kinds):
            kinds.append("O")  # beside the players it is no bus
        elif word == "we" and at + 1 < len(tokens) and not tokens[at + 1].pause and number_at(tokens, at + 1):
            kinds.append("U")
        elif word == "her" and (at + 1 == len(tokens) or tokens[at + 1].pause or tokens[at + 1].word == "and"):
            kinds.append("H")
        elif kind := KIND_OF.get(word):
            kinds.append(kind)
        elif not word.isalpha():
            kinds.append(".")
        elif text[token.start : token.start + len(word)].istitle() and not (kinds[-1:] == ["N"] and word[-1] == "s"):
            kinds.append("K")
        else:
            is_plural = word.endswith("s") and not word.endswith("ss")
            kinds.append(("AB" if _DOER.fullmatch(word) or word == "coaches" else "WX")[is_plural])
    _mark_names(tokens, kinds)
    return "".join(kinds)


def _mark_names(tokens: Sequence[Token], kinds: list[str]) -> None:
    """Those that only their neighbours show to be names."""
    for found in _NAMES_IN_A_LIST.finditer("".join(kinds)):
        for at in range(*found.span()):
            is_rare = common_words().frequencies.get(tokens[at].word, 0) < _EVERYDAY
            kinds[at] = "Q" if is_rare and kinds[at] in "WXAB" and not _is_a_participle(tokens[at].word) else kinds[at]
    for at in range(1, len(kinds)):  # "her sister Pat" is one person
        is_last = at + 1 == len(kinds) or tokens[at + 1].pause or kinds[at + 1] == "&" or tokens[at + 1].word == "is"
        if kinds[at - 1 : at + 1] == ["O", "K"] and is_last and not tokens[at].pause:
            kinds[at] = "L"


def _is_a_participle(word: str) -> bool:
    return word.endswith(("ing", "ed"))


def _named(tokens: Sequence[Token], kinds: str, start: int) -> re.Match[str] | None:
    end = next((at for at in range(start + 1, len(tokens)) if tokens[at].pause), len(tokens))
    if (aged := _BY_AGE.match(kinds, start)) and tokens[kinds.index("P", start) + 1].word in ("are", "aged", "ages"):
        return aged
    return _NAMING.match(kinds, start, end)


def _listed(tokens: Sequence[Token], kinds: str, start: int) -> list[re.Match[str]]:
    """Those who are named in a row. With no "and" before the last, it may begin another clause."""
    named, sure = [first] if (first := _named(tokens, kinds, start)) else [], 1
    while named and (at := (last := named[-1]).end()) < len(tokens) and tokens[at].pause < FULL_STOP:
        after = len(kinds) - len(kinds[at:].lstrip("&"))
        is_joined = at < after < len(tokens) and not tokens[after].pause
        more = _named(tokens, kinds, after)
        if more is None and is_joined and tokens[at].word in ("+", "plus") and last[0] == "S":
            more = _BARE_NUMBER.match(kinds, after)
        if more is None:
            break
        stands_alone = "total" in (last.lastgroup, more.lastgroup) or "I" in last[0] + more[0]
        if stands_alone and not is_joined:
            break
        is_a_name = last.lastgroup == "guess" and "N" not in last[0]
        if len(named) == 1 and is_a_name and not _opens_a_list(tokens, last, more, is_joined=is_joined):
            break
        named.append(more)
        ends_a_clause = more.end() == len(tokens) or tokens[more.end()].pause
        is_sure = more.lastgroup not in _UNSURE or (more[0] in ("K", "Q") and len(named) > 2)
        is_plain = last.lastgroup == more.lastgroup == "counted" or (ends_a_clause and is_sure)
        sure = len(named) if is_joined or is_plain else sure
    named = named[:sure]
    if not _support(named):
        named = _as_far_as_is_plain(named)
    if named and named[0].lastgroup == "each":
        return []
    speakers = [at for at, each in enumerate(named) if each.lastgroup == "speaker"]
    return named[: speakers[1]] if len(speakers) > 1 else named


def _support(named: Sequence[re.Match[str]]) -> int:
    """How many in a list are surely people, the speaker counting double. Without any, "the vicar" may be a thing."""
    return sum(2 if each.lastgroup == "speaker" else each.lastgroup not in _UNSURE for each in named)


def _as_far_as_is_plain(named: Sequence[re.Match[str]]) -> list[re.Match[str]]:
    return list(takewhile(lambda each: each.lastgroup != "vague", named))


def _opens_a_list(tokens: Sequence[Token], name: re.Match[str], after: re.Match[str], *, is_joined: bool) -> bool:
    """Whether a name is a person's, as in "Tom, Ann and me", and not as in "to Rome, me and my wife"."""
    opens_a_clause = not name.start() or tokens[name.start()].pause or tokens[name.start() - 1].word in _BEFORE_A_LIST
    if name.start() and tokens[name.start() - 1].word in ("is", "be") and after[0] == "S":
        return True
    is_alone = after.end() < len(tokens) and tokens[after.end()].word in _OF_ONE
    if is_alone or (is_joined and tokens[name.end()].pause):  # "Qantas, and my wife is coming"
        return False
    is_parted = tokens[after.start()].pause or name[0] == after[0] == "Q"
    return bool(opens_a_clause and (is_joined or (after.lastgroup == "guess" and is_parted)))


def _together(tokens: Sequence[Token], named: Sequence[re.Match[str]]) -> People:
    said = [[token.word for token in tokens[each.start() : each.end()]] for each in named]
    ways = {each.lastgroup for each in named}
    are_relations = any("M" in each[0] for each in named) or not any(map(KIN.isdisjoint, said))
    joins_us = said[0] == ["us"] and len(named) > 1
    heads: list[int] = []
    for each, its_words in zip(named, said, strict=True):
        count = each[0].count("N") if each.lastgroup == "aged" else _heads(each[0], its_words)
        heads.append(count * heads[-1] if each.lastgroup == "each" else count)
    return People(
        named[0].start(),
        named[-1].end(),
        sum(heads),
        len(named),
        has_the_speaker="speaker" in ways or any("U" in each[0] for each in named),
        is_counted=not ways.isdisjoint(("total", "counted", "grouped", "aged")),
        are_relations=are_relations and "total" not in ways,
        is_guessed=any(each.lastgroup in _UNSURE and each[0][0] != "R" for each in named),
        are_more=any("V" in each[0] for each in named) or said[0][0] == "another" or joins_us,
    )


def _heads(kinds: str, said: list[str]) -> int:
    if "Y" in kinds:
        at = kinds.index("Y")
        return _heads(kinds[:at], said[:at]) * _heads(kinds[at + 1 :], said[at + 1 :])
    if said[-1] in ENSEMBLES:
        return ENSEMBLES[said[-1]]
    if "half a dozen" in " ".join(said):
        return 6
    counts = [word for kind, word in zip(kinds, said, strict=True) if kind == "N"]
    numbers = [_NUMBERS.get(word) or int(word) for word in counts if word in _NUMBERS or word.isdecimal()]
    if not numbers:
        return 2 if kinds[-1] in "TCU" else 1
    is_compound = len(numbers) == 2 and numbers[0] >= 20 > 2 * numbers[1] and counts[0].isalpha()  # "twenty two"
    return (sum(numbers) if is_compound else numbers[-1]) * (2 if kinds[-1] == "C" else 1)
