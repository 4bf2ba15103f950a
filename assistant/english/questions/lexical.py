"""Turns a domain's vocabulary into the rules for its words."""

import re
from collections.abc import Iterator
from functools import partial

from assistant.english.annotators.units import UNITS, Unit
from assistant.english.questions.semantics import Aspect, Degree, Nominal, Sense, ranked
from assistant.english.questions.vocabulary import Figure, Link, Scale, Vocabulary, first
from assistant.english.words import inflections, plural
from assistant.parser.rules import Rule, rule
from kb.query.algebra import unit_of
from kb.query.catalog import Relation

CATEGORIES = (
    *("Kind", "Quality", "Role", "Verb", "Preposition", "Participle", "Passive", "Relational"),
    *("Measure", "Text", "Counted", "Scale", "Comparative", "Graded", "InUnit"),
)


def lexical_rules(vocabulary: Vocabulary) -> Iterator[Rule]:
    for noun in vocabulary.nouns:
        for words, many in _numbers(noun.words):
            yield rule("Kind", words.lower(), Nominal(noun.kind, many), name=noun.kind.name, unlikely=noun.unlikely)
    for adjective in vocabulary.adjectives:
        yield rule("Quality", adjective.words, adjective.members, name=first(adjective.words))
    for words, aspect in aspects(vocabulary):
        yield rule("Role", words, aspect, name=aspect.relation.name)
    for link in vocabulary.links:
        yield from _link_rules(link)
    for figure in vocabulary.figures:
        yield from _figure_rules(figure)
    for scale in vocabulary.scales:
        yield from _scale_rules(scale, first(vocabulary.figure_for[scale.key].words))


def aspects(vocabulary: Vocabulary) -> Iterator[tuple[str, Aspect]]:
    """Each role's words, in the singular and in the plural."""
    for role in vocabulary.roles:
        owners = frozenset(role.of) if role.of else None
        for words, many in _numbers(role.words):
            yield words, Aspect(role.relation, role.among, owners, many, role.extreme)


def key_words(vocabulary: Vocabulary) -> Iterator[str]:
    """One plain word for each thing that the vocabulary can say."""
    nouns = [first(entry.words) for entry in (*vocabulary.nouns, *vocabulary.roles, *vocabulary.figures)]  # type: ignore[attr-defined]
    verbs = [first(link.verbs).split(" ")[0].rstrip("*") for link in vocabulary.links if link.verbs]
    grades = [form for scale in vocabulary.scales for end in (scale.high, scale.low) for form in first(end).split("/")]
    nouns += [plural(first(noun.words).split()[-1]) for noun in vocabulary.nouns]
    yield from (word for word in dict.fromkeys((*nouns, *verbs, *grades)) if word.isalpha())


def _numbers(words: str) -> list[tuple[str, bool]]:
    return [(words, False), ("|".join(map(plural, words.split("|"))), True)]


def _inflected(verbs: str, ending: str) -> str:
    """The verbs with each starred word in its "-ing" or "-ed" form, or with no ending in its present forms."""

    def forms(match: re.Match[str]) -> str:
        present = {match[1], plural(match[1])}
        wanted = {form for form in inflections(match[1]) - present if form.endswith(ending)} if ending else present
        return f"({'|'.join(sorted(wanted))})"

    return re.sub(r"(\w+)\*", forms, verbs)


def _link_rules(link: Link) -> Iterator[Rule]:
    forth, back = link.relation, link.relation.inverse
    for relation, verbs, prepositions in (
        (forth, link.verbs, link.prepositions),
        (back, link.verbs_back, link.prepositions_back),
    ):
        if verbs:
            yield rule("Verb", _inflected(verbs, ""), relation)
            yield rule("Participle", _inflected(verbs, "ing"), relation)
            yield rule(
                "Participle", f"({_inflected(verbs, 'ed')}) by", relation.inverse, name=f"passive {relation.name}"
            )
            yield rule("Passive", _inflected(verbs, "ed"), relation.inverse, name=relation.name)
        if prepositions:
            yield rule("Preposition", prepositions, relation)
    if link.adjectives:
        yield rule("Relational", link.adjectives, forth)
    if link.bridges:
        yield rule("Preposition", "of", forth, name=f"of {forth.name}")
        yield rule("Verb", "(has|have|got|hold|holds) | has got | have got", back, name=f"have {forth.name}")
        yield rule("Preposition", "(with|having)", back, name=f"with {forth.name}")


def bridges(vocabulary: Vocabulary) -> list[Relation]:
    return [link.relation for link in vocabulary.links if link.bridges]


def _figure_rules(figure: Figure) -> Iterator[Rule]:
    name = first(figure.words)
    sense = Sense(figure.key, frozenset(figure.kinds), name, exact=True)
    category = "Text" if figure.is_text else "Measure"
    yield rule(category, "|".join(words for words, _ in _numbers(figure.words)), sense, name=name)
    for words, kinds in figure.also.items():
        loose = Sense(figure.key, frozenset(kinds), f"{first(words)} as {name}")
        yield rule(category, "|".join(forms for forms, _ in _numbers(words)), loose, name=loose.word)
    if figure.counts:
        yield rule("Counted", figure.counts, sense, name=name)
    if unit := UNITS.get(unit_of(figure.key) or ""):
        by_unit = partial(_implied_by_unit, sense._replace(exact=False, word=f"unit as {name}"), unit.dimension)
        yield rule("InUnit", "$Unit", by_unit, name=name)


def _implied_by_unit(sense: Sense, dimension: str, unit: Unit) -> tuple[Sense, Unit] | None:
    return (sense, unit) if unit.dimension == dimension else None


def _scale_rules(scale: Scale, measure: str) -> Iterator[Rule]:
    for adjectives, highest in ((scale.high, True), (scale.low, False)):
        if not adjectives:
            continue
        forms = [adjective.split("/") for adjective in adjectives.split("|")]
        word = f"{forms[0][0]} as {measure}"
        sense = Sense(scale.key, frozenset(scale.kinds), word, highest=highest, is_secondary=scale.unlikely)
        lexical = partial(rule, name=sense.word, unlikely=scale.unlikely)
        yield lexical("Scale", "|".join(form[0] for form in forms), sense)
        if graded := [form for form in forms if len(form) == 3]:
            yield lexical("Comparative", "|".join(form[1] for form in graded), sense)
            yield lexical("Graded", "|".join(form[2] for form in graded), ranked(sense, Degree(highest=True)))
