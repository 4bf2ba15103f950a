"""What is said of a noun: verb phrases, modifiers and comparisons."""

from collections.abc import Iterator
from functools import partial

from assistant.english.annotators.units import Quantity
from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, DO, HAVE, NAMED, THAT, WITH
from assistant.english.questions.semantics import Aspect, Bound, Degree, Nominal, Predicate, Sense
from assistant.parser.rules import Noted, Rule, rule
from kb.query.algebra import ANYTHING, Not, Set, both, either, join, kinds_of
from kb.query.catalog import Relation
from kb.query.things import Thing


def _owner_that(aspect: Aspect, predicate: Predicate) -> Predicate | None:
    """As in "whose capital lies on a river"."""
    found = s.restrict(Nominal(join(aspect.relation, ANYTHING) or ANYTHING, plural=False), predicate)
    if found is None:
        return None
    members = found.meaning.members
    return s.best_related(aspect.relation.inverse, members) or s.owner_of(aspect, members)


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


def _related_to_greater(relation: Relation, sense: Sense, noun: Nominal, amount: object) -> Predicate | None:
    """As in "has a higher peak than Mont Blanc"."""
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
    # Two rules, weighed apart: "every" mostly asks for an answer for each, and "all" does not.
    yield rule(category, f"{link} all [of] $Noun", s.related_to_all)
    yield rule(
        category, f"{link} all [$Number] [of] $Names", lambda relation, _, names: s.related_to_each(relation, *names)
    )
    yield rule(category, f"{link} [both] $Names", lambda relation, names: s.related_to_each(relation, *names))
    yield rule(category, f"{link} every $Noun", s.related_to_all, unlikely=True)
    yield rule(category, f"{link} $HowMany $Noun", s.tallied)
    yield rule(category, f"{link} $Most $Noun", s.most_related)
    yield rule(
        category,
        f"{link} $More $Noun than $NP [does|do]",
        lambda relation, more, noun, other: s.tallied(relation, Bound(">" if more else "<", other), noun),
    )


BOUNDS = [
    rule("Than", "(more|greater|larger|bigger|higher) than | (over|above|exceed*) | in excess of", Bound(">", None)),
    rule("Than", "(less|fewer|smaller|lower) than | (under|below)", Bound("<", None)),
    rule("Than", "at least | no (less|fewer) than", Bound(">=", None)),
    rule("Than", "at most | up to | (no|not) more than", Bound("<=", None)),
    rule("Than", "exactly | equal to", Bound("=", None)),
    rule("Amount", "$Number | $Quantity | $Value"),
    rule("Amount", "(-|minus|negative) $Number", lambda number: -number),
    rule("Amount", "(-|minus|negative) $Number $Unit", lambda number, unit: Quantity(-number, unit)),
    rule("Amount", "[that of] $NP [does|do|is|has]"),
    rule("Bound", "$Than $Amount", lambda bound, amount: bound._replace(amount=amount)),
    rule("Bound", "($Number|$Quantity) or (more|above|over)", lambda amount: Bound(">=", amount)),
    rule("Bound", "($Number|$Quantity) or (less|fewer|under)", lambda amount: Bound("<=", amount)),
    rule("HowMany", "$Than $Number", lambda bound, number: bound._replace(amount=number)),
    rule("HowMany", "$Number or more", lambda number: Bound(">=", number)),
    rule("HowMany", "$Number or (less|fewer)", lambda number: Bound("<=", number)),
    rule("HowMany", "[only|just] $Number", lambda number: Bound("=", number)),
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
    rule(
        "Had",
        "$Graded $Measure",
        lambda best, sense: best._replace(label="has most") if best.test.key is sense.key else None,
        unlikely=True,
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
    rule("Had", "$Had and $Had", s.conjoined),
]


def _by_measure(scale: Sense, sense: Sense) -> Sense | None:
    """ "Larger by area", "at a higher elevation". The word must be one that can grade that figure."""
    return sense._replace(highest=scale.highest, exact=False) if scale.key == sense.key else None


def _greater_of_its_kind(scale: Sense, noun: Nominal, other: Set, by: Sense | None) -> Noted | None:
    """As in "a bigger city than Leeds"."""
    sense = _by_measure(scale, by) if by else scale
    found = sense and both(noun.members, other) and _more_than(sense, True, other)
    return Noted(found.meaning._replace(kinds=kinds_of(noun.members)), found.features) if found else None


PREDICATES = [
    *_objects("VP", "$Verb"),
    *_objects("Adjunct", "($Preposition|$Participle)"),
    rule("Adjunct", f"{WITH} $Had"),
    rule("Adjunct", "without $Aspect", lambda aspect: s.denied(s.owner_of(aspect, ANYTHING))),
    rule("Comparative", "$Comparative $By | [at] $Comparative $Measure", _by_measure),
    rule("Adjunct", "$Comparative than $Amount", lambda sense, amount: _more_than(sense, True, amount)),
    rule(
        "Adjunct",
        "$Comparative than $NP $By",
        lambda scale, other, by: (sense := _by_measure(scale, by)) and _more_than(sense, True, other),
    ),
    rule("Complement", "$Comparative $Kind than $NP [$By]", _greater_of_its_kind),
    rule(
        "Adjunct",
        "as $Scale $By as $Amount",
        lambda scale, by, amount: (sense := _by_measure(scale, by)) and s.compared(sense, Bound(">=", amount)),
    ),
    rule("Adjunct", "$More $Scale than $Amount", lambda more, sense, amount: _more_than(sense, more, amount)),
    rule("Adjunct", "[at least] as $Scale as $Amount", lambda sense, amount: s.compared(sense, Bound(">=", amount))),
    rule("Adjunct", "$Bound ($Scale|in $Measure)", lambda bound, sense: s.compared(sense, bound)),
    rule("Adjunct", "[of] $Than $Number $InUnit", lambda bound, number, measured: _by_unit(measured, bound, number)),
    rule("Adjunct", "[of] $HowMany $Counted", lambda bound, sense: s.compared(sense, bound)),
    rule(
        "Adjunct",
        "between $Number [$Unit] and $Number $InUnit",
        lambda low, unit, high, measured: _between(
            measured[0], Quantity(low, unit or measured[1]), Quantity(high, measured[1])
        ),
    ),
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
