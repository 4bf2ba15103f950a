"""The weights by which readings are ranked, and those of the chance that the best is right."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from assistant import HABIT

SHIPPED = Path(__file__).parent
WEIGHTS = "weights.json"

NETWORK, DECLINED, CONFIDENCE = "the network's score", "declined", "confidence: "
SUREST = 0.9995

NOT_STORED, TAKEN_FOR_ANOTHER = "a name that is not stored", "a name taken for another"
# Corpora leave out the questions whose answer is "none", and would teach that a name which no row holds means some
# stored one. So these are not fitted. The first makes up for the cost of an empty answer.
_FIXED = {NOT_STORED: 1.5, TAKEN_FOR_ANOTHER: -3.0}
_IN_WORDS = {
    "a column that nothing names": "uses a column that the message does not name",
    "a table that nothing names": "uses a table that the message does not name",
    "a label that nothing names": "shows names that were not asked for",
    "joins": "joins more tables",
    "the same again": "repeats the last question",
    DECLINED: "gives no answer",
}


def weights_in(folder: Path = SHIPPED) -> dict[str, float]:
    return dict(json.loads((folder / WEIGHTS).read_text(encoding="utf-8"))) | _FIXED


def drawback(feature: str, *, has_more: bool) -> str:
    """In words, how a reading differs from the best in that feature."""
    if feature.startswith(HABIT):
        return "is further from your earlier choices"
    if feature == NETWORK:
        return "fits the wording less well"
    if feature == "actions":
        return f"has {'more' if has_more else 'fewer'} parts"
    return f"{'this' if has_more else 'the first'} reading: {_IN_WORDS.get(feature, feature)}"


def signs(probability: float, features: Mapping[str, float]) -> dict[str, float]:
    """A probability among the readings cannot tell that the right one is missing, but the best one's features can."""
    chance = max(1 - SUREST, min(SUREST, probability))
    own = {
        **features,
        NETWORK: max(-4.0, features.get(NETWORK, 0.0)),
        "odds": math.log(chance / (1 - chance)),
        "at all": 1.0,
    }
    return {CONFIDENCE + name: amount for name, amount in own.items()}
