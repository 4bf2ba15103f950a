"""Finds the stored texts that a message's words may stand for."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from assistant import FUNCTION_WORDS, MONTHS, WEEKDAYS, words
from domains.database.findings import Place, place_of
from domains.database.index import MAX_LETTERS, WHOLE, key_of
from domains.database.naming import letters_and_digits, singular
from domains.database.schema import Column
from domains.database.survey import Survey
from domains.database.symbols import Symbols
from domains.database.variants import plain
from kb.query.compiler import named
from kb.query.store import QueryTooLarge

LOOK_UP_SECONDS = 0.02  # a turn, for the values that the index lacks
MAX_REMEMBERED = 500  # searches for other spellings

# These put a question, whatever it is about.
ASKING = FUNCTION_WORDS | words(
    f"""
    not no never without except neither nor none many much more less fewer most least fewest top bottom best worst first
    last highest lowest largest smallest biggest greatest latest earliest newest oldest recent maximum minimum max min
    average avg mean total sum count number amount share percent percentage per plus minus times divided multiplied
    above below higher lower greater larger smaller since until during sort sorted order ordered rank ranked group
    grouped ascending descending alphabetical alphabetically different distinct unique contain containing start starting
    end ending missing empty null instead now remove drop filter add return display everything detail information row
    column record day week month quarter year daily weekly monthly quarterly yearly today yesterday weekday hour ago
    {" ".join(name.lower() for name in (*MONTHS, *WEEKDAYS))}
    """
)
_SMALL_NUMBERS = frozenset(map(str, range(101)))

How = Literal["exact", "plural", "misspelt", "part"]


class Hit(NamedTuple):
    column: Column
    value: str
    how: How
    rivals: int = 1  # the values of its column that fit as well


class Values:
    def __init__(self, survey: Survey, symbols: Symbols) -> None:
        self._survey, self._schema, self._columns = survey, symbols.schema, symbols.columns
        self._costly: set[Place] = set()
        self._spelt_like = lru_cache(MAX_REMEMBERED)(self._seek_spellings)
        self.forget()

    def forget(self) -> None:
        """Call it before each turn, as what was looked up may have changed."""
        self._looked_up: dict[str, list[Hit]] = {}
        self._sought: set[str] = set()

    def find(self, phrase: str, *, may_be_misspelt: bool = False) -> list[Hit]:
        """In the index, and among what `look_up` has found in this turn."""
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
        wanted, survey = set(filter(self._is_worth_seeking, phrases)), self._survey
        cases = {case(phrase) for phrase in wanted for case in (str, str.lower, str.upper, str.title, str.capitalize)}
        if not (cases := cases - self._sought):
            return
        self._sought |= cases
        until = survey.store.clock() + LOOK_UP_SECONDS
        for place in [place for place in survey.unlisted() if place not in self._costly]:
            if (left := until - survey.store.clock()) <= 0:
                break
            try:
                for text in self._distinct(place, self._text(place).in_(sorted(cases)), until):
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

    def _is_worth_seeking(self, phrase: str) -> bool:
        """Not if it only puts a question about the schema. "The Who" and "last orders" may still be names."""
        said = letters_and_digits(phrase)
        is_asking = all(it in ASKING or it in self._schema.stems or it in _SMALL_NUMBERS for it in map(singular, said))
        is_a_compound = len(said) > 1 and FUNCTION_WORDS.isdisjoint(said) and all(map(str.isalpha, said))
        has_capitals = phrase[1:] != phrase[1:].lower()
        return len(phrase) <= MAX_LETTERS and phrase.isprintable() and (is_a_compound or has_capitals or not is_asking)

    def _stored_as(self, column: Column, value: str) -> list[str]:
        survey, place = self._survey, place_of(column)
        if column.type == "text" and place in self._columns and not survey.lists(place):
            alike = self._spelt_like(place, value, survey.revision)
        else:
            alike = [text for _, at, text, _ in survey.index.entries(key_of(value)) if survey.places[at] == place]
        return [text for text in alike if plain(text) == plain(value)]

    def _seek_spellings(self, place: Place, text: str, _revision: int) -> list[str]:
        """The values that may differ from it only in case and spacing. `lower` may know only ASCII."""
        pattern = "".join(it if it.isascii() and it.isalnum() else "_" for it in text.strip().lower())
        is_alike = sa.func.lower(sa.func.trim(self._text(place))).like(pattern)
        return sorted(self._distinct(place, is_alike, self._survey.store.deadline()))

    def _distinct(self, place: Place, condition: Any, until: float) -> list[str]:
        found = self._survey.sampler(place[0]).select(self._text(place)).where(condition).distinct()
        return [str(text) for (text,) in self._survey.store.ask(found, until)]

    def _text(self, place: Place) -> Any:
        return sa.cast(named(place[1]), sa.Text) if self._survey[place].typed.converted else named(place[1])

    def _hit(self, number: int, text: str, how: How, rivals: int = 1) -> Hit:
        return Hit(self._columns[self._survey.places[number]], text, how, rivals)
