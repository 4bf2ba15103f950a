"""What the answers to geography's inquiries have in common."""

from assistant import Answer, Answerer, Inquiry, Set
from kb.world.globe import Place, places_among

MAX_PLACES = 6


def few_places(answerer: Answerer, members: Set) -> list[Place]:
    found = answerer.evaluate(members, MAX_PLACES)
    return [] if found.cut else places_among(row.thing for row in found.rows)


def not_held(inquiry: Inquiry, answerer: Answerer) -> Answer:
    return Answer(f"I don't hold {inquiry.paraphrase(answerer.words)}.", act="decline")
