"""Territories: whose they are, and the borders that a country has through them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from assistant import (
    And,
    Answer,
    Answerer,
    Context,
    Count,
    Inquiry,
    Join,
    Not,
    Paraphraser,
    Record,
    Result,
    Set,
    Thing,
    Whether,
    conjuncts,
    either,
    listing,
    number_value,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from domains.geography.sets import all_of, containers_in, objects_of

TERRITORY = f.kind("territory")
_DIVISIONS = {"iso:CA": "provinces", "iso:AU": "states"}


class Holding(NamedTuple):
    territory: Thing
    sovereign: Thing

    def in_words(self, words: Paraphraser) -> str:
        return sentence(f"{words.phrase(self.territory)} is a territory of {words.phrase(self.sovereign)}")


class Settled(Record, Inquiry, frozen=True):
    """A question that a territory settles, which the country's own facts would get wrong."""

    question: Any
    territory: Thing
    sovereign: Thing

    def paraphrase(self, words: Paraphraser) -> str:
        return words.question(self.question)

    def answer(self, answerer: Answerer) -> Answer:
        words, question = answerer.words, self.question
        owned = f"a territory of {words.phrase(self.sovereign)}"
        territory = words.phrase(self.territory)
        if not isinstance(question, Whether) or not isinstance(question.members, Thing):
            answer = Answer(sentence(f"{territory} is {owned}"), [thing_value(self.sovereign)], focus=(self.sovereign,))
        elif isinstance(question.having, Join) and question.having.relation is f.BORDERS:
            answer = Answer(f"Yes, through {territory}, {owned}.", [{"boolean": True}])
        else:
            is_itself = question.members == self.territory
            text = f"{territory} is {owned}" if is_itself else f"{question.members.name} is in {territory}, {owned}"
            answer = Answer(f"Yes. {sentence(text)}", [{"boolean": True}])
        return replace(answer, sources=lambda: answerer.sources(f.DEPENDENCY, [self.territory]))


class Divisions(Record, Inquiry, frozen=True):
    """How many provinces or states a federation has, apart from the territories that are listed with them."""

    country: Thing

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the number of {_DIVISIONS[self.country.key]} in {words.phrase(self.country)}"

    def answer(self, answerer: Answerer) -> Answer:
        every = all_of(f.STATE, Join(f.IN, self.country))
        full, lesser = (
            len(answerer.evaluate(And(every.parts | {part})).rows)
            for part in (Not(f.FEDERAL_TERRITORY), f.FEDERAL_TERRITORY)
        )
        text = f"{self.country.name} has {full} {_DIVISIONS[self.country.key]} and {lesser} territories."
        return Answer(text, [number_value(full)], focus=(every,))


def restate(question: Any, context: Context) -> Any:
    if not isinstance(question, Whether):
        held = holding(place, context) if (place := _located(question)) else None
        return Settled(question, *held) if place and held and held.territory.name == place.name else question
    subject, having = question.members, question.having
    if not (isinstance(subject, Thing) and isinstance(having, Join) and isinstance(other := having.objects, Thing)):
        return question
    if having.relation is f.BORDERS and not context.evaluator.evaluate(question).scalar:
        held = _bordering(subject, other, context) or _bordering(other, subject, context)
        return Settled(question, *held) if held else question
    held = holding(subject, context) if having.relation in (f.IN, f.DEPENDENCY) else None
    return Settled(question, *held) if held and held.sovereign == other else question


def _bordering(sovereign: Thing, other: Thing, context: Context) -> Holding | None:
    """A territory of one country that borders the other, or one of the other's territories."""
    through = all_of(Join(f.DEPENDENCY, sovereign), Join(f.BORDERS, either(other, Join(f.DEPENDENCY, other))))
    found = context.evaluator.things(through) if other.kind in f.NATIONS else []
    return Holding(found[0], sovereign) if found else None


def remarks(question: Any, result: Result, words: Paraphraser, context: Context) -> Iterator[str]:
    if isinstance(question, Whether):
        place = question.members if question.having is f.COUNTRY else None
    else:
        place = _located(question, TERRITORY)
    if isinstance(place, Thing) and (held := holding(place, context)):
        yield held.in_words(words)
    parts = conjuncts(question.members if isinstance(question, Count) else question)
    border = next(iter(parts - {f.COUNTRY})) if len(parts) == 2 and f.COUNTRY in parts else None
    country = objects_of(border, f.BORDERS)
    if isinstance(country, Thing) and country.kind == "country":
        yield from _further_borders(country, words, context)


def divisions(members: Set) -> Divisions | None:
    countries = containers_in(members)
    if len(countries) == 1 and isinstance(country := countries[0], Thing) and country.key in _DIVISIONS:
        return Divisions(country) if conjuncts(members) == {f.STATE, Join(f.IN, country)} else None
    return None


def holding(place: Thing, context: Context) -> Holding | None:
    """The territory that a place is or lies in, and whose it is."""
    things = context.evaluator.things
    around = [place] if place.kind == "territory" else things(all_of(TERRITORY, Join(f.IN.inverse, place)))
    sovereigns = things(Join(f.DEPENDENCY.inverse, around[0])) if len(around) == 1 else []
    return Holding(around[0], sovereigns[0]) if sovereigns else None


def _located(question: Any, *kinds: object) -> Thing | None:
    """The place of which it is asked what country it is in."""
    parts = conjuncts(question)
    rest = [part for part in parts if part not in (kinds or (f.COUNTRY, TERRITORY))]
    if len(parts) == 2 and len(rest) == 1 and isinstance(join := rest[0], Join) and isinstance(join.objects, Thing):
        return join.objects if join.relation in (f.IN.inverse, f.DEPENDENCY.inverse) else None
    return None


def _further_borders(country: Thing, words: Paraphraser, context: Context) -> Iterator[str]:
    things, phrase = context.evaluator.things, words.phrase
    own = things(Join(f.DEPENDENCY, country))
    if beside := [it for it in things(all_of(TERRITORY, Join(f.BORDERS, country))) if it not in own]:
        owners = [holding(territory, context) for territory in beside]
        names = [
            f"{phrase(it)} ({held.sovereign.name})" if held else phrase(it)
            for it, held in zip(beside, owners, strict=True)
        ]
        yield f"It also borders {listing(names)}."
    for territory in own:
        abroad = [it for it in things(all_of(f.COUNTRY, Join(f.BORDERS, territory))) if it != country]
        if abroad:
            yield f"Through {phrase(territory)} it also borders {listing(map(phrase, abroad))}."
