"""Decides what to do about a message: take a reading, choose between several, confirm one, or decline."""

import math
from collections.abc import Hashable
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from assistant.dialog.hearing import WHOLE, Hearing, Rival, answer_key, rivals_among
from assistant.domain import Facet
from assistant.english.annotators.names import RESPELT, Named
from assistant.english.words import FUNCTION_WORDS, common_words
from assistant.parser.chart import WORD, Item
from assistant.parser.lexicon import WEIGHTY
from assistant.parser.parser import GUESSING, Parser
from assistant.parser.reading import Place, Reading
from assistant.parser.rules import GUESS, UNLIKELY
from kb.query.edits import edits_between
from kb.query.spelling import name_key

WORTH_ASKING = 0.1  # the chance of one other answer
WORTH_OFFERING = 0.015  # the chance of an option, once a question is being asked
SURE_ENOUGH = 0.75
COSTLY_SKIP = -2.5  # a word whose omission scores below this is not known to be harmless
GUESS_MARGIN = 4.0  # how far behind the best guess at an unknown word another may score
OFTEN_MISSPELT = 6.2  # the fame from which a near miss is taken for a name without asking
COMMON = 5  # the frequency from which a word is seldom a slip for another
MAX_OPTIONS = 5
MAX_QUESTIONS = 4  # about one message


class Option(NamedTuple):
    label: str
    reading: Reading
    order: float | None = None


class Move(Struct, frozen=True):
    hearing: Hearing
    readings: list[Reading]
    best: Rival


class Take(Move, frozen=True):
    pass


class Confirm(Move, frozen=True):
    pass


class Decline(Move, frozen=True):
    pass


class Choose(Move, frozen=True):
    facet: Hashable  # a name's place, an unknown word's position, or a key of the domain's
    question: str
    options: tuple[Option, ...]
    slot: str | None = None

    @property
    def is_yes_or_no(self) -> bool:
        """Whether it is between something and its absence, which is the second option."""
        return not self.options[-1].label


def decide(hearing: Hearing, parser: Parser, *, never_ask: bool = False) -> Move:
    readings = hearing.readings(parser)
    best, *others = rivals = rivals_among(readings)
    if never_ask:
        return (Take if best.reading.domain else Decline)(hearing, readings, best)
    move = hearing, readings, best
    if best.reading.domain is None and not hearing.questions and others and _is_only_misspelt(others[0]):
        return Confirm(hearing, readings, others[0])
    asks_for_a_word = best.reading.domain is None or (not best.reading.domain.bag and left_out(best.reading))
    if asks_for_a_word and not hearing.questions and (choice := _about_a_word(Move(*move), parser)):
        return choice
    if (domain := best.reading.domain) is None or hearing.questions >= MAX_QUESTIONS:
        return Decline(*move)
    contenders = [rival for rival in rivals if rival.reading.domain and rival.probability >= WORTH_OFFERING]
    runner_up = next((rival.probability for rival in others if rival.reading.domain), 0.0)
    scattered = sum(rival.probability for rival in contenders[1:]) > 1 - SURE_ENOUGH
    for rival in () if hearing.questions else contenders[:2]:
        names = respelt(rival.reading)
        is_alone = not any(respelt(other.reading) for other in contenders if other is not rival)
        if (
            rival.probability > 0.3
            and (is_alone or rival.probability > 0.5)
            and any(_is_a_long_shot(name, hearing) for name in names)
        ):
            return Confirm(hearing, readings, rival)
    is_open = len(contenders) > 1 and (runner_up >= WORTH_ASKING or scattered or hearing.was_refused)
    if is_open and (choice := _most_informative(Move(*move), [rival.reading for rival in contenders])):
        if not _is_plainly_said(choice):
            return choice
        best = best._replace(probability=best.probability + runner_up)
    is_strained = left_out(best.reading) or _swaps_a_common_word(best.reading, hearing)
    risky = not domain.bag and is_strained and not any(key == WHOLE for key, _ in hearing.agreed)
    is_guess = any(GUESS in node.features for node in best.reading.nodes())
    unsure = not hearing.is_in_scope and (best.probability < SURE_ENOUGH or hearing.was_refused or is_guess)
    if unsure and "empty answer" in best.reading.notes and best.probability > 0.5 and not hearing.was_refused:
        answer = domain.answer(best.reading.meaning, best.reading.outcome, hearing.context)
        unsure = answer.act != "decline"  # saying what is not held can hardly be wrong
    return Confirm(*move) if risky or unsure or _ignores_a_denial(best.reading, hearing) else Take(*move)


