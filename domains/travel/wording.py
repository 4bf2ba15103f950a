"""A trip in plain words."""

from datetime import date

from msgspec.structs import replace

from assistant import (
    LAST_MINUTE,
    Settings,
    Window,
    counted,
    format_day,
    format_duration,
    format_number,
    format_time,
    listing,
    sentence,
)
from domains.travel.edits import OUTINGS
from domains.travel.itinerary import Itinerary, Stop
from domains.travel.trip import Trip
from kb.world.globe import Place

UNMISTAKABLE = 6.6  # the fame from which a city goes without its region

MODE_NAMES = {
    "air": "by air",
    "car": "by car",
    "bus": "by bus",
    "train": "by train",
    "boat": "by boat",
    "bike": "by bike",
    "walk": "on foot",
    "taxi": "by taxi",
    "transit": "by public transport",
}
_GOING = {"air": "flying", "car": "driving", "boat": "sailing", "bike": "cycling", "walk": "walking"}
_REQUESTS = {
    "trip": "a trip",
    "directions": "directions",
    "distance": "the distance",
    "duration": "the travel time",
    "cost": "the cost of a trip",
    "schedule": "the schedule",
}
_ASKED = {
    **dict.fromkeys(("arrival", "departure", "time difference", "airports", "airlines"), "the {about} for {trip}"),
    **dict.fromkeys(("distance", "duration", "nights", "map", "links"), "the {about} of {trip}"),
    **dict.fromkeys((".csv", ".txt", ".ics"), "a {about} file of {trip}"),
    **dict.fromkeys(OUTINGS, "places for a {about}, on {trip}"),
    **dict.fromkeys(("open", "unreadable"), 'the saved trip "{name}"'),
    "legs": "the details of {trip}",
    "nonstop": "whether there is a nonstop for {trip}",
    "night stop": "where to stop for the night on {trip}",
    "sights": "what to see on {trip}",
    "save": "saving {trip}",
    "list": "your saved trips",
    "home": "home is not {name}",
    "delete": 'deleting the saved trip "{name}"',
}
_DAY_WORDS = {"depart": "on", "arrive": "arriving", "return": "back", "other": "with one traveller back"}
_TIME_WORDS = {"depart": "leaving", "arrive": "arriving", "return": "leaving for home"}
_ORDER = (
    *("mode", "origin", "destination", "via", "depart_date", "depart_time", "arrive_date", "arrive_time"),
    *("minutes", "stay", "onward"),
    *("return_from", "return_mode", "return_date", "return_time", "other_return", "round_trip", "airlines"),
    *("avoid_airlines", "cabin", "passengers", "max_stops", "max_price", "prefer"),
)


def place_name(place: Place, *, in_full: bool = True) -> str:
    has_namesakes = place.kind in ("city", "borough", "station")
    return place.full_name if in_full and has_namesakes and place.region != place.name else place.name


def short_day(day: date) -> str:
    weekday, number, month, _ = format_day(day).split()
    return f"{weekday[:3]} {number} {month[:3]}"


def nights_words(nights: int) -> str:
    return counted(nights, "night") if nights else "no nights"


def window_words(window: Window, settings: Settings) -> str:
    start, end = (format_time(minutes, settings) for minutes in window)
    if window[0] == window[1]:
        return f"at {start}"
    if window[0] == 0:
        return f"by {end}"
    return f"after {start}" if window[1] == LAST_MINUTE else f"between {start} and {end}"


def slot_words(trip: Trip, slot: str, settings: Settings) -> str:
    """One slot as a phrase, or "" where it is empty or goes without saying."""
    value = getattr(trip, slot)
    if value is None or value == ():
        return ""
    options = trip.offered(slot)
    role = slot.partition("_")[0]
    match slot:
        case "request":
            return _REQUESTS[value]
        case "mode" | "return_mode":
            return "back " * (role == "return") + listing((MODE_NAMES[mode] for mode in options), "or")
        case "origin" | "destination" | "via" | "return_from":
            word = {"origin": "from", "destination": "to", "via": "via", "return_from": "back from"}[slot]
            home = " (home)" * (slot == "origin" and trip.from_home)
            return f"{word} {listing(map(place_name, options), 'or')}{home}"
        case "depart_date" if trip.depart_by:
            return f"between {format_day(value)} and {format_day(trip.depart_by)}"
        case "depart_date" | "arrive_date" | "return_date" | "other_return":
            word = "on" if slot == "return_date" and (trip.return_from or trip.return_mode) else _DAY_WORDS[role]
            return f"{word} {listing(map(format_day, options), 'or')}"
        case "depart_time" | "arrive_time" | "return_time":
            word = "" if slot == "arrive_time" and trip.arrive_date else f"{_TIME_WORDS[role]} "
            return word + window_words(value, settings)
        case "onward":
            return ", ".join(
                f"then {_phrases(part, settings, leave_out='origin' if part.origin == before.destination else '')}"
                for before, part in zip((trip, *value), value, strict=False)
            )
        case "round_trip":
            return "one way" if not value else "" if trip.return_date or trip.return_from else "and back"
        case "airlines" | "avoid_airlines":
            return f"{'not ' * (role == 'avoid')}on {listing((airline.name for airline in value), 'or')}"
        case "cabin":
            return f"in {value.replace('_', ' ')}{' class' * (value in ('first', 'business'))}"
        case "passengers":
            return f"for {value} {'person' if value == 1 else 'people'}"
        case "max_stops":
            return f"with at most {counted(value, 'stop')}" if value else "nonstop"
        case "minutes":
            return f"taking {format_duration(value)}"
        case "stay" if trip.onward or not trip.return_date:
            return f"for {counted(value[1], 'month')}" if value[1] else f"for {nights_words(value[0])}" * bool(value[0])
        case "max_price":
            return f"for at most {format_number(value, 6)}"
    return f"the {value}" if slot == "prefer" else ""


