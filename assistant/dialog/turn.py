"""One turn: from a state and a message to the next state, which holds the reply."""

from dataclasses import dataclass, replace
from typing import Any

from assistant.dialog import choices, phrasing
from assistant.dialog.commands import Command, command_in
from assistant.dialog.hearing import Hearing
from assistant.dialog.moves import Choose, Confirm, Decline, Move, Take, after_choosing, decide
from assistant.dialog.reply import Question, Reply
from assistant.dialog.state import Asking, State
from assistant.domain import Context, Domain, Outcome
from assistant.english.tokens import Token
from assistant.parser.parser import Parser
from kb.terms import notation

MAX_LEADING_WORDS = 5  # of an answer to a choice that goes on to say more


@dataclass(frozen=True)
class Turn:
    parser: Parser
    context: Context  # the knowledge base and the clock; the rest comes from the state
    never_ask: bool = False

    def take(self, state: State, text: str, tokens: list[Token]) -> State:
        if (command := command_in(tokens)) is not None:
            return self._obey(state, command, bool(tokens))
        if state.doubt and (settled := self._settle(state, text, tokens)):
            return settled
        return self._hear(state, Hearing(text, tokens, self.context_of(state)))

    def context_of(self, state: State) -> Context:
        """While a reading is in doubt it stands as the latest meaning, so that the user can correct it."""
        previous, topic = state.previous, state.topic
        unfinished, asked = (state.asking.domain.name, state.asking.need.slot) if state.asking else (None, None)
        if state.doubt and (domain := (reading := state.doubt.best.reading).domain):
            meaning, topic = reading.meaning, domain.name
            if isinstance(state.doubt, Choose) and state.doubt.slot:
                meaning = domain.without(meaning, state.doubt.slot, for_good=False)
                unfinished, asked = topic, state.doubt.slot
            previous = {**previous, topic: meaning}
        return replace(
            self.context,
            settings=state.settings,
            previous=previous,
            topic=topic,
            unfinished=unfinished,
            asked=asked,
            focus=state.focus,
        )

    def act_on(self, state: State, move: Move) -> State:
        """Take the move's best reading: ask for what it lacks, or answer it."""
        reading = move.best.reading
        assert reading.domain is not None
        # A doubt about a slot outlasts a question on another subject. Any other is dropped: the user has moved on.
        doubt = state.doubt if isinstance(state.doubt, Choose) and state.doubt.slot else None
        state = replace(
            state, taken=move, doubt=doubt if doubt and doubt.best.reading.domain is not reading.domain else None
        )
        note = phrasing.note_on_omissions(move, reading) if isinstance(move, Take) else ""
        return self._carry_out(state, reading.domain, reading.meaning, reading.outcome, move.best.probability, note)

    def _hear(self, state: State, hearing: Hearing) -> State:
        move = decide(hearing, self.parser, never_ask=self.never_ask)
        state = replace(state, heard=move)
        if isinstance(move, Choose | Confirm):
            text, question = phrasing.question_about(move)
            reading = move.best.reading
            reply = Reply("clarify", text, question=question)
            if reading.domain:
                reply = self._about(reply, reading.domain, reading.meaning, move.best.probability, hearing.context)
            return replace(state, doubt=move, times_asked=1, reply=reply)
        if isinstance(move, Decline):
            text = phrasing.decline(move, self.parser.lexicon)
            state = replace(state, doubt=None) if hearing.questions else state
            if not state.doubt and not state.asking:
                text = f"{text} {phrasing.offers(list(self.parser.grammars))}"
            return self._resume(
                replace(state, reply=Reply("decline", text, confidence=move.best.probability)), always=True
            )
        return self.act_on(state, move)

    def _carry_out(
        self, state: State, domain: Domain, meaning: Any, outcome: Outcome, confidence: float, note: str = ""
    ) -> State:
        waiting = state.asking if state.asking and state.asking.domain is not domain else None
        asked_before = state.asking and state.asking.need.slot
        state = replace(
            state,
            settings=domain.settings(meaning, state.settings),
            previous={**state.previous, domain.name: meaning},
            topic=domain.name,
            asking=waiting,
        )
        context = self.context_of(state)
        if not self.never_ask and (need := domain.need(meaning, context)):
            times = state.times_asked + 1 if asked_before == need.slot else 1
            question = Question("ask", slot=need.slot)
            parts = domain.echo(meaning, context), note, need.question, phrasing.way_out(question) * (times > 2)
            reply = self._about(
                Reply("clarify", _joined(*parts), question=question), domain, meaning, confidence, context
            )
            focus = domain.mentions(meaning) or state.focus
            return replace(state, asking=Asking(domain, need), doubt=None, times_asked=times, reply=reply, focus=focus)
        answer = domain.answer(meaning, outcome, context)
        values = (answer.values or []) if answer.act == "answer" else None
        reply = Reply(answer.act, _joined(answer.text, note), values=values, fields=answer.fields)
        reply = replace(reply, headline=answer.headline, table=answer.table, footnote=_joined(answer.footnote, note))
        focus = tuple(dict.fromkeys((*answer.focus, *domain.mentions(meaning)))) or state.focus
        reply = self._about(reply, domain, meaning, confidence, context)
        return self._resume(replace(state, answer=answer, focus=focus, reply=reply))

    def _about(self, reply: Reply, domain: Domain, meaning: Any, confidence: float, context: Context) -> Reply:
        return replace(
            reply,
            domain=domain.name,
            meaning=notation(meaning),
            paraphrase=domain.paraphrase(meaning, context),
            confidence=confidence,
            fields=domain.fields(meaning, context) | reply.fields,
        )

    def _resume(self, state: State, *, always: bool = False) -> State:
        """Bring back the open question after something else: once, or with a way out after what was not understood."""
        if state.reply is None or not (state.doubt or state.asking) or (state.times_asked > 1 and not always):
            return state
        text, question = self._open_question(state)
        text = _joined(text, phrasing.way_out(question) * (state.times_asked > 1))
        reply = replace(
            state.reply,
            text=_joined(state.reply.text, text),
            footnote=_joined(state.reply.footnote, text),
            fields=state.reply.fields | {"pending": question.to_json()},
        )
        return replace(state, times_asked=state.times_asked + 1, reply=reply)

    def _open_question(self, state: State) -> tuple[str, Question]:
        if state.doubt:
            return phrasing.question_about(state.doubt)
        assert state.asking is not None
        return state.asking.need.question, Question("ask", slot=state.asking.need.slot)

    def _settle(self, state: State, text: str, tokens: list[Token]) -> State | None:
        """Take the message as an answer to the open doubt, perhaps with more after it."""
        if found := self._answered(state, tokens):
            return found
        for length in range(min(MAX_LEADING_WORDS, len(tokens) - 1), 0, -1):
            goes_on = tokens[length].pause or tokens[length].word in ("and", "on", "but")
            if goes_on and (first := self._answered(state, tokens[:length])):
                second = self.take(first, text, tokens[length:])
                if second.reply and second.reply.act != "decline":
                    return second
        return None

    def _answered(self, state: State, tokens: list[Token]) -> State | None:
        if isinstance(state.doubt, Confirm):
            return self._obey(state, Command.YES) if command_in(tokens) is Command.YES else None
        assert state.doubt is not None
        hearing = choices.chosen(state.doubt, tokens, self.parser)
        return hearing and self._hear(replace(state, doubt=None), hearing)

    def _obey(self, state: State, command: Command, has_words: bool = True) -> State:
        doubt = state.doubt

        def says(text: str, base: State = state) -> State:
            return replace(base, reply=Reply("acknowledge", text))

        match command:
            case Command.YES | Command.THANKS if isinstance(doubt, Confirm) and has_words:
                confirmed = replace(doubt, hearing=replace(doubt.hearing, questions=doubt.hearing.questions + 1))
                return self.act_on(replace(state, doubt=None), confirmed)
            case Command.NO | Command.NONE | Command.WRONG if isinstance(doubt, Choose):
                return self._hear(replace(state, doubt=None), choices.refused(doubt, self.parser))
            case Command.NO | Command.NONE | Command.WRONG if move := doubt or state.taken:
                if command is not Command.WRONG and state.asking and not doubt:
                    return self._ask_again(state)
                hearing = move.hearing.refusing(move.best.reading)
                hearing = replace(hearing, questions=hearing.questions + 1 if doubt else 1)
                return self._hear(state if doubt else self._before(state, move), hearing)
            case Command.ALL if isinstance(doubt, Choose) and not doubt.slot:
                return self._answer_all(state, doubt)
            case Command.SKIP if (
                doubt and isinstance(doubt, Choose) and doubt.slot and (domain := doubt.best.reading.domain)
            ):
                meaning = domain.without(doubt.best.reading.meaning, doubt.slot, for_good=False)
                return self._go_without(replace(state, doubt=None), domain, meaning, doubt.slot)
            case Command.SKIP if state.asking and not doubt:
                domain, need = state.asking
                return self._go_without(state, domain, state.previous[domain.name], need.slot)
            case Command.SKIP if doubt:
                return self._resume(says("Left open.", base=replace(state, doubt=None)))
            case Command.CANCEL:
                return says(
                    "Cancelled." if doubt or state.asking else "Nothing is open.",
                    base=State(state.settings, focus=state.focus),
                )
            case Command.START_OVER:
                return says("Starting over.", base=State(state.settings))
            case Command.REPEAT if state.reply and has_words:
                return state
            case Command.WHY if doubt or state.asking:
                why = (
                    state.asking.need.why
                    if state.asking and not doubt
                    else "I can read that in more than one way, and would rather ask than guess."
                )
                return self._ask_again(state, why)
            case Command.WHY if state.reply and state.reply.paraphrase:
                return says(f"I read that as {state.reply.paraphrase}.")
            case Command.DISPUTE if state.answer:
                return self._resume(says(phrasing.sources(list(state.answer.sources()))))
            case Command.HELP:
                return self._resume(says(phrasing.help_text(list(self.parser.grammars))))
            case Command.GREETING:
                return self._resume(says(f"Hello. {phrasing.offers(list(self.parser.grammars))}"))
            case Command.GOODBYE:
                return says("Goodbye.")
            case Command.THANKS if has_words and not (doubt or state.asking):
                return says("Glad to help.")
        if doubt or state.asking:
            return self._ask_again(state)
        return says("There is no open question. " * has_words + phrasing.offers(list(self.parser.grammars)))

    def _before(self, state: State, move: Move) -> State:
        """The state with a misread message taken back."""
        context = move.hearing.context
        return replace(
            state, previous=context.previous, topic=context.topic, focus=context.focus, asking=None, taken=None
        )

    def _ask_again(self, state: State, preface: str = "") -> State:
        text, question = self._open_question(state)
        reply = Reply("clarify", _joined(preface, text, phrasing.way_out(question) * (not preface)), question=question)
        if state.asking and not state.doubt:
            domain = state.asking.domain
            reply = self._about(reply, domain, state.previous[domain.name], 1.0, self.context_of(state))
        return replace(state, reply=reply, times_asked=state.times_asked + (not preface))

    def _go_without(self, state: State, domain: Domain, meaning: Any, slot: str) -> State:
        meaning = domain.without(meaning, slot, for_good=True)
        return self._carry_out(state, domain, meaning, domain.outcome(meaning, self.context_of(state)), 1.0)

    def _answer_all(self, state: State, choice: Choose) -> State:
        settled = replace(state, doubt=None, asking=None)
        states = [
            replace(self, never_ask=True)._hear(settled, after_choosing(choice, option)) for option in choice.options
        ]
        replies = [each.reply for each in states if each.reply]
        values = [value for reply in replies for value in reply.values or ()]
        reply = Reply("answer", _joined(*(reply.text for reply in replies)), replies[0].domain, values=values)
        reply = replace(reply, paraphrase="; ".join(filter(None, (each.paraphrase for each in replies))))
        return self._resume(replace(states[0], asking=state.asking, reply=reply))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
