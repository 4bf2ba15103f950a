"""Makes a knowledge base of Geobase, the Prolog facts about the United States behind the Geo880 questions.

The facts are taken as they stand, even where they are wrong about the world. As in Geo880, DC is one of 51 states, a
capital with no `city` fact is a `town`, interstates are of the kind `road`, and Texas is among the states that do not
border Texas. Nothing has coordinates.
"""

import ast
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kb.errors import KnowledgeBaseError
from kb.files import failures_explained
from kb.query.spelling import name_key
from kb.world.build.draft import Draft, Entry
from kb.world.build.writer import is_knowledge_base, write
from kb.world.imports.text import quoted

LARGEST_FILE_BYTES = 2_000_000  # Geobase has 37,000
KM2_PER_SQUARE_MILE = 2.589988110336
MAJOR_ABOVE = {"city": ("population", 150_000), "river": ("length", 750), "lake": ("area", 5_000)}
FAME = {"country": 8.0, "state": 6.5, "river": 5.5, "city": 5.0, "town": 5.0, "point": 4.5}
OTHER_FAME = 4.0
COUNTRY_ALIASES = ("us", "united states", "united states of america", "america")

# The arguments of each fact. Facts are loaded in this order, so that what they refer to is there.
SHAPES = {
    "country": ("name", "number", "number"),
    "state": ("name", "name", "name", "number", "number", "number", "name", "name", "name", "name"),
    "city": ("name", "name", "name", "number"),
    "border": ("name", "name", "list of names"),
    "highlow": ("name", "name", "name", "number", "name", "number"),
    "mountain": ("name", "name", "name", "number"),
    "river": ("name", "number", "list of names"),
    "lake": ("name", "number", "list of names"),
    "road": ("name", "list of names"),
}
_LONGEST_NAME = 200
_FACT = re.compile(r"(\w+)\((.*)\)\s*\.\s*(?:%.*)?")
_BLOCK_COMMENT = re.compile(r"/\*.*?(\*/|\Z)", re.DOTALL)


class _Fact(NamedTuple):
    line: int
    predicate: str
    arguments: list[Any]


def import_geobase(source: Path, target: Path) -> None:
    """Writes the knowledge base to `target`, which is replaced only if it is a knowledge base already."""
    with failures_explained(target):
        if target.exists() and not is_knowledge_base(target):
            raise KnowledgeBaseError(f"{target} is not a Whichway knowledge base, so it is left as it is")
    facts = sorted(_read(source), key=lambda fact: list(SHAPES).index(fact.predicate))
    for needed in ("country", "state"):
        if not any(fact.predicate == needed for fact in facts):
            raise KnowledgeBaseError(f"{source}: there is no {needed} fact, so this is not Geobase")
    geobase = _Geobase()
    for fact in facts:
        load: Callable[..., None] = getattr(geobase, fact.predicate)
        try:
            load(*fact.arguments)
        except ValueError as error:
            raise KnowledgeBaseError(f"{source}, line {fact.line}: {error}") from error
    # Geo880's answers count Texas among the states that do not border Texas, and among its neighbours' neighbours.
    write(geobase.finish(), target, {"title": "Geobase", "keeps_anchor": "yes"})


