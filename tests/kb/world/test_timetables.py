import random
import subprocess
import sys
from datetime import date, datetime, time, timedelta

import pytest

from kb.world.imports.gtfs import import_gtfs
from kb.world.imports.store import remove_import
from kb.world.timetables import Query, Timetables, Window
from tests.kb.world.imports.feeds import TABLES, town, write_feed

MONDAY = date(2027, 6, 7)
ASHBY, BRILL, CORBY = town("Ashby", 40, -75), town("Brill", 40.5, -75), town("Corby", 41, -75)
WESTBY = town("Westby", 41, -88)
FREQUENCIES = "trip_id,start_time,end_time,headway_secs,exact_times\n"
TRANSFERS = "from_stop_id,to_stop_id,transfer_type,min_transfer_time\n"


@pytest.fixture
def feed(tmp_path):
    timetables = Timetables(tmp_path)

    def make(*trips, **tables):
        import_gtfs(tmp_path, write_feed(tmp_path / "valley.zip", trips, **tables))
        return timetables

    yield make
    timetables.close()


def window(start="00:00", end="23:59", day=MONDAY):
    return Window.on(day, time.fromisoformat(start), time.fromisoformat(end))


def times(timetables, origin=ASHBY, destination=BRILL, **query):
    query = query if query.keys() & {"depart", "arrive"} else query | {"depart": window()}
    journeys = timetables.journeys(Query(origin, destination, **query)).journeys
    return [" ".join(f"{leg.depart:%H:%M}-{leg.arrive:%H:%M}" for leg in journey.legs) for journey in journeys]


def test_every_direct_departure_in_the_window_is_listed_even_if_overtaken(feed):
    timetables = feed("A 7:59 B 9:00", "A 8:00 B 11:00", "A 8:30 B 9:30", "A 9:00 B 10:00", "A 9:01 B 10:01")
    assert times(timetables, depart=window("08:00", "09:00")) == ["08:00-11:00", "08:30-09:30", "09:00-10:00"]
    assert times(timetables, BRILL, ASHBY) == []


def test_a_leg_names_its_vehicle_and_each_stations_own_time(feed):
    [journey] = feed("A 8:00 W 20:00").journeys(Query(ASHBY, WESTBY, window())).journeys
    [leg] = journey.legs
    assert (leg.mode, leg.carrier, leg.route, leg.number) == ("train", "Valley Rail", "Main Line", "0")
    assert (leg.depart.isoformat(), leg.arrive.isoformat()) == (
        "2027-06-07T08:00:00-04:00",
        "2027-06-07T19:00:00-05:00",
    )
    assert (journey.minutes, round(journey.km, -2), journey.estimated) == (720, 1100, False)


def test_the_window_is_local_to_the_station(feed):
    assert times(feed("W 9:00 A 20:00"), WESTBY, ASHBY, depart=window("08:00", "08:00")) == ["08:00-20:00"]


def test_calendars_and_their_exceptions(feed):
    exceptions = "service_id,date,exception_type\nmondays,20270614,2\nmondays,20270615,1"
    timetables = feed("service=mondays A 8:00 B 9:00", calendar_dates=exceptions)
    running = [day for day in range(1, 22) if times(timetables, depart=window(day=date(2027, 6, day)))]
    assert running == [7, 15, 21]


def test_a_service_that_began_days_earlier(feed):
    timetables = feed("service=mondays A 20:00 B 57:00 C 58:30")
    assert times(timetables, BRILL, CORBY) == []
    assert times(timetables, BRILL, CORBY, depart=window(day=MONDAY + timedelta(2))) == ["09:00-10:30"]


@pytest.mark.parametrize(
    ("day", "expected"),
    [(date(2027, 3, 14), ["08:00-09:00", "23:30-03:30"]), (date(2027, 11, 7), ["01:30-03:30", "08:00-09:00"])],
)
def test_times_count_from_twelve_hours_before_noon_when_the_clocks_change(feed, day, expected):
    timetables = feed("A 0:30 B 3:30", "A 8:00 B 9:00")
    assert sorted(times(timetables, arrive=window("02:00", "12:00", day))) == expected
    assert [it.minutes for it in timetables.journeys(Query(ASHBY, BRILL, arrive=window(day=day))).journeys] == [180, 60]


def test_no_pickup_no_drop_off_and_request_stops(feed):
    timetables = feed("A 8:00/10 B 9:00", "A 10:00 B 11:00/01", "A 12:00/01 B 13:00/10", "A 14:00/30 B 15:00")
    for query in ({"depart": window()}, {"arrive": window()}):
        assert times(timetables, **query) == ["12:00-13:00", "14:00-15:00"]
    assert [it.legs[0].on_request for it in timetables.journeys(Query(ASHBY, BRILL, window())).journeys] == [
        False,
        True,
    ]


def test_an_untimed_stop_is_estimated(feed):
    [journey] = feed("A 8:00 B - D 11:00").journeys(Query(ASHBY, BRILL, window())).journeys
    assert (journey.arrive.hour, journey.estimated) == (9, True)


