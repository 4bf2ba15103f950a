"""Nouns, noun phrases, superlatives and figures."""

from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, DO, GREATEST, LEAST, NAMED, OF, THAT
from assistant.english.questions.semantics import Aspect, Degree, Nominal, Predicate, Ranking, Sense
from assistant.parser.language import Named
from assistant.parser.rules import TELLTALE, Noted, rule
from kb.query.algebra import (
    ANYTHING,
    And,
    Best,
    Compare,
    Each,
    Join,
    Or,
    Set,
    Value,
    both,
    conjuncts,
    either,
    fits,
    join,
    kinds_of,
    narrow,
)
from kb.query.catalog import Kind, Relation
from kb.query.things import Thing

MAX_NAMES = 12  # in a list


def owner_set(owner: Named | Set) -> Set:
    return owner.best if isinstance(owner, Named) else owner


def _modified(noun: Nominal, predicate: Predicate) -> Noted | None:
    """A modifier after a noun. It is noted whether it reaches back past another one."""
    for part in conjuncts(noun.members):
        if isinstance(part, Join) and isinstance(part.objects, Each) and predicate.label.startswith(part.relation.name):
            return None  # "in each country in Asia" says which countries
    found = s.restrict(noun, predicate)
    if found and isinstance(noun.members, And | Best):
        return Noted(found.meaning, (*found.features, "modifier after another", f"{predicate.label} after another"))
    return found


def _related_to_others(noun: Nominal, link: Relation, bound: s.Bound) -> Noted | None:
    """As in "the state that borders just one other"."""
    predicate = s.tallied(link, bound, noun)
    return predicate and s.restrict(noun, predicate)


def _narrowed_name(named: Named, predicate: Predicate) -> Noted | None:
    is_placed = isinstance(predicate.test, Join) and isinstance(predicate.test.objects, Thing)
    return s.members_of(s.restrict(Nominal(named.best), predicate)) if is_placed else None


def _narrowed_superlative(members: Set, predicate: Predicate) -> Noted | None:
    if not isinstance(members, Best) or isinstance(predicate.test, Ranking):
        return None
    return s.members_of(s.restrict(Nominal(members), predicate))


def _runner_up(members: Set, leader: Named) -> Set | None:
    """The largest after some other: the largest of those that are smaller."""
    if not isinstance(members, Best) or not fits(leader.best, kinds_of(members)):
        return None
    return narrow(members, Compare(members.key, "<" if members.highest else ">", Value(members.key, leader.best)))


def _alike(things: list[Thing]) -> tuple[Thing, ...] | None:
    return tuple(things) if len(things) <= MAX_NAMES and len({thing.kind for thing in things}) == 1 else None


def _either_kind(one: Nominal, other: Nominal) -> Nominal | None:
    are_apart = one.plural and other.plural and both(one.members, other.members) is None
    return Nominal(either(one.members, other.members)) if are_apart else None


def _rivals(named: Named, others: tuple[Thing, ...]) -> tuple[Thing, ...] | None:
    """In "Paris, Texas or Rome" the second name only says which Paris."""
    is_qualified = any(others[0].id in thing.within for thing in named.things if thing.kind == named.best.kind)
    return None if is_qualified or named.best in others or len(others) >= MAX_NAMES else (named.best, *others)


def _nth(rank: int, degree: Degree) -> Degree | None:
    return Degree(degree.highest, rank) if rank and degree.rank == 1 else None


def _relational(relation: Relation, noun: Nominal) -> Aspect:
    return Aspect(relation, noun.members, None, noun.plural)


def _any_owned(aspect: Aspect) -> Noted | None:
    return s.members_of(s.owned(aspect, ANYTHING)) if aspect.extreme else None


def _top(noun: Nominal, sense: Sense, count: float | None) -> Noted | None:
    best = s.placed(s.ranked(sense, Degree(highest=True)), count=count)
    return best and s.members_of(s.restrict(noun, best))


def _sorted(noun: Nominal, sense: Sense, highest_first: bool | None = None) -> Noted | None:
    best = s.placed(s.ranked(sense, Degree(highest_first is not False)), count=s.EVERY)
    return best and s.members_of(s.restrict(noun, best))


def _in_order(members: Set, sense: Sense, highest_first: bool | None) -> Noted | None:
    return None if isinstance(members, Thing) else _sorted(Nominal(members), sense, highest_first)


def _listing(named: Named, others: Named | Set) -> Set | None:
    members = either(named.best, owner_set(others))
    is_a_list = isinstance(members, Or) and len(members.parts) <= MAX_NAMES and len(kinds_of(members) or ()) == 1
    return members if is_a_list else None


def _described(named: Named, members: Set) -> Set | None:
    """A name in apposition, which may be wrong: "Lyon, the capital of France"."""
    is_role = isinstance(members, Join) and isinstance(members.objects, Thing)
    return both(named.best, members) if is_role else None


def _owned_by_both(two: tuple[Thing, Thing], aspect: Aspect) -> Noted | None:
    """As in "the two capitals"."""
    return s.members_of(s.owned(aspect, either(*two))) if aspect.plural else None


