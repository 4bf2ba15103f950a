"""How someone who knows geography works a question out, and what they would add to the answer."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from msgspec.structs import replace

from assistant import (
    GUESS,
    And,
    Best,
    Compare,
    Context,
    Count,
    Distance,
    Exist,
    Expert,
    Feature,
    Join,
    Not,
    Or,
    Paraphraser,
    Pieces,
    Result,
    Row,
    Set,
    Share,
    Summary,
    Thing,
    Value,
    Whether,
    conjunction,
    conjuncts,
    format_roughly,
    listing,
    rewrite,
    sentence,
    walk,
)
from domains.geography import coherence, territories
from domains.geography import facts as f
from domains.geography.assembly import inquiries_about
from domains.geography.coverage import COMPLETE_ABOVE, is_far_from_the_water, is_the_summit, is_whole, ranks_truly
from domains.geography.electricity import Adapter
from domains.geography.evaluation import Evaluation
from domains.geography.extents import is_extended
from domains.geography.guesses import is_a_guess
from domains.geography.locations import Hemispheres, Where
from domains.geography.restating import restate
from domains.geography.sets import all_of, are_points, counts_ties_once, objects_of
from kb.world.globe import Place

ANTIMERIDIAN = 180
MOST_NAMED = 3  # further countries or states that a place is also in
ROWS_SAMPLED = 20  # of an answer, to tell which caveats it needs


class Geographer(Expert):
    inquiries = (Where, Hemispheres, Adapter)
    priors = coherence.PRIORS

    def keys(self, thing: Thing) -> Iterator[Distance]:
        yield Distance(f.POSITION, thing)

    def assemble(self, owners: Sequence[Set], pieces: Pieces) -> Iterator[Any]:
        return inquiries_about(owners, pieces)

    def features(self, question: Any, context: Context) -> Iterator[Feature]:
        yield from coherence.features(question, context)
        if is_a_guess(question, context):
            yield GUESS

    def restate(self, question: Any, context: Context) -> Any:
        return restate(question, context)

    def evaluate(self, question: Any, context: Context, limit: int | None) -> Result:
        if "keeps_anchor" not in context.kb.meta:  # Geobase is taken literally, as its published answers are
            question = rewrite(question, _without_the_anchor)
            question = rewrite(question, lambda node: _longest_course(node, context))
            question = _the_island_itself(question, context)
        return Evaluation(context).evaluate(question, limit)

    def is_complete(self, question: Any, result: Result, context: Context) -> bool:
        if isinstance(question, Whether) and isinstance(best := question.having, Best):
            is_beaten = result.scalar is False and self._leader(best, context) is not None
            return is_beaten or self.is_complete(best, result, context)
        if isinstance(question, Whether) and result.scalar is False and is_far_from_the_water(question, context):
            return True
        members = question.members if isinstance(question, Value | Count | Exist | Share | Summary) else question
        if isinstance(members, Best):
            return self._has_the_true_winners(members, context) or is_whole(members.members)
        return is_whole(members)

    def _has_the_true_winners(self, best: Best, context: Context) -> bool:
        """Whether nothing that a partial list lacks could beat them."""
        if not (best.highest and (found := self.evaluate(best, context, None).rows)):
            return False
        last = found[-1]
        return (
            last.figure >= COMPLETE_ABOVE.get((last.thing.kind, best.key), inf)
            or (best.rank + best.count > 2 and ranks_truly(best, last.thing, context))
            or _longest_course(best, context) is not None
            or is_the_summit(best, last.thing, context)
        )

    def _leader(self, best: Best, context: Context) -> Thing | None:
        rows = self.evaluate(best, context, None).rows if best.highest and best.rank == best.count == 1 else ()
        return rows[0].thing if rows else None

    def remarks(self, question: Any, result: Result, words: Paraphraser, context: Context) -> Iterator[str]:
        yield from territories.remarks(question, result, words, context)
        longest = question.members if isinstance(question, Value) else question
        if _longest_course(longest, context):
            longer = context.evaluator.things(longest)[0]
            if longer != result.rows[0].thing:
                yield f"The {longer.name} is longer in all, but less of it is there."
        if isinstance(question, Value) and question.key is f.AREA and isinstance(question.members, Thing):
            people = context.evaluator.evaluate(Value(f.POPULATION, question.members)).rows
            if people and people[0].figure:
                yield f"It has about {format_roughly(people[0].figure)} people."
        if isinstance(question, Best) and result.rows:
            yield from self._of_the_ranking(question, result.rows, context)
        is_denied = isinstance(question, Whether) and result.scalar is False
        if is_denied and isinstance(question.having, Best) and (leader := self._leader(question.having, context)):
            yield sentence(f"{words.phrase(question.having, many=False)} is {words.phrase(leader)}")
        if isinstance(question, Whether) and isinstance(question.members, Place):
            yield from _where_it_is(question.members, question.having, bool(result.scalar), words, context)

    def _of_the_ranking(self, best: Best, winners: Sequence[Row], context: Context) -> Iterator[str]:
        if best.key is f.LONGITUDE and abs(winners[0].figure) == ANTIMERIDIAN:
            yield "Longitudes end at the 180th meridian, so what it crosses is both farthest west and farthest east."
        if counts_ties_once(best):
            ahead = self.evaluate(replace(best, rank=1, count=best.rank), context, None).rows
            if winners[0].thing not in (row.thing for row in ahead):
                yield "Those before it that tie are counted as one."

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
        if any(isinstance(it.objects, Place) and it.objects.kind == "ocean" for it in distances):
            yield "The ocean's outline leaves out its seas and bays."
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
            if things(all_of(line, Join(f.IN, place))):
                yield f"The {line.name} crosses it, so it lies on both sides."
    if having is f.NATION and holds:
        yield "It is a country within the United Kingdom, and not a sovereign state."
    area = objects_of(having, f.IN)
    if isinstance(area, Thing) and area.kind in ("country", "state", "continent"):
        holders = things(all_of(f.kind(area.kind), Join(f.IN.inverse, place)))
        names = [words.phrase(it._replace(region=None)) for it in holders if it != area]
        if holds and 0 < len(names) <= MOST_NAMED:
            yield f"It is also in {listing(names)}."
        elif not holds and len(holders) == 1 and (holders[0].name != place.region or place.kind not in f.TOWNS):
            yield f"It is in {names[0]}."


def _found(result: Result) -> list[Place]:
    return [row.thing for row in result.rows[:ROWS_SAMPLED] if isinstance(row.thing, Place)]


def _the_island_itself(question: Any, context: Context) -> Any:
    """A town's island is not its archipelago, unless only that is held."""
    parts = question.parts if isinstance(question, And) else frozenset()
    if f.kind("island") in parts and any(objects_of(it, f.IN.inverse) for it in parts):
        single = And(parts | {Not(f.ARCHIPELAGO)})
        return single if context.evaluator.things(single) else question
    return question


