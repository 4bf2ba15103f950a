"""A place's name within a sentence."""

from assistant import Thing, words
from domains.geography import facts as f

_STATES_WITH_NAMESAKES = ("Georgia", "New York", "Washington")
_WITH_THE = words("river sea ocean desert range line")
_BARE_ENDINGS = ("Africa", "Asia", "Europe", "America", "nesia", "Canada", "England", "avia", "china")
_BUILT = ("Tower", "Building", "Canyon", "Canal", "Museum", "Memorial", "Monument", "House", "Reef", "Gate Bridge")
_BARE_GROUPS = ("NATO", "ASEAN", "BRICS", "Mercosur", "Benelux")
_OPENINGS_WITH_THE = (
    *("USA", "United ", "Netherlands", "Philippines", "Bahamas", "Maldives", "Gambia"),
    *("Schengen", "Caribbean", "Middle East", "Americas", "European Union"),
)


def title(thing: Thing) -> str:
    name = thing.name
    if thing.kind == "river":
        return f"the {name}" if "River" in name or name.startswith("Rio ") else f"the {name} River"
    if name.endswith((" Sound", " Bay")):
        return name
    if thing.kind == "currency":
        return f"the {name.replace('Euro', 'euro')}"
    if _takes_the(name, thing.kind):
        return f"the {name}"
    if name in _STATES_WITH_NAMESAKES and thing.kind in ("state", "country"):
        return f"the {thing.kind} of {name}"
    needs_its_region = thing.kind in f.TOWNS | f.STATES and thing.region != name and not thing.key.startswith("iso:GB-")
    return thing.full_name if needs_its_region else name


def _takes_the(name: str, kind: str) -> bool:
    if kind in _WITH_THE or (kind != "airline" and name.startswith(_OPENINGS_WITH_THE)):
        return True
    if kind == "group":
        return not name.endswith(_BARE_ENDINGS) and name not in _BARE_GROUPS
    if kind == "landmark":
        return name.endswith(_BUILT) or " of " in name
    if kind in ("lake", "point"):
        return name.endswith((" Sea", " Ocean"))
    return kind in f.NATIONS and name.endswith(("Republic", "Islands"))
