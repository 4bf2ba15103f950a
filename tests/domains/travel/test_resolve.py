"""From the slots that a message filled to whole trips. Today is Wednesday 10 March 2027, at 10:00."""

from datetime import date

import pytest
from msgspec.structs import replace

from assistant import LONG_SHOT, MISFIT, Hours, Offset, Settings, Weekday
from assistant.domain import Topic
from assistant.english.annotators.days import CalendarDay, Week
from assistant.english.annotators.times import Clock
from domains.travel import DOMAIN
from domains.travel.edits import UnknownPlace
from domains.travel.request import Companions, OneOf, Request
from domains.travel.resolution.resolve import resolve
from domains.travel.resolution.roles import AS_LAST_TIME
from domains.travel.trip import Trip
from tests.domains.travel.trips import FRIDAY, Traveller

MONDAYS, FRIDAYS = Weekday(0), Weekday(4)


@pytest.fixture(scope="module")
def traveller(assistant):
    return Traveller(assistant)


@pytest.fixture(scope="module")
def places(traveller):
    return [traveller[name] for name in ("Boston", "Denver", "Reno")]


@pytest.fixture
def readings(traveller):
    def read(*parts, after=None, corrects=False, **context):
        context = ({"topics": (Topic(DOMAIN, after),)} if after else {}) | context
        request = Request(tuple(frozenset(part.items()) for part in parts), corrects=corrects)
        return list(resolve(request, replace(traveller.context, **context)))

    return read


@pytest.fixture
def trip(readings):
    def only_reading(*parts, **options):
        [reading] = [
            each for each in readings(*parts, **options) if {LONG_SHOT, AS_LAST_TIME}.isdisjoint(each.features)
        ]
        return reading.meaning

    return only_reading


@pytest.fixture
def booked(places):
    return Trip(mode="air", origin=places[0], destination=places[1], depart_date=FRIDAY, cabin="first")


def at(hour, zone=None):
    return Hours("at", Clock(hour * 60, True), zone=zone)


def test_a_return_counts_from_the_departure_and_makes_a_round_trip(trip):
    found = trip({"depart_date": CalendarDay(20, 4), "return_date": FRIDAYS})
    assert found == Trip(depart_date=date(2027, 4, 20), return_date=date(2027, 4, 23), round_trip=True)


def test_a_stay_gives_the_return_once_the_departure_is_known(trip, places):
    undated = trip({"destination": places[0], "stay": (5, 0)})
    assert trip({"depart_date": FRIDAYS}, after=undated).return_date == date(2027, 3, 17)


def test_a_return_weekday_follows_a_later_departure(trip, booked):
    first = trip({"return_date": MONDAYS}, after=booked)
    assert trip({"depart_date": CalendarDay(20)}, after=first).return_date == date(2027, 3, 22)


def test_one_way_drops_the_return(trip, booked):
    first = trip({"return_date": MONDAYS}, after=booked)
    assert trip({"round_trip": False}, after=first) == replace(booked, round_trip=False)


def test_a_span_has_a_last_day_until_one_day_is_picked(trip):
    span = trip({"depart_date": Week(1)})
    assert span == Trip(depart_date=date(2027, 3, 15), depart_by=date(2027, 3, 21))
    assert trip({"depart_date": FRIDAYS}, after=span, unfinished="travel") == Trip(depart_date=FRIDAY)


def test_doubtful_days_and_hours_each_give_a_reading(readings):
    found = readings({"depart_date": Weekday(4, "next"), "depart_time": Hours("at", Clock(300, False))})
    assert {(trip.depart_date.day, trip.depart_time[0]) for trip, _ in found} == {
        (day, minutes) for day in (12, 19) for minutes in (300, 1020)
    }


