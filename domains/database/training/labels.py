"""Gives each message of some examples the selection that it is labelled with."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from assistant import KnowledgeBaseError, NotationError, QueryTooLarge
from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.notation import read_selection
from domains.database.planner import Planner
from domains.database.source import Source
from domains.database.training.statements import selections
from kb.query.evaluator import Evaluator

TODAY = "2026-03-18"  # for an example with no `now`
# Logged conversations hold notices, and answers to questions that they do not give.
_SAYS_NOTHING = re.compile(r"[^a-z]*$|\*|(?i:(yes|no|yeah|yep|correct|exactly|sure|ok)\b.{0,22}$)")


class Labelled(NamedTuple):
    text: str
    today: date
    selection: s.Selection | None  # None where it is to be declined
    previous: s.Selection | None
    sql: str = ""


def labelled(examples: Sequence[dict[str, Any]], source: Source, evaluator: Evaluator) -> Iterator[Labelled]:
    """A turn whose label is no selection is left out, and so is the turn after it."""
    planner = Planner(source.schema, source.values)
    of_statement = cache(lambda sql: _of_statement(sql, source, planner, evaluator))
    for example in (example for example in examples if "script" not in example):
        today, previous, is_lost = date.fromisoformat(example.get("now", TODAY)[:10]), None, False
        for turn in example.get("turns", [example]):
            selection, sql = None, turn.get("sql", "")
            if sql:
                selection = of_statement(sql)
            elif not turn.get("decline"):
                with suppress(NotationError):
                    selection = read_selection(turn["meaning"], source.schema)
            if (selection or turn.get("decline")) and not is_lost and not (sql and _SAYS_NOTHING.match(turn["text"])):
                for text in (turn["text"], *turn.get("reworded", ())):
                    yield Labelled(text, today, selection, previous, sql)
            if not turn.get("decline"):
                previous, is_lost = selection, selection is None


def _of_statement(sql: str, source: Source, planner: Planner, evaluator: Evaluator) -> s.Selection | None:
    """The plainest that gives the statement's rows; or else the plainest, since ties and untidy cells can differ."""
    planned = []
    for selection in dict.fromkeys(selections(sql, source.schema, planner)):
        with suppress(Unanswerable):
            planned.append((selection, planner.plan(selection)))
    if len(planned) > 1:
        wanted = _cells(evaluator.kb.store.run(sql, {}))
        for selection, plan in planned:
            try:
                result = evaluator.evaluate(plan)
            except (QueryTooLarge, KnowledgeBaseError):
                continue
            if _cells([(result.scalar,)] if result.table is None else result.table) == wanted:
                return selection
    return planned[0][0] if planned else None


def _cells(rows: Sequence[Sequence[Any]]) -> set[frozenset[str]]:
    return {frozenset(f"{cell:.6g}" if isinstance(cell, int | float) else str(cell) for cell in row) for row in rows}
