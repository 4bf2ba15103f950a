"""Lays out a reply's table for a screen of some width."""

import math
import re
from typing import NamedTuple

from rich.cells import cell_len
from rich.table import Table as Grid
from rich.text import Text

from assistant.domain import Table
from assistant.faults import printable

GAP = 2
MOST_ABREAST = 4
FEWEST_LEFT = 3  # fewer rows are not worth another page
LONGEST_BAR = 30
SHORTEST_BAR = 6
NARROWEST_CUT = 16  # to which a column of text is cut, before the last columns are left out
EIGHTHS = " ▏▎▍▌▋▊▉"
_FIGURE = re.compile(r"(about )?[$€£¥]?-?\d[\d,.]*( ?[^\d:]{1,16})?|not held|")


class Page(NamedTuple):
    grid: Grid
    end: int  # the first row that it leaves out
    hidden: int = 0  # columns


def lay_out(table: Table, start: int, lines: int, width: int, *, with_bars: bool) -> Page:
    """As many rows from `start` as go in that many lines."""
    grid = Grid(box=None, show_header=any(table.columns), header_style="dim", padding=(0, GAP, 0, 0), pad_edge=False)
    if table.columns == ("",):
        return _abreast(grid, [printable(name) for (name,) in table.rows], start, lines, width)
    end = start + lines if start + lines + FEWEST_LEFT <= len(table.rows) else len(table.rows)
    rows = [[Text(printable(cell)) for cell in row] for row in table.rows[start:end]]
    # The widths and the scale are those of the whole table, so that its pages line up.
    widths = [max(map(cell_len, column)) for column in zip(table.columns, *table.rows, strict=True)]
    room = min(LONGEST_BAR, width - sum(widths) - GAP * len(widths))
    figures = [all(_FIGURE.fullmatch(row[at]) for row in table.rows) for at in range(len(widths))]
    if table.may_be_cut and room < -GAP:
        kept = _cut_widths(widths, figures, width)
        for title, own, is_figure in zip(table.columns, kept, figures, strict=False):
            grid.add_column(Text(printable(title)), justify="right" if is_figure else "left", width=own, no_wrap=True)
        for row in rows:
            grid.add_row(*row[: len(kept)])
        return Page(grid, end, len(widths) - len(kept))
    for at, title in enumerate(table.columns):
        is_figure = at > 0 and figures[at]
        least = widths[at] if room >= 0 else None
        grid.add_column(
            Text(printable(title)), justify="right" if is_figure else "left", overflow="fold", min_width=least
        )
    if with_bars and table.bars and room >= SHORTEST_BAR and min(table.bars) >= 0 < (most := max(table.bars)):
        for row, figure in zip(rows, table.bars[start:end], strict=True):
            whole, eighths = divmod(round(8 * room * figure / most), 8)
            row.append(Text(("█" * whole + EIGHTHS[eighths]).rstrip(), style="cyan"))
    for row in rows:
        grid.add_row(*row)
    return Page(grid, end)


def _cut_widths(widths: list[int], figures: list[bool], room: int) -> list[int]:
    """Of the first columns, as many as fit with a line for each row. A figure is never cut."""

    def within(longest: int, count: int) -> list[int]:
        return [
            own if is_figure else min(own, longest) for own, is_figure in zip(widths[:count], figures, strict=False)
        ]

    def fits(some: list[int]) -> bool:
        return sum(some) + GAP * (len(some) - 1) <= room

    count = max((count for count in range(1, len(widths) + 1) if fits(within(NARROWEST_CUT, count))), default=1)
    return next(filter(fits, (within(longest, count) for longest in range(room, 0, -1))), [room])


def _abreast(grid: Grid, names: list[str], start: int, lines: int, width: int) -> Page:
    """A bare list, in as many columns as fit."""
    for count in range(MOST_ABREAST, 0, -1):
        shown = names[start : start + count * lines]
        depth = math.ceil(len(shown) / count) or 1
        needed = sum(max(map(cell_len, shown[at : at + depth])) + GAP for at in range(0, len(shown), depth))
        if needed - GAP <= width:
            break
    for line in range(depth):
        grid.add_row(*map(Text, shown[line::depth]))
    return Page(grid, start + len(shown))
