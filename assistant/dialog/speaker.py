"""Acts on a message once it is read: asks, answers or declines, and keeps track of what is open."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from assistant.dialog import phrasing
from assistant.dialog.hearing import Hearing
from assistant.dialog.moves import Choose, Confirm, Decline, Move, Take, after_choosing, decide
from assistant.dialog.phrasing import joined
from assistant.dialog.reply import Question, Reply
from assistant.dialog.state import Asking, State
from assistant.domain import Context, Domain, Outcome
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading
from kb.query.terms import notation

MAX_RECENT = 5


class Speaker(Struct, frozen=True):
    parser: Parser
    context: Context  # the knowledge base and the clock; the rest comes from the state
    never_ask: bool = False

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

    def hear(self, state: State, hearing: Hearing) -> State:
        move = decide(hearing, self.parser, never_ask=self.never_ask)
        recent = state.recent if hearing.questions else (move, *state.recent[: MAX_RECENT - 1])
        state = replace(state, heard=move, recent=recent)
        if isinstance(move, Choose | Confirm):
            return self.ask_again(replace(state, doubt=move, times_asked=0))
        if not isinstance(move, Decline):
            return self.act_on(state, move)
        state = replace(state, doubt=None) if hearing.questions else state
        offers = "" if state.is_waiting else phrasing.offers(list(self.parser.grammars))
        text = joined(phrasing.decline(move, self.parser), offers)
        return self.resume(replace(state, reply=Reply("decline", text, confidence=move.best.probability)), always=True)

    def act_on(self, state: State, move: Move) -> State:
        """Take the move's best reading: ask for what it lacks, or answer it."""
        reading = move.best.reading
        assert reading.domain is not None
        state = replace(state, taken=move, doubt=state.doubt if _outlasts(state, reading) else None)
        note = phrasing.liberties(move, reading) if isinstance(move, Take) else ""
        return self._carry_out(state, reading.domain, reading.meaning, reading.outcome, move.best.probability, note)

    def taking_back(self, state: State, move: Move) -> State:
        """The state as it was before that message."""
        context = move.hearing.context
        domain = next((domain for domain in self.parser.grammars if domain.name == context.unfinished), None)
        need = domain and domain.need(context.previous[domain.name], context)
        asking = Asking(domain, need) if domain and need else None
        return replace(
            state,
            previous=context.previous,
            topic=context.topic,
            focus=context.focus,
            asking=asking,
            doubt=None,
            times_asked=0,
        )

    def go_without(self, state: State, domain: Domain, meaning: Any, slot: str) -> State:
        meaning = domain.without(meaning, slot, for_good=True)
        return self._carry_out(state, domain, meaning, domain.outcome(meaning, self.context_of(state)), 1.0)

    def answer_all(self, state: State, choice: Choose) -> State:
        settled, certain = replace(state, doubt=None, asking=None), replace(self, never_ask=True)
        states = [certain.hear(settled, after_choosing(choice, option)) for option in choice.options]
        replies = [each.reply for each in states if each.reply]
        reply = Reply(
            "answer" if any(reply.act == "answer" for reply in replies) else "decline",
            joined(*(reply.text for reply in replies)),
            replies[0].domain,
            paraphrase="; ".join(filter(None, (reply.paraphrase for reply in replies))),
            values=[value for reply in replies for value in reply.values or ()],
        )
        return self.resume(replace(states[0], asking=state.asking, taken=state.taken, reply=reply))

    def say(self, state: State, text: str) -> State:
        return self.resume(replace(state, reply=Reply("acknowledge", text)))

    def ask_again(self, state: State, preface: str = "") -> State:
        """Put the open question. From the third time running it comes with a way out."""
        text, question = _open_question(state)
        reply = Reply(
            "clarify", joined(preface, text, phrasing.way_out(question) * (state.times_asked > 1)), question=question
        )
        if state.doubt and (domain := (best := state.doubt.best).reading.domain):
            reply = _about(reply, domain, best.reading.meaning, best.probability, state.doubt.hearing.context)
        elif state.asking and not state.doubt:
            domain = state.asking.domain
            reply = _about(reply, domain, state.previous[domain.name], state.confidence, self.context_of(state))
        return replace(state, reply=reply, times_asked=state.times_asked + 1)

    def resume(self, state: State, *, always: bool = False) -> State:
        """Bring back the open question after something else: once, or with a way out after what was not understood."""
        if state.reply is None or not state.is_waiting or (state.times_asked > 1 and not always):
            return state
        text, question = _open_question(state)
        reply = state.reply.followed_by(joined(text, phrasing.way_out(question) * (state.times_asked > 1)))
        reply = replace(reply, fields=reply.fields | {"pending": question.to_json()})
        return replace(state, times_asked=state.times_asked + 1, reply=reply)

    def _carry_out(
        self, state: State, domain: Domain, meaning: Any, outcome: Outcome, confidence: float, note: str = ""
    ) -> State:
        asked_before = state.asking and state.asking.need.slot
        state = replace(
            state,
            settings=domain.settings(meaning, state.settings),
            previous={**state.previous, domain.name: meaning},
            topic=domain.name,
            confidence=confidence,
            asking=state.asking if state.asking and state.asking.domain is not domain else None,
        )
        context = self.context_of(state)
        if not self.never_ask and (need := domain.need(meaning, context)):
            times, focus = state.times_asked * (asked_before == need.slot), domain.mentions(meaning) or state.focus
            state = replace(state, asking=Asking(domain, need), doubt=None, times_asked=times, focus=focus)
            return self.ask_again(state, joined(note, domain.echo(meaning, context)))
        answer = domain.answer(meaning, outcome, context)
        reply = Reply(
            answer.act,
            joined(note, answer.text),
            values=(answer.values or []) if answer.act == "answer" else None,
            fields=answer.fields,
            headline=answer.headline and joined(note, answer.headline),
            table=answer.table,
            footnote=answer.footnote,
            exports=answer.exports,
            export_now=answer.export_now,
        ).followed_by(joined(*(caveat for caveat in answer.caveats if caveat not in state.caveats)))
        state = replace(state, caveats=state.caveats.union(answer.caveats))
        focus = tuple(dict.fromkeys((*answer.focus, *domain.mentions(meaning), *state.focus[:1])))
        reply = _about(reply, domain, meaning, confidence, context)
        return self.resume(replace(state, answer=answer, focus=focus, reply=reply))


def _outlasts(state: State, reading: Reading) -> bool:
    """Whether an open doubt is still worth raising after this: it is if this was a digression, and the first one."""
    doubted = state.doubt and state.doubt.best.reading
    if not doubted or not doubted.domain or not isinstance(state.doubt, Choose) or isinstance(state.doubt.facet, int):
        return False
    if doubted.domain.bag:
        return doubted.domain is not reading.domain
    same_names = {thing.name for thing in doubted.bearers().values()} & {t.name for t in reading.bearers().values()}
    is_fragment = all(item.meaning != reading.meaning for item in reading.items) and reading.domain is doubted.domain
    return state.times_asked < 2 and not same_names and not is_fragment


def _open_question(state: State) -> tuple[str, Question]:
    if state.doubt:
        return phrasing.question_about(state.doubt)
    assert state.asking is not None
    return state.asking.need.question, Question("ask", slot=state.asking.need.slot)


def _about(reply: Reply, domain: Domain, meaning: Any, confidence: float, context: Context) -> Reply:
    return replace(
        reply,
        domain=domain.reported_as or domain.name,
        meaning=notation(meaning),
        paraphrase=domain.paraphrase(meaning, context),
        confidence=confidence,
        fields=domain.fields(meaning, context) | reply.fields,
    )