@pytest.mark.parametrize(
    ("said", "slot", "message"),
    [
        ({"depart_date": Offset(-1)}, "depart_date", "in the past"),
        ({"depart_date": CalendarDay(31, 4)}, "depart_date", "April has no 31st"),
        ({"depart_date": CalendarDay(20, 3), "return_date": CalendarDay(15, 3)}, "return_date", "before you leave"),
        ({"destination": UnknownPlace("Narnia")}, "destination", "a place called Narnia"),
    ],
)
def test_what_cannot_be_is_a_problem_and_fills_no_slot(trip, said, slot, message):
    found = trip(said)
    assert found.problem.slot == slot and message in found.problem.message
    assert getattr(found, slot) is None


def test_an_hour_that_has_passed_today_is_a_problem(trip):
    assert trip({"depart_date": Offset(0), "depart_time": at(9)}).problem.slot == "depart_time"
    assert trip({"depart_date": Offset(0), "depart_time": at(11)}).problem is None


def test_a_bad_correction_keeps_the_old_value(trip, booked):
    for said in ({"depart_date": CalendarDay(30, 2)}, {"destination": booked.origin}):
        found = trip(said, after=booked, corrects=True)
        assert found.problem and replace(found, problem=None) == booked


@pytest.mark.parametrize(("day", "hour"), [(12, 10), (15, 11)])
def test_a_time_in_another_zone_is_converted_by_the_offsets_of_its_day(trip, places, day, hour):
    before_the_origin = trip({"depart_date": CalendarDay(day), "depart_time": at(15, "UTC")})
    assert trip({"origin": places[0]}, after=before_the_origin).depart_time == (hour * 60, hour * 60)


def test_a_follow_up_changes_only_what_it_says(trip, booked, places):
    assert trip({"passengers": Companions(2)}, after=booked) == replace(booked, passengers=3)
    assert trip({"destination": places[2]}, after=booked) == replace(booked, destination=places[2])
    assert trip({"shift": (1, 0)}, after=booked) == replace(booked, depart_date=date(2027, 3, 13))
    assert trip({"reverse": True}, after=booked) == replace(booked, origin=places[1], destination=places[0])


def test_a_new_trip_inherits_nothing(trip, booked, places):
    for said in ({"origin": places[2], "destination": places[0]}, {"mode": "car", "destination": places[2]}):
        assert trip(said, after=booked) == Trip(**said)


def test_each_onward_part_starts_where_and_when_the_last_ended(trip, places):
    boston, denver, reno = places
    found = trip(
        {"origin": boston, "destination": denver, "depart_date": CalendarDay(20, 4)},
        {"destination": reno, "depart_date": FRIDAYS, "return_date": MONDAYS},
    )
    assert found.onward == (Trip(origin=denver, destination=reno, depart_date=date(2027, 4, 23)),)
    assert (found.return_from, found.return_date) == (reno, date(2027, 4, 26))


def test_alternatives_last_until_their_slot_is_filled_again(trip, places):
    either = trip({"origin": OneOf(tuple(places[:2]))})
    assert (either.origin, either.alternatives) == (places[0], (("origin", (places[1],)),))
    assert trip({"origin": places[2]}, after=either) == Trip(origin=places[2])


def test_home_is_the_origin_unless_it_is_the_destination(trip, places):
    settings = Settings(places={"home": places[0].key})
    assert trip({"destination": places[1]}, settings=settings).origin == places[0]
    assert trip({"destination": places[0]}, settings=settings).origin is None


def test_an_airline_means_flying_and_is_not_both_wanted_and_avoided(trip, traveller):
    delta = (traveller["airline:DL"],)
    assert trip({"avoid_airlines": delta}, after=trip({"airlines": delta})) == Trip(mode="air", avoid_airlines=delta)


def test_distant_ends_count_against_a_drive_but_not_a_flight(readings, places):
    def is_far(mode):
        [(_, features)] = readings({"mode": mode, "origin": places[0], "destination": places[1]})
        return any(feature[0] == MISFIT for feature in features)

    assert is_far("car") and not is_far("air")
