"""What the learned reader is trained on: each example's roles and tags."""

from collections.abc import Sequence
from typing import NamedTuple

from assistant.domain import Form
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


class Roles(NamedTuple):
    """What is known of a word's role. With none listed, nothing is."""

    among: tuple[str, ...]
    is_excluded: bool = False  # it is any but these


class Row(NamedTuple):
    """One message to train on."""

    inputs: Inputs
    roles: list[Roles]
    tags: set[str]


ANY = Roles(())
IDLE = Roles((PASSING, PLAIN))
USED = Roles((PASSING, PLAIN, FOREIGN), is_excluded=True)
MEANT = Roles((PASSING, FOREIGN), is_excluded=True)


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
