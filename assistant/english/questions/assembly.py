"""The phrase bag for questions: puts a message's pieces together in any order that their types allow.

Things come from its names and from the referents. Symbols and operators are those that the reader calls for. Each
stage keeps the few meanings that suit the message best.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations
from typing import Any, NamedTuple, get_args

from assistant.domain import Context, Pieces
from assistant.english.questions import semantics as s
from assistant.english.questions.expert import Expert
from assistant.english.questions.inquiries import Contest, Difference, InUnit, Profile, Ratio
from assistant.english.questions.phrases.fragments import Instead
from assistant.english.questions.vocabulary import Vocabulary
from kb.query.algebra import (
    SEVERAL,
    Best,
    Compare,
    Count,
    Exist,
    Key,
    Not,
    Operator,
    Or,
    Set,
    Summary,
    Value,
    Whether,
    both,
    conjuncts,
    either,
    fits,
    join,
    kinds_of,
    narrow,
)
from kb.query.catalog import Kind, Measure, Relation
from kb.query.terms import Symbol, head_of, walk
from kb.query.things import Thing

CALLED_FOR = -3.5  # the log-odds from which a symbol or an operator is tried
MAX_NAMES, MAX_REFERENTS = 4, 5


class Assembly(NamedTuple):
    vocabulary: Vocabulary
    expert: Expert
    pieces: Pieces
    context: Context

    def questions(self) -> Iterator[Any]:
        best, anchors = self.pieces.best, self.pieces.anchors
        named = [*anchors("Name"), *anchors("Demonym")][:MAX_NAMES]
        referents = [each for each in self.context.focus if each not in named][:MAX_REFERENTS]
        things = best([each for each in (*named, *referents) if isinstance(each, Thing)], 5)
        sets = [each for each in referents if not isinstance(each, Thing)][:2]
        owners = best([*things, *sets, *self._alternatives(things, named)], 7)
        keys = [key for key in self._called(Measure, 2) if key in self.vocabulary.figure_for]
        conditions = best(self._conditions(owners, things, keys), 8)
        groups = best(self._groups(conditions, [each for each in owners if not isinstance(each, Thing)]), 8)
        tops = best(self._superlatives(groups, things, keys), 4)
        nested = best((join(relation, top) for relation in self._called(Relation, 2) for top in tops), 2)
        members = best([*owners, *groups, *tops, *nested], 9)
        asked = [
            found.meaning
            for each in members
            if each not in owners and not isinstance(each, Kind) and (found := s.listed(each))
        ]
        asked += self._about(members, keys)
        asked += self._claims(owners, [*conditions, *groups, *tops], keys)
        asked += [Contest(top) for top in tops if isinstance(top.members, Or) and self._wants("contest")]
        yield from (asked := best(asked, 6))
        units = anchors("Unit") if self._wants("in_unit") else []
        yield from (InUnit(question, unit) for question in asked[:2] for unit in units[:2])
        if self.context.topics:  # the last question again, about something else
            senses = (s.Sense(key, frozenset(self.vocabulary.figure_for[key].kinds), "figure") for key in keys[:1])
            yield from map(Instead, [*named[:2], *units[:1], *senses])

    def _wants(self, tag: str) -> bool:
        return self.pieces.odds(tag) > CALLED_FOR

    def _called(self, kind: type, count: int) -> list[Any]:
        symbols: set[Symbol] = {each for each in self.vocabulary.symbols if isinstance(each, kind)}
        symbols |= {each.inverse for each in symbols if isinstance(each, Relation)}
        wanted = (each for each in symbols if self._wants(each.name))
        return sorted(wanted, key=lambda each: (-self.pieces.odds(each.name), each.name))[:count]

    def _has(self, members: Set, key: Key) -> bool:
        figure = self.vocabulary.figure_for.get(key)
        return figure is None or fits(members, frozenset(figure.kinds))

    def _alternatives(self, things: list[Thing], named: list[Thing]) -> Iterator[Set]:
        if self._wants("or"):
            pairs = combinations(things, 2) if len(named) < 3 else ()
            yield from (
                either(one, other) for one, other in pairs if one.id not in other.within and other.id not in one.within
            )
            yield from [either(*named)] if len(named) > 2 else []

    def _conditions(self, owners: list[Set], things: list[Thing], keys: list[Key]) -> Iterator[Set | None]:
        found: list[Set | None] = [join(relation, each) for relation in self._called(Relation, 4) for each in owners]
        found += self._called(Kind, 3)
        amounts = [*self.pieces.anchors("Quantity")[:1], *self.pieces.anchors("Number")[:2], *things]
        for operator in (each for each in get_args(Operator) if self._wants(f"compare 1={each}")):
            for key in keys:
                figure = self.vocabulary.figure_for[key]
                sense = s.Sense(key, frozenset(figure.kinds), "figure")
                compared = () if figure.is_text else (s.compared(sense, s.Bound(operator, each)) for each in amounts)
                found += [each.meaning.test for each in compared if each]
        yield from found
        yield from (Not(each) for each in found if each and self._wants("not"))

    def _groups(self, conditions: list[Set], sets: list[Set]) -> Iterator[Set | None]:
        """A comparison or a denial says too little to stand by itself."""
        heads = [each for each in (*conditions, *sets) if kinds_of(each) and not isinstance(each, Not | Compare)]
        pairs = self.pieces.best((both(head, each) for head in heads for each in conditions if _adds(each, head)), 5)
        yield from (*heads, *pairs)
        yield from (both(pair, each) for pair in pairs[:3] for each in conditions if _adds(each, pair))

    def _superlatives(self, groups: list[Set], things: list[Thing], keys: list[Key]) -> Iterator[Set | None]:
        if not self._wants("best"):
            return
        reckoned = (key for thing in things[:3] for key in self.expert.keys(thing))
        anchors, keys = (
            self.pieces.anchors,
            keys + [key for key in reckoned if self._wants(head_of(type(key).__name__))],
        )
        counts = [int(each) for each in anchors("Number")[:1] if each in range(2, 101)]
        places = [(1, 1), *[(1, SEVERAL)] * self._wants("best 4=0"), *((1, count) for count in counts)]
        places += [(rank, 1) for rank in anchors("Ordinal")[:1] if rank > 1]
        for highest in (each for each in (True, False) if self._wants(f"best 2={each}")):
            for group, key in ((group, key) for group in groups for key in keys if self._has(group, key)):
                if not isinstance(group, Best):
                    yield from (Best(group, key, highest, *place) for place in places)

    def _about(self, members: list[Set], keys: list[Key]) -> Iterator[Any]:
        inquiries = [each for each in (Profile, *self.expert.inquiries) if self._wants(head_of(each.__name__))]
        for each in members:
            values = [Value(key, each) for key in keys if self._has(each, key)]
            yield from (*values, *(inquiry(each) for inquiry in inquiries))
            if not isinstance(each, Thing):
                yield from (term(each) for term in (Count, Exist) if self._wants(head_of(term.__name__)))
                totals = [total for total in ("sum", "avg") if self._wants(f"summary 0={total}")]
                yield from (Summary(total, value.key, each) for total in totals for value in values)  # type: ignore[arg-type]

    def _claims(self, owners: list[Set], conditions: Iterable[Set], keys: list[Key]) -> Iterator[Any]:
        for condition in conditions if self._wants("whether") else ():
            for owner in (owner for owner in owners if owner != condition and narrow(owner, condition)):
                is_measured = not isinstance(condition, Compare) or self._has(owner, condition.key)
                if is_measured and owner not in walk(condition):
                    yield Whether(owner, condition)
        things = [each for each in owners if isinstance(each, Thing)]
        for term in (term for term in (Difference, Ratio) if self._wants(term.name)):
            for key, pair in ((key, pair) for key in keys for pair in permutations(things[:4], 2)):
                if all(self._has(thing, key) for thing in pair):
                    yield term(key, *pair)


def _adds(condition: Set, members: Set) -> bool:
    """No name is used twice, as it would be in "the places in Europe and in countries in Europe"."""
    used = {node for node in walk(members) if isinstance(node, Thing)}
    return condition not in conjuncts(members) and not any(node in used for node in walk(condition))
