"""Nouns that lean on the conversation: "the capital" with no owner, "the whole country", "the smaller one".

Unlike pronouns, they can be told only by a domain's own words.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from assistant.domain import Annotator, Context, Span
from assistant.english.annotators.numbers import ORDINALS
from assistant.english.annotators.references import OLDER, PRONOUN_CATEGORIES
from assistant.english.annotators.series import MAX_AGE, series_among
from assistant.english.questions import semantics as s
from assistant.english.questions.lexical import aspects
from assistant.english.questions.vocabulary import Vocabulary
from assistant.english.words import words
from assistant.parser.tokens import Token
from kb.query.algebra import Best, Or, Set, either, fits, kinds_of
from kb.query.catalog import Kind
from kb.query.things import Thing

MAX_MEANT = 2  # by one phrase
_DEFINITE = words("the that this its their")
_ADDING_NOTHING = words("whole entire actual real local")
_NARROWING = words("of for in with that which whose where at")  # after a noun, these tell which is meant
_BEFORE_ANOTHER_ONE = words("that this those these other last next which what each every no any only") | {*ORDINALS}


class Anaphora:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._kinds = vocabulary.kind_for
        self._phrases: dict[tuple[str, ...], list[s.Aspect | Kind]] = {}
        for forms, aspect in aspects(vocabulary):
            self._add(forms, aspect)
        for noun in (noun for noun in vocabulary.nouns if noun.kind.name in (noun.kind.kinds or ())):
            self._add(noun.words, noun.kind)
        self.annotator = Annotator(("It", "Its", "There", "Ones"), self._annotate)

    def _add(self, forms: str, meaning: s.Aspect | Kind) -> None:
        for form in forms.split("|"):
            self._phrases.setdefault(tuple(form.split()), []).append(meaning)

    def _annotate(self, tokens: Sequence[Token], context: Context) -> Iterator[Span]:
        said = [token.word for token in tokens]
        for at, word in enumerate(said if context.referents else ()):
            if word in _DEFINITE:
                yield from self._descriptions(tokens, at, context)
            if category := PRONOUN_CATEGORIES.get(word):
                notes = (f"pronoun: {word}", (OLDER, 1), "pronoun: its whole", f"pronoun: {word} for its whole")
                yield from (Span(category, at, at + 1, whole, notes) for whole in _unspoken_whole(context))
            elif word in ("one", "ones") and at and said[at - 1] not in _BEFORE_ANOTHER_ONE:
                for rank, members in enumerate(self._ones(context) if said[at + 1 : at + 2] != ["of"] else ()):
                    features = (f"pronoun: one of {type(members).__name__.lower()}", (OLDER, rank))
                    yield Span("Ones", at, at + 1, s.Nominal(members, word == "ones"), features)

    def _descriptions(self, tokens: Sequence[Token], at: int, context: Context) -> Iterator[Span]:
        said = [token.word for token in tokens]
        start = at + 1 + (not _ADDING_NOTHING.isdisjoint(said[at + 1 : at + 2]))
        for end in range(start + 1, min(start + 2, len(said)) + 1):
            if end < len(said) and said[end] in _NARROWING and not tokens[end].pause:
                continue
            for meaning in self._phrases.get(tuple(said[start:end]), ()):
                if isinstance(meaning, Kind):
                    how, found = "a whole", _holders(meaning, context)
                else:
                    how, found = "an owned one", _owned(meaning, context) if said[at] == "the" else []
                for rank, each in enumerate(found[:MAX_MEANT]):
                    yield Span("It", at, end, each, (f"pronoun: {how}", (OLDER, rank)))

    def _ones(self, context: Context) -> list[Set]:
        """Those last spoken of, or else any of their kind: "the longest one in Asia"."""
        if not (focus := _recent(context)):
            return []
        kind = self._kinds.get(s.kind_label(focus[0]))
        return [*several(context)[:MAX_MEANT], *([kind] if kind else [])]


def _recent(context: Context) -> list[Set]:
    return [each.value for each in context.referents if isinstance(each.value, Set) and each.age <= MAX_AGE]


def several(context: Context) -> list[Set]:
    """The latest first. A ranking stands as its members, since narrowing it would bring in others."""
    sets = [each for each in context.referents if isinstance(each.value, Set)]
    described = {each.listed: each.value for each in sets if not isinstance(each.value, Best | Or | Thing)}
    counted = [value for value in _recent(context)[:1] if not isinstance(value, Best | Thing)]
    listed = (described.get(tuple(things)) or either(*things) for things, _ in series_among(sets))
    return list(dict.fromkeys((*counted, *listed)))


def notable_wholes(thing: Thing, context: Context) -> list[Thing]:
    """The outermost, and the one that goes with its name. People seldom think of a foreign town's province."""
    wholes = sorted(context.names.wholes(thing), key=lambda each: len(each.within))
    return [each for each in wholes if each is wholes[0] or each.name == thing.region]


def _unspoken_whole(context: Context) -> list[Thing]:
    """After a town, "they" may be its country: "who are their neighbours?"."""
    latest = [each for each in _recent(context)[:1] if isinstance(each, Thing)]
    return [whole for thing in latest for whole in notable_wholes(thing, context)[:1] if whole not in context.focus]


def _holders(kind: Kind, context: Context) -> list[Any]:
    """Those mentioned, and then what the latest lie in."""
    mentioned = [each for each in _recent(context) if isinstance(each, Thing)]
    wholes = (whole for thing in mentioned[:2] for whole in context.names.wholes(thing))
    return [thing for thing in dict.fromkeys((*mentioned, *wholes)) if fits(thing, kinds_of(kind))]


def _owned(aspect: s.Aspect, context: Context) -> list[Any]:
    owners: list[Any] = [each for each in _recent(context) if isinstance(each, Thing)]
    if not any(s.owned(aspect, each) for each in owners[:2]):
        owners += [whole for thing in owners[:2] for whole in notable_wholes(thing, context)]
    owners[:0] = several(context)[:1] if aspect.plural else []
    return [found.meaning.members for owner in dict.fromkeys(owners) if (found := s.owned(aspect, owner))]
