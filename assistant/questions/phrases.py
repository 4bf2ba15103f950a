"""The phrases that questions are made of: nouns, noun phrases, predicates and figures.

    $Noun      a Nominal: "large cities in Ohio"        $NP         a set: "the largest of them"
    $VP        a Predicate: "borders Ohio"              $Adjunct    a Predicate: "in Ohio", "longer than 9 km"
    $Modifier  a Predicate after a noun                 $Gapped     a Predicate: "does Ohio border"
    $Value     a Value: "the population of Ohio"        $Bound      a Bound: "more than a million"

Articles are filler, so no rule mentions them.
"""

from collections.abc import Iterator
from functools import partial

from assistant.annotators.names import Named
from assistant.annotators.units import UNITS, Quantity
from assistant.parser.rules import UNLIKELY, Noted, Rule, rule
from assistant.questions import semantics as s
from assistant.questions.semantics import Aspect, Bound, Degree, Nominal, Predicate, Ranking, Sense
from kb.algebra import ANYTHING, And, Best, Compare, Distance, Each, Join, Not, Set, both, either, join, kinds_of
from kb.catalog import Kind, Position, Relation, Rows
from kb.things import Thing

BE = "(is|are|be)"
DO = "(do|does)"
THAT = "(that|which|who)"
HAVE = "(has|have)"
WITH = "(with|having)"
OF = "(of|for|in|at)"
NAMED = "(named|called)"
NEARBY_KM = 50.0
FAMOUS = 8.0  # nothing else is known by so famous a name with a noun after it
HERE = Kind("here", Rows("things", ("id",)), None)  # the place last spoken of, until the context says which


def _modified(noun: Nominal, predicate: Predicate) -> Noted | None:
    """A modifier after a noun. It is noted whether it reaches back past another one."""
    found = s.restrict(noun, predicate)
    if found and isinstance(noun.members, And | Best):
        return Noted(found.meaning, (*found.features, "modifier after another", f"{predicate.label} after another"))
    return found


def _narrowed_name(named: Named, predicate: Predicate) -> Noted | None:
    is_placed = isinstance(predicate.test, Join) and isinstance(predicate.test.objects, Thing)
    return s.members_of(s.restrict(Nominal(named.best), predicate)) if is_placed else None


def _narrowed_superlative(members: Set, predicate: Predicate) -> Noted | None:
    if not isinstance(members, Best) or isinstance(predicate.test, Ranking):
        return None
    return s.members_of(s.restrict(Nominal(members), predicate))


def _relational(relation: Relation, noun: Nominal) -> Aspect:
    return Aspect(relation, noun.members, None, noun.plural)


def _any_owned(aspect: Aspect) -> Noted | None:
    return s.members_of(s.owned(aspect, ANYTHING)) if aspect.extreme else None


def _owner_that(aspect: Aspect, predicate: Predicate) -> Predicate | None:
    """Whose capital lies on a river."""
    found = s.restrict(Nominal(join(aspect.relation, ANYTHING) or ANYTHING, plural=False), predicate)
    if found is None:
        return None
    members = found.meaning.members
    return s.best_related(aspect.relation.inverse, members) or s.owner_of(aspect, members)


def _owner_measuring(aspect: Aspect, quantity: Quantity) -> Predicate | None:
    """Whose lowest point is 100 feet."""
    found = aspect.extreme and s.compared(Sense(aspect.extreme[0], None, "extreme"), Bound("=", quantity))
    return s.owner_of(aspect, found.meaning.test) if found else None


def _holding(relation: Relation, members: Set | None, predicate: Predicate) -> Predicate | None:
    """Where some of the members, of which the predicate holds, stand in the relation."""
    found = members and s.restrict(Nominal(members, plural=False), predicate)
    return s.related(relation.inverse, found.meaning.members) if found else None


def _between(sense: Sense, low: object, high: object) -> Predicate | None:
    if isinstance(low, int | float) and isinstance(high, Quantity):
        low = Quantity(low, high.unit)
    elif isinstance(low, int | float) and isinstance(high, int | float) and low < 1000 and high >= 1e6:
        low *= 1e6 if high < 1e9 or low > high / 1e9 else 1e9  # "between 10 and 20 million"
    above, below = s.compared(sense, Bound(">=", low)), s.compared(sense, Bound("<=", high))
    return s.conjoined(above.meaning, below.meaning) if above and below else None


