"""The features by which readings are ranked again once the learned reader has been consulted.

The search scores a reading piece by piece. Only a whole reading shows how its meaning is built, where each of its
things comes from, and which of the reader's tags it goes against.
"""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from assistant.domain import Context, Form
from assistant.parser.chart import Item, by_score
from assistant.parser.evidence import Evidence
from assistant.parser.floating import FLOATING, PROPOSED, grammar_score
from assistant.parser.model import RANKED, UNTRAINED, Model
from assistant.parser.reading import LITTLE, Reading, Rival
from assistant.parser.rules import Feature, summed
from assistant.parser.tags import EITHER, HINT, roles_in
from kb.query.terms import Frame, Symbol, Term, defaults_of, head_of, walk
from kb.query.things import Thing

SHORT = 3  # words
MAX_AGE = 3
MOVES = (-22, -8, -1, 7, 21)  # in days
NAMED = "named"
_NOT_RANKED = (*UNTRAINED, RANKED)
_AMOUNT = re.compile(r"(?<==).*|[-+ ]\d+$")


def traits(reading: Reading, evidence: Evidence, model: Model) -> dict[str, float]:
    """Its own features again, and those of the whole."""
    features = reading.features()
    own = {RANKED + name: amount for name, amount in features.items() if not name.startswith(_NOT_RANKED)}
    whole = _of_a_meaning(reading, evidence) if reading.domain else ()
    return summed((*_trust(reading, grammar_score(features, model), evidence.strict), *whole), RANKED, onto=own)


def _trust(reading: Reading, score: float, strict: Rival | None) -> Iterator[Feature]:
    """How far the grammar is believed beside the reader, which is furthest where it took every word."""
    yield "grammar", score
    if reading.domain is None:
        return
    shape = "form" if isinstance(reading.domain, Form) else "question"
    how = "assembled" if reading.has(FLOATING) else "proposed" if reading.has(PROPOSED) else "parsed"
    yield f"{how} {shape}, skips {min(reading.weighty_skips(), 3)}"
    yield f"grammar of {how} {shape}", score / 4
    if strict and strict.reading.answer == reading.answer:
        skips = min(strict.reading.weighty_skips(), 2)
        yield f"as the grammar alone, {shape} skips {skips}"
        yield f"as the grammar alone, skips {skips}, surely", -math.log(1.001 - strict.probability) / 3


def _of_a_meaning(reading: Reading, evidence: Evidence) -> Iterator[Feature]:
    assert reading.domain is not None
    name, context = reading.domain.name, evidence.context
    tags = evidence.tags(reading.domain, reading.meaning, reading.edits)
    for kind, against in zip(("has", "lacks"), evidence.disagreement(tags, name), strict=True):
        yield f"{name} {kind} at worst", min(against.values(), default=0.0)
        yield f"{name} {kind} against the odds", sum(amount < -0.7 for amount in against.values())
        yield from ((f"{kind} {tag}", amount / 3) for tag, amount in against.items() if amount < -0.05)
    yield from _of_the_hints(tags, evidence)
    sources = _sources(reading, context)
    yield from _of_the_roles(reading, sources, context)
    yield from (f"{name} uses {source}" for source in sources.values())
    yield f"{name} uses {' and '.join(sorted({source.split()[0] for source in sources.values()})) or 'nothing'}"
    for word in evidence.little_words:  # these point at things: "its", "both", "the other"
        unnamed = [(thing, source) for thing, source in sources.items() if source != NAMED]
        yield from {f"{what} = {word}" for thing, source in unnamed for what in (source, f"unnamed {thing.kind}")}
        yield from [f"{name} uses nothing = {word}"] * (not sources)
    yield from _of_the_pointers(reading, evidence)
    yield from _of_the_words(reading, evidence)
    before = context.topics[0].meaning if context.topics else None
    if isinstance(reading.meaning, Frame):
        yield from _of_a_frame(reading, sources, context)
        return
    yield from _parts(reading.meaning, "root", sources, context)
    length = "short" if len(evidence.words) <= SHORT else "long"
    yield f"{_head(reading.meaning)}, {length}, {'assembled' if reading.has(FLOATING) else 'parsed'}"
    yield f"{_head(reading.meaning, briefly=True)} after {_head(before, briefly=True)}"
    if reading.meaning == before:
        yield f"{name} repeats the topic"
    elif _outline(reading.meaning) == _outline(before):
        yield f"{name} is built like the topic, {length}"


