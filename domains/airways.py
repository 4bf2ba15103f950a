"""The air routes as travel and geography both use them, and how to get those of the world."""

from collections.abc import Iterable
from contextlib import closing
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, select

from assistant import Context, Offer, Progress
from kb.errors import KnowledgeBaseError
from kb.world import schema
from kb.world.air import Airways, Service
from kb.world.build import ensure_built
from kb.world.store import KnowledgeBase

if TYPE_CHECKING:
    from kb.world.imports.store import Import

HOW_TO_GET = 'For the world\'s air routes, run "whichway kb get routes".'
REPORTED = "Reported routes come from plane spotters: some have ended, and some are missing."


def _open_airways(context: Context) -> Airways:
    return Airways(context.kb, context.home)


def airways_of(context: Context) -> Airways:
    airways = context.resource(_open_airways)
    airways.refresh()
    return airways


@lru_cache
def date_words(as_of: str) -> str:
    """A source's YYYY, YYYY-MM or YYYY-MM-DD."""
    day = date.fromisoformat(f"{as_of}-01-01"[:10])
    return (as_of, f"{day:%B %Y}", f"{day.day} {day:%B %Y}")[as_of.count("-")]


def dated(services: Iterable[Service]) -> str:
    """How far the routes can be trusted: "reported as of August 2026"."""
    services = list(services)
    reports = [service for service in services if service.reported]
    as_of = min(service.source.as_of for service in reports or services)
    return f"{'reported' if reports else 'routes'} as of {date_words(as_of)}"


def known_codes(home: Path, progress: Progress) -> tuple[set[str], dict[str, str]]:
    """The default knowledge base's airports, and its airlines by the keys of their names."""
    with closing(KnowledgeBase(ensure_built(home, progress))) as kb:
        airports = {key.removeprefix("iata:") for (key,) in kb.rows(_airport_keys)}
        codes = {name: key.split(":")[1] for name, key in kb.rows(_airline_names)}
    return airports, {name: code for name, code in codes.items() if len(code) == 2}


def get_world_routes(
    home: Path, source: Path | str | None = None, name: str | None = None, progress: Progress = lambda step, done: None
) -> "Import":
    from kb.world.imports import reported

    codes = known_codes(home, progress)
    return reported.get_routes(home, source or reported.ADDRESS, *codes, name=name, progress=progress)


def _fetch(context: Context) -> str:
    try:
        counts = dict(get_world_routes(context.home).counts)
    except KnowledgeBaseError as error:
        return f"{error} {HOW_TO_GET}"
    return f"I now hold {counts['routes']:,} reported routes of {counts['airlines']:,} airlines. Ask again to see them."


WORLD_ROUTES = Offer("Shall I download the world's reported air routes (12 MB, from GitHub)?", _fetch)


def _airport_keys() -> Select[Any]:
    return select(schema.things.c.key).where(schema.things.c.kind == "airport")


def _airline_names() -> Select[Any]:
    """The best-known bearer of a name comes last, and so prevails."""
    names, things = schema.names, schema.things
    named = select(names.c.name, things.c.key).join_from(names, things, names.c.thing == things.c.id)
    return named.where(things.c.kind == "airline").order_by(things.c.fame)
