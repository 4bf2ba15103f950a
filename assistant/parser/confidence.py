"""The chance that the best reading is right.

Its probability among the readings cannot tell that the right one is missing. How well it agrees with the learned
reader can, so the two are combined by a logistic model that is fitted on held-out examples.
"""

import math

from assistant.parser.evidence import PREFIX
from assistant.parser.model import Model
from assistant.parser.reading import Rival

CONFIDENCE = "confidence: "
SUREST = 0.999
_SUMMED = ("domain", "has", "lacks", "roles", "leaves out", "floating", "proposed")


def signs(best: Rival) -> dict[str, float]:
    """Empty where the reader was not consulted."""
    own = {name: amount for name, amount in best.reading.features().items() if name.startswith(PREFIX)}
    if not own:
        return {}
    chance = max(1 - SUREST, min(SUREST, best.probability))
    found = {kind: sum(amount for name, amount in own.items() if name.endswith(f" {kind}")) for kind in _SUMMED}
    found = {kind: math.copysign(math.log1p(abs(amount)), amount) for kind, amount in found.items()}
    found |= {"odds": math.log(chance / (1 - chance)), "omissions": bool(best.reading.omissions)}
    found |= {f"in {best.reading.domain.name}": 1.0} if best.reading.domain else {}
    return {CONFIDENCE + name: float(amount) for name, amount in found.items()}


def confidence(best: Rival, model: Model) -> float:
    if not best.reading.domain or not (found := signs(best)):
        return best.probability
    return 1 / (1 + math.exp(-max(-20.0, model.score(found.items()))))
