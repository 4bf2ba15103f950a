"""An induced lexicon as a model file holds it, in `Model.parts`."""

from msgspec import Struct, ValidationError, convert, field, to_builtins

from assistant.parser.induced.pieces import Piece
from assistant.parser.lexicon import LEXICONS
from assistant.parser.model import Model, ModelError

FORMAT = 1  # changes with the features, or with the places of those of order


class Stored(Struct):
    domain: str
    pieces: list[Piece]
    words: dict[str, int]  # of the examples, names aside, each with its count
    aliases: dict[str, list[str]]
    lexical: dict[str, dict[str, float]] = field(default_factory=dict)  # by feature, and then by what pieces share
    order: dict[int, float] = field(default_factory=dict)
    ranking: dict[str, float] = field(default_factory=dict)  # of a reading's score, and of how it turns out when run
    confidence: dict[str, float] = field(default_factory=dict)
    format: int = FORMAT

    def to_json(self) -> object:
        return to_builtins(self, str_keys=True, order="deterministic")


def stored_in(model: Model) -> list[Stored]:
    try:
        found = convert(model.parts.get(LEXICONS, []), list[Stored], str_keys=True)
    except ValidationError as error:
        raise ModelError(f"The model's lexicon cannot be read: {error}. Train it again.") from error
    if any(each.format != FORMAT for each in found):
        raise ModelError("The model's lexicon was made by another release of Whichway. Train it again.")
    return found
