"""Words for what has been mentioned: "it", "there", "that country", "the two", "the first one"."""

from collections.abc import Iterator, Sequence
from typing import Any

from assistant.domain import Annotator, Context, Referent, Span
from assistant.english.words import plural, words
from assistant.parser.rules import Feature
from assistant.parser.tokens import Token
from kb.query.algebra import Set, either, kinds_of
from kb.query.things import Thing

MAX_REFERENTS = 5
PRONOUN_CATEGORIES = dict.fromkeys(("it", "that", "this", "they", "them", "those", "these"), "It")
PRONOUN_CATEGORIES |= {"its": "Its", "their": "Its", "there": "There"}
_PLURAL = words("they them their those these")
_POINTING = words("that this those these the same")
_ANY_THING = words("place one places ones")
_BOTH = (("the", "two"), ("those", "two"), ("these", "two"), ("both",), ("either",), ("the", "pair"))
_OF_THEM = (("of", "them"), ("of", "those"), ("of", "these"), ("places",))
_COUNTS = words("three four five six 3 4 5 6")
_POSITIONS = {"first": 0, "former": 0, "second": 1, "latter": 1, "last": 1}


def _references(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    referents = [each for each in context.referents if isinstance(each.value, Set)]
    said, pairs = [token.word for token in tokens], _pairs(referents)
    for at, word in enumerate(said if referents else ()):
        following = said[at + 1] if at + 1 < len(said) else ""
        if category := PRONOUN_CATEGORIES.get(word):
            for rank, referent in enumerate(referents[:MAX_REFERENTS]):
                agrees = isinstance(referent.value, Thing) != (word in _PLURAL)
                yield Span(
                    category,
                    at,
                    at + 1,
                    referent.value,
                    (*_features(word, rank, referent), f"pronoun: agrees {agrees}"),
                )
            for rank, pair in enumerate(pairs if word in _PLURAL else ()):
                yield Span(category, at, at + 1, either(*pair), ("pronoun: a pair", ("pronoun: older by", rank)))
        if word in _POINTING and following:
            fitting = [each for each in referents if _is_called(each.value, following, is_the=word == "the")]
            fitting = fitting or (_containers(referents, following, context) if word in ("that", "this") else [])
            for rank, referent in enumerate(fitting[:2]):
                is_owner = isinstance(referent.value, Thing) and following == f"{referent.value.kind}s"
                features = _features(f"{word} kind", rank, referent)
                yield Span("Its" if is_owner else "It", at, at + 2, referent.value, features)
        if word == "there":
            for rank, referent in enumerate(_innermost(referents[:MAX_REFERENTS])):
                yield Span("ThatPlace", at, at + 1, referent.value, _features(word, rank, referent))
        if word in ("the", "those", "these", "all") and following in _COUNTS:
            for referent in (each for each in referents[:3] if not isinstance(each.value, Thing)):
                is_named = _is_called(referent.value, "".join(said[at + 2 : at + 3]), is_the=False)
                yield Span("It", at, at + 2 + is_named, referent.value, _features("those", referent.age, referent))
        for rank, pair in enumerate(pairs):
            older: Feature = ("pronoun: older by", rank)
            for phrase in (phrase for phrase in _BOTH if tuple(said[at : at + len(phrase)]) == phrase):
                end = at + len(phrase)
                tails = [
                    len(tail)
                    for tail in (*_OF_THEM, (plural(pair[0].kind),))
                    if tuple(said[end : end + len(tail)]) == tail
                ]
                yield Span("It", at, end + max(tails, default=0), either(*pair), (f"pronoun: {phrase[-1]}", older))
            if word == "the" and (following in _POSITIONS or following == "other"):
                is_named = said[at + 2 : at + 3] in (["one"], [pair[0].kind], ["place"])
                if is_named or following in ("former", "latter", "other") or at + 2 == len(said):
                    other = pair[pair[0] == referents[0].value]
                    thing = pair[_POSITIONS[following]] if following in _POSITIONS else other
                    yield Span("It", at, at + 2 + is_named, thing, (f"pronoun: {following}", older))


def _features(word: str, rank: int, referent: Referent) -> tuple[Feature, ...]:
    standing = f"pronoun: {'answer' if referent.is_answer else 'mention'}, {min(referent.age, 2)} back"
    return f"pronoun: {word}", ("pronoun: older by", min(rank, 1 + rank / 4)), standing


def _is_called(value: Any, noun: str, *, is_the: bool) -> bool:
    """ "The capital" is seldom what was just spoken of, but "the river" and "that one" may be."""
    if noun in _ANY_THING:
        return not is_the and isinstance(value, Thing) != noun.endswith("s")
    kinds = kinds_of(value) or ()
    return any(noun == (kind if isinstance(value, Thing) else plural(kind)) for kind in kinds)


def _containers(referents: Sequence[Referent], noun: str, context: Context) -> list[Referent]:
    """ "That country" may be the one that holds a town just spoken of. A possessive often lacks its apostrophe."""
    things = [each for each in referents[:MAX_REFERENTS] if isinstance(each.value, Thing) and each.age < 2]
    found = ((each, whole) for each in things for whole in context.names.wholes(each.value))
    return list(dict.fromkeys(each._replace(value=it) for each, it in found if it.kind == noun.removesuffix("s")))


def _innermost(referents: Sequence[Referent]) -> list[Referent]:
    """After a country's capital, to go "there" is to go to the town."""
    things = [each for each in referents if isinstance(each.value, Thing)]
    return [
        each for each in things if not any(each.value.id in it.value.within and it.age <= each.age for it in things)
    ]


def _pairs(referents: Sequence[Referent]) -> list[tuple[Thing, Thing]]:
    """The last two things of one kind, in the order in which they came up: those asked about, and those answered."""
    things = [(-each.age, at, each) for at, each in enumerate(referents) if isinstance(each.value, Thing)]
    pairs = []
    for kind in dict.fromkeys(each.value.kind for _, _, each in things):
        alike = sorted([entry for entry in things if entry[2].value.kind == kind][:2], key=lambda entry: entry[:2])
        if len(alike) == 2 and alike[0][2].age < 4:
            pairs.append((alike[0][2].value, alike[1][2].value))
    return pairs[:2]


ANNOTATOR = Annotator(("It", "Its", "There", "ThatPlace"), _references)
