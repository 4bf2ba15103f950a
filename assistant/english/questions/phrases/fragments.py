"""Messages that change the last question. `follow_ups` fits them into it."""

from typing import Any

from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, DO, HAVE, WHAT
from assistant.english.questions.semantics import Nominal, Predicate, Sense
from assistant.parser.rules import FRAGMENT, TELLTALE, Noted, rule
from kb.query.algebra import ANYTHING, Best, Count, Not, Set, Whether, both, join
from kb.query.catalog import Kind, Relation
from kb.query.terms import Record
from kb.query.things import Thing

PLAINLY = ((TELLTALE, 4.0),)  # for words that leave little doubt of their meaning


class Instead(Record, frozen=True):
    """The last question again with one part changed: "what about Ohio?"."""

    part: Any


class Rivals(Record, frozen=True):
    """Of the last two things spoken of: "which is bigger?"."""

    best: Predicate


class Ranked(Record, frozen=True):
    """In the last ranking: "and the second?"."""

    rank: int | None  # None for the next


class Against(Record, frozen=True):
    """The last figure beside another thing's: "is that more than Thailand?", "is Malta bigger?"."""

    other: Set
    how: bool | Sense  # more, less, or an adjective
    is_subject: bool  # whether it is the other thing that is said to be so


class Gap(Record, frozen=True):
    """Between the last two figures: "by how much?"."""


class Truth(Record, frozen=True):
    """After a wrong guess: "what is it, then?"."""


class Within(Record, frozen=True):
    """The last ranking again, among fewer: "just in Africa"."""

    scope: Predicate
    is_for_one: bool = False


class Likewise(Record, frozen=True):
    """Another superlative, where the last one was sought: "and the highest mountain?"."""

    best: Best


def _likewise(best: Predicate, noun: Nominal) -> Noted | None:
    found = s.members_of(s.restrict(noun, best))
    return found and Noted(Instead(Likewise(found.meaning)), found.features)


def _of_each_other(two: tuple[Thing, Thing], link: Relation) -> Noted | None:
    related = join(link, two[1])
    return Noted(Whether(two[0], related), PLAINLY) if related and both(two[0], related) else None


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
    rule("Change", "$Ordinal [one|place]", Ranked),
    rule("Change", "next [$Superlative] [one] | runner [-] up | [one] after that", lambda _=None: Ranked(None)),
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
    rule("Winner", "(lie*|sit*|stand*) $Superlative"),
    rule("Other", "[that of|in] $NP ['s]"),
    rule("Degree", "$More [$Counted] | $Comparative", lambda how, _=None: (how,)),
    rule(
        "FollowUp",
        f"[and|so] {BE} (that|this|it) $Degree than $Other",
        lambda how, other: Instead(Against(other, how[0], is_subject=False)),
    ),
    rule(
        "FollowUp",
        f"[and|so] ({BE} $Other|{DO} $Other {HAVE}) $Degree [than that]",
        lambda other, how: Instead(Against(other, how[0], is_subject=True)),
    ),
    rule(
        "FollowUp",
        f"[and|so] ([{WHAT} {BE}] (difference|gap) [between (them|those|the two)] | by how (much|many)"
        f" | how (much|many) $Degree [{BE} (that|it)] | how big {BE} (difference|gap))",
        lambda _=None: Instead(Gap()),
        name="the difference",
    ),
    rule(
        "FollowUp",
        f"[then|so] ({WHAT} [one] {BE} [it] [then|instead] | {WHAT} [one] then)",
        Instead(Truth()),
        name="what is it then",
    ),
    rule("Scope", "[and|but] (only|just|now) $Adjunct | [and] $Adjunct only"),
    rule("FollowUp", "$Scope", lambda scope: Instead(Within(scope))),
    rule(
        "FollowUp",
        f"$Scope {WHAT} [one] {BE} (top|first|number one) [one] | {WHAT} [one] {BE} (top|first) [one] $Adjunct",
        lambda scope: Instead(Within(scope, is_for_one=True)),
    ),
    rule("FollowUp", f"(and [{WHAT} {BE}]|[and] (what|how) about) $Superlative $Head", _likewise),
    rule("Question", f"{DO} $Two $Verb [each other|one another]", _of_each_other),
    rule("Question", f"{BE} $Two $Preposition (each other|one another)", _of_each_other),
    rule("Question", f"{BE} $Two $Role", lambda two, role: _of_each_other(two, role.relation) if role.plural else None),
]
