"""What someone who knows geography takes a question to mean, and what they would add to the answer."""

from collections.abc import Iterator, Sequence
from typing import Any

from assistant import (
    And,
    Best,
    Compare,
    Contest,
    Context,
    Count,
    Difference,
    Distance,
    Exist,
    Expert,
    Feature,
    Join,
    Not,
    Or,
    Paraphraser,
    Pieces,
    Profile,
    Result,
    Set,
    Share,
    Summary,
    Thing,
    Value,
    Whether,
    conjunction,
    conjuncts,
    either,
    fits,
    format_roughly,
    kinds_of,
    listing,
    rewrite,
    sentence,
    substitute,
    walk,
)
from domains.geography import coherence, territories
from domains.geography import facts as f
from domains.geography.assembly import inquiries_about
from domains.geography.compass import neighbours
from domains.geography.everyday import Adapter, Hemispheres
from domains.geography.extents import is_extended
from domains.geography.inquiries import Where
from domains.geography.limits import (
    COMPLETE_ABOVE,
    is_far_from_the_water,
    is_the_summit,
    is_whole,
    ranks_truly,
    unknown_in,
)
from domains.geography.nearness import among_themselves
from domains.geography.spelling import LETTERS
from domains.geography.survey import Survey, are_points
from domains.geography.wholes import country_of, members_of_group
from kb.world.globe import Place

MOST_NAMED = 3

_NATIONAL = (f.CALLING_CODE, f.DRIVING_SIDE, f.PLUGS, f.VOLTAGE, f.CURRENCY.inverse, f.LANGUAGE.inverse)


class Geographer(Expert):
    inquiries = (Where, Hemispheres, Adapter)
    priors = coherence.PRIORS

    def keys(self, thing: Thing) -> Iterator[Distance]:
        yield Distance(f.POSITION, thing)

    def assemble(self, owners: Sequence[Set], pieces: Pieces) -> Iterator[Any]:
        return inquiries_about(owners, pieces)

    def features(self, question: Any, context: Context) -> Iterator[Feature]:
        return coherence.features(question, context)

    def restate(self, question: Any, context: Context) -> Any:
        if lacking := unknown_in(question, context) or among_themselves(question):
            return lacking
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

    def evaluate(self, question: Any, context: Context, limit: int | None) -> Result:
        if "keeps_anchor" not in context.kb.meta:
            question = rewrite(question, _without_the_anchor)
            question = rewrite(question, lambda node: _leader_within(node, context))
            question = _the_island_itself(question, context)
        return Survey(context).evaluate(question, limit)

    def is_complete(self, question: Any, result: Result, context: Context) -> bool:
        if isinstance(question, Whether) and isinstance(best := question.having, Best):
            is_beaten = result.scalar is False and self._leader(best, context) is not None
            return is_beaten or self.is_complete(best, result, context)
        if isinstance(question, Whether) and result.scalar is False and is_far_from_the_water(question, context):
            return True
        members = question.members if isinstance(question, Value | Count | Exist | Share | Summary) else question
        if isinstance(members, Best) and members.highest and (found := self.evaluate(members, context, None).rows):
            last = found[-1]
            if last.figure >= COMPLETE_ABOVE.get((last.thing.kind, members.key), float("inf")):
                return True
            if members.rank + members.count > 2 and ranks_truly(members, last.thing, context):
                return True
            if _leader_within(members, context) or is_the_summit(members, last.thing, context):
                return True
        return is_whole(members.members if isinstance(members, Best) else members)

    def _leader(self, best: Best, context: Context) -> Thing | None:
        rows = self.evaluate(best, context, None).rows if best.highest and best.rank == best.count == 1 else ()
        return rows[0].thing if rows else None

    def remarks(self, question: Any, result: Result, words: Paraphraser, context: Context) -> Iterator[str]:
        yield from territories.remarks(question, result, words, context)
        longest = question.members if isinstance(question, Value) else question
        if _leader_within(longest, context):
            longer = context.evaluator.things(longest)[0]
            if longer != result.rows[0].thing:
                yield f"The {longer.name} is longer in all, but less of it is there."
        if isinstance(question, Value) and question.key is f.AREA and isinstance(question.members, Thing):
            people = context.evaluator.evaluate(Value(f.POPULATION, question.members)).rows
            if people and people[0].figure:
                yield f"It has about {format_roughly(people[0].figure)} people."
        is_denied = isinstance(question, Whether) and result.scalar is False
        if is_denied and isinstance(question.having, Best) and (leader := self._leader(question.having, context)):
            yield sentence(f"{words.phrase(question.having, many=False)} is {words.phrase(leader)}")
        if isinstance(question, Whether) and isinstance(question.members, Place):
            yield from _where_it_is(question.members, question.having, bool(result.scalar), words, context)

    def caveats(self, question: Any, result: Result, context: Context) -> Iterator[str]:
        nodes = list(walk(question))
        marks = [node.members for node in nodes if isinstance(node, Value) and isinstance(node.members, Place)]
        has_areas = any(is_extended(it) and it.kind not in ("river", "line") for it in [*marks, *_found(result)])
        compared = [node for node in nodes if isinstance(node, Compare) and node.key in (f.LATITUDE, f.LONGITUDE)]
        if any(isinstance(test.bound, Value) for test in compared) and has_areas:
            yield "Areas are compared by their centres."
        elif compared and not isinstance(question, Whether) and any(map(is_extended, _found(result))):
            yield "That includes those that lie on both sides of the line."
        distances = [node for node in nodes if isinstance(node, Distance)]
        if distances and (any(map(is_extended, _found(result))) or not all(are_points(it.objects) for it in distances)):
            yield "Distances are between the nearest points of rough outlines."
        if any(isinstance(node, Best) and node.highest and node.members == f.kind("desert") for node in nodes):
            yield "That leaves out the polar deserts."
        if f.METRO_POPULATION in nodes and not isinstance(question, Value):
            yield "I compare whole metropolitan areas, since countries draw their city limits differently."
        elif result.key is f.POPULATION and len({it.country for it in _found(result) if it.kind == "city"}) > 1:
            yield "Each city is counted within its own limits, which countries draw differently."


