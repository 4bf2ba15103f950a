"""Pieces of meaning: a symbol or an operator, with typed holes. A meaning is its pieces in a row, outermost first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Struct

from kb.query import algebra as a
from kb.query.catalog import Kind, Kinds, Measure, Relation
from kb.query.terms import Frame, Symbol, Term, head_of, notation, rewrite, walk
from kb.query.things import Thing

Sort = Literal["question", "set", "key", "number"]  # a set will do for a question
# Whom a hole speaks of: the piece's own subjects, those that its relation leads to, or others.
About = Literal["same", "related", "other"]
NAME, EVERY_BEARER, NUMBER = "name", "every bearer", "number"  # the heads of pieces that the message itself spells out


class Piece(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    text: str  # in notation, with $1 and $2 for its holes
    sort: Sort
    head: str
    parts: tuple[str, ...] = ()  # what it has in common with other pieces, the most telling first
    holes: tuple[tuple[Sort, About], ...] = ()
    kinds: frozenset[str] | None = None  # of its subjects
    pairs: frozenset[tuple[str, str]] = frozenset()  # of kinds, that its relation holds between

    @property
    def is_spelt_out(self) -> bool:
        return self.head in (NAME, EVERY_BEARER, NUMBER)

    @property
    def shown(self) -> str:
        return self.parts[0] if self.head == "kind" else self.filled(["…"] * len(self.holes))

    def filled(self, fillers: Sequence[str]) -> str:
        first, *others = self.text.split("$") if self.holes else [self.text]
        return first + "".join(fillers[int(each[0]) - 1] + each[1:] for each in others)


class Step(NamedTuple):
    """A piece in its place in a meaning."""

    piece: Piece
    value: Any = None  # the thing, things or number of a piece that is spelt out


END = Piece("anything()", "set", "anything")
BOTH = Piece("and({$1, $2})", "set", "and", holes=(("set", "same"), ("set", "same")))
A_NUMBER = Piece(NUMBER, "number", NUMBER)


def name_piece(kind: str, head: str = NAME) -> Piece:
    return Piece(f"{head} of a {kind}", "set", head, (f"named {kind}", f"a {kind}", "named"), kinds=frozenset({kind}))


class Slot(NamedTuple):
    """A hole that is still to be filled."""

    sort: Sort
    kinds: Kinds
    is_tied: bool = False  # it speaks of the same things as the next slot

    def takes(self, piece: Piece) -> bool:
        is_of_the_sort = piece.sort == self.sort or (self.sort, piece.sort) == ("question", "set")
        return is_of_the_sort and a.common_kinds([self.kinds, piece.kinds]) != frozenset()


Slots = tuple[Slot, ...]
WHOLE: Slots = (Slot("question", None),)


def after(slots: Slots, piece: Piece) -> Slots:
    """The slots that are open once the piece has filled the first."""
    kinds, rest = a.common_kinds([slots[0].kinds, piece.kinds]), list(slots[1:])
    for at, slot in enumerate(rest):
        if not slots[at].is_tied:
            break
        rest[at] = slot._replace(kinds=kinds)
    related = frozenset(other for one, other in piece.pairs if kinds is None or one in kinds)
    opened = []
    for at, (sort, about) in enumerate(piece.holes, 1):
        is_last = at == len(piece.holes)
        is_tied = slots[0].is_tied and about == "same" if is_last else about == piece.holes[at][1] != "other"
        opened.append(Slot(sort, {"same": kinds, "related": related}.get(about), is_tied))
    return (*opened, *rest)


class Splitter(NamedTuple):
    """Takes meanings apart."""

    owners: Mapping[Any, frozenset[str]]  # the kinds that have each figure
    numbers: Iterable[float] = ()  # that the message gives. Any other stays a part of its piece.

    def steps(self, meaning: Any) -> Iterator[Step]:
        match meaning:
            case Thing():
                yield Step(name_piece(meaning.kind), meaning)
            case a.Or(parts) if _are_namesakes(parts):
                yield Step(name_piece(min(a.kinds_of(meaning) or ()), EVERY_BEARER), parts)
            case a.Anything() | Kind() | a.And():
                yield from self._conjuncts(a.conjuncts(meaning))
            case Measure(name=name):
                yield Step(Piece(name, "key", "measure", (name,), kinds=self.owners.get(meaning, meaning.owners)))
            case a.Across(aggregate, _, relation) if not any(isinstance(it, Kind | Thing) for it in walk(meaning)):
                # No noun stands for what it ranges over, so it is said as a whole, as in "with the highest point".
                names = dict.fromkeys(it.name.removeprefix("~") for it in walk(meaning)[::-1] if isinstance(it, Symbol))
                shared = (*names, f"across {notation(aggregate)}")
                yield Step(Piece(notation(meaning), "key", "across", shared, kinds=relation.subjects(None)))
            case int() | float():
                yield Step(A_NUMBER, meaning)
            case _:
                piece, fillers = self._opened(meaning)
                yield Step(piece)
                for filler in fillers:
                    yield from self.steps(filler)

    def _conjuncts(self, parts: frozenset[a.Set]) -> Iterator[Step]:
        """Each kind narrows what follows it, so that "the rivers" and "the rivers in Ohio" begin alike."""
        kinds = [part for part in parts if isinstance(part, Kind)]
        for kind in sorted(kinds, key=lambda each: (-len(each.kinds or ()), each.name)):
            shared = (kind.name, *(f"a {each}" for each in kind.kinds or () if len(kind.kinds or ()) == 1))
            yield Step(Piece(f"and({{{kind.name}, $1}})", "set", "kind", shared, (("set", "same"),), kind.kinds))
        others = sorted(parts.difference(kinds), key=notation)
        for part in others:
            yield from [Step(BOTH)] * (part is not others[-1])
            yield from self.steps(part)
        yield from [Step(END)] * (not others)

    def _opened(self, term: Term) -> tuple[Piece, list[Any]]:
        """The term with a hole for each set, key, question and given number in it, and what filled them."""
        if isinstance(term, Frame):  # its fields are optional, so it has no one shape
            return Piece(notation(term), "question", head_of(type(term).__name__)), []
        head, given = head_of(type(term).__name__), term.arguments()
        members = [each for part in given for each in (sorted(part, key=notation) if _is_several(part) else [part])]
        order = sorted(
            (at for at, each in enumerate(members) if self._sort(each)), key=lambda at: self._rank(members[at])
        )
        texts = iter(f"${order.index(at) + 1}" if at in order else notation(each) for at, each in enumerate(members))
        written = [
            f"{{{', '.join(next(texts) for _ in part)}}}" if _is_several(part) else next(texts) for part in given
        ]
        fixed = [each for at, each in enumerate(members) if at not in order]
        relation = next((each for each in fixed if isinstance(each, Relation)), None)
        parts = [each.name.removeprefix("~") for each in fixed if isinstance(each, Symbol)]
        parts += [f"{relation.name} >"] if relation else []
        parts += [f"{head} {notation(each)}" for each in fixed if isinstance(each, bool | str)]
        piece = Piece(
            f"{head}({', '.join(written)})",
            self._sort(term) or "question",
            head,
            tuple(parts),
            tuple((self._sort(members[at]) or "question", self._about(term, members[at], relation)) for at in order),
            relation.subjects(None) if relation else None,
            relation.pairs if relation else frozenset(),
        )
        return piece, [members[at] for at in order]

    def _sort(self, part: Any) -> Sort | None:
        if isinstance(part, get_args(a.Set)):
            return "set"
        if isinstance(part, get_args(a.Key)):
            return "key"
        if type(part) in (int, float):
            return "number" if part in self.numbers and part != 1 else None
        return "question" if isinstance(part, Term) and not isinstance(part, Symbol) else None

    def _rank(self, part: Any) -> int:
        """A figure comes before the things that have it, since it narrows their kinds."""
        return self._sort(part) != "key"

    def _about(self, term: Term, part: Any, relation: Relation | None) -> About:
        if self._sort(part) not in ("set", "key"):
            return "other"
        if isinstance(term, a.Best | a.Value | a.Summary | a.Not | a.Compare | a.Each):
            return "same"
        return "related" if relation else "other"


def written(steps: Iterator[Step]) -> str:
    """The notation of the meaning that those steps begin with."""
    piece, value = next(steps)
    if piece.is_spelt_out:
        return notation(a.Or(value) if piece.head == EVERY_BEARER else value)
    return piece.filled([written(steps) for _ in piece.holes])


def canonical(meaning: Any) -> Any:
    """With one `And` for each run of them."""

    def flattened(node: Any) -> Any:
        if not isinstance(node, a.And):
            return None
        return a.conjunction(frozenset(each for part in node.parts for each in a.conjuncts(canonical(part))))

    return rewrite(meaning, flattened)


def _is_several(part: Any) -> bool:
    return isinstance(part, frozenset)


def _are_namesakes(parts: frozenset[a.Set]) -> bool:
    things = [part for part in parts if isinstance(part, Thing)]
    return len(things) == len(parts) and len({(thing.name, thing.kind) for thing in things}) == 1
