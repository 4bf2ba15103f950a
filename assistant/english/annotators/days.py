"""What a date expression means, and which days that comes to from a given day."""

from calendar import monthrange
from datetime import date, timedelta
from typing import ClassVar, Literal, NamedTuple

from dateutil.relativedelta import relativedelta, weekday
from msgspec.structs import replace

from assistant.english.annotators.festivals import festival_days
from assistant.english.words import ordinal
from kb.query.terms import Record

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
SATURDAY = 5
SLIP_MONTHS = 6


class Days(NamedTuple):
    """One day, or a span from `first` to `last`."""

    first: date
    last: date | None = None
    doubt: str = ""  # why this is only one of the days that could be meant


class NoSuchDay(Exception):
    """The message says what is wrong, as in "February has no 30th"."""


class Day(Record, frozen=True):
    is_span: ClassVar[bool] = False

    def days(self, today: date, since: date) -> list[Days]:
        """What could be meant. A bare weekday or day is the first such from `since`, which for a return is later."""
        raise NotImplementedError

    def instead_of(self, old: date, today: date) -> list[Days]:
        """What a bare weekday or day means as a change to a date: one near it. Empty for any other kind."""
        return []

    def at_its_end(self) -> "Day":
        """What "the end of" it means where one day is needed: a month's last. Other kinds stay as they are."""
        return self


class Weekday(Day, frozen=True):
    weekday: int
    which: Literal["first", "next", "last", "after", "before"] | int = "first"  # or whole weeks on from this one

    def days(self, today: date, since: date) -> list[Days]:
        in_this_week = today + timedelta(self.weekday - today.weekday())
        if self.which == "first":
            return [Days(since + timedelta((self.weekday - since.weekday()) % 7))]
        if self.which == "after" or (self.which == "next" and since > in_this_week + timedelta(weeks=1)):
            return [Days(since + relativedelta(days=1, weekday=self.weekday))]
        if self.which in ("last", "before"):
            later = today if self.which == "last" else since
            return [Days(later + relativedelta(days=-1, weekday=weekday(self.weekday, -1)))]
        if self.which != "next":
            return [Days(in_this_week + timedelta(weeks=self.which))]
        days = [in_this_week + timedelta(weeks=weeks) for weeks in (0, 1)]
        ahead = [day for day in days if day > today and day >= since] or [days[1]]
        return [Days(day, doubt=f"Which {WEEKDAYS[self.weekday]}?" if len(ahead) > 1 else "") for day in ahead]

    def instead_of(self, old: date, today: date) -> list[Days]:
        if self.which in ("after", "before"):
            return self.days(today, old)
        return self.days(today, max(today, old - timedelta(3))) if self.which == "first" else []


class CalendarDay(Day, frozen=True):
    day: int
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    months_on: int | None = None  # "of next month"

    def days(self, today: date, since: date) -> list[Days]:
        day = self._date(today, since)
        if self.weekday is None or self.weekday == day.weekday():
            return [Days(day)]
        clash = f"{day.day} {MONTHS[day.month - 1]} is a {WEEKDAYS[day.weekday()]}. Which day do you mean?"
        nearest = day + timedelta((self.weekday - day.weekday() + 3) % 7 - 3)
        return [Days(day, doubt=clash), Days(nearest if nearest >= since else nearest + timedelta(7), doubt=clash)]

    def instead_of(self, old: date, today: date) -> list[Days]:
        if self.month is not None or self.months_on is not None:
            return []
        starts = (old.replace(day=1), old - timedelta(15))  # in its month, and the nearest
        found = list(dict.fromkeys(days for start in starts for days in self.days(today, max(today, start))))
        return [days._replace(doubt=days.doubt or "Which date?") for days in found] if len(found) > 1 else found

    def _date(self, today: date, since: date) -> date:
        if self.months_on is not None:
            months = [today + relativedelta(months=self.months_on)]
        elif self.month is None:
            months = [since + relativedelta(months=ahead) for ahead in range(3)]
        else:
            # A return that is named for just before the departure is a slip, and not one for nearly a year later.
            since = max(today, since - relativedelta(months=SLIP_MONTHS))
            years = [self.year] if self.year else [since.year, since.year + 1]
            months = [date(year, self.month, 1) for year in years]
        real = [month.replace(day=self.day) for month in months if self.day <= monthrange(month.year, month.month)[1]]
        if not real or (len(months) > 1 and real[-1] < since):
            raise NoSuchDay(f"{MONTHS[months[0].month - 1]} has no {ordinal(self.day)}")
        return next((day for day in real if day >= since), real[-1])


class Offset(Day, frozen=True):
    """Days and months from today, or from another day."""

    days_on: int
    months_on: int = 0
    base: Day | None = None

    def days(self, today: date, since: date) -> list[Days]:
        shift = relativedelta(days=self.days_on, months=self.months_on)
        bases = self.base.days(today, since) if self.base else [Days(today)]
        return [Days(base.first + shift, doubt=base.doubt) for base in bases]


class After(Day, frozen=True):
    """The first day past a day or a span."""

    day: Day

    def days(self, today: date, since: date) -> list[Days]:
        return [Days((last or first) + timedelta(1), doubt=doubt) for first, last, doubt in self.day.days(today, since)]