def _where_it_is(place: Place, having: Set, holds: bool, words: Paraphraser, context: Context) -> Iterator[str]:
    things = context.evaluator.things
    if isinstance(having, Compare) and having.key in (f.LATITUDE, f.LONGITUDE) and having.bound == 0:
        for line in context.kb.things([f.EQUATOR if having.key is f.LATITUDE else f.PRIME_MERIDIAN]):
            if things(And(frozenset((line, Join(f.IN, place))))):
                yield f"The {line.name} crosses it, so it lies on both sides."
    if having is f.NATION and holds:
        yield "It is a country within the United Kingdom, and not a sovereign state."
    area = having.objects if isinstance(having, Join) and having.relation is f.IN else None
    if isinstance(area, Thing) and area.kind in ("country", "state", "continent"):
        holders = things(And(frozenset((f.kind(area.kind), Join(f.IN.inverse, place)))))
        names = [words.phrase(it._replace(region=None)) for it in holders if it != area]
        if holds and 0 < len(names) <= MOST_NAMED:
            yield f"It is also in {listing(names)}."
        elif not holds and len(holders) == 1 and (holders[0].name != place.region or place.kind not in f.TOWNS):
            yield f"It is in {names[0]}."


def _is_a_list(place: Place) -> bool:
    """ "The Baltic states" are several things, where "Scandinavia" is one."""
    return place.kind == "group" and place.name.endswith(("states", "countries", "Colonies", "Council"))


def _found(result: Result) -> list[Place]:
    return [row.thing for row in result.rows[:20] if isinstance(row.thing, Place)]


def _of_the_country(question: Any, context: Context) -> Any:
    """The plugs, money and calling code of a town are those of its country."""
    if isinstance(question, Join) and question.relation is f.LOCAL_LANGUAGE:
        country = country_of(question.objects, context)
        return Join(f.LANGUAGE, country) if country else question
    test = question.having if isinstance(question, Whether) else question
    topic = test.relation if isinstance(test, Join) else test.key if isinstance(test, Value | Compare) else None
    if isinstance(question, Value | Whether) and topic in _NATIONAL:
        for place in question.members.parts if isinstance(question.members, Or) else [question.members]:
            if country := country_of(place, context):
                question = substitute(question, place, country)
    return question


def _the_island_itself(question: Any, context: Context) -> Any:
    """A town's island is not its archipelago, unless only that is held."""
    parts = question.parts if isinstance(question, And) else frozenset()
    if f.kind("island") in parts and any(isinstance(it, Join) and it.relation is f.IN.inverse for it in parts):
        single = And(parts | {Not(f.ARCHIPELAGO)})
        return single if context.evaluator.things(single) else question
    return question


def _of_the_twin(question: Any, context: Context) -> Any:
    """Where an island and a state share a name, "is it an island?" means the one, and "is it in X?" the other."""
    if not isinstance(question, Whether) or not isinstance(place := question.members, Place):
        return question
    having = question.having
    if having == f.kind("island") and place.kind in f.NATIONS | f.STATES:
        twins = And(frozenset((having, Join(f.IN, place))))
    elif place.kind == "island" and isinstance(having, Join) and fits(having.objects, f.NATIONS):
        twins = And(frozenset((f.COUNTRY, Join(f.IN.inverse, place))))
    else:
        return question
    return next((Whether(it, having) for it in context.evaluator.things(twins) if it.name == place.name), question)


def _of_its_own_whole(question: Any, context: Context) -> Any:
    """To ask whether a town is "the capital" is to ask of its own country or state."""
    if isinstance(question, Whether) and isinstance(town := question.members, Place) and town.kind in f.TOWNS:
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
    countries = And(frozenset((f.COUNTRY, question)))
    return countries if question.relation is f.CAPITAL.inverse and context.evaluator.things(countries) else question


