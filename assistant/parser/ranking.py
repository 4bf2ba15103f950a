"""From parses to readings: each is resolved in context, run, and scored beside the others."""

import math
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from assistant.parser.chart import SKIPPED, Item, by_score
from assistant.parser.composers import Composer
from assistant.parser.model import Model
from assistant.parser.namesakes import compared, variants
from assistant.parser.reading import Reading
from assistant.parser.search import Search
from assistant.parser.sentence import Sentence
from kb.query.data import keeps_to

NOT_WORTH_RUNNING = 2.0  # below the floor, once the reader's features are counted


def ranked(
    parses: Mapping[Composer, list[Reading]],
    sentence: Sentence,
    search: Search,
    out_of_scope: Reading | None = None,
) -> list[Reading]:
    """The readings of all the domains' parses and "out of scope", the likeliest first."""
    found: dict[object, Reading] = {}
    # Context adds little to a score, so another domain's parses can be too far behind to be worth running.
    hopeless, best = -math.inf, {each: max(map(by_score, some), default=0.0) for each, some in parses.items()}
    for composer in sorted(best, key=best.__getitem__, reverse=True):
        readings = list(best_resolved(composer, parses[composer], sentence, search, hopeless))
        if readings:  # a parse that comes to nothing puts no other behind
            hopeless = max(hopeless, best[composer] - 3 * search.margin)
        for reading in readings:
            rival = found.get(key := (reading.answer, reading.meaning))
            if rival is not None:  # of two ways to one meaning, one that takes in a "not" or an "each" is kept
                score = max(rival.score, reading.score)
                reading = max((rival, reading), key=lambda each: (-_scope_words_ignored(each), each.score))
                reading.score = reading.score if sentence.evidence else score
            found[key] = reading
    return with_probabilities([*found.values(), out_of_scope or sentence.out_of_scope()], sentence.model)


def with_probabilities(readings: list[Reading], model: Model) -> list[Reading]:
    readings.sort(key=by_score, reverse=True)
    for reading, probability in zip(readings, model.probabilities(list(map(by_score, readings))), strict=True):
        reading.probability = probability
    return readings


def best_resolved(
    composer: Composer, parses: list[Reading], sentence: Sentence, search: Search, floor: float
) -> Iterator[Reading]:
    """Resolve and run one domain's parses from the best down, until the rest are too far behind to matter."""
    seen: set[object] = set()
    for parse in sorted(parses, key=by_score, reverse=True):
        if parse.score < floor or len(seen) >= search.readings:
            return
        if parse.meaning in seen or not composer.stands(parse, sentence):
            continue
        seen.add(parse.meaning)
        omitted = (skip for skip in composer.omissions(parse) if sentence.may_matter(skip.start))
        omitted = (skip for skip in omitted if not _is_said_again(skip, parse, sentence))
        parse.omissions, readings = tuple(omitted), []
        for variant in variants(parse, sentence.model, max(floor, parse.score - search.margin - 1)):
            for reading in _resolved(composer, variant, sentence, floor):
                floor = max(floor, min(variant.score, reading.score) - search.margin)
                readings.append(reading)
        yield from compared(readings, sentence.model)


def _resolved(composer: Composer, parse: Reading, sentence: Sentence, floor: float) -> Iterator[Reading]:
    domain, context, evidence = composer.domain, sentence.context, sentence.evidence
    for (meaning, notes), edits in composer.resolved(parse.meaning, context):
        if evidence:
            notes += evidence.agreement(evidence.tags(domain, meaning, edits), domain.name)
            notes += evidence.taking(composer.roles(parse, meaning), composer.shape)
            if parse.score + sentence.model.score(notes) < floor - NOT_WORTH_RUNNING:
                continue
        if keeps_to(meaning, domain.database, context.data):
            outcome = domain.outcome(meaning, context)
            notes = (*notes, *outcome.features, f"domain: {domain.name}")
            score, meaning = parse.score + sentence.model.score(notes), outcome.meaning or meaning
            yield replace(parse, meaning=meaning, score=score, notes=parse.notes + notes, outcome=outcome, edits=edits)


def _is_said_again(skip: Item, parse: Reading, sentence: Sentence) -> bool:
    """Whether a figure that is left out is taken elsewhere, as in "I weigh 82 kilos. What is 82 kg in stone"."""
    if skip.meaning != "number":
        return False
    tokens, skipped = sentence.tokens, {each.start for each in parse.skipped()}
    again = [at for at, token in enumerate(tokens) if token.word == tokens[skip.start].word and at not in skipped]
    return any(abs(at - skip.start) > 2 for at in again)


def _scope_words_ignored(reading: Reading) -> int:
    return sum(item.category is SKIPPED and item.meaning in ("negation", "pronoun") for item in reading.items)
