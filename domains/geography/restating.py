"""What someone who knows geography takes a question to mean, where that is not quite what it says."""

from typing import Any

from assistant import (
    And,
    Best,
    Compare,
    Contest,
    Context,
    Count,
    Difference,
    Each,
    Join,
    Not,
    Or,
    Profile,
    Set,
    Thing,
    Value,
    Whether,
    conjunction,
    conjuncts,
    either,
    fits,
    kinds_of,
    rewrite,
    substitute,
    walk,
)
from domains.geography import coherence, territories
from domains.geography import facts as f
from domains.geography.alike import NATIONAL
from domains.geography.compass import neighbours
from domains.geography.coverage import unknown_in
from domains.geography.evaluation import Evaluation
from domains.geography.nearness import among_themselves, too_many_to_rank
from domains.geography.sets import all_of, containers_in, country_of, country_round, members_of_group, objects_of
from domains.geography.spelling import LETTERS
from kb.world.globe import Place, places_among

LEADERS_COMPARED, MAX_RIVALS = 5, 40  # cities whose metropolitan areas are looked up
_OF_A_COUNTRY = (*NATIONAL, f.CURRENCY.inverse, f.LANGUAGE.inverse)


def restate(question: Any, context: Context) -> Any:
    if declined := unknown_in(question, context) or among_themselves(question) or too_many_to_rank(question, context):
        return declined
    question = _of_the_country(question, context)
    question = _of_the_twin(question, context)
    question = coherence.with_own_currency(question, context) if isinstance(question, Whether) else question
    question = _of_its_own_whole(question, context)
    question = _the_country_first(question, context)
    question = _round_an_enclave(question, context)
    question = _like_with_like(question, context)
    if isinstance(question, Profile) and isinstance(group := question.members, Place) and _is_a_list(group):
        return members_of_group(group)
    if isinstance(question, Count) and (divisions := territories.divisions(question.members)):
        return divisions
    return territories.restate(rewrite(question, _as_meant), context)


def _is_a_list(place: Place) -> bool:
    """ "The Baltic states" are several things, where "Scandinavia" is one."""
    return place.kind == "group" and place.name.endswith(("states", "countries", "Colonies", "Council"))


def _of_the_country(question: Any, context: Context) -> Any:
    """The plugs, money and calling code of a town are those of its country."""
    if isinstance(question, Join) and question.relation is f.LOCAL_LANGUAGE:
        country = country_of(question.objects, context)
        return Join(f.LANGUAGE, country) if country else question
    test = question.having if isinstance(question, Whether) else question
    topic = test.relation if isinstance(test, Join) else test.key if isinstance(test, Value | Compare) else None
    if isinstance(question, Value | Whether) and topic in _OF_A_COUNTRY:
        for place in question.members.parts if isinstance(question.members, Or) else [question.members]:
            if country := country_of(place, context):
                question = substitute(question, place, country)
    return question


def _of_the_twin(question: Any, context: Context) -> Any:
    """Where an island and a state share a name, "is it an island?" means the one, and "is it in X?" the other."""
    if not isinstance(question, Whether) or not isinstance(place := question.members, Place):
        return question
    having = question.having
    if having == f.kind("island") and place.kind in f.NATIONS | f.STATES:
        twins = all_of(having, Join(f.IN, place))
    elif place.kind == "island" and isinstance(having, Join) and fits(having.objects, f.NATIONS):
        twins = all_of(f.COUNTRY, Join(f.IN.inverse, place))
    else:
        return question
    return next((Whether(it, having) for it in context.evaluator.things(twins) if it.name == place.name), question)


def _of_its_own_whole(question: Any, context: Context) -> Any:
    """To ask whether a town is "the capital" is to ask of its own country or state."""
    if isinstance(question, Whether) and isinstance(town := question.members, Place) and town.kind in f.TOWNS:
        if isinstance(question.having, Not):
            return Whether(town, Not(_of_its_own_whole(Whether(town, question.having.part), context).having))
        if question.having == Join(f.CAPITAL, country_round(town)) and (country := country_of(town, context)):
            return Whether(town, Join(f.CAPITAL, country))
        owners: dict[Set, int | None] = {f.NATIONAL_CAPITAL: town.country, f.STATE_CAPITAL: town.state}
        if question.having is f.NATIONAL_CAPITAL and coherence.is_meant_of_its_state(town, context):
            owners[f.NATIONAL_CAPITAL] = town.state
        for whole in context.names.wholes(town) if question.having in owners else ():
            if whole.id == owners[question.having] and context.evaluator.things(capital := Join(f.CAPITAL, whole)):
                return Whether(town, capital)
    return question


