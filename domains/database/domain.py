"""A user's own database as a domain."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from assistant import (
    SAMPLE,
    Answer,
    Context,
    Facet,
    NotationError,
    Noted,
    Outcome,
    Progress,
    Standalone,
    Symbol,
    Token,
    Where,
    encoder_if_sound,
    tokenize,
    words,
)
from domains.database import selection as s
from domains.database.answers import Answerer
from domains.database.date_order import PRIORS as DATE_ORDER
from domains.database.date_order import date_order_features
from domains.database.facets import facets_of, tidied
from domains.database.naming import singular
from domains.database.notation import read_selection, written
from domains.database.nouns import Nouns
from domains.database.overview import Overview
from domains.database.paraphrase import Paraphraser
from domains.database.planner import Planner
from domains.database.reader.sense import makes_sense
from domains.database.reader.weights import CONFIDENCE, drawback, signs, weights_in
from domains.database.requests import reply_to_a_request
from domains.database.running import Runner
from domains.database.sample import sample_in
from domains.database.source import FOLDER, Source
from domains.database.terms import Wording
from domains.database.wordlist import Wordlist

if TYPE_CHECKING:
    from domains.database.reader.reader import Parse, Reader
    from domains.database.reader.search import Search
    from domains.database.reader.vectors import Vectors

VERBATIM = "in notation"
MAX_WORDS = 60  # of a question in English
MAX_CAVEATS = 3  # about what was left out of the database. Its description has them all

_OPENS_A_SELECTION = re.compile(r"\s*(\w+ of )?show\s")
_NOT_ENGLISH = re.compile(r"\w\.[\w*]|\w\(|[=<>]| limit (\d|best)| where (none )?has ")
_PLAINLY_NOTATION = re.compile(r"\b(sum|avg|count|min|max)\(| limit best| where (none )?has ")
_BEFORE_A_FIGURE = words("by the our my total average most least highest lowest best top much in and")


class DatabaseDomain(Standalone):
    name = "database"

    def __init__(
        self,
        db: Where,
        home: Path,
        encoder: Path | None = None,
        progress: Progress | None = None,
        encoding: str | None = None,
    ) -> None:
        """What is found out about the database is kept in `home`. `encoder` is the pretrained encoder's folder."""
        self.source = Source(sample_in(home) if db in (SAMPLE, [SAMPLE]) else db, home, progress, encoding)
        self.encoder, self._data = encoder, self.source.database.open(home)
        self._cache_folder = home / FOLDER
        self._version = self.source.database.version  # of the data that the rivals were last compared on
        self.priors = {VERBATIM: 5.0, CONFIDENCE + VERBATIM: 20.0, **DATE_ORDER, **weights_in()}
        self._take_in_schema()

    def _take_in_schema(self) -> None:
        self.schema = self.source.schema
        self.planner = Planner(self.schema, self.source.values)
        self.runner = Runner(self.planner, self._data)
        self.words = Paraphraser(nouns := Nouns(self.schema), self.planner)
        self.wordlist = Wordlist(self.schema, self.source.values, nouns, self.runner)
        self.overview = Overview(self.source, self.words, self.wordlist, self.runner)
        self._reader: Reader | None = None
        self._lately_read = lru_cache(4)(self._read)  # a message is read again at each answer about it
        self._wording = lru_cache(8)(self._worded)
        self.offers = f"answer questions about {self.source.title}, which has {self.overview.tables()}"
        self.samples = [*islice(self.overview.suggestions(), 2), "what's in here?"]

    def begin_turn(self) -> None:
        if self.source.refresh():
            self._take_in_schema()
        if self._version != self.source.database.version:
            self._version = self.source.database.version
            self.runner.forget_rows()

    def close(self) -> None:
        if self._reader:
            self._reader.save_vectors()
        self._data.close()
        self.source.close()

    # Reading

    def parses(self, tokens: Sequence[Token], context: Context) -> Iterator[Noted]:
        """A message is notation only if it can be nothing else: "show email" is English too, perhaps a follow-up."""
        if selection := self.verbatim(context.text):
            yield Noted(selection, (VERBATIM,))
        elif not (_OPENS_A_SELECTION.match(context.text) and _PLAINLY_NOTATION.search(context.text)):
            for meaning, notes in self.in_english(tokens, context):
                yield Noted(meaning, (*notes, *date_order_features(meaning, tokens, context.settings.date_order)))

    def in_english(self, tokens: Sequence[Token], context: Context) -> Iterable[Noted]:
        return [Noted(selection, features) for selection, features, _ in self._parses(tokens, context)]

    def derivation(self, meaning: Any, tokens: Sequence[Token], context: Context) -> Iterator[tuple[range, str]]:
        contexts = [] if self.verbatim(context.text) else [context, replace(context, topics=())]
        parses = (parse for each in contexts[: 1 + context.is_unsettled] for parse in self._parses(tokens, each))
        for start, end, part in next((parse.parts() for parse in parses if parse.selection == meaning), []):
            yield range(start, end), written(getattr(part, "value", part))

    def drawback(self, feature: str, *, has_more: bool) -> str:
        return drawback(feature, has_more=has_more)

    def open_terms(self, meaning: Any, context: Context) -> Mapping[tuple[str, ...], str]:
        return {} if self.verbatim(context.text) else self._wording_in(context).terms(meaning)

    def with_terms(self, meaning: Any, terms: Mapping[str, str], context: Context) -> s.Selection | None:
        other = self._wording_in(context).with_terms(meaning, terms, self.schema)
        return other if other and self.runner.plan(other) and makes_sense(other, self.planner) else None

    def _wording_in(self, context: Context) -> Wording:
        last = None if context.is_unsettled else self._last(context)
        return self._wording(context.text)._replace(last=last)

    def _worded(self, text: str) -> Wording:
        """A vague word is the one that names nothing, where a figure would stand: "by revenue", "most popular"."""
        tokens = tokenize(text)
        stems, unknown = [singular(token.word) for token in tokens], self.wordlist.unknown(tokens)
        is_vague = len(unknown) == 1 and (not unknown[0] or tokens[unknown[0] - 1].word in _BEFORE_A_FIGURE)
        vague = tokens[unknown[0]].word if is_vague else ""
        return Wording(frozenset(stems), [stems[at] for at in unknown], vague, None)

    def _parses(self, tokens: Sequence[Token], context: Context) -> list["Parse"]:
        if not (self.schema.columns and 0 < len(tokens) <= MAX_WORDS):
            return []
        return self._lately_read(context.text, tuple(tokens), context.now.date(), self._last(context))

    def _last(self, context: Context) -> s.Selection | None:
        """The question in hand, unless it names what has since left the database."""
        last: s.Selection | None = context.previous.get(self.name)
        return last if self.schema.still_has(last) else None

    def _read(self, text: str, tokens: Sequence[Token], today: date, last: s.Selection | None) -> list["Parse"]:
        if self._reader is None:
            from domains.database.reader.reader import Reader  # NumPy and the runtime are slow to import

            self._reader = Reader(self.source, *self._networks, self.runner)
        return self._reader.read(text, tokens, today, last)

    @cached_property
    def _networks(self) -> tuple["Search", "Vectors"]:
        from domains.database.reader.search import Search
        from domains.database.reader.vectors import Vectors

        encode = encoder_if_sound(self.encoder) if self.encoder else None
        return Search(cache_folder=self._cache_folder), Vectors(encode, self._cache_folder / "vectors")

    def signs(self, probability: float, features: Mapping[str, float]) -> dict[str, float]:
        return signs(probability, features)

    def verbatim(self, text: str) -> s.Selection | None:
        if _OPENS_A_SELECTION.match(text) and _NOT_ENGLISH.search(text):
            with suppress(NotationError):
                return read_selection(text, self.schema)
        return None

    def written(self, meaning: Any) -> str:
        return written(meaning)

    def read(self, text: str, context: Context, shared: Iterable[Symbol] = ()) -> s.Selection:
        return read_selection(text, self.schema)

    def keys_of(self, statement: str) -> Collection[Hashable]:
        return self.runner.keys_of(statement)

    def resolve(self, meaning: Any, context: Context) -> list[Noted]:
        return [Noted(meaning, ())] if self.runner.plan(meaning) else []

    def outcome(self, meaning: Any, context: Context) -> Outcome:
        return self.runner.outcome(meaning)

    # Replying

    def paraphrase(self, meaning: Any, context: Context) -> str:
        return self.words.selection(meaning)

    def answer(self, meaning: Any, outcome: Outcome, context: Context) -> Answer:
        answer = Answerer(self.runner, self.words).answer(meaning).followed_by(self.overview.not_stored(meaning))
        notes = self.overview.notes()
        if len(notes) > MAX_CAVEATS + 1:
            notes[MAX_CAVEATS:] = [f'Ask "what\'s in here?" for {len(notes) - MAX_CAVEATS:,} more such notes.']
        return replace(answer, caveats=tuple(notes))

    def decline(self, tokens: Sequence[Token], context: Context) -> str:
        if _OPENS_A_SELECTION.match(context.text) and _NOT_ENGLISH.search(context.text):
            try:
                read_selection(context.text, self.schema)
            except NotationError as error:
                return f"I can't read that as notation. {error}"
            return "That cannot be put to this database: its tables are not joined that way, or its types do not fit."
        if len(tokens) > MAX_WORDS:
            return f"I read up to {MAX_WORDS} words at a time. Please ask in steps, since each may build on the last."
        return self.overview.decline(tokens, context.text)

    def facets(self, meaning: Any, context: Context) -> dict[str, Facet]:
        return facets_of(tidied(meaning, self.source.values), self.words, self._wording(context.text).vague)

    def about_itself(self, tokens: Sequence[Token], context: Context) -> Answer | None:
        request = reply_to_a_request(tokens, self.wordlist, follows_a_query=bool(context.topics))
        return request or self.overview.asked_for(tokens)

    def status(self, context: Context) -> str:
        selection = self._last(context)
        return f"{self.source.title}: {self.words.selection(selection)}" if selection else self.source.title

    # Its words

    def owns_word(self, word: str) -> bool:
        return self.wordlist.owns(word)

    def names(self, tokens: Sequence[Token]) -> list[range]:
        return self.wordlist.names(tokens)

    def unknown_words(self, tokens: Sequence[Token]) -> list[int]:
        return self.wordlist.unknown(tokens)

    def completions(self, typed: str) -> Iterable[tuple[str, int, str]]:
        return self.wordlist.completions(typed)
