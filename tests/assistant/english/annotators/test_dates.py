"""Today is Wednesday 10 March 2027, unless a test says otherwise."""

from datetime import date

import pytest

from assistant.english.annotators.days import NoSuchDay
from tests.conftest import WEDNESDAY

TODAY = WEDNESDAY.date()


@pytest.fixture
def days(meanings):
    """The days or spans that could be meant, with the year left out where it is 2027."""

    def read(text, today=TODAY, since=None, **settings):
        found = meanings("Day", text, **settings)[0].days(today, since or today)
        assert all(each.doubt for each in found) == (len(found) > 1), "several days come with a question"
        spans = (" to ".join(str(day) for day in each[:2] if day) for each in found)
        return " or ".join(spans).replace("2027-", "")

    return read


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("friday", "03-12"),
        ("this tue", "03-16"),
        ("wednesday", "03-10"),
        ("friday next week", "03-19"),
        ("next friday", "03-12 or 03-19"),
        ("next wednesday", "03-17"),
        ("next monday", "03-15"),
        ("last wednesday", "03-03"),
        ("the 12th", "03-12"),
        ("the tenth", "03-10"),
        ("the 9th", "04-09"),
        ("march 10", "03-10"),
        ("march 9", "2028-03-09"),
        ("the twenty first of june 2029", "2029-06-21"),
        ("february 29", "2028-02-29"),
        ("the 2nd of next month", "04-02"),
        ("monday march 15", "03-15"),
        ("monday march 16", "03-16 or 03-15"),
        ("the day after tomorrow", "03-12"),
        ("two weeks from today", "03-24"),
        ("in a fortnight", "03-24"),
        ("a week on friday", "03-19"),
        ("the second monday in may", "05-10"),
        ("the last friday of april", "04-30"),
        ("thanksgiving", "11-25"),
        ("good friday", "03-26"),
        ("new year's day", "2028-01-01"),
        ("two days before christmas", "12-23"),
        ("this week", "03-10 to 03-14"),
        ("next week", "03-15 to 03-21"),
        ("this weekend", "03-13 to 03-14"),
        ("memorial day weekend", "05-29 to 05-31"),
        ("in march", "03-10 to 03-31"),
        ("in february", "2028-02-01 to 2028-02-29"),
        ("late april", "04-21 to 04-30"),
        ("2027-04-05", "04-05"),
        ("5/6", "05-06 or 06-05"),
        ("5/5", "05-05"),
        ("4/25", "04-25"),
        ("25.4.2028", "2028-04-25"),
        ("3/10/27", "03-10 or 10-03"),
    ],
)
def test_days(days, text, meant):
    assert days(text) == meant


@pytest.mark.parametrize(("order", "meant"), [("MDY", "05-06"), ("DMY", "06-05")])
def test_the_date_order_settles_figures_but_not_iso_dates(days, order, meant):
    assert days("5/6", date_order=order) == meant
    assert days("2027-05-06", date_order=order) == "05-06"


@pytest.mark.parametrize(
    ("today", "text", "meant"),
    [
        (date(2027, 1, 31), "in a month", "02-28"),
        (date(2027, 1, 31), "the 30th", "03-30"),
        (date(2027, 12, 31), "tomorrow", "2028-01-01"),
        (date(2027, 12, 31), "next month", "2028-01-01 to 2028-01-31"),
        (date(2027, 3, 14), "monday next week", "03-15"),
        (date(2027, 3, 14), "this weekend", "03-14 to 03-14"),
    ],
)
def test_the_ends_of_weeks_months_and_years(days, today, text, meant):
    assert days(text, today) == meant


@pytest.mark.parametrize(("text", "meant"), [("friday", "04-23"), ("the 12th", "05-12"), ("april 15", "04-15")])
def test_a_return_counts_from_the_departure_unless_it_names_its_month(days, text, meant):
    assert days(text, since=date(2027, 4, 20)) == meant


@pytest.mark.parametrize("text", ["february 30", "april 31", "february 29 2029", "13/13", "2027-02-30"])
def test_a_day_that_does_not_exist_is_not_moved(days, text):
    with pytest.raises(NoSuchDay, match=r"has no|no such date"):
        days(text)


@pytest.mark.parametrize("text", ["a", "we", "at 5", "the 32nd", "in 1.5 days"])
def test_what_is_no_day(meanings, text):
    assert meanings("Day", text) == []


@pytest.mark.parametrize("text", ["from april 6 to 9", "6-9 april", "between the 6th and the 9th of april"])
def test_the_ends_of_a_range_share_a_month(meanings, text):
    first, last = meanings("DayRange", text)[0]
    leaves = first.days(TODAY, TODAY)[0].first
    assert (leaves, last.days(TODAY, leaves)[0].first) == (date(2027, 4, 6), date(2027, 4, 9))
