"""Puts a turn's events into one reply."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from msgspec.structs import replace

from assistant.dialog import events as e
from assistant.dialog.doubts import Confirm
from assistant.dialog.message import Message
from assistant.dialog.reply import Question, Reply
from assistant.dialog.state import State
from assistant.domain import SUMMARY, Context, Domain, Form
from assistant.english import replies
from assistant.english.acts import is_command
from assistant.english.replies import joined
from assistant.parser.language import Named
from assistant.parser.parser import Parser
from assistant.parser.search import QUICK

MAX_SUGGESTIONS = 3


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
            parts.append(_declined(event, any(isinstance(each, e.Refused) for each in events), after, parser))
        elif isinstance(event, e.Described):
            told = event.answer
            parts.append(Reply(told.act, told.text, headline=told.headline, table=told.table, footnote=told.footnote))
        elif isinstance(event, e.Said | e.Doubted):
            parts.append(Reply(event.act, event.text) if isinstance(event, e.Said) else Reply("clarify", ""))
    offer = next((event for event in events if isinstance(event, e.Offered)), None)
    if offer and not parts:
        return Reply("clarify", offer.question, question=Question("confirm"))
    # A later act of the same message may have taken the place of one that asked for more.
    reply = _merged([part for part in parts if after.is_waiting or part.act != "clarify"])
    if reply.act == "acknowledge" and not reply.domain:
        reply = about_topic(reply, context)
    if reply.act == "clarify":
        reply = _asking(reply.text, after, context)
    elif (
        after.is_waiting
        and (after.times_asked < 2 or reply.act == "decline")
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
        reply = about_topic(Reply("acknowledge", told), context)
    return replace(reply, effect=effect, fields=reply.fields | {"action": "reversed"}) if effect else reply


def about_topic(reply: Reply, context: Context) -> Reply:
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
        note = (
            "" if took.is_confirmed or is_asked else replies.respelt_or_skipped(message.text, message.tokens, reading)
        )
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
    reply = Reply("clarify", joined(preface, text, replies.WAYS_OUT[question.kind] * (state.times_asked > 1)))
    reply = replace(reply, question=question)
    return _about(reply, domain, meaning, confidence, context) if domain else reply


def _declined(declined: e.Declined, is_refused: bool, state: State, parser: Parser) -> Reply:
    """Which words stood in the way, and the nearest things that can be done."""
    message, confidence = declined.ranking.message, declined.ranking.best.probability
    if message.was_refused or message.questions:
        found = (
            list(state.answer.sources()) if is_refused and state.answer and state.reply and state.reply.values else []
        )
        return Reply("decline", joined(replies.NO_OTHER_READING, replies.sources(found) if found else ""))
    if parser.standalone:
        return Reply("decline", parser.standalone.decline(message.tokens, message.context), confidence=confidence)
    tokens, named = message.tokens, set().union(*parser.exact_names(message.tokens, message.context))
    unknown = {
        tokens[at].word: message.quoted(at, at + 1)
        for at in parser.unknown_words(tokens, message.context)
        if (at not in named or tokens[at].word in parser.language.frequencies) and not is_command(tokens[at : at + 1])
    }
    nearest = "" if state.is_waiting else replies.to_try(list(islice(_suggestions(message, parser), MAX_SUGGESTIONS)))
    return Reply("decline", joined(replies.decline(unknown), nearest), confidence=confidence)


def _suggestions(message: Message, parser: Parser) -> Iterator[str]:
    """About the thing that the message surely names, or else from the domain that knows most of its words."""
    spans = [span for span in parser.find_names(message.tokens, message.context) if span.sure]
    longest = max((span.end - span.start for span in spans), default=0)  # "Lake Chad" is not about Chad
    things = [it.meaning.best for it in spans if isinstance(it.meaning, Named) and it.end - it.start == longest]
    words = {token.word for token in message.tokens} - parser.language.function_words
    known = {domain: len(words & composer.grammar.words) for domain, composer in parser.composers.items()}
    domains = sorted(known, key=known.__getitem__, reverse=True)
    about = [list(domain.suggestions(max(things, key=lambda thing: thing.fame))) for domain in domains if things]
    about = [list(islice((it for it in some if _is_answered(it, message, parser)), MAX_SUGGESTIONS)) for some in about]
    samples = [domain.samples[message.number % len(domain.samples) :][:1] for domain in domains if domain.samples]
    return filter(None, chain.from_iterable(zip_longest(*(about if any(about) else samples))))


def _is_answered(text: str, message: Message, parser: Parser) -> bool:
    best = parser.read(parser.language.tokenize(text), message.context.afresh(), QUICK._replace(reads=False))[0]
    return best.domain is not None and "empty answer" not in best.notes


def _about(reply: Reply, domain: Domain, meaning: Any, confidence: float, context: Context) -> Reply:
    return replace(
        reply,
        domain=domain.reported_as or domain.name,
        meaning=domain.written(meaning),
        paraphrase=domain.paraphrase(meaning, context),
        confidence=confidence,
        fields=(domain.fields(meaning, context) if isinstance(domain, Form) else {}) | reply.fields,
    )
