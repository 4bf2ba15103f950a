"""The English of questions: nouns, noun phrases, predicates, figures and whole questions.

    $Noun      a Nominal: "large cities in Ohio"        $NP         a set: "the largest of them"
    $VP        a Predicate: "borders Ohio"              $Adjunct    a Predicate: "in Ohio", "longer than 9 km"
    $Modifier  a Predicate after a noun                 $Gapped     a Predicate: "does Ohio border"
    $Value     a Value: "the population of Ohio"        $Bound      a Bound: "more than a million"

Articles are filler, so no rule mentions them.
"""

from assistant.english.questions.phrases.fragments import FRAGMENTS
from assistant.english.questions.phrases.nouns import NOUNS, SUPERLATIVES, VALUES
from assistant.english.questions.phrases.only_and_same import ONLY_AND_SAME
from assistant.english.questions.phrases.predicates import BOUNDS, POSSESSIONS, PREDICATES
from assistant.english.questions.phrases.queries import QUERIES
from assistant.english.questions.phrases.yes_or_no import YES_OR_NO

RULES = [
    *NOUNS,
    *SUPERLATIVES,
    *BOUNDS,
    *POSSESSIONS,
    *PREDICATES,
    *VALUES,
    *ONLY_AND_SAME,
    *QUERIES,
    *YES_OR_NO,
    *FRAGMENTS,
]
