"""A selection in the making."""

from typing import NamedTuple

from domains.database.reader.actions import GOALS, KEYWORDS, START, Action, Given, Goals, after, keyword_of
from domains.database.reader.view import Previous


class Hypothesis(NamedTuple):
    """A place counts through the words, then the last question's actions, and then the nodes."""

    score: float = 0.0
    actions: tuple[Action, ...] = ()
    goals: Goals = START
    places: tuple[tuple[int, int], ...] = ()  # the first and last that each action points at
    repeated: tuple[int, ...] = ()  # of the last question's actions
    taken: tuple[int, ...] = ()  # all the places that it has used
    recent: int = -1  # the place of its last table or column

    def step(self, previous: Previous, words: int) -> tuple[int, int, int, int, int]:
        """What the decoder is told before the next action."""
        waiting = previous.waiting(self.goals[0], self.repeated)
        keyword, place = (KEYWORDS[keyword_of(self.actions[-1])] + 1, self.places[-1][0]) if self.actions else (0, 0)
        return GOALS[self.goals[0]], keyword, place, self.recent, words + waiting[0] if waiting else -1

    def then(
        self, action: Action, places: tuple[int, int], previous: Previous, words: int, score: float
    ) -> "Hypothesis":
        copied = previous.place_of(action, previous.waiting(self.goals[0], self.repeated))
        repeated, taken = self.repeated, self.taken + (places if places[0] else ())
        if copied is not None:
            repeated, taken = (*repeated, copied), (*taken, words + copied)
        recent = self.recent if isinstance(action, str | Given) else places[0]
        goals = after(self.goals, action)
        return Hypothesis(score, (*self.actions, action), goals, (*self.places, places), repeated, taken, recent)
