"""Two chances that the best reading is right, each by a logistic model that is fitted on held-out examples.

The first is of the grammar's strict parse, and decides whether the reader is needed. The second is of the best reading
once it has been consulted: a probability among readings cannot tell that the right one is missing, but the reader can.
"""

import math
from collections.abc import Iterator, Sequence

from assistant.domain import Context, Form
from assistant.parser.chart import WORD
from assistant.parser.evidence import PREFIX, PRONOUNS, Evidence
from assistant.parser.floating import FLOATING, PROPOSED
from assistant.parser.model import Model
from assistant.parser.reading import LITTLE, Reading, Rival
from assistant.parser.rules import FRAGMENT, GUESS, TELLTALE, UNLIKELY, Feature, name_of, summed

PLAINNESS, CONFIDENCE = "plainness: ", "confidence: "
SUREST = 0.9995
SHORT = 6  # words


def evidence_of(readings: Sequence[Reading]) -> Evidence | None:
    """The reader's scores, if it was consulted. "Out of scope" carries them."""
    return next((reading.outcome.result for reading in readings if reading.domain is None), None)


def variants_of_best(readings: Sequence[Reading], context: Context) -> list[Reading]:
    """Those that give the best one's answer, or differ from it in what the reader cannot tell.

    Nor can it tell how a question is built, where that takes in every word and has nothing to refer back to.
    """
    best = readings[0]

    def is_whole(reading: Reading) -> bool:
        is_a_question = reading.domain is best.domain and not isinstance(best.domain, Form)
        return is_a_question and not context.topics and not reading.weighty_skips()

    return [
        each
        for each in readings
        if each.answer == best.answer or is_a_variant(each, best) or (is_whole(each) and is_whole(best))
    ]


def is_a_variant(one: Reading, other: Reading) -> bool:
    """Whether the two differ only in a name's bearer, or in the sense of a phrase such as "next Friday"."""
    bearers = other.bearers()
    if any(bearers.get(run, thing) != thing for run, thing in one.bearers().items()):
        return one.domain is other.domain and bearers.keys() == one.bearers().keys()
    is_one_parse = one.items is other.items and one.edits is other.edits and not one.has(FLOATING)
    return one is other or (is_one_parse and not any(name_of(note).startswith("pronoun: ") for note in one.notes))


def plain_signs(readings: Sequence[Reading], context: Context) -> dict[str, float]:
    """Of the best reading of a strict parse."""
    best = readings[0]
    assert best.domain is not None
    name, features, skips = best.domain.name, best.features(), best.skipped()
    out_of_scope = next(each.probability for each in readings if each.domain is None)
    leanings = {
        "an edit": bool(best.edits),
        "a fragment": best.has(FRAGMENT),
        "a pronoun": any(node.category in PRONOUNS for node in best.nodes()),
        "few names": len(best.bearers()) < 1 + isinstance(best.domain, Form),
        "anything": True,
    }
    found: list[Feature] = [
        *("bias", f"in {name}"),
        ("odds", _log_odds(sum(each.probability for each in variants_of_best(readings, context)))),
        ("in scope", _log_odds(1 - out_of_scope)),
        ("telltale", min(features.get(TELLTALE, 0.0), 8.0)),
        ("unlikely", features.get(UNLIKELY, 0.0)),
        *(f"skips {skip.meaning}" for skip in skips),
        *[f"{name} skips a word"] * bool(skips),
        f"{name} skips {min(best.weighty_skips(), 2)}",
        *(
            sign
            for what, holds in leanings.items()
            if holds and context.topics
            for sign in (f"{what} after a topic", f"{what} after a topic in {name}")
        ),
        *_of_the_outcome(best),
    ]
    return summed(found, PLAINNESS)


def own_signs(reading: Reading, evidence: Evidence) -> dict[str, float]:
    """Those of the confidence that do not depend on the other readings."""
    assert reading.domain is not None
    name, features = reading.domain.name, reading.features()
    has, lacks = evidence.disagreement(evidence.tags(reading.domain, reading.meaning, reading.edits), name)
    amounts = {
        "has": sum(has.values()),
        "lacks": sum(lacks.values()),
        "worst tag": min([0.0, *has.values(), *lacks.values()]),
        "domain": features.get(f"{PREFIX}domain", 0.0),
        "roles": sum(amount for each, amount in features.items() if each.startswith(PREFIX) and each.endswith("roles")),
        "unsure tags": -evidence.unsureness,
    }
    found: list[Feature] = [
        *("bias", f"in {name}"),
        *(
            (f"{kind}{where}", -math.log1p(-amount))
            for kind, amount in amounts.items()
            for where in ("", f" in {name}")
        ),
        *(f"{kind} in {name}" for kind in (FLOATING, PROPOSED) if kind in features),
        *(f"omits {skip.meaning}" for skip in reading.omissions),
        *_of_the_skips(reading, evidence),
        *_of_the_outcome(reading),
        *[f"an edit in {name}"] * bool(reading.edits),
        *[f"no name in {name}"] * (not reading.bearers()),
        *_beside_the_grammar(reading, evidence.strict),
        *["at the start"] * (not evidence.context.topics),
    ]
    return summed(found, CONFIDENCE)


def ranking_signs(chance: float, out_of_scope: float) -> dict[str, float]:
    return summed([("odds", _log_odds(chance)), ("chance", chance), ("in scope", -_log_odds(out_of_scope))], CONFIDENCE)


def chance_by(found: dict[str, float], model: Model) -> float:
    return 1 / (1 + math.exp(-max(-20.0, model.score(found.items()))))


def confidence(best: Rival, readings: Sequence[Reading], model: Model) -> float:
    """The model tells whether it or a variant is right, and the ranking which of those."""
    reading, evidence = best.reading, evidence_of(readings)
    if evidence is None or reading.domain is None:
        return best.probability
    chance = sum(each.probability for each in readings if each.answer == reading.answer or is_a_variant(each, reading))
    out_of_scope = next(each.probability for each in readings if each.domain is None)
    found = own_signs(reading, evidence) | ranking_signs(chance, out_of_scope)
    return chance_by(found, model) * best.probability / chance


def _beside_the_grammar(reading: Reading, strict: Rival | None) -> Iterator[Feature]:
    if strict is None or strict.reading.domain is None:
        return
    how = "as" if strict.reading.answer == reading.answer else "against"
    yield (sign := f"{how} the grammar alone, which skips {min(strict.reading.weighty_skips(), 2)}")
    yield f"{sign}, by", _log_odds(strict.probability) / 3


def _of_the_skips(reading: Reading, evidence: Evidence) -> Iterator[Feature]:
    """A word left out just before a term may narrow it, as the first word of "male population of Texas" does."""
    shape = "form" if isinstance(reading.domain, Form) else "question"
    terms = {
        node.start for node in reading.nodes() if node.category is WORD and node.meaning not in evidence.little_words
    }
    for skip in (skip for skip in reading.skipped() if skip.meaning not in LITTLE):
        yield f"{shape} skips what matters", 1 - evidence.idle[skip.start]
        if evidence.passing[skip.start] < 0.5:
            length = "short" if len(evidence.words) <= SHORT else "long"
            yield f"{length} {shape} skips {skip.meaning}{' before a term' * (skip.end in terms)}"


def _of_the_outcome(reading: Reading) -> Iterator[str]:
    yield from map(name_of, reading.outcome.features)
    yield from ["a respelt name"] * bool(reading.respelt())
    yield from ["a guess"] * reading.has(GUESS)


def _log_odds(chance: float) -> float:
    chance = max(1 - SUREST, min(SUREST, chance))
    return math.log(chance / (1 - chance))
