"""The log-linear model: a weight for each feature, and probabilities from scores."""

import json
import math
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct, field
from msgspec.json import decode

from assistant.files import write_atomically
from assistant.parser.rules import FRAGMENT, TELLTALE, UNLIKELY, Feature

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("weights.json")

NAMESAKE_GAP = "namesake: less famous by"
FAR_APART = "far apart for the mode"
HABIT = "habit: "  # starts the name of a feature that is learned for one user only, since people differ in it
FAVOURED = f"{HABIT}means "  # and a thing's key: the user's own leaning among namesakes

# Where training starts, and all that a domain has to go on before it is trained.
PRIORS = {
    UNLIKELY: -3.0,
    TELLTALE: 1.0,
    "out of scope": -5.0,
    "empty answer": -2.0,
    "empty answer: not held": -3.0,
    "answer repeats the question": -2.0,
    "modifier after another": -1.0,
    "a wider kind": -0.5,
    "answer is no": -1.0,
    "follow-up: another kind": -2.0,
    "spelling repaired": -1.5,
    "spelling repaired: a real word": -3.0,
    "name: fame": 1.0,
    "name: common word": -1.0,
    "name: edits": -1.5,
    "name: respelt, though a name": -2.0,
    "name: qualified": 2.0,
    "name: style code": -1.0,
    "name: style foreign": -2.0,
    "name: style short": -2.0,
    NAMESAKE_GAP: -math.log(10),
    "pronoun: older by": -2.5,
    "pronoun: agrees False": -3.0,
    "skip: filler": -0.1,
    "skip: function": -0.8,
    "skip: english": -3.0,
    "skip: unknown": -4.0,
    "skip: misspelt": -4.0,
    "skip: content": -5.0,
    "skip: number": -7.0,
    "skip: name": -7.0,
    "skip: another subject": -2.0,
    "name: behind another kind": -math.log(10),
    FRAGMENT: 2.0,
    "a long phrase": 1.0,
    "skip: pronoun": -3.0,
    "skip: negation": -8.0,
    "bag skip: function": -0.2,
    "bag skip: english": -0.6,
    "bag skip: unknown": -1.0,
    "bag skip: misspelt": -1.0,
    "bag skip: content": -1.5,
    "bag skip: number": -3.0,
    "bag skip: name": -4.0,
    "bag skip: negation": -2.0,
    "bag: asked for": 4.0,
    "bag: against its marker": -3.0,
    "bag: cut from its governor": -3.0,
    "bag: new part": -3.0,
    "trip goes on: nothing new": -2.0,
    "slots clash": -4.0,
    "replaces a namesake": 5.0,
    FAR_APART: -4.0,
}

# Corpora name only big cities, and would teach that a smaller namesake is never meant. So a namesake's odds stay in
# proportion to its fame, as if people asked about towns in proportion to their population. Nor do they show that
# the Portland one drives to from Boston is the near one.
UNTRAINED = (NAMESAKE_GAP, "name: behind another kind", HABIT, FAR_APART, "a long phrase")


class ModelError(Exception):
    """A weights file cannot be used."""


class Model(Struct):
    weights: dict[str, float] = field(default_factory=lambda: dict(PRIORS))
    temperature: float = 1.0
    edition: str = ""  # tells one weights file from another

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Model":
        try:
            stored = decode(content := path.read_bytes())
            if stored["version"] > FORMAT_VERSION:
                raise ModelError(f"{path} was made by a newer Whichway. Upgrade to use it.")
            return cls(PRIORS | stored["weights"], float(stored["temperature"]), f"{zlib.crc32(content):x}")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path} cannot be read as a weights file: {error}.") from error

    def save(self, path: Path) -> None:
        weights = {name: round(weight, 2) for name, weight in sorted(self.weights.items())}
        stored = {"version": FORMAT_VERSION, "temperature": round(self.temperature, 2), "weights": weights}
        write_atomically(path, json.dumps(stored, indent=0, ensure_ascii=False) + "\n")

    def score(self, features: Iterable[Feature]) -> float:
        weight, total = self.weights.get, 0.0
        for feature in features:
            total += weight(feature, 0.0) if isinstance(feature, str) else weight(feature[0], 0.0) * feature[1]
        return total

    def probabilities(self, scores: Sequence[float]) -> list[float]:
        return softmax([score / self.temperature for score in scores])


def softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]
