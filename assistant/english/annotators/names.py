"""Finds the knowledge base's names in a message: exact, misspelt, or qualified as in "portland or"."""

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse, groupby
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from assistant.domain import Context, Span
from assistant.english.annotators.times import ZONE_CODES
from assistant.english.tokens import Token
from assistant.english.words import FUNCTION_WORDS, NEGATIONS, common_words
from assistant.parser.language import Named
from assistant.parser.reading import RESPELT, is_respelt
from assistant.parser.rules import Feature
from kb.query.directory import Bearer
from kb.query.spelling import name_key
from kb.query.terms import Frame, walk
from kb.query.things import Thing

CATEGORIES = ("Name", "Demonym", "Unknown")

PART_OF_A_NAME = "name: part of a longer one"
A_NOUN = "name: written as an ordinary word"
MAX_WORDS = 7
MAX_MISSPELT_WORDS = 3
MAX_REMEMBERED = 500
WELL_KNOWN = 6.0  # the fame at which a name's own spelling is not doubted
HOUSEHOLD = 7.3  # the fame of a name that people know by ear, and spell like another
KNOWN = 5.0  # the fame at which it is seldom a slip for another
HEARD_OF = 3.9  # and that at which it is less likely to be one
IN_HAND = 6.0  # added to the fame of a bearer that has been spoken of
INSIDE = 2.0  # and to that of one that lies in or holds what was just spoken of
OTHER_KIND = 1.5  # how far, in fame, things of other kinds fall behind a bearer that has been spoken of
REMEMBERED_FOR = 6  # topics
CLOSE_IN_FAME = 0.5
FAME_RANGE = 3.0  # how much less famous than the best-known bearer a thing of another kind may be
# The fame that a bearer needs before an ordinary word of each frequency is, by itself, read as its name.
FAME_NEEDED = {2: 0.0, 3: 3.5, 4: 3.9, 5: 5.0, 6: 6.5, 7: 99.0}
SURELY_A_NAME = {0: 4.0, 1: 4.0, 2: 5.5, 3: 6.5}  # the same, before it is read only as that name
_AFTER_A_PLACE = frozenset({"to", "from", "on", "at", "and", "for", "by", "in", "is", "please"})
_BEFORE_A_NOUN = frozenset({"a", "an", "the", "my", "our", "his", "her", "their", "your", "by"})
_NEARNESS = frozenset({"near", "nearest", "nearer", "close", "closest", "closer", "within", "around"})
# Where a word cannot stand in a name of several words.
_NEVER_FIRST = FUNCTION_WORDS - {"the", "us", "a", "all", "do", "one", "my"}
_NEVER_INSIDE = frozenset({"to", "from", "is", "i", "that", "which", "what", "for", "with"})
_NEVER_LAST = FUNCTION_WORDS - {"'s", "am", "may", "one"}
_LOOSENESS = {"primary": 0.0, "alias": 0.0, "demonym": 0.0, "code": 1.5, "short": 1.5, "foreign": 1.8}  # in fame

Sense = tuple[str, Named, tuple[Feature, ...], bool]  # a span without its position


class Match(Struct, frozen=True):
    start: int
    end: int
    bearers: Sequence[Bearer]
    edits: int = 0
    qualified: bool = False
    has_bearers_as_typed: bool = False


class _Recent(NamedTuple):
    """A name that is said again means the same: "to Portland" is the Portland agreed on."""

    things: frozenset[Thing]
    latest: Sequence[Thing]

    @classmethod
    def of(cls, context: Context) -> "_Recent":
        latest = context.previous.get(context.topic or "")
        ages = {each.value: each.age for each in context.referents if isinstance(each.value, Thing)}
        things = [thing for thing, age in ages.items() if age < REMEMBERED_FOR]
        things += [node for node in walk(latest) if isinstance(node, Thing)] if isinstance(latest, Frame) else []
        return cls(frozenset(things), [thing for thing, age in ages.items() if age < 2])

    def gains(self, bearers: Sequence[Bearer]) -> tuple[tuple[int, float], ...]:
        """Fame to add, by id, for having been mentioned or lying near what was. Nearness never beats a famous name."""
        if not self.things or len(bearers) < 2:
            return ()
        known = tuple((thing.id, IN_HAND) for thing, _ in bearers if thing in self.things)
        most = bearers[0].thing.fame
        least = most - 1 if most >= HOUSEHOLD - CLOSE_IN_FAME else most - INSIDE if most >= WELL_KNOWN else 0.0
        near = (
            thing for thing, _ in bearers if thing.fame > least and any(_are_nested(thing, it) for it in self.latest)
        )
        return known or tuple((thing.id, INSIDE) for thing in near)


_NOTHING_RECENT = _Recent(frozenset(), ())


