"""Shows replies on a terminal. Every word goes to rich as `Text`, so that nothing in it is taken for markup."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from assistant.dialog import phrasing
from assistant.dialog.moves import Choose
from assistant.dialog.reply import Reply
from assistant.dialog.state import State
from assistant.domain import Table
from assistant.faults import printable
from assistant.terminal.maps import Mark, draw_map
from assistant.terminal.plain import read_as
from assistant.terminal.tables import lay_out, rows_per_line
from kb.terms import walk
from kb.things import Thing

INDENT = 2
LINES_AROUND_A_TABLE = 9  # the message, the headline, the notes and the next prompt
FEWEST_LINES = 5
MAP_COLUMNS, MAP_ROWS = 72, 14
SMALLEST_MAP = 30, 6
STYLES = {"error": "red", "clarify": "bold"}


class Screen:
    def __init__(self, console: Console | None = None, *, is_chat: bool = True) -> None:
        """In a chat, tables are cut to the screen and the prompt lists a question's options."""
        self._console, self._is_chat = console or Console(highlight=False), is_chat
        self._can_draw = self._console.encoding.startswith("utf")
        self._rest: tuple[Table, int] | None = None  # the last table that was cut, and its first row not yet shown

    def show(self, reply: Reply, state: State) -> None:
        if not reply.text:
            self._more()
            return
        has_table = reply.headline and reply.table
        text, footnote = (reply.headline or "", reply.footnote) if has_table else (reply.text, "")
        if self._is_chat and isinstance(state.doubt, Choose):
            in_full, _ = phrasing.question_about(state.doubt)
            text, footnote = (part.replace(in_full, state.doubt.question) for part in (text, footnote))
        self._say(text, STYLES.get(reply.act, ""))
        lines = 0
        if reply.table and has_table:
            lines = (
                self._page(reply.table, 0)
                if reply.act == "answer"
                else self._rows(reply.table, 0, len(reply.table.rows))
            )
        self._map(reply, state, lines)
        if reply.fields.get("pending"):  # a question comes last
            self._say(read_as(reply), "dim")
            self._say(footnote)
        else:
            self._say(footnote)
            self._say(read_as(reply), "dim")

    def _say(self, text: str, style: str = "") -> None:
        """Text of several lines is an outline: headings, and indented lines that keep their indent when wrapped."""
        lines = printable(text).splitlines()
        for line in lines:
            indent = len(line) - len(words := line.lstrip())
            is_heading = not indent and any(other.startswith(" ") for other in lines)
            styled = Text(words, style="bold" if is_heading else style)
            for part in styled.wrap(self._console, max(self._console.width - indent, 10)):
                part.rstrip()
                self._console.print(Text(" " * indent) + part, soft_wrap=True)

    def _more(self) -> None:
        if self._rest:
            self._page(*self._rest)
        else:
            self._say("There is no more to show.")

    def _page(self, table: Table, start: int) -> int:
        """Tells how many lines it took."""
        lines = max(self._console.height - LINES_AROUND_A_TABLE, FEWEST_LINES)
        end = start + lines * rows_per_line(table, self._console.width - INDENT) if self._is_chat else len(table.rows)
        self._rest = (table, end) if end < len(table.rows) else None
        taken = self._rows(table, start, end)
        if self._rest:
            self._say(
                f"{' ' * INDENT}and {len(table.rows) - end:,} more: /more shows them, /export saves them all", "dim"
            )
        return taken

    def _rows(self, table: Table, start: int, end: int) -> int:
        grid = lay_out(table, start, end, self._console.width - INDENT, with_bars=self._can_draw)
        self._console.print(Padding(grid, (0, 0, 0, INDENT), expand=False))
        return grid.row_count

    def _map(self, reply: Reply, state: State, lines_taken: int) -> None:
        """Of the reply's `points`, or of its `path` with the things that the message named."""
        path = [[(lat, lon) for lat, lon in line] for line in reply.fields.get("path", ()) if line]
        marks = [Mark(point["name"], (point["lat"], point["lon"])) for point in reply.fields.get("points", ())]
        if path and not marks:
            named = [node for node in walk(state.previous.get(reply.domain or "")) if isinstance(node, Thing)]
            marks = [Mark(it.name, (it.lat, it.lon)) for it in named if it.lat is not None and it.lon is not None]
        columns = min(MAP_COLUMNS, self._console.width - INDENT - 1)
        rows = min(MAP_ROWS, self._console.height - LINES_AROUND_A_TABLE - lines_taken)
        if (path or marks) and self._can_draw and columns >= SMALLEST_MAP[0] and rows >= SMALLEST_MAP[1]:
            for line in draw_map(marks, path, columns, rows):
                self._console.print(Text(" " * INDENT) + line, soft_wrap=True)
