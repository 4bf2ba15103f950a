"""What an answer lacks because the knowledge base does: a reason to decline, or a caveat."""

from collections.abc import Iterator, Mapping
from typing import Any

from assistant.domain import Context
from assistant.english.questions.expert import Expert
from assistant.english.questions.paraphrase import Paraphraser
from assistant.english.questions.values import is_blank
from assistant.english.words import listing, plural
from kb.query.algebra import (
    And,
    Best,
    Compare,
    Count,
    Distance,
    Exist,
    Join,
    Not,
    Or,
    Share,
    Summary,
    Tally,
    Value,
    Whether,
    conjuncts,
    fits,
    kinds_of,
)
from kb.query.evaluator import Result
from kb.query.terms import walk
from kb.query.things import Thing

EXAMPLES = 6  # named in place of a count
EXAMPLES_FROM = 4_000  # members, of which those are the best known


class Gaps:
    def __init__(self, question: Any, result: Result, words: Paraphraser, context: Context, expert: Expert) -> None:
        self._question, self._result, self._words, self._context = question, result, words, context
        self._evaluator, self._vocabulary, self._expert = context.evaluator, words.vocabulary, expert
        self._topics = context.evaluator.gaps(question)
        self.limits = self._in_words(self._topics)
        if self.limits and self._expert.is_complete(question, result, context):
            self.limits = ""

    def refusal(self) -> str | None:
        """Why the result cannot stand as an answer, if it cannot."""
        if missing := next((topic for topic, held in self._topics.items() if held is None), None):
            return f"This knowledge base holds nothing on {missing.partition(':')[2].replace('_', ' ')}."
        if refusal := self._figure_not_held():
            return refusal
        if self._result.groups is None and is_blank(self._question, self._result) and (blank := self._nothing_known()):
            return blank
        return self._needs_the_whole_list() if self.limits else None

    def caveats(self) -> Iterator[str]:
        question = self._question
        if self.limits:
            yield f"I hold only {self.limits}."
            return
        reaches_down = isinstance(question, Count | Share) or (isinstance(question, Best) and not question.highest)
        cutoffs = [held for topic, held in self._topics.items() if held and topic in self._vocabulary.cutoffs]
        if cutoffs and reaches_down and not (isinstance(question, Best) and isinstance(question.key, Distance)):
            yield f"I hold {listing(cutoffs)}, and only a few below that."

    def left_out(self) -> str:
        """A ranking or a sum goes by the figures that are held."""
        question = self._question
        figure = self._vocabulary.figure_for.get(question.key) if isinstance(question, Best | Summary) else None
        if figure is None or self._result.groups is not None:
            return ""
        if frozenset(figure.patchy).isdisjoint(kinds_of(question.members) or figure.patchy):
            return ""
        measured = And(conjuncts(question.members) | {Compare(question.key, ">", -1e18)})
        expert, context = self._expert, self._context
        held, asked = (expert.evaluate(Count(some), context, None).scalar for some in (measured, question.members))
        return f"That leaves out those whose {self._words.figure_name(question.key)} I don't hold." * (held != asked)

    def _limits(self, question: object) -> str:
        return self._in_words(self._evaluator.gaps(question))

    def _in_words(self, topics: Mapping[str, str | None]) -> str:
        """What is held of those that are partial lists."""
        limits = [held for topic, held in topics.items() if held and topic not in self._vocabulary.cutoffs]
        widest = dict.fromkeys(held for held in limits if not any(other != held and other in held for other in limits))
        return listing(widest) if widest else ""

    def _needs_the_whole_list(self) -> str | None:
        """The leader of a kind is well known, and so is held. How many there are, or which comes last, is not."""
        question, words = self._question, self._words
        if isinstance(question, Count) and self._result.groups is None and self._limits(question.members):
            found = self._expert.evaluate(question.members, self._context, EXAMPLES_FROM).rows
            known = sorted((row.thing for row in found), key=lambda thing: -thing.fame)
            names = listing(thing.name for thing in known[:EXAMPLES])
            some = f"{self._result.scalar:,}, such as {names}" if len(known) > EXAMPLES else names
            return f"I can't count the {words.noun(question.members)}: I hold only {self.limits}. I know of {some}."
        if any(self._limits(node) for node in walk(question) if _draws_on_every_member(node)):
            asked = words.question(question)
            return f"I can't tell {'' if asked.startswith('whether') else 'you '}{asked}: I hold only {self.limits}."
        return None

    def _nothing_known(self) -> str | None:
        question, words = self._question, self._words
        lacking = f"I don't hold {words.question(question)}."
        if isinstance(question, Value | Summary | Share):
            has_owners = self._has_members(question.members)
            return lacking if has_owners or self.limits or words.is_role(question.members) else None
        if isinstance(question, Whether) and self._result.scalar is None:
            return f"I don't hold enough to say {words.question(question)}."
        if isinstance(question, Best) and question.rank == 1 and self._has_members(question.members):
            return f"I don't hold the {words.figure_name(question.key)} of {words.phrase(question.members)}."
        if self.limits:
            members = question.members if isinstance(question, Count | Exist) else question
            if isinstance(question, Whether) or self._result.rows:
                return f"I can't tell {words.question(question)}: I hold only {self.limits}."
            if isinstance(members, Best) and members.rank > 1:
                return self._needs_the_whole_list()
            members = members.members if isinstance(members, Best) else members
            return f"I know of no {words.noun(members)}, but I hold only {self.limits}."
        return lacking if words.is_role(question) or self._relation_unknown() else None

    def _has_members(self, members: Any) -> bool:
        return bool(self._expert.evaluate(members, self._context, 1).rows)

    def _relation_unknown(self) -> bool:
        unknown = {link.relation: link.unknown_for for link in self._vocabulary.links if link.unknown_for}
        joins = [node for node in walk(self._question) if isinstance(node, Join) and node.relation in unknown]
        doubted = [
            And(frozenset((node.objects, unknown[node.relation]))) for node in joins if isinstance(node.objects, Thing)
        ]
        return any(map(self._evaluator.things, doubted))

    def _figure_not_held(self) -> str | None:
        for node in walk(self._question):
            if isinstance(node, Best | Summary):
                measured = [(node.key, node.members)]
            else:
                parts = node.parts if isinstance(node, And) else ()
                measured = [(part.key, node) for part in parts if isinstance(part, Compare)]  # type: ignore[misc]
            for key, members in measured:
                if (figure := self._vocabulary.figure_for.get(key)) and not fits(members, frozenset(figure.kinds)):
                    kinds = listing(map(plural, sorted(kinds_of(members) or ())))
                    return f"I don't hold the {self._words.figure_name(key)} of {kinds}."
        return None


def _draws_on_every_member(node: object) -> bool:
    if isinstance(node, Best):
        is_far_down = node.rank > 1 or node.count > 1
        return (is_far_down or not node.highest) and not isinstance(node.key, Distance)
    if isinstance(node, Not):  # that none is held for a place is no sign that it has none
        return isinstance(node.part, Join) and not isinstance(node.part.objects, Thing | Or | Best)
    if isinstance(node, Exist):
        return node.operator not in (">", ">=")
    return isinstance(node, Count | Share | Summary | Tally)
