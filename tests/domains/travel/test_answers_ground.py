from contextlib import closing
from datetime import date, datetime

import pytest

from assistant import Assistant
from domains.travel.edits import Ask
from kb.world.imports.gtfs import import_gtfs
from tests.domains.travel.trips import FRIDAY, Traveller, legs
from tests.kb.world.imports.feeds import write_feed

STOPS = """stop_id,stop_name,stop_lat,stop_lon
A,Boston Quayside Station,42.352,-71.055
B,Providence,41.829,-71.413
C,New Haven,41.297,-72.927"""
TRIPS = ("A 8:00 B 8:45", "A 11:00 B 11:35", "A 18:00 B 18:45", "B 9:00 C 10:30", "B 19:00 A 19:45")


@pytest.fixture
def with_trains(kb_path, home, tmp_path):
    import_gtfs(home, write_feed(tmp_path / "valley.zip", TRIPS, stops=STOPS))
    with closing(Assistant(home=home, kb=kb_path)) as assistant:
        yield assistant


@pytest.fixture
def ride(with_trains):
    return Traveller(with_trains)


def departures(answer):
    return [times[0][11:16] for times in legs(answer, "depart")]


def test_a_drive_gives_distance_towns_and_arrival(go):
    answer = go("Boston", "New York City", "car", depart_date=FRIDAY, depart_time=(9 * 60, 9 * 60))
    [journey] = answer.fields["journeys"]
    assert journey["km"] == pytest.approx(345, rel=0.1) and journey["estimated"]
    assert "Hartford" in answer.text and legs(answer, "arrive")[0][0].startswith("2027-03-12T12:")
    assert 10 < len(answer.fields["path"][0]) < 70 and "travelmode=driving" in answer.fields["link"]


def test_a_crossing_is_named(go):
    assert "Channel Tunnel" in go("London", "Paris", "car").text


def test_no_road_crosses_an_ocean(go):
    answer = go("Boston", "London", "car", request="distance")
    assert (answer.values, answer.fields["journeys"]) == ([], []) and "no road" in answer.text


def test_via_lengthens_a_drive_and_a_return_does_not(go):
    def km(**slots):
        return go("Boston", "New York City", "car", request="distance", **slots).values[0]["number"]

    assert km(via=go["Albany"]) > km() * 1.3
    assert km(round_trip=True) == km()


def test_a_short_hop_says_how_it_was_estimated(go):
    assert "from the straight line" in go("Boston", "iata:BOS", "taxi").text


def test_a_town_stands_for_an_area(go):
    assert "For Spain I took Madrid" in go("Lyon", "iso:ES", "car").text
    assert "name a town" in go("Madrid", "iso:ES", "car").text


def test_a_town_across_the_border_is_not_on_the_way(go):
    assert "El Paso" in go("Houston", "Los Angeles", "car").text


def test_walking_and_cycling_take_longer(go):
    modes = ("car", "bike", "walk")
    car, bike, walk = (go("London", "Oxford", mode, request="duration").values[0]["number"] for mode in modes)
    assert car * 3 < bike < walk / 3


def test_a_bare_distance_is_the_straight_line_with_the_road_beside_it(go):
    answer = go("Boston", "Denver", request="distance")
    assert answer.values[0]["number"] == pytest.approx(2841, abs=2) and "By road" in answer.text


def test_modes_are_compared_with_time_at_the_airport(go):
    near, far = go("Boston", "iata:JFK"), go("Boston", "Chicago")
    assert [row[0] for row in far.table.rows] == ["by air", "by car"] and "at the airports" in far.text
    assert {modes[0] for modes in legs(near, "mode")} == {"air", "car"}
    assert legs(go("Boston", "Providence"), "mode") == [["train"], ["car"]]
    assert legs(go("Boston", "Chicago", ruled_out=("air",)), "mode") == [["car"], ["train"]]


def test_a_train_with_no_timetable(go):
    answer = go("Boston", "Nantucket", "train", depart_time=(300, 720), request="cost")
    assert answer.fields["journeys"] == [] and "travelmode=transit" in answer.fields["link"]
    for expected in ("straight line", "whichway kb import gtfs", "no fares", "Not applied: leaving between"):
        assert expected in answer.text


