"""What is said beside the answer to a question, or in its place."""

from msgspec.structs import replace

from assistant.dialog.clarification import SURE_ENOUGH, WORTH_OFFERING, move_for
from assistant.dialog.doubts import Choose
from assistant.dialog.message import Message, Ranking
from assistant.dialog.state import State
from assistant.domain import Form
from assistant.english.choices import tells_of_the_past
from assistant.parser.parser import Parser
from assistant.parser.reading import Run


def is_a_remark(request: Ranking, state: State) -> bool:
    """Whether the words after an answer were said in passing. A new topic takes more than an addition to a form."""
    message, reading = request.message, request.best.reading
    left_out = {skip.start for skip in reading.skipped()}
    skipped, used = reading.weighty_skips(), [it.word for at, it in enumerate(message.tokens) if at not in left_out]
    if reading.domain is None or not skipped:
        return not reading.edits and tells_of_the_past(message.tokens)
    if reading.edits and not reading.names():
        facets, agreed = message.facets(reading), state.taken.message.agreed if state.taken else ()
        undoes_the_answer = any(key in facets and facets[key].option != option for key, option in agreed)
        return undoes_the_answer or all(map(str.isdigit, used))
    return len(used) <= 2 * skipped or (isinstance(reading.domain, Form) and not reading.names())


def keeping_the_choice(request: Ranking, state: State, parser: Parser) -> Ranking:
    """A message that adds to a form and ignores the choice for one of its slots leaves that choice open.

    The names in doubt are then read again, as if said after it.
    """
    doubt, message = state.doubt, request.message
    if not (isinstance(doubt, Choose) and isinstance(doubt.key, Run) and doubt.slot):
        return request
    doubted, asked, context = doubt.ranking.best.reading, doubt.ranking.message, message.context
    if not isinstance(form := doubted.domain, Form):
        return request
    edit, topic = request, context.topics[0]
    if edit.best.probability < SURE_ENOUGH:  # "from Chicago" is plain only while no place is being asked for
        topics = replace(topic, meaning=doubted.meaning), *context.topics[1:]
        edit = replace(message, context=replace(context, topics=topics, unfinished=None, asked=None)).ranked(parser)
    reading, bearers = edit.best.reading, doubted.bearers()
    meaning = reading.meaning
    if not reading.edits or reading.edits.opened_by != topic.opened_by or edit.best.probability < SURE_ENOUGH:
        return request
    is_empty = reading.domain is form and form.without(meaning, doubt.slot, for_good=False) == meaning
    if reading.domain is not form or not (is_empty or form.slot_of(meaning, bearers[doubt.key]) == doubt.slot):
        return request
    runs = [doubt.key]
    rivals = [each.bearers() for each in doubt.ranking.readings if each.probability >= WORTH_OFFERING]
    for run, thing in bearers.items():
        if any(rival.get(run, thing) != thing for rival in rivals) and (slot := form.slot_of(meaning, thing)):
            meaning, runs = form.without(meaning, slot, for_good=False), [*runs, run]
    names, topics = (
        asked.tokens[min(runs).start : max(runs).end],
        (replace(topic, meaning=meaning), *context.topics[1:]),
    )
    again = Message(message.number, asked.text, names, replace(context, topics=topics)).ranked(parser)
    return again if again.best.reading.edits and isinstance(move_for(again, parser), Choose) else request
