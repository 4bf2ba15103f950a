"""What one turn has shown, and how the user is told of it."""

from msgspec import Struct, field

from assistant.dialog.phrasing import joined
from assistant.english.words import listing
from assistant.learning.log import Lesson
from assistant.learning.wordings import Wording


class Findings(Struct):
    lessons: list[Lesson] = field(default_factory=list)
    offer: list[Lesson] = field(default_factory=list)  # learned only if the user says yes
    doubted: list[Wording] = field(default_factory=list)  # learned earlier, and now shown to be wrong
    refused_turn: int | None = None

    def learned(self) -> str:
        return f"Learned: {listing(wordings)}." if (wordings := _wordings(self.lessons)) else ""

    def offered(self) -> str:
        return f"Shall I remember that {listing(wordings)}?" if (wordings := _wordings(self.offer)) else ""

    def notes(self) -> str:
        """What was learned, in a few words, and what could be."""
        notes = [f"I'll lean to {lesson.body['name']}." for lesson in self.lessons if lesson.kind == "choice"]
        notes += [f"I no longer assume that {wording}." for wording in dict.fromkeys(self.doubted)]
        said = joined(*notes, self.learned())
        if not said and any(lesson.change for lesson in self.lessons):
            said = "I'll lean to that reading."
        return joined(said and f"({said})", self.offered())


def _wordings(lessons: list[Lesson]) -> list[str]:
    return [str(Wording.from_json(lesson.body)) for lesson in lessons if lesson.kind == "wording"]
