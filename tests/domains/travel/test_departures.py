"""Which departures are meant by "next" and "last"."""

from contextlib import closing
from datetime import date, datetime

import pytest

from assistant import Assistant
from domains.travel.phrases.stations import timetables_of
from kb.world.imports.gtfs import import_gtfs
from tests.domains.travel.trips import Traveller, legs
from tests.kb.world.imports.feeds import write_feed

TODAY = date(2027, 3, 10)
ASHBY, BRILL, CORBY = (f"station:valley:{code}" for code in "ABC")


@pytest.fixture(scope="module")
def departures(kb_path, tmp_path_factory):
    home = tmp_path_factory.mktemp("departures")
    trips = [f"A {hour}:05 B {hour}:45" for hour in (3, 5, 18, 22, 24, 26)] + ["route=bus A 6:00 C 6:30"]
    often = "trip_id,start_time,end_time,headway_secs\nt6,6:00:00,23:30:01,600"
    import_gtfs(home, write_feed(home / "valley.zip", trips, frequencies=often))
    with closing(Assistant(home=home, kb=kb_path)) as assistant:

        def found(now, to=BRILL, **slots):
            go = Traveller(assistant, datetime.fromisoformat(f"{TODAY}T{now}"))
            answer = go(*map(timetables_of(go.context).station, (ASHBY, to)), "transit", **slots)
            return [times[0][8:16] for times in legs(answer, "depart")]

        yield found


@pytest.mark.parametrize("slots", [{}, {"depart_date": TODAY}, {"depart_date": TODAY, "depart_time": (0, 19 * 60)}])
def test_nothing_that_has_gone_is_offered(departures, slots):
    assert departures("17:00", **slots)[0] == "10T18:05"


def test_nor_for_a_time_of_arrival(departures):
    assert departures("17:00", arrive_date=TODAY, arrive_time=(0, 20 * 60)) == ["10T18:05"]


@pytest.mark.parametrize("slots", [{}, {"depart_date": TODAY}])
def test_a_clock_in_another_zone_is_an_instant(departures, slots):
    assert departures("16:00-08:00", **slots)[0] == "10T22:05"


@pytest.mark.parametrize("slots", [{}, {"depart_date": TODAY}, {"depart_date": TODAY, "depart_time": (1200, 1439)}])
def test_the_last_is_that_of_the_service_day(departures, slots):
    assert departures("21:00", prefer="latest", **slots) == ["11T02:05", "11T00:05", "10T22:05"]


def test_the_last_of_a_service_known_by_its_headway(departures):
    assert departures("21:00", CORBY, prefer="latest") == ["10T23:30"]


def test_a_day_gone_by_can_be_looked_up(departures):
    assert departures("17:00", depart_date=date(2027, 3, 1))[0] == "01T00:05"


def test_a_return_after_the_feed_ends_says_so(kb_path, tmp_path):
    dates = "feed_start_date,feed_end_date\n20270101,20270331"
    import_gtfs(tmp_path, write_feed(tmp_path / "valley.zip", ["A 8:00 B 9:00", "B 10:00 A 11:00"], feed_info=dates))
    with closing(Assistant(home=tmp_path, kb=kb_path)) as assistant:
        said = "train from Ashby station to Brill station on 30 March, back 2 April"
        assert "expired on Wednesday 31 March" in assistant.conversation().say(said, datetime(2027, 3, 10)).text
