"""The interactive chat. Its prompt appears at once; the assistant is imported and opened behind it."""

import os
import textwrap
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions, is_done, is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from assistant.faults import explain, printable
from kb.allocator import Trimmer

if TYPE_CHECKING:
    from assistant.interfaces.chat.chat import Chat

WELCOME = "Whichway works offline, and asks instead of guessing. Try:"
NARROWEST = 10
SAMPLES = 3
MENU_LINES = 5
STYLE = Style.from_dict(
    {"title": "bold", "prompt": "bold ansicyan", "number": "ansicyan", "picked": "reverse", "quiet": "ansibrightblack"}
)


class PrivateHistory(FileHistory):
    """Readable by its owner alone. A folder that cannot be written costs the history, not the chat."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return ()

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            path = Path(os.fsdecode(self.filename))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            super().store_string(string)


class Terminal(Completer):
    def __init__(self, open_chat: Callable[[], "Chat"], history: Path | None) -> None:
        self._open_chat = open_chat
        self._opening: Future[Chat] | None = None
        self._is_first = True
        self._status = ""
        self._options: list[str] = []  # of the open question
        self._session: PromptSession[str] = PromptSession(
            self._message,
            history=PrivateHistory(history) if history else InMemoryHistory(),
            search_ignore_case=True,
            completer=self,
            complete_while_typing=Condition(lambda: self._typed.startswith("/")),
            reserve_space_for_menu=MENU_LINES,
            bottom_toolbar=self._toolbar,
            key_bindings=self._keys(),
            style=STYLE,
        )

    def run(self) -> None:
        line = self._read(pre_run=self._start_opening)
        assert self._opening is not None
        chat = self._opening.result()
        from assistant.interfaces.terminal.screen import Screen

        screen, trimmer, self._is_first = Screen(), Trimmer(), False
        while line is not None:
            try:
                screen.show(chat.say(line), chat.conversation.state)
                choice, self._status = chat.conversation.state.choice, printable(chat.status())
                self._options = list(map(printable, choice.labels)) if choice else []
            except KeyboardInterrupt:
                print("Stopped.")
            except OSError:
                raise
            except Exception as error:
                print(printable(explain(error)))
            if chat.is_over:
                return
            if not self._options:
                print()
            trimmer.trim_if_due()
            line = self._read()

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        if chat := self._chat:
            from assistant.interfaces.terminal.completion import completions

            with suppress(Exception):  # what is wrong is said once the message is sent
                return list(completions(chat, document.text_before_cursor))
        return ()

    @property
    def _chat(self) -> "Chat | None":
        opening = self._opening
        return opening.result() if opening and opening.done() and not opening.exception() else None

    @property
    def _typed(self) -> str:
        return self._session.default_buffer.text

    def _start_opening(self) -> None:
        """Once the first frame is drawn, which the imports would otherwise hold up."""
        app = self._session.app

        def finish(opening: "Future[Chat]") -> None:
            self._status = "" if opening.exception() else printable(opening.result().status())
            if opening.exception() and app.loop:
                with suppress(RuntimeError):  # the prompt has ended meanwhile
                    app.loop.call_soon_threadsafe(
                        lambda: app.is_running and not app.is_done and app.exit(exception=EOFError)
                    )
            app.invalidate()

        def start(_: object) -> None:
            if self._opening is None:
                self._opening = ThreadPoolExecutor(1).submit(self._open_chat)
                self._opening.add_done_callback(finish)

        app.after_render += start

    def _read(self, pre_run: Callable[[], None] | None = None) -> str | None:
        """The next line with something on it, or None when the user leaves."""
        while True:
            try:
                if line := self._session.prompt(pre_run=pre_run).strip():
                    return line
            except EOFError:
                return None
            except KeyboardInterrupt:
                state = self._chat and self._chat.conversation.state
                if not self._typed and state and state.is_waiting:
                    return "cancel"
            self._is_first, pre_run = False, None

    @property
    def _width(self) -> int:
        return max(self._session.output.get_size().columns - 2, NARROWEST)

    def _wrapped(self, text: str, indent: int) -> str:
        """prompt_toolkit cuts the lines above its input, instead of wrapping them."""
        return f"\n{' ' * indent}".join(textwrap.wrap(text, self._width - indent))

    def _message(self) -> StyleAndTextTuples:
        parts: StyleAndTextTuples = self._welcome() if self._is_first else []
        for number, option in enumerate(self._options, 1):
            style = "class:picked" if self._typed.strip() == str(number) and not is_done() else ""
            parts += [("class:number", f"  {number} "), (style, self._wrapped(option, 4)), ("", "\n")]
        return [*parts, ("", "\n" * bool(self._options)), ("class:prompt", "> ")]

    def _welcome(self) -> StyleAndTextTuples:
        """Each domain's first sample comes before any second one. Their lines are kept free until they are known."""
        domains = self._chat.conversation.parser.domains if self._chat else []
        rounds = zip_longest(*sorted((domain.samples for domain in domains), key=len, reverse=True))
        samples = [*filter(None, chain.from_iterable(rounds)), *[""] * SAMPLES][:SAMPLES]
        listed = "".join(f"  {self._wrapped(printable(sample), 4)}\n" for sample in samples)
        return [("class:title", f"{self._wrapped(WELCOME, 0)}\n"), ("class:quiet", f"{listed}\n")]

    def _toolbar(self) -> str:
        width = self._width
        keys = "Up/Down or a number picks, Ctrl-C cancels" if self._options else "/help, Tab completes, Ctrl-D leaves"
        if len(self._status) + len(keys) + 3 <= width:
            return f" {self._status}{keys:>{width - len(self._status)}}"
        text = self._status or keys
        return f" {text if len(text) <= width else text[: max(width - 3, 0)] + '...'}"

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        is_choosing = Condition(lambda: bool(self._options) and (not self._typed or self._typed.isdecimal()))

        def move(event: KeyPressEvent) -> None:
            step = 1 if event.key_sequence[0].key == "down" else -1
            at = int(self._typed[:2]) - 1 + step if self._typed else min(step, 0)
            event.current_buffer.document = Document(str(at % len(self._options) + 1))

        for key in ("up", "down"):
            keys.add(key, filter=is_choosing & ~has_completions & ~is_searching)(move)
        return keys
