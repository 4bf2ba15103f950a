"""Small domains over the untrained model."""

from assistant import Domain
from assistant.english.tokens import tokenize
from assistant.parser.model import Model
from assistant.parser.parser import Parser


def toy_parser(rules, weights=(), **members):
    domain = Domain()
    vars(domain).update(name="toy", rules=rules, **members)
    model = Model()
    model.weights.update(weights)
    return Parser([domain], model)


def in_scope(parser, text, context):
    return [reading for reading in parser.read(tokenize(text), context) if reading.domain]
