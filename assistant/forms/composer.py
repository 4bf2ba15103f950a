"""Reads a message as a form's request or as an edit of one, by its declared phrases and by its tagger.

Their scores are odds against the best that any other domain, or "out of scope", makes of the message. So a form needs
no training beside the others in order to be ranked with them.
"""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from assistant.domain import Context, Topic
from assistant.english.annotators.times import Hours
from assistant.english.words import words
from assistant.forms.filled import Heard, RuledOut
from assistant.forms.leftovers import doubtful_values, signs_of_an_edit
from assistant.forms.phrases import NOT, REQUEST, UNNAMED_TEXT, Said, category_of, key
from assistant.forms.slots import Slot, is_exact
from assistant.forms.texts import Texts
from assistant.parser.bag import Picker
from assistant.parser.chart import SKIPPED, WORD, Beam, Chart, Item, by_score
from assistant.parser.composers import FormComposer, Skipping
from assistant.parser.floating import LEVEL
from assistant.parser.reading import LITTLE, Reading
from assistant.parser.rules import GUESS, Feature, Noted
from assistant.parser.sentence import Sentence
from assistant.parser.tokens import quote

if TYPE_CHECKING:
    from assistant.forms.tagger import Tagged, Tagging

BEAM = Beam(24, 25.0)
MAX_PARSES = 8
WORTH_TAGGING = -7.0  # the odds of a form
SPAN, BARE_TEXT = "slots: tagger's span", "slots: bare text"
_SIGNS = words("+ - * / = %")


class Selection(NamedTuple):
    heard: Heard
    items: list[Item]


