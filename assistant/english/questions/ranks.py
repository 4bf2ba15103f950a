"""Where one thing stands among its like."""

from msgspec.structs import replace

from assistant.domain import Answer, number_value
from assistant.english.questions.answers import Answerer
from assistant.english.questions.inquiry import Inquiry
from assistant.english.questions.paraphrase import Paraphraser
from assistant.english.words import sentence
from kb.query.algebra import Best, Key, Set, Whether
from kb.query.terms import Record
from kb.query.things import Thing

MOST_RANKED = 300


class Rank(Record, Inquiry, frozen=True):
    """Counted from the highest figure."""

    thing: Thing
    key: Key
    among: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the rank of {words.phrase(self.thing)} by {words.figure_name(self.key)} among {words.noun(self.among)}"

    def answer(self, answerer: Answerer) -> Answer:
        words = answerer.words
        if not answerer.evaluate(belongs := Whether(self.thing, self.among)).scalar:
            return Answer(sentence(f"{words.claim(belongs, holds=False)}, so it has no rank there"), act="decline")
        rows = answerer.evaluate(Best(self.among, self.key, True, 1, MOST_RANKED)).rows
        own = next((row for row in rows if row.thing == self.thing), None)
        rank = own and 1 + sum(row.figure > own.figure for row in rows)
        # Asked the other way round, it gets the caveats of a list that is held only in part.
        placed = rank and answerer.answer(Best(self.among, self.key, True, rank))
        if not rank or not placed or not any(value.get("id") == self.thing.key for value in placed.values or ()):
            return Answer(sentence(f"I can't tell {self.paraphrase(words)}"), act="decline")
        return replace(placed, values=[number_value(rank)], focus=(self.thing,))
