"""Fits a fragment such as "what about Ohio?" or "in miles" into the question before it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from assistant.domain import Context
from assistant.english.annotators.references import OLDER
from assistant.english.annotators.series import are_apart
from assistant.english.annotators.units import Unit
from assistant.english.questions import semantics as s
from assistant.english.questions.anaphora import MAX_MEANT, several
from assistant.english.questions.inquiries import Contest, InUnit
from assistant.english.questions.last_figure import against, compared_by, figure_in, gap_between, total_of
from assistant.english.questions.phrases.fragments import (
    PLAINLY,
    Against,
    Beside,
    Gap,
    Guess,
    Likewise,
    Others,
    Ranked,
    Rivals,
    Standing,
    Swap,
    Total,
    Truth,
    Within,
)
from assistant.english.questions.ranks import Rank
from assistant.english.questions.semantics import Aspect, Bound, Degree, Predicate, Ranking, Sense
from assistant.english.questions.vocabulary import Vocabulary
from assistant.parser.rules import UNLIKELY, Noted
from kb.query.algebra import (
    And,
    Anything,
    Best,
    Compare,
    Count,
    Exist,
    Join,
    Or,
    Set,
    Share,
    Summary,
    Tally,
    Value,
    Whether,
    both,
    conjuncts,
    either,
    fits,
    join,
    kinds_of,
    well_typed,
)
from kb.query.catalog import Kind
from kb.query.evaluator import figure_shown
from kb.query.terms import substitute, walk
from kb.query.things import Thing

MAX_RIVALS = 6  # things spoken of, among which "which is bigger?" finds its two
_OVER_MEMBERS = (Count, Exist, Share, Summary, Value, Best)


def changed(questions: Sequence[Any], part: Any, context: Context, vocabulary: Vocabulary) -> Iterator[Noted]:
    """`questions` are those of this domain, the latest first."""
    previous, focus = questions[0], context.focus
    match part:
        case Against():
            yield from against(_plain(previous), part, focus)
        case Gap():
            yield from gap_between([_plain(question) for question in questions[:2]], part)
        case Beside():
            figure = figure_in(_plain(previous))
            if figure and figure.members != part.other and not _is_in_words(figure, vocabulary):
                yield Noted(Contest(Best(either(figure.members, part.other), figure.key, highest=True)), ())
        case Truth():
            if isinstance(previous, Whether) and (truth := _truth(previous.members, previous.having, vocabulary)):
                yield Noted(truth, PLAINLY)
        case Guess():
            is_asked = isinstance(previous, Set) and part.thing not in walk(previous) and both(part.thing, previous)
            is_a_list = bool(focus) and not isinstance(focus[0], Thing)  # "not Ohio" would rather strike it out
            if is_asked:
                yield Noted(Whether(part.thing, previous), (UNLIKELY,) * is_a_list)
        case Swap():
            if part.old in walk(previous) and well_typed(swapped := substitute(previous, part.old, part.new)):
                yield Noted(swapped, ())
        case Total():
            yield from total_of([_plain(question) for question in questions[:2]])
        case Standing():
            figure = figure_in(_plain(previous))
            if figure and isinstance(thing := figure.members, Thing) and thing.kind in vocabulary.kind_for:
                yield Noted(Rank(thing, figure.key, vocabulary.kind_for[thing.kind]), PLAINLY)
        case Others():
            if isinstance(previous, Whether) and (others := both(part.among, previous.having)):
                yield Noted(others, PLAINLY)
        case Within():
            yield from _within(previous, part)
        case Likewise():
            yield from _likewise(previous, part, vocabulary)
        case Unit():
            if not isinstance(previous, Set) or figure_shown(previous):  # a plain list has nothing to convert
                is_one = isinstance(previous, Best) and previous.count == 1
                yield Noted(InUnit(figure_in(previous) if is_one else _plain(previous), part), ())
        case Sense() | Aspect():
            yield from _another_topic(previous, part, focus)
        case Count():
            if focus and not isinstance(previous, Count) and not isinstance(focus[0], Thing):
                yield Noted(Count(focus[0]), ())
            elif (
                figure := figure_in(previous.best if isinstance(previous, Contest) else previous)
            ) and figure != previous:
                yield Noted(figure, ())  # "how many is that?", of the most populous
        case Anything():
            if isinstance(previous, Count | Exist):
                yield Noted(previous.members, ())
        case Bound():
            members = previous.members if isinstance(previous, Best) else previous
            if isinstance(previous, Set) and (key := figure_shown(previous)):
                limited = s.compared(Sense(key, None, "figure"), part)
                yield from filter(None, [limited and s.members_of(s.restrict_phrase(members, limited.meaning))])
        case Degree():
            if old := _superlative_in(previous):
                yield Noted(substitute(previous, old, replace(old, highest=part.highest, rank=part.rank)), ())
        case Ranked():
            if part.rank != 0 and (old := _superlative_in(previous)):
                placed = replace(old, rank=part.rank or old.rank + max(old.count, 1), count=1)
                yield Noted(substitute(previous, old, placed), ("follow-up: a place", *(() if part.rank else PLAINLY)))
        case Rivals():
            yield from _rivals(part.best, context)
        case Predicate():
            yield from _another_condition(previous, part, context, vocabulary)
        case Thing():
            yield from _another_thing(previous, part)
            if not any(isinstance(node, Thing) for node in walk(previous)):
                yield from _the_same_in(previous, part, vocabulary)
            if [_has_its_like(it, part) for it in questions[:2]] == [False, True]:
                # As in "and in Korea?", after the height of Japan's highest peak.
                yield from _another_thing(questions[1], part)
        case _:
            yield from _another_thing(previous, part)


def _is_in_words(value: Value, vocabulary: Vocabulary) -> bool:
    """As a calling code is, of which none is the greater."""
    return value.key in vocabulary.figure_for and vocabulary.figure_for[value.key].is_text


def _has_its_like(question: Any, thing: Thing) -> bool:
    return any(isinstance(node, Thing) and node.kind == thing.kind for node in walk(question))


def _plain(question: Any) -> Any:
    return question.question if isinstance(question, InUnit) else question


def _truth(subject: Set, having: Set, vocabulary: Vocabulary) -> Any:
    """After "is Sydney the capital?" it is the capital, and after "does Sweden use the euro?" it is Sweden's money."""
    if not isinstance(subject, Thing):
        return both(subject, having)  # "are both in the EU?", "which one is?"
    if isinstance(having, Compare) and isinstance(having.key, Tally):
        return both(having.key.objects, Join(having.key.relation.inverse, subject))
    if isinstance(having, Compare):
        return Value(having.key, subject) if having.operator == "=" else None
    if any(isinstance(it, Best) or getattr(it, "relation", None) in vocabulary.role_for for it in conjuncts(having)):
        return having
    if not isinstance(having, Join):
        return None
    own, kind = Join(having.relation.inverse, subject), vocabulary.kind_for.get(s.kind_label(having.objects))
    return both(kind, own) if kind and own.relation not in vocabulary.role_for else own


