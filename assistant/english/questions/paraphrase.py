"""Puts a question's meaning into plain English, in the domain's own words."""

from typing import Any

from msgspec import Struct

from assistant.english.annotators.units import format_quantity
from assistant.english.questions.inquiry import Inquiry
from assistant.english.questions.semantics import EVERY
from assistant.english.questions.vocabulary import Vocabulary, first
from assistant.english.words import listing, ordinal, plural, verb_behind, with_article
from assistant.settings import Settings
from kb.query.algebra import (
    SEVERAL,
    Across,
    And,
    Anything,
    Best,
    Compare,
    Count,
    Distance,
    Each,
    Every,
    Exist,
    Join,
    Key,
    Not,
    Or,
    Set,
    Share,
    Summary,
    Tally,
    Value,
    Whether,
    conjunction,
    conjuncts,
    fits,
    kinds_of,
    unit_of,
)
from kb.query.catalog import Kind
from kb.query.spelling import name_key
from kb.query.terms import notation, walk
from kb.query.things import Thing

_THAN = {"<": "less than", "<=": "at most", "=": "exactly", ">=": "at least", ">": "more than"}
_AGGREGATES = {"sum": "total", "avg": "average", "max": "highest", "min": "lowest"}


class Paraphraser(Struct, frozen=True):
    vocabulary: Vocabulary
    settings: Settings

    def question(self, meaning: Any) -> str:
        match meaning:
            case Inquiry():
                return meaning.paraphrase(self)
            case Value(key, members):
                return f"the {self.figure_name(key)} of {self.phrase(members, conjunction='and')}"
            case Count(members):
                return f"the number of {self.noun(members)}"
            case Summary(aggregate, key, members):
                owners = self.phrase(members, conjunction="and")
                return f"the {_AGGREGATES[aggregate]} {self.figure_name(key)} of {owners}"
            case Share(members, having):
                return f"the percentage of {self.noun(members)} that are {self.conditions(having)}".replace(
                    "are with ", "have "
                )
            case Exist(members, operator, bound):
                how_many = "any" if (operator, bound) == (">=", 1) else f"{_THAN[operator]} {bound:g}"
                one = bound == 1 and how_many != "any"
                return f"whether there {'is' if one else 'are'} {how_many} {self.noun(members, not one)}"
            case Whether():
                return f"whether {self.claim(meaning)}"
        return self.phrase(meaning)

    def claim(self, whether: Whether, *, holds: bool = True) -> str:
        members, having = whether.members, whether.having
        if isinstance(members, Thing) and any(
            isinstance(it, Thing) and it.name == members.region for it in walk(having)
        ):
            members = members._replace(region=None)
        subject, one = self.phrase(members, conjunction="and"), self.is_singular(members)
        if one and not conjuncts(having).isdisjoint(self.vocabulary.noun_for):
            return f"{subject} is{' not' * (not holds)} {with_article(self.noun(having, many=False))}"
        if one and isinstance(having, Not) and not isinstance(having.part, Thing | Or):
            return self.claim(Whether(members, having.part), holds=not holds)
        opening, _, rest = self.conditions(having).partition(" ")
        is_simple = len(conjuncts(having) - _saying_only(conjuncts(having)).keys()) == 1 or opening == "within"
        if not holds and not is_simple:
            return f"it is not so that {self.claim(whether)}"
        verb = "have" if opening == "with" else verb_behind(opening) if is_simple else None
        if verb is None:
            verb = f"{'is' if one else 'are'}{' not' * (not holds)}{' all' * (not one)}"
            return f"{subject} {verb} {opening} {rest}".rstrip()
        if not holds:
            return f"{subject} {'does not' if one else 'do not all'} {verb} {rest}"
        return f"{subject} {('has' if verb == 'have' else plural(verb)) if one else f'all {verb}'} {rest}"

    def phrase(self, members: Set, many: bool | None = None, conjunction: str = "or") -> str:
        """A noun phrase, with its article."""
        match members:
            case Thing():
                return self.vocabulary.title(members)
            case Or(parts):
                ordered = sorted((not isinstance(part, Thing), self.phrase(part)) for part in parts)
                return listing((text for _, text in ordered), conjunction)
            case Each():
                return f"each {self.noun(members.members, many=False)}"
        if named := next((part for part in conjuncts(members) if isinstance(part, Thing)), None):
            rest = frozenset(part for part in conjuncts(members) - {named} if not isinstance(part, Kind))
            return f"{self.phrase(named)} {self.conditions(And(rest))}".rstrip()
        return f"the {self.noun(members, not self.is_singular(members) if many is None else many)}"

    def nothing(self, members: Set) -> str:
        """That a set is empty."""
        one = isinstance(members, Best)
        return f"there {'is' if one else 'are'} no {self.noun(members, not one)}"

    def is_role(self, members: Any) -> bool:
        """Whether it is a phrase such as "the capital of Peru", which presumes that there is one."""
        return (
            isinstance(members, Join)
            and members.relation in self.vocabulary.role_for
            and isinstance(members.objects, Thing)
        )

    def is_singular(self, members: Set) -> bool:
        if isinstance(members, Join):
            return members.relation in self.vocabulary.role_for and self.is_singular(members.objects)
        return isinstance(members, Thing | Each) or (isinstance(members, Best) and members.count == 1)

    def noun(self, members: Set, many: bool = True) -> str:
        """A noun with its modifiers and no article."""
        if isinstance(members, Best):
            return self._superlative(members, many)
        head, rest = self._head(members, many)
        choices = [it for it in rest if isinstance(it, Or) and all(isinstance(part, Kind) for part in it.parts)]
        if len(choices) == 1 and rest == conjuncts(members):  # with no other noun: "lakes and rivers"
            nouns = sorted(self.noun(part, many) for part in choices[0].parts)
            head, rest = listing(nouns, "and" if many else "or"), rest - {*choices}
        if len(rest) == 1 and isinstance(whole := getattr(next(iter(rest)), "objects", None), Thing):
            is_inside = self.conditions(conjunction(rest)).startswith("in ")
            if is_inside and whole.name.endswith(f" {head}"):
                return whole.name  # not "countries in the Nordic countries"
        adjectives = sorted(filter(None, map(self.vocabulary.adjective_for.get, rest)))
        others = conjunction(frozenset(part for part in rest if part not in self.vocabulary.adjective_for))
        return " ".join([*adjectives, head, self.conditions(others)]).rstrip()

    def conditions(self, members: Set) -> str:
        """What is said of a noun. The longest comes last, so that what follows cannot be taken as part of it."""
        if not isinstance(members, And):
            return "" if isinstance(members, Anything) else self._condition(members)
        parts = members.parts
        centres = {part.key.objects for part in parts if isinstance(part, Compare) and isinstance(part.key, Distance)}
        only = _saying_only(parts)
        parts -= {*only, *only.values(), *map(Not, centres)}
        said = [
            self.vocabulary.reading_of[each.relation].format(f"only {self._object(each.objects)}")
            for each in only.values()
        ]
        named = [part for part in parts if isinstance(part, Join) and isinstance(part.objects, Thing)]
        for relation in {part.relation for part in named}:
            if len(alike := [part for part in named if part.relation is relation]) > 1:
                names = _all_of([self.phrase(part.objects) for part in alike])
                said.append(self.vocabulary.reading_of[relation].format(names))
                parts -= {*alike}
        worded = {part: self._condition(part) for part in parts}
        said += worded.values()
        said.sort(key=lambda text: (not text.startswith("in "), len(text.split()), text))
        is_placed = len(said) > 1 and said[0].startswith("in ") and said[0] in map(worded.get, named)
        if is_placed and not said[1].startswith(("in ", "not in ")):
            said[:2] = [f"{said[0]} {said[1]}"]  # nothing that follows "in France" can be taken as part of it
        exceptions = [text for text in said if text.startswith("other than ")]
        excepted = " and ".join(text.removeprefix("other than ") if at else text for at, text in enumerate(exceptions))
        conditions = " and ".join(text for text in said if text not in exceptions)
        return ", ".join(filter(None, (conditions, excepted)))

    def figure_name(self, key: Key) -> str:
        if figure := self.vocabulary.figure_for.get(key):
            return first(figure.words)
        match key:
            case Tally():
                return f"number of {self._related(key)}"
            case Across():
                return f"{_AGGREGATES[key.aggregate]} {self.figure_name(key.measure)} of {self._related(key)}"
        return f"distance from {self.phrase(key.objects)}" if isinstance(key, Distance) else notation(key)

    def _related(self, key: Tally | Across, many: bool = True) -> str:
        if isinstance(key.objects, Anything) and (role := self.vocabulary.role_for.get(key.relation.inverse)):
            return plural(first(role.words)) if many else first(role.words)
        return self.noun(key.objects, many)

    def _tallied(self, key: Tally, objects: str) -> str:
        is_owned = isinstance(key.objects, Anything) and key.relation.inverse in self.vocabulary.role_for
        return f"with {objects}" if is_owned else self.vocabulary.reading_of[key.relation].format(objects)

    def _head(self, members: Set, many: bool) -> tuple[str, frozenset[Set]]:
        """The noun itself, and the parts that it leaves unsaid."""
        parts, inflect = conjuncts(members), plural if many else str
        roles = [part for part in parts if isinstance(part, Join) and part.relation in self.vocabulary.role_for]
        nouns = sorted(
            (part for part in parts if part in self.vocabulary.noun_for), key=self.vocabulary.noun_for.__getitem__
        )
        if roles:
            role = min(roles, key=self._condition)
            word = inflect(first(self.vocabulary.role_for[role.relation].words))
            owner = "" if isinstance(role.objects, Anything) else f" of {self.phrase(role.objects, conjunction='and')}"
            if sharers := [it for it in roles if it.relation is role.relation and it != role]:
                owner = f" of {_all_of([self.phrase(it.objects) for it in (role, *sharers)])}"
                parts -= {*sharers}
            implied = {noun for noun in nouns if kinds_of(noun) == kinds_of(role) or _is_plain(noun)}
            return word + owner, parts - {role} - implied
        if nouns:
            return inflect(self.vocabulary.noun_for[nouns[0]]), parts - {nouns[0]}
        if unlisted := [part for part in parts if isinstance(part, Kind) and _is_plain(part)]:
            return inflect(unlisted[0].name), parts - {unlisted[0]}
        kinds = kinds_of(members)
        return inflect(next(iter(kinds)) if kinds and len(kinds) == 1 else self.vocabulary.anything), parts

    def _superlative(self, best: Best, many: bool) -> str:
        number = f"{best.count:,} " if best.count not in (1, SEVERAL) else ""
        rank = f"{ordinal(best.rank)} " if best.rank > 1 else ""
        key, members = best.key, best.members
        if best.count == EVERY:
            return f"{self.noun(members)}, by {self.figure_name(key)}{' from the lowest' * (not best.highest)}"
        if isinstance(key, Distance):
            others = _without(members, Not(key.objects))
            word = "farthest {} from" if best.highest else "nearest {} to"
            return f"{number}{rank}{word.format(self.noun(others, many))} {self.phrase(key.objects)}"
        if isinstance(members, Join) and (role := self.vocabulary.role_for.get(members.relation)) and role.extreme:
            return f"{number}{rank}{self.noun(members, many)}"
        among = f"of {self.phrase(members, conjunction='and')}" if isinstance(members, Or | Best) else ""
        noun = among or self.noun(members, many)
        if adjective := self._adjective(best):
            return f"{number}{rank}{adjective} {noun}"
        degree = "highest" if best.highest else "lowest"
        if isinstance(key, Tally):
            objects = f"the {rank}{'most' if best.highest else 'fewest'} {self._related(key)}"
            said = self._tallied(key, objects)
        elif isinstance(key, Across) and key not in self.vocabulary.figure_for:
            owned = Join(key.relation.inverse, key.objects) if isinstance(key.objects, Anything) else key.objects
            winner = self.phrase(Best(owned, key.measure, best.highest, best.rank))
            said = f"with {winner}"
        else:
            said = f"with the {rank}{degree} {self.figure_name(key)}"
        return f"{number}{'one ' if among else ''}{noun} {said}"

    def _adjective(self, best: Best) -> str | None:
        for scale in self.vocabulary.scales:
            if scale.key == best.key and not scale.unlikely and fits(best.members, frozenset(scale.kinds)):
                forms = first(scale.high if best.highest and scale.high else scale.low or scale.high).split("/")
                if len(forms) == 3 and (scale.high if best.highest else scale.low):
                    return forms[2]
                return f"{'most' if best.highest == bool(scale.high) or scale.low else 'least'} {forms[0]}"
        return None

    def _condition(self, part: Set) -> str:
        match part:
            case Join(relation, Anything()) if role := self.vocabulary.role_for.get(relation.inverse):
                return f"with {with_article(first(role.words))}"
            case Not(Join(relation, Anything())) if role := self.vocabulary.role_for.get(relation.inverse):
                return f"with no {first(role.words)}"
            case Join(relation, objects):
                return self.vocabulary.reading_of[relation].format(self._object(objects))
            case Every(relation, objects):
                return self.vocabulary.reading_of[relation].format(f"all {self.noun(objects)}")
            case Not(Join(relation, objects)) if self.vocabulary.reading_of[relation].startswith("whose"):
                return self.vocabulary.reading_of[relation].format(f"not {self._object(objects)}")
            case Not(Thing() | Or() as excluded):
                return f"other than {self.phrase(excluded)}"
            case Not():
                return f"not {self.conditions(part.part)}"
            case Compare():
                return self._comparison(part)
            case Or(parts) if all(isinstance(option, Thing) for option in parts):
                names = sorted(option.name for option in parts if isinstance(option, Thing))
                is_one = len(set(map(name_key, names))) == 1
                return f"named {names[0]}" if is_one else f"among {self.phrase(part, conjunction='and')}"
            case Or(parts):
                return "either " + " or ".join(sorted(map(self.conditions, parts)))
        if adjective := next((it for it in self.vocabulary.adjectives if it.members == part), None):
            return adjective.reads or first(adjective.words)
        if isinstance(part, Kind):
            return f"among the {plural(self.vocabulary.noun_for.get(part, part.name))}"
        return self.phrase(part) if self.is_singular(part) else f"among {self.phrase(part)}"

    def _object(self, objects: Set) -> str:
        if isinstance(objects, Anything):
            return "anything"
        return (
            self.phrase(objects)
            if self.is_singular(objects) or isinstance(objects, Or | Join | Best)
            else self.noun(objects)
        )

    def _comparison(self, part: Compare) -> str:
        key, than, bound = part.key, _THAN[part.operator], part.bound
        if isinstance(key, Distance) and isinstance(bound, Distance) and part.operator in ("<", ">"):
            nearer, to = ("nearer", "to") if part.operator == "<" else ("farther", "from")
            return f"{nearer} {to} {self.phrase(key.objects)} than {to} {self.phrase(bound.objects)}"
        if not isinstance(bound, int | float | str | Value):
            return f"with {with_article(self.figure_name(key))} of {than} {notation(bound)}"
        figure = self.vocabulary.figure_for.get(key)
        if figure and part.operator in figure.compares:
            limit = self.phrase(bound.members) if isinstance(bound, Value) else bound
            if not isinstance(limit, str):
                limit = (not limit and figure.zero) or format_quantity(limit, unit_of(key), self.settings)
            return figure.compares[part.operator].format(limit)
        if isinstance(bound, str):
            return f"with the {self.figure_name(key)} {bound}"
        if isinstance(key, Tally):
            than = than.replace("less", "fewer")
            if isinstance(bound, Value):
                objects = f"{than.removesuffix(' than')} {self._related(key)} than {self.phrase(bound.members)}"
            else:
                objects = f"{than} {bound:g} {self._related(key, many=bound != 1)}"
            return self._tallied(key, objects)
        if isinstance(bound, Value):
            return f"with {with_article(self.figure_name(key))} of {than} that of {self.phrase(bound.members)}"
        amount = format_quantity(bound, unit_of(key), self.settings)
        if isinstance(key, Distance):
            reach = f"{than} {amount} from" if than in ("more than", "at least") else f"within {amount} of"
            return f"{reach} {self.phrase(key.objects)}"
        return f"with {with_article(self.figure_name(key))} of {than} {amount}"


def _saying_only(parts: frozenset[Set]) -> dict[Set, Join]:
    """The parts that deny a relation to all but some objects, each with the part that affirms it of those."""
    return {
        part: Join(part.part.relation, spared.part)
        for part in parts
        if isinstance(part, Not) and isinstance(part.part, Join)
        for spared in conjuncts(part.part.objects)
        if isinstance(spared, Not) and Join(part.part.relation, spared.part) in parts
    }


def _without(members: Set, part: Set) -> Set:
    return conjunction(conjuncts(members) - {part})


def _is_plain(noun: Set) -> bool:
    """Whether it says no more than what kind its members are."""
    return isinstance(noun, Kind) and noun.name in (noun.kinds or ())


def _all_of(names: list[str]) -> str:
    return f"{'both' if len(names) == 2 else 'all of'} {listing(sorted(names))}"