class NameAnnotator:
    def __init__(self, vocabulary: Container[str]) -> None:
        """`vocabulary` is the grammars' own words, which are never taken for misspelt names."""
        self._vocabulary = vocabulary
        self._frequencies = common_words().frequencies
        self._senses = lru_cache(MAX_REMEMBERED)(self._senses_of)

    def __call__(self, tokens: Sequence[Token], context: Context) -> list[Span]:
        words = [token.word for token in tokens]
        keys = _keys(tokens)
        found = context.names.look_up([*keys.values()])
        matches = [Match(*run, found[key]) for run, key in keys.items() if key in found]
        if "us" in words:
            matches = [match for match in matches if not _is_the_pronoun(words, match)]
        matches += self._confused(words, matches, context)
        matches += self._misspelt(words, keys, matches, context)
        matches += (qualified := _qualified(words, matches, matches))
        matches += _qualified(words, qualified, matches)
        recent, spans = _Recent.of(context) if matches and context.topics else _NOTHING_RECENT, []
        for match in matches:
            spans += self._spans(match, words, recent)
        spans = _marking_parts(self._marking_nouns(spans, tokens, context.text), tokens)
        return [*spans, *self._unknown(words, spans)]

    def _marking_nouns(self, spans: list[Span], tokens: Sequence[Token], text: str) -> list[Span]:
        """An ordinary word is seldom a name after "a" or "our", or in small letters where other names have capitals."""

        def has_a_capital(span: Span) -> bool:
            return text[tokens[span.start].start : tokens[span.start].end].istitle()

        marked = []
        for span in spans:
            is_ordinary = not span.sure and span.end - span.start == 1
            is_ordinary = is_ordinary and self._frequencies.get(tokens[span.start].word, 0) > 3
            if is_ordinary and (span.meaning.best.fame < WELL_KNOWN or "name: style foreign" in span.features):
                others_have = any(other.sure and other.start and has_a_capital(other) for other in spans)
                before = tokens[span.start - 1].word if span.start else ""
                if not has_a_capital(span) and (others_have or before in _BEFORE_A_NOUN):
                    span = span._replace(features=(*span.features, A_NOUN))
            marked.append(span)
        return marked

    def _misspelt(
        self, words: list[str], keys: dict[tuple[int, int], str], exact: list[Match], context: Context
    ) -> list[Match]:
        frequency = self._frequencies.get
        doubtful = {at for at, word in enumerate(words) if word not in self._vocabulary and frequency(word, 0) < 5}
        for match in exact:
            if match.bearers[0].thing.fame >= WELL_KNOWN:
                doubtful.difference_update(range(match.start, match.end))
        if not doubtful:
            return []
        bearers_at, matches = {(match.start, match.end): match.bearers for match in exact}, []
        for (start, end), key in keys.items():
            if end - start > MAX_MISSPELT_WORDS or len(key) < 4 or doubtful.isdisjoint(range(start, end)):
                continue
            if not self._may_be_misspelt(run := words[start:end]):
                continue
            fame = max([it.thing.fame - _LOOSENESS[it.style] for it in bearers_at.get((start, end), ())], default=0.0)
            strange = any(map(self._is_strange, run))
            spellings = context.names.spellings(key, 2 if strange and len(key) > 7 and fame < KNOWN else 1)
            if fame >= KNOWN:  # it may still be another without its silent last letter: "Pittsburg"
                spellings = [(name, edits) for name, edits in spellings if name in (f"{key}h", f"{key}e")]
            found = context.names.look_up([name for name, _ in spellings])
            for name, edits in spellings:
                bearers = [bearer for bearer in found.get(name, ()) if bearer.style in ("primary", "alias")]
                if bearers and _only_doubtful_words_differ(run, name):
                    matches.append(Match(start, end, bearers, edits, has_bearers_as_typed=fame >= HEARD_OF))
        return matches

    def _confused(self, words: list[str], exact: list[Match], context: Context) -> list[Match]:
        """Household names that are a letter away from a lesser name as typed: "Columbia" for Colombia."""
        matches = []
        for match in exact:
            word = words[match.start]
            is_long = match.end - match.start == 1 and len(word) > 7 and word not in self._vocabulary
            if is_long and WELL_KNOWN <= match.bearers[0].thing.fame < HOUSEHOLD - CLOSE_IN_FAME:
                spellings = [name for name, _ in context.names.spellings(word, 1) if len(name) == len(word)]
                for bearers in context.names.look_up(spellings).values():
                    wholes = (it for it in bearers if not it.thing.within)  # one town is seldom written for another
                    if famous := [it for it in wholes if it.thing.fame >= HOUSEHOLD and it.style == "primary"]:
                        matches.append(Match(match.start, match.end, famous, 1))
        return matches

    def _is_strange(self, word: str) -> bool:
        return word.isalpha() and word not in self._frequencies and word not in self._vocabulary

    def _may_be_misspelt(self, run: list[str]) -> bool:
        """An ordinary word alone is never repaired, but "los angles" is."""
        if len(run) == 1:
            return self._is_strange(run[0])
        return run[0] not in FUNCTION_WORDS and run[-1] not in FUNCTION_WORDS and all(map(str.isalpha, run))

    def _spans(self, match: Match, words: list[str], recent: _Recent) -> list[Span]:
        start, end = match.start, match.end
        anywhere = replace(match, start=0, end=0, bearers=tuple(match.bearers))
        after_the = start > 0 and words[start - 1] == "the"
        senses = self._senses(anywhere, tuple(words[start:end]), after_the, recent.gains(match.bearers))
        return [Span(category, start, end, named, features, sure) for category, named, features, sure in senses]

    def _senses_of(
        self, match: Match, run: tuple[str, ...], after_the: bool, gains: tuple[tuple[int, float], ...]
    ) -> list[Sense]:
        if len(run) == 1 and run[0] in ZONE_CODES:  # not the airports and provinces that are spelt alike
            return []
        frequency = 0 if match.qualified else min(self._frequencies.get(word, 0) for word in run)
        if frequency and len(run) > 1:
            frequency -= 2  # "long beach" is far rarer than either of its words
        needed = max(FAME_NEEDED.get(frequency, 0.0), match.bearers[0].thing.fame - FAME_RANGE)
        is_function_word = len(run) == 1 and (run[0] in FUNCTION_WORDS or run[0] in NEGATIONS)
        groups: dict[tuple[bool, str], list[Bearer]] = {}
        is_a_nickname = match.bearers[0].style == "alias" and match.bearers[0].thing.fame >= HOUSEHOLD  # as "LA" is
        is_a_known_word = len(run) == 1 and run[0] in self._vocabulary  # "island" is Iceland only in Icelandic
        for bearer in match.bearers:
            if is_a_known_word and bearer.style == "foreign":
                continue
            if (is_function_word and bearer.style != "alias") or (is_a_nickname and bearer.style == "code"):
                continue
            groups.setdefault((bearer.style == "demonym", bearer.thing.kind), []).append(bearer)
        senses: list[Sense] = []
        gain = dict(gains)
        in_hand = [thing for thing, _ in match.bearers if gain.get(thing.id) == IN_HAND]
        for (is_demonym, kind), bearers in groups.items():
            if bearers[0].thing.fame < needed:  # they come the most famous first
                continue
            ranked = [(_standing(bearer, run[0]) + gain.get(bearer.thing.id, 0.0), bearer) for bearer in bearers]
            ranked.sort(key=itemgetter(0), reverse=True)
            highest, (best, style) = ranked[0]
            if best.fame < needed or (style == "code" and frequency > 3 and best.fame < WELL_KNOWN):
                continue
            features: list[Feature] = [("name: fame", min(best.fame, 7.5) - 6), f"name: style {style}"]
            features += [("name: words", len(run) - 1)] if len(run) > 1 and not match.qualified else []
            features += [("name: common word", frequency - 2), f"name: common {style}"] if frequency > 2 else []
            if match.edits:
                features += [(RESPELT, match.edits), ("name: respelt, fame", min(best.fame, 7.5) - 6)]
                features += ["name: respelt, first letter"] if name_key(best.name)[:1] != run[0][0] else []
                features += ["name: respelt, though a name"] if match.has_bearers_as_typed else []
            behind = (in_hand[0] if best in in_hand else match.bearers[0].thing).fame - best.fame - CLOSE_IN_FAME
            # Another kind than the one in hand starts behind, unless one holds the other, as with the two New Yorks.
            if in_hand and best not in in_hand and not any(_are_nested(best, thing) for thing in in_hand):
                behind = max(0.0, behind) + OTHER_KIND
            features += [("name: behind another kind", behind)] if behind > 0 else []
            features += ["name: qualified"] if match.qualified else []
            features += [f"name: the {kind}"] if after_the else []
            namesakes: dict[int, tuple[Thing, float]] = {}
            for standing, (thing, _) in ranked:
                namesakes.setdefault(thing.id, (thing, highest - standing))
            sure = (
                (best.fame > SURELY_A_NAME[min(frequency, 3)] or len(run) > 1 > frequency)
                and not match.edits
                and style != "code"
                and not is_function_word
            )
            category = "Demonym" if is_demonym else "Name"
            senses.append((category, Named(*zip(*namesakes.values(), strict=True)), tuple(features), sure))
        return senses

    def _unknown(self, words: list[str], names: list[Span]) -> Iterator[Span]:
        """What looks like a name but is none that we hold: strange words, or a name placed where it is not."""
        if not any(map(self._is_strange, filterfalse(self._frequencies.__contains__, words))):
            return
        covered = {position for span in names if span.sure for position in range(span.start, span.end)}
        position = 0
        for strange, run in groupby(self._is_strange(word) and at not in covered for at, word in enumerate(words)):
            start, position = position, position + len(list(run))
            if strange and len(words[start]) > 2:
                yield Span("Unknown", start, position, " ".join(words[start:position]).title())


