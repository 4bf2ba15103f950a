"""The two ways in which a domain's phrases make up a message: as one tree, or as a bag of slots."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from sys import intern
from typing import Any

from assistant.domain import Context, Domain, Form, Topic
from assistant.parser.bag import Picker
from assistant.parser.chart import SKIPPED, Beam, Chart, Gap, Item, by_score, no_gaps
from assistant.parser.evidence import Evidence
from assistant.parser.floating import FLOATING, MAX_SELECTIONS, PhraseBag
from assistant.parser.grammar import Grammar
from assistant.parser.lexicon import MAX_REMEMBERED, Lexicon
from assistant.parser.model import OLDER_TOPIC
from assistant.parser.reading import LITTLE, Reading
from assistant.parser.rules import FRAGMENT, Feature, Noted
from assistant.parser.sentence import Sentence
from assistant.parser.tags import phrase_roles, tree_roles

MAX_GAP = 4  # words skipped in a row inside a rule
MAX_GAP_COST = 9.0
MAX_EDGE_COST = 8.0
MAX_TOPICS = 3  # that one message is tried against
LONG_PHRASE = 20  # words
COSTLY_SKIP = -2.5  # a word whose omission scores below this is not known to be harmless
UNKNOWN_VALUE = "skip: unknown after "  # and a little word, which suggests that the unknown one fills a slot
IN_PASSING = 0.7  # the reader's chance from which a word is treated as filler
WEIGHTY = frozenset({"negation", "number", "name", "pronoun"})  # the classes of word that may change a meaning
TELLING = WEIGHTY | {"content"}

_by_meaning = attrgetter("meaning")


class Skipping(Enum):
    """What a parse may leave out, besides filler."""

    LITTLE = auto()  # words at the two edges, up to MAX_EDGE_COST at each
    EDGES = auto()
    ANYWHERE = auto()


class Composer:
    """Parses a message as one tree."""

    shape = "skip"  # names its features
    skips_anywhere = False  # if so, a more lenient parse would find nothing new
    comes_last = False  # it parses after the other domains, in `parses_against` the best of their readings

    def __init__(self, domain: Domain, grammar: Grammar) -> None:
        self.domain, self.grammar = domain, grammar
        self._skip_features = lru_cache(MAX_REMEMBERED)(self._features_of_a_skip)

    def unusable_words(self, sentence: Sentence) -> int:
        """How many words, little ones aside, none of its rules could take in."""
        known, filler, left = self.grammar.words, self.domain.filler, set()
        for at, word, spellings in sentence.content_words:
            if known.isdisjoint(spellings) and word not in filler:
                left.add(at)
        for item in sentence.annotations if left else ():
            if item.category in self.grammar.uses:
                left.difference_update(range(item.start, item.end))
        return len(left)

    def parses(self, sentence: Sentence, beam: Beam, skipping: Skipping) -> Iterator[Reading]:
        skips = self._skips(sentence, is_tree=True)
        costs = [0.0, *accumulate(map(by_score, skips))]
        gaps = _gaps(skips, lenient=skipping is Skipping.ANYWHERE)
        chart = self._chart(sentence, gaps, beam, _core(costs) if skipping is Skipping.LITTLE else None)
        roots = {root: costs[root.start] + root.score + costs[-1] - costs[root.end] for root in chart.items("$Root")}
        floor = max(roots.values(), default=0.0) - 3 * beam.margin
        for root, score in roots.items():
            before, after, is_a_fragment = skips[: root.start], skips[root.end :], FRAGMENT in root.features
            if score <= floor or (is_a_fragment and _any_tells(before + after)):
                continue
            notes: tuple[Feature, ...] = ()
            if before:
                last, first = sentence.tokens[root.start - 1].word, sentence.tokens[root.start].word
                if not sentence.lexicon.language.may_part(last, first):
                    continue
                notes = (f"{self.domain.name} starts = {last} | {first}",)
            if root.end - root.start > LONG_PHRASE:  # nothing out of scope parses so far by chance
                notes += (("a long phrase", root.end - root.start - LONG_PHRASE),)
            score += sentence.model.score(notes) if notes else 0.0
            reading = Reading(self.domain, root.meaning, score, (*before, root, *after), notes)
            if not (is_a_fragment and _any_tells(reading.skipped())):
                yield reading

    def parses_against(self, rival: Reading, sentence: Sentence) -> Iterator[Reading]:
        return iter(())

    def roles(self, reading: Reading, meaning: Any) -> dict[int, str]:
        return tree_roles(reading, meaning)

    def assembled(self, sentence: Sentence, evidence: Evidence, level: float) -> Iterator[Reading]:
        classes = sentence.classes(self.domain.filler, self.grammar, is_tree=True)
        return PhraseBag(self.domain, sentence, evidence).assembled(classes, level)

    def stands(self, parse: Reading, sentence: Sentence) -> bool:
        mattering = {
            skip.start: skip.meaning
            for skip in parse.skipped()
            if not sentence.evidence or (skip.meaning != "filler" and sentence.may_matter(skip.start))
        }
        if parse.has(FLOATING):  # the reader's tags stand for its ordinary words, and for those of the grammar
            mattering = {
                at: each for at, each in mattering.items() if self._is_beyond_tags(sentence.tokens[at].word, each)
            }
        return self.domain.can_leave_out(parse.meaning, sentence.tokens, mattering)

    def resolved(self, meaning: Any, context: Context) -> Iterable[tuple[Noted, Topic | None]]:
        """What a parse comes to, each with the topic that it edits. A fragment leans on the latest that it fits."""
        if found := [(noted, None) for noted in self.domain.resolve(meaning, context)]:
            return found
        for age, topic in self._topics(context):
            if age and (resumed := list(self.domain.resolve(meaning, context.resuming(topic)))):
                return [(Noted(noted.meaning, (*noted.features, (OLDER_TOPIC, age))), None) for noted in resumed]
        return ()

    def omissions(self, reading: Reading) -> tuple[Item, ...]:
        """The skipped words that may have mattered."""
        skips = reading.skipped()
        return tuple(s for s in skips if s.meaning in WEIGHTY or (s.score < COSTLY_SKIP and s.meaning not in LITTLE))

    def leaves_much_out(self, reading: Reading) -> bool:
        """Whether other domains and a lenient parse should be tried too."""
        return reading.weighty_skips() > 0

    def _topics(self, context: Context) -> list[tuple[int, Topic]]:
        return [(age, topic) for age, topic in enumerate(context.topics) if topic.domain is self.domain][:MAX_TOPICS]

    def _chart(
        self, sentence: Sentence, gaps: Sequence[Sequence[Gap]], beam: Beam, core: tuple[int, int] | None
    ) -> Chart:
        given = sentence.annotations + sentence.items(sentence.own_spans(self.domain))
        chart = Chart(self.grammar, sentence.model, sentence.words, given, gaps, beam, core)
        if sentence.evidence:
            found = (item for category in self.domain.pieces for item in chart.items(f"${category}"))
            sentence.own_pieces[self.domain] = [item for item in found if self._is_plain(item, sentence)]
        return chart

    def _is_beyond_tags(self, word: str, word_class: str) -> bool:
        is_its_own = any(each in self.grammar.words for each in (word, word.removesuffix("s")))
        return word_class == "name" or not word.isalpha() or (word_class in WEIGHTY and not is_its_own)

    def _is_plain(self, item: Item, sentence: Sentence) -> bool:
        """Whether it skips nothing, and takes no word of the grammar for a name."""
        names = (node.start for node in item.nodes() if node.category == "$Name" and node.start not in sentence.named)
        is_whole = all(node.category is not SKIPPED for node in item.nodes())
        return is_whole and not any(sentence.tokens[at].word in self.grammar.words for at in names)

    def _skips(self, sentence: Sentence, *, is_tree: bool) -> list[Item]:
        """Each word as it is when left out, with what that costs."""
        skips, evidence, score = [], sentence.evidence, sentence.model.score
        for at, word_class in enumerate(sentence.classes(self.domain.filler, self.grammar, is_tree=is_tree)):
            costs = self._costs(sentence, at, word_class)
            if evidence:
                costs = (*evidence.skipping(at, self.shape), *costs)
                word_class = "filler" if evidence.passing[at] > IN_PASSING else word_class
            skips.append(Item(SKIPPED, at, at + 1, word_class, score(costs), costs))
        return skips

    def _costs(self, sentence: Sentence, position: int, word_class: str) -> tuple[Feature, ...]:
        return sentence.weighted(
            self._skip_features(sentence.tokens[position].word, word_class, sentence.lexicon), position
        )

    def _features_of_a_skip(self, word: str, word_class: str, lexicon: Lexicon) -> tuple[str, ...]:
        name = self.domain.name
        features = [f"{self.shape}: {word_class}", f"{name} skip: {word_class}"]
        if word_class != "name":
            features.append(f"{name} skip = {word}")
            features += [f"{name} skip: topic {topic}"] if (topic := lexicon.topic(word)) else []
        return tuple(map(intern, features))


class FormComposer(Composer):
    """Parses a message as phrases in any order, among which remarks are to be expected."""

    domain: Form
    shape = "bag skip"
    skips_anywhere = True

    def parses(self, sentence: Sentence, beam: Beam, skipping: Skipping) -> Iterator[Reading]:
        skips = self._skips(sentence, is_tree=False)
        phrases = self._chart(sentence, sentence.no_gaps, beam, None).items("$Phrase")
        for phrase in phrases if sentence.evidence else ():
            assert sentence.evidence is not None
            phrase.features += (roles := sentence.evidence.taking(phrase_roles(phrase), self.shape))
            phrase.score += sentence.model.score(roles)
        if sentence.evidence:
            bag = PhraseBag(self.domain, sentence, sentence.evidence)
            phrases += list(bag.stretched(phrases))
        picker = Picker(self.domain.bag, sentence.model, sentence.tokens, skips, sentence.context.asked)
        selections = picker.pick(phrases, beam)
        if sentence.evidence:
            selections += bag.with_proposals(self.domain, [*selections[:MAX_SELECTIONS], ([{}], skips)])
        for parts, items in selections:
            if any(parts) and (meaning := self.domain.bag.assemble(parts, sentence.tokens)) is not None:
                skipped = {item.start: item.meaning for item in items if item.category is SKIPPED}
                meaning = self.domain.with_strays(meaning, sentence.tokens, skipped)
                yield Reading(self.domain, meaning, sum(map(by_score, items)), tuple(items))

    def roles(self, reading: Reading, meaning: Any) -> dict[int, str]:
        """Unless it was assembled, each phrase has been scored for its own."""
        return tree_roles(reading, meaning) if reading.has(FLOATING) else {}

    def resolved(self, meaning: Any, context: Context) -> Iterable[tuple[Noted, Topic | None]]:
        """The same slots may begin a new topic, or edit any of the last few, whatever has come between."""
        topics = self._topics(context)
        latest = topics[0][1] if topics else None
        for noted in self.domain.resolve(meaning, context):
            yield noted, latest if self.domain.continues(noted.meaning) else None
        for rank, (age, topic) in enumerate(topics):
            if rank and not self.domain.may_resume(meaning, topic.meaning, topics[0][1].meaning):
                continue
            for whole, features in self.domain.resolve(meaning, context.resuming(topic)) if age else ():
                if self.domain.continues(whole):
                    resumed = f"{self.domain.name} topic: resumed", (OLDER_TOPIC, 3.0 * rank)
                    yield Noted(whole, (*features, *resumed)), topic

    def omissions(self, reading: Reading) -> tuple[Item, ...]:
        return tuple(
            skip
            for skip in reading.skipped()
            if skip.meaning == "name"
            or (skip.meaning in WEIGHTY and skip.score < COSTLY_SKIP / 5)
            or (skip.meaning == "unknown" and UNKNOWN_VALUE in str(skip.features[-1]))
        )

    def leaves_much_out(self, reading: Reading) -> bool:
        """Stray numbers may be another domain's."""
        return sum(skip.meaning == "number" for skip in reading.skipped()) > 1

    def _costs(self, sentence: Sentence, position: int, word_class: str) -> tuple[Feature, ...]:
        word = sentence.tokens[position].word
        features = self._skip_features(word, word_class, sentence.lexicon)
        costs = sentence.weighted(features, position, diluted=word_class not in TELLING)
        if word in self.domain.other_subjects:
            costs += sentence.weighted(("skip: another subject",), position)
        before = sentence.tokens[position - 1].word if position and word_class == "unknown" else ""
        if before in sentence.lexicon.language.function_words:
            costs += sentence.weighted((UNKNOWN_VALUE + before,), position)
        return costs


def _any_tells(skips: Iterable[Item]) -> bool:
    return not TELLING.isdisjoint(map(_by_meaning, skips))


def _gaps(skips: Sequence[Item], *, lenient: bool) -> list[list[Gap]]:
    gaps = list(map(list, no_gaps(len(skips))))
    for skip in reversed(skips):
        if skip.meaning == "filler" or (lenient and skip.meaning not in ("negation", "number")):
            gaps[skip.start] += [
                (position, score + skip.score, (skip, *skipped))
                for position, score, skipped in gaps[skip.end]
                if len(skipped) < MAX_GAP and score + skip.score > -MAX_GAP_COST
            ]
    return gaps


def _core(costs: Sequence[float]) -> tuple[int, int]:
    """The last start and first end that leave out little. `costs` are of skipping all words up to each position."""
    starts = [at for at, cost in enumerate(costs) if cost > -MAX_EDGE_COST]
    return starts[-1], next(at for at, cost in enumerate(costs) if costs[-1] - cost > -MAX_EDGE_COST)
