"""Puts a turn's events into one reply."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from assistant.dialog import events as e
from assistant.dialog.declining import decline
from assistant.dialog.doubts import Confirm
from assistant.dialog.reply import Question, Reply
from assistant.dialog.state import MAX_REMINDERS, State
from assistant.domain import SUMMARY, Context, Domain, Form
from assistant.english import replies
from assistant.english.replies import joined
from assistant.parser.parser import Parser


def respond(events: Sequence[e.Event], before: State, after: State, context: Context, parser: Parser) -> Reply:
    """`context` is that of the next message."""
    edited = [event.edits for event in events if isinstance(event, e.Took) and event.edits]
    if parser.standalone:  # what follows an answer in one message is a follow-up to it
        edited += [event.topic for event in events[:-1] if isinstance(event, e.Took) and _goes_on(event, events)]
    parts: list[Reply] = []
    for event in events:
        if isinstance(event, e.Took) and not any(event.topic is topic for topic in edited):
            parts.append(_taken(event, before, context))
        elif isinstance(event, e.Acted):
            parts.append(_acted(event, context))
        elif isinstance(event, e.Declined):
            parts.append(decline(event.ranking, after, parser, is_refused=e.Refused() in events))
        elif isinstance(event, e.Described):
            told = event.answer
            parts.append(Reply(told.act, told.text, headline=told.headline, table=told.table, footnote=told.footnote))
        elif isinstance(event, e.Said):
            parts.append(Reply(event.act, event.text))
        elif isinstance(event, e.Doubted):
            parts.append(Reply("clarify", ""))
    offer = next((event for event in events if isinstance(event, e.Offered)), None)
    if offer and not parts:
        return Reply("clarify", offer.question, question=Question("confirm"))
    # A later act of the same message may have taken the place of one that asked for more.
    reply = _merged([part for part in parts if after.is_waiting or part.act != "clarify"])
    if reply.act == "acknowledge" and not reply.domain:
        reply = _about_topic(reply, context)
    if reply.act == "clarify":
        reply = _asking(reply.text, after, context)
    elif (
        after.is_waiting
        and (after.times_asked < MAX_REMINDERS or reply.act == "decline")
        and all(event.reminds for event in events if isinstance(event, e.Said))
    ):
        pending = _asking("", after, context)
        assert pending.question is not None
        reply = replace(reply.followed_by(pending.text), fields=reply.fields | {"pending": pending.question.to_json()})
    return reply.followed_by(offer.question) if offer else reply


def undone(state: State, effect: str, context: Context) -> Reply:
    """With the question that is now open again. `effect` is what a form's reversal said, if one ran."""
    told = joined(replies.UNDONE, effect or replies.DONE_STANDS * any(topic.done for topic in state.topics))
    if state.summed_up:
        reply = _asking(told, replace(state, times_asked=0), context)
    elif state.reply and state.reply.act == "clarify":
        reply = state.reply.preceded_by(told)
    else:
        reply = _about_topic(Reply("acknowledge", told), context)
    return replace(reply, effect=effect, fields=reply.fields | {"action": "reversed"}) if effect else reply


def _about_topic(reply: Reply, context: Context) -> Reply:
    """With the fields of the form in hand, for a turn that concerns it without giving a reading of it."""
    if context.topics and isinstance(form := context.topics[0].domain, Form):
        return replace(reply, fields=form.fields(context.topics[0].meaning, context) | reply.fields)
    return reply


def _goes_on(took: e.Took, events: Sequence[e.Event]) -> bool:
    return took is not next(event for event in reversed(events) if isinstance(event, e.Took | e.Doubted))


