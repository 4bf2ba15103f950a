"""Something that has a name, as meanings and answers carry it."""

from typing import Any, Self

from msgspec import Struct, structs


class Thing(Struct, frozen=True, cache_hash=True, gc=False):
    """A subject that knows more of its things subclasses this, with more fields."""

    id: int
    key: str  # lasts, where the id may change from one run to the next
    kind: str
    name: str
    region: str | None = None  # what tells it from namesakes
    fame: float = 0.0
    source: int | None = None

    @property
    def row_id(self) -> object:
        """What stands for it in its database."""
        return self.id

    @property
    def full_name(self) -> str:
        return f"{self.name}, {self.region}" if self.region else self.name

    @property
    def label(self) -> str:
        """How it is offered as an option beside its namesakes."""
        return f"{self.name} ({self.kind} in {self.region})" if self.region else f"{self.name} ({self.kind})"

    @property
    def within(self) -> tuple[int, ...]:
        """The ids of the things whose names may follow its own, to tell it from namesakes."""
        return ()

    def remoteness(self, other: "Thing") -> float | None:
        """How far off another thing is, where 1 is as far as could still be called near. None if that has no sense."""
        return None

    def towards(self, direction: str) -> float | None:
        """How far it lies in the direction that a word names, to compare with namesakes. None for other words."""
        return None

    @property
    def json_fields(self) -> dict[str, Any]:
        """What its value in a reply holds besides its name, kind and id."""
        return {}

    def _replace(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)
