"""Questions whose subject supplies their noun: "is it the biggest in Asia?", "where does it rank by area?"."""

from collections.abc import Iterator, Mapping

from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, DO
from assistant.english.questions.ranks import Rank
from assistant.english.questions.semantics import Nominal, Predicate, Sense
from assistant.parser.rules import Noted, Rule, rule
from kb.query.algebra import Set, Whether
from kb.query.things import Thing


def nounless_rules(nouns: Mapping[str, Nominal]) -> Iterator[Rule]:
    """`nouns` has the noun for each kind."""

    def its_like(thing: Set, scope: Predicate | None) -> Nominal | None:
        noun = nouns.get(s.kind_label(thing)) if isinstance(thing, Thing) else None
        found = noun and (s.restrict(noun, scope) if scope else Noted(noun, ()))
        return found.meaning._replace(plural=False) if found else None

    def is_the_best(thing: Set, best: Predicate, scope: Predicate) -> Noted | None:
        found = (noun := its_like(thing, scope)) and s.members_of(s.restrict(noun, best))
        return Noted(Whether(thing, found.meaning), found.features) if found else None

    def rank(thing: Set, scope: Predicate | None, sense: Sense, later: Predicate | None) -> Noted | None:
        noun, notes = its_like(thing, scope or later), s.fit(sense, thing)
        if noun is None or notes is None or not isinstance(thing, Thing) or (scope and later):
            return None
        return Noted(Rank(thing, sense.key, noun.members), (*notes, "a set phrase"))

    yield rule("Question", f"{BE} $NP $Superlative [one] $Adjunct", is_the_best)
    yield rule(
        "Question",
        f"((where|how) {DO} $NP (rank|come|place) | what (rank|place|position) {BE} $NP | [what {BE}] rank of $NP)"
        " [$Modifier] $By [$Modifier]",
        rank,
    )
