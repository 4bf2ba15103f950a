"""Words for what has been mentioned: "it", "there", "that country", "the two", "the first one", "that day"."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Any

from assistant.domain import Annotator, Context, Form, Referent, Span
from assistant.english.annotators.days import CalendarDay
from assistant.english.annotators.numbers import CARDINALS, ORDINALS
from assistant.english.annotators.series import MAX_AGE, Series, series_among
from assistant.english.words import FUNCTION_WORDS, plural, words
from assistant.parser.rules import TELLTALE, Feature
from assistant.parser.tokens import Token
from kb.query.algebra import Set, either, kinds_of
from kb.query.spelling import name_key
from kb.query.things import Thing

MAX_REFERENTS = 5
AS_KNOWN = 1.0  # in fame, by which "the other one" of a name may fall behind
PRONOUN_CATEGORIES = dict.fromkeys(("it", "that", "this", "they", "them", "em", "those", "these"), "It")
PRONOUN_CATEGORIES |= {"its": "Its", "their": "Its", "there": "There"}
OLDER = "pronoun: older by"
_POINTED: tuple[Feature, ...] = ((TELLTALE, 2.0),)  # such words are seldom said in passing
_PLURAL = words("they them em their those these")
_POINTING = words("that this those these the same")
_ANY_THING = words("place one places ones")
_BOTH = (("both",), ("either",), ("the", "pair"), ("they", "both"), ("them", "both"), ("each",))
_COUNTED = words("the those these all them that this")
_OF_THEM = (("of", "them"), ("of", "those"), ("of", "these"), ("places",), ("one",), ("of", "the", "two"))
_POSITIONS = {word: number - 1 for word, number in ORDINALS.items()} | {"former": 0, "latter": -1, "last": -1}
_POSITIONS |= {"top": 0, "bottom": -1}
_ASKING = words("is are do does has have")
_PLACED = words("top middle bottom")
_THE_OTHER = ("other", "loser")
_AFTER_A_POSITION = words("from to is in on and have has 's")
_AFTER_A_PAIR = words("apart from")  # "the cities" may be any, unless the message ends there or goes on so
_DAYS_ON = {
    **dict.fromkeys(("that day", "that date", "that same day", "then"), 0),
    **dict.fromkeys(("the day after", "the next day", "the following day"), 1),
    **dict.fromkeys(("the day before", "the previous day"), -1),
}
_AFTER_A_DAY = words("for with please by at in on from if")


def _references(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    if not context.referents:
        return
    referents = [each for each in context.referents if isinstance(each.value, Set)]
    said, series = [token.word for token in tokens], series_among(referents)
    for at, word in enumerate(said if referents else ()):
        if category := PRONOUN_CATEGORIES.get(word):
            for rank, referent in enumerate(referents[:MAX_REFERENTS]):
                agrees = f"pronoun: agrees {isinstance(referent.value, Thing) != (word in _PLURAL)}"
                yield Span(category, at, at + 1, referent.value, (*_features(word, rank, referent), agrees))
        if word in _POINTING and at + 1 < len(said):
            yield from _by_kind(said, at, referents, context)
        if word == "there":
            for rank, referent in enumerate(_innermost(referents[:MAX_REFERENTS])):
                yield Span("ThatPlace", at, at + 1, referent.value, _features(word, rank, referent))
        yield from _together(said, at, series, context)
        if word in ("the", "this", "that") and at + 1 < len(said):
            yield from _by_position(said, at, series, referents[0].value, is_asked=bool(context.asked))
        if 0 < (place := _count(word)) <= len(referents[0].listed):  # "number two", "#2"
            is_worded = said[at - 1 : at] == ["number"]
            if is_worded or context.text[: tokens[at].start].endswith("#"):
                yield Span("It", at - is_worded, at + 1, referents[0].listed[place - 1], ("pronoun: number", *_POINTED))
        if at + 1 < len(said) and (word == "other" or said[at + 1] == "one"):
            yield from _namesakes(said, at, referents, context)
    yield from _days(tokens, context)


def _features(word: str, rank: int, referent: Referent) -> tuple[Feature, ...]:
    standing = f"pronoun: {'answer' if referent.is_answer else 'mention'}, {min(referent.age, 2)} back"
    return f"pronoun: {word}", (OLDER, min(rank, 1 + rank / 4)), standing


def _by_kind(said: list[str], at: int, referents: list[Referent], context: Context) -> Iterator[Span]:
    """ "That state" may be one that was mentioned, or the one that a town lies in."""
    word, noun, category = said[at], said[at + 1], "It"
    if word in ("that", "this") and noun.endswith("s"):  # "that states capital" lacks an apostrophe
        noun, category = noun.removesuffix("s"), "Its"
    fitting: dict[Any, Referent] = {}
    for each in referents:
        if _is_called(each.value, noun, is_the=word == "the"):
            fitting.setdefault(each.value, each)
        elif word in ("that", "this") and isinstance(each.value, Thing) and each.age <= MAX_AGE:
            holders = context.names.wholes(each.value) if noun not in FUNCTION_WORDS else ()
            fitting |= {it: each for it in holders if it.kind == noun and it not in fitting}
    ranked = list(fitting.items())[:2]
    # A form puts its likeliest first, but the things of one question were mentioned alike.
    is_ordered = any(isinstance(topic.domain, Form) for topic in context.topics[:1])
    is_a_tie = not is_ordered and len({(each.age, each.is_answer, each.value == it) for it, each in ranked}) == 1
    for rank, (value, referent) in enumerate(ranked):
        yield Span(category, at, at + 2, value, _features(f"{word} kind", 0 if is_a_tie else rank, referent))


def _namesakes(said: list[str], at: int, referents: list[Referent], context: Context) -> Iterator[Span]:
    """Another bearer of a name that has come up: "the other Dakota", "the other one", "the Spanish one"."""

    def bearers(name: str) -> list[Thing]:
        return [each.thing for some in context.names.look_up([name_key(name)]).values() for each in some]

    known = [each.value for each in referents if isinstance(each.value, Thing)]
    is_any_other, name = said[at] == "other", said[at + 1]
    if said[at] in FUNCTION_WORDS and not is_any_other:
        return
    wholes = set() if is_any_other else {thing.id for thing in bearers(said[at])}
    for thing in known[:2] if name == "one" else known:
        names = (thing.name, thing.name.split()[-1]) if name == "one" else (name,)
        alike = [it for some in map(bearers, names) if thing in some for it in some if it.kind == thing.kind]
        if is_any_other:
            found = [it for it in alike if it not in known and (name != "one" or it.fame > thing.fame - AS_KNOWN)]
        else:
            found = [it for it in alike if not wholes.isdisjoint(it.within)]
        if found:
            pointed = () if (is_any_other and name == "one") else _POINTED * 3
            yield Span("It", at, at + 2, found[0], ("pronoun: a namesake", *pointed))
            return


def _is_called(value: Any, noun: str, *, is_the: bool) -> bool:
    """ "The capital" is seldom what was just spoken of, but "the river" and "that one" may be."""
    if noun in _ANY_THING:
        return not is_the and isinstance(value, Thing) != noun.endswith("s")
    kinds = kinds_of(value) or ()
    return any(noun == (kind if isinstance(value, Thing) else plural(kind)) for kind in kinds)


def _innermost(referents: Sequence[Referent]) -> list[Referent]:
    """After a country's capital, to go "there" is to go to the town."""
    things = [each for each in referents if isinstance(each.value, Thing)]
    return [
        each for each in things if not any(each.value.id in it.value.within and it.age <= each.age for it in things)
    ]


