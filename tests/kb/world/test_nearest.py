import random

import numpy as np
import pytest

from kb.world.globe import great_circle_km
from kb.world.nearest import directions, nearest_km


@pytest.mark.parametrize("count", [1, 30, 400])
@pytest.mark.parametrize("box", [(-90, 90, -180, 180), (48, 50, 1, 3), (86, 90, -180, 180), (-20, -15, 177, 183)])
def test_the_nearest_point_is_the_one_that_measuring_to_each_finds(box, count, monkeypatch):
    monkeypatch.setattr("kb.world.nearest.FEW_PAIRS", 20)
    chance = random.Random(count)

    def point(south, north, west, east):
        return chance.uniform(south, north), (chance.uniform(west, east) + 180) % 360 - 180

    points = [point(*box) for _ in range(count)]
    elsewhere = [point(*area) for area in (box, (-90, 90, -180, 180)) for _ in range(40)]
    places = [points[0], (90, 0), (-90, 180), (0, -180), *elsewhere]
    expected = pytest.approx([min(great_circle_km(*place, *it) for it in points) for place in places], abs=1e-3)
    assert nearest_km(directions(np.array(places)), directions(np.array(points))).tolist() == expected