def _the_country_first(question: Any, context: Context) -> Any:
    """With no noun, a town is the capital of its country and not of its district, and countries border countries."""
    if not isinstance(question, Join) or not isinstance(place := question.objects, Thing):
        return question
    if question.relation is f.BORDERS and place.kind in f.NATIONS | f.STATES:
        return neighbours(place)
    countries = all_of(f.COUNTRY, question)
    return countries if question.relation is f.CAPITAL.inverse and context.evaluator.things(countries) else question


def _round_an_enclave(question: Any, context: Context) -> Any:
    """The country that Lesotho is in is its only neighbour."""
    place = next((node for node in walk(question) if isinstance(node, Thing)), None)
    if place is None or place.kind != "country" or question != country_round(place):
        return question
    things, around = context.evaluator.things, all_of(f.COUNTRY, Join(f.BORDERS, place))
    return around if len(things(around)) == 1 and things(all_of(place, f.LANDLOCKED)) else question


def _like_with_like(question: Any, context: Context) -> Any:
    """Cities of different countries are compared by their metropolitan areas, where those are held for all."""
    rivals = _rivals_in_population(question)
    if rivals is None or kinds_of(rivals) != f.CITY.kinds or "measure:metro_population" not in context.kb.coverage:
        return question
    if any(isinstance(node, Each) for node in walk(rivals)):
        return question
    found = Evaluation(context).evaluate(Value(f.METRO_POPULATION, rivals), MAX_RIVALS)
    countries = {place.country for place in places_among(row.thing for row in found.rows)}
    is_abroad = len(countries) > 1 or (isinstance(rivals, Best) and rivals.members == f.CITY)
    if found.cut or not is_abroad or any(row.figure is None for row in found.rows):
        return question
    return substitute(question, f.POPULATION, f.METRO_POPULATION)


def _rivals_in_population(question: Any) -> Set | None:
    """The places that are compared by it. Of a ranking, those near the top."""
    if isinstance(question, Difference) and question.key is f.POPULATION:
        return either(question.one, question.other)
    if isinstance(question, Whether) and isinstance(test := question.having, Compare) and test.key is f.POPULATION:
        return either(question.members, test.bound.members) if isinstance(test.bound, Value) else None
    best = question.best if isinstance(question, Contest) else question
    best = question.having if isinstance(question, Whether) else best
    if not isinstance(best, Best) or best.key is not f.POPULATION:
        return None
    if best.highest and f.CITY in conjuncts(best.members):
        return Best(best.members, f.POPULATION, True, 1, max(best.rank + best.count, LEADERS_COMPARED))
    return best.members if isinstance(best.members, Or) else None


def _as_meant(node: Any) -> Any:
    if isinstance(node, Whether) and node.having is f.COUNTRY and isinstance(node.members, Place):
        return Whether(node.members, f.NATION) if node.members.key.startswith("iso:GB-") else None
    if not isinstance(node, And):
        return None
    if any(isinstance(objects_of(part, f.CAPITAL), Thing) for part in node.parts):
        # "The capital of Peru, four letters" has one answer, and the clue does not carry over to the next country.
        clues = {part for part in node.parts if isinstance(part, Compare) and part.key is LETTERS}
        return conjunction(node.parts - clues) if clues else None
    states, wholes = node.parts & {f.US_STATE, f.STATE}, [it for it in containers_in(node) if isinstance(it, Place)]
    if states and any(it.kind == "group" and not it.country for it in wholes):
        return And(node.parts - states | {f.COUNTRY})  # the states of the EU are countries
    needless = {Join(f.IN, it) for it in wholes if it.key == f.UNITED_STATES and f.US_STATE in states}
    return conjunction(node.parts - needless) if needless else None
