"""Readings that no rule spans, after Pasupat and Liang's floating parser.

A question's pieces are put together by their types, and a form gains the values that the reader proposes. The model
ranks these with the grammar's own readings, so a missing rule costs confidence, not the answer.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from assistant.domain import Domain, Form, Pieces
from assistant.parser.bag import Fill
from assistant.parser.chart import SKIPPED, WORD, Item, by_score
from assistant.parser.evidence import MOST_SURE, PREFIX, Evidence
from assistant.parser.grammar import Grammar
from assistant.parser.language import Named
from assistant.parser.model import HABIT, MISFIT, NAMESAKE_GAP, Model
from assistant.parser.reading import LITTLE, Reading
from assistant.parser.rules import Feature
from assistant.parser.sentence import Sentence
from kb.query.terms import walk

FLOATING, PROPOSED = f"{PREFIX}floating", f"{PREFIX}proposed"
LEVEL = "floating: level with the grammar"  # its value is the grammar's best score, so that the reader decides the rest
MAX_ASSEMBLED = 5
MARGIN = 6.0  # behind the assembled meaning that suits the message best
MAX_SELECTIONS = 3  # that proposals are added to
MAX_PROPOSALS = 6
LIKELY, POSSIBLE = 0.5, 0.04

Selection = tuple[list[dict[str, Any]], list[Item]]


def grammar_score(reading: Reading, model: Model) -> float:
    return model.score(
        item for item in reading.features().items() if not item[0].startswith((PREFIX, NAMESAKE_GAP, MISFIT, HABIT))
    )


def assembled(domain: Domain, grammar: Grammar, sentence: Sentence, level: float) -> Iterator[Reading]:
    evidence = sentence.evidence
    assert evidence is not None
    gains = {item: _gain(item, evidence) for item in sentence.annotations}
    anchors = sorted((item for item in gains if gains[item] > -3), key=gains.__getitem__, reverse=True)
    by_value: dict[Any, Item] = {}
    by_category: dict[str, list[Any]] = {}
    for item in anchors:
        by_value.setdefault(value := item.meaning.best if isinstance(item.meaning, Named) else item.meaning, item)
        by_category.setdefault(item.category[1:], []).append(value)
    named = {value: item for value, item in by_value.items() if item.category in ("$Name", "$Demonym", "$Number")}
    worths: dict[Any, float] = {}

    def used(meaning: Any) -> list[Item]:
        found = {named[node] for node in walk(meaning) if not isinstance(node, bool) and node in named}
        return sorted(found, key=lambda item: item.start)

    def worth(meaning: Any) -> float:
        if meaning not in worths:
            tags = sum(evidence.odds.get(tag, -2.0) for tag in evidence.tags(domain, meaning))
            items = used(meaning)
            overlaps = any(one.end > other.start for one, other in pairwise(items))
            worths[meaning] = -math.inf if overlaps else tags + sum(map(gains.__getitem__, items))
        return worths[meaning]

    def best(meanings: Iterable[Any], count: int) -> list[Any]:
        found = sorted(dict.fromkeys(filter(None, meanings)), key=worth, reverse=True)[:count]
        return [meaning for meaning in found if worth(meaning) > -math.inf]

    pieces = Pieces(by_category, lambda tag: evidence.odds.get(tag, -MOST_SURE), best)
    meanings = best(domain.assemble(pieces, sentence.context), MAX_ASSEMBLED)
    classes = sentence.classes(domain.filler, grammar, is_tree=True) if meanings else []
    for meaning in (meaning for meaning in meanings if worth(meaning) > worth(meanings[0]) - MARGIN):
        items = used(meaning)
        covered = {at for item in items for at in range(item.start, item.end)}
        rest = [_leaf(sentence, at, word_class) for at, word_class in enumerate(classes) if at not in covered]
        children = tuple(sorted((*items, *rest), key=lambda item: item.start))
        features: tuple[Feature, ...] = (FLOATING, (LEVEL, level))
        score = sum(map(by_score, children)) + sentence.model.score(features)
        yield Reading(domain, meaning, score, (Item("$Bag", 0, len(classes), meaning, score, features, children),))


def _gain(item: Item, evidence: Evidence) -> float:
    """How much better it is to take in an annotation than to leave it out."""
    idle = [evidence.idle[at] for at in range(item.start, item.end)]
    return item.score + sum(math.log((1.02 - chance) / (chance + 0.02)) for chance in idle)


def _leaf(sentence: Sentence, position: int, word_class: str) -> Item:
    """A word of the grammar counts as heeded, since the tags stand for it. Any other is left out."""
    evidence, word = sentence.evidence, sentence.tokens[position].word
    assert evidence is not None
    costs = evidence.skipping(position, "floating")
    if word_class == "content" or word_class in LITTLE:
        return Item(
            WORD if word_class == "content" else SKIPPED,
            position,
            position + 1,
            word if word_class == "content" else word_class,
            0.0,
        )
    costs += ((f"{FLOATING} leaves out {word_class}", 1 - evidence.passing[position]),)
    return Item(SKIPPED, position, position + 1, word_class, sentence.model.score(costs), costs)


def with_proposals(form: Form, selections: list[Selection], sentence: Sentence) -> Iterator[Selection]:
    """The best selections with the likely proposals added, and with each possible one added or held back."""
    if (evidence := sentence.evidence) is None:
        return
    found = (each for each in form.proposals(evidence.chance, sentence.context) if each[1] > POSSIBLE)
    proposals = sorted(found, key=lambda each: each[1], reverse=True)[:MAX_PROPOSALS]
    for parts, items in selections[:MAX_SELECTIONS] if proposals else ():
        said = [pair for part in parts for pair in part.items()]
        fresh = [each for each in proposals if not all(pair in said for pair in each[0])]
        absent = [each for each in fresh if each[1] > LIKELY and not any(slot in dict(said) for slot, _ in each[0])]
        likely = _without_clashes(absent)
        choices = [likely, *(_without_clashes([each, *likely]) for each in fresh if each not in likely)]
        choices += [[other for other in likely if other != each] for each in likely]
        for choice in filter(None, choices):
            first, changed = dict(parts[0]), items
            for fill, chance in choice:
                first.update(fill)
                changed = _proposing(fill, chance, changed, sentence)
            yield [first, *parts[1:]], changed


def _without_clashes(proposals: list[tuple[Fill, float]]) -> list[tuple[Fill, float]]:
    kept: list[tuple[Fill, float]] = []
    for proposal in proposals:
        if all(dict(proposal[0]).keys().isdisjoint(dict(other[0])) for other in kept):
            kept.append(proposal)
    return kept


def _proposing(fill: Fill, chance: float, items: list[Item], sentence: Sentence) -> list[Item]:
    """The skipped words that the reader puts in that slot are taken to say it."""
    evidence, slot = sentence.evidence, fill[0][0]
    assert evidence is not None
    saying = [
        item
        for item in items
        if item.category is SKIPPED and evidence.role(item.start, slot) > evidence.idle[item.start]
    ]
    words = tuple(Item(WORD, item.start, item.end, sentence.tokens[item.start].word, 0.0) for item in saying)
    features: tuple[Feature, ...] = (PROPOSED, f"{PROPOSED} {slot}", (f"{PROPOSED}, by", math.log(chance)))
    features += evidence.taking({word.start: slot for word in words}, "bag skip")
    start, end = (words[0].start, words[-1].end) if words else (0, len(sentence.tokens))
    proposed = Item("$Proposed", start, end, fill, sentence.model.score(features), features, words)
    return [*(item for item in items if item not in saying), proposed]
