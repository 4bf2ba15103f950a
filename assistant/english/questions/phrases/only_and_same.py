"""Rules for "only" and "the same", which say something of everything else too."""

from collections.abc import Iterator

from assistant.english.questions import semantics as s
from assistant.english.questions.inquiries import Only
from assistant.english.questions.phrases.little_words import BE, DO, HAVE, WHAT
from assistant.english.questions.semantics import Aspect, Bound, Nominal, Predicate
from assistant.parser.rules import Rule, rule
from kb.query.algebra import Exist, Not, Set, both, join
from kb.query.catalog import Relation
from kb.query.things import Thing

ONLY = "(only|solely|just|nothing but)"


def _only(relation: Relation, noun: Nominal, objects: Set) -> Predicate | None:
    """Related to those objects, and to nothing else of their kind."""
    others = both(noun.members, Not(objects))
    related, unrelated = s.related(relation, objects), others and s.denied(s.related(relation, others))
    return s.conjoined(related, unrelated) if related and unrelated else None


def _shared(relation: Relation, among: Set, one: Set, other: Set) -> Exist | None:
    """Whether anything among those is the object of both."""
    first, second = join(relation.inverse, one), join(relation.inverse, other)
    common = first and second and both(first, second)
    members = common and both(among, common)
    return Exist(members) if members and one != other else None


def _sharing(relation: Relation, among: Set, model: Set) -> Predicate | None:
    theirs = join(relation.inverse, model)
    objects = theirs and both(among, theirs)
    found = objects and s.related(relation, objects)
    return s.conjoined(found, Predicate(Not(model), "except")) if found else None


def _the_only(thing: Set, noun: Nominal) -> Only | None:
    return Only(thing, noun.members) if isinstance(thing, Thing) and both(noun.members, thing) else None


def _owning_the_same(aspect: Aspect, model: Set) -> Predicate | None:
    return s.of_owners(aspect, _sharing(aspect.relation.inverse, aspect.among, model))


def only_rules(nouns: dict[str, Nominal]) -> Iterator[Rule]:
    """`nouns` has the noun for each kind, since "only Spain" rules out other countries and not the sea."""

    def only(relation: Relation, objects: Set) -> Predicate | None:
        noun = nouns.get(s.kind_label(objects))
        return _only(relation, noun, objects) if noun else None

    for category, link in (("VP", "$Verb"), ("Adjunct", "($Preposition|$Participle)")):
        yield rule(category, f"{link} {ONLY} $NP | {ONLY} {link} $NP | {link} $NP (only|alone)", only)


ONLY_AND_SAME = [
    rule("Question", f"{BE} $NP (only|sole) $Noun", _the_only),
    rule("NP", "(only|sole) $Noun", lambda noun: noun.members),
    rule(
        "VP",
        f"{ONLY} $Verb $Number $Noun",
        lambda link, count, noun: s.tallied(link, Bound("=", count), noun),
    ),
    rule(
        "Question",
        f"({DO}|{BE}) $Couple [both] ($Verb|$Preposition) same $Noun",
        lambda two, link, noun: _shared(link, noun.members, *two),
    ),
    rule(
        "Question",
        f"{DO} $Couple [both] ({HAVE} same|share [same]) $Aspect | {DO} $Couple {HAVE} $Aspect in common",
        lambda two, aspect: _shared(aspect.relation.inverse, aspect.among, *two),
    ),
    rule(
        "Question",
        f"[{BE} [it]] same $Aspect (in|for) $Couple | {BE} $Aspect same (in|for) $Couple",
        lambda aspect, two: _shared(aspect.relation.inverse, aspect.among, *two),
    ),
    rule(
        "Question",
        f"{BE} $It same $Aspect as [in] $NP | {DO} $NP share $Aspect with $NP",
        lambda one, aspect, other: _shared(aspect.relation.inverse, aspect.among, one, other),
    ),
    rule(
        "Question",
        f"{WHAT} $Aspect {DO} $Couple (share|{HAVE} in common|both {HAVE})",
        lambda aspect, two: (found := _shared(aspect.relation.inverse, aspect.among, *two)) and found.members,
    ),
    rule("VP", "$Verb same $Noun as $NP", lambda link, noun, model: _sharing(link, noun.members, model)),
    rule(
        "Adjunct",
        "($Preposition|$Participle) same $Noun as $NP",
        lambda link, noun, model: _sharing(link, noun.members, model),
    ),
    rule("Had", "same $Aspect as $NP", _owning_the_same),
]
