"""Finds the stored texts that a message's words may stand for."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from domains.database.index import MAX_LETTERS, WHOLE, key_of
from domains.database.naming import singular
from domains.database.schema import Column
from domains.database.survey import Place, Survey, place_of
from domains.database.variants import plain
from kb.query.store import QueryTooLarge

__all__ = ["Hit", "How", "Values", "key_of"]

LOOK_UP_SECONDS = 0.02  # a turn, for the values that the index lacks

How = Literal["exact", "plural", "misspelt", "part"]


class Hit(NamedTuple):
    column: Column
    value: str
    how: How
    rivals: int = 1  # the values of its column that fit as well


class Values:
    def __init__(self, survey: Survey, columns: Mapping[Place, Column]) -> None:
        self._survey, self._columns = survey, columns
        self._looked_up: dict[str, list[Hit]] = {}
        self._sought: set[str] = set()
        self._costly: set[Place] = set()

    def forget(self) -> None:
        """What was looked up may have changed."""
        self._sought, self._looked_up = set(), {}

    def find(self, phrase: str, *, may_be_misspelt: bool = False) -> list[Hit]:
        """In the index, and among what the last `look_up` found."""
        if not (key := key_of(phrase)):
            return []
        one, index = singular(key), self._survey.index
        hits = []
        if entries := index.entries(key, one, f"{key}s" if len(key) > 2 else ""):
            hits = [self._hit(at, text, "exact") for it, at, text, rivals in entries if it == key and rivals == WHOLE]
            hits += [self._hit(at, text, "plural") for it, at, text, rivals in entries if it != key and rivals == WHOLE]
            parts = [[each for each in entries if each[0] == wanted and each[3] != WHOLE] for wanted in (key, one)]
            hits += [self._hit(at, text, "part", rivals) for _, at, text, rivals in parts[0] or parts[1]]
        if key in self._looked_up:
            hits = [hit for hit in self._looked_up[key] if hit not in hits] + hits
        if may_be_misspelt and not hits and len(key) > 3 and not any(map(str.isdigit, key)):
            near = (entry for other in index.near(key, 1 + (len(key) > 7)) for entry in index.entries(other))
            hits = [self._hit(at, text, "misspelt") for _, at, text, rivals in near if rivals == WHOLE]
        return hits

    def look_up(self, phrases: Collection[str]) -> None:
        """Seeks a message's phrases in the database itself, in the columns that the index lacks, if that is quick."""
        fit = [phrase for phrase in phrases if len(phrase) <= MAX_LETTERS and phrase.isprintable()]
        cases = {case(phrase) for phrase in fit for case in (str, str.lower, str.upper, str.title, str.capitalize)}
        if cases <= self._sought:
            return
        self._sought, self._looked_up, survey = cases, {}, self._survey
        until = survey.store.clock() + LOOK_UP_SECONDS
        for place in [place for place in survey.unlisted() if place not in self._costly]:
            if (left := until - survey.store.clock()) <= 0:
                break
            try:
                for text in survey.holding(place, sorted(cases), until):
                    self._looked_up.setdefault(key_of(text), []).append(Hit(self._columns[place], text, "exact"))
            except QueryTooLarge:
                if left > LOOK_UP_SECONDS / 2:
                    self._costly.add(place)

    def spellings(self, column: Column, value: str) -> Sequence[str]:
        """The column's values that differ from it only in case or in spaces at the ends."""
        return self._stored_as(column, value) or [value]

    def lacks(self, column: Column, value: str) -> bool:
        """Whether it is known that the column has no such text. The index has only short ones, with letters."""
        return len(value) <= MAX_LETTERS and bool(key_of(value)) and not self._stored_as(column, value)

    def _stored_as(self, column: Column, value: str) -> list[str]:
        survey, place = self._survey, place_of(column)
        if column.type == "text" and place in self._columns and not survey.lists(place):
            alike = survey.spelt_like(place, value)
        else:
            alike = [text for _, at, text, _ in survey.index.entries(key_of(value)) if survey.places[at] == place]
        return [text for text in alike if plain(text) == plain(value)]

    def _hit(self, number: int, text: str, how: How, rivals: int = 1) -> Hit:
        return Hit(self._columns[self._survey.places[number]], text, how, rivals)
