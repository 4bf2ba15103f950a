"""Messages that change the last question. `follow_ups` fits them into it."""

from functools import partial
from typing import Any

from assistant.english.questions import semantics as s
from assistant.english.questions.phrases.little_words import BE, DO, HAVE, WHAT
from assistant.english.questions.semantics import Nominal, Predicate, Sense
from assistant.parser.language import Named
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
    """Between the last two figures: "by how much?". Or between the last and another thing's."""

    other: Set | None = None
    is_a_ratio: bool = False


class Beside(Record, frozen=True):
    """The last figure and another thing's, with no guess at which is greater: "how does Chile compare?"."""

    other: Set


class Standing(Record, frozen=True):
    """Of the last figure: "where does that rank?"."""


class Guess(Record, frozen=True):
    """At what the last answer should have been: "it's not Istanbul?"."""

    thing: Thing


class Swap(Record, frozen=True):
    """One of the last question's things for another: "Poland instead of Germany"."""

    old: Thing
    new: Thing


class Total(Record, frozen=True):
    """Of the last figures: "and together?"."""


class Others(Record, frozen=True):
    """Those of which the last claim holds: "which countries do?"."""

    among: Set


class Truth(Record, frozen=True):
    """After a wrong guess: "what is it, then?"."""


class Within(Record, frozen=True):
    """The last ranking again, among fewer: "just in Africa"."""

    scope: Predicate
    is_for_one: bool = False


class Likewise(Record, frozen=True):
    """Another superlative, where the last one was sought: "and the highest mountain?"."""

    best: Best
    is_bare: bool = False  # with no "and", it may as well be a question in itself


def _likewise(best: Predicate, noun: Nominal, *, is_bare: bool = False) -> Noted | None:
    found = s.members_of(s.restrict(noun, best))
    return found and Noted(Instead(Likewise(found.meaning, is_bare)), found.features)


def _of_each_other(two: tuple[Set, Set], link: Relation) -> Noted | None:
    related = join(link, two[1])
    return Noted(Whether(two[0], related), PLAINLY) if related and both(two[0], related) else None


def _swapped(old: Named, new: Named) -> Noted:
    return Noted(Instead(Swap(old.best, new.best)), PLAINLY)


def _others(noun: Nominal | None) -> Instead | None:
    return Instead(Others(noun.members if noun else ANYTHING)) if not noun or noun.plural else None


def _changed_alone(part: Any) -> Instead | None:
    """With no "what about", a phrase that is a question in itself is taken as one."""
    return None if isinstance(part, Set) and s.listed(part) and not isinstance(part, Kind) else Instead(part)


