"""The index of a database's short texts, by their whole keys and by runs of their words."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kb.query.edits import spelt_like
from kb.query.spelling import index_key, name_key

MAX_LETTERS = 80  # of a value that is found by name
MAX_WORDS = 8  # of one that is found by a part of it
MAX_PARTIAL = 3  # values of one column that a part of a name may stand for
MAX_NEAR = 3

WHOLE = 0  # stands for the number of rivals in the entry of a whole text

# A turn makes hundreds of look-ups, which SQLAlchemy would make three times slower.
_TABLE = """CREATE TABLE entries (
    key TEXT, place INTEGER, text TEXT, rivals INTEGER, PRIMARY KEY (key, place, text)
) WITHOUT ROWID"""
_ENTRIES = "SELECT key, place, text, rivals FROM entries WHERE key IN (?, ?, ?)"
_KEYS = "SELECT DISTINCT key FROM entries WHERE key >= ?1 AND key < ?1 || char(1114111) AND NOT rivals"

Entry = tuple[str, int, str, int]


def key_of(text: str) -> str:
    """The same for any case, accents, spacing and punctuation."""
    return index_key(text).replace(" ", "")


class Index:
    """Lies in memory. Columns are known to it by number."""

    def __init__(self, saved: bytes = b"") -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._keys: dict[str, dict[int, list[str]]] = {}  # by initial and length
        if saved:
            self._connection.deserialize(saved)
        else:
            self._connection.execute(_TABLE)

    def saved(self) -> bytes:
        return self._connection.serialize()

    def close(self) -> None:
        self._connection.close()

    def remove(self, place: int) -> None:
        with self._connection:
            self._connection.execute("DELETE FROM entries WHERE place = ?", [place])
        self._keys.clear()

    def add(self, place: int, texts: Iterable[str], *, with_parts: bool) -> None:
        entries, parts, rivals = list[Entry](), list[tuple[str, str]](), Counter[str]()
        for text in sorted(texts):
            spaced = name_key(text)
            if key := spaced.removeprefix("the ").replace(" ", ""):
                entries.append((key, place, text, WHOLE))
            if with_parts and 1 < len(words := spaced.split()) <= MAX_WORDS:
                runs = ("".join(words[at : at + size]) for size in (2, 3) for at in range(len(words) - size + 1))
                for part in {*words, *runs} - {key}:
                    rivals[part] = count = rivals.get(part, 0) + 1
                    if count <= MAX_PARTIAL:
                        parts.append((part, text))
        entries += [(part, place, text, rivals[part]) for part, text in parts]
        with self._connection:
            self._connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", entries)
        self._keys.clear()

    def entries(self, key: str, second: str = "", third: str = "") -> Sequence[Entry]:
        return self._connection.execute(_ENTRIES, (key, second, third)).fetchall()

    def near(self, key: str, edits: int) -> list[str]:
        """The closest whole keys with the same first letter."""
        if (by_length := self._keys.get(key[0])) is None:
            by_length = self._keys[key[0]] = defaultdict(list)
            for (other,) in self._connection.execute(_KEYS, key[:1]):
                by_length[len(other)].append(other)
        others = [each for length in range(len(key) - edits, len(key) + edits + 1) for each in by_length[length]]
        return [other for other, _ in spelt_like(key, others, edits)[:MAX_NEAR]] if others else []
