"""Whole questions. Words before and after one, such as "can you tell me", are skipped at their learned cost."""

from collections.abc import Callable
from functools import partial
from typing import Any

from assistant.english.annotators.units import Unit
from assistant.english.questions import semantics as s
from assistant.english.questions.inquiries import Alphabetical, Contest, Dated, Difference, InUnit, Pair, Profile, Ratio
from assistant.english.questions.phrases.little_words import BE, DO, HAVE, OF, WHAT
from assistant.english.questions.semantics import Aspect, Degree, Nominal, Predicate, Ranking, Sense
from assistant.parser.rules import Noted, rule
from kb.query.algebra import (
    Aggregate,
    Best,
    Count,
    Each,
    Not,
    Or,
    Set,
    Summary,
    Value,
    either,
    fits,
    join,
    kinds_of,
    narrow,
    unit_of,
    well_typed,
)
from kb.query.catalog import Kind, Relation, Rows
from kb.query.terms import substitute, walk
from kb.query.things import Thing

FOREGOING = Kind("it", Rows("things", ("id",)), None)  # a pronoun for something earlier in the same message
HERE = Kind("here", Rows("things", ("id",)), None)  # the thing last spoken of, until the context says which


def _fronted(link: Relation, noun: Nominal, members: Set) -> Noted | None:
    predicate = s.related(link.inverse, members)
    return predicate and s.restrict(noun, predicate)


def _in_place(members: Set, link: Relation, noun: Nominal) -> Noted | None:
    return _fronted(link, noun, members)


def _owner(members: Set, aspect: Aspect, noun: Nominal) -> Noted | None:
    predicate = s.owner_of(aspect, members)
    return predicate and s.restrict(noun, predicate)


def _whose(members: Set, aspect: Aspect) -> Set | None:
    return join(aspect.relation.inverse, members)


def _difference(sense: Sense, one: Set, other: Set, how: type[Difference] = Difference) -> Noted | None:
    notes = s.fit(sense, one) if s.fit(sense, other) is not None else None
    return None if notes is None else Noted(how(sense.key, one, other), notes)


def _ratio(sense: Sense, one: Set, other: Set) -> Noted | None:
    return _difference(sense, one, other, Ratio) if sense.highest else _difference(sense, other, one, Ratio)


def _reckoned(how: type[Difference], one: Value, other: Value) -> Difference | None:
    return how(one.key, one.members, other.members) if one.key == other.key else None


def _added(one: Value, other: Value) -> Summary | None:
    is_a_sum = one.key == other.key and one.members != other.members
    return Summary("sum", one.key, either(one.members, other.members)) if is_a_sum else None


def _measured(
    how: Callable[[Sense, Set, Set], Noted | None], scale: Sense, one: Set, other: Set, sense: Sense
) -> Noted | None:
    return how(scale, one, other) if scale.key == sense.key else None


def _chosen(predicate: Predicate, rivals: Set) -> Noted | None:
    """As in "which is landlocked, Peru or Bolivia?"."""
    is_a_test = not isinstance(predicate.test, Ranking | Thing)
    return s.members_of(s.restrict(Nominal(rivals), predicate)) if is_a_test and s.are_named(rivals) else None


def _alphabetical(members: Any, _: object = None) -> Alphabetical | None:
    return Alphabetical(members) if isinstance(members, Set) and s.listed(members) else None


def paired(one: Any, other: Any) -> Pair | None:
    """A pronoun in the second question stands for what the first is about."""
    first_named = next((node for node in walk(one) if isinstance(node, Thing)), FOREGOING)
    subject = one if isinstance(one, Set) else getattr(one, "members", first_named)
    other = substitute(other, FOREGOING, subject)
    return Pair(one, other) if well_typed(other) else None


def _asked(noun: Nominal, predicate: Predicate) -> Noted | None:
    """A main verb's superlative asks for the winner, however the noun is numbered."""
    return s.restrict(Nominal(noun.members, noun.plural and predicate.label == "ranked"), predicate)


