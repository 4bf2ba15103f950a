"""The base of questions that are more than one query of the algebra."""

from typing import Any

from assistant.domain import Answer
from kb.query.terms import Term


class Inquiry(Term):
    """A meaning that puts itself into words and answers itself. A domain may add its own."""

    __slots__ = ()

    def paraphrase(self, words: Any) -> str:
        """`words` is a `Paraphraser`."""
        raise NotImplementedError

    def answer(self, answerer: Any) -> Answer:
        """`answerer` is an `Answerer`."""
        raise NotImplementedError
