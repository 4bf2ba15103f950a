"""Answers about dates: which day, how many days, public holidays, and the sun's hours."""

from calendar import isleap
from datetime import date, timedelta
from itertools import count

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from assistant import (
    SATURDAY,
    WEEKDAYS,
    Answer,
    Context,
    Json,
    Table,
    format_day,
    format_duration,
    holidays_of,
    listing,
    number_value,
    sentence,
)
from domains.clocks.question import ClockQuestion, Where, name_of
from domains.clocks.times import clock, local, moment_of, time_value, zone_at
from kb.world.globe import Place
from kb.world.zones import iso_codes

# Days that each nation keeps on a date of its own, and the word that marks them in its calendar.
_NATIONAL = {
    "independence day": "independence",
    "labor day": "labo",
    "memorial day": "memorial",
    "thanksgiving": "thanksgiving",
    "mother's day": "mother's",
    "father's day": "father's",
    "veterans day": "veteran",
    "presidents day": "president",
}
_CIVIL_TWILIGHT = -6  # degrees of the sun above the horizon
_BY_THE_MOON = "Islamic holidays follow the sighting of the moon, so they may move by a day."


def _date_value(day: date) -> Json:
    return {"name": day.isoformat(), "kind": "date"}


def _counted(number: int, unit: str) -> str:
    return f"{number:,} {unit.removesuffix('s') if number == 1 else unit}"


def _from_today(day: date, context: Context) -> str:
    days = (day - context.now.date()).days
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(days)
    return near or (f"in {_counted(days, 'days')}" if days > 0 else f"{_counted(-days, 'days')} ago")


def which_day(question: ClockQuestion, context: Context) -> Answer:
    answer = _the_day(question, context)
    if not (question.detail and answer.values):
        return answer
    holds = WEEKDAYS[date.fromisoformat(answer.values[0]["name"]).weekday()] == question.detail
    return replace(answer, text=f"{'Yes' if holds else 'No'}. {answer.text}", values=[{"boolean": holds}])


def leap_year(question: ClockQuestion, context: Context) -> Answer:
    year = (question.day or context.now).year
    following = next(later for later in count(year + 1) if isleap(later))
    text = (
        f"Yes, {year} is a leap year." if isleap(year) else f"No, {year} is not a leap year. The next is {following}."
    )
    return Answer(text, [{"boolean": isleap(year)}])


def _the_day(question: ClockQuestion, context: Context) -> Answer:
    if question.holiday and question.day:
        return _day_of_holiday(question, question.day, context)
    if question.places:
        days = [local(place, moment_of(question, context), context).date() for place in question.places]
        said = (f"{format_day(day)} in {name_of(place)}" for day, place in zip(days, question.places, strict=True))
        return Answer(f"It is {listing(said)}.", list(map(_date_value, days)))
    day = question.day or context.now.date()
    if question.last:
        return Answer(
            f"{format_day(day)} to {format_day(question.last)}.", [_date_value(day), _date_value(question.last)]
        )
    if day == context.now.date():
        return Answer(f"Today is {format_day(day)}.", [_date_value(day)])
    return Answer(f"{format_day(day)}, {_from_today(day, context)}.", [_date_value(day)])


def _day_of_holiday(question: ClockQuestion, day: date, context: Context) -> Answer:
    assert question.holiday is not None
    name, title, today = question.holiday.holiday, question.holiday.title, context.now.date()
    if name == "mother's day" and any(_codes(place, context)[0] in ("GB", "IE") for place in question.places[:1]):
        sunday = replace(question.holiday, holiday="mothering sunday")
        return _day_of_holiday(replace(question, holiday=sunday), sunday.days(today, today)[0].first, context)
    if name in _NATIONAL:
        place = question.places[0] if question.places else None
        title += f" in {name_of(place) if place else 'the United States'}"
        if place and _codes(place, context)[0] != "US":
            first = today if 0 <= (day - today).days <= 366 and not question.holiday.year else date(day.year, 1, 1)
            kept = _holidays(place, first, first + timedelta(366), context, unofficial=True)
            if not (own := [when for when, each in kept if _NATIONAL[name] in each.lower()]):
                return Answer(f"I don't hold a date for {title}.", act="decline")
            day = own[0]
    text = f"{title} {'was' if day < today else 'is'} on {format_day(day)}, {_from_today(day, context)}."
    return Answer(text, [_date_value(day)], caveats=(_BY_THE_MOON,) * name.startswith("eid"))


