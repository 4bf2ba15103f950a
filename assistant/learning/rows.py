"""What the learned reader is trained on: each example's roles and tags, and more rows made by recombination."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assistant.domain import Form
from assistant.encoder.reader import Roles, Row
from assistant.learning.trials import Trial
from assistant.parser.evidence import Inputs
from assistant.parser.language import Named
from assistant.parser.parser import Parser
from assistant.parser.reading import LITTLE, Reading
from assistant.parser.sentence import Sentence
from assistant.parser.tags import (
    EITHER,
    FIGURE,
    FOREIGN,
    OUT_OF_SCOPE,
    PASSING,
    PLAIN,
    figure_roles,
    named_ids,
    phrase_roles,
    roles_in,
    tags_of,
    tree_roles,
)

ANY = Roles(())
IDLE = Roles((PASSING, PLAIN))
USED = Roles((PASSING, PLAIN, FOREIGN), is_excluded=True)
MEANT = Roles((PASSING, FOREIGN), is_excluded=True)
SWAPPED = 0.7  # the share of names that recombination replaces
SPLICED = 0.45  # and of rows that it adds a remark to


def row_of(trial: Trial, parser: Parser) -> Row | None:
    """None where the meaning is not known, or holds a thing that neither the message nor the conversation gives."""
    sentence, gold, context = parser.sentence(trial.tokens, trial.context), trial.gold, trial.context
    if gold is None or not trial.tokens:
        return None
    if gold.domain is None:
        act = trial.label.get("act")
        tags, classes = {f"act {act}" if act else OUT_OF_SCOPE}, sentence.classes()
        roles = [IDLE if act else Roles((FOREIGN,)) if each in ("english", "unknown") else ANY for each in classes]
    else:
        named = named_ids(sentence.annotations)
        held = [*context.focus, *(topic.meaning for topic in context.topics)]
        known = named | {it for each in held for thing in roles_in(each) for it in (thing.id, *thing.within)}
        if not any(trial.right) and any(thing.id not in known for thing in roles_in(gold.meaning)):
            return None
        tags = {
            each for tag in tags_of(gold.domain, gold.meaning, gold.edits, context, named) for each in tag.split(EITHER)
        }
        roles = _parsed_roles(gold, sentence, trial.parsed) if any(trial.right) else _aligned_roles(gold, sentence)
    needed = _needed_names(gold, sentence, trial)
    for start, end, role in trial.spans or ():
        for at in (at for at, token in enumerate(trial.tokens) if start <= token.start < end and at not in needed):
            if role == PASSING or (roles[at] in (IDLE, USED, MEANT) and sentence.classes()[at] not in LITTLE):
                roles[at] = Roles((role,)) if role else MEANT
    if trial.spans is not None and gold.domain:  # the example marks all that is said in passing
        roles = [
            Roles((PLAIN,)) if each == IDLE and not _is_an_anchor(sentence, at) else each
            for at, each in enumerate(roles)
        ]
    return Row(sentence.inputs(), roles, tags)


def _needed_names(gold: Reading, sentence: Sentence, trial: Trial) -> set[int]:
    """Those that only a remark gives, as in "My aunt is in Ravello. Where is that?". They are not idle."""
    if gold.domain is None or any(trial.right):
        return set()
    names = [item for item in sentence.annotations if isinstance(item.meaning, Named)]
    given = {thing.id for each in (*trial.context.focus, gold.edits and gold.edits.meaning) for thing in roles_in(each)}
    given |= named_ids(item for item in names if item.start in trial.parsed)
    missing = {thing.id for thing in roles_in(gold.meaning)} - given
    return {at for item in names if missing & named_ids([item]) for at in range(item.start, item.end)}


def _parsed_roles(reading: Reading, sentence: Sentence, parsed: Sequence[int]) -> list[Roles]:
    roles = [Roles((PLAIN,))] * len(sentence.tokens)
    if isinstance(reading.domain, Form):
        phrases = (node for item in reading.items for node in item.nodes() if node.category == "$Role")
        found = {at: role for phrase in phrases for at, role in phrase_roles(phrase.children[0]).items()}
    else:
        found = tree_roles(reading, reading.meaning)
    for at, role in found.items():
        roles[parsed[at]] = Roles((role,))
    for skip in reading.skipped():
        roles[parsed[skip.start]] = IDLE
    return [MEANT if each in LITTLE and roles[at] != IDLE else roles[at] for at, each in enumerate(sentence.classes())]


def _aligned_roles(gold: Reading, sentence: Sentence) -> list[Roles]:
    """With no derivation to go by, only the names and figures can be placed."""
    is_form = isinstance(gold.domain, Form)
    roles = [MEANT if is_form or word_class == "number" else IDLE for word_class in sentence.classes()]
    for at in sentence.named:
        roles[at] = IDLE
    for at, role in figure_roles(sentence.annotations, gold.meaning).items():
        roles[at] = roles[at] if role == FIGURE else Roles((role,))
    places = roles_in(gold.meaning)
    for item in sorted(sentence.annotations, key=lambda item: item.end - item.start):
        if isinstance(item.meaning, Named) and (thing := next((t for t in item.meaning.things if t in places), None)):
            roles[item.start : item.end] = [USED if is_form else Roles((places[thing],))] * (item.end - item.start)
    return roles


def _is_an_anchor(sentence: Sentence, position: int) -> bool:
    return sentence.classes()[position] in ("name", "number")


class Word(NamedTuple):
    word: str
    pause: int
    marks: list[str]
    roles: Roles


def recombined(rows: Sequence[Row], sources: Sequence[Row], seed: int) -> Iterator[Row]:
    """Each row with names and days swapped for others of their kind, and perhaps a remark added (Jia and Liang)."""
    chance, pieces = random.Random(seed), dict[str, list[list[Word]]]()
    for words in map(_words, sources):
        for kind, start, end in _pieces(words):
            pieces.setdefault(kind, []).append(words[start:end])
    for row in rows:
        words = _words(row)
        for kind, start, end in reversed(list(_pieces(words))):
            if kind != PASSING and chance.random() < SWAPPED and kind in pieces:
                old, new = words[start], chance.choice(pieces[kind])
                kept = [mark for mark in old.marks if mark.startswith(_OF_THE_CONTEXT)]
                words[start:end] = [
                    _paused(each, 0 if at else old.pause, kept)._replace(roles=old.roles) for at, each in enumerate(new)
                ]
        if chance.random() < SPLICED and PASSING in pieces:
            remark, pause = (
                [_paused(each, each.pause) for each in chance.choice(pieces[PASSING])],
                chance.choice((0, 1, 1, 2)),
            )
            first, second = (remark, words) if chance.random() < 0.4 else (words, remark)
            words = [_paused(first[0], 0, None), *first[1:], _paused(second[0], pause, None), *second[1:]]
        if words != _words(row):
            inputs = Inputs(
                [w.word for w in words], [w.pause for w in words], [w.marks for w in words], *row.inputs[3:]
            )
            yield Row(inputs, [each.roles for each in words], row.tags)


_OF_THE_CONTEXT = ("mentioned", "held as")


def _words(row: Row) -> list[Word]:
    return list(map(Word, row.inputs.words, row.inputs.pauses, row.inputs.marks, row.roles))


def _paused(word: Word, pause: int, context: Sequence[str] | None = ()) -> Word:
    """With that pause before it, and unless `context` is None, with those marks of the conversation for its own."""
    dropped = ("pause", *(() if context is None else _OF_THE_CONTEXT))
    marks = [mark for mark in word.marks if not mark.startswith(dropped)]
    return word._replace(pause=pause, marks=[*marks, f"pause {pause}", *(context or ())])


def _pieces(words: list[Word]) -> Iterator[tuple[str, int, int]]:
    """The names and days, by kind, and any whole remark at either end. They do not overlap."""
    kinds = [_kind(word) for word in words]
    start = 0
    for end in range(1, len(words) + 1):
        goes_on = end < len(words) and kinds[end] == kinds[start]
        if goes_on and (kinds[start] == PASSING or any(mark.startswith("within") for mark in words[end].marks)):
            continue
        is_at_an_end = (start == 0) != (end == len(words)) and end - start > 2
        is_whole = not any(
            mark.startswith("within") for word in (words[start], *words[end : end + 1]) for mark in word.marks
        )
        if kinds[start] and (is_at_an_end if kinds[start] == PASSING else is_whole):
            yield kinds[start], start, end
        start = end


def _kind(word: Word) -> str:
    if word.roles == Roles((PASSING,)):
        return PASSING
    if "class name" in word.marks:
        return next((mark for mark in word.marks if mark.startswith("kind ")), "")
    return "day" if "$Day" in word.marks and "".join(word.roles.among).endswith("date") else ""
