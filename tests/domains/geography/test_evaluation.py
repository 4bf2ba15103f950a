"""What is worked out for many places at once is what measuring or reading each of them gives."""

from contextlib import closing

import numpy as np
import pytest

from kb.world.globe import great_circle_km
from kb.world.shapes import shape_of
from kb.world.store import KnowledgeBase

CITIES = "SELECT name, lat, lon FROM things WHERE kind = 'city' AND country = (SELECT id FROM things WHERE key = :key)"
AIRPORTS = "SELECT lat, lon FROM things JOIN tags ON thing = id WHERE tag = 'scheduled' AND lat BETWEEN 30 AND 50"


@pytest.fixture(scope="module")
def rows(kb_path):
    with closing(KnowledgeBase(kb_path)) as kb:
        yield lambda sql, **values: kb.store.run(sql, values)


@pytest.fixture
def values(say):
    return lambda question: [
        it.get("name") or it.get("number", it.get("boolean")) for it in say(question, never_ask=True).values
    ]


def km_to_outlines(cities, *keys):
    return np.min([shape_of(key).km_to_points([city[1:] for city in cities]) for key in keys], axis=0).round(1)


def test_towns_are_counted_on_either_side_of_a_distance_from_an_outline(rows, values):
    km = km_to_outlines(rows(CITIES, key="iso:FR"), "iso:DE")
    assert values("how many cities in france are within 200 km of germany") == [sum(km <= 200)]
    assert values("how many cities in france are more than 200 km from germany") == [sum(km > 200)]


def test_towns_near_both_of_two_countries_and_near_either(rows, values):
    cities = rows(CITIES, key="iso:FR")
    one, other = (km_to_outlines(cities, key) <= 150 for key in ("iso:DE", "iso:BE"))
    assert values("how many cities in france are within 150 km of both germany and belgium") == [sum(one & other)]
    assert values("how many cities in france are within 150 km of germany or belgium") == [sum(one | other)]


def test_towns_are_ranked_by_their_distance_from_an_outline(rows, values):
    cities = rows(CITIES, key="iso:ES")
    nearest_first = [cities[at][0] for at in km_to_outlines(cities, "river:rhine").argsort()]
    assert values("which city in spain is closest to the rhine") == nearest_first[:1]
    assert values("what are the 3 farthest cities in spain from the rhine") == nearest_first[:-4:-1]
    assert values("what is the second farthest city in spain from the rhine") == [nearest_first[-2]]


def test_towns_are_measured_from_the_nearest_airport(rows, values):
    airports = [(lat, lon) for lat, lon in rows(AIRPORTS) if 15 < lon < 25]
    km = {city: min(great_circle_km(*city[1:], *it) for it in airports) for city in rows(CITIES, key="iso:AL")}
    assert values("how many cities in albania are within 40 km of an airport") == [sum(it <= 40 for it in km.values())]
    assert values("which city in albania is farthest from an airport") == [max(km, key=km.get)[0]]


def test_each_group_has_the_count_that_it_has_alone(say, values):
    each = say("how many cities in each country are within 40 km of an airport", never_ask=True)
    [alone] = values("how many cities in albania are within 40 km of an airport")
    assert f"Albania: {alone};" in each.text


def test_the_longest_name_is_counted_in_letters(rows, values):
    letters = {name: sum(map(str.isalpha, name)) for name, _, _ in rows(CITIES, key="iso:PT")}
    most = max(letters.values())
    assert set(values("which city in portugal has the longest name")) == {it for it in letters if letters[it] == most}


def test_a_town_on_a_shore_is_near_its_sea(values):
    assert "Alexandria" in values("what are the 5 largest cities within 20 km of the mediterranean")


def test_the_sea_takes_in_the_oceans(values):
    assert values("is lisbon within 30 km of a sea") == values("is lisbon within 30 km of an ocean") == [True]


def test_the_far_east_of_a_continent_may_lie_past_the_date_line(say):
    [west], [east] = (say(f"{end}ernmost city in asia", never_ask=True).values for end in ("west", "east"))
    assert 20 < west["lon"] < 30 and east["lon"] < -170