def test_changes_are_offered_only_where_they_beat_the_directs(feed):
    timetables = feed("A 8:00 C 12:00", "A 8:30 B 9:00", "B 9:10 C 10:00", "A 7:00 B 7:30", "A 13:00 C 14:00")
    assert times(timetables, ASHBY, CORBY) == ["08:00-12:00", "08:30-09:00 09:10-10:00", "13:00-14:00"]
    assert times(timetables, ASHBY, CORBY, max_changes=0) == ["08:00-12:00", "13:00-14:00"]
    assert (
        times(feed("A 8:00 B 9:00", "B 13:00 C 15:00", "A 12:30 C 14:00"), ASHBY, CORBY, depart=window(end="12:00"))
        == []
    )


@pytest.mark.parametrize(
    ("rule", "onward"),
    [("", ["09:10-10:10"]), ("B,B,1,", ["09:00-10:00"]), ("B,B,2,900", ["09:20-10:20"]), ("B,B,3,", [])],
)
def test_the_feeds_rules_for_changing(feed, rule, onward):
    trips = "A 8:00 B 9:00", "B 9:00 C 10:00", "B 9:10 C 10:10", "B 9:20 C 10:20"
    assert times(feed(*trips, transfers=TRANSFERS + rule), ASHBY, CORBY) == [f"08:00-09:00 {leg}" for leg in onward]


def test_platforms_belong_to_their_parent_station_and_take_its_zone(feed):
    stops = TABLES["stops"] + "\nP,Parkway,41,-80,America/Chicago,,1\nP1,Track 1,41,-80,,P\nP2,Track 2,41.005,-80,,P"
    timetables = feed("A 8:00 P1 9:00", "P2 9:05 C 10:00", "P2 9:30 C 10:30", stops=stops)
    assert times(timetables, ASHBY, CORBY) == ["08:00-08:00 08:30-10:30"]
    [parkway] = timetables.stations_named(["parkway", "track 1"]).pop("parkway")
    assert times(timetables, parkway, CORBY) == ["08:05-10:00", "08:30-10:30"]
    assert timetables.station(parkway.key) == parkway


def test_a_walk_between_two_termini(feed):
    stops = TABLES["stops"] + "\nS,South Terminal,40.513,-75"
    timetables = feed("A 8:00 B 9:00", "S 9:15 C 10:00", "S 9:45 C 10:30", stops=stops)
    assert times(timetables, ASHBY, CORBY) == ["08:00-09:00 09:45-10:30"]


def test_a_headway_is_one_estimated_journey(feed):
    timetables = feed(
        "A 0:00 B 0:20", frequencies=FREQUENCIES + "t0,6:00:00,10:00:00,600,0\nt0,10:00:00,22:00:00,1200,"
    )
    [journey] = timetables.journeys(Query(ASHBY, BRILL, window("05:00", "12:00"))).journeys
    assert (journey.depart.hour, journey.minutes, journey.every_minutes, journey.estimated) == (6, 20, 10, True)
    assert times(timetables, depart=window("17:03", "17:03")) == ["17:03-17:23"]
    assert times(timetables, arrive=window(end="09:00")) == ["08:40-09:00"]
    assert times(timetables, depart=window("22:00")) == []


def test_exact_headways_are_real_departures(feed):
    timetables = feed("A 0:00 B 0:20", frequencies=FREQUENCIES + "t0,6:00:00,7:00:00,1800,1")
    assert times(timetables) == ["06:00-06:20", "06:30-06:50"]


def test_a_shuttle_is_taken_just_in_time_for_a_train(feed):
    timetables = feed("route=bus A 0:00 B 0:20", "B 9:00 C 10:00", frequencies=FREQUENCIES + "t0,6:00:00,22:00:00,600,")
    assert times(timetables, ASHBY, CORBY, depart=window("06:00", "08:45")) == ["08:38-08:58 09:00-10:00"]


def test_arrival_windows_alone_and_with_a_departure(feed):
    timetables = feed("A 8:00 B 9:00", "A 9:00 B 10:00", "A 23:00 B 25:00")
    assert times(timetables, arrive=window(end="09:30")) == ["23:00-01:00", "08:00-09:00"]
    assert times(timetables, depart=window(), arrive=window(end="09:30")) == ["08:00-09:00"]


def test_mode(feed):
    timetables = feed("A 8:00 B 9:00", "route=bus A 10:00 B 12:00")
    assert times(timetables, mode="bus") == ["10:00-12:00"]
    assert len(times(timetables, mode="transit")) == 2
    assert timetables.journeys(Query(ASHBY, BRILL, window(), mode="boat")).feeds == ()


@pytest.mark.parametrize(
    ("day", "status"), [(date(2028, 1, 1), "expired"), (date.max, "expired"), (date(2026, 12, 31), "not_yet_valid")]
)
def test_a_feed_out_of_its_dates_says_so(feed, day, status):
    found = feed("A 8:00 B 9:00").journeys(Query(ASHBY, BRILL, window(day=day)))
    assert found.journeys == ()
    assert found.feeds[0][:4] == ("valley", status, date(2027, 1, 1), date(2027, 12, 31))