def _read(source: Path) -> Iterator[_Fact]:
    try:
        if source.stat().st_size > LARGEST_FILE_BYTES:
            raise KnowledgeBaseError(f"{source} is larger than the limit of {LARGEST_FILE_BYTES // 10**6} MB")
        text = source.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot read {source}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise KnowledgeBaseError(f"Cannot read {source}: it is not UTF-8 text") from error
    text = _BLOCK_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n") if comment[1] else "/*", text)
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if line and not line.startswith("%"):
            try:
                yield _Fact(number, *_parse(line))
            except ValueError as error:
                raise KnowledgeBaseError(f"{source}, line {number}: {error}") from error


def _parse(line: str) -> tuple[str, list[Any]]:
    fact = _FACT.fullmatch(line)
    if not fact:
        raise ValueError("expected one fact, such as city('texas','tx','austin',345496).")
    predicate = fact[1]
    if predicate not in SHAPES:
        raise ValueError(f"unknown fact {quoted(predicate)}; the known ones are {', '.join(SHAPES)}")
    try:
        arguments = list(ast.literal_eval(f"[{fact[2]}]"))  # quoted atoms, numbers and lists are Python's too
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError("the arguments must be quoted names, numbers and lists of names") from None
    if tuple(map(_shape, arguments)) != SHAPES[predicate]:
        raise ValueError(f"expected {predicate}({', '.join(SHAPES[predicate])})")
    return predicate, arguments


def _shape(value: object) -> str | None:
    if isinstance(value, str):
        return "name" if name_key(value) and value.isprintable() and len(value) <= _LONGEST_NAME else None
    if isinstance(value, int | float):
        return "number" if abs(value) < 1e15 else None
    if isinstance(value, list) and all(_shape(item) == "name" for item in value):
        return "list of names"
    return None


def _title(name: str) -> str:
    titled = re.sub(r"\b(Of|The)\b", lambda word: word[0].lower(), name.title())
    titled = re.sub(r"\bMc(\w)", lambda match: f"Mc{match[1].upper()}", titled)
    return titled[0].upper() + titled[1:]


class _Geobase:
    """One method for each kind of fact, taking its arguments."""

    usa: Entry

    def __init__(self) -> None:
        self.draft = Draft()
        self.source = self.draft.source("Geobase", "none stated", "1988")
        self.states: dict[str, Entry] = {}
        self.capitals: dict[str, str] = {}

    def country(self, name: str, population: float, area: float) -> None:
        self.usa = self.draft.add("iso:US", "country", name.upper(), self.source, FAME["country"])
        self.draft.name(self.usa, "alias", COUNTRY_ALIASES)
        self.draft.name(self.usa, "demonym", ["american", "americans"])
        self._measure(self.usa, population=population, area=area)

    def state(self, name: str, code: str, capital: str, population: float, area: float, order: float, *_: str) -> None:
        code = code.upper()
        state = self.draft.add(f"iso:US-{code}", "state", _title(name), self.source, FAME["state"])
        self.states[name], self.capitals[name] = state, capital
        self._place(state, [])
        self.draft.name(state, "code", [code])
        self.draft.name(state, "alias", [f"{name} state"])
        self.draft.text(state, "code", [code], self.source)
        self.draft.tag(state, "us_state")
        # The District of Columbia has order 0: it was never admitted.
        self._measure(state, population=population, area=area * KM2_PER_SQUARE_MILE, statehood=order or None)

    def city(self, state: str, _code: str, name: str, population: float) -> None:
        city = self._add_within(state, "city", name)
        self._measure(city, population=population)
        if name == state:
            self.draft.name(city, "alias", [f"{name} city"])

    def border(self, state: str, _code: str, neighbours: list[str]) -> None:
        self.draft.border(self._state(state), map(self._state, neighbours), self.source)

    def highlow(self, state: str, _code: str, high: str, high_m: float, low: str, low_m: float) -> None:
        for relation, name, elevation in (("highest_point", high, high_m), ("lowest_point", low, low_m)):
            point = self._add_within(state, "point", name)
            self._measure(point, elevation=elevation)
            self.draft.link(point, relation, [self._state(state)], self.source)

    def mountain(self, state: str, _code: str, name: str, elevation: float) -> None:
        mountain = self._add_within(state, "mountain", name, indexed_as=f"mount {name}")
        self.draft.name(mountain, "alias", [f"{name} mountain", f"{name} peak"])
        self._measure(mountain, elevation=elevation)

    def river(self, name: str, length: float, states: list[str]) -> None:
        river = self._add("river", name, states)
        self.draft.name(river, "alias", [f"{name} river", f"river {name}"])
        self._measure(river, length=length)

    def lake(self, name: str, area: float, states: list[str]) -> None:
        is_bare = not {"lake", "sea"} & set(name.split())
        lake = self._add("lake", name, states, indexed_as=f"lake {name}" if is_bare else "")
        self.draft.name(lake, "alias", [f"{name} lake"] if is_bare else [])
        self._measure(lake, area=area)

    def road(self, name: str, states: list[str]) -> None:
        if earlier_stretch := self.draft.entries.get(_key("road", name)):
            self._place(earlier_stretch, [*states, *(s for s in self.states if self._is_in(earlier_stretch, s))])
        else:
            road = self._add("road", name, states, indexed_as=f"interstate {name}")
            self.draft.name(road, "alias", [f"{word}{name}" for word in ("i", "i ", "highway ", "route ", "road ")])

    def finish(self) -> Draft:
        """Adds what follows from all the facts together."""
        draft = self.draft
        for state, name in self.capitals.items():
            capital = draft.entries.get(_key("city", name, state)) or self._add_within(state, "town", name)
            draft.link(capital, "capital", [self.states[state]], self.source)
            draft.tag(capital, "state_capital")
        for relation, extreme in (("highest_point", max), ("lowest_point", min)):
            if points := draft.links[relation]:
                winner = extreme(points, key=lambda point: draft.measures["elevation"][point][0])
                draft.link(winner, relation, [self.usa], self.source)
        for kind, (measure, threshold) in MAJOR_ABOVE.items():
            draft.tags["major"].update(it for it in draft.of_kind(kind) if (draft.value(it, measure) or 0) > threshold)
        return draft

    def _state(self, name: str) -> Entry:
        if name not in self.states:
            raise ValueError(f"there is no state fact for {quoted(name)}")
        return self.states[name]

    def _is_in(self, entry: Entry, state: str) -> bool:
        return self.states[state] in self.draft.linked(entry, "in")

    def _add(self, kind: str, name: str, states: list[str], indexed_as: str = "", key: str = "") -> Entry:
        fame = FAME.get(kind, OTHER_FAME)
        entry = self.draft.add(key or _key(kind, name), kind, _title(name), self.source, fame, indexed_as=indexed_as)
        self.draft.name(entry, "short", [name])  # matters only where the bare name is not the primary one
        self._place(entry, states)
        return entry

    def _add_within(self, state: str, kind: str, name: str, indexed_as: str = "") -> Entry:
        """A thing whose name may recur in other states."""
        entry = self._add(kind, name, [state], indexed_as, key=_key(kind, name, state))
        entry.region = self._state(state).name
        return entry

    def _place(self, entry: Entry, state_names: list[str]) -> None:
        states = [self._state(name) for name in dict.fromkeys(state_names)]
        entry.state, entry.country = states[0] if len(states) == 1 else None, self.usa
        self.draft.link(entry, "in", [*states, self.usa], self.source)

    def _measure(self, entry: Entry, **values: float | None) -> None:
        for measure, value in values.items():
            self.draft.measure(entry, measure, value, self.source)


def _key(kind: str, *names: str) -> str:
    return ":".join([kind, *(name_key(name).replace(" ", "-") for name in names)])
