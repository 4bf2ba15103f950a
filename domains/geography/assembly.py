"""Geography's part in the phrase bag: its own inquiries, wherever the reader calls for one."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from assistant import Pieces, Set, Thing, fits
from domains.geography import facts as f
from domains.geography.airports import MainAirport
from domains.geography.alike import NATIONAL, alike
from domains.geography.coasts import by_the_sea, shore
from domains.geography.compass import POINTS, beside, direction
from domains.geography.electricity import Adapter
from domains.geography.extents import NEARBY_KM, SHORE_KM

LIKELY_ENOUGH = 0.05  # the chance that the reader gives a tag
MOST_PLACES = 4


def inquiries_about(owners: Sequence[Set], pieces: Pieces) -> Iterator[Any]:
    def wants(tag: str) -> bool:
        return pieces.chance(tag) > LIKELY_ENOUGH

    places = [each for each in owners if isinstance(each, Thing) and fits(each, f.PLACES)][:MOST_PLACES]
    for place in places:
        if wants("by_the_sea"):
            km = NEARBY_KM if pieces.says(("near", "close")) else SHORE_KM
            yield by_the_sea(place, None if pieces.says(("far", "distance")) else km)
        if wants("shore"):
            yield from (shore(place, sea) for sea in (None, *(it for it in places if it.kind in f.WATERS)))
        if wants("main_airport") and fits(place, f.IN_A_COUNTRY):
            yield MainAirport(place)
        if wants("neighbours_to"):
            yield from (beside(None, point, place) for point in POINTS if pieces.says((point, f"{point}ern")))
    for one, other in permutations(places, 2):
        if wants("alike"):
            yield from (alike(key, one, other) for key in NATIONAL if wants(key.name))
        if wants("direction"):
            yield direction(one, other)
        if wants("adapter"):
            yield Adapter(one, other)