def _swaps_a_common_word(reading: Reading, hearing: Hearing) -> bool:
    """As "county" may be taken for "country"."""
    repaired = (node for node in reading.nodes() if node.category is WORD and node.features)
    return any(
        node.meaning not in FUNCTION_WORDS
        and common_words().frequencies.get(hearing.tokens[node.start].word, 0) >= COMMON
        for node in repaired
    )


def _ignores_a_denial(reading: Reading, hearing: Hearing) -> bool:
    """Whether a "not" was left out that may well govern what was taken just after it."""
    taken = {item.start for item in reading.items if item.children and item.children[0].meaning}
    for skip in () if hearing.questions else (skip for skip in reading.skipped() if skip.meaning == "negation"):
        clause = takewhile(
            lambda at: not hearing.tokens[at].pause, range(skip.end, min(skip.end + 3, len(hearing.tokens)))
        )
        if any(at in taken or hearing.tokens[at].word in ("them", "there") for at in clause):
            return True
    return False


def respelt(reading: Reading) -> list[Item]:
    """The names that were taken for others that are spelt much like them."""
    names = (node for node in reading.nodes() if type(node.meaning) is Named)
    return [name for name in names if any(feature[0] == RESPELT for feature in name.features)]


def _is_plainly_said(choice: Choose) -> bool:
    """Whether the only doubt is that a phrase was perhaps a passing remark. The reply will show it, so it is taken."""
    best = choice.best
    is_likelier = choice.is_yes_or_no and choice.options[0].reading is best.reading and best.probability > 0.5
    return (
        is_likelier
        and not choice.hearing.was_refused
        and not any(UNLIKELY in node.features for node in best.reading.nodes())
    )


def _is_only_misspelt(rival: Rival) -> bool:
    """Whether a reading would account for every word, were a name in it spelt otherwise."""
    return rival.probability > WORTH_OFFERING and not rival.reading.weighty_skips() and bool(respelt(rival.reading))


def _is_a_long_shot(name: Item, hearing: Hearing) -> bool:
    """A little-known place may be spelt like a short word by chance."""
    letters = sum(len(token.word) for token in hearing.tokens[name.start : name.end])
    return bool(
        name.meaning.best.fame + 0.3 * max(0, letters - 7) < OFTEN_MISSPELT and "name: qualified" not in name.features
    )


def left_out(reading: Reading) -> list[Item]:
    """The skipped words that may have mattered. In a bag of phrases, remarks are to be expected."""
    skips = reading.skipped()
    if reading.domain and reading.domain.bag:
        return [
            skip
            for skip in skips
            if skip.meaning in WEIGHTY and (skip.meaning == "name" or skip.score < COSTLY_SKIP / 5)
        ]
    return [
        skip
        for skip in skips
        if skip.meaning in WEIGHTY or (skip.score < COSTLY_SKIP and skip.meaning not in ("filler", "function"))
    ]


