"""Trips and questions, with the world's reported routes and without them."""

from contextlib import closing

import pytest

from assistant import Assistant
from kb.world.imports.air_routes import import_routes
from kb.world.imports.reported import get_routes
from tests.conftest import WEDNESDAY
from tests.domains.travel.trips import Traveller, legs
from tests.kb.world.imports.standing_data import AIRPORTS, write_snapshots


@pytest.fixture(scope="module")
def worldly(kb_path, tmp_path_factory):
    home = tmp_path_factory.mktemp("worldly")
    get_routes(home, write_snapshots(home / "archives"), set(AIRPORTS.values()), {})
    (home / "mine.csv").write_text("SK,OSL,TRD")
    import_routes(home, home / "mine.csv", "2026", {"OSL", "TRD"})
    with closing(Assistant(home=home, kb=kb_path)) as assistant:
        yield assistant


@pytest.mark.parametrize(
    ("question", "values", "words"),
    [
        ("does Chicago have a flight to London", [True], "British Airways (reported as of August 2026)"),
        ("does Lufthansa serve Boston", [True], "reported"),
        ("does Lufthansa fly to Germany", [True], "reported"),
        ("does Oslo have a flight to Trondheim", [True], "Scandinavian Airlines (routes as of 2026)"),
        ("which airlines fly to Lisbon", ["TAP Air Portugal", "easyJet"], "reported"),
        ("which cities in France have nonstop flights to Lisbon", ["Lyon"], "reported"),
        ("which countries can I fly to from Lisbon", ["France", "Germany", "United States"], "reported"),
    ],
)
def test_geography_sees_imported_routes(worldly, question, values, words):
    reply = worldly.conversation().say(question, WEDNESDAY)
    assert sorted(value.get("name", value.get("boolean")) for value in reply.values) == values and words in reply.text


@pytest.mark.parametrize(
    ("question", "airports"),
    [("where can I fly nonstop from Lisbon", {"BOS", "FRA", "LYS"}), ("where does easyJet fly", {"LIS", "LYS"})],
)
def test_destinations(worldly, question, airports):
    assert {value["id"][5:] for value in worldly.conversation().say(question, WEDNESDAY).values} == airports


def test_facts_are_given_of_places_that_a_route_leads_to(worldly):
    reply = worldly.conversation(never_ask=True).say(
        "tell me about airports with a nonstop flight from Lisbon", WEDNESDAY
    )
    assert reply.act == "answer" and reply.meaning.startswith("profile(")


def test_absence_proves_nothing(worldly):
    reply = worldly.conversation().say("does Lisbon have a flight to Tokyo", WEDNESDAY)
    assert reply.act == "decline" and "can't tell" in reply.text and "kb get" not in reply.text


def test_a_reported_route_is_worded_so_and_joins_the_shipped_ones(worldly):
    go = Traveller(worldly)
    answer = go("Chicago", "London", "air")
    assert legs(answer, "carrier") == [["British Airways"]] and "reported" in answer.text
    assert legs(go("Denver", "London", "air"), "to") == [["ORD", "LHR"]]
    assert go("Lisbon", "Madrid", "air").fields["journeys"][0]["changes"] == 1


@pytest.mark.parametrize(
    ("origin", "destination", "changes"),
    [("London", "Sydney", 1), ("iata:INV", "Cusco", 1), ("Boise", "Paris", 1), ("Chicago", "London", None)],
)
def test_an_estimate_has_a_change_where_a_nonstop_is_unlikely(go, origin, destination, changes):
    [journey] = go(origin, destination, "air").fields["journeys"]
    assert journey.get("changes") == changes


def test_a_towns_own_airport_comes_first(go):
    answer = go("Long Beach", "geonames:5392171", "air")
    assert (legs(answer, "from")[0], legs(answer, "carrier")[0]) == (["LGB"], ["Southwest Airlines"])


@pytest.mark.parametrize("ends", [("Long Beach", "geonames:5392171"), ("iata:ASE", "Chicago"), ("iata:ASE", "Boston")])
def test_no_regional_operator_is_named(go, ends):
    carriers = " ".join(name for journey in legs(go(*ends, "air"), "carrier") for name in journey)
    assert "Airlines" in carriers and "SkyWest" not in carriers and "Republic" not in carriers


def test_a_regional_flight_is_its_partners(go):
    assert legs(go("iata:ASE", "Denver", "air", airlines=(go["airline:UA"],)), "carrier") == [["United Airlines"]]
    assert "SkyWest Airlines" not in [value["name"] for value in go("iata:ASE", "Denver", "air").values]


def test_an_airport_or_a_town_that_is_ruled_out_is_not_used(go):
    answer = go("New York", "Denver", "air", ruled_out=(go["iata:JFK"].name,))
    assert {codes[0] for codes in legs(answer, "from")} == {"EWR", "LGA"}
    answer = go("iata:BTV", "Boise", "air", ruled_out=("Chicago",))
    assert {codes[0] for codes in legs(answer, "to")}.isdisjoint({"ORD", "MDW"})
    assert legs(go("Boston", "Chicago", "air", ruled_out=(go["iata:BOS"].name,)), "from")[0] != ["BOS"]