def _together(said: list[str], at: int, series: list[Series], context: Context) -> Iterator[Span]:
    """ "They", "both" and "the three cities". A $Two is a pair in its order, for what has two ends."""
    word = said[at]
    for length, count, name in _group_phrases(said, at):
        end = at + length
        noun = said[end] if end < len(said) else ""
        fitting = [things for things, _ in series if len(things) == count]
        if name == "first":
            fitting = [things[:count] for things, _ in series if len(things) > count][:1] or fitting
        elif name == "last":
            fitting[:0] = [things[-count:] for things, is_whole in series[:1] if len(things) > count and is_whole]
        groups = list(dict.fromkeys(map(tuple, fitting)))
        called = _called(groups, noun, context)
        tails = ((noun,),) if called else () if name == "a pair" else _OF_THEM
        end += max((len(tail) for tail in tails if tuple(said[end : end + len(tail)]) == tail), default=0)
        for rank, things in enumerate((called if word == "the" and length == 1 else called or groups)[:2]):
            features: tuple[Feature, ...] = (f"pronoun: {name}", (OLDER, rank))
            features += () if name == "a pair" else _POINTED
            if word == "either":
                yield Span("Either", at, end, either(*things), features)
                if at and said[at - 1] in _ASKING:  # "is either landlocked?" does not ask whether both are
                    continue
            yield Span("Its" if word == "their" else "It", at, end, either(*things), features)
            if count == 2 and word != "their":
                yield Span("Two", at, end, things, features)


