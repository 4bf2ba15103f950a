"""The phrases that questions are made of: nouns, noun phrases, predicates and figures.

    $Noun      a Nominal: "large cities in Ohio"        $NP         a set: "the largest of them"
    $VP        a Predicate: "borders Ohio"              $Adjunct    a Predicate: "in Ohio", "longer than 9 km"
    $Modifier  a Predicate after a noun                 $Gapped     a Predicate: "does Ohio border"
    $Value     a Value: "the population of Ohio"        $Bound      a Bound: "more than a million"

Articles are filler, so no rule mentions them.
"""

from assistant.questions.phrases.nouns import NOUNS, SUPERLATIVES, VALUES
from assistant.questions.phrases.only_and_same import ONLY_AND_SAME
from assistant.questions.phrases.predicates import BOUNDS, POSSESSIONS, PREDICATES

RULES = [*NOUNS, *SUPERLATIVES, *BOUNDS, *POSSESSIONS, *PREDICATES, *VALUES, *ONLY_AND_SAME]