def _marking_parts(spans: list[Span], tokens: Sequence[Token]) -> list[Span]:
    """The words of "Bryce Canyon" are each a name too, but seldom meant so."""
    wholes = [
        range(span.start, span.end)
        for span in spans
        if span.end - span.start > 1
        and "name: qualified" not in span.features
        and not is_respelt(span.features)
        and not any(token.pause for token in tokens[span.start + 1 : span.end])
    ]

    def marked(span: Span) -> Span:
        is_a_part = any(span.start in it and span.end - 1 in it and len(it) > span.end - span.start for it in wholes)
        return span._replace(features=(*span.features, PART_OF_A_NAME)) if is_a_part else span

    return list(map(marked, spans)) if wholes else spans


def _is_the_pronoun(words: list[str], match: Match) -> bool:
    """In "the closest to us" it is the speaker who is meant. Elsewhere people do leave the article off the name."""
    before, after = words[: match.start], words[match.end : match.end + 1]
    return (
        words[match.start : match.end] == ["us"]
        and before[-1:] in (["to"], ["near"], ["from"], ["around"], ["of"])
        and not _NEARNESS.isdisjoint(before)
        and FUNCTION_WORDS.issuperset(after)
    )


def _are_nested(one: Thing, other: Thing) -> bool:
    return one.id in other.within or other.id in one.within


