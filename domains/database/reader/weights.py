"""The weights by which readings are ranked, and those of the chance that the best is right."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

SHIPPED = Path(__file__).parent
WEIGHTS = "weights.json"

NETWORK, DECLINED, CONFIDENCE = "the network's score", "declined", "confidence: "
SUREST = 0.9995


def weights_in(folder: Path = SHIPPED) -> dict[str, float]:
    return dict(json.loads((folder / WEIGHTS).read_text(encoding="utf-8")))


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
