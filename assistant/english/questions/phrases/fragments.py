"""Messages that change the last question. `follow_ups` fits them into it."""

from typing import Any

from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, WHAT
from assistant.english.questions.semantics import Predicate
from assistant.parser.rules import FRAGMENT, Noted, rule
from kb.query.algebra import ANYTHING, Count, Not, Set
from kb.query.catalog import Kind
from kb.query.terms import Record


class Instead(Record, frozen=True):
    """The last question again with one part changed: "what about Ohio?"."""

    part: Any


class Rivals(Record, frozen=True):
    """Of the last two things spoken of: "which is bigger?"."""

    best: Predicate


class Ranked(Record, frozen=True):
    """In the last ranking: "and the second?"."""

    rank: int


def _changed_alone(part: Any) -> Instead | None:
    """With no "what about", a phrase that is a question in itself is taken as one."""
    return None if isinstance(part, Set) and s.listed(part) and not isinstance(part, Kind) else Instead(part)


FRAGMENTS = [
    rule("Change", "[in|for|of] $NP | $Figure | $Aspect | $Superlative [one|ones] | in $Unit | $By"),
    rule("FollowUp", "[and] (what about|how about|and|now|same for|i meant|i mean) $Change [instead]", Instead),
    rule("Change", "$Greatest [one|ones] | $Most"),
    rule("FollowUp", f"how many [{BE} (that|there|they)|of (them|those) [{BE}]] [in all]", Instead(Count(ANYTHING))),
    rule(
        "FollowUp", "[but] (not|except|excluding|without) $NP", lambda others: Instead(Predicate(Not(others), "except"))
    ),
    rule("Change", "$Ordinal [one]", Ranked),
    rule("FollowUp", f"{WHAT} (ones|are they) | (name|list|show) them", Instead(ANYTHING)),
    rule("FollowUp", f"{WHAT} [one] $Winner", lambda best: Instead(Rivals(best))),
    rule("FollowUp", "(only|just) [those|ones] $Complement [ones]", Instead),
    rule(
        "FollowUp",
        "(only|just) [those|ones] $Than ($Number|$Quantity)",
        lambda bound, amount: Instead(bound._replace(amount=amount)),
    ),
    rule("FollowUp", "$Change [instead]", _changed_alone, name="a change alone"),
    rule("Root", "$FollowUp", lambda change: Noted(change, (FRAGMENT,))),
    rule("FollowUp", f"({WHAT} [one|ones]|(only|just) [those|ones] [that|which]) $VP", Instead),
]