def _superlative_in(question: Any) -> Best | None:
    return next((node for node in walk(question) if isinstance(node, Best)), None)


def _rivals(best: Predicate, context: Context) -> Iterator[Noted]:
    """The last two of each kind, and then the last two that are not one inside the other. More, if listed by name."""
    things = [members for members in context.focus if isinstance(members, Thing)][:MAX_RIVALS]
    listed = [tuple(it.parts) for it in several(context)[:1] if isinstance(it, Or) and len(it.parts) > 2]
    by_kind = ([it for it in things if it.kind == kind][:2] for kind in dict.fromkeys(it.kind for it in things))
    apart = [pair for pair in pairwise(things) if are_apart(*pair)]
    pairs = [*listed, *(pair for pair in by_kind if len(pair) == 2), *apart[:1]]
    contests = filter(None, (s.members_of(s.restrict_phrase(either(*pair), best)) for pair in pairs))
    for rank, found in enumerate(contests):
        yield Noted(Contest(found.meaning), (*found.features, (OLDER, 2 * rank)))


def _places(members: Set) -> list[Set]:
    """The conditions that tie a set to a named thing, as "in Scotland" does."""
    return [part for part in conjuncts(members) if isinstance(part, Join) and isinstance(part.objects, Thing)]


def _within(previous: Any, part: Within) -> Iterator[Noted]:
    if isinstance(previous, Best) and isinstance(scope := part.scope.test, Join):
        old = [each for each in _places(previous.members) if isinstance(each, Join) and each.relation == scope.relation]
        members = substitute(previous.members, old[0], scope) if old else both(previous.members, scope)
        if members and well_typed(members):
            best = replace(previous, members=members)
            yield Noted(replace(best, rank=1, count=1) if part.is_for_one else best, PLAINLY)


def _the_same_in(previous: Any, place: Thing, vocabulary: Vocabulary) -> Iterator[Noted]:
    """ "And in Kenya?" narrows a count, a figure or a ranking that named no place."""

    def narrowed(node: Any, scope: Set) -> Any:
        if isinstance(node, _OVER_MEMBERS):
            return (members := narrowed(node.members, scope)) and replace(node, members=members)
        return None if fits(place, kinds_of(node)) else both(node, scope)

    for link in vocabulary.links if isinstance(previous, _OVER_MEMBERS) else ():
        scope = "in" in link.prepositions.split("|") and join(link.relation, place)
        if scope and (meaning := narrowed(previous, scope)) and well_typed(meaning):
            yield Noted(meaning, ())
            return


