"""The days on which a feed's services run."""

from collections import defaultdict
from datetime import date
from itertools import product
from typing import NamedTuple

from sqlalchemy import Connection

from kb.files import insert
from kb.world.imports import schema
from kb.world.imports.gtfs import fields
from kb.world.imports.gtfs.archive import Archive

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class _Weeks(NamedTuple):
    weekdays: int  # bit 0 is Monday
    first_day: int
    last_day: int


class Calendars:
    def __init__(self, archive: Archive) -> None:
        self.numbers: dict[str, int] = {}
        self._weeks: defaultdict[int, list[_Weeks]] = defaultdict(list)
        self._exceptions: defaultdict[int, dict[int, bool]] = defaultdict(dict)
        self._shared: dict[tuple[int, int, int], int | None] = {}

        def calendar(_: int, code: str, start: str, end: str, *flags: str) -> tuple[int, _Weeks]:
            weekdays = sum(int(fields.choice(_WEEKDAYS[bit], flag, "01")) << bit for bit, flag in enumerate(flags))
            return self._number(code), _Weeks(weekdays, fields.day("start_date", start), fields.day("end_date", end))

        def exception(_: int, code: str, when: str, kind: str) -> tuple[int, int, bool]:
            return self._number(code), fields.day("date", when), fields.choice("exception_type", kind, "12") == "1"

        columns = f"service_id start_date end_date {' '.join(_WEEKDAYS)}"
        for service, weeks in archive.read("calendar.txt", columns, calendar):
            self._weeks[service].append(weeks)
        for service, day, runs in archive.read("calendar_dates.txt", "service_id date exception_type", exception):
            self._exceptions[service][day] = runs

    def span(self, service: int) -> tuple[int, int] | None:
        """The first and last day on which it may run."""
        days = [day for weeks in self._weeks[service] if weeks.weekdays for day in weeks[1:]]
        days += [day for day, runs in self._exceptions[service].items() if runs]
        return (min(days), max(days)) if days else None

    def shared(self, one: int, other: int, days_later: int = 0) -> int | None:
        """A service for the days on which `one` runs, and `other` does that many days later. None if it never does."""
        if one == other and not days_later:
            return one
        if (key := (one, other, days_later)) not in self._shared:
            service = len(self.numbers) + len(self._shared)
            for early, late in product(self._weeks[one], self._weeks[other]):
                weekdays = early.weekdays & (late.weekdays | late.weekdays << 7) >> days_later
                first = max(early.first_day, late.first_day - days_later)
                last = min(early.last_day, late.last_day - days_later)
                self._weeks[service] += [_Weeks(weekdays, first, last)] * (first <= last)
            for day in {*self._exceptions[one], *(day - days_later for day in self._exceptions[other])}:
                if (both := self._runs(one, day) and self._runs(other, day + days_later)) != self._runs(service, day):
                    self._exceptions[service][day] = both
            self._shared[key] = service if self.span(service) else None
        return self._shared[key]

    def write(self, connection: Connection) -> None:
        insert(connection, schema.calendars, ((service, *it) for service, weeks in self._weeks.items() for it in weeks))
        rows = ((day, service, runs) for service, days in self._exceptions.items() for day, runs in days.items())
        insert(connection, schema.exceptions, rows)

    def _number(self, code: str) -> int:
        if not code:
            raise ValueError("service_id is empty")
        return self.numbers.setdefault(code, len(self.numbers))

    def _runs(self, service: int, day: int) -> bool:
        weekday = 1 << (day - date.min.toordinal()) % 7
        usually = any(it.weekdays & weekday and it.first_day <= day <= it.last_day for it in self._weeks[service])
        return self._exceptions[service].get(day, usually)
