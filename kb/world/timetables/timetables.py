"""All the imported timetables as one."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kb.world.globe import Place
from kb.world.imports.folder import TIMETABLE, import_files
from kb.world.timetables.journeys import LONGEST_WINDOW_DAYS, Findings, Journey, Query

if TYPE_CHECKING:
    from kb.world.imports.shelf import Shelf
    from kb.world.timetables.feed import Feed


class Timetables:
    """Loads nothing, not even its own code, until there is an import. Sees imports made after it was opened."""

    def __init__(self, home: Path, other_names: Callable[[Place], Iterable[str]] = lambda _: ()) -> None:
        """`other_names` gives a town's further names, by which its stations may go: Köln for Cologne."""
        self._home, self._other_names = home, other_names

    def __bool__(self) -> bool:
        return bool(import_files(self._home, TIMETABLE))

    def stations_named(self, keys: Iterable[str]) -> dict[str, list[Place]]:
        """The stations that go by each `name_key`, as things of the kind "station". Keys with none are left out."""
        found: dict[str, list[Place]] = {}
        if self:
            wanted = list(keys)
            for key, station in self._shelf.gather(lambda feed: feed.stations_named(wanted)):
                found.setdefault(key, []).append(station.thing)
        return found

    def station(self, key: str) -> Place | None:
        """The station with that `Place.key`."""
        found = self._shelf.gather(lambda feed: feed.stations_with_key(key)) if self else []
        return found[0].thing if found else None

    def journeys(self, query: Query) -> Findings:
        """Every direct departure in the window, each vehicle once, and the journeys with changes that beat them."""
        windows = [window for window in (query.depart, query.arrive) if window]
        if not windows or any((window.end - window.start).days >= LONGEST_WINDOW_DAYS for window in windows):
            raise ValueError(f"a query needs a window of at most {LONGEST_WINDOW_DAYS} days")
        if not self:
            return Findings()
        from kb.world.timetables.planner import plan

        plans = self._shelf.gather(lambda feed: plan(feed, query, self._other_names))
        distinct = {_vehicles(journey): journey for _, journeys in plans[::-1] for journey in journeys[::-1]}
        in_order = sorted(distinct.values(), key=lambda journey: (journey.depart.timestamp(), journey.minutes))
        return Findings(tuple(in_order), tuple(coverage for coverage, _ in plans), tuple(self._shelf.problems))

    def close(self) -> None:
        if "_shelf" in vars(self):
            self._shelf.close()

    @cached_property
    def _shelf(self) -> "Shelf[Feed]":
        from kb.world.imports.shelf import Shelf
        from kb.world.timetables.feed import Feed

        return Shelf(self._home, TIMETABLE, Feed)


def _vehicles(journey: Journey) -> tuple[object, ...]:
    """Feeds overlap, and list a train once for each of its portions. Buses of two routes may keep the same times."""
    return tuple(
        (leg.origin.name, leg.destination.name, leg.depart.timestamp(), leg.arrive.timestamp(), leg.mode)
        + ((leg.route,) if leg.mode != "train" or leg.every_minutes else ())
        for leg in journey.legs
    )
