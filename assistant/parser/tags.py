"""The roles and tags of a meaning: what the learned reader is trained to say of a message, and is then compared with.

Each word has a role. The tags are a message's domain, and the symbols, operators, slots and references it calls for.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from assistant.domain import Context, Domain, Form, Topic
from assistant.parser.chart import Item
from assistant.parser.language import Named
from assistant.parser.reading import Reading
from kb.query.terms import Frame, Symbol, Term, defaults_of, head_of, remembered, walk
from kb.query.things import Thing

# The roles of a word that no reading takes in: said in passing, part of the wording, or beyond what any domain knows.
PASSING, PLAIN, FOREIGN = "passing", "plain", "foreign"
OUT_OF_SCOPE = "out of scope"
HINT = "~"  # starts a tag that only proposes readings, and is not held against those that lack it
EITHER = "|"  # joins tags of which one is enough
SMALL = 12  # numbers up to this are told apart in tags
ROUNDED = 2e-3  # how far a figure that is said again may be from its value
THE_TOPIC = "refers to the topic"
IMPLIED = "refers to one not mentioned"  # such as the country of a town that was
FIGURE = "figure"  # the role of a number or a unit whose place cannot be told
FIGURES = ("$Number", "$Quantity", "$Unit", "$Ordinal")


def tags_of(
    domain: Domain,
    meaning: Any,
    edits: Topic | None,
    context: Context,
    named: Iterable[int] | None = None,
    known: Mapping[Any, str] | None = None,
) -> set[str]:
    """What a message must call for to mean this. `named` are the ids of the things that it could itself name.

    `known` are the tags of the context's referents, if they are at hand.
    """
    before = edits.meaning if edits else None
    if known is None:
        known = {} if named is None else referent_tags(context)
    if isinstance(domain, Form):
        tags = {*frame_tags(meaning, before), *domain.tags(meaning, before), *["edit"] * bool(edits)}
        old = roles_in(before)
        borrowed: Iterable[Any] = (thing for thing in roles_in(meaning) if thing not in old)
    else:
        borrowed, tags = [], set()
        _add_term_tags(meaning, tags, known, borrowed)
        tags.update(_figure_tags(meaning, context) if named is not None else ())
    said = set(named or ())
    unnamed = () if named is None else (each for each in borrowed if getattr(each, "id", None) not in said)
    tags.update(tag for each in unnamed for tag in ([known[each]] if each in known else _implied(each, context)))
    return tags | {f"domain {domain.name}"}


@remembered
def roles_in(meaning: Any) -> Mapping[Thing, str]:
    """Each thing's place in a meaning: the outermost field of a frame, or else which argument of what term."""
    return _roles_in(meaning, "")


def _roles_in(meaning: Any, role: str) -> dict[Thing, str]:
    if isinstance(meaning, Thing):
        return {meaning: role}
    if isinstance(meaning, Frame):
        parts = list(zip(meaning.meant(), meaning.__struct_fields__, strict=False))
        return {thing: name for part, name in parts if part for thing in walk(part) if isinstance(thing, Thing)}
    if isinstance(meaning, Term):
        parts = [(part, f"{head_of(type(meaning).__name__)} {at}") for at, part in enumerate(meaning.arguments())]
    else:
        parts = [(part, role) for part in meaning] if type(meaning) in (tuple, frozenset) else []
    return {thing: found for part, name in parts for thing, found in _roles_in(part, name).items()}


def phrase_roles(phrase: Item) -> dict[int, str]:
    """The slot that each word of a form's phrase helps to fill."""
    slots = phrase.meaning
    roles = dict.fromkeys(range(phrase.start, phrase.end), slots[0][0] if slots else PASSING)
    for child in phrase.children if len(slots) > 1 else ():
        if slot := next((slot for slot, value in slots if value == child.meaning), None):
            roles.update(dict.fromkeys(range(child.start, child.end), slot))
    return roles


def tree_roles(reading: Reading, meaning: Any) -> dict[int, str]:
    """The place in the meaning of each word that is part of a name, a number or a unit."""
    roles = roles_in(meaning)
    of_names = {at: roles[it] for run, it in reading.bearers().items() if it in roles for at in range(*run)}
    return figure_roles(reading.nodes(), meaning) | of_names


