"""The obvious other ways to write a feature's name: "Nile River", "Everest", "Yosemite"."""

import re
from collections.abc import Iterator

# A feature this famous owns its bare name ("Everest", "Kilimanjaro"). Below it, "Hood" is only a short form.
FAME_OF_A_BARE_NAME = 6.0
# Bare names that are everyday words, or mean another place first, however famous the feature.
_NEVER_BARE = re.compile(
    r"(?:superior|michigan|ontario|victoria|geneva|kenya|washington|red|black|dead|north|south|southern|yellow|white"
    r"|indian|arctic|caribbean|arabian|central|rocky|glacier|grand|great|blue|green|cook|olympic|angel|easter|long)$",
    re.IGNORECASE,
)
# The generic words that may be left out, and the other wordings of what remains.
_FORMS = {
    "mountain": (r"^(?:Mount|Mont|Monte|Cerro) | (?:Mountain|Peak)$", ("mount {}", "{} mountain")),
    "lake": (r"^Lake (?!of )| Lake$", ("lake {}", "{} lake")),
    "river": (r"^River | River$", ("{} river", "river {}")),
    "ocean": (r" Ocean$", ()),
    "sea": (r" Sea$", ()),
    "desert": (r" Desert$", ("{} desert",)),
    "range": (r" (?:Mountains|Range)$", ("{} mountains", "{} range", "{} mountain range")),
    "island": (r" Islands?$", ()),
    "park": (r" National Parks?(?: and Preserve)?$", ("{} park", "{} np")),
    "waterfall": (r" Falls$", ("{} waterfall",)),
}


def variants(kind: str, name: str, aliases: list[str], fame: float) -> Iterator[tuple[str, str]]:
    """Pairs of a style and a name."""
    if kind not in _FORMS:
        return
    generic, wordings = _FORMS[kind]
    for full in (name, *aliases):
        bare = re.sub(generic, "", full)
        if full == name or bare != full or kind == "river":
            yield from (("alias", wording.format(bare)) for wording in wordings)
        if bare != full:
            is_safe = fame >= FAME_OF_A_BARE_NAME and not _NEVER_BARE.match(bare)
            yield "alias" if is_safe else "short", bare
    if kind == "island" and not re.search("Isl", name):
        yield "alias", f"{name} island"
