"""Lays out a reply's table for a screen of some width."""

import re

from rich.cells import cell_len
from rich.table import Table as Grid
from rich.text import Text

from assistant.domain import Table
from assistant.faults import printable

GAP = 2
LONGEST_BAR = 30
SHORTEST_BAR = 6
EIGHTHS = " ▏▎▍▌▋▊▉"
_FIGURE = re.compile(r"(about )?-?\d[\d,.]*( ?[^\d:]{1,16})?|not held|")


def rows_per_line(table: Table, width: int) -> int:
    """A bare list of names is set in several columns."""
    if len(table.columns) > 1 or any(table.columns):
        return 1
    return max(1, (width + GAP) // (_widths(table)[0] + GAP))


def lay_out(table: Table, start: int, end: int, width: int, *, with_bars: bool) -> Grid:
    """Those rows, with the widths and the scale of the whole table so that its pages line up."""
    rows = [[Text(printable(cell)) for cell in row] for row in table.rows[start:end]]
    grid = Grid(box=None, show_header=any(table.columns), header_style="dim", padding=(0, GAP, 0, 0), pad_edge=False)
    if (abreast := rows_per_line(table, width)) > 1:
        lines = -(-len(rows) // abreast)
        for line in range(lines):
            grid.add_row(*(row[0] for row in rows[line::lines]))
        return grid
    widths = _widths(table)
    room = min(LONGEST_BAR, width - sum(widths) - GAP * len(widths))
    for at, title in enumerate(table.columns):
        is_figure = at > 0 and all(_FIGURE.fullmatch(row[at]) for row in table.rows)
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
    return grid


def _widths(table: Table) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(table.columns, *table.rows, strict=True)]
