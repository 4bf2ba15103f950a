import pytest

from assistant import Settings
from assistant.english.annotators.times import format_duration, format_time, merge_hours


def shown(hours):
    windows = ("-".join(format_time(end, Settings()) for end in window) for window, _ in hours.windows())
    return " or ".join(windows)


@pytest.mark.parametrize(
    ("text", "window"),
    [
        ("at 5pm", "17:00-17:00"),
        ("around 5pm", "16:30-17:30"),
        ("by 10am", "00:00-10:00"),
        ("after 6pm", "18:00-23:59"),
        ("not before 10am", "10:00-23:59"),
        ("morning", "05:00-12:00"),
        ("early morning", "05:00-09:00"),
        ("late morning", "09:00-12:00"),
        ("afternoon", "12:00-18:00"),
        ("early afternoon", "12:00-15:00"),
        ("late afternoon", "15:00-18:00"),
        ("evening", "18:00-22:00"),
        ("early evening", "17:00-20:00"),
        ("late evening", "20:00-23:59"),
        ("at night", "20:00-23:59"),
        ("before 9 in the morning", "00:00-09:00"),
        ("half past six in the evening", "18:30-18:30"),
        ("quarter to one pm", "12:45-12:45"),
        ("seven thirty pm", "19:30-19:30"),
        ("12am", "00:00-00:00"),
        ("12pm", "12:00-12:00"),
        ("before midnight", "00:00-23:59"),
        ("around 11:45pm", "23:15-00:15"),
        ("06:15", "06:15-06:15"),
        ("at 1430", "14:30-14:30"),
        ("between 2 and 4pm", "14:00-16:00"),
        ("between 11 and 2", "11:00-14:00"),
        ("between 10pm and 2am", "22:00-02:00"),
        ("at 5", "17:00-17:00 or 05:00-05:00"),
        ("at 8", "08:00-08:00 or 20:00-20:00"),
    ],
)
def test_windows(meanings, text, window):
    assert shown(meanings("Hours", text)[0]) == window


@pytest.mark.parametrize("text", ["5", "at 25", "9:75", "14:00 am"])
def test_what_is_no_time(meanings, text):
    assert meanings("Hours", text) == []


def test_a_zone_stands_for_its_clock_all_year(meanings):
    assert meanings("Hours", "3pm EST")[0].zone == meanings("Hours", "3pm eastern time")[0].zone == "America/New_York"


@pytest.mark.parametrize(
    ("one", "other", "window"),
    [
        ("in the evening", "before nine", "00:00-21:00"),
        ("after 2pm", "before 5", "14:00-17:00"),
        ("morning", "early morning", "05:00-09:00"),
        ("morning", "evening", None),
        ("after 2pm", "after 5pm", None),
        ("at 2pm", "before 5pm", None),
    ],
)
def test_two_remarks_merge_unless_they_disagree(meanings, one, other, window):
    merged = merge_hours(meanings("Hours", one)[0], meanings("Hours", other)[0])
    assert (merged and shown(merged)) == window


def test_formats():
    assert [format_time(minutes, Settings(clock=12)) for minutes in (0, 725)] == ["12:00 am", "12:05 pm"]
    assert list(map(format_duration, [0, 59.6, 135])) == ["0 min", "1 h", "2 h 15 min"]
