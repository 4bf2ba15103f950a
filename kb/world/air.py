"""The nonstop routes between airports, shipped and imported."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Select, select

from kb.query.store import Source, parameter
from kb.world.gateways import Airports
from kb.world.globe import Place
from kb.world.imports.folder import ROUTES, Version, import_versions
from kb.world.schema import routes, texts, things
from kb.world.store import KnowledgeBase

if TYPE_CHECKING:
    from kb.world.imports.air_routes import ImportedRoutes

LONGEST_NONSTOP_KM = 15_500

_CACHED = 1024
_REPORTS = ("plane spotters' reports to Virtual Radar Server", "CC0")
_REGIONAL_HUBS = {  # where regional operators fly under each airline's name; model-compiled
    "AA": "BOS CLT DCA DFW JFK LAX LGA MIA ORD PHL PHX",
    "AS": "ANC LAX PDX SAN SEA SFO",
    "DL": "ATL AUS BOS DTW JFK LAX LGA MSP RDU SEA SLC",
    "UA": "DEN EWR IAD IAH LAX ORD SFO",
}


class Service(NamedTuple):
    """An airline's nonstop route."""

    airline: Place
    source: Source
    codeshare: bool = False
    reported: bool = False  # seen flown, not published by the airline
    sold_by_one_of: tuple[Place, ...] = ()  # where `airline` is a regional operator, and its partner is not known

    @property
    def sellers(self) -> tuple[Place, ...]:
        return self.sold_by_one_of or (self.airline,)

    @property
    def name(self) -> str:
        """Whom to book with."""
        return " or ".join(airline.name for airline in self.sellers)


Network = Mapping[str, tuple[Service, ...]]  # by the code of the airport at the other end


def code_of(thing: Place) -> str:
    """The IATA code of an airport or airline."""
    return thing.key.split(":")[1]


@cache
def brands_by_operator() -> dict[str, list[str]]:
    """The codes of the airlines that sell no tickets, and of those that they fly for."""
    from kb.world.build import tables

    return {row["iata"]: tables.items(row["sells_as"]) for row in tables.read("compiled/airlines") if row["sells_as"]}