def _more_than(sense: Sense, highest: bool, amount: object) -> Noted | None:
    return s.compared(sense, Bound(">" if highest else "<", amount))


def _by_unit(measured: tuple[Sense, object], operator: Bound, number: float) -> Noted | None:
    sense, unit = measured
    return s.compared(sense, operator._replace(amount=Quantity(number, unit)))  # type: ignore[arg-type]


NOUNS = [
    rule("Head", "$Kind"),
    rule("Head", "$Kind (or|and) $Kind", lambda one, other: one if one.members == other.members else None),
    rule("Head", "$Quality $Head", lambda quality, noun: s.restrict(noun, Predicate(quality, "quality"))),
    rule(
        "Head",
        "$Name $Participle $Head",
        lambda named, link, noun: (found := s.related(link, named.best)) and s.restrict(noun, found),
        unlikely=True,
    ),
    rule("Noun", "$Head"),
    rule("Noun", "$Noun $Modifier", _modified),
    rule("Noun", f"$Head [[{THAT}] {BE}] {NAMED} $Name", s.all_named),
    rule("Noun", "$Head (of|with name) $Name", s.all_named, unlikely=True),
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
    rule("Noun", "($Owner|$Name|$Demonym) $Aspect", lambda owner, aspect: s.owned(aspect, _set(owner))),
    rule("Noun", "$Aspect $Name", lambda aspect, named: s.owned(aspect, named.best)),
    rule("Noun", f"$Aspect ({DO}|{BE}) $NP", s.owned, unlikely=True),
    rule("Noun", f"$Aspect {OF} $NP {NAMED}", s.owned),
    rule("Owner", "$It $Kind 's", lambda members, noun: members if both(members, noun.members) else None),
    rule("Owner", "$NP 's | $Its"),
    rule("NP", "$Name", lambda named: Noted(named.best, (f"a name as {named.best.kind}",))),
    rule("NP", "$Name", s.equally_famous, name="every bearer of a name"),
    rule("NP", "$Demonym [people]", lambda named: named.best, unlikely=True),
    rule("NP", "$Kind [of] $Name", s.typed_name),
    rule("NP", "$Name $Kind", lambda named, noun: s.typed_name(noun, named)),
    rule("NP", "$Name $Modifier", _narrowed_name, unlikely=True),
    rule("NP", "$It [one|ones]"),
    rule("NP", "$It $Kind", lambda members, noun: members if both(members, noun.members) else None),
    rule("NP", "$Noun", lambda noun: noun.members),
    rule("NP", "$Aspect", _any_owned),
    rule("NP", "$Number $Noun", lambda number, noun: noun.members if noun.plural else None, unlikely=True),
    rule("NP", "all [of] $NP"),
    rule("NP", "all [of] $Number $Noun", lambda number, noun: noun.members),
    rule("NP", "(each|every) [of] $Noun", lambda noun: Each(noun.members)),
    rule("NP", "each of $It", Each),
    rule("NP", "(name*|list) of $NP"),
    rule("NP", "$NP (or|and) $NP", s.alternatives),
    rule("NP", "$Name $Name (or|and) $Name", lambda *names: either(*(named.best for named in names)), unlikely=True),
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
    rule("NP", "$Noun [ranked|sorted|ordered] by $Measure", lambda noun, sense: _top(noun, sense, None), unlikely=True),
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


def _set(owner: Named | Set) -> Set:
    return owner.best if isinstance(owner, Named) else owner


def _top(noun: Nominal, sense: Sense, count: float | None) -> Noted | None:
    best = s.placed(s.ranked(sense, Degree(highest=True)), count=count)
    return best and s.members_of(s.restrict(noun, best))


SUPERLATIVES = [
    rule("Most", "most | (largest|highest|greatest|biggest|maximum|most) (number|amount) of", Degree(True)),
    rule("Most", "(least|fewest) | (smallest|lowest|least|fewest|minimum) (number|amount) of", Degree(False)),
    rule(
        "Most",
        "$Ordinal $Most",
        lambda rank, degree: Degree(degree.highest, rank) if rank and degree.rank == 1 else None,
    ),
    rule("Greatest", "(most|largest|highest|greatest|biggest|maximum|densest|longest|tallest|top)", Degree(True)),
    rule("Greatest", "(least|smallest|lowest|minimum|sparsest|fewest|shortest)", Degree(False)),
    rule(
        "Greatest",
        "$Ordinal $Greatest",
        lambda rank, degree: Degree(degree.highest, rank) if rank and degree.rank == 1 else None,
    ),
    rule("Extreme", "$Graded"),
    rule("Extreme", "$Greatest $Scale", lambda degree, sense: s.ranked(sense, degree)),
    rule("Superlative", "$Extreme"),
    rule("Superlative", "$Ordinal $Extreme", lambda rank, best: s.placed(best, rank=rank)),
    rule("Superlative", "[top] $Number $Extreme", lambda count, best: s.placed(best, count=count)),
    rule("Superlative", "$Extreme $Number", lambda best, count: s.placed(best, count=count)),
]

BOUNDS = [
    rule("Than", "(more|greater|larger|bigger|higher) than | (over|above|exceed*) | in excess of", Bound(">", None)),
    rule("Than", "(less|fewer|smaller|lower) than | (under|below)", Bound("<", None)),
    rule("Than", "at least | no (less|fewer) than", Bound(">=", None)),
    rule("Than", "at most | up to | (no|not) more than", Bound("<=", None)),
    rule("Than", "exactly | equal to", Bound("=", None)),
    rule("Amount", "$Number | $Quantity | $Value"),
    rule("Amount", "[that of] $NP [does|do|is|has]"),
    rule("Bound", "$Than $Amount", lambda bound, amount: bound._replace(amount=amount)),
    rule("Bound", "($Number|$Quantity) or (more|above|over)", lambda amount: Bound(">=", amount)),
    rule("Bound", "($Number|$Quantity) or (less|fewer|under)", lambda amount: Bound("<=", amount)),
    rule("HowMany", "$Than $Number", lambda bound, number: bound._replace(amount=number)),
    rule("HowMany", "$Number or more", lambda number: Bound(">=", number)),
    rule("HowMany", "$Number or (less|fewer)", lambda number: Bound("<=", number)),
    rule("HowMany", "[only] $Number", lambda number: Bound("=", number)),
    rule("More", "(more|greater|larger|bigger|higher)", True),
    rule("More", "(less|fewer|smaller|lower)", False),
]

# What can follow "has" or "with", besides a noun phrase.
POSSESSIONS = [
    rule("Had", "$Measure [of|that is|that] $Bound [$Counted]", lambda sense, bound, _: s.compared(sense, bound)),
    rule("Had", "$Measure of ($Number|$Quantity)", lambda sense, amount: s.compared(sense, Bound("=", amount))),
    rule("Had", "$Measure [of] between $Amount and $Amount", _between),
    rule("Had", "between $Number and $Number $Counted", lambda low, high, sense: _between(sense, low, high)),
    rule("Had", "$HowMany ($Counted|[in] $Measure)", lambda bound, sense: s.compared(sense, bound)),
    rule("Had", "$Than $Number $InUnit", lambda bound, number, measured: _by_unit(measured, bound, number)),
    rule("Had", "$More ($Measure|$Counted) than $Amount", lambda more, sense, amount: _more_than(sense, more, amount)),
    rule(
        "Had",
        "$Greatest $Measure | $Most $Counted",
        lambda degree, sense: s.ranked(sense, degree)._replace(label="has most"),
    ),
    rule("Had", "$Aspect", s.most_extreme),
    rule("Had", f"$Aspect [of|{NAMED}|as] $NP", s.owner_of),
    rule("Had", "$NP as [its|their] $Aspect", lambda members, aspect: s.owner_of(aspect, members)),
    rule("Had", "$Aspect $Adjunct", _owner_that),
    rule("Had", "$Superlative $Aspect", lambda best, aspect: _owner_that(aspect, best)),
    rule("Had", "$Aspect", lambda aspect: None if aspect.extreme else s.owner_of(aspect, ANYTHING), name="any"),
    rule("Had", "no $Aspect", lambda aspect: s.denied(s.owner_of(aspect, ANYTHING))),
    rule(
        "Had",
        "$Most $Aspect",
        lambda most, aspect: s.of_owners(aspect, s.most_related(aspect.relation.inverse, most, Nominal(aspect.among))),
    ),
    rule(
        "Had",
        "$HowMany $Aspect",
        lambda bound, aspect: s.of_owners(aspect, s.tallied(aspect.relation.inverse, bound, Nominal(aspect.among))),
    ),
    rule(
        "Had",
        "$Comparative $Measure than $Amount",
        lambda scale, sense, amount: _more_than(sense, scale.highest, amount),
        unlikely=True,
    ),
    rule("Had", "$Had and $Had", s.conjoined),
]


def _related_to_greater(relation: Relation, sense: Sense, noun: Nominal, amount: object) -> Predicate | None:
    """Has a higher peak than that."""
    greater = _more_than(sense, True, amount)
    found = greater and s.restrict(noun, greater.meaning)
    return s.related(relation, found.meaning.members) if found else None


def _objects(category: str, link: str) -> Iterator[Rule]:
    """A verb or preposition with each kind of object."""
    yield rule(category, f"{link} $NP", s.related)
    yield rule(category, f"{link} $There", s.related)
    yield rule(category, f"{link} [both] $NP and $NP", s.related_to_each)
    yield rule(category, f"{link} no $Noun", lambda relation, noun: s.denied(s.related(relation, noun.members)))
    yield rule(
        category, f"{link} neither $NP nor $NP", lambda relation, *sets: s.denied(s.related(relation, either(*sets)))
    )
    yield rule(
        category,
        f"{link} $NP (but|and) not $NP",
        lambda relation, one, other: (
            (wanted := s.related(relation, one))
            and (unwanted := s.denied(s.related(relation, other)))
            and s.conjoined(wanted, unwanted)
        ),
    )
    yield rule(category, f"{link} $Comparative $Noun than $Amount", _related_to_greater)
    yield rule(category, f"{link} (all [of]|every) $Noun", s.related_to_all)
    yield rule(category, f"{link} $HowMany $Noun", s.tallied)
    yield rule(category, f"{link} $Most $Noun", s.most_related)
    yield rule(
        category,
        f"{link} $More $Noun than $NP [does|do]",
        lambda relation, more, noun, other: s.tallied(relation, Bound(">" if more else "<", other), noun),
    )


PREDICATES = [
    *_objects("VP", "$Verb"),
    *_objects("Adjunct", "($Preposition|$Participle)"),
    rule("Adjunct", f"{WITH} $Had"),
    rule("Adjunct", "without $Aspect", lambda aspect: s.denied(s.owner_of(aspect, ANYTHING))),
    rule("Adjunct", "$Comparative than $Amount", lambda sense, amount: _more_than(sense, True, amount)),
    rule("Adjunct", "$More $Scale than $Amount", lambda more, sense, amount: _more_than(sense, more, amount)),
    rule("Adjunct", "[at least] as $Scale as $Amount", lambda sense, amount: s.compared(sense, Bound(">=", amount))),
    rule("Adjunct", "$Bound ($Scale|in $Measure)", lambda bound, sense: s.compared(sense, bound)),
    rule("Adjunct", "[of] $Than $Number $InUnit", lambda bound, number, measured: _by_unit(measured, bound, number)),
    rule("Adjunct", "[of] $HowMany $Counted", lambda bound, sense: s.compared(sense, bound)),
    rule("Adjunct", "not $Adjunct", s.denied),
    rule("Adjunct", "$Adjunct (and|but) $Adjunct", s.conjoined),
    rule("Adjunct", "$Adjunct or $Adjunct", partial(s.conjoined, either_will_do=True)),
    rule("Complement", "$Adjunct"),
    rule("Complement", "$Quality", lambda quality: Predicate(quality, "is quality")),
    rule("Complement", "$Superlative [one|ones]"),
    rule(
        "Complement",
        "$Superlative [one|ones] $By",
        lambda best, sense: best._replace(test=best.test._replace(key=sense.key), sense=sense),
    ),
    rule(
        "Complement",
        "$NP",
        lambda members: Predicate(members, f"is {'a name' if isinstance(members, Thing) else 'one'}"),
    ),
    rule("Complement", f"{NAMED} $Name", lambda named: Predicate(either(*named.things), "is named")),
    rule("VP", f"{BE} $Complement"),
    rule("VP", f"{BE} not $Complement", s.denied),
    rule("VP", "$Adjunct"),
    rule("VP", "(rank*|come*) $Ordinal $By", lambda rank, sense: s.placed(s.ranked(sense, Degree(True)), rank=rank)),
    rule("VP", f"{HAVE} $Had"),
    rule("VP", f"[{DO}] (not|never) $VP", s.denied),
    rule("VP", f"$VP (and|but) [{THAT}] $VP", s.conjoined),
    rule("VP", f"$VP or [{THAT}] $VP", partial(s.conjoined, either_will_do=True)),
    rule(
        "Gapped",
        f"[{DO}|{BE}] $NP ([{BE}] $Preposition|$Verb|$Participle)",
        lambda members, link: s.related(link.inverse, members),
    ),
    rule(
        "Gapped",
        f"[{DO}|{BE}] $NP [{DO}|{BE}] not ($Preposition|$Verb)",
        lambda members, link: s.denied(s.related(link.inverse, members)),
    ),
    rule(
        "Gapped",
        f"[{DO}] $HowMany $Noun ($Preposition|$Verb)",
        lambda bound, noun, link: s.tallied(link.inverse, bound, noun),
    ),
    rule(
        "Gapped",
        f"[{DO}] $Most $Noun ($Preposition|$Verb)",
        lambda most, noun, link: s.most_related(link.inverse, most, noun),
    ),
    rule(
        "Gapped",
        f"[{DO}] no $Noun ($Preposition|$Verb)",
        lambda noun, link: s.denied(s.related(link.inverse, noun.members)),
    ),
    rule("Gapped", f"[{BE}] $NP [{BE}] $Aspect (of|for|in)", lambda members, aspect: s.owner_of(aspect, members)),
    rule("Whose", f"$Measure [{BE}] $Bound", s.compared),
    rule("Whose", f"$Measure {BE} between $Amount and $Amount", _between),
    rule("Whose", f"$Measure {BE} $Greatest", s.ranked),
    rule("Whose", f"$Aspect {BE} $NP", s.owner_of),
    rule("Whose", f"$Aspect {BE} [at] $Quantity", _owner_measuring),
    rule("Whose", "$Aspect $VP", _owner_that),
    rule("Modifier", "$Adjunct"),
    rule("Modifier", f"{THAT} $VP"),
    rule("Modifier", f"[{THAT}] $Gapped"),
    rule("Modifier", "$VP", name="a verb with no pronoun", unlikely=True),
    rule("Modifier", "(whose|where) $Whose"),
    rule("Modifier", f"$Preposition which $NP [{BE}]", lambda link, members: s.related(link.inverse, members)),
    rule("Modifier", "$Preposition which $NP $VP", _holding),
    rule(
        "Modifier", "$Preposition which no $Noun $VP", lambda link, noun, vp: s.denied(_holding(link, noun.members, vp))
    ),
    rule(
        "Modifier", "no $Noun $Preposition which $VP", lambda noun, link, vp: s.denied(_holding(link, noun.members, vp))
    ),
    rule(
        "Modifier",
        "[and] (excluding|except [for]|besides|other than|apart from|but not|not counting) $NP",
        lambda members: Predicate(Not(members), "except"),
    ),
]

VALUES = [
    rule("Figure", "$Measure | $Text"),
    rule("Figure", "[number of|count of] $Counted"),
    rule("Value", f"$Figure {OF} $NP | $Figure $There", s.value_of),
    rule("Value", "($Owner|$Name|$Demonym) $Figure", lambda owner, sense: s.value_of(sense, _set(owner))),
    rule(
        "Value",
        "$Name $Aspect $Figure",
        lambda named, aspect, sense: (
            (found := s.owned(aspect, named.best)) and s.value_of(sense, found.meaning.members)
        ),
    ),
    rule("Value", "$Figure $Name", lambda sense, named: s.value_of(sense, named.best)),
]


def bridge_rules(relation: Relation) -> Iterator[Rule]:
    """Two phrases joined by a relation that no word names: "Texas rivers", "Africa's largest country"."""

    def bridge(owner: Named | Set, noun: Nominal, best: Predicate | None = None) -> Noted | None:
        predicate = s.related(relation, _set(owner))
        found = predicate and s.restrict(noun, predicate)
        return found and best and s.members_of(s.restrict(found.meaning, best)) if best else found

    def after_a_name(owner: Named, noun: Nominal) -> Noted | None:
        found = bridge(owner, noun)  # in the singular it is more likely one name, as "the Ohio river" is
        return (
            found
            if found is None or noun.plural or owner.best.fame > FAMOUS
            else Noted(found.meaning, (*found.features, UNLIKELY))
        )

    def owned_by_parts(aspect: Aspect, whole: Set) -> Noted | None:
        """The currencies of a continent are those of whatever lies in it."""
        parts = join(relation, whole) if aspect.plural and s.owned(aspect, whole) is None else None
        return s.owned(aspect, parts) if parts else None

    def having_the_best(link: Relation, members: Set) -> Predicate | None:
        return s.best_related(link, members) if link is relation.inverse else None

    def without(noun: Nominal) -> Predicate | None:
        return s.denied(s.related(relation.inverse, noun.members))

    name = relation.name
    yield rule("Head", "$Demonym $Head", bridge, name=f"a demonym before it, as {name}")
    yield rule("Head", "$Name $Head", after_a_name, name=f"a name before it, as {name}")
    yield rule("Noun", "$Owner $Head", bridge, name=f"an owner, as {name}")
    yield rule(
        "Noun",
        "$Head $Name",
        lambda noun, owner: bridge(owner, noun),
        name=f"a name after it, as {name}",
        unlikely=True,
    )
    yield rule(
        "NP",
        "($Owner|$Name) $Superlative $Noun",
        lambda owner, best, noun: bridge(owner, noun, best),
        name=f"an owner's best, as {name}",
    )
    yield rule("Complement", "$Demonym", lambda named: s.related(relation, named.best), name=f"a demonym, as {name}")
    yield rule(
        "Gapped", f"{BE} $NP", partial(s.related, relation.inverse), name=f"no preposition, as {name}", unlikely=True
    )
    yield rule("Modifier", f"where $NP [{BE}]", partial(s.related, relation.inverse), name=f"where, as {name}")
    yield rule("Noun", f"$Aspect {OF} $NP", owned_by_parts, name=f"of its parts, as {name}", unlikely=True)
    yield rule("Modifier", f"[{BE}] $There", partial(s.related, relation), name=f"there, as {name}")
    yield rule("VP", "$Verb $NP", having_the_best, name=f"a relative superlative, as {name}")
    yield rule("Adjunct", "($Preposition|$Participle) $NP", having_the_best, name=f"a relative superlative, as {name}")
    yield rule(
        "Head",
        "non ($Name|$Demonym) $Head",
        lambda named, noun: (outside := s.denied(s.related(relation, named.best))) and s.restrict(noun, outside),
        name=f"non, as {name}",
    )
    yield rule("Adjunct", "without $Noun", without, name=f"without, as {name}")


def space_rules(position: Position) -> Iterator[Rule]:
    def within(distance: Quantity | None, centre: Set) -> Predicate | None:
        if distance and distance.unit.dimension != "length":
            return None
        km = distance.unit.convert(distance.number, UNITS["km"]) if distance else NEARBY_KM
        near = Compare(Distance(position, centre), "<=", km)
        return Predicate(And(frozenset((near, Not(centre)))), "within")

    def nearest(highest: bool, centre: Set) -> Predicate:
        return Predicate(Ranking(Distance(position, centre), highest), "nearest")

    def picked(order: tuple[bool, int | None, float | None], noun: Nominal, centre: Set) -> Noted | None:
        highest, rank, count = order
        others = both(noun.members, Not(centre)) if kinds_of(noun.members) == kinds_of(centre) else noun.members
        best = s.placed(nearest(highest, centre), rank, count)
        return s.members_of(s.restrict(Nominal(others, noun.plural), best)) if best and others else None

    yield rule("Adjunct", "(within|less than|under) $Quantity (of|from) $NP", within)
    yield rule("Adjunct", "(near [to]|around|close to|nearby) $NP", partial(within, None))
    yield rule("Nearness", "(nearest|closest)", False)
    yield rule("Nearness", "(farthest|furthest) [away]", True)
    yield rule("Nearest", "[$Ordinal] [$Number] $Nearness", lambda rank, count, highest: (highest, rank, count))
    yield rule("NP", "$Nearest $Noun", lambda order, noun: picked(order, noun, HERE), name="nearest to the last place")
    yield rule("NP", "$Nearest $Noun (to|from|for|of|near) ($NP|$There)", picked)
    yield rule(
        "NP",
        f"$Noun [[{THAT}] {BE}] $Nearest [to|from] ($NP|$There)",
        lambda noun, order, centre: picked(order, noun, centre),
    )


RULES = [*NOUNS, *SUPERLATIVES, *BOUNDS, *POSSESSIONS, *PREDICATES, *VALUES]
