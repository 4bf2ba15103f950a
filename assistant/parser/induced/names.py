"""Finds a message's names and numbers: as the data spells them, as examples did, or nearly so."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from msgspec import Struct

from assistant.parser.induced.words import width
from kb.query.edits import spelt_like
from kb.query.names import NameIndex
from kb.query.spelling import index_key
from kb.query.things import Thing

MAX_WORDS = 5  # of a name
MAX_ENDING = 7  # letters that inflect one, or make a compound of it
SHORTEST_STEM = 4
MAX_GAP = 2  # words between a name and that of the place that it is in
EXACT, NEAR, CODE, QUALIFIED = "exact", "near", "code", "qualified"
_PLAIN = ("primary", "alias", "short")  # the styles of name that can stand alone


class Mention(NamedTuple):
    start: int
    end: int
    how: str
    things: tuple[Thing, ...] = ()  # the most famous first
    number: float | None = None


class Names(Struct, frozen=True):
    index: NameIndex
    aliases: Mapping[str, Sequence[str]]  # from a name without its spaces to keys of the index, or to figures
    ordinary: Container[str]  # words that are known to be something else, and so are no misspelt names

    def exact(self, words: Sequence[str]) -> list[Mention]:
        """With the codes, such as a state's, that only qualify another name."""
        self.index.look_up([index_key(" ".join(words[start:end])) for start, end in _runs(words)])  # in one query
        return [each for start, end in _runs(words) for each in self._exact(words, start, end)]

    def mentions(self, words: Sequence[str]) -> list[Mention]:
        found = self.exact(words)
        exact = [each for each in found if each.how == EXACT]
        for start, end in _runs(words):
            is_settled = any(each.start <= start and end <= each.end for each in exact)
            if not is_settled and end - start <= 3 and not all(word in self.ordinary for word in words[start:end]):
                found += self._near(words, start, end, exact)
        found += _qualified(found)
        return [each for each in found if each.how != CODE]

    def _exact(self, words: Sequence[str], start: int, end: int) -> Iterator[Mention]:
        taught = self.aliases.get("".join(words[start:end]), ())
        for figure in (*taught, *words[start:end][: end - start == 1]):
            with suppress(ValueError):
                if figure[-1].isdigit():
                    number = float(figure.replace(",", ""))
                    yield Mention(start, end, EXACT, number=int(number) if number.is_integer() else number)
        key = index_key(" ".join(words[start:end]))
        if things := self._bearers(taught, [key]):
            yield Mention(start, end, EXACT, things)
        elif things := self._bearers([key]):
            yield Mention(start, end, CODE, things)

    def _near(self, words: Sequence[str], start: int, end: int, exact: list[Mention]) -> Iterator[Mention]:
        joined, key = "".join(words[start:end]), index_key(" ".join(words[start:end]))
        if any(start <= each.start and each.end <= end and each.things for each in exact):
            return  # a name with a word beside it is no other name
        cuts = [cut for cut in range(1, MAX_ENDING + 1) if cut < len(words[end - 1])]
        cuts = [cut for cut in cuts if width(joined[:-cut]) >= max(SHORTEST_STEM, cut)]
        edits = (len(joined) > 4) + (len(joined) > 7)
        alike = [joined[:-cut] for cut in cuts] + [name for name, _ in spelt_like(joined, list(self.aliases), edits)]
        keys = [key[:-cut] for cut in cuts] + [name for name, _ in (self.index.spellings(key, edits) if edits else ())]
        if things := self._bearers([each for name in alike for each in self.aliases.get(name, ())], keys):
            yield Mention(start, end, NEAR, things)

    def _bearers(self, taught: Sequence[str], typed: Sequence[str] = ()) -> tuple[Thing, ...]:
        found = self.index.look_up([*taught, *typed])
        things = (thing for key in found for thing, style in found[key] if key in taught or style in _PLAIN)
        return tuple(dict.fromkeys(things))


def _runs(words: Sequence[str]) -> list[tuple[int, int]]:
    return [(start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1)[:MAX_WORDS]]


def _qualified(mentions: list[Mention]) -> list[Mention]:
    """A name beside that of a place that one of its bearers is directly in, in either order."""
    found = []
    for name, place in permutations(mentions, 2):
        if name.how != CODE and 0 <= max(place.start - name.end, name.start - place.end) <= MAX_GAP * (
            place.how != CODE
        ):
            ids = {thing.id for thing in place.things}
            if inside := tuple(thing for thing in name.things if ids.intersection(thing.within[:-1])):
                found.append(Mention(min(name.start, place.start), max(name.end, place.end), QUALIFIED, inside))
    return found
