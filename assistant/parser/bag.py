"""A form's message as the best sets of non-overlapping phrases, in any order, whose slots do not conflict."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, repeat
from operator import attrgetter
from typing import Any

from msgspec import Struct, field

from assistant.parser.chart import Beam, Item, by_score
from assistant.parser.model import AGAINST_ITS_MARKER, Model
from assistant.parser.rules import UNLIKELY
from assistant.parser.tokens import FULL_STOP, Token

Fill = tuple[tuple[str, Any], ...]  # what a $Phrase means: slots and their values
Part = frozenset[tuple[str, Any]]


def fill(**slots: Any) -> Fill:
    return tuple([pair for pair in slots.items() if pair[1] is not None])


class Bag(Struct, frozen=True):
    """How a domain's phrases go together."""

    # The meaning of the filled slots, or None if they make no sense. There is one mapping for each part.
    assemble: Callable[[list[dict[str, Any]], Sequence[Token]], Any]
    # How two different values of a slot combine. Without an entry, or if it gives None, they conflict.
    mergers: Mapping[str, Callable[[Any, Any], Any]] = field(default_factory=dict)
    # Words or pairs that colour the phrases after them, each with its group. The model learns their effect.
    cues: Mapping[str, str] = field(default_factory=dict)
    # Whether a phrase may start a further part, given the slots of the part before.
    opens_part: Callable[[Mapping[str, Any], Fill], bool] = lambda slots, phrase: False
    # Words that change what follows them, as "before" does a date. A phrase is not lightly cut from one.
    governors: frozenset[str] = frozenset()


class Selection(Struct, gc=False):
    gain: float  # over skipping every word
    parts: tuple[Part, ...]
    phrases: tuple[Item, ...]
    label: str  # of the last phrase


_by_gain = attrgetter("gain")


