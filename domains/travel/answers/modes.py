"""Picks the modes that a part of a trip is answered for. Roads and timetables are loaded only when they are used."""

from domains.drives import about, spot
from domains.places import straight_km
from domains.travel.answers.air import by_air
from domains.travel.answers.links import map_link
from domains.travel.answers.straight import is_driven_to, straight_line
from domains.travel.answers.way import Part, Way
from domains.travel.places import SHORTEST_FLIGHT_KM
from kb.world.globe import Place
from kb.world.places import is_area

ROAD_MODES = ("car", "taxi", "bike", "walk")
_RAIL_MODES = ("train", "transit")

# In a straight line, where no mode is given.
_LONGEST_KM = {"car": 2500, "bike": 15, "walk": 4}
_SLOWEST_TRAIN = 1.75  # times the quickest other way


def ways_for(part: Part) -> list[Way]:
    """The best first."""
    if town := _stands_for_both(part):
        area = part.origin if is_area(part.origin) else part.destination
        link = map_link(part.trip.mode, part.origin, part.destination)
        return [Way(part.trip.mode or "", f"{town.name} is in {area.name}, so name a town at each end.", link)]
    if part.trip.mode:
        ways = [way for mode in part.trip.offered("mode") for way in _asked_for(part, mode)]
    elif part.trip.request == "distance":
        return _distances(part)
    else:
        ways = _sensible(part)
    return ways if part.trip.request == "distance" else sorted(ways, key=lambda way: way.total_minutes)


def _stands_for_both(part: Part) -> Place | None:
    """The town at both ends of a journey over land, as from Boston to Massachusetts."""
    if part.trip.mode == "air" or part.trip.via:
        return None
    town = spot(part.origin, part.context)
    return town if town == spot(part.destination, part.context) else None


def _found(part: Part, mode: str) -> Way | None:
    if mode == "air":
        return by_air(part)
    if mode in ROAD_MODES:
        from domains.travel.answers.road import by_road

        return by_road(part, mode)
    from domains.travel.answers.timetable import by_timetable

    return by_timetable(part, mode)


def _typical_train(part: Part) -> Way | None:
    from domains.travel.answers.rail import by_rail

    return by_rail(part)


def _asked_for(part: Part, mode: str) -> list[Way]:
    way = _found(part, mode)
    if mode in _RAIL_MODES and not (way and way.journeys) and (train := _typical_train(part)):
        from domains.travel.answers.timetable import without_timetable

        if way:  # the timetable's word stands, even where it has no train
            way.details.append(train.summary)
            way.sources += train.sources
            return [way]
        train.notes += without_timetable(part, mode).notes
        return [train]
    if way:
        return [way]
    way = straight_line(part, mode)
    if way.km is None:
        return [way]
    if mode in ROAD_MODES:
        way.summary = f"I hold no road or car ferry that joins them. {way.summary}"
        way.km = None  # it is not the distance that was asked for
        way.notes += ['Say "by air" for flights.'] * (len(part.trip.offered("mode")) == 1)
        return [way]
    if mode == "air":
        way.details.append("I know of no separate airports for the two ends.")
    else:
        from domains.travel.answers.timetable import without_timetable

        way = without_timetable(part, mode)
    if mode != "boat" and "car" not in part.trip.offered("mode") and (drive := _found(part, "car")):
        way.details.append(f"By car it is {part.distance(drive.km or 0)}, {about(drive.total_minutes)}.")
        way.sources += drive.sources
    return [way]


def _distances(part: Part) -> list[Way]:
    """The straight line, and beside it the road, unless an end is a whole area measured from its centre."""
    line = straight_line(part, "")
    drive = _found(part, "car") if is_driven_to(part.origin) and is_driven_to(part.destination) else None
    if drive:
        line.details.append(f"By road it is {part.distance(drive.km or 0)}, {about(drive.total_minutes)} of driving.")
        line.journeys = drive.journeys
        line.sources += drive.sources
    return [line]


def _sensible(part: Part) -> list[Way]:
    trip = part.trip
    km = straight_km(part.origin, part.destination)
    modes = [mode for mode, longest in _LONGEST_KM.items() if km <= longest and (km or mode == "car")]
    modes += ["car"] * (trip.request == "directions" and "car" not in modes)
    ways = [way for mode in (*modes, "transit") if mode not in trip.ruled_out and (way := _found(part, mode))]
    ways = [way for way in ways if way.mode not in trip.ruled_out]
    scheduled = [way for way in ways if way.mode not in ROAD_MODES]
    if trip.request == "schedule" and any(way.journeys for way in scheduled):
        return scheduled
    quickest = min((way.total_minutes for way in ways), default=float("inf"))
    if "air" not in trip.ruled_out and (flight := by_air(part)):
        ways += [flight] * ((km or flight.km or 0) >= SHORTEST_FLIGHT_KM or flight.total_minutes < quickest)
    untimed = not any(way.mode in _RAIL_MODES for way in scheduled)
    if untimed and set(_RAIL_MODES).isdisjoint(trip.ruled_out) and (train := _typical_train(part)):
        quickest = min((way.total_minutes for way in ways), default=float("inf"))
        if train.total_minutes <= quickest * _SLOWEST_TRAIN:
            return [*ways, train]
    if not ways:
        ways = [straight_line(part, "")]
        ways[0].details += ["I hold no way to get there."] * (ways[0].km is not None)
    if not scheduled and km <= _LONGEST_KM["car"]:
        ways[0].notes.append("I hold no train, bus or boat timetable for this trip.")
    return ways
