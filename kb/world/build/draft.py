"""A knowledge base in memory, while it is being put together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from kb.query.spelling import index_key
from kb.world.globe import great_circle_km

# Of the names besides the primary one. Where a thing has a spelling in several styles, the first of these is kept.
STYLES = ("alias", "code", "demonym", "short", "foreign")


class Entry(Struct, eq=False, gc=False):
    """A row of `kb.world.schema.things` that can still change."""

    id: int  # its place among the entries, from 1
    key: str
    kind: str
    name: str
    spelling: str  # the key of its primary name in the index
    source: int
    fame: float
    lat: float | None = None
    lon: float | None = None
    timezone: str | None = None
    region: str | None = None
    state: "Entry | None" = None
    country: "Entry | None" = None

    def km_from(self, other: "Entry") -> float:
        """Both have positions."""
        return great_circle_km(self.lat or 0, self.lon or 0, other.lat or 0, other.lon or 0)


class Draft:
    """Things and facts by table. Stating a fact again replaces it."""

    def __init__(self) -> None:
        self.sources: dict[tuple[str, str, str], int] = {}
        self.entries: dict[str, Entry] = {}
        self.other_names: defaultdict[Entry, dict[str, str]] = defaultdict(dict)  # the style of each key
        self.measures: defaultdict[str, dict[Entry, tuple[float, int]]] = defaultdict(dict)
        self.texts: dict[tuple[str, int, str], int] = {}
        # Subjects may share one mapping of objects to sources, so it is replaced and never changed.
        self.links: defaultdict[str, dict[Entry, Mapping[Entry, int]]] = defaultdict(dict)
        self.tags: defaultdict[str, set[Entry]] = defaultdict(set)
        self.routes: dict[tuple[int, int, int], int] = {}
        self.limits: dict[str, str] = {}  # by coverage topic

    def source(self, name: str, licence: str, as_of: str) -> int:
        return self.sources.setdefault((name, licence, as_of), len(self.sources) + 1)

    def add(self, key: str, kind: str, name: str, source: int, fame: float, *, indexed_as: str = "") -> Entry:
        """A new thing, findable by its name, or by `indexed_as` where the name alone says too little."""
        if key in self.entries:
            raise ValueError(f"{key} is given twice")
        spelling = index_key(indexed_as or name)
        entry = self.entries[key] = Entry(len(self.entries) + 1, key, kind, name, spelling, source, fame)
        return entry

    def of_kind(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.kind in kinds]

    def name(self, entry: Entry, style: str, spellings: Iterable[str]) -> None:
        for spelling in spellings:
            key = index_key(spelling)
            if key and key != entry.spelling:
                held = self.other_names[entry].setdefault(key, style)
                if held != style and STYLES.index(style) < STYLES.index(held):
                    self.other_names[entry][key] = style

    def names(self, entry: Entry, *styles: str) -> list[str]:
        """The keys of its primary name and of the others, or of those in these styles."""
        others = self.other_names.get(entry, {})
        return [entry.spelling, *(key for key, style in others.items() if not styles or style in styles)]

    def rename(self, entry: Entry, name: str) -> None:
        """The former name stays as an alias."""
        self.other_names[entry][entry.spelling] = "alias"
        entry.name, entry.spelling = name, index_key(name)
        self.other_names[entry].pop(entry.spelling, None)

    def measure(self, entry: Entry, measure: str, value: float | None, source: int) -> None:
        if value is not None:
            self.measures[measure][entry] = value, source

    def value(self, entry: Entry, measure: str) -> float | None:
        held = self.measures[measure].get(entry)
        return held[0] if held else None

    def text(self, entry: Entry, attribute: str, values: Iterable[str], source: int) -> None:
        for value in values:
            if value:
                self.texts[attribute, entry.id, value] = source

    def link(self, subject: Entry, relation: str, objects: Iterable[Entry], source: int) -> None:
        linked = dict.fromkeys(objects, source)
        if held := self.links[relation].get(subject):
            linked = {**held, **linked}
        linked.pop(subject, None)
        self.links[relation][subject] = linked

    def linked(self, subject: Entry, relation: str) -> list[Entry]:
        return list(self.links[relation].get(subject, ()))

    def border(self, one: Entry, others: Iterable[Entry], source: int) -> None:
        for other in others:
            self.link(one, "borders", [other], source)
            self.link(other, "borders", [one], source)

    def tag(self, entry: Entry, tag: str) -> None:
        self.tags[tag].add(entry)
