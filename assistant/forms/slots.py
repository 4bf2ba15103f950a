"""A slot as it is declared, and what each type of slot takes: how a value is said, checked, shown and handed over."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, time
from typing import Any, NamedTuple

from assistant.domain import Context, thing_value
from assistant.english.annotators.days import Day, NoSuchDay, Tonight, format_day
from assistant.english.annotators.times import DUSK, HOUR, LAST_MINUTE, MIDNIGHT, Clock, Hours, format_time
from assistant.english.tokens import tokenize
from assistant.parser.chart import Item
from assistant.parser.language import Named
from assistant.parser.rules import GrammarError, place_of_call
from kb.query.catalog import Kind
from kb.query.things import Thing

_TYPES = (str, int, float, bool, date, time)


class Option(NamedTuple):
    """What a value that was said may come to."""

    value: Any
    fault: str = ""  # why the slot cannot take it


class Slot:
    """One thing that a form needs to know. docs/forms.md describes the arguments."""

    def __init__(
        self,
        name: str,
        type: type | Sequence[str] | Kind = str,
        question: str = "",
        *,
        said: str = "",
        needed: bool = True,
        check: Callable[[Any], str | None] | None = None,
    ) -> None:
        self.place = place_of_call()
        self.name, self.type, self.needed, self.check = name, type, needed, check
        self.noun = spaced(name)
        self.question = question or (f"With {self.noun}?" if type is bool else f"What {self.noun}?")
        if not isinstance(said, str):
            raise GrammarError(f"{self.place}: the slot {name} needs `said` in one text, with | between wordings.")
        self.said = [each.strip() for each in _alternatives(said) if each.strip()]
        self.choices = list(type) if isinstance(type, list | tuple) else []
        if mistake := self._mistake():
            raise GrammarError(f"{self.place}: the slot {name} {mistake}.")

    def _mistake(self) -> str:
        if not (self.type in _TYPES or self.choices or isinstance(self.type, Kind)):
            return "needs a type: str, int, float, bool, date, time, a list of choices or a kind of thing"
        if not all(isinstance(each, str) and all(map(tokenize, each.split("|"))) for each in self.choices):
            return "has a choice that is not words"
        wordings = [each for choice in self.choices for each in set(choice.lower().split("|"))]
        if shared := next((each for each in wordings if wordings.count(each) > 1), None):
            return f"has “{shared}” in two of its choices"
        if self.type is not bool and any(each.count("{}") != 1 for each in self.said):
            return "needs one {} for the value in each way that it is `said`"
        is_unfit = self.check and (not callable(self.check) or is_deferred(self.check))
        return "has a check that is not a plain function" if is_unfit else ""

    def takes(self, item: Item) -> Any:
        """An annotation's meaning, if it is of the slot's type."""
        meaning, category = item.meaning, item.category
        if isinstance(self.type, Kind):
            is_one = category == "$Name" and isinstance(meaning, Named) and meaning.best.kind in (self.type.kinds or ())
            return meaning.best if is_one else None
        if self.type is time and category == "$Hours":
            return meaning
        if self.type is time and category == "$Time":
            return Hours("at", meaning)
        wanted = "$Day" if self.type is date else "$Number" if self.type in (int, float) else None
        return meaning if category == wanted else None

    def options(self, said: Any, context: Context, *, is_tonight: bool = False) -> list[Option]:
        """Of several, only those that pass the check: "at 7" is in the evening where nothing is open at dawn."""
        options = [
            Option(value, fault or self._fault(value)) for value, fault in self._values(said, context, is_tonight)
        ]
        return [option for option in options if not option.fault] or options[:1]

    def _values(self, said: Any, context: Context, is_tonight: bool) -> Iterator[Option]:
        if isinstance(said, Day):
            try:
                for first, last, _ in said.days(context.now.date(), context.now.date()):
                    yield Option(first, "I need one day." if last and last != first else "")
            except NoSuchDay as error:
                yield Option(None, f"{error}.")
        elif isinstance(said, Hours) and not is_exact(said):
            yield Option(None, "I need the local time." if said.zone else "I need an exact time.")
        elif isinstance(said, Hours) and isinstance(said.first, Clock):
            for minutes, _ in said.first.readings(said.part or ((DUSK, LAST_MINUTE) if is_tonight else None)):
                yield Option(time(*divmod(minutes % MIDNIGHT, HOUR)).isoformat("minutes"))
        elif self.type is int:
            yield Option(int(said)) if said == int(said) else Option(said, "I need a whole number.")
        else:
            yield Option(float(said) if self.type is float else said)

    def _fault(self, value: Any) -> str:
        fault = self.check(self.argument(value)) if self.check else None
        if not isinstance(fault, str | None):
            raise GrammarError(f"{self.place}: the check of {self.name} must give a complaint in words, or None.")
        return fault or ""

    def argument(self, value: Any) -> Any:
        """As the domain's own functions take it."""
        return time.fromisoformat(value) if self.type is time else float(value) if self.type is float else value

    def json(self, value: Any) -> Any:
        return thing_value(value) if isinstance(value, Thing) else value.isoformat() if self.type is date else value

    def shown(self, value: Any, context: Context) -> str:
        """The value alone."""
        if self.type is time:
            return format_time(HOUR * (clock := self.argument(value)).hour + clock.minute, context.settings)
        if self.type is float:
            return f"{value:,}".removesuffix(".0")
        if self.type is date:
            return format_day(value)
        return value.full_name if isinstance(value, Thing) else f"“{value}”" if self.type is str else str(value)

    def phrase(self, value: Any, context: Context) -> str:
        """The value in the first way that it is said."""
        if self.type is bool:
            return f"{'with' if value else 'without'} {plainly(self.said[0]) if self.said else self.noun}"
        return (plainly(self.said[0]) if self.said else f"with {self.noun} {{}}").replace(
            "{}", self.shown(value, context)
        )


def spaced(name: str) -> str:
    """ "party size" for party_size or PartySize."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\s]+", " ", name).lower().strip()


def plainly(pattern: str) -> str:
    """One wording that a pattern accepts: the first of any alternatives, with nothing that is optional."""
    while (shorter := re.sub(r"\[[^\[\]()]*\]|\(([^\[\]()|]*)[^\[\]()]*\)", r"\1", pattern)) != pattern:
        pattern = shorter
    return " ".join(pattern.partition("|")[0].replace("*", "").split())


def is_deferred(function: object) -> bool:
    """Whether calling it would run none of its code."""
    tests = inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction
    return any(test(function) for test in tests)


def is_exact(hours: Hours) -> bool:
    return hours.bound in ("at", "around") and not hours.zone


def is_tonight(said: Any) -> bool:
    return isinstance(said, Tonight)


def _alternatives(pattern: str) -> Iterator[str]:
    """Those outside all brackets."""
    depth = start = 0
    for at, character in enumerate(pattern):
        depth += (character in "([") - (character in ")]")
        if character == "|" and not depth:
            yield pattern[start:at]
            start = at + 1
    yield pattern[start:]
