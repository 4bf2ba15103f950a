"""Towns that people go to for a day or a weekend. The table is model-compiled, and far from complete."""

from pathlib import Path

from assistant import Context
from kb.query.spelling import name_key
from kb.world.globe import Place, places_among

TABLE = Path(__file__).with_name("getaways.txt")
KINDS = ("coast", "old town", "countryside")


def listed() -> list[tuple[str, str, str]]:
    """Each town's name, region and kind."""
    rows = (line.split("|") for line in TABLE.read_text(encoding="utf-8").splitlines()[1:])
    return [
        (name.strip(), region.strip(), kind)
        for region, *columns in rows
        for kind, names in zip(KINDS, columns, strict=True)
        for name in names.split(",")
        if name.strip()
    ]


def _find(context: Context) -> dict[Place, str]:
    bearers, found = context.names.look_up([name_key(name) for name, _, _ in listed()]), {}
    for name, region, kind in listed():
        places = places_among(bearer.thing for bearer in bearers.get(name_key(name), ()))
        towns = [it for it in places if it.kind in ("city", "borough") and (it.region or "").endswith(region)]
        if towns:
            found[max(towns, key=lambda town: town.fame)] = kind
    return found


def getaways(context: Context) -> dict[Place, str]:
    return context.resource(_find)