def _group_phrases(said: list[str], at: int) -> Iterator[tuple[int, int, str]]:
    """For each that starts there: its length, of how many things it speaks, and a name for its features."""
    word, (second, third) = said[at], (*said[at + 1 : at + 3], "", "")[:2]
    if (word, second) != ("each", "other"):
        yield from ((len(it), 2, it[-1]) for it in _BOTH if tuple(said[at : at + len(it)]) == it)
    if word in _PLURAL or (word == "the" and second.endswith("s") and (not third or third in _AFTER_A_PAIR)):
        yield 1, 2, "a pair"
    if word in _COUNTED and _count(second) > 1:
        yield 2, _count(second), second
    if word in _COUNTED and second in ("first", "top", "last") and _count(third) > 1:
        yield 3, _count(third), "last" if second == "last" else "first"


def _called(groups: list[tuple[Thing, ...]], noun: str, context: Context) -> list[tuple[Thing, ...]]:
    """Those that a plural names. After two towns, "those countries" are the ones that they lie in."""
    if not noun.endswith("s") or noun in FUNCTION_WORDS:
        return []
    if named := [things for things in groups if plural(things[0].kind) == noun]:
        return named
    for things in groups[:2]:
        wholes = dict.fromkeys(it for thing in things for it in context.names.wholes(thing) if plural(it.kind) == noun)
        named += [tuple(wholes)] * (len(wholes) == len(things))
    return named


def _count(word: str) -> int:
    return int(word) if len(word) == 1 and word.isdecimal() else CARDINALS.get(word, 0)


def _by_position(said: list[str], at: int, series: list[Series], latest: Set, *, is_asked: bool) -> Iterator[Span]:
    word, before, after = said[at + 1], said[at - 1] if at else "", said[at + 2] if at + 2 < len(said) else ""
    if word == "winner" and isinstance(latest, Thing):
        yield Span("It", at, at + 2, latest, ("pronoun: winner", *_POINTED))
    if word not in (*_POSITIONS, *_THE_OTHER, "middle"):
        return
    if before in ("to", "from"):  # one goes to what was asked about, and not to the state that it turned out to be in
        series = sorted(series[:2], key=lambda each: -len(each.things[0].within))
    if (word in _PLACED or said[at] != "the") and after != "one":  # "the top five", "that first"
        return
    could_be_a_date = word in ORDINALS and (before in ("on", "until", "by") or is_asked)
    stands_alone = word in ("former", "latter", *_THE_OTHER) or (
        after in {"", *_AFTER_A_POSITION} and not could_be_a_date
    )
    for rank, each in enumerate(series[:2]):
        if (thing := _picked(word, each, latest)) is None:
            continue
        is_named = after in ("one", "place", "stop", each.things[0].kind)
        if after == "of" and not _PLURAL.isdisjoint(said[at + 3 : at + 4]):
            yield Span("It", at, at + 4, thing, (f"pronoun: {word}", (OLDER, rank), *_POINTED * 3))
        elif is_named or stands_alone:
            pointed = _POINTED * (3 if is_named else 1)  # "the first one" is no date
            yield Span("It", at, at + 2 + is_named, thing, (f"pronoun: {word}", (OLDER, rank), *pointed))


def _picked(word: str, series: Series, latest: Set) -> Thing | None:
    """A list that was cut short has no last or middle one."""
    things, is_whole = series
    if word in _THE_OTHER:
        return things[things[0] == latest] if len(things) == 2 else None
    if word == "middle":
        return things[len(things) // 2] if is_whole and len(things) % 2 else None
    position = _POSITIONS[word]
    return things[position] if position < len(things) and (is_whole or position >= 0) else None


def _days(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """The date that an answer has just given, and the days beside it."""
    if not context.dates:
        return
    said, day = [token.word for token in tokens], context.dates[0]
    is_fresh = any(each.value == day and not each.age for each in context.referents)
    for at in range(1, len(said)):
        if said[at] in ("that", "then", "it") and said[at - 1] in ("before", "after"):
            yield Span("Date", at, at + 1, _calendar_day(day), ((TELLTALE, 3),))
        for phrase, days_on in _DAYS_ON.items():
            end = at + len(phrase.split())
            if " ".join(said[at:end]) == phrase and (is_fresh or phrase.startswith("that")):
                is_closed = end == len(said) or tokens[end].pause or said[end] in _AFTER_A_DAY
                if phrase.startswith("that") or (
                    is_closed and not tokens[at].pause and said[at - 1] != "and" and (days_on or at > 2)
                ):
                    yield Span("Date", at, end, _calendar_day(day + timedelta(days_on)), ((TELLTALE, 2 * (end - at)),))


def _calendar_day(day: date) -> CalendarDay:
    return CalendarDay(day.day, day.month, day.year)


ANNOTATOR = Annotator(("It", "Its", "There", "ThatPlace", "Two", "Either", "Date"), _references)
