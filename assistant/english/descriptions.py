"""Finds which bearer of a name a message describes, among whatever else it says: "the one near Boston, I think"."""

from collections.abc import Iterator, Sequence
from math import inf, log10
from typing import NamedTuple

from assistant.domain import Span
from assistant.english.choices import PADDING, clauses, is_a_question, worth_reading
from assistant.english.words import FUNCTION_WORDS, words
from assistant.parser.language import Named
from assistant.parser.tokens import Token
from kb.query.names import NameIndex
from kb.query.spelling import name_key
from kb.query.things import Thing

# Distances are as `Thing.remoteness` gives them, where 1 is as far as things can be and still be called near.
NEXT_DOOR = 0.15
CLEARLY_NEARER = 0.25  # in powers of ten
UNEXPECTED = 1.0  # in the same, for a little-known bearer: people describe one that they expect us to know
_NEAR = words("near nearby by close closer closest nearer nearest next beside outside around suburb suburbs area")
_NEAREST = words("closer closest nearer nearest")
_HAVING = words("with has have near by")
_GLUE = PADDING | _NEAR | words("one to up down out over further farther more has whichever which not right part")
_TRAILING = (PADDING | words("one suburb area")) - words("on by with in of a an the want")
_DENIALS = words("not never except")
_SECOND_THOUGHTS = words("no wait actually sorry mean meant rather but")
_ROLES = words("from to via")


class Cue(NamedTuple):
    """Words that tell some bearers from the others."""

    start: int
    end: int
    things: frozenset[Thing]
    is_a_name: bool = False


class Description(NamedTuple):
    things: list[Thing]  # empty where it wavers between some
    rest: list[Token]  # what else the message says
    cued: frozenset[int]  # the positions of the words that describe
    is_bare: bool  # some clause does nothing but describe
    points: bool  # with "one", as in "the Texas one"
    by_a_name: bool


