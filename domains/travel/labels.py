"""Whether a trip is the one that an example gives."""

from typing import Any

from assistant import Json

# An example that leaves these out says nothing about them.
_OPTIONAL = frozenset({"depart_by", "return_from", "return_mode", "other_return", "onward", "alternatives"})


def faults(wanted: Json, found: Json, ignore: list[str]) -> list[str]:
    """The fields in which they differ."""
    names = sorted((wanted.keys() | (found.keys() - _OPTIONAL)) - set(ignore))
    return [name for name in names if not _same(name, wanted.get(name), found.get(name))]


def _same(name: str, wanted: Any, found: Any) -> bool:
    if isinstance(wanted, dict) and "any" in wanted:
        return any(_same(name, option, found) for option in wanted["any"])
    if name == "request":
        return bool((wanted or "trip") == (found or "trip"))
    if name.endswith("airlines"):
        return sorted(wanted or ()) == sorted(found or ())
    if name == "onward" and wanted and found and len(wanted) == len(found):
        return not any(
            faults(part, other, [] if "origin" in part else ["origin"])
            for part, other in zip(wanted, found, strict=True)
        )
    if name == "alternatives" and wanted and found:
        return bool(wanted.keys() == found.keys())
    if isinstance(wanted, dict) and "ids" in wanted:
        return isinstance(found, dict) and found.get("id") in wanted["ids"]
    return bool(wanted == found)