class Airways:
    """Keep one for the life of the program: it remembers what it has looked up."""

    def __init__(self, kb: KnowledgeBase, home: Path) -> None:
        self._kb, self._home = kb, home
        self._imports: list[Version] = []
        self.problems: list[str] = []  # why imports are left out
        airports = Airports(kb)
        self.gateways, self.is_scheduled = lru_cache(_CACHED)(airports.gateways), airports.is_scheduled
        self.airport = lru_cache(_CACHED * 4)(self._airport)
        self.network = lru_cache(_CACHED)(self._network)
        self._holder = lru_cache(_CACHED)(self._holder_in)
        self._shipped = lru_cache(_CACHED)(self._shipped_service)  # one object for all of an airline's routes

    def refresh(self) -> None:
        """Takes notice of imports that were added, replaced or removed."""
        if (imports := import_versions(self._home, ROUTES)) != self._imports:
            self._imports, self.problems = imports, []
            self.network.cache_clear()

    @property
    def has_imports(self) -> bool:
        return bool(self._imports)

    @property
    def has_world_routes(self) -> bool:
        return self.has_imports and self._imported.any_reported()

    def lacks_routes(self, *airports: Place) -> bool:
        """Whether the world's routes would help: they are not held, and one of these has no route at all."""
        return not self.has_world_routes and not all(self.network(airport, True) for airport in airports)

    def close(self) -> None:
        if "_imported" in vars(self):
            self._imported.close()

    @cached_property
    def ended(self) -> dict[Place, str]:
        """Each former airline's last year."""
        return {Place(*row): year for *row, year in self._kb.rows(_former_airlines)}

    @cached_property
    def _imported(self) -> "ImportedRoutes":
        from kb.world.imports.air_routes import ImportedRoutes

        return ImportedRoutes(self._home)

    def _airport(self, code: str) -> Place | None:
        return next(iter(self._kb.things([f"iata:{code}"])), None)

    def _network(self, airport: Place, leaving: bool) -> Network:
        """Where two sources list an airline on a route, the later stands."""
        found: dict[str, dict[str, Service]] = {}
        for key, airline, source in self._kb.rows(_leaving if leaving else _arriving, airport=airport.id):
            found.setdefault(intern(key.removeprefix("iata:")), {})[airline] = self._shipped(airline, source)
        if self._imports:
            for route in (self._imported.leaving if leaving else self._imported.arriving)([code_of(airport)]):
                if (holder := self._holder(route.airline, route.as_of[:4])) not in self.ended:
                    own = f"the import {route.source}", "the user's own"
                    source = Source(*(_REPORTS if route.reported else own), route.as_of)
                    services = found.setdefault(route.destination if leaving else route.origin, {})
                    if holder.key not in services or services[holder.key].source.as_of < route.as_of:
                        services[holder.key] = Service(holder, source, route.codeshare, route.reported)
            self.problems = self._imported.problems
        return {code: self._as_sold(services, code_of(airport), code) for code, services in found.items()}

    def served_by(self, airline: Place) -> Iterator[tuple[Place, Service]]:
        """The airports at either end of its routes."""
        codes = {key.removeprefix("iata:") for (key,) in self._kb.rows(_airports_of, airline=airline.id)}
        codes.update(self._imported.airports_of(code_of(airline)) if self._imports else ())
        for airport in filter(None, map(self.airport, sorted(codes))):
            for code, services in self.network(airport, True).items():
                if (own := [it for it in services if it.airline == airline]) and (other := self.airport(code)):
                    yield from ((airport, own[0]), (other, own[0]))

    def _as_sold(self, services: Mapping[str, Service], *ends: str) -> tuple[Service, ...]:
        """A regional operator's flights are put down to the partner that has a hub at either end."""
        brands = brands_by_operator()
        sold = {key: service for key, service in services.items() if code_of(service.airline) not in brands}
        for service in (service for key, service in services.items() if key not in sold):
            partners = brands[code_of(service.airline)]
            based = [code for code in partners if any(end in _REGIONAL_HUBS.get(code, "") for end in ends)]
            sellers = tuple(self._holder(code, service.source.as_of[:4]) for code in based or partners)
            if len(sellers) == 1:
                sold.setdefault(sellers[0].key, service._replace(airline=sellers[0]))
            elif not any(seller.key in services for seller in sellers):
                sold[service.airline.key] = service._replace(sold_by_one_of=sellers)
        return tuple(sold.values())

    def _shipped_service(self, airline: str, source: int) -> Service:
        return Service(self._kb.things([airline])[0], self._kb.sources[source])

    def _holder_in(self, code: str, year: str) -> Place:
        """The airline that had the code in that year. Codes are handed on when an airline closes."""
        former = [airline for airline, ended in self.ended.items() if code_of(airline) == code and ended >= year]
        known = former or self._kb.things([f"airline:{code}"])
        return known[0] if known else Place(0, f"airline:{code}", "airline", code)


def _airports_of() -> Select[Any]:
    origins = select(routes.c.origin).where(routes.c.airline == parameter("airline"))
    return select(things.c.key).where(things.c.id.in_(origins))


def _former_airlines() -> Select[Any]:
    ended = (texts.c.thing == things.c.id) & (texts.c.attribute == "ended")
    return select(things, texts.c.value).join(texts, ended)


def _routes(here: str, there: str) -> Select[Any]:
    other = things.alias()
    return select(other.c.key, things.c.key, routes.c.source).where(
        routes.c[here] == parameter("airport"), other.c.id == routes.c[there], things.c.id == routes.c.airline
    )


def _leaving() -> Select[Any]:
    return _routes("origin", "destination")


def _arriving() -> Select[Any]:
    return _routes("destination", "origin")
