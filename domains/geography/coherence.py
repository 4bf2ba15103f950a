"""How well the names of one question go together, which tells namesakes apart."""

import math
from collections.abc import Iterator
from typing import Any

from assistant import REMOTE, Context, Feature, Join, Thing, Whether, walk
from domains.geography import facts as f
from kb.world.globe import Place, km_between

INSIDE, ITS_MONEY, FEDERAL = "a claim of a place's own whole", "a claim of a place's own money", "a US town as capital"
PRIORS = {INSIDE: 2.5, ITS_MONEY: 3.0, FEDERAL: -3.0}


def features(question: Any, context: Context) -> Iterator[Feature]:
    things = list(dict.fromkeys(node for node in walk(question) if isinstance(node, Thing)))
    towns = [thing for thing in things if isinstance(thing, Place) and thing.kind in f.TOWNS]
    if len(towns) > 1:
        yield REMOTE, math.log10(1 + max(km_between(one, other) or 0.0 for one in towns for other in towns))
    if not isinstance(question, Whether) or not isinstance(question.having, Join) or len(things) != 2:
        return
    subject, other = things
    if question.having.relation is f.CAPITAL and is_meant_of_its_state(subject, context) and other.kind == "country":
        yield FEDERAL
    elif other.id in subject.within:
        yield INSIDE
    elif "currency" in (subject.kind, other.kind):
        money, place = things if subject.kind == "currency" else things[::-1]
        used = Join(f.CURRENCY if place.kind in f.NATIONS else f.LOCAL_CURRENCY, place)
        yield from [ITS_MONEY] * (money in context.evaluator.things(used))


def is_meant_of_its_state(town: Thing, context: Context) -> bool:
    """ "The capital", said of an American town while the country itself has not come up."""
    country = next((it for it in context.names.wholes(town) if it.key == "iso:US"), None)
    return country is not None and len(town.within) == 2 and country not in context.focus and town.name != "Washington"
