"""Questions of whether, and of what share."""

from functools import partial

from assistant.english.questions import semantics as s
from assistant.english.questions.inquiries import Why
from assistant.english.questions.phrases.little_words import BE, DO, WHAT_IS
from assistant.english.questions.semantics import Bound, Nominal, Predicate, Ranking, Sense
from assistant.parser.language import Named
from assistant.parser.rules import Noted, rule
from kb.query.algebra import Best, Each, Exist, Join, Or, Set, Share, Whether, both, either, fits, join, kinds_of
from kb.query.catalog import Relation
from kb.query.things import Thing


def _lists_several(predicate: Predicate) -> bool:
    """ "Is it in A and B?" and "is it in A or B?" both ask more than whether it is in one of them."""
    listed = predicate.test.objects if isinstance(predicate.test, Join) else predicate.test
    return isinstance(listed, Or) and predicate.label not in ("conjoined", "is named")


def _which_of(members: Set, link: Relation, one: Set, other: Set) -> Set | None:
    related = join(link.inverse, members)
    return related and both(either(one, other), related)


def _whether(members: Set, predicate: Predicate | None) -> Noted | None:
    if isinstance(members, Each):
        members = members.members  # "does each ..." asks whether all do
    if (
        predicate is None
        or (isinstance(members, Thing) and isinstance(predicate.test, Thing) and members != predicate.test)
        or _lists_several(predicate)
        or (found := s.restrict(Nominal(members), predicate)) is None
        or isinstance(predicate.test, Ranking)
    ):
        return None
    return Noted(Whether(members, predicate.test), found.features)


def _is_of_another_kind(named: Named, noun: Nominal) -> Whether | None:
    """As in "is Greenland a country?"."""
    return None if noun.plural or fits(named.best, kinds_of(noun.members)) else Whether(named.best, noun.members)


def _any_so_named(named: Named, predicate: Predicate) -> Noted | None:
    """As in "is there a Paris in Texas?"."""
    return _exist(None, Nominal(either(*named.things)), predicate) if len(named.things) > 1 else None


def _exist(bound: Bound | None, noun: Nominal, predicate: Predicate | None = None) -> Noted | None:
    found = s.restrict(noun, predicate) if predicate else Noted(noun, ())
    if found is None:
        return None
    return Noted(Exist(found.meaning.members, *bound) if bound else Exist(found.meaning.members), found.features)


def _share(noun: Nominal, predicate: Predicate) -> Noted | None:
    found = _whether(noun.members, predicate)
    return found and Noted(Share(noun.members, found.meaning.having), found.features)


def _is_that(members: Set, named: Named) -> Whether | None:
    return Whether(named.best, members) if isinstance(members, Join | Best) and both(named.best, members) else None


def _why(members: Set, predicate: Predicate) -> Noted | None:
    found = _whether(members, predicate) if isinstance(members, Thing) else None
    return found and Noted(Why(found.meaning), found.features)


def _any_of(members: Set, predicate: Predicate) -> Noted | None:
    found = None if isinstance(members, Thing) else s.restrict_phrase(members, predicate)
    return found and Noted(Exist(found.meaning.members), found.features)


def _is_among(thing: Set, members: Set) -> Noted | None:
    is_asked = isinstance(thing, Thing) and not isinstance(members, Thing) and both(thing, members)
    return Noted(Whether(thing, members), ("a set phrase",)) if is_asked else None


def _is_the_one(thing: Set, role: Set) -> Noted | None:
    """As in "is it the capital?", where both halves lean on the conversation."""
    is_asked = isinstance(thing, Thing) and isinstance(role, Join) and both(thing, role)
    return Noted(Whether(thing, role), ("a set phrase",)) if is_asked else None


YES_OR_NO = [
    rule(
        "Question",
        f"{DO} $NP and $NP $Verb [each other|one another]",
        lambda one, other, link: _whether(one, s.related(link, other)),
    ),
    rule("Question", f"{WHAT_IS} (percentage|percent|share|proportion|fraction|%) of $Noun [that|which] $VP", _share),
    rule("Question", f"{DO} $NP $VP", _whether),
    rule("Question", f"{BE} $NP $Complement", _whether),
    rule("Question", f"({BE} $NP $Preposition|{DO} $NP $Verb) $NP or $NP", _which_of),
    rule(
        "Question",
        f"{BE} $NP $NP and $NP",
        lambda members, one, other: (common := both(one, other)) and _whether(members, Predicate(common, "is one")),
    ),
    rule("Question", f"{BE} $NP not $Complement", lambda members, predicate: _whether(members, s.denied(predicate))),
    rule(
        "Question",
        f"{BE} $Value $Bound",
        lambda value, bound: (
            (found := s.compared(Sense(value.key, None, "figure"), bound)) and _whether(value.members, found.meaning)
        ),
    ),
    rule("Question", f"{BE} there [$HowMany] $Noun", _exist),
    rule("Question", f"{BE} there no $Noun", partial(_exist, None)),
    rule("Question", f"{BE} there $Name $Adjunct", _any_so_named),
    rule("Question", f"{BE} $Name (a|an) $Kind", _is_of_another_kind, unlikely=True),
    rule("Question", f"{BE} not $NP $Complement | {DO} not $NP $VP", _whether),
    rule("Question", f"({DO}|{BE}) (any|either|one) of $NP ($VP|$Complement)", _any_of),
    rule("Question", f"({DO}|{BE}) $Either ($VP|$Complement)", _any_of),
    rule("Question", f"{DO} $NP (all|both) $VP | {BE} $NP (all|both) $Complement", _whether),
    rule("Question", f"{BE} $NP ((one of|among) $It|(on|in) $List)", _is_among),
    rule("List", "$It list"),
    rule("Question", f"{BE} $It $It", _is_the_one),
    rule("Question", f"({DO}|{BE}) (any|some|$HowMany) [of] $Noun $VP", _exist),
    rule(
        "Question",
        f"({DO}|{BE}) (all [of]|every|each) $Noun ($VP|$Complement)",
        lambda noun, vp: _whether(noun.members, vp),
    ),
    rule(
        "Question",
        f"[what|which|who] {BE} $NP $Name or $Name",
        lambda members, one, other: members if _is_that(members, one) and _is_that(members, other) else None,
    ),
    rule("Claim", "$Name $VP", lambda named, predicate: _whether(named.best, predicate)),
    rule("Claim", f"$NP {BE} $Name", _is_that),
    rule(
        "Question",
        f"$Claim (right|correct|true|yes|no|yeah|{BE} not (it|they)|{DO} not (it|they)|is that (right|so|true))",
    ),
    rule(
        "Question",
        "(is it (true|right|correct)|am i right) [that] $Claim | true or false $Claim | $Claim true or false",
    ),
    rule("Question", "$Claim", name="a claim alone", unlikely=True),
    rule("Question", "(why|how come) $Claim", Why),
    rule("Question", f"why ({BE} $NP $Complement|{DO} $NP $VP)", _why),
    rule("Question", "(whether|if) $NP $VP", _whether),
]
