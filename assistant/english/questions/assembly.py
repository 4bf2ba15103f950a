"""The phrase bag for questions: puts a message's pieces together in any order that their types allow.

Things come from its names and from the referents. Symbols and operators are those that the reader calls for. Each
stage keeps the few meanings that suit the message best.
"""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations, permutations, product
from typing import Any, NamedTuple, get_args

from assistant.domain import Context, Pieces
from assistant.english.annotators.series import are_apart
from assistant.english.questions import follow_ups
from assistant.english.questions import semantics as s
from assistant.english.questions.anaphora import notable_wholes, several
from assistant.english.questions.expert import Expert
from assistant.english.questions.inquiries import Contest, Difference, InUnit, Pair, Profile, Ratio
from assistant.english.questions.phrases.fragments import Beside, Gap, Guess, Instead, Ranked, Standing, Total, Truth
from assistant.english.questions.vocabulary import Vocabulary
from assistant.english.words import words
from assistant.parser.tags import IMPLIED
from kb.query.algebra import (
    ANYTHING,
    SEVERAL,
    Best,
    Compare,
    Count,
    Exist,
    Join,
    Key,
    Not,
    Operator,
    Or,
    Set,
    Summary,
    Tally,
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
SAID = 2.0  # added to those of a symbol that is named outright
MAX_NAMES, MAX_REFERENTS = 7, 8
MOST_KINDS = 3  # that one noun covers
_SORTING = words("order ordered sort sorted rank ranked ranking arrange")
_WORDLESS = (Truth(), Standing(), Gap(), Total(), Count(ANYTHING), Ranked(None), s.Degree(True), s.Degree(False))


class Assembly(NamedTuple):
    vocabulary: Vocabulary
    expert: Expert
    pieces: Pieces
    context: Context
    earlier: Sequence[Any] = ()  # the domain's questions, the latest first, if one of them is the topic in hand
    said: Container[str] = ()  # the symbols that the message names in the vocabulary's own words

    def questions(self) -> Iterator[Any]:
        best, anchors = self.pieces.best, self.pieces.anchors
        named = [*anchors("Name"), *anchors("Demonym")][:MAX_NAMES]
        referents = [each for each in self.context.focus if each not in named][:MAX_REFERENTS]
        keys = [key for key in self._called(Measure, 2) if key in self.vocabulary.figure_for]
        spoken_of = [each for each in (*named, *referents) if isinstance(each, Thing)]
        things = best([*spoken_of, *self._wholes([*named[:1], *referents])], 8)
        sets = list(dict.fromkeys([*(it for it in referents if not isinstance(it, Thing)), *several(self.context)]))[:3]
        owners = [*best([*things, *sets], 8), *best(self._alternatives(spoken_of, named), 4)]
        conditions = best(self._conditions(owners, things, keys), 10)
        groups = best(self._groups(conditions, [each for each in owners if not isinstance(each, Thing)]), 8)
        tops = best(self._superlatives(groups, things, keys), 4)
        nested = best((join(relation, top) for relation in self._called(Relation, 2) for top in tops), 2)
        members = [*owners, *best([*groups, *tops, *nested], 6)]
        asked = [
            found.meaning
            for each in members
            if each not in owners and self._has_a_noun(each) and (found := s.listed(each))
        ]
        asked += self._about(members, keys)
        asked += self._inquiries(owners, tops)
        asked += self._claims(owners, [*conditions, *groups, *tops], keys)
        asked += self.expert.assemble(owners, self.pieces)
        asked += self._follow_ups(named, referents)
        asked += self._sorted([*owners, *self._all_named(named)], keys)
        asked += [Contest(top) for top in tops if isinstance(top.members, Or) and self._wants("contest")]
        yield from (asked := best(asked, 8))
        if self._wants("pair"):
            yield from best((Pair(*two) for two in permutations(asked[:5], 2) if _differ(*two)), 2)
        units = anchors("Unit") if self._wants("in_unit") else []
        measured = (Value(it.key, it) if isinstance(it, Best) and it.count == 1 else it for it in asked[:2])
        yield from (InUnit(question, unit) for question in measured for unit in units[:2])
        if self.context.topics:  # the last question again, about something else
            senses = (s.Sense(key, frozenset(self.vocabulary.figure_for[key].kinds), "figure") for key in keys[:1])
            others = [] if self.context.asked else named[:2]  # a name is then more likely the answer
            yield from map(Instead, [*others, *units[:1], *senses])

    def _follow_ups(self, named: list[Thing], referents: list[Set]) -> Iterator[Any]:
        """The last question with a change that needs few words, or none that a rule knows."""
        parts: list[Any] = [*_WORDLESS]
        parts += [*named[:2], *(each for each in referents[:5] if isinstance(each, Thing))]
        parts += [*map(Ranked, self.pieces.anchors("Ordinal")[:1]), *map(Beside, named[:1]), *map(Gap, named[:1])]
        parts += map(Guess, named[:2])
        parts += [either(*named[:count]) for count in (2, 3) if len(named) >= count]
        for part in parts if self.earlier else ():
            found = follow_ups.changed(self.earlier, part, self.context, self.vocabulary)
            yield from (each.meaning for each in found if each.meaning != self.earlier[0])
        for name, back in product(named[:1], range(1, min(len(self.earlier), 3))):  # after a digression
            found = follow_ups.changed(self.earlier[back:], name, self.context, self.vocabulary)
            yield from (each.meaning for each in found)

    def _sorted(self, owners: list[Set], keys: list[Key]) -> Iterator[Any]:
        for members in (each for each in owners if not isinstance(each, Thing)):
            for key in (key for key in keys if self._has(members, key) and self.pieces.says(_SORTING)):
                yield from (Best(members, key, highest, 1, s.EVERY) for highest in (True, False))

    def _wants(self, tag: str) -> bool:
        return self.pieces.odds(tag) > CALLED_FOR or tag in self.said

    def _called(self, kind: type, count: int) -> list[Any]:
        symbols: set[Symbol] = {each for each in self.vocabulary.symbols if isinstance(each, kind)}
        symbols |= {each.inverse for each in symbols if isinstance(each, Relation)}
        wanted = (each for each in symbols if self._wants(each.name))
        odds = {each: self.pieces.odds(each.name) + SAID * (each.name in self.said) for each in wanted}
        return sorted(odds, key=lambda each: (-odds[each], each.name))[:count]

    def _reckoned(self, things: list[Thing]) -> list[Key]:
        """Figures that are worked out, such as a distance or the number of neighbours."""
        keys: list[Key] = [key for thing in things[:3] for key in self.expert.keys(thing)]
        counted = self._called(Kind, 2) if self._wants("tally") else []
        keys += [Tally(link, kind) for kind in counted for link in self._called(Relation, 1) if join(link, kind)]
        return [key for key in keys if self._wants(head_of(type(key).__name__))]

    def _has_a_noun(self, members: Set) -> bool:
        """Nobody asks for a whole kind in passing, or for whatever places of any kind contain a town."""
        if isinstance(members, Join):
            reading = self.vocabulary.reading_of.get(members.relation, "")
            if members.relation in self.vocabulary.role_for or reading.startswith("whose "):
                return True
        return not isinstance(members, Kind) and len(kinds_of(members) or ()) <= MOST_KINDS

    def _has(self, members: Set, key: Key) -> bool:
        figure = self.vocabulary.figure_for.get(key)
        return figure is None or fits(members, frozenset(figure.kinds))

    def _wholes(self, referents: list[Set]) -> Iterator[Thing]:
        """To speak of a town is to bring up its country too: "is it their capital?"."""
        if self._wants(IMPLIED):
            for thing in [each for each in referents if isinstance(each, Thing)][:4]:
                called = [each for each in self.context.names.wholes(thing) if self.pieces.says((each.kind,))]
                yield from called or notable_wholes(thing, self.context)

    def _alternatives(self, things: list[Thing], named: list[Thing]) -> Iterator[Set]:
        """Things of different kinds are alternatives only if the message names one of them, or the last did both."""
        fresh = {each.value for each in self.context.referents if not each.age and each.value in things}
        yield from self._all_named(named)
        for count in (2, 3, 4) if self._wants("or") else (2,):
            for some in combinations(things, count):
                own = sum(each in named for each in some)
                is_alike = len({each.kind for each in some}) == 1 or (count == 2 and (own or {*some} <= fresh))
                is_whole = own == count or (own < 2 and count < 4)  # two names are a choice with no need of a third
                if is_alike and is_whole and all(are_apart(*two) for two in combinations(some, 2)):
                    yield either(*some)

    def _all_named(self, named: list[Thing]) -> list[Set]:
        alike = [each for each in named if each.kind == named[0].kind]
        return [either(*alike)] if len(alike) > 2 else []

    def _conditions(self, owners: list[Set], things: list[Thing], keys: list[Key]) -> Iterator[Set | None]:
        found: list[Set | None] = [join(relation, each) for relation in self._called(Relation, 4) for each in owners]
        found += self._called(Kind, 3)
        amounts = [*self.pieces.anchors("Quantity")[:1], *self.pieces.anchors("Number")[:2], *things]
        for operator in (each for each in get_args(Operator) if self._wants(f"compare 1={each}")):
            for key in keys:
                figure = self.vocabulary.figure_for[key]
                if figure.is_text and operator == "=":
                    found += [Compare(key, "=", text) for text in self.pieces.called_for("compare 2=")]
                sense = s.Sense(key, frozenset(figure.kinds), "figure")
                compared = () if figure.is_text else (s.compared(sense, s.Bound(operator, each)) for each in amounts)
                found += [each.meaning.test for each in compared if each]
            for key in self._reckoned(things):
                rivals = [each for each in things[:4] if each not in walk(key) and operator in ("<", ">")]
                numbers = self.pieces.anchors("Number")[:1] if isinstance(key, Tally) else []
                found += [Compare(key, operator, it) for it in (*numbers, *(Value(key, each) for each in rivals))]
        yield from found
        yield from (Not(each) for each in found if each and self._wants("not"))

    def _groups(self, conditions: list[Set], sets: list[Set]) -> Iterator[Set | None]:
        """A comparison or a denial says too little to stand by itself."""
        heads = [each for each in (*conditions, *sets) if kinds_of(each) and not isinstance(each, Not | Compare)]
        pairs = self.pieces.best(
            (both(head, each) for head in heads for each in conditions if self._adds(each, head)), 5
        )
        yield from (*heads, *pairs)
        yield from (both(pair, each) for pair in pairs[:3] for each in conditions if self._adds(each, pair))

    def _adds(self, condition: Set, members: Set) -> bool:
        nouns = [it for it in conjuncts(members) | {condition} if it in self.vocabulary.noun_for]
        return len(nouns) < 2 and _is_new(condition, members)

    def _superlatives(self, groups: list[Set], things: list[Thing], keys: list[Key]) -> Iterator[Set | None]:
        if not self._wants("best"):
            return
        anchors, keys = self.pieces.anchors, keys + self._reckoned(things)
        counts = [int(each) for each in anchors("Number")[:1] if each in range(2, 101)]
        places = [(1, 1), *[(1, SEVERAL)] * self._wants("best 4=0"), *((1, count) for count in counts)]
        places += [(rank, 1) for rank in anchors("Ordinal")[:1] if rank > 1]
        for highest in (each for each in (True, False) if self._wants(f"best 2={each}")):
            for group, key in ((each, key) for each in groups for key in self._ranking(each, keys)):
                if not isinstance(group, Best) and set(things).isdisjoint(set(walk(group)) & set(walk(key))):
                    most = len(group.parts) if isinstance(group, Or) else math.inf
                    yield from (Best(group, key, highest, *place) for place in places if max(place) <= most)

    def _ranking(self, group: Set, keys: list[Key]) -> list[Key]:
        """The figures that it has. If it lacks the one that is meant, no unlikely one takes the place of that."""
        held = [key for key in keys if self._has(group, key)]
        likely = [key for key in keys if not isinstance(key, Measure) or self.pieces.odds(key.name) > 0]
        if set(likely) <= set(held):
            return held
        return [key for key in held if key in likely or (isinstance(key, Measure) and key.name in self.said)]

    def _about(self, members: list[Set], keys: list[Key]) -> Iterator[Any]:
        for each in members:
            values = [Value(key, each) for key in keys if self._has(each, key)]
            if not isinstance(each, Kind):  # "how big is the lake?" is not asked of them all
                yield from values
            if not isinstance(each, Thing):
                yield from (term(each) for term in (Count, Exist) if self._wants(head_of(term.__name__)))
                totals = [total for total in ("sum", "avg") if self._wants(f"summary 0={total}")]
                yield from (Summary(total, value.key, each) for total in totals for value in values)  # type: ignore[arg-type]

    def _inquiries(self, owners: list[Set], tops: list[Set]) -> Iterator[Any]:
        """A superlative is described by its own answer, so it gets no profile."""
        if self._wants("profile"):
            yield from map(Profile, owners)
        for inquiry in (each for each in self.expert.inquiries if self._wants(head_of(each.__name__))):
            yield from map(inquiry, (*owners, *tops))

    def _can_be_claimed(self, condition: Set) -> bool:
        """Nobody asks whether Peru contains Lima, or has it as capital. Such claims are put the other way round."""
        if isinstance(condition, Join) and isinstance(condition.objects, Thing):
            forth = condition.relation.inverse
            is_a_link = any(link.relation is forth for link in self.vocabulary.links)
            return not forth.crowded and (is_a_link or forth not in self.vocabulary.role_for)
        return not isinstance(condition, Or)

    def _claims(self, owners: list[Set], conditions: Iterable[Set], keys: list[Key]) -> Iterator[Any]:
        for condition in filter(self._can_be_claimed, conditions if self._wants("whether") else ()):
            said = condition.part if isinstance(condition, Not) else condition
            for owner in (owner for owner in owners if owner != condition and narrow(owner, said)):
                is_measured = not isinstance(condition, Compare) or self._has(owner, condition.key)
                if is_measured and owner not in walk(condition) and _things_in(owner).isdisjoint(walk(condition)):
                    yield Whether(owner, condition)
        things = [each for each in owners if isinstance(each, Thing)]
        for term in (term for term in (Difference, Ratio) if self._wants(term.name)):
            for key, pair in ((key, pair) for key in keys for pair in combinations(things[:5], 2)):
                if all(self._has(thing, key) for thing in pair):
                    yield from (term(key, *pair), term(key, *pair[::-1]))[: 1 + (term is Ratio)]


def _differ(one: Any, other: Any) -> bool:
    """Whether they are two questions, and not one about two sets of things."""
    tops = [(type(each), getattr(each, "key", None), getattr(each, "relation", None)) for each in (one, other)]
    return tops[0] != tops[1]


def _is_new(condition: Set, members: Set) -> bool:
    """No name is used twice, as it would be in "the places in Europe and in countries in Europe"."""
    used = _things_in(members)
    said = condition.part if isinstance(condition, Not) else condition
    alike = (it.objects for it in conjuncts(members) if isinstance(it, Join) and isinstance(it.objects, Thing))
    new = condition.objects if isinstance(condition, Join) else None
    if isinstance(new, Thing) and not all(are_apart(new, old) for old in alike):
        return False  # a town and its country come up together, but say one thing
    return said not in conjuncts(members) and used.isdisjoint(walk(condition))


def _things_in(members: Set) -> set[Thing]:
    return {node for node in walk(members) if isinstance(node, Thing)}
