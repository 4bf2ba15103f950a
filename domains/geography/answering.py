"""What the answers to geography's inquiries have in common."""

from collections.abc import Sequence

from assistant import Answer, Answerer, Best, Distance, Inquiry, Row, Set, listing
from domains.geography import facts as f
from kb.world.globe import Place, places_among

MAX_PLACES = 6  # that an inquiry tells of one by one


def few_places(answerer: Answerer, members: Set) -> list[Place]:
    """The members, or none where there are too many."""
    found = answerer.evaluate(members, MAX_PLACES)
    return [] if found.cut else places_among(row.thing for row in found.rows)


def nearest_of(members: Set, place: Place, answerer: Answerer) -> Row | None:
    """With its distance in km."""
    return next(iter(answerer.evaluate(Best(members, Distance(f.POSITION, place), highest=False)).rows), None)


def first_few(names: Sequence[str], most: int) -> str:
    return listing([*names[:most], f"{len(names) - most} more"] if len(names) > most else names)


def not_held(inquiry: Inquiry, answerer: Answerer) -> Answer:
    return Answer(f"I don't hold {inquiry.paraphrase(answerer.words)}.", act="decline")
