"""Which words of the examples are names, and of what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from assistant.parser.induced.names import EXACT, QUALIFIED, Mention, Names
from kb.query.algebra import And, conjunction
from kb.query.names import NameIndex
from kb.query.spelling import index_key
from kb.query.terms import substitute, walk
from kb.query.things import Thing

COMMON = 6  # uses from which a word is not looked up as a misspelt name
SELDOM = 0.25  # the share of a name's uses from which it is an ordinary word too
EXCLUSIVE = 0.8  # the share of a word's uses that must be about a thing, for it to be that thing's name

Aliases = dict[str, list[str]]
Said = tuple[Sequence[str], Any]  # an example's words, and its meaning if that is known


def things_in(meaning: Any) -> set[Thing]:
    return {node for node in walk(meaning) if isinstance(node, Thing)}


def unnamed(meaning: Any, mentions: Sequence[Mention]) -> set[Thing]:
    return things_in(meaning).difference(*(mention.things for mention in mentions))


def without(meaning: Any, things: set[Thing]) -> Any:
    """With the conditions on those things left out, as a translation may leave out "in the USA"."""
    for node in walk(meaning):
        if isinstance(node, And) and (idle := [it for it in node.parts if things_in(it) and things_in(it) <= things]):
            meaning = substitute(meaning, node, conjunction(node.parts.difference(idle)))
    return meaning


def learned_names(examples: Sequence[Said], index: NameIndex, taught: Aliases) -> tuple[Aliases, dict[str, int]]:
    """The aliases that were taught or that the examples show, and the words that are no names, with their counts."""
    uses = Counter(word for words, _ in examples for word in words)
    names = Names(index, taught, {word for word, count in uses.items() if count >= COMMON})
    found = [names.mentions(words) for words, _ in examples]
    aliases = {name: list(keys) for name, keys in taught.items() if _adds_a_sense(name, keys, index)}
    for name, thing in dict.fromkeys(_aliases(examples, found, uses)):
        aliases.setdefault(name, []).append(index_key(thing.name))
    names, ordinary = Names(index, aliases, names.ordinary), Counter[str]()
    for (words, meaning), mentions in zip(examples, found, strict=True):
        mentions = names.mentions(words) if unnamed(meaning, mentions) else mentions
        meant = things_in(meaning)
        used = [it for it in mentions if (it.how == EXACT if meaning is None else not meant.isdisjoint(it.things))]
        named = {
            at for it in used for at in ((it.start, it.end - 1) if it.how == QUALIFIED else range(it.start, it.end))
        }
        ordinary.update(word for at, word in enumerate(words) if at not in named)
    # A name stays one, though now and then an example's meaning leaves it out.
    are_names = aliases.keys() | index.look_up(list(ordinary)).keys()
    kept = {word: count for word, count in ordinary.items() if word not in are_names or count > SELDOM * uses[word]}
    return aliases, kept


def _adds_a_sense(name: str, keys: list[str], index: NameIndex) -> bool:
    found = index.look_up([name, *keys])
    plain = {thing for thing, style in found.get(name, ()) if style == "primary"}
    return any(key not in found or not plain.issuperset(thing for thing, _ in found[key]) for key in keys)


def _aliases(examples: Sequence[Said], found: list[list[Mention]], uses: Counter[str]) -> Iterator[tuple[str, Thing]]:
    """Where a meaning has a thing that no word names: the run of words that is used only when that thing is meant."""
    beside = Counter((word, thing) for words, meaning in examples for thing in things_in(meaning) for word in words)
    for (words, meaning), mentions in zip(examples, found, strict=True):
        named = {at for each in mentions if each.how == EXACT for at in range(each.start, each.end)}
        for thing in sorted(unnamed(meaning, mentions), key=lambda each: each.key):
            least = 1 if thing in things_in(without(meaning, {thing})) else 2  # it may well not be said at all
            counts = [0 if at in named else beside[word, thing] for at, word in enumerate(words)]
            counts = [count * (count >= EXCLUSIVE * uses[word]) for count, word in zip(counts, words, strict=True)]
            runs = groupby(range(len(words)), lambda at: counts[at] == max(least, *counts))  # noqa: B023
            best = ["".join(words[at] for at in run) for is_best, run in runs if is_best]
            if len(best) == 1:
                yield best[0], thing
