"""Whether a reading agrees with an example: with its meaning, one of several, its answer, or a domain's own label."""

import json
import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

from assistant.domain import Context, Form, Json
from assistant.english.tokens import bare
from assistant.faults import InputError
from assistant.parser.reading import Reading
from assistant.parser.rules import EMPTY_ANSWER, LONG_ANSWER
from assistant.parser.tags import ROUNDED
from assistant.standalone import Standalone
from kb.errors import KnowledgeBaseError
from kb.query.notation import NotationError
from kb.query.terms import Frame, Symbol, walk
from kb.query.things import Thing

DEFAULT_TOLERANCE = 1e-3
MAX_ANSWERED = 6  # readings whose values are worked out, to compare with those of another wording


class LabelError(InputError):
    """A domain cannot read a label of its own kind."""


def alike(readings: Sequence[Reading], meant: Reading) -> list[bool]:
    """Whether each means the same, or gives the same answer where that can hardly be luck."""
    is_telling = not is_trivial(meant)
    return [each.answer == meant.answer and (is_telling or each.meaning == meant.meaning) for each in readings]


def much_alike(readings: Sequence[Reading], meant: Reading, context: Context) -> list[bool]:
    """Or gives the same values in another form, since a label rounds the figures that it repeats."""
    right = alike(readings, meant)
    if is_trivial(meant):
        return [is_right or _is_reworded(each, meant, context) for each, is_right in zip(readings, right, strict=True)]
    if (isinstance(meant.domain, Form) and right[0]) or not (wanted := _values(meant, context)):
        return right
    most = 1 if isinstance(meant.domain, Form) else MAX_ANSWERED  # a form's answer may take long
    for at, each in enumerate(readings[:most]):
        is_comparable = each.domain is meant.domain or (not at and all("unit" in value for value in wanted))
        right[at] = right[at] or (is_comparable and _same_values(wanted, _values(each, context), ROUNDED))
    return right


def _is_reworded(reading: Reading, meant: Reading, context: Context) -> bool:
    """Whether it makes the same claim, as of a town for its country, or with a relation the other way round."""

    def parts(meaning: object) -> set[object]:
        found = (node for node in walk(meaning) if isinstance(node, Symbol | Thing))
        return {node.name.removeprefix("~") if isinstance(node, Symbol) else node for node in found}

    if reading.answer != meant.answer or meant.domain is None or EMPTY_ANSWER in meant.notes:
        return False
    words = {meant.domain.paraphrase(each.meaning, context) for each in (reading, meant)}
    return len(words) == 1 or bool(parts(reading.meaning) == parts(meant.meaning) != set())


def _values(reading: Reading, context: Context) -> list[Json]:
    """Only those that tell one question from another."""
    domain = reading.domain
    if domain is None or LONG_ANSWER in reading.notes:
        return []
    if isinstance(domain, Form) and domain.need(reading.meaning, context):
        return []
    values = domain.answer(reading.meaning, reading.outcome, context).values or []
    telling = ("number",) if isinstance(domain, Form) else ("number", "name")
    return values if all(not value.keys().isdisjoint(telling) for value in values) else []


def agreeing(readings: Sequence[Reading], label: Json, context: Context) -> list[bool]:
    if "meaning" in label or "meanings" in label:
        meant = {label.get("meaning"), *label.get("meanings", ())}
        named = [
            r.domain is not None
            and (
                r.domain.written(r.meaning) in meant
                or (isinstance(r.domain, Form) and r.domain.agrees(r.meaning, label))
            )
            for r in readings
        ]
        # Another way to put the same question is no error, unless the answer is empty, which many questions share.
        answers = {r.outcome.key for r, right in zip(readings, named, strict=True) if right and not is_trivial(r)}
        if not any(named):
            answers = set(_answers_of(sorted(filter(None, meant)), readings, context))
        return [
            right or (r.domain is not None and r.outcome.key in answers)
            for r, right in zip(readings, named, strict=True)
        ]
    if "sql" in label and (domain := next((r.domain for r in readings if isinstance(r.domain, Standalone)), None)):
        keys = keys_of_statements(domain, label)
        return [reading.domain is domain and reading.outcome.key in keys for reading in readings]
    return [_agrees(reading, label, context) for reading in readings]


def keys_of_statements(domain: Standalone, label: Json) -> list[Hashable]:
    try:
        return [key for statement in (label["sql"], *label.get("also", ())) for key in domain.keys_of(statement)]
    except KnowledgeBaseError as error:
        raise LabelError(f"the statement cannot be run. {error}") from error


def _answers_of(meanings: list[str], readings: Sequence[Reading], context: Context) -> Iterator[Hashable]:
    domains = {reading.domain for reading in readings if reading.domain}
    for domain in (each for each in domains if each.symbols or isinstance(each, Standalone)):
        for text in meanings:
            with suppress(NotationError):
                meaning = domain.read(text, context)
                is_named = any(isinstance(node, Symbol | Thing) for node in walk(meaning))
                if (isinstance(meaning, Frame) or not is_named) and not isinstance(domain, Standalone):
                    continue  # it reads in any domain, as a frame or a sum does, but is not this one's to run
                outcome = domain.outcome(meaning, context)
                if not is_trivial(Reading(domain, None, 0.0, notes=outcome.features, outcome=outcome)):
                    yield outcome.key


def is_trivial(reading: Reading) -> bool:
    """Whether its answer is one that a wrong reading could well give by luck."""
    key = reading.outcome.key
    return EMPTY_ANSWER in reading.notes or (isinstance(key, tuple) and key[:1] == (bool,))


def _agrees(reading: Reading, label: Json, context: Context) -> bool:
    if reading.domain is None:
        return bool(label.get("decline") or label.get("act"))
    if "values" not in label and not label.get("decline"):
        try:
            return isinstance(reading.domain, Form) and reading.domain.agrees(reading.meaning, label)
        except (TypeError, AttributeError) as error:  # only the domain knows the shape that its labels have
            raise LabelError(
                f"the label {json.dumps(label)} is not of the form that {reading.domain.name} reads."
            ) from error
    is_incomplete = isinstance(reading.domain, Form) and reading.domain.need(reading.meaning, context)
    if is_incomplete or LONG_ANSWER in reading.notes:
        return False
    if label.get("decline") and EMPTY_ANSWER not in reading.notes:
        return False
    answer = reading.domain.answer(reading.meaning, reading.outcome, context)
    if answer.act != "answer" or label.get("decline"):
        return answer.act == "decline" and bool(label.get("decline") or label.get("missing_data"))
    tolerance = label.get("tolerance", DEFAULT_TOLERANCE)
    return any(
        _same_values(wanted, answer.values or [], tolerance) for wanted in (label["values"], *label.get("also", ()))
    )


def _same_values(wanted: list[Json], found: list[Json], tolerance: float) -> bool:
    return all(any(_same(one, other, tolerance) for other in found) for one in wanted) and all(
        any(_same(one, other, tolerance) for one in wanted) for other in found
    )


def _same(wanted: Json, found: Json, tolerance: float) -> bool:
    if "number" in wanted:
        comparable = "number" in found and wanted.get("unit") == found.get("unit")
        return comparable and math.isclose(wanted["number"], found["number"], rel_tol=tolerance, abs_tol=1e-9)
    if "boolean" in wanted:
        return bool(wanted["boolean"] == found.get("boolean"))
    names = (wanted["name"], *wanted.get("aliases", ())) if "name" in found else ()
    return any(bare(str(found["name"])) == bare(name) for name in names)
