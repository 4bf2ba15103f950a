"""The distance to the nearest of many points, without measuring to each of them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from kb.world.globe import EARTH_RADIUS_KM

Array = NDArray[np.float64]
Choice = Callable[[Array, Array], NDArray[np.intp]]  # for each of some points, the nearest of the others
Narrowing = Callable[[Array, Array], NDArray[np.bool_]]  # which of the others could be nearest to any of them

FEW_PAIRS = 100_000  # which are measured sooner than they are narrowed down


def nearest_of(points: Array, others: Array, choose: Choice, narrow: Narrowing) -> NDArray[np.intp]:
    """For many points at once, which of the others is nearest. Each half of them keeps the others that could be.

    The arrays have a row for each coordinate.
    """
    found = np.empty(points.shape[1], dtype=np.intp)
    waiting = [(np.arange(len(found)), points, np.arange(others.shape[1]), others)]
    while waiting:
        mine, group, theirs, rivals = waiting.pop()
        if len(mine) * len(theirs) > FEW_PAIRS:
            kept = narrow(group, rivals).nonzero()[0]
            theirs, rivals = theirs[kept], rivals.take(kept, axis=1)
        if len(mine) < 2 or len(mine) * len(theirs) <= FEW_PAIRS:
            found[mine] = theirs[choose(group, rivals)]
            continue
        half = len(mine) // 2
        order = group[np.ptp(group, axis=1).argmax()].argpartition(half)
        waiting += ((mine[part], group.take(part, axis=1), theirs, rivals) for part in (order[:half], order[half:]))
    return found


def nearest_km(points: Array, others: Array) -> Array:
    """From each of the points to the nearest of the others. Both are `directions`."""
    nearest = nearest_of(points, others, lambda group, rivals: (group.T @ rivals).argmax(axis=1), _may_be_nearest)
    chords = np.linalg.norm(points - others.take(nearest, axis=1), axis=0)
    km: Array = 2 * EARTH_RADIUS_KM * np.arcsin((chords / 2).clip(max=1))
    return km


def _may_be_nearest(group: Array, rivals: Array) -> NDArray[np.bool_]:
    """Those that at some corner of the group's box are as near as the one that is nearest to its middle."""
    low, high = group.min(axis=1), group.max(axis=1)
    closeness = (low + high) @ rivals
    best = closeness.argmax()
    matches: NDArray[np.bool_] = (high - low) @ np.abs(rivals - rivals[:, best, None]) >= closeness[best] - closeness
    return matches


def directions(points: Array) -> Array:
    """From the earth's centre to latitudes and longitudes, as a row for each of three axes."""
    lat, lon = np.radians(points).T
    across = np.cos(lat)
    return np.array([across * np.cos(lon), across * np.sin(lon), np.sin(lat)])
