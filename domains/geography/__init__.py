"""Questions about places."""

from assistant import QuestionDomain
from domains.geography.rules import RULES
from domains.geography.words import FILLER, VOCABULARY

DOMAIN = QuestionDomain(
    "geography",
    VOCABULARY,
    offers="answer questions about countries, cities, rivers, mountains and airports",
    samples=("which countries border the country with the most people", "five largest cities in Kenya"),
    rules=RULES,
    filler=FILLER,
)