class Picker:
    """Picks the phrases of one message. A phrase's role is judged by the words around it."""

    def __init__(
        self, bag: Bag, model: Model, tokens: Sequence[Token], skips: Sequence[Item], asked: str | None
    ) -> None:
        self._bag, self._model, self._tokens, self._skips, self._asked = bag, model, tokens, skips, asked
        self._words = ["^", "^", *(token.word for token in tokens), "$"]
        self._cues = self._nearest_cues()
        self._surrounded: dict[tuple[int, int], tuple[str, tuple[str, ...]]] = {}
        self._linked: dict[tuple[str, str, bool, str], tuple[tuple[str, ...], float]] = {}

    def pick(self, phrases: list[Item], beam: Beam) -> list[tuple[list[dict[str, Any]], list[Item]]]:
        """The best selections: each one's slots by part, and its phrases and skipped words in order."""
        ending_at: dict[int, list[tuple[float, Item]]] = {}
        marked = {  # those whose role is given by a word of their own, such as "from"
            (phrase.end, phrase.meaning[0][0], phrase.meaning[0][1]): phrase.start
            for phrase in phrases
            if len(phrase.children) > 1 and len(phrase.meaning) == 1 and UNLIKELY not in phrase.features
        }
        costs = [0.0, *accumulate(map(by_score, self._skips))]
        for phrase in map(self._in_context, phrases, repeat(marked)):
            gain = phrase.score - costs[phrase.end] + costs[phrase.start]
            if gain > -beam.margin:
                ending_at.setdefault(phrase.end, []).append((gain, phrase))
        beams = [[Selection(0.0, (frozenset(),), (), "start")]]
        for end in range(1, len(self._tokens) + 1):
            found = ending_at.get(end)
            beams.append(self._extend(beams, found, beam) if found else beams[-1])
        return [([dict(part) for part in best.parts], self._with_skips(best.phrases)) for best in beams[-1]]

    def _extend(self, beams: list[list[Selection]], phrases: list[tuple[float, Item]], beam: Beam) -> list[Selection]:
        best = {(selection.parts, selection.label): selection for selection in beams[-1]}
        floor = beams[-1][0].gain - beam.margin
        phrases.sort(key=lambda found: beams[found[1].start][0].gain + found[0], reverse=True)
        for gain, phrase in phrases:
            label, cue = str(phrase.features[0]), self._cues[phrase.start]
            for before in beams[phrase.start]:
                if before.gain + gain + 2 < floor:  # what follows seldom adds more than that
                    break
                last = before.phrases[-1].end if before.phrases else -9
                links, worth = self._links(label, before.label, last == phrase.start, cue)
                for parts, notes in self._placings(before.parts, phrase):
                    features, extra = links + notes, worth + self._model.total(notes) if notes else worth
                    total, rival = before.gain + gain + extra, best.get((parts, label))
                    if total >= floor and (rival is None or rival.gain < total):
                        placed = Item(
                            "$Part", phrase.start, phrase.end, None, phrase.score + extra, features, (phrase,)
                        )
                        best[parts, label] = Selection(total, parts, (*before.phrases, placed), label)
                        floor = max(floor, total - beam.margin)
        ranked = sorted(best.values(), key=_by_gain, reverse=True)
        return [selection for selection in ranked[: beam.width] if selection.gain >= floor]

    def _links(self, label: str, before: str, is_next: bool, cue: str) -> tuple[tuple[str, ...], float]:
        """The features of one role's following another, and their score. Most selections end alike."""
        if (found := self._linked.get(key := (label, before, is_next, cue))) is None:
            features = f"{label} {'just after' if is_next else 'after'} {before}", f"{label} after {before}, {cue}"
            found = self._linked[key] = features, self._model.total(features)
        return found

    def _placings(self, parts: tuple[Part, ...], phrase: Item) -> list[tuple[tuple[Part, ...], tuple[str, ...]]]:
        """The phrase added to the last part, and as the start of a new one."""
        placings: list[tuple[tuple[Part, ...], tuple[str, ...]]] = []
        slots = dict(parts[-1])
        if self._bag.opens_part(slots, phrase.meaning):
            opener = f"bag: new part after {self._words[phrase.start + 1]}"
            pause = f"bag: new part, pause {self._tokens[phrase.start].pause}"
            placings.append(((*parts, frozenset(phrase.meaning)), ("bag: new part", opener, pause)))
        notes: tuple[str, ...] = ()
        for slot, value in phrase.meaning:
            if slot in slots:
                merge = self._bag.mergers.get(slot)
                notes = (f"bag: {slot} {'repeated' if slots[slot] == value else 'merged'}",)
                if slots[slot] != value and (value := merge and merge(slots[slot], value)) is None:
                    return placings
            slots[slot] = value
        return [*placings, ((*parts[:-1], frozenset(slots.items())), notes)]

    def _in_context(self, phrase: Item, marked: Mapping[tuple[int, str, Any], int]) -> Item:
        """The phrase with the features of its surroundings. Its label is the first slot that it fills."""
        label, rule = phrase.meaning[0][0] if phrase.meaning else "remark", str(phrase.features[0])
        before, surroundings = self._surroundings(phrase.start, phrase.end)
        features = (label, *map(rule.__add__, surroundings))
        if UNLIKELY in phrase.features and phrase.meaning:
            value = phrase.meaning[0][1]
            roles = {
                slot
                for (end, slot, other), at in marked.items()
                if end == phrase.end and at < phrase.start and other == value
            }
            features += (AGAINST_ITS_MARKER,) if roles and label not in roles else ()
        if before in self._bag.governors:
            features += ("bag: cut from its governor",)
        if self._asked and AGAINST_ITS_MARKER not in features and self._asked in dict(phrase.meaning):
            features += ("bag: asked for",)
        score = phrase.score + self._model.total(features)
        return Item("$Role", phrase.start, phrase.end, phrase.meaning, score, features, (phrase,))

    def _surroundings(self, start: int, end: int) -> tuple[str, tuple[str, ...]]:
        """The word before a span, and what follows the name of a rule in each feature of a phrase there."""
        if (found := self._surrounded.get((start, end))) is None:
            words, tokens = self._words, self._tokens
            before = words[start + 1] if tokens[start].pause < FULL_STOP else "^"
            runs_on = end < len(tokens) and not tokens[end].pause
            endings = (
                f", before: {before}",
                f", before: {words[start]} {before}",
                f", next: {words[end + 2]}",
                f", next is {self._skips[end].meaning if runs_on else 'a pause'}",
                f", {self._cues[start]}",
                f", asked {self._asked}",
            )
            found = self._surrounded[start, end] = before, endings
        return found

    def _nearest_cues(self) -> list[str]:
        """For each token, the last cue at or before it in its sentence, or else the next one."""
        cues: list[str] = []
        cue_of, current, opening = self._bag.cues.get, "", 0
        for position, token in enumerate(self._tokens):
            if token.pause == FULL_STOP:
                current, opening = "", position
            if group := cue_of(f"{self._words[position + 1]} {token.word}") or cue_of(token.word):
                if not current:
                    cues[opening:] = [f"cue ahead: {group}"] * (position - opening)
                current = f"cue: {group}"
            cues.append(current or "no cue")
        return cues

    def _with_skips(self, phrases: tuple[Item, ...]) -> list[Item]:
        items: list[Item] = []
        position = 0
        for phrase in phrases:
            items += [*self._skips[position : phrase.start], phrase]
            position = phrase.end
        return [*items, *self._skips[position:]]
