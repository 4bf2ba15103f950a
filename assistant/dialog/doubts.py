"""An open question about what a message meant: a choice or a confirmation."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from assistant.dialog.message import FacetKey, Message, Ranking
from assistant.domain import Facet
from assistant.english import replies
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading, Run


class Option(NamedTuple):
    facet: Facet
    reading: Reading


class Confirm(Struct, frozen=True):
    ranking: Ranking


class Choose(Struct, frozen=True):
    ranking: Ranking
    key: FacetKey
    question: str
    options: tuple[Option, ...]

    @property
    def slot(self) -> str | None:
        return self.options[0].facet.slot

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(option.facet.option for option in self.options)

    @property
    def is_yes_or_no(self) -> bool:
        """Whether it is between something and its absence, which is the second option."""
        return not self.labels[-1]

    @property
    def is_between_topics(self) -> bool:
        """Whether its options change different topics, so that none of the changes can be presumed."""
        edited = [option.reading.edits for option in self.options]
        return len({topic.opened_by for topic in edited if topic}) > 1

    @property
    def text(self) -> str:
        if self.is_yes_or_no:
            return replies.yes_or_no(self.labels[0])
        return replies.choice(self.question, self.labels, of_namesakes=isinstance(self.key, Run))

    def taking(self, option: Option) -> Message:
        """The message once that option is chosen."""
        message = self.ranking.message.asked_about()
        if isinstance(self.key, str):
            return replace(message, agreed=(*message.agreed, (self.key, option.facet.option)))
        message = replace(message, refused_answers=frozenset(), refused=())
        if isinstance(self.key, Run):
            return message.with_bearers(self.key, [option.reading.bearers()[self.key]])
        return replace(message, hints=message.hints._replace(words=((self.key.position, (option.facet.option,)),)))

    def refusing(self, labels: tuple[str, ...], parser: Parser) -> Message:
        """The message once none of those options is meant."""
        message = self.ranking.message.asked_about()
        refused = (*message.refused, *((self.key, label) for label in labels))
        if isinstance(self.key, Run):
            bearers = self.ranking.bearers(self.key, parser)
            if others := [thing for thing in bearers if (self.key, thing.label) not in refused]:
                message = message.with_bearers(self.key, others)
        return replace(message, refused=refused)


Doubt = Choose | Confirm
