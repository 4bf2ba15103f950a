from contextlib import closing

import pytest

from kb.world.air import Airways, code_of
from kb.world.imports.air_routes import import_routes
from kb.world.imports.store import remove_import
from kb.world.store import KnowledgeBase

BOSTON, NEW_YORK, BROOKLYN = "geonames:4930956", "geonames:5128581", "geonames:5110302"


@pytest.fixture
def kb(kb_path):
    with closing(KnowledgeBase(kb_path)) as opened:
        yield opened


@pytest.fixture
def airways(kb, home):
    with closing(Airways(kb, home)) as opened:
        yield opened


def add_routes(airways, home, rows, as_of):
    path = home.parent / "mine.csv"
    path.write_text(f"airline,origin,destination\n{rows}")
    import_routes(home, path, as_of, {"BOS", "DEN", "LIS"})
    airways.refresh()


def from_boston(airways, code):
    services = airways.network(airways.airport("BOS"), True).get(code, ())
    return {service.airline.name: service.source.as_of for service in services}


@pytest.mark.parametrize(
    ("key", "expected", "nearby"),
    [
        (BOSTON, {"BOS"}, False),
        (NEW_YORK, {"JFK", "EWR", "LGA"}, False),
        (BROOKLYN, {"JFK", "LGA"}, True),
        ("iso:PT", {"LIS", "OPO"}, False),
        ("iso:US-HI", {"HNL", "OGG"}, False),
    ],
)
def test_gateways(kb, airways, key, expected, nearby):
    found = airways.gateways(kb.things([key])[0])
    assert set(map(code_of, found.airports)) >= expected and found.nearby == nearby


def test_a_minor_airport_is_not_a_big_citys(kb, airways):
    assert "SWF" not in map(code_of, airways.gateways(kb.things([NEW_YORK])[0]).airports)


def test_imported_routes_join_the_shipped_ones_and_leave_again(airways, home):
    shipped = from_boston(airways, "DEN")
    add_routes(airways, home, "TP,BOS,LIS\nUA,BOS,DEN\nLocal Wings,BOS,DEN", "2020")
    assert list(from_boston(airways, "LIS").values()) == ["2020"]
    assert from_boston(airways, "DEN") == shipped | {"Local Wings": "2020"}
    remove_import(home, "mine")
    airways.refresh()
    assert (from_boston(airways, "DEN"), from_boston(airways, "LIS")) == (shipped, {})


def test_routes_of_an_airline_that_has_closed_since_are_left_out(airways, home):
    add_routes(airways, home, "NW,BOS,LIS", "2005")
    assert from_boston(airways, "LIS") == {}
