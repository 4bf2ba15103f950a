"""Readings that no rule spans, after Pasupat and Liang's floating parser.

A question's pieces are put together by their types, and a form gains the values that the reader proposes. The model
ranks these with the grammar's own readings, so a missing rule costs confidence, not the answer.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from assistant.domain import Domain, Form
from assistant.parser.bag import Fill
from assistant.parser.chart import SKIPPED, WORD, Item, by_score
from assistant.parser.evidence import CALLED_FOR, MOST_SURE, PREFIX, PRONOUNS, UNSEEN, Evidence
from assistant.parser.language import Named
from assistant.parser.model import HABIT, RANKED, Model
from assistant.parser.reading import LITTLE, Reading
from assistant.parser.rules import GUESS, UNLIKELY, Feature
from assistant.parser.sentence import Sentence
from assistant.parser.tags import phrase_roles
from kb.query.terms import walk

FLOATING, PROPOSED, STRETCHED = f"{PREFIX}floating", f"{PREFIX}proposed", f"{PREFIX}stretched"
LEVEL = "floating: level with the grammar"  # its value is the grammar's best score, so that the reader decides the rest
MAX_ASSEMBLED = 8
MARGIN = 7.0  # behind the assembled meaning that suits the message best
WORTH_TRYING = -4.5  # the gain from which an annotation is offered as a piece
MAX_UNHEEDED = 6  # words that call for what a meaning lacks. With more, it is only a piece of a longer question
MAX_SELECTIONS = 3  # that proposals are added to
MAX_PROPOSALS = 8
LIKELY, POSSIBLE = 0.5, 0.04
_NOT_ANCHORS = (*PRONOUNS, "$Year")

Selection = tuple[list[dict[str, Any]], list[Item]]
Proposal = tuple[Fill, float]


def grammar_score(features: Mapping[str, float], model: Model) -> float:
    """Of a reading with those features, apart from the reader and the choice among namesakes."""
    weight, apart = model.weights.get, (PREFIX, RANKED, "namesake: ", "name: behind another kind", HABIT)
    return sum(
        [by * amount for name, amount in features.items() if (by := weight(name)) and not name.startswith(apart)]
    )


class PhraseBag:
    """The `Pieces` of one message, for one domain."""

    def __init__(self, domain: Domain, sentence: Sentence, evidence: Evidence) -> None:
        self._domain, self._sentence, self._evidence = domain, sentence, evidence
        gains = {item: self._gain(item) for item in (*sentence.annotations, *sentence.own_pieces.get(domain, ()))}
        self._gains = {item: gains[item] for item in sorted(gains, key=gains.__getitem__, reverse=True)}
        anchored = (item for item in reversed(self._gains) if item.category not in _NOT_ANCHORS)
        self._items = {_value(item): item for item in anchored}
        self._worths: dict[Any, float] = {}

    def chance(self, tag: str) -> float:
        return self._evidence.chance(tag)

    def odds(self, tag: str) -> float:
        return self._evidence.odds.get(tag, -MOST_SURE)

    def called_for(self, prefix: str) -> list[str]:
        plausible = self._evidence.plausible.items()
        return [tag[len(prefix) :] for tag, odds in plausible if odds > CALLED_FOR and tag.startswith(prefix)]

    def anchors(self, category: str) -> list[Any]:
        found = (item for item, gain in self._gains.items() if item.category[1:] == category and gain > WORTH_TRYING)
        return list(dict.fromkeys(map(_value, found)))

    def in_order(self, *categories: str) -> list[Any]:
        chosen: list[Item] = []
        likely = [item for item, gain in self._gains.items() if item.category[1:] in categories and gain > -1]
        for item in (item for item in likely if not any(_is_a_part(item, whole) for whole in likely)):
            if all(item.end <= other.start or other.end <= item.start for other in chosen):
                chosen.append(item)
        return [_value(item) for item in sorted(chosen, key=lambda item: item.start)]

    def words(self, role: str) -> list[str]:
        found = [at for at in range(len(self._sentence.tokens)) if self._evidence.is_in_role(at, role)]
        return [token.word for token in self._sentence.tokens[max(0, found[0] - 2) : found[-1] + 3]] if found else []

    def meant(self) -> list[str]:
        return [
            word for word, passing in zip(self._evidence.words, self._evidence.passing, strict=True) if passing < LIKELY
        ]

    def says(self, words: Collection[str]) -> bool:
        said = [token.word for token in self._sentence.tokens]
        has_a_pair = any(f"{one} {other}" in words for one, other in pairwise(said))
        return has_a_pair or any(word in words and self._evidence.passing[at] < LIKELY for at, word in enumerate(said))

    def between(self, one: Any, other: Any) -> list[str] | None:
        if not (first := self._items.get(one)) or not (last := self._items.get(other)):
            return None
        tokens = self._sentence.tokens[first.end : last.start + 1]
        return [token.word for token in tokens[:-1]] if tokens and not any(each.pause for each in tokens) else None

    def best(self, meanings: Iterable[Any], count: int) -> list[Any]:
        found = sorted(dict.fromkeys(filter(None, meanings)), key=self._worth, reverse=True)[:count]
        return [meaning for meaning in found if self._worth(meaning) > -math.inf]

    def assembled(self, classes: Sequence[str], level: float) -> Iterator[Reading]:
        """`classes` are those of the words, to the domain, and `level` is the grammar's best score."""
        meanings = self.best(self._domain.assemble(self, self._sentence.context), MAX_ASSEMBLED)
        for meaning in (each for each in meanings if self._worth(each) > self._worth(meanings[0]) - MARGIN):
            items = self._used(meaning)
            covered = {at for item in items for at in range(item.start, item.end)}
            rest = [self._leaf(at, word_class) for at, word_class in enumerate(classes) if at not in covered]
            children = tuple(sorted((*items, *rest), key=lambda item: item.start))
            features: tuple[Feature, ...] = (FLOATING, f"{FLOATING} in {self._domain.name}", (LEVEL, level))
            features += tuple(
                GUESS if name == GUESS and amount > LIKELY else (name, amount)
                for name, amount in self._unheeded(meaning)
            )
            score = sum(map(by_score, children)) + self._sentence.model.score(features)
            root = Item("$Bag", 0, len(classes), meaning, score, features, children)
            yield Reading(self._domain, meaning, score, (root,))

    def stretched(self, phrases: Iterable[Item]) -> Iterator[Item]:
        """A form's phrases with the words beside them that the reader puts in the same slot."""
        evidence, tokens = self._evidence, self._sentence.tokens
        for phrase in (phrase for phrase in phrases if phrase.meaning):
            roles, start, end = phrase_roles(phrase), phrase.start, phrase.end
            first, last = roles[start], roles[end - 1]
            while start and not tokens[start].pause and self._goes_with(start - 1, first):
                start -= 1
            while end < len(tokens) and not tokens[end].pause and self._goes_with(end, last):
                end += 1
            added = {at: first if at < phrase.start else last for at in range(start, end) if at not in roles}
            if any(evidence.classes[at] not in LITTLE for at in added) and evidence.is_in_role(phrase.end - 1, last):
                words = [Item(WORD, at, at + 1, tokens[at].word, 0.0) for at in added]
                more = (STRETCHED, *evidence.taking(added, "bag skip"))
                children = tuple(sorted((*phrase.children, *words), key=lambda item: item.start))
                score = phrase.score + self._sentence.model.score(more)
                yield Item(phrase.category, start, end, phrase.meaning, score, (*phrase.features, *more), children)

    def with_proposals(self, form: Form, selections: list[Selection]) -> Iterator[Selection]:
        """The selections with the likely proposals added, and with each possible one added or held back."""
        found = (each for each in form.proposals(self, self._sentence.context) if each[1] > POSSIBLE)
        proposals = sorted(found, key=lambda each: each[1], reverse=True)[:MAX_PROPOSALS]
        for parts, items in selections if proposals else ():
            said = [pair for part in parts for pair in part.items()]
            fresh = [each for each in proposals if not all(pair in said for pair in each[0])]
            absent = [each for each in fresh if each[1] > LIKELY and dict(said).keys().isdisjoint(dict(each[0]))]
            likely = _without_clashes(absent)
            choices = [likely, *(_without_clashes([each, *likely]) for each in fresh if each not in likely)]
            choices += [[other for other in likely if other != each] for each in likely]
            for choice in filter(None, choices):
                first, changed = dict(parts[0]), items
                for proposal in choice:
                    first.update(proposal[0])
                    changed = self._proposing(proposal, changed)
                yield [first, *parts[1:]], changed

    def _goes_with(self, position: int, slot: str) -> bool:
        word_class, evidence = self._evidence.classes[position], self._evidence
        return word_class in LITTLE or (word_class not in ("name", "number") and evidence.role(position, slot) > LIKELY)

    def _gain(self, item: Item) -> float:
        """How much better it is to take in an annotation than to leave it out. A sum is judged by its numbers."""
        numbers = [node for node in item.nodes() if node.category == "$Number"] if item.category == "$Sum" else []
        idle = [chance for each in numbers or [item] for chance in self._evidence.idle[each.start : each.end]]
        gain = sum(math.log((1.02 - chance) / (chance + 0.02)) for chance in idle)
        return item.score + max(gain, gain / len(idle))  # a long name in a remark may be meant as well as a short one

    def _used(self, meaning: Any) -> list[Item]:
        """The largest annotations that a meaning holds."""
        found = {
            self._items[node] for node in walk(meaning) if not isinstance(node, bool | str) and node in self._items
        }
        parts = {part for item in found for part in list(walk(item.meaning))[1:]}
        return sorted((item for item in found if item.meaning not in parts), key=lambda item: item.start)

    def _worth(self, meaning: Any) -> float:
        if meaning not in self._worths:
            tags = sum(self._evidence.odds.get(tag, UNSEEN) for tag in self._evidence.tags(self._domain, meaning))
            tags += self._sentence.model.score(unheeded := self._unheeded(meaning))
            items = self._used(meaning)
            overlaps = any(one.end > other.start for one, other in pairwise(items))
            is_unfit = overlaps or sum([amount for _, amount in unheeded]) > MAX_UNHEEDED
            self._worths[meaning] = -math.inf if is_unfit else tags + sum(map(self._gains.__getitem__, items))
        return self._worths[meaning]

    def _unheeded(self, meaning: Any) -> tuple[tuple[str, float], ...]:
        found = self._domain.unheeded(meaning, self._evidence.words)
        return tuple((feature, 1 - self._evidence.passing[at]) for at, feature in found)

    def _leaf(self, position: int, word_class: str) -> Item:
        """A word of the grammar counts as heeded, since the tags stand for it. Any other is left out."""
        if word_class == "content":
            return Item(WORD, position, position + 1, self._sentence.tokens[position].word, 0.0)
        costs = self._evidence.skipping(position, "floating")
        if word_class not in LITTLE:
            costs += ((f"{FLOATING} leaves out {word_class}", 1 - self._evidence.passing[position]),)
        return Item(SKIPPED, position, position + 1, word_class, self._sentence.model.score(costs), costs)

    def _proposing(self, proposal: Proposal, items: list[Item]) -> list[Item]:
        """The skipped words that name its values, or that the reader puts in its slot, are taken to say it."""
        (fill, chance), tokens = proposal, self._sentence.tokens
        named = {at for item in self._used(fill) if item.category == "$Name" for at in range(item.start, item.end)}
        slot, skips = fill[0][0], (item for item in items if item.category is SKIPPED)
        saying = [item for item in skips if item.start in named or self._evidence.is_in_role(item.start, slot)]
        words = tuple(Item(WORD, item.start, item.end, tokens[item.start].word, 0.0) for item in saying)
        features: tuple[Feature, ...] = (PROPOSED, f"{PROPOSED} {slot}", (f"{PROPOSED}, by", math.log(chance)))
        features += self._evidence.taking({word.start: slot for word in words}, "bag skip")
        start, end = (words[0].start, words[-1].end) if words else (0, len(tokens))
        proposed = Item("$Proposed", start, end, fill, self._sentence.model.score(features), features, words)
        return [*(item for item in items if item not in saying), proposed]


def _is_a_part(item: Item, whole: Item) -> bool:
    """As "gallons" is of "imperial gallons"."""
    is_inside = whole.start <= item.start and item.end <= whole.end and whole.end - whole.start > item.end - item.start
    return is_inside and item.category == whole.category and UNLIKELY not in whole.features


def _value(item: Item) -> Any:
    return item.meaning.best if isinstance(item.meaning, Named) else item.meaning


def _without_clashes(proposals: list[Proposal]) -> list[Proposal]:
    kept: list[Proposal] = []
    for proposal in proposals:
        if all(dict(proposal[0]).keys().isdisjoint(dict(other[0])) for other in kept):
            kept.append(proposal)
    return kept
