"""Shows replies on a terminal. Every word goes to rich as `Text`, so that nothing in it is taken for markup."""

import re
import textwrap
from collections.abc import Iterable
from itertools import chain

from rich.console import Console
from rich.padding import Padding
from rich.segment import Segments
from rich.text import Text

from assistant.dialog.reply import Reply
from assistant.dialog.state import State
from assistant.domain import Table
from assistant.english.words import counted
from assistant.faults import printable
from assistant.interfaces.chat.commands import NO_MORE
from assistant.interfaces.terminal.maps import Mark, draw_map
from assistant.interfaces.terminal.plain import read_as
from assistant.interfaces.terminal.tables import lay_out
from kb.query.terms import walk
from kb.world.globe import Place

INDENT = 2
LINES_AROUND_A_REPLY = 6  # the message, a table's first and last lines, the next prompt and the toolbar
FEWEST_ROWS = 4
MAP_COLUMNS, MAP_ROWS = 72, 14
SMALLEST_MAP = 30, 6
_AFTER_A_LINK = re.compile(r"(https://\S+) +")
STYLES = {"error": "red", "clarify": "bold"}


class Screen:
    def __init__(self, console: Console | None = None, *, is_chat: bool = True) -> None:
        """In a chat, tables are cut to the screen and the prompt lists a question's options."""
        self._console, self._is_chat = console or Console(highlight=False), is_chat
        self._can_draw = self._console.encoding.startswith("utf")
        self._rest: tuple[Table, int] | None = None  # the last table that was cut, and its first row not yet shown
        self._drawn: object = None  # the route on the last map

    def show(self, reply: Reply, state: State) -> None:
        if reply is NO_MORE and self._rest:
            self._page(*self._rest, self._room)
            return
        has_table = reply.headline and reply.table
        text, footnote = (reply.headline or "", reply.footnote) if has_table else (reply.text, "")
        if self._is_chat and (choice := state.choice):
            text, footnote = (part.replace(choice.text, choice.question) for part in (text, footnote))
        above = self._wrapped(text, STYLES.get(reply.act, ""))
        notes = [self._wrapped(footnote), self._wrapped(read_as(reply), "dim")]
        if "pending" in reply.fields:  # the question, which is in the footnote, comes last
            notes.reverse()
        below = list(chain.from_iterable(notes))
        room = self._room - len(above) - len(below)
        self._print(above)
        if reply.table and has_table:
            is_cut = self._is_chat and reply.act == "answer"
            room -= self._page(reply.table, 0, room if is_cut else None)
        self._map(reply, state, room)
        self._print(below)

    @property
    def _room(self) -> int:
        return self._console.height - LINES_AROUND_A_REPLY

    def _print(self, lines: Iterable[Text], indent: int = 0) -> None:
        for line in lines:
            self._console.print(Text(" " * indent) + line, soft_wrap=True)

    def _wrapped(self, text: str, style: str = "") -> list[Text]:
        """Indented lines keep their indent, under bold headings. A long link stays whole, so that it can be opened."""
        lines, wrapped = _AFTER_A_LINK.sub("\\1\n", printable(text)).splitlines(), []
        is_outline = any(line.startswith(" ") for line in lines)
        for line in lines:
            indent = line[: len(line) - len(line.lstrip())]
            parts = textwrap.wrap(
                line, self._console.width, subsequent_indent=indent * 2, break_long_words=False, break_on_hyphens=False
            )
            wrapped += [Text(part, style="bold" if is_outline and not indent else style) for part in parts]
        return wrapped

    def _page(self, table: Table, start: int, room: int | None) -> int:
        """As many rows as go in that many lines, or with None all of them. Tells how many lines they took."""
        count = len(table.rows) if room is None else max(room, FEWEST_ROWS)
        while True:
            grid, end, hidden = lay_out(table, start, count, self._console.width - INDENT, with_bars=self._can_draw)
            lines = self._console.render_lines(
                Padding(grid, (0, 0, 0, INDENT), expand=False), pad=False, new_lines=True
            )
            if room is None or len(lines) <= room + 1 or count <= FEWEST_ROWS:
                break
            count -= 1  # some rows wrap
        self._console.print(Segments(chain.from_iterable(lines)))
        self._rest = (table, end) if end < len(table.rows) else None
        if self._rest:
            self._print(self._wrapped(f"{' ' * INDENT}and {len(table.rows) - end:,} more: /more, or /export", "dim"))
        if hidden:
            whole = "/export has them" if self._is_chat else "a pipe or --json gives them"
            self._print(self._wrapped(f"{' ' * INDENT}{counted(hidden, 'more column')}: {whole}", "dim"))
        return len(lines)

    def _map(self, reply: Reply, state: State, room: int) -> None:
        """Of the reply's `points`, or of its `path` with the things that the message named. A route is drawn once."""
        path = [[(lat, lon) for lat, lon in line] for line in reply.fields.get("path", ()) if line]
        marks = [Mark(point["name"], (point["lat"], point["lon"])) for point in reply.fields.get("points", ())]
        if path and not marks:
            meaning = next((topic.meaning for topic in state.topics if topic.domain.name == reply.domain), None)
            named = [node for node in walk(meaning) if isinstance(node, Place)]
            marks = [Mark(it.name, (it.lat, it.lon)) for it in named if it.lat is not None and it.lon is not None]
        if path and path == self._drawn and not reply.fields.get("show_map"):
            return
        self._drawn = path or self._drawn
        room = MAP_ROWS if reply.fields.get("show_map") else room
        columns = min(MAP_COLUMNS, self._console.width - INDENT - 1)
        rows = min(MAP_ROWS, room)
        if (path or marks) and self._can_draw and columns >= SMALLEST_MAP[0] and rows >= SMALLEST_MAP[1]:
            self._print(draw_map(marks, path, columns, rows), INDENT)
