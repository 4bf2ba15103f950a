"""Answers about holidays: the day of one, and those that a place keeps."""

from datetime import date, timedelta

from msgspec.structs import replace

from assistant import Answer, Context, Json, Table, counted, format_day, holidays_of, listing, sentence
from domains.clocks.question import ClockQuestion, Where
from domains.clocks.wording import date_value, from_today, name_of
from kb.world.globe import Place
from kb.world.places import iso_codes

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
_BY_THE_MOON = "Islamic holidays follow the sighting of the moon, so they may move by a day."


def day_of_holiday(question: ClockQuestion, day: date, context: Context) -> Answer:
    assert question.holiday is not None
    name, title, today = question.holiday.holiday, question.holiday.title, context.now.date()
    if name == "mother's day" and any(_codes(place, context)[0] in ("GB", "IE") for place in question.places[:1]):
        sunday = replace(question.holiday, holiday="mothering sunday")
        return day_of_holiday(replace(question, holiday=sunday), sunday.days(today, today)[0].first, context)
    if name in _NATIONAL:
        place = question.places[0] if question.places else None
        title += f" in {name_of(place) if place else 'the United States'}"
        if place and _codes(place, context)[0] != "US":
            first = today if 0 <= (day - today).days <= 366 and not question.holiday.year else date(day.year, 1, 1)
            kept = _holidays(place, first, first + timedelta(366), context, unofficial=True)
            if not (own := [when for when, each in kept if _NATIONAL[name] in each.lower()]):
                return Answer(f"I don't hold a date for {title}.", act="decline")
            day = own[0]
    text = f"{title} {'was' if day < today else 'is'} on {format_day(day)}, {from_today(day, context)}."
    return Answer(text, [date_value(day)], caveats=(_BY_THE_MOON,) * name.startswith("eid"))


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
    number = counted(len(found), "public holiday") if found else "no public holiday"
    headline = sentence(f"{('Yes, ' if found else 'No, ') * bool(question.detail)}{name} has {number} {span}")
    listed = "; ".join(f"{title}, {day.day} {day:%B}" for day, title in found)
    return Answer(
        f"{headline[:-1]}: {listed}." if found else headline,
        [{"boolean": bool(found)}] if question.detail else [_holiday_value(*each) for each in found],
        headline=headline if found else None,
        table=Table(("date", "holiday"), [(format_day(day), title) for day, title in found]) if found else None,
        caveats=caveats,
    )


def _holidays(
    place: Where, first: date, last: date, context: Context, *, unofficial: bool = False
) -> list[tuple[date, str]]:
    country, region = _codes(place, context)
    years = range(first.year, last.year + 1) if country else ()
    found = (each for year in years for each in holidays_of(country, year, region, unofficial=unofficial))
    return [(day, title) for day, title in found if first <= day <= last]


def _codes(place: Where, context: Context) -> tuple[str, str]:
    return iso_codes(context.kb, place) if isinstance(place, Place) else ("", "")


def _holiday_value(day: date, title: str) -> Json:
    return {"name": title, "kind": "holiday", "date": day.isoformat()}
