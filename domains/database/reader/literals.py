"""The values that could fill a slot, each with the words that it comes from and the signs that the network weighs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from dateutil.relativedelta import relativedelta

from assistant import Span, words
from domains.database import selection as s
from domains.database.index import key_of
from domains.database.naming import singular
from domains.database.reader.actions import Action, Given, Slot, slot_after
from domains.database.reader.mentions import LITTLE_WORDS, Mentions
from domains.database.reader.nodes import Nodes, holds_years
from domains.database.reader.vectors import LAST, directions
from domains.database.schema import Column

MAX_FREE_WORDS = 5  # of a text that is taken as typed
MAX_AGE = 200  # years
MAX_LIMIT = 10**9

_SIGNS = (
    "number ordinal count-word scaled in-range as-named implied-0 implied-1 implied-2 month weekday year period today "
    "to-come same-year exact plural misspelt part derived by-link rivals category cosine initials yes no female male "
    "free quoted capitals one-word many-words ragged singular earlier same-subject inside used"
)
SIGNS = {name: at for at, name in enumerate(_SIGNS.split())}

_COUNT_WORDS = {"once": 1, "single": 1, "twice": 2, "both": 2, "pair": 2, "couple": 2, "half": 0.5, "thrice": 3}
_OF_AGE = words("old older younger age aged")
_CODES = {
    "yes": words("y yes t true 1"),
    "no": words("n no f false 0"),
    "female": words("f female w woman women girl"),
    "male": words("m male man men boy"),
}
# A figure that is said in one unit may be stored in another of its row.
_UNITS = (
    {"millisecond ms": 0.001, "second sec": 1, "minute min": 60, "hour hr h": 3600},
    {"day": 1, "week": 7, "month": 30, "year": 365},
    {"month": 1, "year": 12},
    {"byte": 1, "kb kilobyte": 1024, "mb megabyte": 1024**2, "gb gigabyte": 1024**3},
    {"byte": 1, "kb kilobyte": 1e3, "mb megabyte": 1e6, "gb gigabyte": 1e9},
    {"mm": 0.001, "cm": 0.01, "m metre meter": 1, "km kilometre kilometer": 1000},
    {"g gram": 1, "kg kilo kilogram": 1000, "tonne ton": 1e6},
    {"% percent": 1, "fraction": 100},
    {"cent pence": 1, "dollar euro pound": 100},
)


class Literal(NamedTuple):
    value: s.Literal
    first: int  # the places of its first and last words among the network's inputs
    last: int
    signs: dict[str, float]


class Candidates(NamedTuple):
    literals: list[Literal]
    places: Any  # each one's first and last
    signs: Any

    def signs_after(self, actions: Sequence[Action]) -> Any:
        signs, used = self.signs.copy(), [action.value for action in actions if isinstance(action, Given)]
        signs[:, SIGNS["used"]] = [each.value in used for each in self.literals] if used else 0
        return signs


class Literals:
    """`previous` holds the actions of the last question. They follow the words among the network's inputs."""

    def __init__(self, mentions: Mentions, vectors: Any, nodes: Nodes, previous: Sequence[Action]) -> None:
        self._mentions, self._vectors, self._nodes, self._previous = mentions, vectors, nodes, previous
        self._by_slot: dict[Slot, Candidates] = {}  # a cached method would leave a cycle behind at each message

    def fitting(self, slot: Slot) -> Candidates:
        if slot not in self._by_slot:
            self._by_slot[slot] = self._fitting(slot)
        return self._by_slot[slot]

    def _fitting(self, slot: Slot) -> Candidates:
        column = s.column_of(slot.subject)
        is_text = isinstance(slot.subject, s.Bucket) and slot.subject.part in ("month", "date")
        held = "text" if slot.operator in s.PATTERNS or is_text else column.type if column else "number"
        found = [*{"text": self._texts, "date": self._periods}.get(held, self._numbers)(slot, column)]
        for at, action in enumerate(self._previous):
            if isinstance(action, Given) and isinstance(action.value, {"text": str, "date": s.Period}.get(held, float)):
                place, was = len(self._mentions.words) + 1 + at, slot_after(self._previous[:at])
                is_same = was.subject == slot.subject
                if is_same or held != "text" or slot.operator in s.PATTERNS or self._holds(column, str(action.value)):
                    found.append(Literal(action.value, place, place, {"earlier": 1, "same-subject": is_same}))
        if slot.operator == "limit":
            found = [each for each in found if _may_be_a_limit(each.value)]
        signs = np.zeros((len(found), len(SIGNS)), dtype=np.float32)
        anchored = {(each.first, each.last) for each in found if "free" not in each.signs and "part" not in each.signs}
        for at, (_, first, last, own) in enumerate(found):
            signs[at, [SIGNS[name] for name in own]] = list(own.values())
            signs[at, SIGNS["inside"]] = any(a <= first and last <= b and b - a > last - first for a, b in anchored)
        return Candidates(found, np.array([each[1:3] for each in found], dtype=np.int64).reshape(-1, 2), signs)

    def _holds(self, column: Column | None, text: str) -> bool:
        return column is not None and any(hit.column is column for hit in self._mentions.values.find(text))

    def _periods(self, slot: Slot, column: Column | None) -> Iterator[Literal]:
        for span in self._mentions.figures:
            if span.category == "Period":
                signs = {str(name).replace(" ", "-"): 1.0 for name in ("period", *span.features)}
                yield Literal(span.meaning, span.start + 1, span.end, signs)
            elif span.category == "Number" and span.meaning in range(1, MAX_AGE) and self._is_an_age(span):
                day = self._mentions.today - relativedelta(years=int(span.meaning))
                yield Literal(s.Period(day, day), span.start + 1, span.end, {"period": 1})
        yield Literal(s.Period(self._mentions.today, self._mentions.today), 0, 0, {"today": 1})

    def _is_an_age(self, span: Span) -> bool:
        """It then stands for the day that long ago, as a date of birth."""
        said = self._mentions.stems
        unit = "".join(said[span.end : span.end + 1])
        return not _OF_AGE.isdisjoint(said) and unit not in ("day", "week", "month")

    def _numbers(self, slot: Slot, column: Column | None) -> Iterator[Literal]:
        mentions, part = self._mentions, slot.subject.part if isinstance(slot.subject, s.Bucket) else ""
        held = column.contents if column and not s.is_aggregated(slot.subject) else None

        def number(value: float, start: int, end: int, *signs: str) -> Literal:
            is_in_range = held and held.least is not None and held.most is not None and held.least <= value <= held.most
            return Literal(float(value), start + 1, end, dict.fromkeys((*signs, *["in-range"] * bool(is_in_range)), 1))

        for category, start, end, meaning, *_ in mentions.figures:
            if category == "Period":
                years = dict.fromkeys((meaning.first.year, meaning.last.year))  # "last year", "the 1990s"
                is_wanted = part == "year" or (column and (holds_years(column) or "year" in column.words))
                if is_wanted and (len(years) > 1 or mentions.words[start] != str(meaning.first.year)):
                    yield from (number(year, start, end, "year") for year in years)
            elif category != "Weekday" or part == "weekday":
                yield number(meaning, start, end, category.lower())
            if category == "Number":
                is_signed = start and mentions.words[start - 1] in ("-", "minus", "negative")
                yield from [number(-meaning, start - 1, end, "number")] * bool(is_signed)
                for factor, is_named in _factors(mentions.stems[end : end + 1], mentions.words[start:end], column):
                    yield number(round(meaning * factor, 9), start, end, "scaled", *["as-named"] * is_named)
        for at, word in enumerate(mentions.words):
            following = mentions.words[at + 1 : at + 2]
            if word in ("a", "an"):
                for factor, is_named in _factors(mentions.stems[at + 1 : at + 2], (), column):
                    yield number(factor, at, at + 1, "scaled", *["as-named"] * is_named)
            elif word in _COUNT_WORDS:
                yield number(_COUNT_WORDS[word], at, at + 1, "count-word")
            elif part == "hour" and following == ["pm"] and (hour := word.split(":")[0]).isdecimal():
                yield number(int(hour) % 12 + 12, at, at + 1, "scaled", "as-named")
        if slot.operator != "limit":
            yield from (number(value, -1, 0, f"implied-{value}") for value in range(3))
        if slot.operator == "number":
            yield number(100, -1, 0, "scaled")

    def _texts(self, slot: Slot, column: Column | None) -> Iterator[Literal]:
        mentions, taken = self._mentions, set[tuple[int, int]]()
        for start, end, hit, is_derived in mentions.stored if column else ():
            if hit.column is column or (column and _shares_values(hit.column, column) and hit.how != "part"):
                signs = {"derived" if is_derived else hit.how: 1.0, "by-link": hit.column is not column}
                is_typed = slot.operator in s.PATTERNS and hit.how == "part"
                if (start, end) not in taken or not is_typed:
                    value = self._part_of(hit.value, start, end) if is_typed else hit.value
                    yield Literal(value, start + 1, end, {**signs, "rivals": hit.rivals > 1, **self._looks(start, end)})
                taken |= {(start, end)} if is_typed or (hit.how == "exact" and not is_derived) else set()
        if column and column.type == "text" and column.contents.categories and slot.operator not in s.PATTERNS:
            yield from self._categories(column)
        for start, end in mentions.runs(MAX_FREE_WORDS):
            run = mentions.words[start:end]
            is_ragged = run[0] in LITTLE_WORDS or run[-1] in LITTLE_WORDS
            is_marked = (start, end) in mentions.quoted or mentions.is_capitalised(start)
            if (not is_ragged or len(run) == 1 or is_marked) and (start, end) not in taken:
                signs = {"free": 1.0, "ragged": is_ragged, **self._looks(start, end)}
                yield Literal(said := mentions.said(start, end), start + 1, end, signs)
                if slot.operator in s.PATTERNS and len(run) == 1 and mentions.stems[start] != run[0]:
                    yield Literal(singular(said.lower()), start + 1, end, {**signs, "singular": 1})

    def _part_of(self, value: str, start: int, end: int) -> str:
        said = self._mentions.said(start, end)
        return said if said.casefold() in value.casefold() else singular(said.lower())

    def _looks(self, start: int, end: int) -> dict[str, float]:
        is_capitalised = self._mentions.is_capitalised(start) and self._mentions.spelt[end - 1][:1].isupper()
        lengths = {"one-word": end - start == 1, "many-words": end - start > 2}
        return {"quoted": (start, end) in self._mentions.quoted, "capitals": is_capitalised, **lengths}

    def _categories(self, column: Column) -> Iterator[Literal]:
        """Each of a column's few values, at the word that is most like it."""
        said = self._mentions.words
        cosines = self._nodes.category_directions(column) @ directions(self._vectors[1:, LAST]).T
        for text, row in zip(column.contents.categories, cosines, strict=True):
            key, at = key_of(text), int(row.argmax())
            signs: dict[str, float] = {"category": 1, **{name: 1 for name, codes in _CODES.items() if key in codes}}
            short = [each for each in range(len(said)) if 0 < len(key) < 5 and _abbreviates(key, said[each : each + 4])]
            at = max(short, key=row.__getitem__, default=at)
            place = at + 1 if short or row[at] else 0
            yield Literal(text, place, place, {**signs, "cosine": 2 * float(row[at]), "initials": bool(short)})


