"""Distances from very many places, or to them, measured all at once. It loads NumPy, so import it only when needed."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from assistant import And, Best, Compare, Context, Join, Or, Set, conjunction, conjuncts, kinds_of
from domains.geography import facts as f
from domains.geography.extents import SEARCH_RADII_KM, SHORE_KM, TOUCHING, is_extended, is_placed, outline
from domains.geography.sets import are_points, cells_of, counts_ties_once, ids_of, places_in
from kb.world.globe import DIAGONAL_KM, Place
from kb.world.nearest import Array
from kb.world.numbered import Numbered
from kb.world.places import degrees_spanned
from kb.world.shapes import Shape, Shapes

MAX_OUTLINES = 500
SPARE = 500  # places that are measured at a first try, besides as many as are wanted
ROUGHNESS_KM = DIAGONAL_KM / 2 + SHORE_KM  # by which a distance from the nearest whole degrees may be out

Ids = NDArray[np.int64]


class Ruler:
    """Measures to the nearest of some places, the centres."""

    def __init__(self, centres: Set, context: Context) -> None:
        self._centres, self._context = centres, context
        self._extended: list[Place] = []
        shapes = []
        if are_points(centres):
            _, spots = self._positions(centres)
        else:
            places = {it: outline(it, context) for it in places_in(centres, context, MAX_OUTLINES)}
            self._extended = [it for it in places if is_extended(it)]
            shapes = list(filter(None, places.values()))
            spots = np.array([(it.lat, it.lon) for it in places if not places[it] and is_placed(it, context)])
        self._shape: Shape | None = None
        if shapes or len(spots):
            self._shape = shapes[0] if len(shapes) == 1 and not len(spots) else Shapes(shapes, spots)

    def within(self, km: float, points: Set, *, inclusive: bool) -> list[int] | None:
        """The ids of those that are so close. None where it is not known where the centres lie."""
        if self._shape is None:
            return None
        ids, positions = self._positions(self._in_reach(points, km))
        if self._extended:  # most are plainly within or beyond it, and need no closer look
            figures = self._shape.roughly_km_to(positions)
            doubtful = np.abs(figures - km) <= ROUGHNESS_KM
            figures[doubtful] = self._exact(positions[doubtful])
        else:
            figures = self._exact(positions)
        near: list[int] = ids[figures <= km if inclusive else figures < km].tolist()
        return near + self._touching(points) if km > 0 or (inclusive and km == 0) else near

    def leaders(self, best: Best, wanted: int) -> dict[int, float]:
        """The distances, by id, of some of its members, which are points. The first `wanted` places are among them."""
        if self._shape is None:
            return {}
        touching, sign, distinct = self._touching(best.members), -1 if best.highest else 1, counts_ties_once(best)
        for km in (*(() if best.highest else SEARCH_RADII_KM), np.inf):
            ids, positions = self._positions(self._in_reach(best.members, km))
            touches = np.isin(ids, touching)
            rough = sign * np.where(touches, 0, self._shape.roughly_km_to(positions))
            # A winner must do as well as the last of the winners among those that roughly look likeliest.
            tried = rough.argsort()[: wanted + SPARE]
            figures = sign * np.where(touches[tried], 0, self._exact(positions[tried]))
            close = rough <= min(_last_wanted(figures, wanted, distinct=distinct), km) + ROUGHNESS_KM
            ids, figures = ids[close], sign * np.where(touches[close], 0, self._exact(positions[close]))
            if (last := _last_wanted(figures, wanted, distinct=distinct)) <= km:
                break
        found = dict(zip(ids[figures <= last].tolist(), np.abs(figures[figures <= last]).tolist(), strict=True))
        return found if best.highest else found | dict.fromkeys(touching, 0.0)

    def km_to(self, places: Sequence[Place]) -> list[float | None]:
        """Between nearest points, and nothing for what touches a centre. None where it is not known."""
        if self._shape is None:
            return [None] * len(places)
        among = Numbered.of([it.id for it in places], frozenset(it.kind for it in places))
        touching = set(self._touching(among, None if are_points(among) else self._centres))
        apart = [it for it in places if it.id not in touching]
        shapes = {it: shape for it in apart if (shape := outline(it, self._context))}
        spots = [it for it in apart if it not in shapes and is_placed(it, self._context)]
        km = dict(zip(spots, self._exact(np.array([(it.lat, it.lon) for it in spots])).tolist(), strict=True))
        km.update(zip(shapes, self._shape.km_to_shapes(list(shapes.values())).round(1).tolist(), strict=True))
        return [0.0 if it.id in touching else km.get(it) for it in places]

    def _exact(self, positions: Array) -> Array:
        assert self._shape
        km = self._shape.km_to_points(positions)
        return km.round(1) if self._extended else km

    def _touching(self, members: Set, centres: Set | None = None) -> list[int]:
        """Outlines are rough, so a town on a shore or a border may seem to be a little way off."""
        if not (centres or self._extended):
            return []
        centres = centres or Or(frozenset(self._extended))
        theirs, ours = kinds_of(centres), kinds_of(members) or f.PLACES
        joins = [Join(it, centres) for it in TOUCHING if ours & it.subjects(theirs)]
        return [number for join in joins for number in ids_of(And(conjuncts(members) | {join}), self._context)]

    def _in_reach(self, points: Set, km: float) -> Set:
        """Those in a box round the centres."""
        assert self._shape
        return conjunction(conjuncts(points) | frozenset(_box(self._shape, km) if km < np.inf else ()))

    def _positions(self, points: Set) -> tuple[Ids, Array]:
        def fetched() -> tuple[Ids, Array]:
            rows = cells_of(points, ("id", "lat", "lon"), self._context)
            cells = np.fromiter(chain.from_iterable(rows), float).reshape(-1, 3)
            cells = cells[~np.isnan(cells[:, 1])]
            return cells[:, 0].astype(np.int64), cells[:, 1:]

        return self._context.evaluator.kept((Ruler, "positions", points), fetched)


def _last_wanted(figures: Array, wanted: int, *, distinct: bool) -> float:
    """The figure in that place from the lowest, or infinity where there are too few."""
    figures = np.unique(figures) if distinct else figures
    return float(np.partition(figures, wanted - 1)[wanted - 1]) if wanted <= len(figures) else np.inf


def _box(shape: Shape, km: float) -> Iterator[Compare]:
    (south, west), (north, east) = shape.box
    up, along = degrees_spanned(max(-south, north), max(km, 0) + SHORE_KM)
    yield from (Compare(f.LATITUDE, ">=", south - up), Compare(f.LATITUDE, "<=", north + up))
    if max(-west, east) + along < 180:
        yield from (Compare(f.LONGITUDE, ">=", west - along), Compare(f.LONGITUDE, "<=", east + along))