class NthWeekday(Day, frozen=True):
    """Such as the second Monday in May. The last is number -1."""

    nth: int
    weekday: int
    month: int

    def days(self, today: date, since: date) -> list[Days]:
        shift = relativedelta(month=self.month, day=31 if self.nth < 0 else 1, weekday=weekday(self.weekday, self.nth))
        return [Days(next(day for years in (0, 1) if (day := date(today.year + years, 1, 1) + shift) >= today))]


class LastDay(Day, frozen=True):
    """Of a span."""

    span: Day

    def days(self, today: date, since: date) -> list[Days]:
        return [Days(last or first) for first, last, _ in self.span.days(today, since)]


class Holiday(Day, frozen=True):
    holiday: str
    year: int | None = None

    @property
    def title(self) -> str:
        return " ".join(word if word.startswith(("al-", "de")) else word.capitalize() for word in self.holiday.split())

    def days(self, today: date, since: date) -> list[Days]:
        if self.holiday == "eid":  # there are two, and people call either just that
            both = (replace(self, holiday=name).days(today, since)[0] for name in ("eid al-fitr", "eid al-adha"))
            return sorted(days._replace(doubt="Eid al-Fitr and Eid al-Adha are both ahead. Which?") for days in both)
        years = [self.year] if self.year else [since.year, since.year + 1]
        found = (day for year in years for day in festival_days(self.holiday, year) if self.year or day >= since)
        if (day := next(found, None)) is None:
            raise NoSuchDay(f"I don't hold the date of {self.title} in {years[0]}")
        return [Days(day)]


class Tonight(Day, frozen=True):
    """Today, where any hour that is said of it is one of the night."""

    def days(self, today: date, since: date) -> list[Days]:
        return [Days(today)]


class InYear(Day, frozen=True):
    """A day that comes round every year, in this one or some years on."""

    day: Day
    years_on: int

    def days(self, today: date, since: date) -> list[Days]:
        start = date(today.year + self.years_on, 1, 1)
        return self.day.days(start, start)


class WeekdayFrom(Day, frozen=True):
    """Such as the Friday before Easter."""

    weekday: int
    day: Day
    step: Literal[-1, 1]

    def days(self, today: date, since: date) -> list[Days]:
        shift = relativedelta(days=self.step, weekday=weekday(self.weekday, self.step))
        return [Days(base.first + shift, doubt=base.doubt) for base in self.day.days(today, since)]


class SameDay(Day, frozen=True):
    """The date under discussion, or else today's, some days and months on."""

    days_on: int
    months_on: int
    month: int | None = None  # or in the month that is named

    def days(self, today: date, since: date) -> list[Days]:
        day = since + relativedelta(days=self.days_on, months=self.months_on, month=self.month)
        return [Days(day + relativedelta(years=bool(self.month and day < today)))]

    def instead_of(self, old: date, today: date) -> list[Days]:
        return self.days(today, old)


class Week(Day, frozen=True):
    """A Monday-to-Sunday week, or what is left of it from some weekday on."""

    is_span: ClassVar[bool] = True

    weeks_on: int
    from_weekday: int = 0

    def days(self, today: date, since: date) -> list[Days]:
        monday = today + timedelta(7 * self.weeks_on - today.weekday())
        return [Days(max(today, monday + timedelta(self.from_weekday)), monday + timedelta(6))]


class WeekendOf(Day, frozen=True):
    """The weekend nearest a day, drawn out to take that day in."""

    is_span: ClassVar[bool] = True

    day: Day

    def days(self, today: date, since: date) -> list[Days]:
        day = self.day.days(today, since)[0].first
        saturday = day + timedelta((SATURDAY - day.weekday() + 3) % 7 - 3)
        return [Days(max(today, min(day, saturday)), max(day, saturday + timedelta(1)))]


class Month(Day, frozen=True):
    """A month or a stretch of it. It is named, or counted on from this one."""

    is_span: ClassVar[bool] = True

    month: int | None = None
    year: int | None = None
    months_on: int = 0
    first_day: int = 1
    last_day: int = 31

    def days(self, today: date, since: date) -> list[Days]:
        start = today + relativedelta(year=self.year, month=self.month, months=self.months_on, day=self.first_day)
        if self.month and not self.year and start + relativedelta(day=self.last_day) < today:
            start += relativedelta(years=1)
        end = start + relativedelta(day=self.last_day)
        return [Days(max(start, today) if end >= today else start, end)]

    def at_its_end(self) -> Day:
        return LastDay(self) if self.first_day > 1 and self.last_day == 31 else self


class EitherOrder(Day, frozen=True):
    """A date such as 3/4, where the user's date order is not known."""

    readings: tuple[CalendarDay, ...]

    def days(self, today: date, since: date) -> list[Days]:
        return [found._replace(doubt="Which date?") for day in self.readings for found in day.days(today, since)]


class Impossible(Day, frozen=True):
    """Something in the form of a date that cannot be taken as one."""

    why: str

    def days(self, today: date, since: date) -> list[Days]:
        raise NoSuchDay(self.why)


def format_day(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"
