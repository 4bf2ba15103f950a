"""What the assistant says in one turn."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.domain import Json, Table

Act = Literal["answer", "clarify", "decline", "acknowledge", "error"]


class Question(Struct, frozen=True):
    kind: Literal["choose", "ask", "confirm"]
    options: tuple[str, ...] = ()
    slot: str | None = None

    def to_json(self) -> Json:
        return _present({"kind": self.kind, "options": list(self.options) or None, "slot": self.slot})


class Explainer:
    """Works out a reply's explanation when it is asked for. It takes no part in comparing replies."""

    def __init__(self, explain: Callable[[], str] = str) -> None:
        self.explain = explain

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explainer)

    def __repr__(self) -> str:
        return "..."


class Reply(Struct, frozen=True):
    """docs/protocol.md describes the fields down to `fields`."""

    act: Act
    text: str
    domain: str | None = None
    meaning: str | None = None
    paraphrase: str | None = None
    confidence: float | None = None
    values: list[Json] | None = None
    question: Question | None = None
    fields: Json = field(default_factory=dict)  # the domain's own, such as `trip`

    # For a screen, where `headline`, `table` and `footnote` stand in for `text` if there is a headline.
    headline: str | None = None
    table: Table | None = None
    footnote: str = ""

    # For a chat that may write files.
    exports: Mapping[str, Callable[[], str]] = field(default_factory=dict)  # the result as a file, by its suffix
    export_now: str = ""  # the suffix of the one that the user has just asked for
    effect: str = ""  # the part of `text` that an action gave, which a replay will not give
    explainer: Explainer = field(default_factory=Explainer)

    def explain(self) -> str:
        """What `/why` would have shown just after it. Empty for a message that was refused unread.

        The rival readings of an old message are worked out again, and are marked if they have changed.
        """
        return self.explainer.explain()

    def followed_by(self, more: str) -> "Reply":
        return replace(self, text=f"{self.text} {more}", footnote=f"{self.footnote} {more}".strip()) if more else self

    def preceded_by(self, more: str) -> "Reply":
        return replace(self, text=f"{more} {self.text}".strip(), headline=self.headline and f"{more} {self.headline}")

    def to_json(self) -> Json:
        return _present(
            {
                "act": self.act,
                "text": self.text,
                "domain": self.domain,
                "meaning": self.meaning,
                "paraphrase": self.paraphrase,
                "confidence": self.confidence if self.confidence is None else round(self.confidence, 4),
                "values": self.values,
                "question": self.question and self.question.to_json(),
                **self.fields,
            }
        )


def _present(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
