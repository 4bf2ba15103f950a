"""Texts of one column that differ only in case or in spaces at the ends. A filter takes them as one, so groups must."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any

from msgspec import Struct

from kb.query.plan import Expr, op

MAX_RESPELT = 300  # texts that one statement may list


class Variants(Struct, frozen=True):
    respelt: tuple[tuple[str, str], ...] = ()  # each rarer spelling with the usual one. Empty if they cannot be listed

    def unified(self, cell: Expr, bind: Callable[[object], Expr]) -> Expr:
        if not self.respelt:
            return folded(cell)
        return op("respelt", cell, *(bind(text) for pair in self.respelt for text in pair))


def variants_among(distinct: Collection[Any], sample: Iterable[Any], *, has_all: bool) -> Variants | None:
    texts = [cell for cell in distinct if type(cell) is str]
    if not (surplus := len(texts) - len(set(map(plain, texts)))):
        return None
    if surplus > MAX_RESPELT or not has_all:
        return Variants()
    uses, usual = Counter(sample), dict[str, str]()
    for text in sorted(texts, key=lambda each: (each != each.strip(), -uses[each], each)):
        usual.setdefault(plain(text), text)
    return Variants(tuple((text, usual[plain(text)]) for text in sorted(texts) if text != usual[plain(text)]))


def plain(text: str) -> str:
    return text.strip().casefold()


def folded(cell: Expr) -> Expr:
    """SQLite knows the cases of ASCII only."""
    return op("lower", op("trim", cell))
