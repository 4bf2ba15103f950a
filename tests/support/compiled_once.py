"""Compiles each grammar and each network once for a run.

They are most of the work of opening an assistant, which hundreds of tests do, and keep nothing of a message.
"""

from functools import cache
from pathlib import Path

import pytest

from assistant.encoder import pretrained
from assistant.parser.grammar import Grammar


@pytest.fixture(scope="session", autouse=True)
def compiled_once(tmp_path_factory):
    compile_grammar, load = cache(Grammar), cache(pretrained.session)
    optimised_copies = cache(lambda _graph: tmp_path_factory.mktemp("optimised") / "graph.onnx")

    def grammar(rules, given, inflect):
        return compile_grammar(tuple(rules), tuple(given), inflect)

    def session(graph, optimized_model_filepath=None, **settings):
        if not optimized_model_filepath:
            return load(graph, **settings)
        made = load(graph, optimized_model_filepath=str(copy := optimised_copies(graph)), **settings)
        Path(optimized_model_filepath).write_bytes(copy.read_bytes())
        return made

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("assistant.parser.parser.Grammar", grammar)
        patch.setattr(pretrained, "session", session)
        yield