def _most_informative(move: Move, contenders: list[Reading]) -> Choose | None:
    """A question about the part in which the contenders differ most; failing any such part, about the whole."""
    facets = [(reading, move.hearing.facets(reading)) for reading in contenders]
    likely = [own for reading, own in facets if reading.probability >= WORTH_ASKING / 2] or [facets[0][1]]
    likely = likely if len(likely) > 1 else [own for _, own in facets[:2]]
    keys = [
        key for key in likely[0] if all(key in own for own in likely) and len({own[key].option for own in likely}) > 1
    ]

    def options(key: Hashable) -> dict[str, tuple[Facet, Reading, float]]:
        found: dict[str, tuple[Facet, Reading, float]] = {}
        for reading, own in facets:
            if facet := own.get(key):
                _, first, share = found.get(facet.option, (facet, reading, 0.0))
                found[facet.option] = facet, first, share + reading.probability
        return found

    def information(key: Hashable) -> float:
        entropy = -sum(share * math.log(share) for _, _, share in options(key).values() if share)
        return entropy + 0.2 * isinstance(key, tuple)  # a question about a name is the shortest

    if not keys:
        return None
    key = max([key for key in keys if key != WHOLE] or keys, key=information)
    found = sorted(options(key).values(), key=lambda entry: entry[2], reverse=True)[:MAX_OPTIONS]
    stated = [entry for entry in found if entry[0].option]
    question = stated[0][0].question
    if isinstance(key, tuple):
        question = _which(move.hearing, key, [reading for _, reading, _ in found])
    elif all(facet.order is not None for facet, _, _ in stated):
        stated.sort(key=lambda entry: entry[0].order or 0)
    found = stated if len(stated) > 1 else stated + [entry for entry in found if not entry[0].option]
    offered = tuple(Option(facet.option, reading, facet.order) for facet, reading, _ in found)
    return Choose(move.hearing, move.readings, move.best, key, question, offered, stated[0][0].slot)


def _which(hearing: Hearing, place: Place, readings: list[Reading]) -> str:
    """ "Which Springfield?", by the bearer's name that is most like what was typed."""
    typed = " ".join(token.word for token in hearing.tokens[slice(*place)])
    names = [reading.bearers()[place].name for reading in readings]
    closest = min(names, key=lambda name: edits_between(name_key(name), typed))
    return f"Which {closest if edits_between(name_key(closest), typed) <= 2 else typed.title()}?"


def _about_a_word(move: Move, parser: Parser) -> Choose | None:
    """Where one rare word is all that stands in the way: the known words that would make sense in its place."""
    hearing = move.hearing
    unknown = parser.unknown_words(hearing.tokens, hearing.context)
    rare = [at for at in unknown if parser.lexicon.is_rare(hearing.tokens[at].word)]
    if len(rare) != 1 or len(unknown) > 2 or len(hearing.tokens) < 3:
        return None
    position = rare[0]
    hints = hearing.hints._replace(words=((position, parser.key_words),))
    options: dict[str, Option] = {}
    answers = set()
    guesses = parser.read(hearing.tokens, hearing.context, GUESSING, hints)
    floor = max(guesses[0].score - GUESS_MARGIN, *(reading.score - 1 for reading in guesses if reading.domain is None))
    is_english = hearing.tokens[position].word in common_words().frequencies
    for reading in guesses:
        word = next(
            (node.meaning for node in reading.nodes() if node.category is WORD and node.start == position), None
        )
        tidy = word and len(reading.items) < len(hearing.tokens) - 1 and not reading.weighty_skips()
        if (
            word
            and tidy
            and "empty answer" not in reading.notes
            and reading.score > floor
            and _stands_without(reading, is_english)
        ):
            if word not in options and answer_key(reading) not in answers:
                options[word] = Option(word, reading)
            answers.add(answer_key(reading))
    if not options:
        return None
    question = f"I don't know {hearing.quoted(position, position + 1)}. Do you mean one of these?"
    return Choose(hearing, move.readings, move.best, position, question, tuple(options.values())[: MAX_OPTIONS - 1])


def _stands_without(guess: Reading, is_english: bool) -> bool:
    """Whether enough of the message was known for a guess at one word to be worth offering.

    With only a name to go on, a real word more likely changes the subject: "is it sleeting in Oslo".
    """
    known = [node for node in guess.nodes() if node.category is WORD and node.meaning not in FUNCTION_WORDS]
    return len(known) > 1 or (bool(guess.names()) and not is_english)


def after_choosing(choice: Choose, option: Option) -> Hearing:
    hearing = replace(choice.hearing.asked_about(), refused_answers=frozenset(), refused=())
    if isinstance(choice.facet, tuple):
        return hearing.with_bearers(choice.facet, [option.reading.bearers()[choice.facet]])
    if isinstance(choice.facet, int):
        return replace(hearing, hints=hearing.hints._replace(words=((choice.facet, (option.label,)),)))
    hearing = replace(hearing, agreed=(*hearing.agreed, (choice.facet, option.label)))
    return replace(hearing, refused_answers=choice.hearing.refused_answers, refused=choice.hearing.refused)
