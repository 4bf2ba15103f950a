"""The finer points of the GTFS reference, and feeds with a few bad rows."""

import zipfile
from contextlib import closing
from datetime import UTC, date, datetime, time

import pytest

from kb.errors import KnowledgeBaseError
from kb.query.spelling import name_key
from kb.world.imports.gtfs import import_gtfs
from kb.world.timetables import Query, Timetables, Window
from tests.kb.world.imports.feeds import TABLES, town, write_feed

MONDAY, TUESDAY = date(2027, 6, 7), date(2027, 6, 8)
PLACES = {name[0]: town(name, 40 + at / 2, -75) for at, name in enumerate(("Ashby", "Brill", "Corby", "Dent"))}
RULES = "from_stop_id,to_stop_id,from_route_id,to_route_id,from_trip_id,to_trip_id,transfer_type,min_transfer_time\n"
CALLS = "trip_id,stop_sequence,stop_id,arrival_time,departure_time"
SOUND = f"{CALLS}\nt0,1,A,8:00:00,8:00:00\nt0,2,B,9:00:00,9:00:00\n"


@pytest.fixture
def load(home, tmp_path):
    return lambda *trips, **tables: import_gtfs(home, write_feed(tmp_path / "valley.zip", trips, **tables))


@pytest.fixture
def timetables(home):
    with closing(Timetables(home)) as opened:
        yield opened


@pytest.fixture
def rides(timetables):
    """Each journey of the day as its legs' times. A search by arrival has to agree."""

    def found(ends, day=MONDAY, both_ways=True, **more):
        def by(**window):
            journeys = timetables.journeys(Query(*map(PLACES.get, ends), **window, **more)).journeys
            return [" ".join(f"{it.depart:%H:%M}-{it.arrive:%H:%M}" for it in journey.legs) for journey in journeys]

        assert not both_ways or by(arrive=Window.on(day)) == by(depart=Window.on(day))
        return by(depart=Window.on(day))

    return found


@pytest.mark.parametrize(("block", "rule"), [("block=b", ""), ("", "B,B,,,t0,t1,4,"), ("", ",,,,t0,t1,4,")])
def test_staying_aboard_needs_no_time_and_is_no_change(load, rides, timetables, block, rule):
    load(f"{block} A 8:00 B 8:30", f"{block} B 8:30 C 9:00", transfers=RULES + rule)
    assert rides("AC", max_changes=0) == ["08:00-09:00"]
    assert (rides("AB"), rides("BC")) == (["08:00-08:30"], ["08:30-09:00"])
    assert timetables.journeys(Query(PLACES["A"], PLACES["C"], Window.on(MONDAY))).journeys[0].legs[0].stays_aboard


@pytest.mark.parametrize("rule", ["B,B,,,t0,t1,5,", "B,B,rail,rail,,,3,"])
def test_a_rule_stands_above_the_block(load, rides, rule):
    load("block=b A 8:00 B 8:30", "block=b B 8:30 C 9:00", transfers=RULES + rule)
    assert rides("AC", max_changes=0) == []


def test_a_block_of_three_trips_lists_its_vehicle_once(load, rides):
    load("block=b A 8:00 B 8:30", "block=b B 8:31 C 9:00", "block=b C 9:00 D 9:30")
    assert (rides("AD"), rides("AC"), rides("BD")) == (["08:00-09:30"], ["08:00-09:00"], ["08:31-09:30"])


def test_a_block_holds_only_on_the_days_that_its_trips_share(load, rides):
    trips = "block=b A 8:00 B 8:30", "block=b service=mondays B 8:30 C 9:00"
    load(*trips, calendar_dates="service_id,date,exception_type\nmondays,20270614,2\nmondays,20270615,1")
    running = [day for day in range(7, 17) if rides("AC", date(2027, 6, day), max_changes=0)]
    assert running == [7, 15]