def _may_be_a_limit(value: s.Literal) -> bool:
    return isinstance(value, float) and value.is_integer() and 0 < value < MAX_LIMIT


def _abbreviates(key: str, run: Sequence[str]) -> bool:
    first = run[0]
    is_clipped = first.startswith(key) or (len(key) == 2 and first[0] == key[0] and key[1] in first[1:])
    return first not in LITTLE_WORDS and (is_clipped or "".join(word[0] for word in run).startswith(key))


def _shares_values(one: Column, other: Column) -> bool:
    return (one.link.referred if one.link else one) is (other.link.referred if other.link else other)


def _factors(after: Sequence[str], said: Sequence[str], column: Column | None) -> Iterator[tuple[float, bool]]:
    """By which a number may be scaled to the column's unit, each with whether the column's name gives that unit."""
    named = set(map(singular, column.words)) if column else set()
    for row in _UNITS:
        sizes = {unit: size for units, size in row.items() for unit in units.split()}
        if size := sizes.get("".join(after)):
            own = {sizes[unit] for unit in named & sizes.keys()}
            yield from ((size / other, bool(own)) for other in sorted(own or set(row.values())) if other != size)
    for word, size in (("thousand", 1e3), ("million", 1e6), ("billion", 1e9)):
        if word in said and len(said) > 1:
            yield 1 / size, bool(named & {word, word[0], "k" * (word == "thousand")})
