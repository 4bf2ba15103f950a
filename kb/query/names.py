"""The name index: from what someone typed to the things that go by that name."""

from kb.query.directory import MAX_COMPLETIONS, Bearer, Directory
from kb.query.edits import spelt_like
from kb.query.things import Thing

MAX_REMEMBERED = 3_000  # keys, which a few hundred messages fill
MAX_SPELLINGS = 6


class NameIndex:
    def __init__(self, *directories: Directory) -> None:
        self._directories = directories
        self._bearers: dict[str, list[Bearer]] = {}
        self._spellings: dict[tuple[str, int], list[tuple[str, int]]] = {}

    def look_up(self, keys: list[str]) -> dict[str, list[Bearer]]:
        """For each of the keys that is a name, its bearers, the most famous first."""
        known = self._bearers
        if len(known) > MAX_REMEMBERED:
            known.clear()
        if fresh := [key for key in keys if key not in known]:
            found = [each for directory in self._directories for each in directory.bearers(fresh)]
            known.update((key, []) for key in fresh)
            for key, bearer in sorted(found, key=lambda each: -each[1].thing.fame):
                known[key].append(bearer)
        return {key: known[key] for key in keys if known[key]}

    def containing_or_within(self, things: list[int], others: list[int]) -> set[int]:
        """Those of the things that lie in, or hold, one of the others."""
        return {thing for directory in self._directories for thing in directory.nested(things, others)}

    def called(self, noun: str) -> list[Thing]:
        """The best-known things of the sort that a noun names."""
        return [thing for directory in self._directories for thing in directory.called(noun)]

    def spellings(self, key: str, edits: int) -> list[tuple[str, int]]:
        """Other names within that many edits, each with its distance, the closest first."""
        if (key, edits) not in self._spellings:
            if len(self._spellings) > MAX_REMEMBERED:
                self._spellings.clear()
            close = [name for directory in self._directories for name in directory.spelt_near(key)]
            others = [name for name in dict.fromkeys(close) if name != key]
            self._spellings[key, edits] = spelt_like(key, others, edits)[:MAX_SPELLINGS] if others else []
        return self._spellings[key, edits]

    def starting_with(self, key: str) -> list[Thing]:
        """The most famous things with a name that starts so, for completion."""
        if not key.isprintable():  # SQLite takes no half of a surrogate pair
            return []
        found = [thing for directory in self._directories for thing in directory.starting_with(key)]
        return sorted(found, key=lambda thing: -thing.fame)[:MAX_COMPLETIONS]

    def things(self, keys: list[str]) -> list[Thing]:
        return [thing for directory in self._directories for thing in directory.things(keys)]

    def wholes(self, thing: Thing) -> list[Thing]:
        """The things that it is `within`."""
        found = (each for directory in self._directories if thing.within for each in directory.numbered(thing.within))
        return [each for each in found if type(each) is type(thing)]