def _greater(sense: Sense, rivals: Set) -> Noted | None:
    is_a_few = not isinstance(rivals, Kind | Thing)
    return s.members_of(s.restrict_phrase(rivals, s.ranked(sense, Degree(highest=True)))) if is_a_few else None


NOUNS = [
    rule("Head", "$Kind"),
    rule("Head", "$Ones"),
    rule("Head", "$Kind (or|and) $Kind", lambda one, other: one if one.members == other.members else None),
    rule("Head", "$Kind (or|and) $Kind", _either_kind, name="either kind"),
    rule("Head", "$Quality $Head", lambda quality, noun: s.restrict(noun, Predicate(quality, "quality"))),
    rule(
        "Head",
        "$Name $Participle $Head",
        lambda named, link, noun: (found := s.related(link, named.best)) and s.restrict(noun, found),
        unlikely=True,
    ),
    rule("Noun", "$Head"),
    rule("Noun", "$Noun $Modifier", _modified),
    rule("Noun", f"$Head [{THAT}] $Verb $HowMany (other|others) [one|ones]", _related_to_others),
    rule("Noun", f"$Head [[{THAT}] {BE}] {NAMED} $Name", s.all_named),
    rule("Noun", "$Head (of|with name) $Name", s.called, unlikely=True),
    rule("Noun", "$Noun ($Preposition|$Participle) (it|them)", lambda noun, _: noun),
    rule("Aspect", "[(kind*|type*|sort*) of] $Role"),
    rule(
        "Aspect",
        "$Role $Kind",
        lambda aspect, noun: (
            aspect._replace(plural=noun.plural)
            if s.owned(aspect, ANYTHING) and both(join(aspect.relation, ANYTHING) or ANYTHING, noun.members)
            else None
        ),
    ),
    rule("Aspect", "$Relational $Head", _relational),
    rule("Noun", f"$Aspect ({OF}|to) $NP", s.owned),
    rule("Noun", "($Owner|$Name|$Demonym) $Aspect", lambda owner, aspect: s.owned(aspect, owner_set(owner))),
    rule("Noun", f"$Aspect {OF} $Names", lambda aspect, names: s.owned(aspect, either(*names))),
    rule("Noun", "$Aspect $Name", lambda aspect, named: s.owned(aspect, named.best)),
    rule("Noun", f"$Aspect ({DO}|{BE}) $NP", s.owned, unlikely=True),
    rule("Noun", f"$Aspect {OF} $NP {NAMED}", s.owned),
    rule("Noun", f"$Owner $Aspect {NAMED}", lambda owner, aspect: s.owned(aspect, owner)),
    rule("Owner", "$It $Kind 's", lambda members, noun: members if both(members, noun.members) else None),
    rule("Owner", "$NP 's | $Its"),
    rule("NP", "$Name", lambda named: Noted(named.best, (f"a name as {named.best.kind}",))),
    rule("NP", "$Name", s.equally_famous, name="every bearer of a name"),
    rule("NP", "$Demonym [people]", lambda named: named.best, unlikely=True),
    rule("NP", "$Kind [of] $Name", s.typed_name),
    rule("NP", "$Name $Kind", lambda named, noun: s.typed_name(noun, named)),
    rule("NP", "$Name $Adjunct", _narrowed_name, unlikely=True),
    rule("NP", "$It [one|ones]"),
    rule("NP", "$It $Kind", lambda members, noun: members if both(members, noun.members) else None),
    rule("NP", "$Two $Aspect", _owned_by_both),
    rule("NP", "$Comparative $Ones", lambda sense, noun: _greater(sense, noun.members)),
    rule("NP", "$Comparative [one] of $NP", _greater),
    rule("Couple", "$NP and $NP", lambda one, other: (one, other) if one != other else None),
    rule("Couple", "$Two"),
    rule("NP", "$Noun", lambda noun: noun.members),
    rule("NP", "$Aspect", _any_owned),
    rule(
        "NP",
        "$Number $Noun",
        lambda count, noun: s.so_many(count, noun.members) if noun.plural else None,
        unlikely=True,
    ),
    rule("NP", "$All [of] $NP", lambda _, members: members),
    rule("NP", "$All [of] $Number $Noun", lambda _, number, noun: noun.members),
    rule("NP", "(each|every) [of] $Noun", lambda noun: Each(noun.members)),
    rule("NP", "each of $It", Each),
    rule("NP", "(name*|list) of $NP"),
    rule("NP", "$NP (or|and) $NP", s.alternatives),
    rule(
        "NP",
        "$Name $Name (or|and) $Name",
        lambda *names: (things := _alike([named.best for named in names])) and either(*things),
        unlikely=True,
    ),
    rule("Names", "$Name [and] $Name and $Name", lambda *names: _alike([named.best for named in names])),
    rule("Names", "$Name [and] $Names", lambda named, others: _alike([named.best, *others])),
    rule("LastRivals", "$Name (or|and) $Name", lambda one, other: (one.best, other.best)),
    rule("Rivals", "$Name [or] ($LastRivals|$Rivals)", _rivals),
    rule("NP", "$Superlative $Noun", lambda best, noun: s.members_of(s.restrict(noun, best))),
    rule(
        "NP", "$Superlative [one] (of|among) $NP", lambda best, members: s.members_of(s.restrict_phrase(members, best))
    ),
    rule("NP", "$Superlative $Kind among $NP", lambda best, _, members: s.members_of(s.restrict_phrase(members, best))),
    rule(
        "NP",
        "$Superlative $Aspect (of|among) $NP",
        lambda best, aspect, owner: (found := s.owned(aspect, owner)) and s.members_of(s.restrict(found.meaning, best)),
    ),
    rule("NP", "top $Number $Noun by $Measure", lambda count, noun, sense: _top(noun, sense, count)),
    rule("NP", "$Noun [ranked|sorted|ordered] by $Measure", _sorted, unlikely=True),
    rule(
        "Order",
        "(descending|decreasing) [order] | $Most first | $Greatest first",
        lambda degree: not degree or degree.highest,
    ),
    rule("Order", "(ascending|increasing) [order]", False),
    rule("Order", "[from] $Greatest to $Greatest", lambda first, last: first.highest if first != last else None),
    rule("NP", "$Noun [ranked|sorted|ordered|listed] (by|in order of) $Measure [in] $Order", _sorted),
    rule("NP", "$Noun (ranked by|sorted by|ordered by|in order of) $Measure", _sorted),
    rule("NP", "(rank|sort|order) $Noun by $Measure [[in] $Order]", _sorted),
    rule(
        "NP",
        "[rank|sort|order] $Noun [ranked|sorted|ordered] from $Extreme to $Extreme",
        lambda noun, first, _: (best := s.placed(first, count=s.EVERY)) and s.members_of(s.restrict(noun, best)),
    ),
    rule("Sorting", "(rank|sort|order|arrange|put) $NP [in order] | (rank|sort|order|arrange|put) $Listing [in order]"),
    rule("Listing", "$Name ($Name|$Listing) | $Name and $Name", _listing),
    rule("NP", "$Sorting $By [[in] $Order]", _in_order),
    rule(
        "NP",
        "(rank|sort|order|arrange|put) (these|those|following) [in order] [for me] $By [$Order] $Listing",
        lambda sense, order, members: _in_order(members, sense, order),
    ),
    rule("NP", "$Name $NP", _described, unlikely=True),
    rule("NP", "$NP $Name", lambda members, named: _described(named, members), unlikely=True),
    rule("NP", "$NP (after|behind) $Name", _runner_up),
    rule("NP", "$NP $By", s.ranked_by),
    rule(
        "NP",
        "$NP $By $Modifier",
        lambda members, sense, predicate: (
            (found := s.ranked_by(members, sense)) and _narrowed_superlative(found.meaning, predicate)
        ),
    ),
    rule("By", "(by|in [terms of]|according to|based on|as per) $Measure | $Measure wise"),
    rule("By", "in $InUnit", lambda measured: measured[0]),
]

