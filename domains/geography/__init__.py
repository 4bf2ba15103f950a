"""Questions about places."""

from assistant import Symbol
from domains import example_files
from domains.geography import (
    airports,
    alike,
    calling_codes,
    clocks,
    coasts,
    compass,
    customs,
    distances,
    driving,
    electricity,
    facts,
    locations,
    nearness,
    nouns,
    sizes,
    spelling,
    unheld,
)
from domains.geography.air_routes import WithFlights
from domains.geography.expert import Geographer
from domains.geography.importers import IMPORTERS
from domains.geography.vocabulary import FILLER, VOCABULARY
from kb.world.store import WORLD

_TOPICS = (
    *(nouns, sizes, locations, distances, nearness, compass, coasts, driving, airports),
    *(clocks, customs, electricity, calling_codes, alike, spelling, unheld),
)

DOMAIN = WithFlights(
    "geography",
    VOCABULARY,
    database=WORLD,
    offers="answer questions about countries, cities, rivers, mountains and airports",
    samples=("which countries border the country with the most people", "five largest cities in Kenya"),
    rules=[rule for topic in _TOPICS for rule in topic.RULES],
    filler=FILLER,
    importers=IMPORTERS,
    expert=Geographer(),
    symbols=[fact for fact in vars(facts).values() if isinstance(fact, Symbol)],
)
DOMAIN.examples = example_files(
    "geography",
    "geography_everyday",
    "geography_conversations",
    "geography_comparisons",
    "geography_lists",
    "referring_back",
)
DOMAIN.annotators = [*DOMAIN.annotators, nearness.ANNOTATOR, spelling.ANNOTATOR]
DOMAIN.is_tested = True
