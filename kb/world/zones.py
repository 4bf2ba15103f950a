"""Time zones: their rules, and which of them a place keeps."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any
from zoneinfo import TZPATH, ZoneInfo, ZoneInfoNotFoundError

from sqlalchemy import Select, select

from kb.query.store import parameter
from kb.world.globe import Place
from kb.world.schema import texts
from kb.world.store import KnowledgeBase


@cache
def time_zone(name: str) -> ZoneInfo:
    """The zone with that IANA name. `ZoneInfo(name)` would prefer the system's rules, however old they are."""
    if name in _names():
        for folder in _newest_first():
            if (path := folder.joinpath(name)).is_file():
                with path.open("rb") as file:
                    return ZoneInfo.from_file(file, key=name)
    raise ZoneInfoNotFoundError(name)


@cache
def _names() -> frozenset[str]:
    return frozenset(files("tzdata").joinpath("zones").read_text().split())


@cache
def _newest_first() -> list[Traversable]:
    return sorted([files("tzdata").joinpath("zoneinfo"), *map(Path, TZPATH)], key=_release, reverse=True)


def _release(folder: Traversable) -> bytes:
    """A line such as "# version 2026b", which sorts by age."""
    if not (path := folder.joinpath("tzdata.zi")).is_file():
        return b""
    with path.open("rb") as file:
        return file.readline().strip()


def zones_of(kb: KnowledgeBase, place: Place) -> list[str]:
    """IANA names, the main one first. A country or state may have several."""
    others = [zone for (zone,) in kb.rows(_zones, thing=place.id)]
    return list(dict.fromkeys([place.timezone, *others] if place.timezone else others))


def _zones() -> Select[Any]:
    return select(texts.c.value).where(texts.c.attribute == "timezone", texts.c.thing == parameter("thing"))