def _counted(noted: Noted | None) -> Noted | None:
    return noted and Noted(Count(noted.meaning.members), noted.features)


def _summary(aggregate: Aggregate, value: Value | Noted | None) -> Noted | None:
    if value is None:
        return None
    found, notes = value if isinstance(value, Noted) else (value, ())
    if isinstance(found.members, Thing):
        return Noted(found, notes) if aggregate == "sum" else None
    return Noted(Summary(aggregate, found.key, found.members), notes)


def _besides(others: Set, members: Set) -> Set | None:
    return narrow(members, Not(others)) if isinstance(members, Best) else None


def _contest(best: Predicate, rivals: Set) -> Noted | None:
    found = s.members_of(s.restrict_phrase(rivals, best)) if isinstance(rivals, Or) else None
    return found and Noted(Contest(found.meaning), found.features)


def _contest_of(best: Predicate, rivals: tuple[Thing, ...]) -> Noted | None:
    """Names are taken for things of one kind where they can be, and the figure has to suit every one."""
    found = _contest(best, either(*rivals)) if all(s.fit(best.sense, it) is not None for it in rivals) else None
    kinds = len({thing.kind for thing in rivals})
    return found and Noted(found.meaning, (*found.features, "a set phrase", *["a wider kind"] * 3 * (kinds - 1)))


def _in_unit(measured: tuple[Sense, Unit], members: Set) -> Noted | None:
    found = s.value_of(measured[0], members)
    return found and Noted(InUnit(found.meaning, measured[1]), found.features)


def _converted(question: Any, unit: Unit) -> InUnit | None:
    """A figure with no unit, such as a population, is not what was asked for in square miles."""
    is_unitless = isinstance(question, Value | Summary) and unit_of(question.key) is None
    return None if is_unitless else InUnit(question, unit)


def _for_each(noun: Nominal, topic: Sense | Aspect) -> Noted | None:
    """ "The provinces and their capitals" is a table, with a row for each."""
    if not noun.plural and isinstance(topic, Aspect) and not topic.plural:
        return None
    return s.asked_of(topic, noun.members if isinstance(topic, Sense) else Each(noun.members))


def _both_about(one: Sense | Aspect, other: Sense | Aspect, members: Set) -> Noted | None:
    first, second = s.asked_of(one, members), s.asked_of(other, members)
    return first and second and Noted(Pair(first.meaning, second.meaning), first.features + second.features)


def _how_much(scale: Sense, members: Set) -> Noted | None:
    """Asked of one thing, an adjective has its plainest meaning, and is not worth a question."""
    found = s.value_of(scale, members)
    return found and Noted(found.meaning, (*found.features, *["how, in a secondary sense"] * scale.is_secondary))


def _how_large(scale: Sense, value: Value) -> Value | None:
    return value if scale.highest else None


def _owned_by_kind(noun: Nominal, aspect: Aspect, members: Set) -> Noted | None:
    """In "which city is the capital of Peru", the kind adds nothing and only has to fit."""
    found = s.members_of(s.owned(aspect, members))
    return found if found and fits(found.meaning, kinds_of(noun.members)) else None