def _likewise(previous: Any, part: Likewise, vocabulary: Vocabulary) -> Iterator[Noted]:
    """In the place of the last superlative or, less surely, in the one thing that the last question was about."""
    best, is_plain = part.best, isinstance(previous, Best)
    places = _places(previous.members) if is_plain else _in_its_subject(previous, vocabulary)
    narrowed = [replace(best, members=members) for place in places if (members := both(best.members, place))]
    if part.is_bare and narrowed:  # both senses score alike, so that the user is asked
        yield from (Noted(each, PLAINLY) for each in (*narrowed, best))
    else:
        yield from (Noted(each, PLAINLY if is_plain else ()) for each in narrowed)


def _in_its_subject(question: Any, vocabulary: Vocabulary) -> list[Set]:
    things = list({node for node in walk(question) if isinstance(node, Thing)})
    inside = [relation for relation, reading in vocabulary.reading_of.items() if reading == "in {}"]
    return [found for relation in inside if (found := join(relation, things[0]))] if len(things) == 1 else []


def _another_topic(previous: Any, topic: Sense | Aspect, focus: tuple[Set, ...]) -> Iterator[Noted]:
    """The same owner as before, if the last question had one: "and the population?"."""
    if isinstance(previous, Best) and isinstance(topic, Sense) and (reranked := s.ranked_by(previous, topic)):
        yield Noted(reranked.meaning, (*reranked.features, "follow-up: ranked by another figure"))
    if isinstance(topic, Sense) and (recompared := compared_by(previous, topic)):
        yield Noted(recompared, ("follow-up: compared by another figure", *PLAINLY))
    if isinstance(previous, Summary) and isinstance(topic, Sense):
        yield Noted(replace(previous, key=topic.key), ())
        return
    owners = (previous.objects,) if isinstance(previous, Join) else ()
    for recency, owner in enumerate(dict.fromkeys((*owners, *focus))):
        if found := s.asked_of(topic, owner):
            yield Noted(found.meaning, (*found.features, (OLDER, recency)))


def _another_condition(
    previous: Any, predicate: Predicate, context: Context, vocabulary: Vocabulary
) -> Iterator[Noted]:
    """A superlative takes the place of the last one; anything else narrows the last answer."""
    old = _superlative_in(previous)
    if old and old.count == 1 and isinstance(predicate.test, Ranking):
        if found := s.members_of(s.restrict_phrase(old.members, predicate)):
            best = found.meaning
            if best.highest != old.highest and _may_rank_by(predicate.sense, old, vocabulary):
                best = replace(best, key=old.key)  # after "largest by population", "smallest" is in that sense too
            same = f"follow-up: same figure {best.key == old.key}"
            yield Noted(substitute(previous, old, best), (*found.features, same))
        return
    latest = [members for members in context.focus[:1] if not isinstance(members, Thing)]
    for rank, members in enumerate(latest or several(context)[:MAX_MEANT]):
        if found := s.members_of(s.restrict_phrase(members, predicate)):
            yield Noted(found.meaning, (*found.features, (OLDER, rank + (not latest))))


def _may_rank_by(sense: Sense | None, best: Best, vocabulary: Vocabulary) -> bool:
    """Whether the adjective is one for the figure of that ranking too."""
    scales = (it for it in vocabulary.scales if it.key == best.key and fits(best.members, frozenset(it.kinds)))
    adjectives = {adjective for it in scales for adjective in re.split("[|/]", f"{it.high}|{it.low}")}
    return sense is not None and sense.word.partition(" as ")[0] in adjectives


def _another_thing(previous: Any, new: Set) -> Iterator[Noted]:
    names_a_kind = isinstance(new, Kind) or (isinstance(new, And) and all(isinstance(p, Kind) for p in conjuncts(new)))
    olds: list[Set] = [node for node in walk(previous) if isinstance(node, Kind if names_a_kind else Thing)]
    can_be_counted = not isinstance(new, Thing) and not s.are_named(new)
    if not olds and (isinstance(previous, Value) or (isinstance(previous, Count) and can_be_counted)):
        olds = [previous.members]
    if not names_a_kind and s.listed(new) and not any(fits(new, kinds_of(old)) for old in olds):
        yield Noted(new, ())  # "and Paraguay's capital?" after a country's population is a question in itself
        return
    choices = [node for node in walk(previous) if isinstance(node, Or) and s.are_named(node)]
    if choices and s.are_named(new):
        olds = [choices[0]]  # "what about France or Germany?" is a new pair, and not two more
    for position, old in enumerate(dict.fromkeys(reversed(olds))):
        meaning = substitute(previous, old, new)
        is_doubled = isinstance(new, Thing) and new != old and new in walk(previous)  # "does Peru border Peru?"
        is_a_misfit = isinstance(meaning, Whether) and not both(meaning.members, meaning.having)
        if old not in walk(new) and well_typed(meaning) and not (is_doubled or is_a_misfit):
            notes = () if kinds_of(old) == kinds_of(new) else ("follow-up: another kind",)
            yield Noted(meaning, (*notes, (OLDER, position / 2)))