def _of_the_hints(tags: set[str], evidence: Evidence) -> Iterator[Feature]:
    """A hint, such as "a day later", holds of many messages that do not say it. So each kind has its own weights."""
    own = {each for tag in tags for each in tag.split(EITHER) if each.startswith(HINT)}
    for hint in own:
        yield f"has {_kind_of_hint(hint)}", evidence.chance(hint)
        yield f"has {_kind_of_hint(hint)}, by", math.log(evidence.chance(hint) + 0.01) / 3
    for hint in evidence.hints.keys() - own:
        yield f"lacks {_kind_of_hint(hint)}", evidence.hints[hint]


def _kind_of_hint(hint: str) -> str:
    return _AMOUNT.sub("", hint)


def _of_the_roles(reading: Reading, sources: Mapping[Thing, str], context: Context) -> Iterator[str]:
    """What each thing was in the last topic, or lay round: "they" are more often a trip's end than its start."""
    if not context.topics:
        return
    last = context.topics[0]
    were = roles_in(last.meaning)
    around = {outer: f"around {role}" for thing, role in reversed([*were.items()]) for outer in thing.within}
    shape = "frame" if isinstance(reading.meaning, Frame) else "tree"
    for thing, role in roles_in(reading.meaning).items():
        if thing in sources and (was := were.get(thing) or around.get(thing.id)):
            how = NAMED if sources[thing] == NAMED else "unnamed"
            yield f"{how} {role} was {was}"
            yield f"{how} in a {shape}, {'keeps its role' if role == was else f'was {was}'}"


def _sources(reading: Reading, context: Context) -> dict[Thing, str]:
    """Where each thing of the meaning comes from. What an edit merely keeps is left out."""
    found: dict[Thing, str] = {}
    named, kept = reading.bearers().values(), roles_in(reading.edits.meaning) if reading.edits else {}
    for thing, role in roles_in(reading.meaning).items():
        if thing in named:
            found[thing] = NAMED
        elif kept.get(thing) != role:
            found[thing] = _source(thing, context)
    return found


def _source(value: Any, context: Context) -> str:
    referent = next((each for each in context.referents if each.value == value), None)
    if referent is None:
        things = (each.value for each in context.referents if isinstance(each.value, Thing))
        inner = next((each for each in things if isinstance(value, Thing) and value.id in each.within), None)
        return f"around {_source(inner, context)}" if inner else "unmentioned"
    alike = [each for each in context.referents if (each.age, each.is_answer) == (referent.age, referent.is_answer)]
    place = "only" if len(alike) == 1 else "first" if alike[0] is referent else "later"
    group = f"{'answer' if referent.is_answer else 'mention'} of {min(referent.age, MAX_AGE)} back"
    return f"{group}, {place}" if referent.age < 2 else group


def _of_the_pointers(reading: Reading, evidence: Evidence) -> Iterator[Feature]:
    """Whether it holds what "there", "both" or "the first one" may stand for, and the likeliest of those."""
    parts = walk(reading.meaning)
    offered: dict[str, list[Item]] = {}
    for item in sorted(evidence.pointers, key=by_score, reverse=True):
        offered.setdefault(str(item.features[0]), []).append(item)
    for word, items in offered.items():
        values = [item.meaning if type(item.meaning) is tuple else (item.meaning,) for item in items]
        rank = next((at for at, some in enumerate(dict.fromkeys(values)) if all(it in parts for it in some)), None)
        how = "ignores" if rank is None else f"follows choice {min(rank, 2)} of"
        yield from (f"{how} {word}", f"{how} a {'phrase' if items[0].end - items[0].start > 1 else 'word'} that points")


