"""A user's own database as a domain."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from assistant import SAMPLE, Answer, Context, NotationError, Noted, Outcome, Progress, Standalone, Symbol, Token, Where
from domains.database import selection as s
from domains.database.answers import Answerer
from domains.database.notation import read_selection, written
from domains.database.nouns import Nouns
from domains.database.paraphrase import Paraphraser
from domains.database.planner import Planner
from domains.database.running import EMPTY, NULLS, Runner
from domains.database.sample import sample_in
from domains.database.source import open_source

VERBATIM = "in notation"

_OPENS_A_SELECTION = re.compile(r"\s*(\w+ of )?show\s")
_NOT_ENGLISH = re.compile(r"\w\.[\w*]|\w\(|[=<>]| limit (\d|best)| where (none )?has ")


class DatabaseDomain(Standalone):
    name = "database"
    priors = {VERBATIM: 5.0, EMPTY: -1.5, NULLS: -1.5}  # noqa: RUF012

    def __init__(self, db: Where, home: Path, encoder: Path | None = None, progress: Progress | None = None) -> None:
        """What is found out about the database is kept in `home`. `encoder` is the pretrained encoder's folder."""
        self.source = open_source(sample_in(home) if db in (SAMPLE, [SAMPLE]) else db, home, progress)
        self.encoder, self._data = encoder, self.source.database.open(home)
        self._take_in_schema()

    def _take_in_schema(self) -> None:
        self.schema = self.source.schema
        self.planner = Planner(self.schema, self.source.values)
        self.runner = Runner(self.planner, self._data)
        self.words = Paraphraser(Nouns(self.schema), self.planner)
        self.offers = "answer questions about this database"

    def begin_turn(self) -> None:
        if self.source.refresh():
            self._take_in_schema()
        self.runner.forget_rows()

    def close(self) -> None:
        self._data.close()

    # Reading

    def parses(self, tokens: Sequence[Token], context: Context) -> Iterator[Noted]:
        """ "Show email" is English too, and may be a follow-up. So it is notation only if it is nothing else."""
        if selection := self.verbatim(context.text):
            yield Noted(selection, (VERBATIM,))
        elif found := list(self.in_english(tokens, context)):
            yield from found
        elif tokens and (selection := self._in_notation(context.text[tokens[0].start :])):
            yield Noted(selection, ())

    def in_english(self, tokens: Sequence[Token], context: Context) -> Iterable[Noted]:
        """The selections that a message may mean, after the one in `context.previous`."""
        return ()

    def verbatim(self, text: str) -> s.Selection | None:
        return self._in_notation(text) if _NOT_ENGLISH.search(text) else None

    def _in_notation(self, text: str) -> s.Selection | None:
        with suppress(NotationError):
            return read_selection(text, self.schema) if _OPENS_A_SELECTION.match(text) else None
        return None

    def written(self, meaning: Any) -> str:
        return written(meaning)

    def read(self, text: str, context: Context, shared: Iterable[Symbol] = ()) -> s.Selection:
        return read_selection(text, self.schema)

    def resolve(self, meaning: Any, context: Context) -> list[Noted]:
        return [Noted(meaning, ())] if self.runner.plan(meaning) else []

    def outcome(self, meaning: Any, context: Context) -> Outcome:
        return self.runner.outcome(meaning)

    # Replying

    def paraphrase(self, meaning: Any, context: Context) -> str:
        return self.words.selection(meaning)

    def answer(self, meaning: Any, outcome: Outcome, context: Context) -> Answer:
        return Answerer(self.runner, self.words).answer(meaning)

    def decline(self, tokens: Sequence[Token], context: Context) -> str:
        if _OPENS_A_SELECTION.match(context.text) and _NOT_ENGLISH.search(context.text):
            try:
                read_selection(context.text, self.schema)
            except NotationError as error:
                return f"I can't read that as notation. {error}"
            return "That cannot be put to this database: its tables are not joined that way, or its types do not fit."
        return "I didn't understand that."