def _round_an_enclave(question: Any, context: Context) -> Any:
    """The country that Lesotho is in is its only neighbour."""
    inner = [
        it.objects for it in getattr(question, "parts", ()) if isinstance(it, Join) and it.relation is f.IN.inverse
    ]
    if len(inner) != 1 or not isinstance(place := inner[0], Thing) or place.kind != "country":
        return question
    if question != And(frozenset((f.COUNTRY, Join(f.IN.inverse, place)))):
        return question
    things, around = context.evaluator.things, And(frozenset((f.COUNTRY, Join(f.BORDERS, place))))
    return around if len(things(around)) == 1 and things(And(frozenset((place, f.LANDLOCKED)))) else question


def _like_with_like(question: Any, context: Context) -> Any:
    """Cities of different countries are compared by their metropolitan areas, where those are held for all."""
    best = question.best if isinstance(question, Contest) else question
    best = question.having if isinstance(question, Whether) else best
    if isinstance(question, Difference) and question.key is f.POPULATION:
        rivals = either(question.one, question.other)
    elif isinstance(question, Whether) and isinstance(test := question.having, Compare) and test.key is f.POPULATION:
        rivals = either(question.members, test.bound.members) if isinstance(test.bound, Value) else None  # type: ignore[assignment]
    elif isinstance(best, Best) and best.key is f.POPULATION and best.highest and f.CITY in conjuncts(best.members):
        rivals = Best(best.members, f.POPULATION, True, 1, max(best.rank + best.count, 5))
    elif isinstance(best, Best) and best.key is f.POPULATION and isinstance(best.members, Or):
        rivals = best.members
    else:
        return question
    if rivals is None or kinds_of(rivals) != f.CITY.kinds or "measure:metro_population" not in context.kb.coverage:
        return question
    found = Survey(context).evaluate(Value(f.METRO_POPULATION, rivals), 40)
    places = [row.thing for row in found.rows if isinstance(row.thing, Place)]
    is_abroad = len({it.country for it in places}) > 1 or (isinstance(best, Best) and best.members == f.CITY)
    if found.cut or not is_abroad or any(row.figure is None for row in found.rows):
        return question
    return substitute(question, f.POPULATION, f.METRO_POPULATION)


def _as_meant(node: Any) -> Any:
    """The states of a group of countries are those countries, and all US states are in the United States."""
    if isinstance(node, Whether) and node.having is f.COUNTRY and isinstance(node.members, Place):
        return Whether(node.members, f.NATION) if node.members.key.startswith("iso:GB-") else None
    if isinstance(node, And) and any(
        isinstance(it, Join) and it.relation is f.CAPITAL and isinstance(it.objects, Thing) for it in node.parts
    ):
        # "The capital of Peru, four letters" has one answer, and the clue does not carry over to the next country.
        clues = {part for part in node.parts if isinstance(part, Compare) and part.key is LETTERS}
        return conjunction(node.parts - clues) if clues else None
    if isinstance(node, And) and (states := node.parts & {f.US_STATE, f.STATE}):
        wholes = [part.objects for part in node.parts if isinstance(part, Join) and part.relation is f.IN]
        if any(isinstance(it, Place) and it.kind == "group" and not it.country for it in wholes):
            return And(node.parts - states | {f.COUNTRY})
    if isinstance(node, And) and f.US_STATE in node.parts:
        said = {
            part
            for part in node.parts
            if isinstance(part, Join) and _is(part.objects, "iso:US") and part.relation is f.IN
        }
        return conjunction(node.parts - said) if said else None
    return None


def _without_the_anchor(node: Any) -> Set | None:
    """Nobody counts Brazil among the countries that do not border it, or among its neighbours' neighbours."""
    inner = node.part if isinstance(node, Not) else node
    if not isinstance(inner, Join) or inner.relation is not f.BORDERS:
        return None
    if isinstance(node, Not):
        return And(frozenset((node, Not(inner.objects)))) if isinstance(inner.objects, Thing | Or | Best) else None
    steps = [part for part in conjuncts(inner.objects) if isinstance(part, Join) and part.relation is f.BORDERS]
    anchors = [Not(step.objects) for step in steps if isinstance(step.objects, Thing)]
    return And(frozenset((node, *anchors))) if anchors else None


def _leader_within(node: Any, context: Context) -> Best | None:
    """The longest river in a country is the one with the longest course there."""
    if not isinstance(node, Best) or node.key is not f.LENGTH or not node.highest or (node.rank, node.count) != (1, 1):
        return None
    parts = conjuncts(node.members) - {f.kind("river")}
    if len(parts) != 1 or not isinstance(inside := next(iter(parts)), Join) or inside.relation is not f.IN:
        return None
    own = Join(f.LONGEST_RIVER, inside.objects)
    return Best(own, f.LENGTH, True) if isinstance(inside.objects, Thing) and context.evaluator.things(own) else None


def _is(place: Set, key: str) -> bool:
    return isinstance(place, Thing) and place.key == key