def _of_the_words(reading: Reading, evidence: Evidence) -> Iterator[Feature]:
    assert reading.domain is not None
    for skip in (skip for skip in reading.skipped() if skip.meaning not in LITTLE):
        yield f"{reading.domain.name} leaves out {skip.meaning} that matters", 1 - evidence.idle[skip.start]
    for run, thing in reading.bearers().items():
        yield "takes a name that is idle", min(evidence.idle[run.start : run.end])
        yield from [f"takes for a name what is {evidence.classes[run.start]}"] * (run.end - run.start == 1)
        yield f"{reading.domain.name} names {thing.kind}"


def _of_a_frame(reading: Reading, sources: Mapping[Thing, str], context: Context) -> Iterator[Feature]:
    frame: Frame = reading.meaning
    old = reading.edits.meaning if reading.edits else None
    age = next((at for at, topic in enumerate(context.topics) if topic is reading.edits), None)
    how = f"edits {min(age, 2)} back" if age is not None else "opens"
    yield f"{_head(frame)} {how} after {context.topic}"
    unset = defaults_of(type(frame))
    kind = f"{_head(frame)} {frame.meant()[0] if isinstance(frame.meant()[0], str) else ''}"  # such as what is asked
    changes = 0
    for slot, value in zip(frame.__struct_fields__, frame.meant(), strict=False):
        if value != (was := getattr(old, slot) if old else unset.get(slot)):
            change = "sets" if was == unset.get(slot) else "empties" if value == unset.get(slot) else "replaces"
            changes += 1
            yield from (f"{change} {slot}, {how}", f"{change} {slot} in {kind}")
            if isinstance(value, date) and isinstance(was, date):
                yield f"{slot} moves by up to {next((it for it in MOVES if (value - was).days <= it), 'any')}"
            if type(value) is tuple and value and isinstance(value[0], Thing):
                yield f"{slot} has {min(len(value), 3)}"
    yield f"{_head(frame)} {how}, changes {min(changes, 4)}"
    for thing, role in roles_in(frame).items():
        yield from (f"{role} is {sources[thing]}", f"{role} is {thing.kind}") if thing in sources else ()


def _parts(node: Any, parent: str, sources: Mapping[Thing, str], context: Context) -> Iterator[str]:
    """Each part of a tree, with what it is a part of."""
    if isinstance(node, Thing):
        yield from (f"{parent} > {node.kind}", f"{parent.split()[0]} > {sources.get(node)}")
    elif type(node) in (tuple, frozenset):
        things = [part for part in node if isinstance(part, Thing)]
        yield from [f"{parent} of {min(len(things), 3)} in {len({it.kind for it in things})} kinds"] * (len(things) > 1)
        yield from (trait for part in node for trait in _parts(part, parent, sources, context))
    elif isinstance(node, Term) and parent != "root" and (source := _source(node, context)) != "unmentioned":
        yield f"{parent.split()[0]} > a set, {source}"
    elif isinstance(node, Term):
        yield from {f"{parent} > {_head(node)}", f"{parent.split()[0]} > {_head(node, briefly=True)}"}
        yield from (trait for part in node.arguments() for trait in _parts(part, _head(node), sources, context))
    elif isinstance(node, Symbol):
        yield f"{parent.split()[0]} > a {_head(node, briefly=True)}"


def _head(node: Any, *, briefly: bool = False) -> str:
    parts = () if briefly or not isinstance(node, Term) or isinstance(node, Frame) else node.arguments()[:2]
    own = (part.name if isinstance(part, Symbol) else part for part in parts if isinstance(part, Symbol | str))
    return " ".join((head_of(type(node).__name__), *list(own)[:1]))


def _outline(node: Any) -> Any:
    """A meaning without its things and numbers."""
    if isinstance(node, Term):
        return type(node), *map(_outline, node.arguments())
    if type(node) in (tuple, frozenset):
        return frozenset(map(_outline, node))
    return node if isinstance(node, Symbol | str | bool) else None