def _without_the_anchor(node: Any) -> Set | None:
    """Nobody counts Brazil among the countries that do not border it, or among its neighbours' neighbours.

    Nor is Paris, which is left out of what is near it, among the towns that are not.
    """
    if isinstance(node, Not) and isinstance(node.part, And):
        keys = (part.key for part in node.part.parts if isinstance(part, Compare))
        excluded = node.part.parts & {Not(key.objects) for key in keys if isinstance(key, Distance)}
        return Not(conjunction(node.part.parts - excluded)) if excluded else None
    if isinstance(node, Not):
        anchor = objects_of(node.part, f.BORDERS)
        return all_of(node, Not(anchor)) if isinstance(anchor, Thing | Or | Best) else None
    if (bordered := objects_of(node, f.BORDERS)) is None:
        return None
    anchors = [Not(it) for part in conjuncts(bordered) if isinstance(it := objects_of(part, f.BORDERS), Thing)]
    return all_of(node, *anchors) if anchors else None


def _longest_course(node: Any, context: Context) -> Best | None:
    """The longest river in a country is the one with the longest course there."""
    if not isinstance(node, Best) or node.key is not f.LENGTH or not node.highest or (node.rank, node.count) != (1, 1):
        return None
    parts = conjuncts(node.members) - {f.kind("river")}
    if len(parts) != 1 or not isinstance(place := objects_of(next(iter(parts)), f.IN), Thing):
        return None
    own = Join(f.LONGEST_RIVER, place)
    return Best(own, f.LENGTH, True) if context.evaluator.things(own) else None
