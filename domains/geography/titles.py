"""A place's name within a sentence."""

from assistant import Thing, words
from domains.geography import facts as f

_STATES_WITH_NAMESAKES = ("Georgia", "New York", "Washington")
_WITH_THE = words("river sea ocean desert range line")
_BARE_ENDINGS = ("Africa", "Asia", "Europe", "America", "nesia", "Canada", "England", "avia", "china")
_BUILT = ("Tower", "Building", "Canyon", "Canal", "Museum", "Memorial", "Monument", "House", "Reef", "Gate Bridge")
_BARE_GROUPS = ("NATO", "ASEAN", "BRICS", "Mercosur", "Benelux")
_PLURAL_NAMES = (
    "USA",
    "Schengen",
    "Caribbean",
    "Middle East",
    "Americas",
    "United ",
    "Netherlands",
    "Philippines",
    "Bahamas",
    "Maldives",
    "Gambia",
    "European Union",
)


def title(thing: Thing) -> str:
    if thing.kind == "river":
        return (
            f"the {thing.name}" if "River" in thing.name or thing.name.startswith("Rio ") else f"the {thing.name} River"
        )
    if thing.name.endswith((" Sound", " Bay")):
        return thing.name
    if thing.kind in _WITH_THE or (thing.kind != "airline" and thing.name.startswith(_PLURAL_NAMES)):
        return f"the {thing.name}"
    if thing.kind == "currency":
        return f"the {thing.name.replace('Euro', 'euro')}"
    if thing.kind == "group" and not thing.name.endswith(_BARE_ENDINGS) and thing.name not in _BARE_GROUPS:
        return f"the {thing.name}"
    if thing.kind == "landmark" and (thing.name.endswith(_BUILT) or " of " in thing.name):
        return f"the {thing.name}"
    if thing.kind in ("lake", "point") and thing.name.endswith((" Sea", " Ocean")):
        return f"the {thing.name}"
    if thing.name in _STATES_WITH_NAMESAKES and thing.kind in ("state", "country"):
        return f"the {thing.kind} of {thing.name}"
    if thing.kind in f.NATIONS and thing.name.endswith(("Republic", "Islands")):
        return f"the {thing.name}"
    if thing.key.startswith("iso:GB-"):
        return thing.name
    return thing.full_name if thing.kind in f.TOWNS | f.STATES and thing.region != thing.name else thing.name