class SlotComposer(FormComposer):
    domain: Any  # a SlotForm
    comes_last = True

    def unusable_words(self, sentence: Sentence) -> int:
        return len(sentence.tokens)  # so that the other domains parse as they would without it

    def parses(self, sentence: Sentence, beam: Beam, skipping: Skipping) -> Iterator[Reading]:
        return iter(())

    def parses_against(self, rival: Reading, sentence: Sentence) -> Iterator[Reading]:
        context, form = sentence.context, self.domain
        if not sentence.tokens or sentence.tokens[-1].end > len(context.text):
            return
        has_topic = form.name in context.previous
        tagging = form.tagger.tag(sentence) if form.tagger else None
        found = list(self._tagged(tagging, sentence, has_topic)) if tagging else []
        if has_topic or (form.asked_by and not self._lacks_its_words(sentence)):
            found += [(each, ()) for each in self._declared(sentence) if has_topic or each.heard.is_request]
        for (heard, items), notes in found:
            for item in doubtful_values(items, form.slots, sentence):
                item.features = tuple(dict.fromkeys((*item.features, GUESS)))
            reading = Reading(form, heard, 0.0, tuple(items))
            if not (heard.is_request or notes):  # an edit by the declared phrases, which is easily found by chance
                notes = (("slots: an edit leaves out", reading.weighty_skips()),)
                if _takes_every_word(rival) and self._is_loose(reading, context.text):
                    notes += ("slots: another domain takes every word",)
            reading.notes = (*notes, (LEVEL, rival.score))
            reading.score = sum(map(by_score, items)) + sentence.model.score(reading.notes)
            yield reading

    def omissions(self, reading: Reading) -> tuple[Item, ...]:
        """The tagger has learned which words say nothing, so those that it leaves out have no features."""
        return tuple(skip for skip in reading.skipped() if skip.features and skip.meaning not in LITTLE)

    def resolved(self, meaning: Any, context: Context) -> Iterable[tuple[Noted, Topic | None]]:
        if meaning.is_request:
            return [(noted, None) for noted in self.domain.resolve(meaning, context)]
        age, topic = self._topics(context)[0]
        standing = "in hand" if not age else "unfinished" if context.unfinished == self.domain.name else "earlier"
        found = self.domain.resolve(meaning, context.resuming(topic))
        return [(noted._replace(features=(*noted.features, f"slots topic: {standing}")), topic) for noted in found]

    def _lacks_its_words(self, sentence: Sentence) -> bool:
        return not any(word.meaning in self.grammar.words for spellings in sentence.words for word in spellings)

    def _is_loose(self, reading: Reading, text: str) -> bool:
        """Whether it leaves words out, or takes as free text what is not written as a title."""
        has_text = any(self.domain.slots[name].type is str and value for name, value, _ in reading.meaning.values)
        return bool(reading.weighty_skips()) or (has_text and not text.istitle())

    def _declared(self, sentence: Sentence) -> list[Selection]:
        form, context, model = self.domain, sentence.context, sentence.model
        classes = sentence.classes(form.filler, self.grammar)
        classes = ["number" if it.word in _SIGNS else each for it, each in zip(sentence.tokens, classes, strict=True)]
        classes[0] = "function" if sentence.tokens[0].word == "no" else classes[0]  # it opens a correction
        skips = []
        for at, (token, word_class) in enumerate(zip(sentence.tokens, classes, strict=True)):
            costs = f"slots skip: {word_class}", f"{form.name} skip = {token.word}"
            skips.append(Item(SKIPPED, at, at + 1, word_class, model.score(costs), costs))
        asked = context.asked if context.unfinished == form.name else None
        given, texts = (
            [item for slot in form.slots.values() for item in self._values(slot, sentence)],
            Texts(sentence, classes),
        )
        for slot in (slot for slot in form.slots.values() if slot.type is str):
            given += self._texts(slot, texts, sentence, is_asked=slot.name == asked)
        chart = Chart(self.grammar, model, sentence.words, given, sentence.no_gaps, Beam(12, 20.0))
        phrases = []
        for phrase in chart.items("$Phrase"):
            ((filled, said), *_), is_bare = phrase.meaning, len(phrase.children) == 1
            more: list[Feature] = [("slots: word of a marker", sum(it.category is WORD for it in phrase.children))]
            if UNNAMED_TEXT in phrase.features:
                more += texts.as_a_change(phrase.children[-1].start, phrase.end)
            if asked and filled == key(form.name, asked) and said.value is not None:
                more.append("slots: asked for")
                more += texts.as_an_answer(phrase.start) if BARE_TEXT in phrase.features else ()
            elif BARE_TEXT in phrase.features:
                continue
            elif is_bare and phrase.children[0].children and _is_a_number(phrase.children[0].children[0], sentence):
                before = sentence.tokens[phrase.start - 1].word if phrase.start else ""
                more += ["slots: bare number", *["slots: bare number after a marker"] * (before in form.markers)]
            phrase.features, phrase.score = (*phrase.features, *more), phrase.score + model.score(more)
            phrases.append(phrase)
        return self._picked(phrases, skips, sentence)

    def _values(self, slot: Slot, sentence: Sentence) -> Iterator[Item]:
        """The annotations that are of the slot's type."""
        for item in sentence.annotations:
            if (value := slot.takes(item)) is not None:
                is_negative = slot.type in (int, float) and _follows_a_minus(item.start, sentence)
                start = item.start - is_negative
                said = Said(-value if is_negative else value, _typed(sentence, start, item.end))
                features = ("slots: no exact time",) * (isinstance(value, Hours) and not is_exact(value))
                score = item.score + sentence.model.score(features)
                yield Item(self._category(slot), start, item.end, said, score, features, (item,))

    def _texts(self, slot: Slot, texts: Texts, sentence: Sentence, *, is_asked: bool) -> Iterator[Item]:
        """Any words, if they were asked for or a word of the form's stands beside them."""
        known = [any(it.meaning in self.grammar.words for it in spellings) for spellings in sentence.words] + [False]
        leads = any(each.startswith("{}") for each in slot.said)
        for start, end in texts.spans():
            if is_asked or known[start - 1] or (leads and known[end]):
                features = texts.features(start, end, is_asked=is_asked)
                said = Said(typed := _typed(sentence, start, end), typed)
                yield Item(self._category(slot), start, end, said, sentence.model.score(features), features)

    def _category(self, slot: Slot) -> str:
        return f"${category_of(list(self.domain.slots).index(slot.name))}"

    def _tagged(
        self, tagging: "Tagging", sentence: Sentence, has_topic: bool
    ) -> Iterator[tuple[Selection, tuple[Feature, ...]]]:
        name = self.domain.name
        request, more = tagging.odds(name)
        # A few words may be a request too, where there is none to add to.
        odds = {True: request, False: more} if has_topic else {True: _log_sum(request, more - 4)}
        least = max(WORTH_TAGGING, tagging.best_odds() + 2 * WORTH_TAGGING)
        if not (odds := {is_request: each for is_request, each in odds.items() if each > least}):
            return
        skips = [Item(SKIPPED, at, at + 1, "filler", 0.0) for at in range(len(sentence.tokens))]
        phrases = [self._phrase(span, sentence) for span in tagging.spans(name) if span.slot in self.domain.slots]
        selections = self._picked(phrases, skips, sentence)
        best = sum(it[1] for item in selections[0].items for it in _features(item) if it[0] == SPAN)
        said = tuple(dict.fromkeys(f"{name} request = {token.word}" for token in sentence.tokens))
        is_under_way = any(topic.domain.name in self.domain.tagger.forms for topic in sentence.context.topics)
        for is_request, amount in odds.items():
            kind = "request" if is_request else "edit"
            notes: tuple[Feature, ...] = f"slots: tagger's {kind}", ("slots: tagger's odds", amount), (SPAN, -best)
            notes += said if is_request else ()
            if is_request and is_under_way:
                notes += (("slots: request that is like an edit", signs_of_an_edit(selections[0].items, sentence)),)
            for heard, items in selections:
                yield Selection(Heard(is_request, heard.values), items), notes

    def _phrase(self, span: "Tagged", sentence: Sentence) -> Item:
        """A slot of another type than text takes the longest value of its type that the span holds."""
        slot, start, end = self.domain.slots[span.slot], span.first.token, span.end
        typed, filled = sentence.context.text[span.first.start : span.last.end], key(self.domain.name, slot.name)
        value: Any = typed if slot.type is str else slot.type is bool or None
        children: tuple[Item, ...] = ()
        if value is None:
            given = self._values(slot, sentence)
            chart = Chart(self.grammar, sentence.model, sentence.words, list(given), sentence.no_gaps, BEAM)
            found = chart.items(self._category(slot))
            inside = [item for item in found if start <= item.start and item.end <= end]
            if longest := max(inside, key=lambda item: (item.end - item.start, item.score), default=None):
                value, children = longest.meaning.value, (longest,)
        elif slot.type is bool:
            value = "negation" not in sentence.classes()[max(0, start - 2) : end]
        features = f"{filled}, tagged", (SPAN, span.score), f"{filled} = {typed.lower()}"
        meaning = ((filled, Said(value, typed)),)
        return Item(f"${slot.name}", start, end, meaning, sentence.model.score(features), features, children)

    def _picked(self, phrases: list[Item], skips: list[Item], sentence: Sentence) -> list[Selection]:
        picker, prefix = (
            Picker(self.domain.bag, sentence.model, sentence.tokens, skips, None),
            key(self.domain.name, ""),
        )
        found: dict[Heard, Selection] = {}
        for (part,), items in picker.pick(phrases, BEAM):
            filled = {name.removeprefix(prefix): said for name, said in part.items()}
            for name in self.domain.slots:
                if name not in filled and (unwanted := filled.get(NOT + name)):
                    filled[name] = Said(RuledOut(unwanted.value), unwanted.words)
            values = tuple(
                (name, filled[name].value, filled[name].words) for name in self.domain.slots if name in filled
            )
            heard = Heard(REQUEST in filled, values)
            found.setdefault(heard, Selection(heard, [_labelled(item, prefix) for item in items]))
        return list(found.values())[:MAX_PARSES]


