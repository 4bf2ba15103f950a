"""Lets questions about air routes see the imported ones, which lie outside the knowledge base."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from assistant import (
    Answer,
    Context,
    Inquiry,
    Join,
    Outcome,
    QuestionDomain,
    Relation,
    Set,
    Whether,
    both,
    either,
    join,
    rewrite,
    walk,
)
from domains.airways import HOW_TO_GET, REPORTED, WORLD_ROUTES, airways_of, dated
from domains.geography import facts as f
from domains.geography.answering import first_few
from kb.world.air import Service, brands_by_operator, code_of
from kb.world.globe import Place, places_among

MOST_AIRPORTS = 300  # whose routes are looked up for one question
MOST_LISTED = 20_000
AIRLINES_NAMED = 6

_HELD_WITH_REPORTS = "US routes and those that plane spotters reported, some of which may have ended"
_BY_NAME = {relation.name: relation for relation in (*f.NONSTOP, *f.FLIES_TO)}
# How each relation's subjects and objects lead to airports. None: they are airports, or airlines.
_ENDS: dict[Relation, tuple[Relation | None, Relation | None]] = {
    _BY_NAME["nonstop"]: (None, None),
    _BY_NAME["nonstop_from_place"]: (f.SERVES, None),
    _BY_NAME["nonstop_to_place"]: (None, f.SERVES),
    _BY_NAME["nonstop_between_places"]: (f.SERVES, f.SERVES),
    _BY_NAME["nonstop_into"]: (f.SERVES, f.IN),
    _BY_NAME["flies_to"]: (None, None),
    _BY_NAME["flies_to_place"]: (None, f.SERVES),
    _BY_NAME["flies_into"]: (None, f.IN),
}
_ENDS |= {relation.inverse: (objects, subjects) for relation, (subjects, objects) in _ENDS.items()}


class WithFlights(QuestionDomain):
    """Before a question is run, each step along an air route is replaced by the things that it leads to."""

    def outcome(self, meaning: Any, context: Context) -> Outcome:
        if (looked_up := _Lookup(context).applied(meaning)) is meaning:
            return super().outcome(meaning, context)
        return super().outcome(looked_up, context)._replace(meaning=None)

    def answer(self, meaning: Any, outcome: Outcome, context: Context) -> Answer:
        lookup = _Lookup(context)
        if (looked_up := lookup.applied(meaning)) is meaning:
            return super().answer(meaning, outcome, context)
        if isinstance(looked_up, Inquiry):  # it answers for itself, and is no query to evaluate
            return lookup.worded(meaning, super().answer(looked_up, outcome, context))
        result = context.evaluator.evaluate(looked_up, MOST_LISTED)
        return lookup.worded(meaning, super().answer(meaning, outcome._replace(result=result), context))


def _is_about_routes(meaning: Any) -> bool:
    return any(isinstance(node, Join) and node.relation in _ENDS for node in walk(meaning))


class _Lookup:
    """The routes that one question follows."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._found: dict[Place, list[Service]] = {}  # by the airport or airline that a step led to
        self._last: Relation | None = None
        self._is_whole = True

    def applied(self, meaning: Any) -> Any:
        if not _is_about_routes(meaning) or any(map(_is_an_operator, walk(meaning))):
            return meaning
        looked_up = rewrite(meaning, self._step)
        return looked_up if self._is_whole else meaning

    def worded(self, meaning: Any, answer: Answer) -> Answer:
        """Says which routes were held, and after a yes, who flies."""
        services = [service for found in self._found.values() for service in found]
        text, limits = self._with_imports_named(answer.text, " ".join(answer.caveats))
        if isinstance(meaning, Whether) and answer.values == [{"boolean": True}]:
            services = self._services_of_the_subject(meaning) or services
            if is_of_an_airline := bool(self._last and (self._last in f.FLIES_TO or self._last.inverse in f.FLIES_TO)):
                services = [service for service in services if not service.reported] or services
            who = "" if is_of_an_airline or not services else f": {_airlines(services)}"
            text = f"{text[:-1]}{who} ({dated(services)})." if services else text
        caveats = [limits] if limits else []
        if _HELD_WITH_REPORTS not in text + limits and any(service.reported for service in services):
            caveats.append(REPORTED)
        if answer.act == "decline" and not airways_of(self._context).has_world_routes:
            answer = replace(answer, offer=WORLD_ROUTES)
            caveats.append(HOW_TO_GET)
        sources = dict.fromkeys(service.source for service in services)
        return replace(answer, text=text, caveats=tuple(caveats), sources=lambda: sources)

    def _with_imports_named(self, text: str, limits: str) -> tuple[str, str]:
        """The knowledge base describes only the routes that it ships with."""
        airways = airways_of(self._context)
        shipped, airlines = (self._context.kb.coverage.get(it) or "" for it in ("relation:nonstop", "kind:airline"))
        if not (airways.has_imports and shipped):
            return text, limits
        held = _HELD_WITH_REPORTS if airways.has_world_routes else f"{shipped}, and your imports"
        shipped = f"{airlines} and {shipped}" if f"{airlines} and {shipped}" in text + limits else shipped
        held = f"well-known airlines, {held}" if airlines and shipped.startswith(airlines) else held
        return text.replace(shipped, held), limits.replace(shipped, held)

    def _services_of_the_subject(self, meaning: Whether) -> list[Service]:
        way = _ENDS[self._last][0] if self._last else None
        subjects = self._things(meaning.members if way is None else join(way, meaning.members))
        return [service for subject in subjects for service in self._found.get(subject, ())]

    def _step(self, node: Any) -> Set | None:
        if not (isinstance(node, Join) and node.relation in _ENDS):
            return None
        from_subjects, from_objects = _ENDS[node.relation]
        objects = rewrite(node.objects, self._step)
        ends = self._things(self._airports(from_objects, objects) if from_objects else objects)
        self._is_whole &= len(ends) <= MOST_AIRPORTS
        self._found, self._last = {}, node.relation
        for reached, service in self._followed(node.relation, ends if self._is_whole else []):
            self._found.setdefault(reached, []).append(service)
        if not (known := [thing for thing in self._found if thing.id]):
            return Join(node.relation, objects)
        return either(*known) if from_subjects is None else join(from_subjects.inverse, either(*known))

    def _followed(self, relation: Relation, ends: list[Place]) -> Iterator[tuple[Place, Service]]:
        airways = airways_of(self._context)
        if relation.inverse in f.FLIES_TO:
            yield from (found for airline in ends for found in airways.served_by(airline))
            return
        directions = (True, False) if relation in f.FLIES_TO else (relation not in f.NONSTOP,)
        for network in (airways.network(airport, leaving) for airport in ends for leaving in directions):
            for code, services in network.items():
                if relation in f.FLIES_TO:
                    yield from ((it.airline, it) for it in services if not it.sold_by_one_of)
                elif other := airways.airport(code):
                    yield from ((other, it) for it in services)

    def _airports(self, way: Relation, places: Set) -> Set | None:
        """Those with scheduled flights."""
        airports = join(way, places)
        return airports and both(airports, f.AIRPORT)

    def _things(self, members: Set | None) -> list[Place]:
        rows = self._context.evaluator.members(members, limit=MOST_AIRPORTS + 1).rows if members else ()
        return places_among(row.thing for row in rows)


def _airlines(services: list[Service]) -> str:
    best_known_first = sorted(services, key=lambda it: -it.airline.fame)
    return first_few(list(dict.fromkeys(it.name for it in best_known_first)), AIRLINES_NAMED)


def _is_an_operator(node: object) -> bool:
    """Whether it is an airline that only flies for others. Only the shipped routes list it by its own name."""
    return isinstance(node, Place) and node.kind == "airline" and code_of(node) in brands_by_operator()