FRAGMENTS = [
    rule("Change", "[in|for|of] $NP | $Figure | $Aspect | $Superlative [one|ones] | in $Unit | $By"),
    rule("FollowUp", "[and] (what about|how about|and|now|same for|i meant|i mean) $Change [instead]", Instead),
    rule("Change", "$Greatest [one|ones] | $Most"),
    rule(
        "FollowUp",
        f"how many [{BE} (that|there|they)|of (them|those) [{BE}]] [in all] | [{WHAT} {BE}] (number|figure)",
        Instead(Count(ANYTHING)),
    ),
    rule(
        "FollowUp", "[but] (not|except|excluding|without) $NP", lambda others: Instead(Predicate(Not(others), "except"))
    ),
    rule("Change", "$Ordinal [one|place]", Ranked),
    rule("FollowUp", f"[and] (what|which|who) [one|$Kind] ({BE}|come*) [in] $Nth", lambda _, place: Instead(place)),
    rule("Nth", "$Ordinal [place]", Ranked),
    rule("Nth", "next | after (that|it)", Ranked(None)),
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
    rule("Much", "(much|many|lot|lots|far|way|any|even|bit)"),
    rule(
        "FollowUp",
        f"[and|so] ([{BE} (that|this|it)] $Degree or $Degree than $Other | ({BE} $Other|{DO} $Other {HAVE}) $Degree or"
        " $Degree)",
        lambda *parts: Instead(Beside(next(part for part in parts if isinstance(part, Set)))),
        name="more or less",
    ),
    rule(
        "FollowUp",
        f"[and|so] ((how {DO} (that|this|it) (compare|stack up)|[how {BE} (that|it)] compared) (to|with|against) $Other"
        f" | how {DO} $Other (compare|stack up) [to that] | (versus|vs) $Other)",
        lambda other: Noted(Instead(Beside(other)), PLAINLY),
        name="compared with",
    ),
    rule(
        "FollowUp",
        f"[and|so] how (much|many) $Degree [{BE} (that|it)] than $Other",
        lambda _, other: Noted(Instead(Gap(other)), PLAINLY),
    ),
    rule(
        "FollowUp",
        f"[and|so] how many times [$Degree|as (many|much)|over] [{BE} (that|it)] [(than|as) $Other]",
        lambda _, other: Instead(Gap(other, is_a_ratio=True)),
    ),
    rule("FollowUp", f"[and|so] (({WHAT} $Kind|{WHAT} (one|ones)|who) {DO}|{WHAT} $Kind {BE}) [then]", _others),
    rule(
        "FollowUp",
        f"[and|so] [{BE} (that|this|it) [$Much]] $Degree than $Other",
        lambda _, how, other: Instead(Against(other, how[0], is_subject=False)),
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
        f"[then|so|and] ({WHAT} [one|$Kind] ({BE} [it]|{DO} (it|they) (use|{HAVE})) [then|instead]"
        f" | {WHAT} [one|$Kind] (then|instead) | {WHAT} {BE} (right|correct|real) (one|answer)"
        " | name it | (who|what|which [one|ones|$Kind]) else | where then)",
        lambda _=None: Instead(Truth()),
        name="what is it then",
    ),
    rule(
        "FollowUp",
        f"[and|so] (where|how) {DO} (that|it) (rank|place) [overall|worldwide|globally]",
        Instead(Standing()),
    ),
    rule(
        "FollowUp",
        f"[so|but|wait] ({BE} (it|that) [not]|{BE} not it|(it|its) [{BE}] not|not|i thought it was) $Name",
        lambda named: Instead(Guess(named.best)),
    ),
    rule("FollowUp", "(swap|replace|change|switch) $Name (for|with|to) $Name", _swapped),
    rule("FollowUp", "$Name (instead of|rather than|not) $Name", lambda new, old: _swapped(old, new)),
    rule(
        "FollowUp",
        "[and] [$It] ([added|put] together|combined|in total|altogether) | add (them|those) [up]",
        Instead(Total()),
    ),
    rule("FollowUp", f"[{WHAT} {BE}] ratio", Instead(Gap(is_a_ratio=True))),
    rule("Scope", "[and|but] (only|just|now) $Adjunct | [and] $Adjunct only"),
    rule("FollowUp", "$Scope", lambda scope: Instead(Within(scope))),
    rule(
        "FollowUp",
        f"$Scope {WHAT} [one] {BE} (top|first|number one) [one] | {WHAT} [one] {BE} (top|first) [one] $Adjunct",
        lambda scope: Instead(Within(scope, is_for_one=True)),
    ),
    rule("FollowUp", f"(and [{WHAT} {BE}]|[and] (what|how) about) $Superlative $Head", _likewise),
    rule("FollowUp", "$Superlative $Head", partial(_likewise, is_bare=True)),
    rule("FollowUp", f"[and|so] {WHAT} other ($Kind|$Noun ({DO}|{BE}) [that|like that|there]) [too|as well]", _others),
    rule("Question", f"{DO} $Two $Verb [each other|one another]", _of_each_other),
    rule("Question", f"{BE} $Couple $Preposition (each other|one another)", _of_each_other),
    rule(
        "Question",
        f"{BE} $Couple $Role",
        lambda two, role: _of_each_other(two, role.relation) if role.plural else None,
    ),
]
