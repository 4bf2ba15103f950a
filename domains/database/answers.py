"""A selection's result as a reply: in words, as a table, and as files."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from assistant import Answer, Json, KnowledgeBaseError, QueryTooLarge, Table, csv_text, number_value, sentence
from domains.database import cells
from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.paraphrase import Paraphraser
from domains.database.running import ANSWER_SECONDS, Result, Rows, Runner
from domains.database.schema import Column

MAX_ROWS = 100_000  # in a reply. An export has them all
ROWS_IN_WORDS = 10
WIDE = 4  # columns, past which a lone row reads better downwards

_TOO_MUCH = f"That is too much for the database to work out in {ANSWER_SECONDS:g} seconds. Try narrowing it."


class Answerer(NamedTuple):
    runner: Runner
    words: Paraphraser

    def answer(self, selection: s.Selection) -> Answer:
        try:
            result = self.runner.result(selection, MAX_ROWS)
        except QueryTooLarge:
            return Answer(_TOO_MUCH, act="decline", fields={"sql": self.runner.sql(selection)})
        # Only now, since running it may have changed what is known of its columns.
        sql, said = self.runner.sql(selection), self.words.selection(selection)
        exports = {".csv": _Export(self._as_csv, selection), ".json": _Export(self._as_json, selection)}
        given: dict[str, Any] = {"fields": {"table": self._table(selection, result), "sql": sql}, "exports": exports}
        if not result.rows or (len(result.rows) == 1 and all(cell is None for cell in result.rows[0][: result.asked])):
            return Answer(f"Nothing was found for {said}.", [], **given)
        headers, shown = self._headers(selection, result.columns), _Shown(selection, result)
        if result.total == result.asked == 1:
            value, *ranked = shown[0]
            aside = ", ".join(f"{header} {figure}" for header, figure in zip(headers[1:], ranked, strict=True))
            is_short = not (selection.tests or selection.order or selection.groups or selection.overall)
            text = f"{said}{' is' if is_short and s.is_aggregated(result.columns[0]) else ':'} {value or '(blank)'}"
            figure = cells.for_json(result.rows[0][0])
            values = [number_value(figure)] if cells.is_figure(figure) else None
            return Answer(sentence(f"{text} ({aside})" if aside else text), values, **given)
        headline = f"{result.total:,} row{'s' * (result.total > 1)}"
        headline += f", of which these are the first {MAX_ROWS:,}" * (result.total > len(result.rows))
        first = _Shown(selection, result._replace(rows=result.rows[:ROWS_IN_WORDS]))
        more = f"; and {result.total - len(first):,} more" * (result.total > len(first))
        text = f"{headline} ({', '.join(headers)}): {'; '.join(' | '.join(row) for row in first)}{more}."
        if result.total == 1 and len(headers) > WIDE:
            table = Table(("", ""), list(zip(headers, shown[0], strict=True)))
        else:
            table = Table(tuple(headers), shown, _bars(selection, result), may_be_cut=len(headers) >= WIDE)
        return Answer(text, headline=f"{headline}:", table=table, **given)

    def _headers(self, selection: s.Selection, columns: list[s.Expression]) -> list[str]:
        """As short as tells them apart."""
        if selection.overall:
            return [self.words.overall(selection.overall)]
        short = [self.words.header(each) for each in columns]
        uses = Counter(short)
        return [name if uses[name] == 1 else self.words.term(each) for name, each in zip(short, columns, strict=True)]

    def _names(self, selection: s.Selection, result: Result) -> list[str]:
        """For programs: as the database spells them, where it has a name for them."""
        columns = result.columns[: result.asked]
        titles = [each.title if isinstance(each, Column) and not selection.overall else "" for each in columns]
        headers = self._headers(selection, columns)
        return [own if own and titles.count(own) == 1 else other for own, other in zip(titles, headers, strict=True)]

    def _table(self, selection: s.Selection, result: Result) -> Json:
        rows = [list(map(cells.for_json, row[: result.asked])) for row in result.rows]
        return {"columns": self._names(selection, result), "rows": rows} | (
            {"cut_from": result.total} if result.total > len(rows) else {}
        )

    def _as_json(self, selection: s.Selection) -> Iterator[str]:
        encode = partial(json.dumps, ensure_ascii=False)
        for at, lot in enumerate(self._lots(selection)):
            table = self._table(selection, lot)
            if at == 0:
                said, sql = self.words.selection(selection), self.runner.sql(selection)
                whole = {"paraphrase": said, "sql": sql, "table": {"columns": table["columns"], "rows": []}}
                yield encode(whole).removesuffix("]}}")
            yield ", " * bool(at) + encode(table["rows"])[1:-1]
        yield "]}}\n"

    def _as_csv(self, selection: s.Selection) -> Iterator[str]:
        """With any figure that the rows were ranked by, as on the screen."""
        for at, lot in enumerate(self._lots(selection)):
            columns = _described(selection, lot)
            if at == 0:
                yield csv_text([self._names(selection, lot._replace(asked=len(columns)))])
            yield csv_text(list(map(cells.for_spreadsheet, row, columns)) for row in lot.rows).removeprefix("\ufeff")

    def _lots(self, selection: s.Selection) -> Iterator[Result]:
        try:
            yield from self.runner.in_lots(selection)
        except QueryTooLarge as error:
            raise KnowledgeBaseError(_TOO_MUCH) from error
        except Unanswerable as error:
            raise KnowledgeBaseError("The database has changed, and that question no longer fits it.") from error


class _Export:
    """A file of any size. It is written piece by piece, and is in memory whole only for a program that calls it."""

    def __init__(self, pieces: Callable[[s.Selection], Iterator[str]], selection: s.Selection) -> None:
        self._pieces, self._selection = pieces, selection

    def __iter__(self) -> Iterator[str]:
        return self._pieces(self._selection)

    def __call__(self) -> str:
        return "".join(self)


class _Shown(Sequence[Any]):
    """The rows as text. They are made only once they are looked at, which a program never does."""

    def __init__(self, selection: s.Selection, result: Result) -> None:
        self._columns, self._rows = _described(selection, result), result.rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: Any) -> Any:
        return self._texts[at]

    @cached_property
    def _texts(self) -> Rows:
        held = zip(self._columns, zip(*self._rows, strict=True), strict=True)
        return list(zip(*(map(cells.formatter(of, column), column) for of, column in held), strict=True))


def _described(selection: s.Selection, result: Result) -> list[s.Expression]:
    return [s.Aggregated(selection.overall, result.columns[0])] if selection.overall else result.columns


def _bars(selection: s.Selection, result: Result) -> list[float] | None:
    """For a figure of each group, or the one that ranks the rows."""
    last = result.columns[-1]
    is_compared = s.is_aggregated(last) or any(each.by == last for each in selection.order)
    if not is_compared or isinstance(last, s.Bucket) or len(result.columns) == 1 or result.total == 1:
        return None
    figures = [row[-1] or 0 for row in result.rows]
    return list(map(float, figures)) if all(map(cells.is_figure, figures)) else None