class Describer(NamedTuple):
    bearers: Sequence[Thing]
    likely: Sequence[Thing]  # those that were offered, or are well known
    tokens: Sequence[Token]
    spans: Sequence[Span]  # the names in the message
    names: NameIndex

    def description(self) -> Description | None:
        said, (cues, strangers) = [token.word for token in self.tokens], self._cues()
        wanted: list[tuple[Cue, bool]] = []  # each with whether its clause is bare
        denied, taken, cued, is_bare, points = set[Thing](), set[int](), set[int](), False, False
        for clause in clauses(self.tokens):
            own = [cue for cue in cues if cue.start in clause]
            covered = {at for cue in own for at in self._with_glue(cue, clause)}
            is_whole = all(at in covered or said[at] == "or" for at in clause)
            has_one = any(said[at] == "one" for at in covered)
            is_a_way = not strangers.isdisjoint(clause) and any(said[cue.start - 1] in _ROLES for cue in own)
            if not own or is_a_way or (is_a_question(self.tokens[clause.start :]) and not (is_whole or has_one)):
                continue
            since = clause.start
            for cue in own:
                if any(said[at] in _DENIALS and said[at + 1] != "sure" for at in range(since, cue.start)):
                    denied |= cue.things
                else:
                    wanted.append((cue, is_whole or has_one))
                since = cue.end
                cued.update(range(cue.start, cue.end))
            taken, is_bare, points = taken | covered, is_bare or is_whole, points or has_one
        if not taken:
            return None
        meant = self._agreed(wanted, said) - denied
        rest = worth_reading(self.tokens, taken)
        things = [thing for thing in self.bearers if thing in meant]
        return Description(things, rest, frozenset(cued), is_bare, points, any(cue.is_a_name for cue in cues))

    def _agreed(self, wanted: list[tuple[Cue, bool]], said: list[str]) -> frozenset[Thing]:
        """Where cues clash, a second thought counts, or else the one that is not part of a remark."""
        every = frozenset(self.bearers)
        if (common := every.intersection(*(cue.things for cue, _ in wanted))) or not wanted:
            return common
        (first, _), (last, _) = wanted[0], wanted[-1]
        if "or" in said[first.end : last.start] or said[first.end : last.start] == ["and"]:
            return frozenset()
        if not _SECOND_THOUGHTS.isdisjoint(said[first.end : last.start]):
            return last.things
        plain = [cue.things for cue, is_plain in wanted if is_plain]
        return every.intersection(*plain) if plain else frozenset()

    def _with_glue(self, cue: Cue, clause: range) -> range:
        said, start, end = [token.word for token in self.tokens], cue.start, cue.end
        while start > clause.start and said[start - 1] in _GLUE:
            start -= 1
        while end < clause.stop and said[end] in _TRAILING:
            end += 1
        return range(start, clause.stop if all(said[at] in _GLUE for at in range(end, clause.stop)) else end)

    def _cues(self) -> tuple[list[Cue], set[int]]:
        """In the order of the message, and the positions of the names that tell nothing of the bearers."""
        cues, strangers, claimed = list[Cue](), set[int](), set[int]()
        names = [span for span in self.spans if isinstance(span.meaning, Named) and self._may_be_meant(span)]
        names.sort(key=lambda span: (span.start - span.end, not span.sure, -span.meaning.best.fame))
        for start, end in dict.fromkeys((span.start, span.end) for span in names):
            alike = [span for span in names if (span.start, span.end) == (start, end)]
            if not claimed.isdisjoint(range(start, end)):
                continue
            if things := next(filter(None, self._by_name(alike)), None):
                cues.append(Cue(start, end, frozenset(things), is_a_name=True))
            elif any(span.sure for span in alike):
                strangers.update(range(start, end))
            else:
                continue
            claimed.update(range(start, end))
        for at in (at for at in range(len(self.tokens)) if at not in claimed):
            if self.tokens[at].word not in FUNCTION_WORDS and (things := self._by_word(at)):
                cues.append(Cue(at, at + 1, frozenset(things)))
        return sorted(cues, key=lambda cue: cue.start), strangers

    def _may_be_meant(self, span: Span) -> bool:
        """The "oh" of "oh, Delaware" is not Ohio."""
        word, before = self.tokens[span.start].word, self.tokens[span.start - 1].word if span.start else ""
        is_little = span.end - span.start == 1 and (word in FUNCTION_WORDS or word in PADDING)
        return not is_little or len(self.tokens) == 1 or (before == "the" and word != "one")

    def _by_name(self, spans: list[Span]) -> Iterator[list[Thing]]:
        """The bearers that lie in or hold what is named, those that it names in full, and those that lie near it."""
        start, end = spans[0].start, spans[0].end
        for span in spans:
            ids = [thing.id for thing in span.meaning.things if thing not in self.bearers]
            related = self.names.containing_or_within([thing.id for thing in self.bearers], ids) if ids else ()
            yield [thing for thing in self.bearers if thing.id in related]
        named = {thing for span in spans for thing in span.meaning.things}
        if own := [thing for thing in self.bearers if thing in named]:
            yield own if end - start > 1 else []
            return
        around = {token.word for token in self.tokens[max(0, start - 3) : end + 1]}
        if around & _NEAR or [token.word for token in self.tokens[end : end + 1]] == ["one"]:
            reach = inf if around & _NEAREST else 1.0 if around & _NEAR else NEXT_DOOR
            yield self._nearest([spans[0].meaning.best], reach)

    def _by_word(self, at: int) -> list[Thing]:
        """A kind, a word of some bearers' names, a direction, or a kind of thing that one of them lies by."""
        word = self.tokens[at].word
        stem = word.removesuffix("most").removesuffix("ern")
        if found := [thing for thing in self.bearers if thing.kind == word]:
            return found
        if found := [thing for thing in self.likely if {word, stem} & set(name_key(thing.name).split())]:
            return found if len(found) < len(self.likely) else []
        if leanings := {thing: far for thing in self.likely if (far := thing.towards(stem)) is not None}:
            return [max(leanings, key=leanings.__getitem__)]
        before = [token.word for token in self.tokens[max(0, at - 3) : at]]
        is_had = not _HAVING.isdisjoint(before) and before[-1] in ("the", "a", "that")
        return self._nearest(self.names.called(word), NEXT_DOOR, self.likely) if is_had else []

    def _nearest(self, others: Sequence[Thing], reach: float, among: Sequence[Thing] = ()) -> list[Thing]:
        """Those within reach, without any that are clearly further or less known than another."""
        costs, margin = {}, 0.0 if reach == inf else CLEARLY_NEARER
        for thing in among or self.bearers:
            gaps = [gap for other in others if (gap := thing.remoteness(other)) is not None]
            if gaps and min(gaps) <= (reach if thing in self.likely else min(reach, 2 * NEXT_DOOR)):
                costs[thing] = log10(min(gaps) + NEXT_DOOR / 3) + UNEXPECTED * (thing not in self.likely)
        return [thing for thing, cost in costs.items() if cost <= min(costs.values()) + margin]
