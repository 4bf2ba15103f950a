"""What the parts of a question mean, and how they combine. Each gives None where the kinds do not fit."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from assistant.english.annotators.units import UNITS, Quantity
from assistant.parser.language import Named
from assistant.parser.rules import UNLIKELY, Noted
from kb.query.algebra import (
    ANYTHING,
    SEVERAL,
    Across,
    And,
    Best,
    Compare,
    Each,
    Every,
    Key,
    Operator,
    Or,
    Set,
    Tally,
    Value,
    both,
    conjunction,
    conjuncts,
    either,
    fits,
    join,
    kinds_of,
    narrow,
    negate,
    unit_of,
)
from kb.query.catalog import Kind, Kinds, Measure, Relation
from kb.query.things import Thing

EVERY = 20_000  # `Best.count` of a list that is sorted and not cut
REVERSED: dict[Operator, Operator] = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}


class Nominal(NamedTuple):
    """A noun with its modifiers."""

    members: Set
    plural: bool = True


class Aspect(NamedTuple):
    """A noun that wants an owner, such as "capital"."""

    relation: Relation
    among: Set
    owners: Kinds
    plural: bool
    extreme: tuple[Key, bool] | None = None


class Sense(NamedTuple):
    """A word for a figure, and the kinds for which it means that. An exact word means it even where it is not held."""

    key: Key
    kinds: Kinds
    word: str
    exact: bool = False
    highest: bool = True  # for an adjective, the end of the scale that it names
    is_secondary: bool = False  # the adjective has a plainer meaning for these kinds


class Degree(NamedTuple):
    """A superlative that has yet to meet its figure: "the second most"."""

    highest: bool
    rank: int = 1


class Ranking(NamedTuple):
    key: Key
    highest: bool
    rank: int = 1
    number: int | None = None  # of winners


class Predicate(NamedTuple):
    """What a modifier or verb phrase says of the noun that it meets."""

    test: Set | Ranking
    label: str  # for features
    sense: Sense | None = None
    kinds: Kinds = None  # of which alone it can be said


class Bound(NamedTuple):
    operator: Operator
    amount: Any  # a number, a Quantity, a Value or a set


def kind_label(members: Set) -> str:
    kinds = kinds_of(members)
    return next(iter(kinds)) if kinds and len(kinds) == 1 else "several"


def are_named(members: Set) -> bool:
    """Whether it is a choice of things given by name."""
    return isinstance(members, Or) and all(isinstance(part, Thing) for part in members.parts)


def fit(sense: Sense | None, members: Set) -> tuple[str, ...] | None:
    """The features of giving those things that figure, or None if the word cannot mean it for them."""
    if sense is None:
        return ()
    if fits(members, sense.kinds):
        return (f"{sense.word} of {kind_label(members)}",)
    return (UNLIKELY, "figure not held") if sense.exact else None


def restrict(noun: Nominal, predicate: Predicate) -> Noted | None:
    members, test = noun.members, predicate.test
    if (notes := fit(predicate.sense, members)) is None or not fits(members, predicate.kinds):
        return None
    if isinstance(test, Ranking):
        if isinstance(members, Thing) or not fits(members, kinds_of(Compare(test.key, ">", 0))):
            return None
        count = test.number or (SEVERAL if noun.plural and test.rank == 1 else 1)
        result: Set | None = Best(members, test.key, test.highest, test.rank, count)
    else:
        result = narrow(members, test)
    if result is None:
        return None
    return Noted(Nominal(result, noun.plural), (*notes, f"{kind_label(members)} {predicate.label}"))


def restrict_phrase(members: Set, predicate: Predicate) -> Noted | None:
    """Narrow a finished phrase, leaving its own superlative as it is: "which of the five largest are in Asia"."""
    if isinstance(members, Best) and not isinstance(predicate.test, Ranking):
        return Noted(Nominal(found), ()) if (found := both(members, predicate.test)) else None
    return restrict(Nominal(members, plural=False), predicate)


def members_of(noted: Noted | None) -> Noted | None:
    return noted and Noted(noted.meaning.members, noted.features)


def related(relation: Relation, objects: Set) -> Predicate | None:
    test = join(relation, objects)
    return Predicate(test, f"{relation.name} {kind_label(objects)}") if test else None


def related_to_each(relation: Relation, *objects: Set) -> Predicate | None:
    test: Set | None = ANYTHING
    for each in objects:
        test = test and (found := join(relation, each)) and both(test, found)
    return Predicate(test, f"{relation.name} both") if test else None


def related_to_all(relation: Relation, noun: Nominal) -> Predicate | None:
    if join(relation, noun.members) is None:
        return None
    return Predicate(Every(relation, noun.members), f"{relation.name} all")


def tallied(relation: Relation, bound: Bound, noun: Nominal) -> Predicate | None:
    if join(relation, noun.members) is None or isinstance(bound.amount, Quantity | Value):
        return None
    key = Tally(relation, noun.members)
    amount = bound.amount if isinstance(bound.amount, int | float) else Value(key, bound.amount)
    return Predicate(Compare(key, bound.operator, amount), f"{relation.name} counted")


def most_related(relation: Relation, degree: Degree, noun: Nominal) -> Predicate | None:
    if join(relation, noun.members) is None:
        return None
    key = Tally(relation, noun.members)
    return Predicate(Ranking(key, degree.highest, degree.rank, number=1), f"{relation.name} most")


def best_related(relation: Relation, objects: Set) -> Predicate | None:
    """The relative reading of a superlative: of these states, the one whose own largest city is the largest."""
    if not isinstance(objects, Best) or not isinstance(objects.key, Measure) or objects.rank > 1 or objects.count > 1:
        return None
    if join(relation, objects.members) is None:
        return None
    key = Across("max" if objects.highest else "min", objects.key, relation, objects.members)
    return Predicate(Ranking(key, objects.highest, number=1), f"{relation.name} best")


def denied(predicate: Predicate | None) -> Predicate | None:
    if predicate is None or isinstance(predicate.test, Ranking):
        return None
    return predicate._replace(test=negate(predicate.test))


def conjoined(one: Predicate, other: Predicate, *, either_will_do: bool = False) -> Predicate | None:
    if isinstance(one.test, Ranking) or isinstance(other.test, Ranking):
        return None
    common = both(one.test, other.test)
    sense = one.sense or other.sense
    if common is None or (one.sense and other.sense and not (one.sense.kinds or set()) & (other.sense.kinds or set())):
        return None
    if one.sense and other.sense and one.sense.exact:
        sense = other.sense
    return Predicate(either(one.test, other.test) if either_will_do else common, "conjoined", sense)


def compared(sense: Sense, bound: Bound) -> Noted | None:
    """A figure against a number, a quantity in any unit, another figure, or the same figure of other things."""
    amount, unit = bound.amount, UNITS.get(unit_of(sense.key) or "")
    notes: tuple[str, ...] | None = ()
    if isinstance(amount, Quantity):
        if unit is None or unit.dimension != amount.unit.dimension:
            return None
        amount = amount.unit.convert(amount.number, unit)
    elif isinstance(amount, Value):
        if amount.key != sense.key:
            return None
    elif not isinstance(amount, int | float):
        if (notes := fit(sense, amount)) is None:
            return None
        amount = Value(sense.key, amount)
    operator = bound.operator if sense.highest else REVERSED[bound.operator]
    return Noted(Predicate(Compare(sense.key, operator, amount), "compared", sense), notes or ())


def ranked(sense: Sense, degree: Degree) -> Predicate:
    return Predicate(Ranking(sense.key, degree.highest == sense.highest, degree.rank), "ranked", sense)


def placed(superlative: Predicate, rank: int | None = None, count: float | None = None) -> Predicate | None:
    """With a place in the order, as in "second longest", or a number, as in "five largest"."""
    ranking = superlative.test
    if not isinstance(ranking, Ranking) or (count is not None and (count % 1 or count < 1)) or rank == 0:
        return None
    return superlative._replace(
        test=ranking._replace(rank=rank or ranking.rank, number=int(count) if count else ranking.number)
    )


def so_many(count: float, members: Set) -> Set:
    """A number before a noun says how many winners are wanted. With no ranking it only says what the asker expects."""
    is_a_count = isinstance(members, Best) and members.rank == 1 and count >= 1 and count % 1 == 0
    return replace(members, count=int(count)) if is_a_count else members


def ranked_by(members: Set, sense: Sense) -> Noted | None:
    """A superlative whose figure is given afterwards: "the largest state by population"."""
    if not isinstance(members, Best) or not isinstance(members.key, Measure) or (notes := fit(sense, members)) is None:
        return None
    return Noted(replace(members, key=sense.key), notes)


def owned(aspect: Aspect, owner: Set) -> Noted | None:
    found = join(aspect.relation, owner) if fits(owner, aspect.owners) else None
    if found is None or (members := both(aspect.among, found)) is None:
        return None
    if aspect.extreme and not aspect.plural and not isinstance(owner, Thing | Each):
        members = Best(members, *aspect.extreme)
    return Noted(Nominal(members, aspect.plural), (f"{aspect.relation.name} of {kind_label(owner)}",))


def owner_of(aspect: Aspect, members: Set) -> Predicate | None:
    found = both(aspect.among, members)
    return of_owners(aspect, related(aspect.relation.inverse, found) if found else None)


def of_owners(aspect: Aspect, predicate: Predicate | None) -> Predicate | None:
    return predicate and predicate._replace(kinds=aspect.owners)


def most_extreme(aspect: Aspect) -> Predicate | None:
    """To "have the highest point" is to own the highest of all the highest points."""
    if aspect.extreme is None:
        return None
    return best_related(aspect.relation.inverse, Best(ANYTHING, *aspect.extreme))


def value_of(sense: Sense, members: Set) -> Noted | None:
    notes = fit(sense, members)
    return None if notes is None else Noted(Value(sense.key, members), notes)


def typed_name(noun: Nominal, named: Named) -> Thing | None:
    """A name with its kind spelt out: "the state of Georgia"."""
    return named.best if not noun.plural and fits(named.best, kinds_of(noun.members)) else None


def all_named(noun: Nominal, named: Named) -> Nominal | None:
    members = both(noun.members, either(*named.things))
    return Nominal(members, noun.plural) if members else None


def called(noun: Nominal, named: Named) -> Nominal | None:
    """With no word such as "named": "the city of Paris", but "the capital of Paris" is no capital called Paris."""
    is_a_plain_kind = all(
        not isinstance(part, Kind) or part.name in (part.kinds or ()) for part in conjuncts(noun.members)
    )
    return all_named(noun, named) if is_a_plain_kind and not noun.plural else None


def equally_famous(named: Named) -> Set | None:
    """All the bearers of a name, where nothing ranks one above another."""
    return either(*named.things) if len(named.things) > 1 and named.things[-1].fame == named.best.fame else None


def alternatives(one: Set, other: Set) -> Noted | None:
    if one == other:
        return None
    if isinstance(one, Kind) and isinstance(other, And):  # in "rivers or lakes in Uganda", both are in Uganda
        one = both(one, conjunction(frozenset(part for part in other.parts if not isinstance(part, Kind)))) or one
    alike = f"alternatives: same kind {kinds_of(one) == kinds_of(other)}, same form {type(one) is type(other)}"
    return Noted(either(one, other), (alike,) if kinds_of(one) == kinds_of(other) else (alike, UNLIKELY))


def listed(members: Set) -> Noted | None:
    """A set as a question for its members. None where they are given by name, since nothing is then asked."""
    if isinstance(members, Each):
        members = members.members  # "list every river"
    if isinstance(members, Thing) or (isinstance(members, Or) and any(isinstance(p, Thing) for p in members.parts)):
        return None
    return Noted(members, ("a whole kind",) if isinstance(members, Kind) else ())


def asked_of(topic: Sense | Aspect, members: Set) -> Noted | None:
    """The question for their figure, such as the population, or for what they own, such as the capital."""
    return value_of(topic, members) if isinstance(topic, Sense) else members_of(owned(topic, members))
