"""The questions about space and time that only geography has."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from assistant import (
    And,
    Answer,
    Answerer,
    Inquiry,
    Join,
    Paraphraser,
    Record,
    Set,
    Thing,
    format_day,
    format_duration,
    format_quantity,
    format_time,
    km_between,
    listing,
    number_value,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from kb.world.zones import zones_of

MAX_PLACES = 6

# The containers worth naming, in order; the later groups are used only where the earlier ones give nothing.
_CONTAINERS = (("city", "state", "district", "country", "territory"), ("continent",), ("sea", "ocean"))


def few_places(answerer: Answerer, members: Set) -> list[Thing]:
    found = answerer.context.evaluator.members(members, limit=MAX_PLACES)
    return [] if found.cut else [row.thing for row in found.rows]


def not_held(inquiry: Inquiry, answerer: Answerer) -> Answer:
    return Answer(f"I don't hold {inquiry.paraphrase(answerer.words)}.", act="decline")


class Where(Record, Inquiry, frozen=True):
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the location of {words.phrase(self.members)}"

    def answer(self, answerer: Answerer) -> Answer:
        places, said, found = few_places(answerer, self.members), [], []
        if not places:
            return answerer.answer(And(frozenset((f.COUNTRY, Join(f.IN.inverse, self.members)))))
        for place in places:
            containers = self._containers(place, answerer)
            if not containers:
                return not_held(self, answerer)
            levels = [
                [answerer.words.phrase(t._replace(region=None)) for t in containers if t.kind == kind]
                for kind in dict.fromkeys(t.kind for t in containers)
            ]
            name = answerer.words.phrase(place._replace(region=None))
            subject = (
                name if place == self.members or len(places) > 1 else f"{answerer.words.phrase(self.members)}, {name},"
            )
            verb = "borders" if place.kind in ("sea", "ocean") and containers[0].kind == "continent" else "is in"
            said.append(sentence(f"{subject} {verb} {', '.join(map(listing, levels))}"))
            found += containers
        return Answer(
            " ".join(said),
            [thing_value(thing) for thing in dict.fromkeys(found)],
            fields={"points": [thing_value(place) for place in places if place.lat is not None]},
            sources=lambda: answerer.sources(f.IN, places),
            focus=tuple(places[:1]),
        )

    def _containers(self, place: Thing, answerer: Answerer) -> list[Thing]:
        around = answerer.context.evaluator.things(Join(f.IN.inverse, place))
        if place.kind in ("sea", "ocean"):
            around = answerer.context.evaluator.things(And(frozenset((f.CONTINENT, Join(f.BORDERS, place))))) or around
        for kinds in _CONTAINERS:
            if found := [thing for kind in kinds for thing in around if thing.kind == kind]:
                return found
        return []


class HowFar(Record, Inquiry, frozen=True):
    """The straight-line distance between two places that are described, not named."""

    one: Set
    other: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the distance between {words.phrase(self.one)} and {words.phrase(self.other)}"

    def answer(self, answerer: Answerer) -> Answer:
        ends = [*few_places(answerer, self.one), *few_places(answerer, self.other)]
        if len(ends) != 2 or (km := km_between(*ends)) is None:
            return not_held(self, answerer)
        distance = format_quantity(round(km), "km", answerer.context.settings, answerer.unit)
        centres = ", centre to centre" if any(end.kind not in f.SPOTS for end in ends) else ""
        text = (
            f"{answerer.words.phrase(ends[0])} is {distance} from {answerer.words.phrase(ends[1])} in a "
            f"straight line{centres}"
        )
        return Answer(sentence(text), [number_value(km, "km")], sources=lambda: answerer.sources(f.LATITUDE, ends))


def _local_times(answerer: Answerer, members: Set) -> tuple[Thing, list[datetime]] | None:
    """The one place meant, and the time now in each of its zones that differ, the main one first."""
    places = few_places(answerer, members)
    if len(places) != 1 or not (zones := zones_of(answerer.context.kb, places[0])):
        return None
    times = [answerer.context.now.astimezone(ZoneInfo(zone)) for zone in zones]
    return places[0], list({time.utcoffset(): time for time in reversed(times)}.values())[::-1]


def _offset(time: datetime) -> str:
    minutes = round((time.utcoffset() or timedelta()).total_seconds() / 60)
    hours, rest = divmod(abs(minutes), 60)
    return f"UTC{'-' if minutes < 0 else '+'}{hours}{f':{rest:02}' if rest else ''}"


def _clock(time: datetime, answerer: Answerer) -> str:
    return format_time(time.hour * 60 + time.minute, answerer.context.settings)


def _zone_note(place: Thing, times: list[datetime], answerer: Answerer) -> str:
    if len(times) == 1:
        return ""
    return " " + sentence(f"{answerer.words.phrase(place)} has {len(times)} time zones; this is for {times[0].tzinfo}")


class TimeZone(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the time zone of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := _local_times(answerer, self.place)) is None:
            return not_held(self, answerer)
        place, times = found
        zones = listing(f"{time.tzinfo} (now {_offset(time)})" for time in times)
        text = sentence(f"{answerer.words.phrase(place)} is in the time zone{'s' * (len(times) > 1)} {zones}")
        return Answer(text, [{"name": str(time.tzinfo), "kind": "timezone"} for time in times], focus=(place,))


class ZoneCount(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the number of time zones in {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := _local_times(answerer, self.place)) is None:
            return not_held(self, answerer)
        place, times = found
        offsets = listing(map(_offset, sorted(times, key=lambda time: time.utcoffset() or timedelta())))
        text = f"the towns of {answerer.words.phrase(place)} keep {len(times)} time{'s' * (len(times) > 1)} today"
        return Answer(sentence(f"{text}: {offsets}"), [number_value(len(times))], focus=(place,))


class LocalTime(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the time in {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := _local_times(answerer, self.place)) is None:
            return not_held(self, answerer)
        place, times = found
        text = (
            f"It is {_clock(times[0], answerer)} on {format_day(times[0])} in {answerer.words.phrase(place)} "
            f"({_offset(times[0])})."
        )
        values = [{"name": f"{times[0]:%H:%M}", "kind": "time", "time": times[0].isoformat(timespec="minutes")}]
        return Answer(text + _zone_note(place, times, answerer), values, focus=(place,))


class TimeBetween(Record, Inquiry, frozen=True):
    """The time difference between two places, or with `minutes` what that time of day in one is in the other."""

    one: Set
    other: Set
    minutes: int | None = None

    def paraphrase(self, words: Paraphraser) -> str:
        one, other = words.phrase(self.one), words.phrase(self.other)
        if self.minutes is None:
            return f"the time difference between {one} and {other}"
        return f"the time in {other} when it is {format_time(self.minutes, words.settings)} in {one}"

    def answer(self, answerer: Answerer) -> Answer:
        here, there = _local_times(answerer, self.one), _local_times(answerer, self.other)
        if here is None or there is None:
            return not_held(self, answerer)
        one, other = answerer.words.phrase(here[0]), answerer.words.phrase(there[0])
        notes = _zone_note(*here, answerer) + _zone_note(*there, answerer)
        start = here[1][0]
        if self.minutes is None:
            ahead = (there[1][0].replace(tzinfo=None) - start.replace(tzinfo=None)).total_seconds() / 60
            relation = (
                f"is {format_duration(abs(ahead))} {'ahead of' if ahead > 0 else 'behind'}"
                if ahead
                else "has the same time as"
            )
            return Answer(sentence(f"{other} {relation} {one} today") + notes, [number_value(abs(ahead), "min")])
        start = start.replace(hour=self.minutes // 60, minute=self.minutes % 60, second=0, microsecond=0)
        end = start.astimezone(there[1][0].tzinfo)
        day = {-1: " the day before", 1: " the next day"}.get((end.date() - start.date()).days, "")
        text = f"{_clock(start, answerer)} in {one} today is {_clock(end, answerer)}{day} in {other}."
        return Answer(
            text + notes, [{"name": f"{end:%H:%M}", "kind": "time", "time": end.isoformat(timespec="minutes")}]
        )


class NotHeld(Record, Inquiry, frozen=True):
    """A fact that people often want of a place, and that no knowledge base of ours has."""

    fact: str
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the {self.fact} of {words.phrase(self.members)}"

    def answer(self, answerer: Answerer) -> Answer:
        return not_held(self, answerer)
