"""A set that was worked out outside SQL, and is handed back to it by its members' ids."""

import re
from collections.abc import Collection

from kb.query.catalog import Kind, Kinds, Rows

MEMBER = "1"

_THINGS = Rows("things", ("id",))


class Numbered(Kind, frozen=True, eq=False):
    """Unlike a choice of named things, it may hold every town at little cost."""

    marks: str  # a character for each id from 1, so that SQL tests a thing without a search
    count: int

    @classmethod
    def of(cls, ids: Collection[int], kinds: Kinds = None) -> "Numbered":
        marks, mark = bytearray(b"0") * max(ids, default=0), ord(MEMBER)
        for number in ids:
            marks[number - 1] = mark
        return cls("numbered", _THINGS, kinds, marks.decode(), marks.count(mark))

    def ids(self) -> list[int]:
        return list(map(re.Match.end, re.finditer(MEMBER, self.marks)))
