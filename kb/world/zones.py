"""The time zones of a place."""

from typing import Any

from sqlalchemy import Select, select

from kb.query.schema import texts
from kb.query.store import KnowledgeBase, parameter
from kb.query.things import Thing


def zones_of(kb: KnowledgeBase, place: Thing) -> list[str]:
    """IANA names, the main one first. A country or state may have several."""
    others = [zone for (zone,) in kb.rows(_zones, thing=place.id)]
    return list(dict.fromkeys([place.timezone, *others] if place.timezone else others))


def _zones() -> Select[Any]:
    return select(texts.c.value).where(texts.c.attribute == "timezone", texts.c.thing == parameter("thing"))
