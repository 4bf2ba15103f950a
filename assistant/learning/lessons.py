"""Draws the lessons from a turn's events: from a choice, from later answers, from a rephrasing or from a refusal."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog import events as e
from assistant.dialog.amendments import ALIKE, likeness
from assistant.dialog.message import Message, Ranking
from assistant.dialog.state import Record, State
from assistant.domain import Form
from assistant.learning.examples import ASKED, NAMESAKE
from assistant.learning.induction import Inducer, IsRight
from assistant.learning.labels import agreeing
from assistant.learning.learner import favour, habit_step, step
from assistant.learning.log import Lesson, Log
from assistant.learning.memory import Findings
from assistant.parser.chosen_terms import choices_made
from assistant.parser.lexicon import DEFINED, INFERRED, Entry
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading
from assistant.parser.search import THOROUGH
from assistant.standalone import Standalone

MAX_PASSED_OVER = 20  # namesakes
WORTH_NOTING = 0.01  # the chance from which a wrong reading is listed as rejected
OTHER_SUBJECT = 0.2  # the weight for "out of scope" from which a word is known to mean something that we cannot do
ONE_CONVERSATION = 1.0  # what it adds to the weight of an inferred entry: half of what that needs
REFUSED = -3.0  # the weight of one that the user has said no to


class Lessons(NamedTuple):
    """Each `_from` method looks at one kind of evidence, and adds what follows from it to the findings."""

    parser: Parser
    log: Log
    conversation: str
    before: State
    after: State
    findings: Findings

    def draw(self, events: Sequence[e.Event]) -> None:
        for event in events:
            if isinstance(event, e.Retracted):
                self._from_refusal(event.message.number)
            elif isinstance(event, e.Refused) and self.after.read:
                self._from_refusal(self.after.read.message.number, is_hopeless=True)
            elif isinstance(event, e.Took) and event.ranking:
                self._from_taking(event, event.ranking)

    def _from_refusal(self, number: int, *, is_hopeless: bool = False) -> None:
        """A message that was acted on is being read again, or said again, so what its reading taught is taken back."""
        record, now = self.before.record_of(number), self.after.read
        if record and record.taken and now:
            self.findings.refused_turn = record.turn
            has_other_names = now.best.reading.bearers() != record.taken.best.reading.bearers()
            if now.message.was_refused and (is_hopeless or not has_other_names):
                self.findings.doubted += [entry for entry in now.message.entries if entry.how != DEFINED]

    def _from_taking(self, took: e.Took, taken: Ranking) -> None:
        message, last = taken.message, next(iter(self.before.records), None)
        record, rephrased = self.after.record_of(message.number), self.before.record_of(message.rephrases)
        opening = self.after.record_of(took.edits.opened_by) if took.edits else None
        if record and message.questions:
            self._from_questions(record, taken, is_confirmed=took.is_confirmed)
        if rephrased:
            self._from_rephrasing(rephrased.first, taken)
        elif opening and opening is not record and took.edits and (took.edits.need or not opening.taken):
            self._from_later_answers(opening, taken)
        elif last and not last.taken and not message.questions:
            self._from_retry(last.first, taken)

    def _from_questions(self, record: Record, taken: Ranking, *, is_confirmed: bool) -> None:
        """The user has answered our questions about this message. A yes teaches no wording that it did not name."""
        message, earlier = taken.message, self.before.record_of(taken.message.number)
        self.findings.lessons += self._namesakes(record.first, taken)
        how = "correction" if message.was_refused or (earlier and earlier.taken) else "choice"
        how = NAMESAKE if message.hints.bearers and not message.agreed else how
        how = "confirmation" if is_confirmed and not message.was_refused else how
        entries = [Entry((message.tokens[at].word,), means, INFERRED) for at, means in message.hints.words]
        self._settle(record.first, taken, taken.best.reading.meaning, how, entries or ([] if is_confirmed else None))

    def _from_later_answers(self, opening: Record, taken: Ranking) -> None:
        """A later message has added to a form, which bears on what its opening meant."""
        first = opening.taken.best.reading.meaning if opening.taken else None
        # If our question about the opening went unanswered, the form may still rest on a guess.
        self._settle(opening.first, taken, first, "later answers", None, is_an_example=bool(opening.taken))

    def _from_rephrasing(self, old: Ranking, taken: Ranking) -> None:
        """The user has said "I mean ...", which may also be a change of mind."""
        entries, reading = self._entries_between(old.message, taken), taken.best.reading
        named = {thing for each in old.readings for thing in each.bearers().values()}
        was_a_rival = any(each.answer == reading.answer for each in old.readings)
        if entries or (was_a_rival and named.issuperset(reading.bearers().values())):
            self._settle(old, taken, reading.meaning, "rephrasing", entries)

    def _from_retry(self, failed: Ranking, taken: Ranking) -> None:
        """A message that came to nothing has been followed by one that works, with no word that they mean the same."""
        is_close = likeness(failed.message.tokens, taken.message.tokens) >= ALIKE
        if is_close and (entries := self._entries_between(failed.message, taken)):
            self._settle(failed, taken, taken.best.reading.meaning, "rephrasing", entries, evidence=0.0)

    def _namesakes(self, first: Ranking, taken: Ranking) -> Iterable[Lesson]:
        """Those that the user picked, or took in place of a refused one."""
        message, at_first = taken.message, first.best.reading.bearers()
        picked = {run for run, things in message.hints.bearers if len(things) == 1}
        for run, thing in taken.best.reading.bearers().items():
            if run in picked or (message.was_refused and at_first.get(run, thing) != thing):
                others = sorted(it.key for it in taken.bearers(run, self.parser)[:MAX_PASSED_OVER] if it != thing)
                body = {"name": thing.label, "key": thing.key, "passed over": others, "text": self._typed(message)}
                yield Lesson("choice", body, favour(body, self.parser.model), self._key(message))

    def _settle(
        self,
        old: Ranking,
        taken: Ranking,
        first: object,
        how: str,
        entries: list[Entry] | None,
        *,
        evidence: float = ONE_CONVERSATION,
        is_an_example: bool = True,
    ) -> None:
        """What follows from knowing a message's meaning: an example, and new entries or else a step for the weights.

        With None for `entries`, they are induced.
        """
        message, final, key = old.message, taken.best.reading, self._key(old.message)
        domain, named = final.domain, {thing for reading in old.readings for thing in reading.bearers().values()}
        assert domain is not None
        settled = domain.written(final.meaning)
        label = domain.label(final.meaning, first, named) if isinstance(domain, Form) else {"meaning": settled}
        is_right = partial(agreeing, label=label, context=message.context)
        inducer = Inducer(self.parser, message.context)
        tokens, taught_since = self.parser.rewrite(message.tokens, message.context)
        entries = inducer.guessed(tokens, is_right, [domain]) if entries is None else entries
        right, change = is_right(old.readings), dict[str, float]()
        has_moved = any(each.change and each.kind not in ("choice", "wording") for each in self.log.lessons_of(key))
        text, lessons, chosen = self._typed(message), [], {}
        if isinstance(domain, Standalone) and taken.message.questions and not entries:
            chosen = choices_made(domain, old.readings, taken.readings, message.context, self.parser.model)
        if chosen:
            lessons.append(Lesson("leaning", {"text": text}, chosen, key))
        if not (entries or taught_since or has_moved or chosen) and how != NAMESAKE and (how in ASKED or not right[0]):
            rivals = old.readings if any(right) else self.parser.read(tokens, message.context, THOROUGH)
            change = step(rivals, is_right(rivals), self.parser.priors, habit_step(self.parser))
        if is_an_example and self._stands_alone(message, entries, is_right):
            wrong = (each for each, is_so in zip(old.readings, right, strict=True) if not is_so)
            rejected = [it.domain.written(it.meaning) for it in wrong if it.domain and it.probability > WORTH_NOTING]
            now = message.context.now.isoformat(timespec="seconds")
            body = {"text": text, "now": now, **label, "settled": settled, "rejected": rejected}
            lessons.append(Lesson("example", body | {"how": how}, change, key))
        elif is_an_example and change:
            lessons.append(Lesson("leaning", {"text": text}, change, key))
        shown = [inducer.shown(entry, message.text, taken.message.text) for entry in entries]
        self._weigh(shown, evidence, lessons, key)

    def _weigh(self, entries: list[Entry], evidence: float, lessons: list[Lesson], key: str) -> None:
        """An entry comes into force with a second conversation or a yes, and the lessons that rest on it with it."""
        findings, waiting = self.findings, False
        for entry in entries:
            known = self.parser.lexicon.taught.entries.get(entry.said)
            if known and known.means == entry.means:
                continue
            counted = [each for each in self.log.lessons("wording") if entry.feature in each.change]
            is_repeat = any(each.request.rpartition("-")[0] == self.conversation for each in counted)
            gain = 0.0 if is_repeat or known or self._is_another_subject(entry) else evidence
            weight, lesson = entry.weight(self.parser.model) + gain, Lesson("wording", entry._asdict(), request=key)
            findings.lessons += [lesson._replace(change={entry.feature: gain})] if gain else []
            if gain and weight >= 0:
                findings.learned.append(entry)
            else:
                waiting = True
                findings.if_yes.append(lesson._replace(change={entry.feature: max(0.0, -weight)}))
                findings.if_no.append(lesson._replace(change={entry.feature: REFUSED - weight}))
        (findings.if_yes if waiting else findings.lessons).extend(lessons)

    def _stands_alone(self, message: Message, entries: list[Entry], is_right: IsRight) -> bool:
        """Whether it would mean the same as the first message of another user, as an example must."""
        context = message.context
        if not (context.topics or context.referents or context.settings.places):
            return True
        settings = replace(context.settings, places={})
        blank = replace(context.afresh(), settings=settings, referents=())
        tokens, _ = self.parser.rewrite(self.parser.rewrite(message.tokens, blank, entries)[0], blank)
        return any(is_right(self.parser.read(tokens, blank)))

    def _entries_between(self, old: Message, taken: Ranking) -> list[Entry]:
        inducer, new = Inducer(self.parser, old.context), taken.message.tokens
        # An answer that rests on a choice is more than either message says.
        meant = self.parser.read(new, old.context)[0] if taken.message.questions else taken.best.reading

        def is_right(readings: Sequence[Reading]) -> list[bool]:
            return [reading.domain is not None and reading.answer == meant.answer for reading in readings]

        # First as typed, so that an entry that was learned wrongly can be put right. A definition stands.
        typed = self.parser.language.tokenize(self._typed(old))
        defined = {entry.said for entry in old.entries if entry.how == DEFINED}
        found = [entry for entry in inducer.rephrased(typed, new, is_right, meant.domain) if entry.said not in defined]
        if old.entries and not any(entry.said not in self.parser.lexicon.taught.entries for entry in found):
            found += inducer.rephrased(old.tokens, new, is_right, meant.domain)
        return found

    def _is_another_subject(self, entry: Entry) -> bool:
        """After "weather", "I mean population" is likelier a change of mind than a lesson."""
        forms = [domain for domain in self.parser.domains if isinstance(domain, Form)]
        return any(
            self.parser.model.weights.get(f"out of scope = {word}", 0.0) > OTHER_SUBJECT
            or any(word in form.other_subjects for form in forms)
            for word in entry.said
        )

    def _key(self, message: Message) -> str:
        return f"{self.conversation}-{message.number}"

    def _typed(self, message: Message) -> str:
        """The user's words, less any "I mean" before them."""
        start = min(token.start for token in message.tokens)
        text = message.text[start if self.parser.language.tokenize(message.text[:start]) else 0 :]
        return text.encode(errors="replace").decode()
