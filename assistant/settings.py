"""What a user prefers, and how that is kept between runs."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from assistant.faults import InputError
from assistant.files import erase, write_atomically

FILE_NAME = "settings.json"

# Each setting's values, by the words that choose them.
CHOICES: dict[str, dict[str, Any]] = {
    "units": {"metric": "metric", "imperial": "imperial"},
    "date_order": {"mdy": "MDY", "dmy": "DMY", "ask": None},
    "clock": {"12": 12, "24": 24},
}

# The settings that hold the user's own names, and what each name stands for.
NAMED = {"places": 'an id, as in {"home": "geonames:2996944"}', "saved": "a meaning in notation"}

# By the territory in a locale's name.
_IMPERIAL = {"LR", "MM", "US"}
_MONTH_FIRST = {"PH", "US"}
_EITHER_ORDER = {"", "CA", "CN", "HU", "JP", "KE", "KR", "LT", "MN", "TW", "ZA"}
_TWELVE_HOURS = {"AU", "BD", "CA", "EG", "IN", "NZ", "PH", "PK", "SA", "US"}


class Settings(Struct, frozen=True):
    units: Literal["metric", "imperial"] = "metric"
    date_order: Literal["MDY", "DMY"] | None = None  # with None, a date such as 3/4 is asked about
    clock: Literal[12, 24] = 24
    places: Mapping[str, str] = field(default_factory=dict)  # the user's own names, such as "home", for things' keys
    saved: Mapping[str, str] = field(default_factory=dict)  # meanings in notation, by the names that the user gave

    def choosing(self, name: str, word: str) -> "Settings":
        """With one of `CHOICES` made."""
        if name not in CHOICES:
            raise InputError(f"There is no setting “{name}”. There are {', '.join(CHOICES)}.")
        if word.lower() not in CHOICES[name]:
            raise InputError(f"The setting {name} is {' or '.join(CHOICES[name])}.")
        return replace(self, **{name: CHOICES[name][word.lower()]})

    def choices(self) -> dict[str, str]:
        """The word for each of `CHOICES` as it stands."""
        return {name: word for name in CHOICES for word, value in CHOICES[name].items() if getattr(self, name) == value}


def setting_name(typed: str) -> str:
    return typed.lower().replace("-", "_")


def default_home() -> Path:
    """The one folder for all that is stored."""
    if home := os.environ.get("WHICHWAY_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("whichway")


def locale_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    def territory(category: str) -> str:
        locale = environment.get("LC_ALL") or environment.get(category) or environment.get("LANG", "")
        return found[1] if (found := re.match(r"[a-z]+_([A-Z]{2})", locale)) else ""

    dates = territory("LC_TIME")
    return Settings(
        units="imperial" if territory("LC_MEASUREMENT") in _IMPERIAL else "metric",
        date_order="MDY" if dates in _MONTH_FIRST else None if dates in _EITHER_ORDER else "DMY",
        clock=12 if dates in _TWELVE_HOURS else 24,
    )


def load_settings(home: Path, defaults: Settings) -> Settings:
    return replace(defaults, **_stored(home / FILE_NAME))


def save_settings(home: Path, before: Settings, after: Settings) -> None:
    """Stores only what changed, so that the rest still follows the locale and two open chats lose nothing."""
    path = home / FILE_NAME
    stored = _stored(path)
    for name, new in asdict(after).items():
        if name in NAMED and new != (old := getattr(before, name)):
            kept = {label: value for label, value in stored.get(name, {}).items() if label in new or label not in old}
            stored[name] = kept | {label: value for label, value in new.items() if old.get(label) != value}
        elif new != getattr(before, name):
            stored[name] = new
    _write(path, stored)


def erase_names(home: Path) -> bool:
    """Keeps only the choices that can be read. Whatever else the file holds, however mistyped, may be personal.

    False if the choices have gone too, since they could not be written back.
    """
    path, kept = home / FILE_NAME, dict[str, Any]()
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        for name, written in json.loads(path.read_bytes()).items():
            with suppress(InputError):
                kept |= {name: _value_of(name, written)} if name in CHOICES else {}
    erase(path)  # first, so that a full disk costs the choices and does not keep the names
    try:
        if kept:
            _write(path, kept)
    except OSError:
        return False
    return True


def _write(path: Path, stored: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(stored, indent=2) + "\n", is_private=True)


def _stored(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}. Mend it or delete it.") from error
    if not isinstance(stored, dict):
        raise InputError(f"{path} does not hold settings. Mend it or delete it.")
    try:
        return {name: _value_of(name, written) for name, written in stored.items()}
    except InputError as error:
        raise InputError(f"{path}: {error} Mend it or delete it.") from error


def _value_of(name: str, written: object) -> Any:
    """A choice is written as its value, or by hand as the word that `/set` takes."""
    if name not in NAMED:
        return getattr(Settings().choosing(name, "ask" if written is None else str(written).strip()), name)
    if not isinstance(written, dict) or not all(isinstance(key, str) for key in written.values()):
        raise InputError(f'"{name}" gives each name {NAMED[name]}.')
    return written
