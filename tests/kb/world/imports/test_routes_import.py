from contextlib import closing

import pytest

from kb.errors import KnowledgeBaseError
from kb.world.imports.air_routes import AirRoute, ImportedRoutes, import_routes
from kb.world.imports.store import list_imports

AIRPORTS = {"LHR", "JFK", "OSL"}


def load(home, content, as_of="2026-05", **options):
    path = home / "routes.csv"
    path.write_bytes(content.encode(options.get("encoding", "utf-8")) if isinstance(content, str) else content)
    return import_routes(home, path, as_of, AIRPORTS, airlines={"british airways": "BA"}, **options)


def leaving(home, *airports):
    with closing(ImportedRoutes(home)) as routes:
        return routes.leaving(airports)


@pytest.mark.parametrize(
    "content",
    [
        "airline,origin,destination\nBA,LHR,JFK\n",
        "BA,LHR,JFK",
        "airline\torigin\tdestination\nBA\tLHR\tJFK".encode("utf-16"),
        "Routes,,\n\nBA,1355,LHR,507,JFK,3797,,0,744,\n",
        "\ufeffAirline;Origin;Destination;\r\n ba ; lhr ; jfk ;\r\n;;;\r\n",
        "My routes\n\nTo\tFrom\tCarrier\tNotes\rJFK\tLHR\tBA\tdaily\r",
        'sep=,\n"Origin","Origin IATA","Dest IATA","Airline name"\n"London, UK","LHR","JFK","British Airways"\n',
        "BA,1355,LHR,507,JFK,\\N,,0,744 777\n",
        "airline,origin,destination,codeshare,stops\nBA,LHR,JFK,FALSE,0E+00\n",
        "airline;origin;destination;codeshare;stops\nBA;LHR;JFK;0,0;Nonstop\n",
    ],
)
def test_the_layouts_that_people_save(tmp_path, content):
    assert not load(tmp_path, content).skipped
    assert leaving(tmp_path, *AIRPORTS) == [AirRoute("LHR", "JFK", "BA", False, "routes", "2026-05")]


def test_another_encoding(tmp_path):
    load(tmp_path, "airline\torigin\tdestination\nWiderøe\tOSL\tLHR", encoding="cp1252")
    assert leaving(tmp_path, "OSL")[0].airline == "Widerøe"


def test_unknown_airports_and_stopping_flights_are_counted_and_codeshares_marked(tmp_path):
    rows = ["AA,1,LHR,2,JFK,3,Y,0,777", "AA,1,LHR,2,ZZZ,3,,0,777", "SK,1,OSL,2,JFK,3,,1,330", "AA,1,QQQ,2,LHR,3,,0,"]
    imported = load(tmp_path, "\n".join(rows))
    assert dict(imported.skipped) == {"unknown airport": 2, "not a nonstop route": 1}
    with closing(ImportedRoutes(tmp_path)) as routes:
        assert [(route.airline, route.codeshare) for route in routes.arriving(["JFK"])] == [("AA", True)]


def test_a_repeat_replaces_the_import(tmp_path):
    load(tmp_path, "BA,LHR,JFK")
    load(tmp_path, "BA,LHR,OSL", "2027")
    assert leaving(tmp_path, "LHR") == [AirRoute("LHR", "OSL", "BA", False, "routes", "2027")]


@pytest.mark.parametrize(
    ("content", "as_of", "message"),
    [
        ("airline,origin,destination\nBA,LHR,JFK\nBA,LHR", "2026", "routes.csv, line 3: the destination is missing"),
        (b"BA,LHR,JFK\nWider\xf8e,OSL,LHR", "2026", "line 2: this is not UTF-8"),
        ("airline,from,to,stops\nBA,LHR,JFK,#DIV/0!", "2026", "line 2: the stops '#DIV/0!' is not"),
        ("airline,from,to,codeshare\nBA,LHR,JFK,ja", "2026", "line 2: the codeshare 'ja' is not"),
        ("name,age\nAnn,3", "2026", "expected the columns airline, origin and destination"),
        ("", "2026", "expected the columns"),
        ("BA,AAA,BBB", "2026", "no route between known airports"),
        ("BA,LHR,JFK", "01/02/2026", "not a date"),
        ("BA,LHR,JFK", "2026-13", "not a date"),
    ],
)
def test_a_bad_file_or_date_is_refused(tmp_path, content, as_of, message):
    with pytest.raises(KnowledgeBaseError, match=message):
        load(tmp_path, content, as_of)
    assert list_imports(tmp_path) == []
