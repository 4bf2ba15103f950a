"""Puts the parts together: a knowledge base, the installed domains and the model."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import RLock
from typing import Any

from msgspec.structs import replace

from assistant.conversation import Conversation
from assistant.databases import Where, folder_of, terms_beside
from assistant.domain import Context, Domain, Json
from assistant.encoder import files
from assistant.encoder.reader import Reader
from assistant.english.annotators.units import UNITS
from assistant.english.language import english
from assistant.english.tokens import tokenize
from assistant.forms.form import with_learned_forms
from assistant.installed import chosen_domains, database_domain
from assistant.learning.log import Log
from assistant.learning.memory import Memory
from assistant.learning.terms import load_terms
from assistant.parser.chart import TooComplex
from assistant.parser.evidence import ReaderFailed
from assistant.parser.lexicon import LEXICONS
from assistant.parser.model import Model
from assistant.parser.search import THOROUGH
from assistant.parser.standalone import parser_for
from assistant.settings import Settings, default_home
from kb.progress import Progress
from kb.query.evaluator import Evaluator
from kb.query.names import NameIndex


class Assistant:
    """Open one, then hold any number of conversations with it. Threads that share it take turns."""

    def __init__(
        self,
        *,
        home: Path | None = None,
        kb: Path | None = None,
        db: Where | None = None,
        terms: Path | None = None,
        encoding: str | None = None,
        domains: Sequence[Domain | str] | None = None,
        model: Model | None = None,
        progress: Progress | None = None,
        learn: bool = False,
        encoder: Path | bool = True,
    ) -> None:
        """Only the data that the domains bring is opened. `kb` stands in for the default knowledge base.

        With `db`, it speaks of that database alone, and keeps what it stores in a folder of its own inside `home`.
        `terms` is a file of its terms, in place of any that lies beside it. `encoding` is that of CSV files.
        What was learned in `home` always applies. With `learn`, conversations are logged there and learned from.
        The pretrained encoder is used if the user has it, and never fetched. `encoder` is another folder, or False.
        """
        self.home = home or default_home()
        folder = _encoder_folder(self.home, encoder)
        if db is None and terms:
            raise ValueError("`terms` needs `db`.")
        if db is not None and (kb or domains is not None):
            raise ValueError("With `db`, there can be no `kb` and no other `domains`.")
        if db is None:
            model = model or Model.load()
            self.domains = list(with_learned_forms(chosen_domains(domains), model, folder))
            reader = Reader(folder, files.NETWORK) if folder and files.NETWORK.exists() else None
            self.parser = parser_for(english(), self.domains, model, reader)
        else:
            self.home = folder_of(db, self.home)
            self.domains = [database_domain(db, self.home, folder, progress, encoding)]
            self.parser = parser_for(english(), self.domains, model or Model())
        if LEXICONS in self.parser.model.parts:
            from assistant.parser.induced.reading import lexicons_of

            self.parser.induced = lexicons_of(self.parser.model, self.domains, UNITS.values())
        brought = dict.fromkeys(domain.database for domain in self.domains if domain.database)
        self._data = {data: Evaluator(data.open(self.home, kb, progress)) for data in brought}
        self._names = NameIndex(*(evaluator.kb.directory for evaluator in self._data.values()))
        self._resources: dict[object, object] = {}
        self.memory = Memory(Log(self.home, writable=learn), self.parser, self.context)
        self._lock = RLock()
        if db is not None and (path := Path(terms).resolve() if terms else terms_beside(db)):
            self.memory.share(path, [])
            if terms or path.exists():
                load_terms(path, self.memory, self.context(datetime.now()))

    @property
    def kb(self) -> Any:
        """The default knowledge base, where a domain has brought it."""
        return self.context(datetime.now()).kb

    def conversation(
        self, settings: Settings | None = None, *, session: str | None = None, never_ask: bool = False
    ) -> Conversation:
        """A named `session` recalls only what was said under that name."""
        with self._lock:
            return Conversation(
                self.memory, self.context, self._lock, settings or Settings(), session=session, never_ask=never_ask
            )

    def restore(self, saved: Json | str | bytes) -> Conversation:
        """The conversation that `Conversation.to_json` gave, as it is or as JSON text. Raises `InputError`."""
        with self._lock:
            return Conversation.restored(saved, self.memory, self.context, self._lock)

    def context(self, now: datetime) -> Context:
        """The context of a conversation's first message."""
        return Context(self._names, self._data, Settings(), now, self.home, resources=self._resources)

    def warm_up(self) -> None:
        """Build now what first messages would wait for, such as the reader and pieces of SQL."""
        context = self.context(datetime.now())
        if reader := self.parser.reader:
            with self._lock, suppress(ReaderFailed):  # the parser drops it when it fails again
                self.parser.sentence(tokenize("hello"), context).consult(reader)
        for sample in (sample for domain in self.domains for sample in domain.samples):
            with self._lock, suppress(TooComplex):
                self.parser.read(tokenize(sample), replace(context, text=sample), THOROUGH)
            if self.parser.standalone:  # one warms it up, and each runs queries on a database of any size
                break

    def read_meaning(self, text: str, domain: str) -> Any:
        """The meaning that a reply of that domain gives in notation. Raises `NotationError`."""
        own = next((each for each in self.domains if each.name == domain), Domain())
        with self._lock:
            return own.read(text, self.context(datetime.now()), UNITS.values())

    def close(self) -> None:
        for resource in self._resources.values():
            if close := getattr(resource, "close", None):
                close()
        self.memory.log.close()
        if self.parser.standalone:
            self.parser.standalone.close()
        for evaluator in self._data.values():
            evaluator.kb.close()


def fetch_encoder(home: Path | None = None, *, source: Path | None = None, progress: Progress | None = None) -> Path:
    """Downloads the pretrained encoder unless `home` has it, or copies it from `source`. Raises `EncoderError`."""
    from assistant.encoder.fetching import fetch

    home = home or default_home()
    fetch(home, source, progress or (lambda _step, _done: None))
    return home / files.FOLDER


def _encoder_folder(home: Path, encoder: Path | bool) -> Path | None:
    if encoder is False:
        return None
    if encoder is not True and (fault := files.fault_in(encoder)):
        raise files.EncoderError(fault)
    return files.folder_in(home) if encoder is True else encoder
