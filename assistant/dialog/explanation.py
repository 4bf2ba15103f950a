"""`/why`: each step from the last message to its reply, as headed sections of indented lines."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from assistant.dialog.message import Message, Ranking
from assistant.dialog.state import State
from assistant.domain import Form, Json
from assistant.english.annotators.times import format_duration
from assistant.parser.chart import SKIPPED, WORD, Item
from assistant.parser.confidence import evidence_of
from assistant.parser.induced.pieces import Piece
from assistant.parser.language import Named
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading, Run, rivals_among
from assistant.parser.search import QUICK
from assistant.parser.tags import HINT, PLAIN
from assistant.standalone import Standalone
from kb.query.terms import notation

MAX_ANNOTATIONS = 8
MAX_RIVALS = 4
MAX_FEATURES = 3
MAX_STATEMENTS = 3
MAX_JOURNEYS = 5
WORTH_SHOWING = 0.3  # the chance of one of the reader's tags
SLIGHT = 0.05  # a difference in score that would be shown as 0.0
INDENT = "  "

Sections = dict[str, Iterable[str]]  # their lines, by their titles


def explanation(state: State, parser: Parser) -> str:
    sections: Sections = {}
    if state.unparsed:
        sections["Message"] = [state.unparsed, "This was a move in the dialog, so no domain had to read it."]
    if state.read:
        sections["The request before it" if state.unparsed else "Message"] = [state.read.message.text]
        sections |= _steps(state.read, state, parser)
    lines = []
    for title, content in sections.items():
        if body := [INDENT + line for line in content]:
            lines += [title, *body]
    return "\n".join(lines) or "There is no message to explain yet."


def _steps(ranking: Ranking, state: State, parser: Parser) -> Sections:
    reading = ranking.best.reading
    is_answered = (
        state.taken
        and state.taken.best is ranking.best
        and not (state.asking and state.asking.domain is reading.domain)
    )
    answer = state.answer if is_answered else None
    sources = answer.sources() if answer else ()
    statement = answer.fields.get("sql") if answer else None
    is_induced = any(isinstance(item.meaning, Piece) for item in reading.items)
    return {
        "Annotations": [] if parser.standalone or is_induced else _annotations(ranking, parser),
        "Reader": _reader(ranking),
        "Derivation": _derivation(reading, ranking.message),
        "Meaning": [reading.domain.written(reading.meaning)] if reading.domain else [],
        "Readings, if it were said now" if ranking.has_changed else "Readings": _rivals(ranking, parser),
        "SQL": statement.splitlines() if statement else _statements(reading, ranking.message) if is_answered else [],
        "Journeys": _journeys(answer.fields.get("journeys", [])) if answer else [],
        "Sources": (f"{source.name} ({source.licence}), as of {source.as_of}" for source in dict.fromkeys(sources)),
    }


def _annotations(ranking: Ranking, parser: Parser) -> Iterator[str]:
    """Those that the best reading uses, and the likeliest of the rest."""
    message, reading = ranking.message, ranking.best.reading
    used = {_identity(node) for node in reading.nodes()}
    found = parser.sentence(message.tokens, message.context, QUICK, message.hints).annotations
    likeliest = sorted(found, key=lambda item: (_identity(item) not in used, -item.score))[:MAX_ANNOTATIONS]
    for item in sorted(likeliest, key=lambda item: (item.start, -item.end)):
        unused = "" if _identity(item) in used else ", not used"
        yield f"{message.quoted(item.start, item.end)} {item.category[1:]}: {_plainly(item.meaning)}{unused}"


def _reader(ranking: Ranking) -> Iterator[str]:
    """What the learned reader made of the message, if it was asked."""
    if evidence := evidence_of(ranking.readings):
        position = 0
        for role, run in groupby(evidence.likeliest_roles()):
            start, position = position, position + len(list(run))
            if role != PLAIN:
                yield f"{ranking.message.quoted(start, position)} {role}"
        likely = (tag for tag in evidence.odds if evidence.chance(tag) > WORTH_SHOWING)
        called = (f"{tag.removeprefix(HINT)} {evidence.chance(tag):.0%}" for tag in likely)
        yield f"calls for: {', '.join(called) or 'nothing'}"


def _identity(item: Item) -> tuple[object, ...]:
    return item.category, item.start, item.end, item.meaning


def _plainly(meaning: Any) -> str:
    if isinstance(meaning, Named):
        others = len(meaning.things) - 1
        return meaning.best.label + f" and {others} more" * bool(others)
    try:
        return notation(meaning)
    except TypeError:  # a part of a meaning need not have a notation
        return str(meaning)


def _derivation(reading: Reading, message: Message) -> Iterator[str]:
    bearers = reading.bearers()
    if isinstance(domain := reading.domain, Standalone):
        for run, part in domain.derivation(reading.meaning, message.tokens, message.context):
            yield f"{message.quoted(run.start, run.stop)} = {part}"

    def lines(item: Item, first: str, rest: str) -> Iterator[str]:
        labels = [item.category.removeprefix("$")]
        while len(item.children) == 1 and (item := item.children[0]).category is not WORD:
            labels.append(item.category.removeprefix("$"))
        words = message.quoted(item.start, item.end) if item.end > item.start else "(implied)"
        if item.category is SKIPPED:
            yield f"{first}skipped {words}"
        elif not any(child.category.startswith("$") for child in item.children):
            thing = bearers.get(Run(item.start, item.end))
            yield f"{first}{' < '.join(labels)} {words}{f' = {thing.label}' if thing else ''}"
        else:
            yield f"{first}{' < '.join(labels)}"
            for child in item.children:
                branch, stem = ("└ ", "  ") if child is item.children[-1] else ("├ ", "│ ")
                if child.category is WORD:
                    yield f"{rest}{branch}“{child.meaning}”"
                else:
                    yield from lines(child, rest + branch, rest + stem)

    for item in reading.items:
        yield from lines(item, "", "")


def _rivals(ranking: Ranking, parser: Parser) -> Iterator[str]:
    """Each different answer, with the features that weigh most in putting it behind the first."""
    model, standalone, rivals = parser.model, parser.standalone, rivals_among(ranking.readings)[:MAX_RIVALS]
    first = rivals[0].reading if ranking.has_changed else ranking.best.reading
    for reading, probability in rivals:
        domain = reading.domain
        words = domain.paraphrase(reading.meaning, ranking.message.context) if domain else "out of scope"
        yield f"{probability:6.1%} {words}"
        if reading is not first:
            own, best = reading.features(), first.features()
            gaps = {name: model.score([(name, own.get(name, 0) - best.get(name, 0))]) for name in own | best}
            for name in (name for name in sorted(gaps, key=gaps.__getitem__)[:MAX_FEATURES] if gaps[name] < -SLIGHT):
                if standalone:
                    drawback = standalone.drawback(name, has_more=own.get(name, 0) > best.get(name, 0))
                else:
                    drawback = f"{'has' if own.get(name) else 'lacks'} {name}"
                yield f"{gaps[name]:12.1f} {drawback}"


def _statements(reading: Reading, message: Message) -> Iterator[str]:
    """Found by running the reading again."""
    assert reading.domain is not None
    trace: list[str] = []
    with message.context.querying(trace=trace):
        reading.domain.outcome(reading.meaning, message.context)
    statements = list(dict.fromkeys(trace))
    if isinstance(reading.domain, Form) and reading.domain.database and not statements:
        yield "None stands for this meaning. Its slots guide a search of the sources."
    for statement in statements[:MAX_STATEMENTS]:
        yield statement.replace(" \n", " ").replace("\n", " ")
    if len(statements) > MAX_STATEMENTS:
        yield f"-- and {len(statements) - MAX_STATEMENTS} more statements"


def _journeys(journeys: list[Json]) -> Iterator[str]:
    """From the JSON reply's field of that name: whether each is estimated, and the stops that it uses."""
    for journey in journeys[:MAX_JOURNEYS]:
        basis = "estimated" if journey["estimated"] else "from a timetable"
        yield f"{journey['km']:,} km, {format_duration(journey['minutes'])}, {basis}"
        for leg in journey["legs"]:
            carrier = f", {leg['carrier']}" if "carrier" in leg else ""
            yield f"{INDENT}{leg['mode']}{carrier}: {_stop(leg['from'])} to {_stop(leg['to'])}"
    if len(journeys) > MAX_JOURNEYS:
        yield f"and {len(journeys) - MAX_JOURNEYS} more, which /export json writes"


def _stop(thing: Json) -> str:
    return f"{thing['name']} ({thing['id']})" if "id" in thing else str(thing["name"])
