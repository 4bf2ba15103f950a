"""Published feeds and routes, where a copy lies beside the repository."""

from contextlib import closing
from datetime import date, time

import airportsdata
import pytest

from kb.errors import KnowledgeBaseError
from kb.world.imports.air_routes import ImportedRoutes, import_routes
from kb.world.imports.gtfs import import_gtfs
from kb.world.timetables import Query, Timetables, Window
from tests.kb.world.imports.feeds import town
from tests.support.paths import SHARED

DATA = SHARED / "data"

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the published feeds are absent")


def search(home, feed, origin, destination, window, **options):
    import_gtfs(home, DATA / "gtfs" / f"{feed}.zip", **options)
    with closing(Timetables(home)) as timetables:
        ends = (
            timetables.stations_named([end])[end][0] if isinstance(end, str) else end for end in (origin, destination)
        )
        return timetables.journeys(Query(*ends, window)).journeys


def test_amtrak_in_a_folder_with_stops_in_other_zones(tmp_path):
    boston, denver = town("Boston", 42.358, -71.060, 5.8), town("Denver", 39.739, -104.985, 5.9)
    journeys = search(tmp_path, "amtrak-2017-nested", boston, denver, Window.on(date(2017, 6, 5)))
    assert "Chicago" in journeys[0].legs[-1].origin.name
    assert journeys[0].arrive.isoformat().startswith("2017-06-07T07:") and journeys[0].arrive.tzname() == "MDT"


def test_atb_with_one_file_in_latin_1(tmp_path):
    with pytest.raises(KnowledgeBaseError, match=r"stops\.txt, line 2"):
        import_gtfs(tmp_path, DATA / "gtfs" / "atb-norway-2019.zip")
    window = Window.on(date(2019, 1, 7))
    journeys = search(tmp_path, "atb-norway-2019", "kulstadvika", "verdal stasjon", window, encoding="latin-1")
    assert any("Ørmelen" in journey.legs[0].route for journey in journeys)


def test_mexico_citys_metro_runs_by_headway(tmp_path):
    journey, *_ = search(tmp_path, "cdmx-2018", "zocalo", "tasquena", Window.on(date(2018, 6, 4), time(8), time(9)))
    assert (len(journey.legs), journey.estimated) == (1, True) and 1 < journey.every_minutes < 5


def test_the_specifications_sample(tmp_path):
    ends = "nye county airport", "furnace creek resort"
    [journey] = search(tmp_path, "sample-feed-1", *ends, Window.on(date(2007, 6, 5)))
    assert [f"{leg.depart:%H:%M}-{leg.arrive:%H:%M}" for leg in journey.legs] == [
        "08:00-09:20"
    ]  # one block, so one stays aboard


def test_openflights(tmp_path):
    imported = import_routes(tmp_path, DATA / "openflights" / "routes.dat", "2014-06", airportsdata.load("IATA"))
    assert dict(imported.counts)["routes"] > 60_000 and dict(imported.skipped)["unknown airport"]
    with closing(ImportedRoutes(tmp_path)) as routes:
        assert ("LHR", "JFK", "BA", False) in [route[:4] for route in routes.leaving(["LHR"])]