def test_a_bus_that_is_timed_by_car_says_so_to_a_program(go):
    answer = go("Tulsa", "Wichita", "bus", question=Ask("duration"))
    assert answer.values and answer.fields["partial"] and legs(answer, "mode") == [["car"]]
    assert "partial" not in go("Tulsa", "Wichita", "car", question=Ask("duration")).fields


@pytest.mark.parametrize("mode", ["train", "boat"])
def test_only_a_bus_is_timed_by_car(go, mode):
    answer = go("Tulsa", "Wichita", mode, question=Ask("duration"))
    assert not answer.values and not answer.fields["journeys"] and "car" not in answer.text


def test_a_timetable_wins_over_typical_times(ride):
    for mode in ("train", None):
        assert ["Amtrak"] not in legs(ride("Boston", "Providence", mode, depart_date=FRIDAY), "carrier")
    assert legs(ride("New York City", "Philadelphia", "train"), "carrier") == [["Amtrak"]]


def test_departures_inside_the_window(ride):
    answer = ride("Boston", "Providence", "train", depart_date=FRIDAY, depart_time=(300, 720))
    assert departures(answer) == ["08:00", "11:00"] and legs(answer, "carrier")[0] == ["Valley Rail"]
    assert [journey["estimated"] for journey in answer.fields["journeys"]] == [False, False]
    assert len(answer.table.rows) == 2 and "08:00, arriving 08:45" in answer.text


@pytest.mark.parametrize(
    ("slots", "first"),
    [({"prefer": "fastest"}, "11:00"), ({"prefer": "latest"}, "18:00"), ({"arrive_time": (0, 720)}, "11:00")],
)
def test_the_best_departure_comes_first(ride, slots, first):
    assert departures(ride("Boston", "Providence", "train", depart_date=FRIDAY, **slots))[0] == first


def test_with_no_day_the_next_24_hours(ride):
    assert departures(ride("Boston", "Providence", "train")) == ["11:00", "18:00", "08:00"]


def test_an_empty_window_names_the_nearest(ride):
    answer = ride("Boston", "Providence", "train", depart_date=FRIDAY, depart_time=(900, 900))
    assert answer.fields["journeys"] == [] and "11:00" in answer.text and "18:00" in answer.text


def test_a_change_unless_direct_is_asked_for(ride):
    assert "change at Providence" in ride("Boston", "New Haven", "train", depart_date=FRIDAY).text
    assert "no direct journey" in ride("Boston", "New Haven", "train", depart_date=FRIDAY, max_stops=0).text


def test_the_way_home_has_its_own_departures_and_mode(ride):
    answer = ride("Boston", "Providence", "car", depart_date=FRIDAY, return_date=FRIDAY, return_mode="train")
    assert legs(answer, "mode") == [["car"], ["train"]] and answer.fields["journeys"][1]["part"] == 1


def test_an_expired_timetable_is_said_to_be_expired(ride):
    answer = ride("Boston", "Providence", "train", depart_date=date(2028, 2, 1))
    assert answer.fields["journeys"] == [] and "expired on Friday 31 December 2027" in answer.text


def test_an_unreadable_timetable_is_reported(ride, home):
    (home / "imports" / "broken.gtfs.sqlite").write_text("not a database")
    assert "broken.gtfs.sqlite" in ride("Lyon", "Turin", "train").text


def test_a_station_can_be_named(with_trains):
    reply = with_trains.conversation().say("train from boston quayside to providence", datetime(2027, 3, 10, 10))
    trip = reply.fields["trip"]
    assert (trip["origin"]["name"], trip["destination"]["kind"]) == ("Boston Quayside Station", "city")
    assert len(reply.fields["journeys"]) == 3


def test_a_table_gives_the_time_difference_once_above_its_rows(go):
    answer = go("Boston", "Chicago", depart_date=FRIDAY)
    assert len(answer.table.rows) == 2 and answer.headline.endswith("Chicago is 1 h behind Boston.")
    assert not any("behind" in row[-1] or "ahead" in row[-1] for row in answer.table.rows)
