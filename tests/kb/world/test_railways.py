from itertools import pairwise

import pytest

from kb.world.build import tables
from kb.world.globe import km_between
from kb.world.railways import Railways, minutes_of
from kb.world.store import KnowledgeBase


@pytest.fixture(scope="module")
def kb(kb_path):
    return KnowledgeBase(kb_path)


@pytest.fixture(scope="module")
def towns(kb):
    return {row["name"]: kb.things([f"geonames:{row['geonames']}"])[0] for row in tables.read("railways/towns")}


@pytest.fixture(scope="module")
def journey(kb, towns):
    railways = Railways(kb)
    return lambda start, end, *changes: railways.journey(towns[start], towns[end], *changes)


def test_every_link_joins_known_towns_at_a_train_speed(towns):
    for row in tables.read("railways/lines"):
        cells = tables.items(row["stops"])
        for (start, end), minutes in zip(pairwise(cells[::2]), cells[1::2], strict=True):
            assert 15 < km_between(towns[start], towns[end]) / int(minutes) * 60 < 290, (start, end)


@pytest.mark.parametrize(("start", "end"), [("London", "Paris"), ("Leeds", "Nice"), ("Kyoto", "Sendai")])
def test_a_journey_is_unbroken_and_the_same_both_ways(journey, towns, start, end):
    rides = journey(start, end)
    assert [ride.stops[0] for ride in rides] + [towns[end]] == [towns[start]] + [ride.stops[-1] for ride in rides]
    assert minutes_of(rides) == minutes_of(journey(end, start))


def test_a_change_takes_time_and_can_be_limited(journey):
    rides = journey("London", "Lyon")
    assert minutes_of(rides) >= sum(ride.minutes for ride in rides) + 25
    assert journey("London", "Lyon", 0) is None


@pytest.mark.parametrize(("start", "end"), [("London", "Dublin"), ("Lisbon", "Madrid"), ("Cambridge", "Norwich")])
def test_no_journey_across_a_gap_or_the_long_way_round(journey, start, end):
    assert journey(start, end) is None