def _labelled(item: Item, prefix: str) -> Item:
    """A placed phrase under the name of its slot, which is how `/why` shows it."""
    if item.category is SKIPPED:
        return item
    (role,), name = item.children, item.children[0].meaning[0][0].removeprefix(prefix).strip("()")
    features = (*item.features, *role.features, *(phrase := role.children[0]).features)
    children = tuple(
        Item("$Value", it.start, it.end, None, it.score, it.features, it.children) if it.category is not WORD else it
        for it in phrase.children
    )
    return Item(f"${name}", item.start, item.end, phrase.meaning, item.score, features, children)


def _typed(sentence: Sentence, start: int, end: int) -> str:
    return quote(sentence.context.text, sentence.tokens, start, end)


def _features(item: Item) -> list[tuple[str, float]]:
    return [each for each in item.features if not isinstance(each, str)]


def _follows_a_minus(at: int, sentence: Sentence) -> bool:
    """A hyphen is one only if it touches the figure and nothing else, unlike that of "3-4" or "Ann - 4"."""
    if not at:
        return False
    sign, text = sentence.tokens[at - 1], sentence.context.text
    is_attached = sign.end == sentence.tokens[at].start and not text[: sign.start][-1:].strip()
    return sign.word in ("minus", "negative") or (sign.word == "-" and is_attached)


def _is_a_number(value: Item, sentence: Sentence) -> bool:
    """Whether it is a figure alone, which could be a count, an hour or a day of the month."""
    return any((it.category, it.start, it.end) == ("$Number", value.start, value.end) for it in sentence.annotations)


def _takes_every_word(reading: Reading) -> bool:
    """With words of its grammar among them, since any domain makes something of a name alone."""
    has_own_words = any(node.category is WORD for node in reading.nodes() if node.start not in _annotated(reading))
    return reading.domain is not None and not reading.weighty_skips() and has_own_words


def _annotated(reading: Reading) -> set[int]:
    return {at for run in reading.names() for at in range(*run)}


def _log_sum(one: float, other: float) -> float:
    return max(one, other) + math.log1p(math.exp(-abs(one - other)))
