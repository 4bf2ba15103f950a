"""Questions that the road network answers: what is halfway, and what is within a drive."""

from assistant import (
    Answer,
    Answerer,
    Inquiry,
    Paraphraser,
    Record,
    Set,
    Table,
    fits,
    format_duration,
    format_quantity,
    listing,
    rule,
    sentence,
    thing_value,
)
from domains.drives import about, drives_of, rounded, spot, stand_ins, thinned
from domains.geography import facts as f
from domains.geography.answering import first_few
from kb.world.globe import Place, places_among

LONGEST_DRIVE_MINUTES = 24 * 60
TOWNS_NAMED = 8

_ENOUGH_TOWNS = 10
_FAME_STEPS = (5.0, 4.3, 0.0)  # smaller towns are listed where there are few large ones


def _spots(answerer: Answerer, *sets: Set) -> tuple[list[Place], list[str]] | None:
    """The one point that each set stands for, and what has to be said of that."""
    context = answerer.context
    found = [context.evaluator.members(members, limit=2).rows for members in sets]
    if any(len(rows) != 1 for rows in found):
        return None
    places = places_among(rows[0].thing for rows in found)
    spots = [spot(place, context) for place in places]
    return None if any(it.lat is None for it in spots) else (spots, stand_ins(context, *places))


def _unplaced(inquiry: Inquiry, answerer: Answerer) -> Answer:
    return Answer(
        f"I can work out {inquiry.paraphrase(answerer.words)} only from a single town or sight.", act="decline"
    )


class Halfway(Record, Inquiry, frozen=True):
    one: Set
    other: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the town halfway by road between {words.phrase(self.one)} and {words.phrase(self.other)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := _spots(answerer, self.one, self.other)) is None:
            return _unplaced(self, answerer)
        (start, end), notes = found
        drives, phrase = drives_of(answerer.context), answerer.words.phrase
        between = f"between {phrase(start)} and {phrase(end)}"
        if (route := drives.route(start, end)) is None:
            return Answer(f"I hold no road or car ferry {between}, so I can't say what is halfway.", act="decline")
        halfway = drives.halfway(route)
        if halfway is None or halfway[0] in (start, end):
            return Answer(
                f"I hold no town near the middle of the drive {between}, {about(route.minutes)}.", act="decline"
            )
        town, passed = halfway

        def away(place: Place, km: float, minutes: float) -> str:
            distance = format_quantity(round(km), "km", answerer.context.settings, answerer.unit)
            return f"{about(minutes)} ({distance}) from {place.name}"

        sides = away(start, passed.km, passed.minutes), away(end, route.km - passed.km, route.minutes - passed.minutes)
        return Answer(
            " ".join([f"Roughly halfway by road {between} is {phrase(town)}: {listing(sides)}.", *notes]),
            [thing_value(town)],
            fields={"path": [thinned(route)], "points": [thing_value(it) for it in (start, town, end)]},
            sources=lambda: [*drives.sources, *answerer.sources(f.LATITUDE, [town])],
            focus=(town,),
        )


class WithinDrive(Record, Inquiry, frozen=True):
    start: Set
    minutes: float

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the main towns within a drive of {format_duration(self.minutes)} from {words.phrase(self.start)}"

    def answer(self, answerer: Answerer) -> Answer:
        if self.minutes > LONGEST_DRIVE_MINUTES:
            return Answer(f"I look only as far as a drive of {format_duration(LONGEST_DRIVE_MINUTES)}.", act="decline")
        if (found := _spots(answerer, self.start)) is None:
            return _unplaced(self, answerer)
        (start,), notes = found
        drives = drives_of(answerer.context)
        for fame in _FAME_STEPS:
            if len(reached := drives.within(start, self.minutes, fame)) >= _ENOUGH_TOWNS:
                break
        subject = self.paraphrase(answerer.words)
        if not reached:
            return Answer(f"I hold no roads to work out {subject}.", act="decline")
        named = [f"{town.name} ({format_duration(rounded(minutes))})" for town, minutes in reached]
        closing = " ".join([*notes, "Times are estimates without traffic, and lesser towns are left out."])
        return Answer(
            f"{sentence(f'{subject}: {first_few(named, TOWNS_NAMED)}')} {closing}",
            [thing_value(town) for town, _ in reached],
            headline=sentence(subject),
            table=Table(("Town", "Drive"), [(town.full_name, about(minutes)) for town, minutes in reached]),
            footnote=closing,
            fields={"partial": True},
            sources=lambda: [*drives.sources, *answerer.sources(f.LATITUDE, [start])],
        )


def _halfway(one: Set, other: Set) -> Halfway | None:
    return Halfway(one, other) if one != other and fits(one, f.PLACES) and fits(other, f.PLACES) else None


def _within(minutes: float, start: Set) -> WithinDrive | None:
    return WithinDrive(start, minutes) if minutes >= 1 and fits(start, f.PLACES) else None


_TOWNS = "(town*|city|cities|place*)"
_WHAT = f"[(what|which|where) [{_TOWNS}] (is|are|lies|lie)|{_TOWNS}]"
_WHERE_CAN = "(where|how far) can (i|we|you)"
_DRIVE = "(drive|driving|by car|by road)"
_ENDS = "(between $NP and|[on drive|on way] from $NP to) $NP"

RULES = [
    rule("Halfway", "(halfway|half way|midway) [point|stop] | midpoint"),
    rule("Question", f"{_WHAT} $Halfway {_ENDS} [by car|by road]", lambda _, *ends: _halfway(*ends), name="halfway"),
    rule(
        "Question",
        f"where (can|should|could) (i|we) (stop|meet) $Halfway {_ENDS}",
        lambda _, *ends: _halfway(*ends),
        name="stop halfway",
    ),
    rule("DriveTime", "[$Number] (hour*|hr*|h) ['s]", lambda hours: (1 if hours is None else hours) * 60),
    rule("DriveTime", "half hour ['s]", 30),
    rule("DriveTime", "$Number (minute*|min*) ['s]", float),
    rule(
        "Question",
        f"{_WHAT} (within|less than|under) $DriveTime ({_DRIVE} (of|from) $NP|(of|from) $NP [by car|by road])",
        _within,
        name="within a drive",
    ),
    rule(
        "Question",
        f"{_WHERE_CAN} (drive|get|go) [to] [by car] (in|within) $DriveTime [drive|by car] (from|of) $NP",
        _within,
        name="where can i drive",
    ),
    rule(
        "Question",
        f"{_WHERE_CAN} drive [to] from $NP (in|within) $DriveTime",
        lambda start, minutes: _within(minutes, start),
        name="where can i drive from",
    ),
]
