"""A knowledge base in memory, while it is being put together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from kb.query.spelling import index_key

# Where one thing has a spelling in several styles, only the first of these is kept.
STYLES = ("primary", "alias", "code", "demonym", "short", "foreign")


class Entry(Struct, eq=False, gc=False):
    """A row of `kb.world.schema.things` that can still change."""

    id: int  # its place among the entries, from 1
    key: str
    kind: str
    name: str
    source: int
    fame: float
    lat: float | None = None
    lon: float | None = None
    timezone: str | None = None
    region: str | None = None
    state: "Entry | None" = None
    country: "Entry | None" = None


class Draft:
    """Things and facts by table. Stating a fact again replaces it."""

    def __init__(self) -> None:
        self.sources: dict[tuple[str, str, str], int] = {}
        self.entries: dict[str, Entry] = {}
        self.names: dict[tuple[str, int], str] = {}
        self.measures: defaultdict[str, dict[Entry, tuple[float, int]]] = defaultdict(dict)
        self.texts: dict[tuple[str, int, str], int] = {}
        self.links: defaultdict[str, dict[Entry, Mapping[Entry, int]]] = defaultdict(dict)
        self.tags: defaultdict[str, set[Entry]] = defaultdict(set)
        self.routes: dict[tuple[int, int, int], int] = {}
        self.limits: dict[str, str] = {}  # by coverage topic
        # Many towns have the same figure or lie in the same places. One copy of each saves 70 MB.
        self._figures: dict[tuple[float, int], tuple[float, int]] = {}
        self._targets: dict[tuple[Entry, int], Mapping[Entry, int]] = {}

    def source(self, name: str, licence: str, as_of: str) -> int:
        return self.sources.setdefault((name, licence, as_of), len(self.sources) + 1)

    def add(self, key: str, kind: str, name: str, source: int, fame: float, *, indexed_as: str = "") -> Entry:
        """A new thing, findable by its name, or by `indexed_as` where the name alone says too little."""
        if key in self.entries:
            raise ValueError(f"{key} is given twice")
        entry = self.entries[key] = Entry(len(self.entries) + 1, key, kind, name, source, fame)
        self.name(entry, "primary", [indexed_as or name])
        return entry

    def of_kind(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.kind in kinds]

    def name(self, entry: Entry, style: str, spellings: Iterable[str]) -> None:
        for spelling in spellings:
            key = index_key(spelling)
            held = self.names.get((key, entry.id))
            if key and (held is None or STYLES.index(style) < STYLES.index(held)):
                self.names[key, entry.id] = style

    def rename(self, entry: Entry, name: str) -> None:
        """The former name stays as an alias."""
        self.names[index_key(entry.name), entry.id] = "alias"
        entry.name = name
        self.name(entry, "primary", [name])

    def measure(self, entry: Entry, measure: str, value: float | None, source: int) -> None:
        if value is not None:
            self.measures[measure][entry] = self._figures.setdefault(figure := (value, source), figure)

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
        self.links[relation][subject] = (
            self._targets.setdefault(next(iter(linked.items())), linked) if len(linked) == 1 else linked
        )

    def linked(self, subject: Entry, relation: str) -> list[Entry]:
        return list(self.links[relation].get(subject, ()))

    def border(self, one: Entry, others: Iterable[Entry], source: int) -> None:
        for other in others:
            self.link(one, "borders", [other], source)
            self.link(other, "borders", [one], source)

    def tag(self, entry: Entry, tag: str) -> None:
        self.tags[tag].add(entry)
