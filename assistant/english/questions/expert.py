"""What a domain knows about its questions that no catalog can say."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from assistant.domain import Context, Pieces
from assistant.english.questions.paraphrase import Paraphraser
from assistant.parser.rules import Feature
from kb.query.algebra import Key, Set
from kb.query.evaluator import Result
from kb.query.things import Thing


class Expert:
    """Takes every question as it stands. A domain overrides what it knows better."""

    inquiries: Sequence[type] = ()  # its own questions about one set, for the phrase bag
    priors: Mapping[str, float] = {}  # of its features

    def keys(self, thing: Thing) -> Iterable[Key]:
        """Figures that are reckoned from a thing, such as the distance to it. The phrase bag may rank by them."""
        return ()

    def assemble(self, owners: Sequence[Set], pieces: Pieces) -> Iterable[Any]:
        """Its other questions that the phrase bag may make of what a message names or refers to."""
        return ()

    def features(self, question: Any, context: Context) -> Iterable[Feature]:
        """What speaks for or against a question's being the one meant, such as how well its names go together."""
        return ()

    def restate(self, question: Any, context: Context) -> Any:
        """The question or inquiry to answer in its place. The reply is worded from this."""
        return question

    def evaluate(self, question: Any, context: Context, limit: int | None) -> Result:
        return context.evaluator.evaluate(question, limit)

    def is_complete(self, question: Any, result: Result, context: Context) -> bool:
        """Whether the result is sure although it draws on a list that is held only in part."""
        return False

    def remarks(self, question: Any, result: Result, words: Paraphraser, context: Context) -> Iterable[str]:
        """Sentences without which this answer would mislead."""
        return ()

    def caveats(self, question: Any, result: Result, context: Context) -> Iterable[str]:
        """How such answers are worked out. Each is said once in a conversation."""
        return ()
