import random
from itertools import pairwise

import pytest

from kb.errors import KnowledgeBaseError
from kb.world.globe import great_circle_km
from kb.world.roads import Roads
from kb.world.roads.extract.graph import Edge, Graph, seconds_from
from kb.world.roads.extract.hierarchy import write_hierarchy
from kb.world.roads.network import NETWORK_FILE, Network

BOSTON, NEW_YORK, CHICAGO = (42.358, -71.060), (40.714, -74.006), (41.850, -87.650)
MILWAUKEE, GRAND_RAPIDS, CAMBRIDGE = (43.039, -87.906), (42.963, -85.668), (42.375, -71.106)
LONDON, PARIS, DUBLIN, ROME = (51.509, -0.126), (48.853, 2.349), (53.333, -6.249), (41.892, 12.511)


@pytest.fixture(scope="module")
def roads():
    return Roads()


def test_a_route_runs_from_end_to_end_and_is_the_same_both_ways(roads):
    route = roads.route(NEW_YORK, CHICAGO)
    assert route.km == pytest.approx(1271, rel=0.1) and route.minutes == pytest.approx(730, rel=0.15)
    assert (route.points[0][:2], route.points[-1][:2], route.short_hop) == (NEW_YORK, CHICAGO, False)
    for before, after in pairwise(route.points):
        assert before.km <= after.km + 1e-9 and before.minutes <= after.minutes + 1e-9
        assert great_circle_km(*before[:2], *after[:2]) < 35
    assert roads.route(CHICAGO, NEW_YORK).minutes == pytest.approx(route.minutes)


def test_the_road_goes_round_a_lake_and_past_towns(roads):
    route = roads.route(MILWAUKEE, GRAND_RAPIDS)
    chicago, boston = (route.passing(place, within_km=15) for place in (CHICAGO, BOSTON))
    assert route.km > 2 * great_circle_km(*MILWAUKEE, *GRAND_RAPIDS)
    assert 120 < chicago.km < 180 and boston is None
    assert route.halfway().minutes == pytest.approx(route.minutes / 2) and route.halfway().lat < 42


@pytest.mark.parametrize(
    ("start", "end", "crossings"),
    [
        (DUBLIN, PARIS, [("Holyhead-Dublin ferry", "ferry"), ("Channel Tunnel", "shuttle")]),
        (ROME, (38.116, 13.361), [("Strait of Messina ferry", "ferry")]),
        ((55.676, 12.566), (55.606, 13.001), [("Øresund Bridge", "bridge")]),
        (BOSTON, (41.283, -70.099), [("Hyannis-Nantucket ferry", "ferry")]),
        (ROME, (45.437, 12.333), [("Ponte della Libertà", "bridge")]),
        (BOSTON, NEW_YORK, []),
    ],
)
def test_crossings_are_named_in_order(roads, start, end, crossings):
    assert [crossing[:2] for crossing in roads.route(start, end).crossings] == crossings


@pytest.mark.parametrize(
    ("start", "end"),
    [
        pytest.param(NEW_YORK, LONDON, id="Atlantic"),
        pytest.param((8.994, -79.520), (4.610, -74.082), id="Darien Gap"),
        pytest.param((61.218, -149.900), (55.752, 37.616), id="Bering Strait"),
        pytest.param((34.052, -118.244), (33.343, -118.328), id="Catalina"),
        pytest.param((40.626, 14.376), (40.551, 14.243), id="Capri"),
        pytest.param((21.307, -157.858), (19.730, -155.091), id="between Hawaiian islands"),
        pytest.param((-12.043, -77.028), (-3.748, -73.247), id="Iquitos"),
        pytest.param((37.566, 126.978), (39.034, 125.754), id="closed border"),
        pytest.param(BOSTON, (40.0, -60.0), id="open sea"),
        pytest.param((90.0, 180.0), (-90.0, -180.0), id="poles"),
    ],
)
def test_where_no_road_goes(roads, start, end):
    assert roads.route(start, end) is None
    assert roads.minutes_to(start, [end]) == [None]


def test_a_short_hop_is_an_estimate(roads):
    route = roads.route(BOSTON, CAMBRIDGE)
    assert route.short_hop and 4 < route.km < 7 and 8 < route.minutes < 20
    assert roads.route(BOSTON, BOSTON).halfway().km == 0


def test_minutes_to_many_places_agree_with_their_routes(roads):
    chance = random.Random(0)
    places = [(chance.uniform(41, 44), chance.uniform(-74, -70)) for _ in range(80)] + [CAMBRIDGE, PARIS]
    routes = [roads.route(BOSTON, place) for place in places]
    expected = [route.minutes if route and route.minutes <= 120 else None for route in routes]
    assert roads.minutes_to(BOSTON, places, 120) == pytest.approx(expected)
    assert 10 < expected.count(None) < 70


def test_the_hierarchy_keeps_the_quickest_times(tmp_path):
    chance, graph = random.Random(1), Graph()
    nodes = [graph.add_node((38 + row / 5, -100 + column / 5), 1) for row in range(8) for column in range(8)]
    for node in nodes:
        for other in (node + 1 if node % 8 < 7 else 64, node + 8):
            if other < 64:
                graph.join(node, other, Edge(chance.randrange(600, 1800), 20))
    quickest = seconds_from(graph.edges, 0, limit=1e9, effort=64)
    write_hierarchy(graph, Network(NETWORK_FILE).land, tmp_path / "grid.bin")
    grid = Roads(tmp_path / "grid.bin")
    extras = [grid.route(graph.points[0], graph.points[node]).minutes - quickest[node] / 60 for node in nodes[1:]]
    assert max(extras) - min(extras) < 0.01  # the same few minutes to get on and off the highway


@pytest.mark.parametrize("kept", [0, 1000, 100_000, -1])
def test_a_damaged_network_is_reported(tmp_path, kept):
    (tmp_path / "cut.bin").write_bytes(NETWORK_FILE.read_bytes()[:kept])
    with pytest.raises(KnowledgeBaseError, match=r"cut\.bin"):
        Roads(tmp_path / "cut.bin").route(BOSTON, NEW_YORK)


@pytest.mark.parametrize(
    ("start", "end", "km"),
    [
        ((39.739, -104.985), (40.761, -111.891), 837),  # Denver to Salt Lake City
        ((-12.043, -77.028), (-13.523, -71.967), 1100),  # Lima to Cusco
        ((4.610, -74.082), (6.245, -75.572), 415),  # Bogotá to Medellín
    ],
)
def test_roads_wind_in_the_mountains(roads, start, end, km):
    assert roads.route(start, end).km == pytest.approx(km, rel=0.1)


def test_a_route_names_its_main_highways_in_order(roads):
    seattle, boise = (47.606, -122.332), (43.614, -116.203)
    assert list(roads.route(seattle, boise).highways()) == ["I-90", "I-82", "I-84"]
    assert list(roads.route(boise, seattle).highways()) == ["I-84", "I-82", "I-90"]
    assert not roads.route(BOSTON, CAMBRIDGE).highways()
