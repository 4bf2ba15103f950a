"""Places, times and days in words and as values."""

from datetime import date, datetime

from assistant import Context, Json, counted, format_time
from domains.clocks.question import NamedZone, Where
from kb.world.globe import Place


def name_of(where: Where) -> str:
    if isinstance(where, Place):
        is_plural = where.kind == "country" and where.name.startswith(("United", "Netherlands", "Philippines"))
        return f"the {where.name}" if is_plural else where.name
    return where.label if isinstance(where, NamedZone) else "your time"


def at(where: Where) -> str:
    """To follow a time of day."""
    return f"in {name_of(where)}" if isinstance(where, Place) else name_of(where)


def clock(moment: datetime, context: Context) -> str:
    return format_time(moment.hour * 60 + moment.minute, context.settings)


def time_value(moment: datetime) -> Json:
    return {"name": f"{moment:%H:%M}", "kind": "time", "time": moment.isoformat(timespec="minutes")}


def date_value(day: date) -> Json:
    return {"name": day.isoformat(), "kind": "date"}


def from_today(day: date, context: Context) -> str:
    days = (day - context.now.date()).days
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(days)
    return near or (f"in {counted(days, 'day')}" if days > 0 else f"{counted(-days, 'day')} ago")