def figure_roles(items: Iterable[Item], meaning: Any) -> dict[int, str]:
    """Which operand of which operator each is, so that the reader can tell "6 into 186" from "6 over 186"."""
    if not (figures := [item for item in items if item.category in FIGURES]):
        return {}
    places: dict[Any, str] = {}
    for term in (node for node in walk(meaning) if isinstance(node, Term) and not isinstance(node, Frame)):
        parts = term.arguments()
        operator = " ".join((head_of(type(term).__name__), *(part for part in parts[:1] if isinstance(part, str))))
        for at, part in enumerate(parts):
            if not isinstance(part, bool | Term):
                places[part] = FIGURE if part in places else f"{operator} {at}"
    figures.sort(key=lambda item: (item.meaning in places, item.end - item.start))  # so the longest that it holds wins
    return {at: places.get(item.meaning, FIGURE) for item in figures for at in range(item.start, item.end)}


def named_ids(annotations: Iterable[Item]) -> set[int]:
    return {thing.id for item in annotations if isinstance(item.meaning, Named) for thing in item.meaning.things[:20]}


def _add_term_tags(node: Any, tags: set[str], known: Mapping[Any, str], borrowed: Any) -> None:
    """What has been spoken of is only referred to, so its parts add no tags."""
    if isinstance(node, Symbol):
        tags.add(node.name)
    elif isinstance(node, Thing) or (isinstance(node, Term) and node in known):
        borrowed.append(node)
    elif isinstance(node, Term):
        tags.add(head := head_of(type(node).__name__))
        for at, part in enumerate(node.arguments()):
            if isinstance(part, bool | str) or (type(part) is int and part <= 1 and not isinstance(node, Frame)):
                tags.add(f"{head} {at}={part}")
            else:
                _add_term_tags(part, tags, known, borrowed)
    elif type(node) in (tuple, frozenset):
        for part in node:
            _add_term_tags(part, tags, known, borrowed)


def _figure_tags(meaning: Any, context: Context) -> Iterator[str]:
    """The last figure may be referred to by its value, and a number of the last topic may be kept."""
    numbers = [node for node in walk(meaning) if type(node) in (int, float) and not 0 <= node <= 2 and node != 100]  # type: ignore[operator]
    if numbers and context.topics:
        figures = [figure["number"] for figure in context.figures[:1]]
        if any(math.isclose(number, it, rel_tol=ROUNDED) for number in numbers for it in figures):  # type: ignore[arg-type]
            yield THE_TOPIC
        elif (last := context.topics[0].meaning) not in walk(meaning) and any(it in numbers for it in walk(last)):
            yield "keeps a number"


def frame_tags(frame: Any, before: Any) -> Iterator[str]:
    """The slots that were set or emptied. A value from a short list is part of the tag."""
    if not isinstance(frame, Frame):
        return
    unset = defaults_of(type(frame))
    for name, value in zip(frame.__struct_fields__, frame.meant(), strict=False):
        if value == (old := getattr(before, name) if before else unset.get(name)):
            continue
        if value == unset.get(name):
            yield f"no {name}"
        elif isinstance(value, bool) or (isinstance(value, str) and len(value) < 20):
            yield f"{name}={value}"
        else:
            yield name
            if type(value) is int and value <= SMALL:
                change = [f"{HINT}{name}{value - old:+}"] if type(old) is int and before else []
                yield EITHER.join([f"{HINT}{name}={value}", *change])


def referent_tags(context: Context) -> dict[Any, str]:
    topics = {topic.meaning: THE_TOPIC for topic in context.topics[:1] if not isinstance(topic.meaning, Frame)}
    return topics | {each.value: tag for tag, each in context.tagged_referents() if not isinstance(each.value, dict)}


def _implied(thing: Thing, context: Context) -> list[str]:
    """It is referred to by way of the likeliest referent that lies in it."""
    tagged = context.tagged_referents()
    return [IMPLIED, *[tag for tag, (it, *_) in tagged if isinstance(it, Thing) and thing.id in it.within][:1]]