def _phrases(trip: Trip, settings: Settings, leave_out: str = "") -> str:
    text = ""
    for slot in _ORDER:
        if slot != leave_out and (phrase := slot_words(trip, slot, settings)):
            text += f"{' ' if _ORDER.index(slot) <= _ORDER.index('depart_date') else ', '}{phrase}"
    return text.lstrip(", ")


def paraphrase(trip: Trip, settings: Settings) -> str:
    if trip.only_names:
        return listing(f"{label} is {place_name(place)}" for label, place in trip.named)
    refused = [MODE_NAMES[mode] for mode in trip.ruled_out if mode in MODE_NAMES]
    text = f"{_REQUESTS[trip.request]} {_phrases(trip, settings)}".rstrip()
    text = f"{text}, not {listing(refused, 'or')}" if refused else text
    if trip.question is None:
        return text
    return _ASKED[trip.question.about].format(trip=text, about=trip.question.about, name=trip.question.name)


def route(trip: Trip, *, in_detail: bool = False) -> str:
    """Its stops in a row, and in detail with the day, mode and stay of each."""

    def words(stop: Stop) -> str:
        mode = MODE_NAMES.get(stop.leg.mode or "") if stop.leg else None
        details = (stop.leaving_day and short_day(stop.leaving_day), mode, stop.stay and nights_words(stop.stay[0]))
        told = ", ".join(map(str, filter(None, details)))
        return f"{stop.name} ({told})" if in_detail and told else stop.name

    return " to ".join(words(stop) for stop in Itinerary(trip).stops if stop.place)


def outline(trip: Trip, settings: Settings) -> str:
    """For a line that stays on the screen."""
    if not trip.onward:
        return sentence(paraphrase(replace(trip, question=None), settings))[:-1]
    day = trip.day
    return f"{route(trip)}, from {format_day(day)}" if day else route(trip)


def echo(trip: Trip, settings: Settings) -> str:
    """What the last message added."""
    if trip.news:
        return trip.news
    changed = trip.changed | ({"origin"} if trip.from_home and "destination" in trip.changed else set())
    changed -= {trip.problem.slot} if trip.problem else set()
    kept = trip.problem.message if trip.problem and getattr(trip, trip.problem.slot, True) else ""
    phrases = []
    if trip.destination and "destination" in changed:
        going = _GOING.get(trip.mode or "", "going") if "mode" in changed and not trip.alternatives else "going"
        origin = f" {_short(trip, 'origin', settings)}" if trip.origin and "origin" in changed else ""
        phrases.append(f"{going}{origin} {_short(trip, 'destination', settings)}")
        changed -= {"origin", "destination"} | ({"mode"} if going != "going" else set())
    elif trip.origin and "origin" in changed:
        phrases.append(_short(trip, "origin", settings).replace("from", "leaving", 1))
        changed -= {"origin"}
    changed |= {"return_date"} if "stay" in changed else set()
    phrases += filter(None, (slot_words(trip, slot, settings) for slot in _ORDER if slot in changed))
    said = ", ".join(phrases)
    said = said.replace(", leaving ", ", ") if said.startswith("leaving ") else said
    return f"{sentence(said) if said else ''} {kept}".strip()


def _short(trip: Trip, slot: str, settings: Settings) -> str:
    """A place's phrase, without the region if nobody would take the name for any other."""
    place: Place = getattr(trip, slot)
    phrase = slot_words(trip, slot, settings)
    return phrase.replace(place_name(place), place.name, 1) if place.fame >= UNMISTAKABLE else phrase
