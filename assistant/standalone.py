"""A domain that has an assistant to itself, as a user's own database does."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any

from assistant.domain import Answer, Context, Domain
from assistant.parser.rules import Noted
from assistant.parser.tokens import Token


class Standalone(Domain):
    """Its words are the user's data, which the engine cannot know. So none is respelt or respaced, and a message is a
    dialog act only where it could be nothing else. It reads its own follow-ups and corrections.
    """

    def begin_turn(self) -> None:
        """A chance to catch up with data that has changed."""

    def verbatim(self, text: str) -> Any:
        """The meaning of a message that is plainly in notation, or else None."""
        return None

    def parses(self, tokens: Sequence[Token], context: Context) -> Iterable[Noted]:
        """The meanings that a message may have. They are then resolved, run and ranked as any domain's are.

        None stands for "out of scope".
        """
        raise NotImplementedError

    def signs(self, probability: float, features: Mapping[str, float]) -> Mapping[str, float]:
        """From the best reading's probability and features, those whose score is the log odds that it is right."""
        raise NotImplementedError

    def open_terms(self, meaning: Any, context: Context) -> Mapping[tuple[str, ...], str]:
        """What the message leaves open, with what the meaning takes it for. The user's choice is then remembered.

        It is kept under each of a term's names, and looked up by the first.
        """
        return {}

    def with_terms(self, meaning: Any, terms: Mapping[str, str], context: Context) -> Any:
        """The meaning with those open terms taken otherwise, or None if they cannot be."""
        return None

    def drawback(self, feature: str, *, has_more: bool) -> str:
        """For `/why`: how a feature puts a reading behind the best, which has less of it or more."""
        return feature

    def derivation(self, meaning: Any, tokens: Sequence[Token], context: Context) -> Iterable[tuple[range, str]]:
        """For `/why`: the words that each part of a meaning came from."""
        return ()

    def keys_of(self, statement: str) -> Collection[Hashable]:
        """The keys of the outcomes that agree with an example's statement. Raises `KnowledgeBaseError`."""
        return ()

    def about_itself(self, tokens: Sequence[Token], context: Context) -> Answer | None:
        """The reply to a message that asks what the domain holds or can do. It leaves the topic in hand as it is."""
        return None

    def owns_word(self, word: str) -> bool:
        """Whether it is one of the domain's own terms, which no dialog act may take."""
        return False

    def names(self, tokens: Sequence[Token]) -> list[range]:
        """The runs of words that name something here. A taught term does not apply to a part of one."""
        return []

    def unknown_words(self, tokens: Sequence[Token]) -> list[int]:
        """The positions of the words that name nothing here."""
        return []

    def decline(self, tokens: Sequence[Token], context: Context) -> str:
        """What stood in the way of a message, and the nearest things that are known."""
        raise NotImplementedError

    def completions(self, typed: str) -> Iterable[tuple[str, int, str]]:
        """For the end of a line: each text, how many characters it replaces, and what it is."""
        return ()

    def status(self, context: Context) -> str:
        """What the chat's toolbar shows."""
        return ""

    def close(self) -> None:
        """Lets go of its data."""