def _merged(parts: list[Reply]) -> Reply:
    """An open question comes last. Otherwise the weightiest part gives the reply its act and its fields."""
    if len(parts) < 2:
        return parts[0] if parts else Reply("acknowledge", "")
    text, answers = joined(*(part.text for part in parts)), [part for part in parts if part.act == "answer"]
    if any(part.act == "clarify" for part in parts):
        return Reply("clarify", text)
    if len(answers) < 2:
        main = next(iter(answers), parts[0])
        return main.followed_by(joined(*(part.text for part in parts if part is not main)))
    paraphrase = "; ".join(filter(None, (part.paraphrase for part in answers)))
    values = [value for part in answers for value in part.values or ()]
    return Reply("answer", text, answers[0].domain, paraphrase=paraphrase, values=values)


def _taken(took: e.Took, before: State, context: Context) -> Reply:
    topic, answer, note, resting = took.topic, took.answer, "", ""
    if took.ranking:
        message = took.ranking.message
        reading, asked = took.ranking.best.reading, topic.need.question.lower() if topic.need else ""
        is_asked = all(message.tokens[skip.start].word in asked for skip in reading.omissions) and not reading.respelt()
        if not (took.is_confirmed or is_asked):
            note = replies.respelt_or_skipped(message.text, message.tokens, reading)
        resting = replies.resting_on(message.entries)
    if answer is None:
        assert isinstance(topic.domain, Form)
        is_summed_up = topic.need and topic.need.slot == SUMMARY
        return Reply(
            "clarify", joined(note, "" if is_summed_up else topic.domain.echo(topic.meaning, context), resting)
        )
    values = answer.values if "table" in answer.fields else answer.values or []  # with rows, [] would say "none"
    reply = Reply(
        answer.act,
        joined(note, answer.text),
        values=values if answer.act == "answer" else None,
        fields=answer.fields,
        headline=answer.headline and joined(note, answer.headline),
        table=answer.table,
        footnote=answer.footnote,
        exports=answer.exports,
        export_now=answer.export_now,
    ).followed_by(joined(*(caveat for caveat in answer.caveats if caveat not in before.said_once), resting))
    return _about(reply, topic.domain, topic.meaning, topic.confidence, context)


def _acted(acted: e.Acted, context: Context) -> Reply:
    topic = acted.topic
    if acted.has_failed:
        reply = Reply("error", acted.text)
    elif topic.done:
        reply = Reply("answer", joined(replies.DONE, acted.text), values=[], fields={"action": "done"})
    else:
        reply = Reply("acknowledge", joined(replies.TAKEN_BACK, acted.text), fields={"action": "reversed"})
    return _about(replace(reply, effect=acted.text), topic.domain, topic.meaning, topic.confidence, context)


def _asking(preface: str, state: State, context: Context) -> Reply:
    """The open question. From the third time running it comes with a way out."""
    if doubt := state.doubt:
        message, (reading, confidence) = doubt.ranking.message, doubt.ranking.best
        domain, meaning, context = reading.domain, reading.meaning, message.context
        if isinstance(doubt, Confirm):
            assert domain is not None
            text = replies.confirmation(message.text, message.tokens, reading, domain.paraphrase(meaning, context))
            question = Question("confirm")
        elif doubt.is_yes_or_no:
            text, question = doubt.text, Question("confirm", slot=doubt.slot)
        else:
            text, question = doubt.text, Question("choose", doubt.labels, doubt.slot)
    else:
        assert state.asking and state.asking.need
        domain, meaning, confidence = state.asking.domain, state.asking.meaning, state.asking.confidence
        need = state.asking.need
        text, question = need.question, Question("confirm" if need.is_yes_or_no else "ask", slot=need.slot or None)
    way_out = replies.WAYS_OUT[question.kind] if state.times_asked >= MAX_REMINDERS else ""
    reply = Reply("clarify", joined(preface, text, way_out), question=question)
    return _about(reply, domain, meaning, confidence, context) if domain else reply


def _about(reply: Reply, domain: Domain, meaning: Any, confidence: float, context: Context) -> Reply:
    return replace(
        reply,
        domain=domain.reported_as or domain.name,
        meaning=domain.written(meaning),
        paraphrase=domain.paraphrase(meaning, context),
        confidence=confidence,
        fields=(domain.fields(meaning, context) if isinstance(domain, Form) else {}) | reply.fields,
    )