def _standing(bearer: Bearer, first_word: str) -> float:
    """Its fame, less for a loose form of its name, or for "Saint" where the user wrote "St"."""
    spelt_otherwise = bearer.style != "primary" or (
        first_word in ("st", "saint") and first_word[1] != bearer.thing.name[1]
    )
    return bearer.thing.fame - _LOOSENESS[bearer.style] - 0.7 * spelt_otherwise


def _keys(tokens: Sequence[Token]) -> dict[tuple[int, int], str]:
    """The index key of each run of words that could be a name."""
    pieces, keys = [_key_of(token.word) for token in tokens], {}
    for start, key in enumerate(pieces):
        if not key or key == "'s":
            continue
        keys[start, start + 1] = key
        if key in _NEVER_FIRST:
            continue
        for last in range(start + 1, min(start + MAX_WORDS, len(pieces))):
            if (following := pieces[last]) in _NEVER_INSIDE:
                break
            if following:
                is_attached = tokens[last - 1].end == tokens[last].start  # as the 2 of "K2" is
                key += "s" if following == "'s" else following if is_attached else f" {following}"
                if following not in _NEVER_LAST:
                    keys[start, last + 1] = key
    return keys


@lru_cache(MAX_REMEMBERED)
def _key_of(word: str) -> str:
    return word if word == "'s" else name_key(word)


def _only_doubtful_words_differ(run: list[str], name: str) -> bool:
    """False where the repair would swallow a whole word, as in reading "a boston" as Boston."""
    return len(run) == 1 or name.replace(" ", "") not in ("".join(run[1:]), "".join(run[:-1]))


def _qualified(words: list[str], names: list[Match], containers: list[Match]) -> list[Match]:
    """Names followed by the state or country that they lie in."""
    found = []
    for name in names:
        if words[name.start] in FUNCTION_WORDS:
            continue
        start = name.end + (words[name.end : name.end + 1] == ["in"])
        for container in containers:
            if not name.end <= container.start <= start or container.qualified:
                continue
            # "Is Lyon in France?" asks what a qualified name would take for granted.
            if name.start == 1 and words[0] == "is" and container.start > name.end and container.end == len(words):
                continue
            ids = {thing.id for thing, style in container.bearers if style != "demonym"}
            inside = [bearer for bearer in name.bearers if not ids.isdisjoint(bearer.thing.within)]
            if inside and not _is_plain_word(words, container, name, inside):
                found.append(Match(name.start, container.end, inside, name.edits + container.edits, qualified=True))
    return found


def _is_plain_word(words: list[str], code: Match, name: Match, inside: list[Bearer]) -> bool:
    """Whether a state's code is rather the little word that it spells, as in "London on Friday"."""
    if words[code.start :] == ["in"] and not {"what", "which"}.isdisjoint(words):
        return True  # "Which hemisphere is Brazil in?"
    goes_on = code.end < len(words) and words[code.end] not in _AFTER_A_PLACE
    is_doubtful = words[code.start] == "on" or name.edits or inside[0] != name.bearers[0]
    return words[code.start] in FUNCTION_WORDS and goes_on and bool(is_doubtful)
