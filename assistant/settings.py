"""What a user prefers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Settings:
    units: Literal["metric", "imperial"] = "metric"
    date_order: Literal["MDY", "DMY"] | None = None  # with None, a date such as 3/4 is asked about
    clock: Literal[12, 24] = 24
    places: Mapping[str, str] = field(default_factory=dict)  # the user's own names, such as "home", for things' keys