def day_count(question: ClockQuestion, context: Context) -> Answer:
    assert question.day is not None
    today, unit = context.now.date(), question.detail or "days"
    first, last = sorted((question.day, question.last or today))
    days = (last - first).days
    is_a_month = bool(question.last) and first.day == last.day == 1 and days <= 31
    if unit == "weekdays":
        number: float = sum(
            (first + timedelta(on)).weekday() < SATURDAY for on in range(not question.last, days + (not is_a_month))
        )
        length = _counted(int(number), unit)
    elif unit == "days":
        number, length = days, _counted(days, unit)
    else:
        apart = relativedelta(last, first)
        whole = {"weeks": days // 7, "months": 12 * apart.years + apart.months, "years": apart.years}[unit]
        reached, further = (first + relativedelta(**{unit: each}) for each in (whole, whole + 1))  # type: ignore[arg-type]
        rest = (last - reached).days
        number = whole + rest / (further - reached).days
        length = _counted(whole, unit) + f" and {_counted(rest, 'days')}" * bool(rest)
    named = f"{question.holiday.title}, " if question.holiday else ""
    if is_a_month:
        span = f"in {first:%B %Y}"
    elif question.last:
        span = f"from {format_day(first)} to {format_day(last)}"
    else:
        span = f"{'since' if question.day < today else 'until'} {named}{format_day(question.day)}"
    counting = f", counting {'both ends and ' * bool(question.last and not is_a_month)}any public holidays" * (
        unit == "weekdays"
    )
    return Answer(f"{length} {span}{counting}.", [number_value(number)])


def _codes(place: Where, context: Context) -> tuple[str, str]:
    return iso_codes(context.kb, place) if isinstance(place, Place) else ("", "")


def _holidays(
    place: Where, first: date, last: date, context: Context, *, unofficial: bool = False
) -> list[tuple[date, str]]:
    country, region = _codes(place, context)
    years = range(first.year, last.year + 1) if country else ()
    found = (each for year in years for each in holidays_of(country, year, region, unofficial=unofficial))
    return [(day, title) for day, title in found if first <= day <= last]


def public_holidays(question: ClockQuestion, context: Context) -> Answer:
    answers = [_holidays_in(place, question, context) for place in question.places]
    if len(answers) == 1:
        return answers[0]
    return Answer(" ".join(each.text for each in answers), [value for each in answers for value in each.values or ()])


def _holidays_in(place: Where, question: ClockQuestion, context: Context) -> Answer:
    first, name = question.day or context.now.date(), name_of(place)
    if not (year := _holidays(place, first, first + timedelta(365), context)):
        return Answer(f"I don't hold the public holidays of {name} for {first.year}.", act="decline")
    caveats = ("Regions may keep further holidays.",) * (not _codes(place, context)[1])
    caveats += (_BY_THE_MOON,) * any("Eid" in title for _, title in year)
    following = f"{year[0][1]}, on {format_day(year[0][0])}"
    if question.detail == "next":
        return Answer(f"The next public holiday in {name} is {following}.", [_holiday_value(*year[0])], caveats=caveats)
    is_one_day = not question.last and bool(question.day or question.detail)
    found = _holidays(place, first, first if is_one_day else question.last or first + timedelta(365), context)
    if is_one_day:
        text = (
            f"Yes, {format_day(first)} is {listing(title for _, title in found)} in {name}."
            if found
            else f"No, {format_day(first)} is not a public holiday in {name}. The next is {following}."
        )
        return Answer(text, [{"boolean": bool(found)}], caveats=caveats)
    span = f"from {format_day(first)} to {format_day(question.last)}" if question.last else "in the year ahead"
    number = _counted(len(found), "public holidays") if found else "no public holiday"
    headline = sentence(f"{('Yes, ' if found else 'No, ') * bool(question.detail)}{name} has {number} {span}")
    listed = "; ".join(f"{title}, {day.day} {day:%B}" for day, title in found)
    return Answer(
        f"{headline[:-1]}: {listed}." if found else headline,
        [{"boolean": bool(found)}] if question.detail else [_holiday_value(*each) for each in found],
        headline=headline if found else None,
        table=Table(("date", "holiday"), [(format_day(day), title) for day, title in found]) if found else None,
        caveats=caveats,
    )


def _holiday_value(day: date, title: str) -> Json:
    return {"name": title, "kind": "holiday", "date": day.isoformat()}


def sun_hours(question: ClockQuestion, context: Context) -> Answer:
    from astral import Observer, sun  # seldom needed

    said: list[str] = []
    values: list[Json] = []
    for place in question.places:
        if getattr(place, "lat", None) is None:
            return Answer(f"The sun's hours need a town, and I have only {name_of(place)}.", act="decline")
        zone = zone_at(place, moment := moment_of(question, context), context)
        day, observer = question.day or moment.astimezone(zone).date(), Observer(place.lat, place.lon)
        middle = "the middle of " * (place.kind in ("country", "state", "province", "territory"))
        there = f"in {middle}{name_of(place)} on {format_day(day)}"
        if question.detail in ("dark", "light"):
            state = "light" if sun.elevation(observer, moment) > _CIVIL_TWILIGHT else "dark"
            now = clock(moment.astimezone(zone), context)
            said.append(
                f"{'yes' if state == question.detail else 'no'}, it is {state} in {middle}{name_of(place)} at {now}"
            )
            values.append({"boolean": state == question.detail})
            continue
        events = ("sunrise", "sunset") if question.detail == "daylight" else (question.detail,)
        try:
            times = [getattr(sun, event)(observer, day, tzinfo=zone) + timedelta(seconds=30) for event in events]
        except ValueError:  # near the poles
            is_day = sun.elevation(observer, sun.noon(observer, day, zone)) > 0
            said.append(f"there is no {events[-1]} {there}: it stays {'light' if is_day else 'dark'}")
            continue
        if len(times) == 1:
            said.append(f"{events[0]} {there} is at {clock(times[0], context)}")
            values.append(time_value(times[0]))
        else:
            minutes = round((times[1] - times[0]) % timedelta(1) / timedelta(minutes=1))
            rises, sets = (clock(each, context) for each in times)
            said.append(f"the sun is up for {format_duration(minutes)} {there}, from {rises} to {sets}")
            values += [number_value(minutes, "min"), *map(time_value, times)]
    return Answer(" ".join(map(sentence, said)), values)
