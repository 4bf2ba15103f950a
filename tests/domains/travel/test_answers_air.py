import subprocess
import sys
from datetime import date, datetime

import pytest

from assistant import UNITS, Settings
from domains.travel.trip import Problem, Trip
from tests.domains.travel.trips import FRIDAY, legs


def test_a_flight_gives_distance_time_difference_and_airlines(go):
    answer = go("Boston", "Denver", "air", depart_date=FRIDAY)
    for expected in ("Friday 12 March 2027", "BOS to DEN is 2,816 km", "estimate", "2 h behind", "July 2026"):
        assert expected in answer.text
    airlines = [value["name"] for value in answer.values]
    assert "United Airlines" in airlines and legs(answer, "carrier") == [[name] for name in airlines]
    assert all(journey["estimated"] and 240 < journey["minutes"] < 300 for journey in answer.fields["journeys"])
    assert "BOS+to+DEN+on+2027-03-12" in answer.fields["link"]
    assert any("Transportation" in source.name for source in answer.sources())


def test_no_time_is_invented_where_none_was_said(go):
    assert {times[0] for times in legs(go("Boston", "Denver", "air", depart_date=FRIDAY), "depart")} == {None}


def test_the_path_bends_toward_the_pole(go):
    [line] = go("Seattle", "London", "air").fields["path"]
    assert line[0] == pytest.approx([47.45, -122.31], abs=0.05) and max(lat for lat, _ in line) > 65


def test_arrival_across_the_date_line(go):
    answer = go("Los Angeles", "Sydney", "air", depart_date=FRIDAY, depart_time=(22 * 60, 22 * 60))
    assert legs(answer, "depart") == [["2027-03-12T22:00:00-08:00"]]
    assert legs(answer, "arrive")[0][0].startswith("2027-03-14T08:") and "Sunday 14 March 2027" in answer.text


def test_arrival_across_a_change_of_the_clocks(go):
    answer = go("Seattle", "Boston", "air", depart_date=date(2027, 3, 13), depart_time=(23 * 60, 23 * 60))
    depart, arrive = (datetime.fromisoformat(legs(answer, field)[0][0]) for field in ("depart", "arrive"))
    assert (f"{depart:%z}", f"{arrive:%z}") == ("-0800", "-0400")
    assert (arrive - depart).total_seconds() / 60 == answer.fields["journeys"][0]["minutes"]


def test_a_deadline_says_when_to_leave_and_when_it_is_missed(go):
    by_four = {"depart_date": FRIDAY, "arrive_time": (0, 16 * 60)}
    assert legs(go("Boston", "Denver", "air", **by_four), "arrive")[0] == ["2027-03-12T16:00:00-07:00"]
    assert "later than you want" in go("Boston", "Denver", "air", depart_time=(900, 900), **by_four).text


def test_holding_no_route_is_not_saying_that_there_is_no_flight(go):
    answer = go("Lyon", "Lisbon", "air")
    assert "does not mean that there is no flight" in answer.text
    assert (answer.values, legs(answer, "carrier"), legs(answer, "from")) == ([], [[None]], [["LYS"]])


def test_connections_where_no_nonstop_is_held(go):
    answer = go("iata:BTV", "Boise", "air")
    assert "no nonstop" in answer.text and answer.values == []
    for starts, ends in zip(legs(answer, "from"), legs(answer, "to"), strict=True):
        assert (starts[0], starts[1], ends[1]) == ("BTV", ends[0], "BOI")
    assert legs(go("iata:BTV", "Boise", "air", max_stops=0), "carrier") == [[None]]


def test_via_is_honoured_even_where_a_nonstop_is_held(go):
    assert {ends[0] for ends in legs(go("Boston", "Denver", "air", via=go["Chicago"]), "to")} == {"ORD", "MDW"}


def test_wanted_and_avoided_airlines(go):
    united = (go["airline:UA"],)
    assert legs(go("Boston", "Denver", "air", airlines=united), "carrier") == [["United Airlines"]]
    others = legs(go("Boston", "Denver", "air", avoid_airlines=united), "carrier")
    assert others and ["United Airlines"] not in others
    assert "Others fly it nonstop" in go("Boston", "Denver", "air", airlines=(go["airline:LH"],)).text


