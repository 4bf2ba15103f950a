"""How well the names of one question go together, which tells namesakes apart."""

import math
import re
from collections.abc import Iterator
from typing import Any

from assistant import GUESS, REMOTE, Context, Distance, Feature, Join, Thing, Whether, substitute, walk
from domains.geography import facts as f
from domains.places import places_named, straight_km
from kb.query.spelling import name_key
from kb.world.globe import Place

OUTSIDE, FEDERAL = "a claim that fits a namesake better", "a US town as the federal capital"
NOUN_AS_NAME = "a place measured from, named by the noun after 'another'"
PRIORS = {OUTSIDE: -4.0, FEDERAL: -3.0, NOUN_AS_NAME: -8.0}
_BEFORE_MONEY = r"\b(the|in|with|on|uses?|using|takes?|accepts?|have|has)"  # and no word for whose money it is


def features(question: Any, context: Context) -> Iterator[Feature]:
    things = list(dict.fromkeys(node for node in walk(question) if isinstance(node, Thing)))
    towns = [thing for thing in things if isinstance(thing, Place) and thing.kind in f.TOWNS]
    if len(towns) > 1:
        yield REMOTE, math.log10(1 + max(straight_km(one, other) for one in towns for other in towns))
    centres = (it.objects for it in walk(question) if isinstance(it, Distance) and isinstance(it.objects, Thing))
    if any(f"other {it.name}".lower() in context.text.lower() for it in centres):  # not Volcano, Hawaii
        yield from (NOUN_AS_NAME, GUESS)
    if not isinstance(question, Whether) or not isinstance(question.having, Join) or len(things) != 2:
        return
    subject, other = things
    is_local = other.kind in f.STATES or question.having.relation is f.CAPITAL
    if question.having.relation is f.CAPITAL and is_meant_of_its_state(subject, context) and other.kind == "country":
        yield FEDERAL
    elif "currency" in (subject.kind, other.kind):
        money, place = things if subject.kind == "currency" else things[::-1]
        if _own_namesake(money, place, context):
            yield OUTSIDE
    elif is_local and other.id not in subject.within and subject not in context.focus:
        namesakes = places_named(name_key(subject.name), context)
        if any(other.id in it.within and it.fame > subject.fame - 1 for it in namesakes):
            yield OUTSIDE


def with_own_currency(claim: Whether, context: Context) -> Whether:
    """Plain "francs", said of Switzerland, are Swiss ones, however many better known francs there are."""
    things = sorted({node for node in walk(claim) if isinstance(node, Thing)}, key=lambda it: it.kind != "currency")
    if len(things) != 2 or things[0].kind != "currency" or not (own := _own_namesake(things[0], things[1], context)):
        return claim
    is_plain = re.search(rf"{_BEFORE_MONEY} {_unit(own)}s?\b(?! sterling)", context.text, re.IGNORECASE)
    return substitute(claim, things[0], own) if is_plain else claim


def _own_namesake(money: Thing, place: Thing, context: Context) -> Thing | None:
    """The rupee, say, that the place uses instead of that one."""
    used = context.evaluator.things(Join(f.CURRENCY if place.kind in f.NATIONS else f.LOCAL_CURRENCY, place))
    return None if money in used else next((each for each in used if _unit(each) == _unit(money)), None)


def _unit(money: Thing) -> str:
    return money.name.lower().removesuffix(" sterling").split()[-1]


def is_meant_of_its_state(town: Thing, context: Context) -> bool:
    """ "The capital", said of an American town while the country itself has not come up."""
    country = next((it for it in context.names.wholes(town) if it.key == f.UNITED_STATES), None)
    return country is not None and len(town.within) == 2 and country not in context.focus and town.name != "Washington"
