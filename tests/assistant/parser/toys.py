"""Small domains over the untrained model."""

from assistant import Domain, Form
from assistant.english.language import english
from assistant.english.tokens import tokenize
from assistant.parser.model import Model
from assistant.parser.parser import Parser


def toy_parser(rules, weights=(), **members):
    domain = Form() if "bag" in members else Domain()
    vars(domain).update(name="toy", rules=rules, **members)
    model = Model()
    model.weights.update(weights)
    return Parser(english(), [domain], model)


def in_scope(parser, text, context):
    return [reading for reading in parser.read(tokenize(text), context) if reading.domain]