def test_a_former_airline_is_said_to_fly_no_more(go):
    answer = go("Boston", "Denver", "air", airlines=(go["airline:NW:former"],))
    assert "Northwest Airlines flies no more" in answer.text and "2010" in answer.text
    assert answer.values == go("Boston", "Denver", "air").values and "Northwest" not in answer.fields["link"]


def test_what_cannot_be_applied_is_named(go):
    answer = go("Boston", "Denver", "air", cabin="first", max_price=300, prefer="cheapest", ruled_out=("a day",))
    left = answer.text.partition("Not applied:")[2]
    assert all(words in left for words in ("first class", "300", "cheapest", "ruling out a day"))


def test_every_part_of_an_itinerary_is_answered(go):
    onward = Trip(origin=go["Denver"], destination=go["Seattle"], depart_date=date(2027, 3, 15))
    answer = go("Boston", "Denver", "air", depart_date=FRIDAY, onward=(onward,), return_date=date(2027, 3, 20))
    parts = [journey["part"] for journey in answer.fields["journeys"]]
    starts = {part: codes[0] for part, codes in zip(parts, legs(answer, "from"), strict=True)}
    assert starts == {0: "BOS", 1: "DEN", 2: "SEA"} and legs(answer, "to")[-1] == ["BOS"]
    assert "SEA+to+BOS+on+2027-03-20" in answer.fields["links"][2]


def test_two_origins_and_a_second_travellers_return(go):
    answer = go(
        "iata:SFO",
        "Boston",
        "air",
        alternatives=(("origin", (go["Oakland"],)),),
        depart_date=FRIDAY,
        return_date=date(2027, 3, 14),
        other_return=date(2027, 3, 17),
    )
    assert {codes[0] for codes in legs(answer, "from")} == {"SFO", "OAK", "BOS"}
    assert any(journey.get("traveller") == "other" for journey in answer.fields["journeys"])
    assert any("2027-03-17" in link for link in answer.fields["links"])


def test_units_and_clock_follow_the_user(go):
    answer = go("Boston", "Denver", "air", Settings(units="imperial", clock=12), depart_time=(17 * 60, 17 * 60))
    assert "1,750 miles" in answer.text and "5:00 pm" in answer.text
    answer = go("Boston", "Denver", "air", request="distance", unit=UNITS["nmi"])
    assert "nautical miles" in answer.text and answer.values == [{"number": 2815.7, "unit": "km"}]


def test_neighbours_that_share_an_airport_get_no_flight(go):
    answer = go("Dallas", "Fort Worth", "air")
    assert answer.fields["journeys"] == [] and "By car" in answer.text


def test_an_incomplete_trip_is_still_answered(go):
    answer = go("Boston", None, "air", problem=Problem("destination", "I don't know a place called Zork."))
    assert answer.act == "answer" and "Zork" in answer.text and "DEN" in [row[0] for row in answer.table.rows]
    assert go(None, None, "train").fields["journeys"] == []


def test_home_is_said_to_have_stood_in(go):
    assert "I took your home" in go("Boston", "Denver", "air", from_home=True).text


@pytest.mark.parametrize("mode", [None, "air", "car", "train"])
@pytest.mark.parametrize("place", ["group:european-union", "river:nile", "geonames:6255152"])
def test_places_with_no_position_or_no_towns(go, place, mode):
    answer = go("Boston", place, mode)
    assert answer.act == "answer" and go[place].name in answer.text


def test_a_flight_loads_neither_roads_nor_timetables(kb_path):
    script = f"""
import sys, pathlib
from assistant import Assistant
from tests.domains.travel.trips import Traveller
Traveller(Assistant(kb=pathlib.Path({str(kb_path)!r})))("Boston", "Denver", "air")
print([name for name in sys.modules if name.startswith(("kb.world.roads", "kb.world.timetables"))])"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.parametrize(("passengers", "searched"), [(1, "for+1+adult"), (2, "for+2+adults")])
def test_the_travellers_go_into_the_search(go, passengers, searched):
    answer = go("Boston", "Denver", "air", passengers=passengers)
    assert answer.fields["link"].endswith(searched) and "Not applied" not in answer.text
