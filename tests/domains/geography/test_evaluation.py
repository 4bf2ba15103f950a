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


def test_towns_far_from_both_of_two_countries_or_nearer_to_one(rows, values):
    cities = rows(CITIES, key="iso:FR")
    spain, italy = (km_to_outlines(cities, key) for key in ("iso:ES", "iso:IT"))
    far = sum((spain > 100) & (italy > 100))
    assert values("how many cities in france are more than 100 km from both spain and italy") == [far]
    assert values("how many cities in france are closer to spain than to italy") == [sum(spain < italy)]


def test_a_town_is_not_among_those_that_are_not_near_it(values):
    far = values("which capitals in europe are not within 500 km of paris")
    assert "Berlin" in far and "Paris" not in far


@pytest.mark.parametrize("place", [11, 500, 8000])
def test_far_down_a_ranking_those_that_tie_take_a_place_each(rows, values, place):
    people = "SELECT value FROM measures WHERE thing = id AND measure = 'population'"
    cities = rows(CITIES.replace("lat, lon", f"({people}) AS people") + " ORDER BY people DESC", key="iso:FR")
    tied = {name for name, figure in cities if figure == cities[place - 1][1]}
    assert set(values(f"the {place}th largest city in france")) == tied


def test_far_down_a_ranking_by_distance_too(rows, values):
    cities = rows(CITIES, key="iso:FR")
    km = km_to_outlines(cities, "iso:IT")
    tied = {city[0] for city, off in zip(cities, km, strict=True) if off == np.sort(km)[-700]}
    assert set(values("what is the 700th farthest city in france from italy")) == tied


@pytest.mark.parametrize("noun", ["capital", "volcano", "airport"])
def test_the_nearest_to_another_of_its_kind_is_declined(say, noun):
    assert "from one another" in say(f"which {noun} is closest to another {noun}").text