def test_one_stays_aboard_past_the_end_of_a_loop(load, rides):
    load("block=b A 8:00 B 8:10 C 8:20 A 8:30", "block=b A 8:30 B 8:40 C 8:50 A 9:00")
    assert rides("CB", max_changes=0) == ["08:20-08:40"]
    assert (rides("AB"), rides("BC")) == (["08:00-08:10", "08:30-08:40"], ["08:10-08:20", "08:40-08:50"])


def test_a_linked_trip_may_belong_to_the_next_service_day(load, rides):
    load("A 23:00 B 24:10", "service=mondays B 0:10 C 1:00", transfers=RULES + "B,B,,,t0,t1,4,")
    assert rides("AC", date(2027, 6, 6), both_ways=False, max_changes=0) == ["23:00-01:00"]
    assert rides("AC", MONDAY, both_ways=False, max_changes=0) == []


@pytest.mark.parametrize(
    ("rules", "onward"),
    [
        ("", "08:35-09:00"),
        ("B,B,rail,bus,,,3,", "09:00-10:00"),
        ("B,B,bus,rail,,,3,", "08:35-09:00"),
        ("B,B,,bus,,,3,", "09:00-10:00"),
        ("B,B,,,t0,t2,3,", "08:45-09:10"),
        ("B,B,rail,bus,,,2,600", "08:45-09:10"),
        ("B,B,,,t0,t1,1,", "08:30-08:50"),
        ("B,B,rail,bus,,,3,\nB,B,,,t0,t3,0,", "08:45-09:10"),
        ("B,B,,,,,3,\nB,B,rail,rail,,,2,60", "09:00-10:00"),
    ],
)
def test_the_most_specific_rule_for_a_change_holds(load, rides, rules, onward):
    buses = (f"route=bus B {times}" for times in ("8:30 C 8:50", "8:35 C 9:00", "8:45 C 9:10"))
    imported = load("A 8:00 B 8:30", *buses, "B 9:00 C 10:00", transfers=RULES + rules)
    assert rides("AC", both_ways=False) == [f"08:00-08:30 {onward}"]
    assert len(rides("BC")) == 4 and dict(imported.counts)["stations"] == 3


def test_a_time_that_is_no_timepoint_is_an_estimate(load, timetables):
    load("", stop_times=f"{CALLS},timepoint\nt0,1,A,8:00,8:00,1\nt0,2,B,8:30,8:30,0\nt0,3,C,9:00,9:00,")
    found = (timetables.journeys(Query(PLACES["A"], PLACES[end], Window.on(MONDAY))) for end in "BC")
    assert [it.journeys[0].estimated for it in found] == [True, False]


def test_nothing_runs_after_the_feeds_last_day_but_what_set_out_on_it(load, rides):
    load("A 8:00 B 9:00", "A 24:30 B 25:00", feed_info="feed_start_date,feed_end_date\n20270101,20270607")
    assert (rides("AB", TUESDAY), rides("AB", date(2027, 6, 9))) == (["00:30-01:00"], [])


def test_the_main_days_lie_within_the_feeds_own(load):
    about = load("A 8:00 B 9:00", feed_info="feed_start_date,feed_end_date\n20270201,20270607")
    assert tuple(about.main_days) == ("2027-02-01", "2027-06-07")


def test_now_is_an_instant(load, rides):
    load("A 8:00 B 9:00", "A 9:00 B 10:00")
    assert rides("AB", now=datetime.combine(MONDAY, time(12, 1), UTC)) == ["09:00-10:00"]
    assert len(rides("AB", now=datetime.combine(MONDAY, time(12, 0, 30), UTC))) == 2