SUPERLATIVES = [
    rule("Most", "most | (largest|highest|greatest|biggest|maximum|most) (number|amount) of", Degree(True)),
    rule("Most", "(least|fewest) | (smallest|lowest|least|fewest|minimum) (number|amount) of", Degree(False)),
    rule("Most", "$Ordinal $Most", _nth),
    rule("Greatest", f"({GREATEST})", Degree(True)),
    rule("Greatest", f"({LEAST})", Degree(False)),
    rule("Greatest", "$Ordinal $Greatest", _nth),
    rule("Extreme", "$Graded"),
    rule("Extreme", "$Greatest $Scale", lambda degree, sense: s.ranked(sense, degree)),
    rule("Superlative", "$Extreme"),
    rule(
        "Superlative",
        "$Ordinal $Extreme",
        lambda rank, best: (found := s.placed(best, rank=rank)) and Noted(found, ((TELLTALE, 3),)),
    ),
    rule(
        "Superlative",
        "$Ordinal $Scale",
        lambda rank, sense: s.ranked(sense, Degree(True, rank)) if rank > 1 else None,
        unlikely=True,
    ),
    rule("Superlative", "[top] $Number $Extreme", lambda count, best: s.placed(best, count=count)),
    rule("Superlative", "$Extreme $Number", lambda best, count: s.placed(best, count=count)),
]

VALUES = [
    rule("Figure", "$Measure | $Text"),
    rule("Figure", "[number of|count of] $Counted"),
    rule("Value", f"$Figure {OF} $NP | $Figure $There", s.value_of),
    rule("Value", "($Owner|$Name|$Demonym) $Figure", lambda owner, sense: s.value_of(sense, owner_set(owner))),
    rule(
        "Value",
        "$Name $Aspect $Figure",
        lambda named, aspect, sense: (
            (found := s.owned(aspect, named.best)) and s.value_of(sense, found.meaning.members)
        ),
    ),
    rule("Value", f"$Figure {OF} $Names", lambda sense, names: s.value_of(sense, either(*names))),
    rule("Value", "$Figure $Name", lambda sense, named: s.value_of(sense, named.best)),
]
