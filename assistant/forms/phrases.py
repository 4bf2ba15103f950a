"""The rules that a form's declaration comes to, and where the weights of their features start."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, time
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from assistant.english.annotators.times import merge_hours
from assistant.english.tokens import tokenize
from assistant.forms.slots import Slot
from assistant.parser.bag import Fill
from assistant.parser.rules import Noted, Place, Rule, rule

REQUEST, ASIDE = "(request)", "(aside)"  # what a phrase fills if it asks for the form, or says nothing
NOT = "not "  # before the name of a slot whose value a phrase rules out
UNNAMED_TEXT = "slots: text for no named slot"

PRIORS = {
    "slots: request": 9.0,
    "slots: by its marker": 2.0,
    "slots: by its name": 4.0,
    "slots: bare": 0.5,
    "slots: bare number": -1.5,
    "slots: bare number after a marker": -3.0,
    "slots: no exact time": -1.0,
    "slots: emptied": 3.0,
    "slots: asked for": 6.0,
    "slots: word of a marker": 0.4,
    "slots: aside": 0.3,
    "slots: ruled out": 2.0,
    **{f"slots skip: {name}": -0.1 for name in ("filler", "function")},
    **{f"slots skip: {name}": -1.2 for name in ("english", "content")},
    **{f"slots skip: {name}": -1.8 for name in ("unknown", "misspelt", "pronoun")},
    **{f"slots skip: {name}": -3.0 for name in ("number", "name")},
    "slots skip: negation": -10.0,
    "slots text: cut short": -4.0,
    "slots text: cut from its start": -5.0,
    "slots text: little word": -1.3,
    "slots text: little word at an end": -3.0,
    "slots text: figure": -4.0,
    "slots text: word of the form": -2.5,
    "slots text: pause": -2.5,
    "slots text: capitals end": -2.5,
    "slots text: question": -14.0,
    "slots text: only common words": -9.0,
    UNNAMED_TEXT: 0.5,
    "slots topic: in hand": 2.5,
    "slots topic: unfinished": 1.0,
    "slots topic: earlier": -6.0,
    "slots: an edit leaves out": -1.0,
    "slots: another domain takes every word": -13.0,
    "slots: tagger's odds": 1.0,
    "slots: tagger's request": 2.5,
    "slots: request that is like an edit": -3.0,
    "slots: tagger's edit": -0.5,
    "slots: tagger's span": 0.33,
}


class Said(NamedTuple):
    """A value as it was parsed, or None for one that is taken back, with the words that gave it."""

    value: Any
    words: str = ""


def key(form: str, slot: str) -> str:
    """A slot as the bag knows it. Its features are named so, and must not be another form's."""
    return f"{form} {slot}"


def category_of(number: int) -> str:
    """Of the values of a form's slot."""
    return f"Value{number}"


def form_rules(form: str, asked_by: str, slots: Sequence[Slot], place: Place) -> Iterator[Rule]:
    def phrase(pattern: str, slot: str, feature: str, value: Any = None, place: Place = place) -> Rule:
        meaning = partial(_filling, key(form, slot), feature, value)
        return replace(rule("Phrase", _in_tokens(pattern), meaning, name=f"{form} {slot}, {feature}"), place=place)

    if asked_by:
        yield from _request_rules(form, asked_by, slots, place)
    yield phrase(
        "(make|change|switch|move) (it|that) [to]|instead|rather|(how|what) about|called|named", ASIDE, "aside", True
    )
    for number, slot in enumerate(slots):
        value, own = f"${category_of(number)}", partial(phrase, slot=slot.name, place=slot.place)
        noun = " ".join(re.findall(r"[^\W_]+", slot.noun)) or "value"
        if slot.type in (date, time) and sum(each.type is slot.type for each in slots) == 1:
            noun = f"({noun}|{'day|date' if slot.type is date else 'time'})"
        if slot.type is bool:
            for pattern in slot.said or [noun]:
                yield own(f"[with] [a|an] ({pattern})", feature="by its marker", value=Said(True))
                yield own(f"(no|not|without) [a|an|the] ({_bare(pattern)})", feature="by its name", value=Said(False))
            continue
        for choice in slot.choices:
            pattern = "|".join(
                " ".join(token.word for token in tokenize(each) if token.word not in "()*")
                for each in choice.split("|")
            )
            meaning = Said(first := choice.partition("|")[0], first)
            yield replace(
                rule(category_of(number), pattern, partial(_same, meaning), name=f"{form} {first}"), place=slot.place
            )
        for pattern in slot.said:
            yield own(pattern.replace("{}", f" {value} "), feature="by its marker")
        yield own(f"[change|set|make] [the|my] {noun} [is|to|should be|will be] {value}", feature="by its name")
        yield own(
            f"(no|without|remove|drop|change|another|different) [a|the|my] {noun}", feature="emptied", value=Said(None)
        )
        yield own(value, feature="bare text" if slot.type is str else "bare")
        if slot.choices:
            yield own(f"{value} (one|ones)", feature="by its name")
        if slot.type is str:
            yield own(f"(make (it|that)|change (it|that) to) {value}", feature=UNNAMED_TEXT.removeprefix("slots: "))
        else:
            yield phrase(f"(not|instead of|rather than) [on|at|for|in] {value}", NOT + slot.name, "ruled out")


def _request_rules(form: str, asked_by: str, slots: Sequence[Slot], place: Place) -> Iterator[Rule]:
    """Choices may stand after an article, as "large" does in "hire a large van"."""

    def request(*qualifiers: Fill | None) -> Noted | None:
        meaning = ((key(form, REQUEST), True), *(each[0] for each in qualifiers if each))
        return Noted(meaning, ("slots: request",)) if len(dict(meaning)) == len(meaning) else None

    qualifiers = [
        rule("Qualifier", f"${category_of(number)}", partial(_filling, key(form, slot.name), "by its marker", None))
        for number, slot in enumerate(slots)
        if slot.choices
    ]
    room = " [$Qualifier [$Qualifier]]" * bool(qualifiers)
    pattern = re.sub(
        r"(?<![^\s(\[|])(?:(an?)|the|my)(?![^\s)\]|])",
        lambda article: f"({'(a|an|another)' if article[1] else article[0]}{room})",
        _in_tokens(asked_by),
    )
    yield from qualifiers
    yield replace(rule("Phrase", pattern, request, name=f"{form} {REQUEST}, request"), place=place)


def merged_times(one: Said, other: Said) -> Said | None:
    """As in "in the evening, at eight"."""
    hours = merge_hours(one.value, other.value) if one.value and other.value else None
    return Said(hours, f"{one.words} {other.words}") if hours else None


def _filling(slot: str, feature: str, given: Any, *parts: Any) -> Noted:
    meaning: Fill = ((slot, parts[0] if given is None else given),)
    return Noted(meaning, (f"slots: {feature}",))


def _same(meaning: Said) -> Said:
    return meaning


def _bare(pattern: str) -> str:
    return re.sub("^(an?|the) ", "", pattern)


def _in_tokens(pattern: str) -> str:
    """A declaration may have capitals, accents, hyphens and apostrophes, which a message's tokens have lost."""

    def spelt(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith("$V") else " ".join(token.word for token in tokenize(match[0]))

    return re.sub(r"[^\s()\[\]|*]+", spelt, pattern)
