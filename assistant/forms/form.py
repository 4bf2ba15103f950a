"""A form that needs no grammar: it is declared by its slots, and may end in an action."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from datetime import date, time
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from assistant.domain import Annotator, Answer, CannotDo, Context, Domain, Done, Facet, Form, Json, Need, Outcome
from assistant.english.replies import joined
from assistant.english.tokens import bare
from assistant.english.words import FUNCTION_WORDS, listing, sentence, words
from assistant.forms.composer import SlotComposer
from assistant.forms.filled import Filled, Heard, RuledOut
from assistant.forms.phrases import PRIORS, category_of, form_rules, key, merged_times
from assistant.forms.slots import Option, Slot, is_deferred, is_tonight, plainly, spaced
from assistant.parser.bag import Bag
from assistant.parser.model import Model, ModelError
from assistant.parser.rules import GrammarError, Noted, place_of_call
from kb.query.catalog import Kind
from kb.query.data import Data
from kb.query.things import Thing

if TYPE_CHECKING:
    from assistant.forms.tagger import Tagger

PART = "forms"  # of a model file
MAX_READINGS = 8  # of one parse


class SlotForm(Form):
    """docs/forms.md describes the arguments."""

    composer = SlotComposer
    priors = PRIORS
    filler = words("kindly maybe perhaps possible now thx")

    def __init__(
        self,
        name: str,
        asked_by: str,
        slots: Sequence[Slot],
        *,
        action: Callable[..., str | Done] | None = None,
        undo: Callable[[Any], str] | None = None,
        answer: Callable[..., str] | None = None,
        samples: Sequence[str] = (),
        database: Data | None = None,
    ) -> None:
        place = place_of_call()
        self.name, self.asked_by, self.database = name, asked_by, database
        self.slots = {slot.name: slot for slot in slots if isinstance(slot, Slot)}
        self._action, self._undo, self._answer = action, undo, answer
        if mistake := self._mistake(slots):
            raise GrammarError(f"{place}: the form {name} {mistake}.")
        self.acts, self.reverses = action is not None, undo is not None
        self.offers = plainly(asked_by) or spaced(name)
        self.samples = samples or [self.offers] * bool(asked_by)
        self.rules = list(form_rules(name, asked_by, slots, place))
        mergers = {key(name, slot.name): merged_times for slot in slots if slot.type is time}
        self.bag = Bag(lambda parts, tokens: None, mergers)  # its composer assembles the meaning
        self.markers = {
            word for slot in slots for it in slot.said for word in plainly(it).partition("{}")[0].split()[-1:]
        }
        self.choices = words(" ".join(it.replace("|", " ").lower() for slot in slots for it in slot.choices))
        self.key_words = [word for word in self.offers.split() if word not in FUNCTION_WORDS and asked_by]
        self.annotators = [Annotator(tuple(map(category_of, range(len(slots)))), lambda tokens, context: ())]
        self.tagger: Tagger | None = None

    def _mistake(self, slots: Sequence[Slot]) -> str:
        if len(self.slots) < len(slots):
            return "needs a list of Slot, each with a name of its own"
        if not isinstance(self.asked_by, str):
            return "needs its wordings in one text, with | between them"
        if self.asked_by and not plainly(self.asked_by):
            return "needs a wording that asks for it, with some words that are not optional"
        if self._action and self._answer:
            return "has an `action` and an `answer`, and may have only one"
        if self._undo and not self._action:
            return "has an `undo` but no `action`"
        if not self.database and any(isinstance(slot.type, Kind) for slot in slots):
            return "has a slot for a kind of thing, and so needs its `database`"
        calls = {"action": (self._action, (), self.slots), "answer": (self._answer, (), self.slots)}
        for role, (function, given, named) in (calls | {"undo": (self._undo, (None,), {})}).items():
            if is_deferred(function):
                return f"needs a plain function as its `{role}`, not an async one or a generator"
            try:
                if function is not None:
                    inspect.signature(function).bind(*given, **named)
            except TypeError as error:
                return f"calls its `{role}` with {listing(named or ['the receipt' if given else 'nothing'])}: {error}"
        return ""

    def resolve(self, meaning: Heard, context: Context) -> Iterable[Noted]:
        before = Filled(self.name) if meaning.is_request else context.previous[self.name]
        values = list(self._changes(meaning, before, context))
        if not meaning.is_request and not values:
            return
        tonight = any(is_tonight(value) for _, value, _ in values)
        tonight |= any(self.slots[slot].type is date and "night" in said.lower() for slot, said in before.said)
        options = [self._options(*each, context, tonight) for each in values]
        for chosen in islice(product(*options), MAX_READINGS):
            filled = replace(before, changed=(), continues=not meaning.is_request)
            for (name, _, said), option in zip(values, chosen, strict=True):
                filled = self._with(filled, name, option, said)
            yield Noted(filled, ())

    def _changes(self, heard: Heard, before: Filled, context: Context) -> Iterator[tuple[str, Any, str]]:
        """To rule a value out empties a slot that has it, and otherwise says nothing."""
        for name, value, said in heard.values:
            if not isinstance(value, RuledOut):
                yield name, value, said
            elif any((name, it.value) in before.slots for it in self.slots[name].options(value.value, context)):
                yield name, None, ""

    def _options(self, name: str, value: Any, said: str, context: Context, tonight: bool) -> list[Option]:
        if value is None:
            return [Option(None, f"I can't take “{said}” as the {self.slots[name].noun}." if said else "")]
        return self.slots[name].options(value, context, is_tonight=tonight)

    def _with(self, filled: Filled, name: str, option: Option, said: str = "") -> Filled:
        def changed(pairs: tuple[tuple[str, Any], ...], value: Any) -> tuple[tuple[str, Any], ...]:
            new = dict(pairs) | {name: value}
            return tuple((slot, new[slot]) for slot in self.slots if new.get(slot) is not None)

        value = None if option.fault else option.value
        return replace(
            filled,
            slots=changed(filled.slots, value),
            faults=changed(filled.faults, option.fault or None),
            said=changed(filled.said, None if value is None else said),
            changed=(*filled.changed, name),
        )

    def need(self, meaning: Filled, context: Context) -> Need | None:
        values, faults = dict(meaning.slots), dict(meaning.faults)
        for slot in (slot for slot in self.slots.values() if slot.name in faults):
            return self._need(slot, faults[slot.name] * (slot.name in meaning.changed))
        return next((self._need(slot) for slot in self.slots.values() if slot.needed and slot.name not in values), None)

    def _need(self, slot: Slot, fault: str = "") -> Need:
        choices = [choice.partition("|")[0] for choice in slot.choices]
        listed = (
            f"({listing(choices, 'or')})" if 1 < len(choices) < 8 and choices[0] not in slot.question.lower() else ""
        )
        why = f"I need that in order to {self.offers}." if slot.needed else 'You can say "skip".'
        return Need(slot.name, joined(fault, slot.question, listed), why, is_yes_or_no=slot.type is bool)

    def without(self, meaning: Filled, slot: str, *, for_good: bool) -> Filled:
        fault = "I can't go on without that." if for_good and self.slots[slot].needed else ""
        return self._with(replace(meaning, changed=()), slot, Option(None, fault))

    def answered(self, meaning: Filled, slot: str, is_yes: bool, context: Context) -> Filled:
        return self._with(replace(meaning, changed=()), slot, self.slots[slot].options(is_yes, context)[0])

    def continues(self, meaning: Filled) -> bool:
        return meaning.continues

    def paraphrase(self, meaning: Filled, context: Context) -> str:
        if not self.asked_by:  # nothing says how its slots read in a sentence
            said = [
                f"{self.slots[name].noun} {self.slots[name].shown(value, context)}" for name, value in meaning.slots
            ]
            return f"{self.offers}, with {listing(said)}" if said else self.offers
        return joined(self.offers, *(self.slots[name].phrase(value, context) for name, value in meaning.slots))

    def echo(self, meaning: Filled, context: Context) -> str:
        new = [self.slots[name].phrase(value, context) for name, value in meaning.slots if name in meaning.changed]
        return sentence(" ".join(new)) if new else ""

    def status(self, meaning: Filled, context: Context) -> str:
        return self.paraphrase(meaning, context)

    def facets(self, meaning: Filled, context: Context) -> Mapping[str, Facet]:
        return {
            name: Facet(f"Which {self.slots[name].noun}?", self.slots[name].shown(value, context), name, _order(value))
            for name, value in meaning.slots
            if self.slots[name].type in (date, time) and name in meaning.changed
        }

    def fields(self, meaning: Filled, context: Context) -> Json:
        return {"form": {"name": self.name, "slots": {name: self.slots[name].json(it) for name, it in meaning.slots}}}

    def slot_of(self, meaning: Filled, thing: Thing) -> str | None:
        return next((name for name, value in meaning.slots if value == thing), None)

    def answer(self, meaning: Filled, outcome: Outcome, context: Context) -> Answer:
        """An action is not run here, so this is reached for one only where no question may be asked."""
        if self._answer and not self.need(meaning, context):
            try:
                return Answer(self._answer(**self._arguments(meaning)))
            except CannotDo as refusal:
                return Answer(str(refusal), act="decline")
        left = "Nothing has been done, since that takes a yes." * self.acts
        return Answer(joined(sentence(self.paraphrase(meaning, context)), *dict(meaning.faults).values(), left))

    def act(self, meaning: Filled, context: Context) -> Done:
        assert self._action is not None
        done = self._action(**self._arguments(meaning))
        if inspect.isawaitable(done):  # from a wrapper round an async function, which the declaration could not see
            raise TypeError("the action gave something to await, and must finish before it returns")
        text, receipt = done if isinstance(done, Done) else (str(done or ""), None)
        return Done(text, self.fields(meaning, context)["form"]["slots"] if receipt is None else receipt)

    def reverse(self, done: Done, context: Context) -> str:
        assert self._undo is not None
        return str(self._undo(done.receipt) or "")

    def _arguments(self, meaning: Filled) -> dict[str, Any]:
        return dict.fromkeys(self.slots) | {name: self.slots[name].argument(value) for name, value in meaning.slots}

    def agrees(self, meaning: Filled, label: Json) -> bool:
        said, wanted = (
            {name: bare(text) for name, text in dict(it).items()} for it in (meaning.said, label.get("slots", {}))
        )
        return label.get("form") == self.name and said == wanted

    def label(self, meaning: Filled, first: Any, named: Collection[Thing]) -> Json:
        """Later answers fill other slots, and say nothing of what the first message held."""
        own = first if isinstance(first, Filled) and first.form == self.name else meaning
        return {"form": self.name, "slots": dict(own.said)}


def with_learned_forms(domains: Sequence[Domain], model: Model, encoder: Path | None) -> Iterator[Domain]:
    """The domains, with the model's tagger given to the forms that it knows. One that none declares has text slots."""
    if PART not in model.parts:
        yield from domains
        return
    from assistant.forms.tagger import Tagger

    tagger = Tagger(model.parts[PART], encoder)
    learned, declared = tagger.learned, {domain.name: domain for domain in domains}
    yield from (domain for domain in domains if domain.name not in learned.forms)
    for name, slots in learned.forms.items():
        plain = SlotForm(name, "", [Slot(slot, needed=False) for slot in slots], samples=[learned.samples[name]])
        if not isinstance(form := copy(declared.get(name, plain)), SlotForm):
            raise ModelError(f"The weights file has a form {name}, which is also the name of another kind of domain.")
        form.tagger = tagger
        yield form


def _order(value: date | str) -> float:
    return value.toordinal() if isinstance(value, date) else int(value.replace(":", ""))