def test_days_covered_only_by_a_stray_service_are_thin(feed):
    calendar = TABLES["calendar"] + "\nstray,1,1,1,1,1,1,1,20270101,20291231"
    timetables = feed(
        "service=stray C 8:00 D 9:00", *(f"A {hour}:00 B {hour}:30" for hour in range(9)), calendar=calendar
    )
    [later] = timetables.journeys(Query(ASHBY, BRILL, window(day=date(2028, 6, 5)))).feeds
    assert (later.status, later.thin, later.main_days[1]) == ("valid", True, date(2027, 12, 31))
    assert not timetables.journeys(Query(ASHBY, BRILL, window())).feeds[0].thin


def test_a_town_means_its_namesake_station_or_else_all_of_them(feed):
    stops = TABLES["stops"] + "\nN,Ashby North,40.03,-75\nE,Elm Road,40.001,-75.01\nF,Elmstead,45,-75"
    trips = "A 8:00 B 9:00", "E 10:00 N 10:05 B 11:00", "N 12:00 B 13:00", "F 14:00 B 15:00"
    timetables = feed(*trips, stops=stops)
    assert times(timetables) == ["08:00-09:00"]
    assert times(timetables, town("Elmstead", 40.003, -75.01)) == ["08:00-09:00", "10:00-11:00", "12:00-13:00"]
    assert times(timetables, town("Elmstead", 40.003, -75.01), depart=window("10:03", "11:00")) == ["10:05-11:00"]
    assert timetables.journeys(Query(town("Ashby", 50, 0), BRILL, window())).feeds == ()


def test_a_station_is_found_without_its_agencys_name(feed):
    timetables = feed("A 8:00 S 9:00", stops=TABLES["stops"] + "\nS,Saint Étienne Union Station Valley Rail,44,-75")
    keys = ["st etienne union station", "union station", "ashby station"]
    assert sorted(timetables.stations_named([*keys, "station", "brill"])) == sorted(keys)


def test_imports_come_and_go_while_open_and_overlap_without_doubling(feed, tmp_path):
    timetables = feed("A 8:00 B 9:00", "A 8:00 B 9:00 C 10:00")
    import_gtfs(tmp_path, tmp_path / "valley.zip", name="copy")
    (tmp_path / "imports" / "broken.gtfs.sqlite").write_text("not a database" * 100)
    assert times(timetables) == ["08:00-09:00"]
    assert "broken" in timetables.journeys(Query(ASHBY, BRILL, window())).problems[0]
    remove_import(tmp_path, "copy")
    assert times(feed("A 18:00 B 19:00")) == ["18:00-19:00"]


def test_without_imports_nothing_is_loaded(tmp_path):
    program = (
        "import sys, pathlib, kb.world.timetables as t;"
        "assert t.Timetables(pathlib.Path(sys.argv[1])).stations_named(['a']) == {} and 'sqlalchemy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program, tmp_path], check=False).returncode == 0


def all_journeys(trips, stop, goal, after, rides):
    """The departure, arrival and number of rides of every way to go, by brute force, in minutes."""
    for calls in trips:
        for index, (board, leaves) in enumerate(calls):
            if board == stop and leaves >= after:
                for alight, arrives in calls[index + 1 :]:
                    if alight == goal:
                        yield leaves, arrives, 1
                    elif rides > 1 and alight != "S0":
                        onward = all_journeys(trips, alight, goal, arrives + 2, rides - 1)
                        yield from ((leaves, end, count + 1) for _, end, count in onward)


@pytest.mark.parametrize("seed", range(25))
def test_the_search_agrees_with_brute_force(feed, seed):
    chance = random.Random(seed)
    routes = [chance.sample([f"S{n}" for n in range(9)], chance.randint(2, 4)) for _ in range(12)]
    trips = []
    for stops in routes * 4:
        minute = chance.randrange(480, 560)
        trips.append([(stop, minute := minute + chance.randint(3, 9)) for stop in stops])
    timetables = feed(
        *(" ".join(["service=mondays", *(f"{stop} {at // 60}:{at % 60:02}" for stop, at in trip)]) for trip in trips),
        stops="stop_id,stop_name,stop_lat,stop_lon\n" + "\n".join(f"S{n},S{n},{n},0" for n in range(9)),
    )
    for goal in range(1, 9):
        ways = set(all_journeys(trips, "S0", f"S{goal}", 0, 4))
        best = {
            way
            for way in ways
            if way[2] == 1
            or not any(it != way and it[0] >= way[0] and it[1] <= way[1] and it[2] <= way[2] for it in ways)
        }
        needed = {way for way in best if way[1] - way[0] <= 30 + 2 * min(it[1] - it[0] for it in ways)}
        for query in ({"depart": window()}, {"arrive": window()}):
            journeys = timetables.journeys(Query(town("S0", 0, 0), town(f"S{goal}", goal, 0), **query)).journeys
            found = {(minute_of(it.depart), minute_of(it.arrive), len(it.legs)) for it in journeys}
            assert needed <= found <= best


def minute_of(moment: datetime):
    return moment.hour * 60 + moment.minute
