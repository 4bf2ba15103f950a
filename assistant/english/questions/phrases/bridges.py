"""Relations that no word names."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, OF
from assistant.english.questions.phrases.nouns import owner_set
from assistant.english.questions.semantics import Aspect, Nominal, Predicate
from assistant.parser.language import Named
from assistant.parser.rules import TELLTALE, UNLIKELY, Noted, Rule, rule
from kb.query.algebra import Compare, Set, both, join
from kb.query.catalog import Relation

FAMOUS = 8.0  # the fame above which a name before a singular noun is its owner, and not part of a longer name


def bridge_rules(relation: Relation) -> Iterator[Rule]:
    """Two phrases joined by a relation that no word names: "Texas rivers", "Africa's largest country"."""

    def bridge(owner: Named | Set, noun: Nominal, best: Predicate | None = None) -> Noted | None:
        predicate = s.related(relation, owner_set(owner))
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

    def whose_best(best: Predicate, noun: Nominal, predicate: Predicate) -> Noted | None:
        """ "Whose largest city has over a million" asks that some city does. With "under", it asks that all do."""
        ranking, test = best.test, predicate.test
        if not (isinstance(ranking, s.Ranking) and isinstance(test, Compare) and test.key == ranking.key):
            return None
        is_any = test.operator.startswith(">") == ranking.highest
        opposite = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}.get(test.operator)
        some = both(noun.members, test if is_any else replace(test, operator=opposite)) if opposite else None
        owners = s.related(relation.inverse, some) if some else None
        found = owners if is_any else s.denied(owners)
        return Noted(found, ((TELLTALE, 4),)) if found and ranking.rank == 1 else None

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
    yield rule("Gapped", "(has|have) $NP got", partial(s.related, relation), name=f"has got, as {name}")
    yield rule("Modifier", "(whose|where|in which) $Superlative $Noun $VP", whose_best, name=f"whose best, as {name}")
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
