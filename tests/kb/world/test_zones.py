from datetime import UTC, datetime, timedelta
from importlib.resources import files
from zoneinfo import ZoneInfoNotFoundError

import pytest

from kb.world import zones


@pytest.fixture(autouse=True)
def uncached(monkeypatch):
    for name in ("time_zone", "_newest_first"):
        monkeypatch.setattr(zones, name, getattr(zones, name).__wrapped__)


@pytest.mark.parametrize(("release", "hours"), [("2001a", 0), ("2999a", 9)])
def test_the_newest_rules_are_used(tmp_path, monkeypatch, release, hours):
    (tmp_path / "tzdata.zi").write_text(f"# version {release}\n")
    (tmp_path / "UTC").write_bytes(files("tzdata").joinpath("zoneinfo/Asia/Tokyo").read_bytes())
    monkeypatch.setattr(zones, "TZPATH", [str(tmp_path)])
    assert datetime(2027, 1, 1, tzinfo=UTC).astimezone(zones.time_zone("UTC")).utcoffset() == timedelta(hours=hours)


@pytest.mark.parametrize("name", ["", "Mars/Olympus", "../zones", "tzdata.zi", "Europe"])
def test_only_a_zone_is_opened(name):
    with pytest.raises(ZoneInfoNotFoundError):
        zones.time_zone(name)
