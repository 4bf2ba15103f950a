import numpy as np
import pytest

from kb.world.globe import DIAGONAL_KM, great_circle_km
from kb.world.shapes import Shape, Shapes, shape_of


def square(south, west, size):
    north, east = south + size, west + size
    return [(south, west), (north, west), (north, east), (south, east), (south, west)]


def test_a_point_is_as_far_as_the_nearest_edge_and_no_distance_inside():
    island = Shape([square(0, 0, 4), square(1, 1, 2)], is_area=True)  # with a lake in it
    on_land, at_sea, in_the_lake = island.km_to_points([(0.5, 0.5), (2, 6), (2, 1.5)])
    assert on_land == 0
    assert at_sea == pytest.approx(great_circle_km(2, 4, 2, 6), abs=1)
    assert in_the_lake == pytest.approx(great_circle_km(2, 1, 2, 1.5), abs=1)


def test_shapes_are_measured_across_the_180th_meridian():
    west, east = Shape([square(0, 178, 1)], is_area=True), Shape([square(0, -179, 1)], is_area=True)
    assert west.km_to(east) == pytest.approx(great_circle_km(1, 179, 1, -179), abs=1)


def test_an_enclave_is_no_distance_from_what_surrounds_it():
    assert Shape([square(0, 0, 9)], is_area=True).km_to(Shape([square(4, 4, 1)], is_area=True)) == 0


def test_a_side_of_a_river_goes_by_the_stretch_that_is_level():
    slanting = Shape([[(0, 0), (10, 10)]], is_area=False)
    east, west = slanting.degrees_beyond([(1, 3), (9, 7)], axis=1)
    assert west < 0 < east


def test_an_overseas_region_is_not_in_its_countrys_outline():
    paris, cayenne = (48.86, 2.35), (4.93, -52.33)
    near, far = shape_of("iso:FR").km_to_points([paris, cayenne])
    assert near == 0
    assert far > 6000


def test_several_shapes_are_as_near_as_the_nearest_of_them():
    parts = [Shape([square(0, 0, 4)], is_area=True), Shape([square(2, 2, 4)], is_area=True), shape_of("river:nile")]
    points = [(3, 3), (5, 1), (20, 40), (-30, 100), (59, 10)]
    each = [part.km_to_points(points) for part in (*parts, Shape([[(60, 10)]], is_area=False))]
    assert Shapes(parts, np.array([(60, 10)])).km_to_points(points) == pytest.approx(np.min(each, axis=0))


def test_many_shapes_are_as_far_as_each_alone():
    france = shape_of("iso:FR")
    others = [
        *map(shape_of, ("iso:PT", "iso:PL", "river:loire", "river:po")),
        Shape([square(0, -40, 70)], is_area=True),
    ]
    assert france.km_to_shapes(others) == pytest.approx([france.km_to(other) for other in others], abs=1)


@pytest.mark.parametrize("key", ["iso:RU", "iso:FJ", "iso:CL", "iso:IS", "river:nile"])
def test_what_is_out_of_reach_is_never_put_farther_than_it_is(key):
    shape = shape_of(key)
    for other in (*map(shape_of, ("iso:US-AK", "iso:NZ", "iso:NO", "iso:SD")), (-16.0, -179.0), (85.0, 100.0)):
        true = shape.km_from(other, reach=20_000)
        assert shape.km_from(other, reach=0) <= true + 1
        assert shape.km_from(other, reach=true) == true


def test_rough_distances_are_true_to_half_a_diagonal():
    points = np.array([(lat * 0.37, lon * 0.53) for lat in range(-240, 240, 7) for lon in range(-339, 339, 11)])
    shape = shape_of("iso:BR")
    assert shape.roughly_km_to(points) == pytest.approx(shape.km_to_points(points), abs=DIAGONAL_KM / 2)
