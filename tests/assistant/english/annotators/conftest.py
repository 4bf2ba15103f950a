import pytest
from msgspec.structs import replace

from assistant import Settings
from assistant.english.language import english
from assistant.english.tokens import tokenize
from assistant.parser.model import Model
from assistant.parser.parser import NO_HINTS, Parser
from assistant.parser.search import QUICK
from tests.conftest import WEDNESDAY


@pytest.fixture(scope="session")
def meanings(assistant):
    """What the whole text may mean as a category, the likeliest first by the untrained model."""
    parser = Parser(english(), [], Model())

    def annotate(category, text, **settings):
        tokens, context = tokenize(text), replace(assistant.context(WEDNESDAY), settings=Settings(**settings))
        items = parser.sentence(tokens, context, QUICK, NO_HINTS).annotations
        whole = [item for item in items if (item.category, item.start, item.end) == (f"${category}", 0, len(tokens))]
        return [item.meaning for item in sorted(whole, key=lambda item: -item.score)]

    return annotate