@pytest.mark.parametrize(
    ("tables", "fault"),
    [
        ({"stop_times": SOUND + 't1,1,"",8:00,8:00\nt1,2,"",9:00,9:00'}, "stop_times.txt, line 4: stop_id"),
        ({"stop_times": SOUND + "t1,1,A,7:00,7:00\nt1,2,C,soon,\nt1,3,B,9:00,"}, "line 5: arrival_time 'soon'"),
        ({"stop_times": SOUND + "t1,1,A,7:00,7:00\nt1,1,B,9:00,9:00"}, "stop_sequence 1 twice"),
        ({"stop_times": SOUND + "lost,1,A,7:00,7:00"}, "trip_id 'lost'"),
        ({"stops": TABLES["stops"].replace("41.0,-75.0", ",")}, "stops.txt, line 4: stop_lat"),
        ({"routes": TABLES["routes"].replace("Coach,3", "Coach,")}, "routes.txt, line 3: route_type"),
        ({"frequencies": "trip_id,start_time,end_time,headway_secs\nt1,6:00,7:00,0"}, "headway_secs"),
    ],
)
def test_a_bad_trip_is_skipped_whole_and_counted(load, rides, tables, fault):
    imported = load("A 8:00 B 9:00", "route=bus A 7:00 C 8:00 B 9:00", **tables)
    assert dict(imported.skipped)["trips with a fault"] == 1 and fault in imported.first_fault
    assert rides("AB") == ["08:00-09:00"]


def test_a_bad_stop_that_no_trip_uses_is_counted(load):
    assert load("A 8:00 B 9:00", stops=TABLES["stops"] + "\n,Nameless,1,1").skipped == (("stops with a fault", 1),)


def test_a_feed_that_is_mostly_faults_is_refused(load):
    with pytest.raises(KnowledgeBaseError, match="stop_id 'Z'"):
        load("A 8:00 B 9:00", *["A 8:00 Z 9:00"] * 11)


@pytest.mark.parametrize(
    "calls",
    [
        "t0,4000000001,A,8:00,8:00\nt0,4000000002,B,9:00,9:00",
        "t0,1,A,8:00,8:00\nt0,2,,,,zone,8:00\nt0,3,B,9:00,9:00\nt1,1,,,,zone,8:00",
    ],
)
def test_large_sequences_and_on_demand_zones_leave_the_fixed_stops(load, rides, calls):
    load("", "", stop_times=f"{CALLS},location_id,start_pickup_drop_off_window\n{calls}")
    assert rides("AB") == ["08:00-09:00"]


def with_member(path, name):
    with zipfile.ZipFile(write_feed(path), "a") as feed:
        feed.writestr(name, "service_id,date,exception_type\ndaily,20270607,2")
    return path


@pytest.mark.parametrize("name", ["calendar_dates.csv", "Calendar_Dates.txt.txt"])
def test_a_table_saved_under_another_suffix_is_read(home, tmp_path, rides, name):
    import_gtfs(home, with_member(tmp_path / "feed.zip", name))
    assert (rides("AB"), rides("AB", TUESDAY)) == ([], ["08:00-09:00"])


def test_a_table_saved_as_a_spreadsheet_is_refused_by_name(home, tmp_path):
    with pytest.raises(KnowledgeBaseError, match=r"calendar_dates\.xlsx"):
        import_gtfs(home, with_member(tmp_path / "feed.zip", "calendar_dates.xlsx"))


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("Canal St", "Canal Street"),
        ("Canal Street", "Canal St."),
        ("W 4th Ave", "West Fourth Avenue"),
        ("Mill Rd Stn", "Mill Road Station"),
        *((f"Mill Cross {code}", "Mill Cross") for code in ("MLX", "(MX)", "[12]", "- 1234", "#7", "- Stop B", "B2")),
        ("Mill Cross MLX", "Mill Cross MLX"),
    ],
)
def test_a_station_is_found_however_its_name_is_shortened(load, timetables, name, asked):
    load("A 8:00 B 9:00", stops=TABLES["stops"].replace("Ashby", name))
    assert [it.name for it in timetables.stations_named([name_key(asked)])[name_key(asked)]] == [name]
