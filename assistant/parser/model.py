"""The log-linear model: a weight for each feature, and probabilities from scores."""

import json
import math
import zlib
from collections.abc import Iterable, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from msgspec.json import decode

from assistant.files import write_atomically
from assistant.parser.rules import FRAGMENT, LONG_SHOT, TELLTALE, UNLIKELY, Feature

FORMAT_VERSION = 2  # a file with no parts is still written as version 1, which older releases read
SHIPPED = Path(__file__).with_name("weights.json")

NAMESAKE_GAP = "namesake: less famous by"
# A domain gives these two where it can tell that the bearer of a name suits the rest of the message badly.
MISFIT = "namesake: fits badly by"
REMOTE = "namesake: remote by"  # which has no weight, but sets the bearers against each other
OUTDONE = "namesake: outdone abroad by"
HABIT = "habit: "  # starts the name of a feature that is learned for one user only, since people differ in it
FAVOURED = f"{HABIT}means "  # and a thing's key: the user's own leaning among namesakes
CHOSEN = f"{HABIT}chose that "  # and what a term means in a standalone domain
AGAINST_ITS_MARKER = "bag: against its marker"  # as when "from Chicago" is taken for the destination
OLDER_TOPIC = "topic: older by"
RANKED = "ranked: "  # starts the name of each weight by which readings are ranked again, with the reader
OF_A_WORD = " = "  # stands before the word in the name of any feature that is tied to one

# Where training starts, with the priors of the language and of each domain.
PRIORS = {
    UNLIKELY: -3.0,
    LONG_SHOT: -7.0,
    TELLTALE: 1.0,
    FRAGMENT: 2.0,
    OLDER_TOPIC: -1.0,
    NAMESAKE_GAP: -math.log(10),
    MISFIT: -4.0,
    OUTDONE: -3.0,
    "out of scope": -5.0,
    "a long phrase": 1.0,
    "spelling repaired": -1.5,
    "spelling repaired: a real word": -3.0,
    "lexicon: inferred": -2.0,
    "skip: filler": -0.1,
    "skip: function": -0.8,
    "skip: english": -3.0,
    "skip: unknown": -4.0,
    "skip: misspelt": -4.0,
    "skip: content": -5.0,
    "skip: number": -7.0,
    "skip: name": -7.0,
    "skip: another subject": -2.0,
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
    AGAINST_ITS_MARKER: -3.0,
    "bag: cut from its governor": -3.0,
    "bag: new part": -3.0,
    "confidence: odds": 1.0,
    "reader: domain": 1.2,
    **{
        f"reader: {shape} {what}": 0.7 for shape in ("skip", "bag skip", "floating") for what in ("leaves out", "roles")
    },
    "reader: out of scope lacks": 0.2,
    "reader: floating": -2.0,
    "reader: stretched": -1.0,
    "floating: level with the grammar": 1.0,
    "reader: proposed": -2.0,
    "reader: proposed, by": 0.7,
}

# Corpora name only the best-known things, and would teach that a lesser namesake is never meant, wherever it stands.
# So a namesake's odds stay in proportion to its fame, and to how well it fits. Habits differ between people, and
# telltale wording and very long phrases are too rare in examples to be learned.
UNTRAINED = ("namesake: ", HABIT, TELLTALE, "name: behind another kind", "a long phrase", "floating: level")


class ModelError(Exception):
    """A weights file cannot be used."""


class Model(Struct):
    weights: dict[str, float] = field(default_factory=dict)  # the parser adds the priors of the features that it lacks
    temperature: float = 1.0
    edition: str = ""  # tells one weights file from another
    parts: dict[str, Any] = field(default_factory=dict)  # what else was learned, each as JSON that its owner reads

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Model":
        try:
            stored = decode(content := path.read_bytes())
            if stored["version"] > FORMAT_VERSION:
                raise ModelError(f"{path} was made by a newer Whichway. Upgrade to use it.")
            edition, parts = f"{zlib.crc32(content):x}", dict(stored.get("parts", {}))
            return cls(dict(stored["weights"]), float(stored["temperature"]), edition, parts)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path} cannot be read as a weights file: {error}.") from error

    def save(self, path: Path) -> None:
        weights = {name: round(weight, 2) for name, weight in sorted(self.weights.items())}
        stored = {"version": 1, "temperature": round(self.temperature, 2), "weights": weights}
        stored |= {"version": FORMAT_VERSION, "parts": self.parts} if self.parts else {}
        write_atomically(path, json.dumps(stored, indent=0, ensure_ascii=False) + "\n")

    def add_to_part(self, name: str, items: Iterable[Any]) -> None:
        if joined := [*self.parts.get(name, ()), *items]:
            self.parts[name] = joined

    def score(self, features: Iterable[Feature]) -> float:
        weight, total = self.weights.get, 0.0
        for feature in features:
            total += weight(feature, 0.0) if isinstance(feature, str) else weight(feature[0], 0.0) * feature[1]
        return total

    def total(self, names: Iterable[str]) -> float:
        """The score of features that have no amounts."""
        return sum(map(self.weights.get, names, repeat(0.0)))

    def probabilities(self, scores: Sequence[float]) -> list[float]:
        return softmax([score / self.temperature for score in scores])


def softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]