QUERIES = [
    # $Asked is a Nominal: the noun after "which" or "how many", with all that is said of it.
    rule("Asked", f"$Noun [{BE}]"),
    rule("Asked", "$Noun $VP", _asked),
    rule("Asked", "$Noun $Gapped", s.restrict),
    rule(
        "Asked",
        "$Noun $VP $Modifier",
        lambda noun, vp, more: (
            (
                (found := _asked(noun, vp))
                and isinstance(found.meaning.members, Best)
                and s.restrict(found.meaning, more)
            )
            or None
        ),
    ),
    rule("Asked", "$Noun ['s] $Whose", s.restrict),
    rule("Asked", "[one|ones] (of|among) $NP $VP", s.restrict_phrase),
    rule("Asked", "[one|ones] (of|among) $Names $VP", lambda names, vp: s.restrict_phrase(either(*names), vp)),
    rule("Asked", f"$Aspect ([{DO}] $NP {HAVE}|{HAVE} $NP got)", s.owned),
    rule("Question", f"{WHAT} [(kind*|type*) of] $Asked", lambda noun: s.listed(noun.members)),
    rule("Question", f"{WHAT} $Number $Asked", lambda count, noun: s.so_many(count, noun.members)),
    rule(
        "Question",
        "(what|who) $VP",
        lambda predicate: (
            None
            if isinstance(predicate.test, Ranking | Thing)
            or predicate.label == "is one"
            or not kinds_of(predicate.test)
            else predicate.test
        ),
    ),
    rule("Question", f"(what|who) {DO} $NP $Verb", lambda members, link: join(link.inverse, members)),
    rule("Question", f"(what|which|who) {BE} $NP", s.listed),
    rule("Question", f"{WHAT} $Kind {BE} $Aspect {OF} $NP", _owned_by_kind),
    rule(
        "Question",
        f"[out] (of|among) $NP {WHAT} [one|ones|$Kind] $VP",
        lambda members, _, vp: s.members_of(s.restrict_phrase(members, vp)),
    ),
    rule(
        "Question",
        f"$Adjunct {WHAT} $Noun $VP",
        lambda first, noun, vp: (found := s.restrict(noun, first)) and s.members_of(_asked(found.meaning, vp)),
    ),
    rule(
        "Question", f"$Preposition {WHAT} $Noun [{DO}|{BE}] $NP [{BE}]", lambda *parts: s.members_of(_fronted(*parts))
    ),
    rule(
        "Question",
        f"$NP ([{BE}] ($Preposition|$Participle)|$Verb) {WHAT} $Noun",
        lambda *parts: s.members_of(_in_place(*parts)),
    ),
    rule("Question", f"$NP {BE} $Aspect {OF} {WHAT} $Noun", lambda *parts: s.members_of(_owner(*parts))),
    rule(
        "Question",
        f"of {WHAT} $Noun {BE} $NP $Aspect",
        lambda noun, members, aspect: s.members_of(_owner(members, aspect, noun)),
    ),
    rule("Question", f"$NP {BE} $Aspect {OF} (what|where) | (what|where) {BE} $NP $Aspect of", _whose),
    rule("Question", f"whose $Aspect {BE} $NP", lambda aspect, members: _whose(members, aspect)),
    rule("Question", f"$Preposition what {DO} $NP", lambda link, members: join(link.inverse, members)),
    rule(
        "Question",
        f"by {WHAT} $Noun {BE} $NP $Passive",
        lambda noun, members, link: s.members_of(_fronted(link, noun, members)),
    ),
    rule("Question", f"how much $Comparative {BE} $NP than $NP", _difference),
    rule("Question", f"how much $Comparative {BE} $NP than $NP $By", partial(_measured, _difference)),
    rule("Question", f"how many times $Comparative {BE} $NP than $NP $By", partial(_measured, _ratio)),
    rule(
        "Question",
        f"how much $More {BE} $Measure of $NP than [that of] $NP",
        lambda _, *parts: _difference(*parts),
    ),
    rule(
        "Question",
        f"how many times $More ({BE} $Measure of|($Counted|$Measure) ({BE}|{DO}) [in]) $NP [{HAVE}] "
        "than [that of|in] $NP",
        lambda more, sense, one, other: _ratio(sense._replace(highest=more), one, other),
    ),
    rule("Question", f"how many times {BE} $NP $Measure of $NP", lambda one, sense, other: _ratio(sense, one, other)),
    rule("Calculation", "$Value (plus|+) $Value", _added),
    rule("Calculation", "$Value (divided by|over|/) $Value", partial(_reckoned, Ratio)),
    rule("Calculation", "$Value minus $Value", partial(_reckoned, Difference)),
    rule("Calculation", "ratio in $Measure between $NP and $NP", _ratio),
    rule("Question", f"how many times ($Comparative {BE} $NP than|as $Scale {BE} $NP as) $NP", _ratio),
    rule(
        "Question",
        f"how (many|much) $More ($Counted|$Measure) [{BE}|{DO}] [in] $NP [{HAVE}] than [in] $NP",
        lambda _, *parts: _difference(*parts),
    ),
    rule(
        "Calculation",
        "difference (in|of) $Measure between $NP and $NP | $Measure difference between $NP and $NP",
        _difference,
    ),
    rule("Question", "how many $Asked", lambda noun: Count(noun.members)),
    rule("Question", f"$Preposition how many $Noun [{DO}|{BE}] $NP", lambda *parts: _counted(_fronted(*parts))),
    rule(
        "Question",
        f"$NP ([{BE}] ($Preposition|$Participle)|$Verb) how many $Noun",
        lambda *parts: _counted(_in_place(*parts)),
    ),
    rule("Question", f"{WHAT} {BE} $Calculation | {WHAT} {BE} $Value"),
    rule("Question", f"{WHAT} $Figure ({DO} $NP ({HAVE}|use)|{BE} $NP [in|at|on])", s.value_of),
    rule("Question", f"how $Scale {BE} $NP", _how_much),
    rule("Question", f"how $Scale $NP {BE} | how $Scale ('s|up {BE}) $NP", _how_much),
    rule("Question", f"how $Scale {BE} $Value", _how_large),
    rule("Question", f"how $Scale {BE} $NP $By", lambda _, members, sense: s.value_of(sense, members)),
    rule(
        "Question",
        f"how $Scale {BE} $NP (combined|together|altogether|in total)",
        lambda *parts: _summary("sum", s.value_of(*parts)),
    ),
    rule("Counting", f"how many $Counted ([{BE}|{DO}] [in|at|of] ($NP|$There)|{DO} $NP {HAVE})", s.value_of),
    rule("Counting", f"how much $Measure ({BE} [in] $NP|{DO} $NP ({HAVE}|cover))", s.value_of),
    rule("Question", "$Counting"),
    rule("Question", "$Counting (combined|together|altogether|in total|in all)", lambda value: _summary("sum", value)),
    rule(
        "Question",
        f"how many $InUnit [$Scale] [{BE}|{DO}] [in] $NP [{HAVE}|cover]",
        lambda measured, scale, members: (
            _in_unit(measured, members) if not scale or scale.key == measured[0].key else None
        ),
    ),
    rule("Total", "(total|combined|overall|aggregate|whole) | sum of | add up", "sum"),
    rule("Total", "(average|mean) [of]", "avg"),
    rule("Calculation", "$Total $Value", _summary),
    rule(
        "Calculation",
        "$Owner $Total $Figure",
        lambda members, total, sense: _summary(total, s.value_of(sense, members)),
    ),
    rule("Calculation", "$Value (combined|together|altogether|in total)", lambda value: _summary("sum", value)),
    rule("Calculation", "[total] (number of|count [of]) [all [of]] $Asked", lambda noun: Count(noun.members)),
    rule("Calculation", f"($Figure|$Aspect) and ($Figure|$Aspect) {OF} $NP", _both_about),
    rule(
        "Calculation",
        f"$Greatest $Measure {OF} $Noun",
        lambda degree, sense, noun: (
            (best := s.members_of(s.restrict(noun._replace(plural=False), s.ranked(sense, degree))))
            and s.value_of(sense, best.meaning)
        ),
    ),
    rule("Question", f"(besides|except [for]|apart from|other than) $NP {WHAT} [{BE}] $NP", _besides),
    rule("Winner", f"{BE} $Comparative", lambda sense: s.ranked(sense, Degree(highest=True))),
    rule(
        "Winner",
        f"{BE} $More $Scale | {HAVE} $More ($Measure|$Counted)",
        lambda more, sense: s.ranked(sense, Degree(more)),
    ),
    rule("Winner", f"{BE} $Superlative"),
    rule("Winner", f"{BE} $Superlative $By", lambda best, sense: best if best.test.key == sense.key else None),
    rule("Winner", f"{HAVE} ($Greatest $Measure|$Most $Counted)", lambda degree, sense: s.ranked(sense, degree)),
    rule("Question", "which [one] $VP $NP", _chosen),
    rule("Winner", "$Verb $More $Head", lambda link, more, noun: s.most_related(link, Degree(more), noun)),
    rule(
        "Winner",
        f"{HAVE} $More $Aspect",
        lambda more, aspect: s.of_owners(
            aspect, s.most_related(aspect.relation.inverse, Degree(more), Nominal(aspect.among))
        ),
    ),
    rule("Question", "(what|which|who) [one|$Kind] $Winner $NP", lambda _, best, rivals: _contest(best, rivals)),
    rule("Question", f"[between|of] $NP {WHAT} [one|$Kind] $Winner", lambda rivals, _, best: _contest(best, rivals)),
    rule(
        "Question",
        f"$NP (vs|versus) $NP {WHAT} [one|$Kind] $Winner",
        lambda one, other, _, best: _contest(best, either(one, other)),
    ),
    rule(
        "Question",
        f"{WHAT} [one|$Kind] (of|among|out of) $Names $Winner",
        lambda _, names, best: _contest(best, either(*names)),
    ),
    rule(
        "Question",
        f"{WHAT} [one|$Kind] (of|among|out of) $NP $Winner",
        lambda _, rivals, best: _contest(best, rivals),
    ),
    rule("Question", "(what|which|who) [one] $Winner $Rivals", _contest_of),
    rule(
        "Question",
        f"([between|of] $Rivals {WHAT} [one]|{WHAT} [one] (of|among|out of) $Rivals) $Winner",
        lambda rivals, best: _contest_of(best, rivals),
    ),
    rule("Winner", "$Superlative", unlikely=True),
    rule("Question", "$Noun (and|with) (their|its) ($Figure|$Aspect)", _for_each),
    rule("Question", "($Figure|$Aspect) (by|per) $Noun", lambda topic, noun: _for_each(noun, topic), unlikely=True),
    rule("Question", f"{BE} $NP $Comparative", lambda rivals, sense: _contest(s.ranked(sense, Degree(True)), rivals)),
    rule(
        "Question",
        "(about|describe|(facts|info|information) on) $NP",
        lambda members: Profile(members) if not isinstance(members, Each) else None,
    ),
    rule("Question", "compare $Value"),
    rule("Question", f"what {BE} $Name", lambda named: Profile(named.best)),
    rule(
        "Question",
        "(compare|[difference|comparison] between) $NP",
        lambda members: Profile(members) if isinstance(members, Or) else None,
    ),
    rule(
        "Question",
        "[compare] $NP (vs|versus|compared (to|with)) $NP | compare $NP (to|with) $NP",
        lambda one, other: Profile(either(one, other)),
    ),
    rule("Query", "$Question"),
    rule("Alphabet", "[sorted|ordered|listed] (alphabetically|in alphabetical order|by name|[from] a to z)"),
    rule("Query", "[sort|order] ($NP|$Question) $Alphabet | alphabetical list of $NP", _alphabetical),
    rule("Query", "$Value | $Calculation", name="a figure alone"),
    rule("Query", "$NP", s.listed),
    rule("Query", "$Name", lambda named: Profile(named.best), unlikely=True),
    rule("Query", f"{WHAT} (was|were) ($Value|$NP)", lambda asked: Dated(asked, None)),
    rule("Root", "$Query [now|today|currently|nowadays|right now]"),
    rule("Root", "$Query in $Unit", _converted),
    rule(
        "Root",
        "$Query [in|as of|during] $Year",
        lambda asked, year: Dated(asked.question if isinstance(asked, Dated) else asked, year),
    ),
    rule("Root", "$Query and $Value", paired, unlikely=True),
    rule(
        "Root",
        f"$Query and $Aspect {OF} $NP",
        lambda one, aspect, owner: (other := s.members_of(s.owned(aspect, owner))) and paired(one, other.meaning),
        unlikely=True,
    ),
    rule("Root", "$Query [and] $Question", paired, unlikely=True),
]
