"""Lets a station of an imported timetable be named as a place."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from assistant import Annotator, Context, Feature, Span, Token
from kb.query.spelling import name_key
from kb.world.globe import Place, km_between, places_among
from kb.world.imports.folder import TIMETABLE, import_files
from kb.world.places import OtherNames, is_area

if TYPE_CHECKING:
    from kb.world.timetables import Timetables

MAX_WORDS = 9
MAX_STATIONS = 16  # of one name


def _open_timetables(context: Context) -> "Timetables":
    from kb.world.timetables import Timetables

    return Timetables(context.home, OtherNames(context.kb))


def timetables_of(context: Context) -> "Timetables | None":
    """None where nothing is imported, so that the timetables' code is then never loaded."""
    return context.resource(_open_timetables) if import_files(context.home, TIMETABLE) else None


def _stations(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    if (timetables := timetables_of(context)) is None:
        return
    said = [token.word for token in tokens]
    keys = {
        (start, end): name_key(" ".join(said[start:end]).replace(" 's", "s"))
        for start in range(len(said))
        for end in range(start + 1, min(start + MAX_WORDS, len(said)) + 1)
        if name_key(said[start]) and name_key(said[end - 1])
    }
    # "Boston Back Bay" will do for Boston Back Bay Station.
    in_full = {key: f"{key} station" for key in keys.values() if " " in key}
    found = timetables.stations_named({*keys.values(), *in_full.values()})
    found |= {key: found[full] for key, full in in_full.items() if full in found and key not in found}
    namesakes = context.names.look_up(list(found))
    for (start, end), key in keys.items():
        places = places_among(bearer.thing for bearer in namesakes.get(key, ()))
        distinctive = end - start > 1 and not places
        # Stations are not in the training data, so they are weighed as names are.
        features: list[Feature] = ["name: style primary", ("name: words", end - start - 1)]
        features += ["name: qualified", "a place as city"] * distinctive + [("name: fame", -1)] * bool(places)
        for station in found.get(key, [])[:MAX_STATIONS]:
            if not _goes_by_its_place(station, places):
                told_apart = station._replace(region="the stop") if places else station
                yield Span("OwnPlace", start, end, told_apart, tuple(features), sure=distinctive)


def _goes_by_its_place(station: Place, namesakes: list[Place]) -> bool:
    """Whether a town or sight nearby has its name. The name then means that, which leads to the station anyway."""
    from kb.world.timetables.ends import NEAR_SPOT_KM, NEAR_TOWN_KM

    return any(
        (km := km_between(place, station)) is not None and km < (NEAR_TOWN_KM if place.kind == "city" else NEAR_SPOT_KM)
        for place in namesakes
        if not is_area(place)
    )


STATIONS = Annotator(("OwnPlace",), _stations)
