"""Puts the parts together: a knowledge base, the installed domains and the model."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from assistant.dialog.conversation import Conversation
from assistant.domain import Context, Domain, Progress
from assistant.english.annotators.units import UNITS
from assistant.english.tokens import tokenize
from assistant.installed import installed_domains
from assistant.learning.log import Log
from assistant.learning.memory import Memory
from assistant.parser.chart import TooComplex
from assistant.parser.model import Model
from assistant.parser.parser import THOROUGH, Parser
from assistant.settings import Settings, default_home
from kb.query.evaluator import Evaluator
from kb.query.names import NameIndex
from kb.query.notation import read_notation
from kb.query.store import KnowledgeBase
from kb.world.build import ensure_built


class Assistant:
    """Open one, then hold any number of conversations with it, from one thread at a time."""

    def __init__(
        self,
        *,
        home: Path | None = None,
        kb: Path | None = None,
        domains: Sequence[Domain] | None = None,
        model: Model | None = None,
        progress: Progress | None = None,
        learn: bool = False,
    ) -> None:
        """With no `kb`, the default one is used, and first built in `home` if need be.

        What was learned in `home` always applies. With `learn`, conversations are logged there and learned from.
        """
        self.home = home or default_home()
        self.kb = KnowledgeBase(kb or ensure_built(self.home, progress))
        self.domains = installed_domains() if domains is None else list(domains)
        self.parser = Parser(self.domains, model or Model.load())
        brought = [domain.database for domain in self.domains if domain.database]
        self._databases = {each: Evaluator(KnowledgeBase(each.ensure_copied(self.home))) for each in brought}
        self._kbs = [self.kb, *(evaluator.kb for evaluator in self._databases.values())]
        self._names, self._evaluator = NameIndex(*self._kbs), Evaluator(self.kb)
        self._resources: dict[object, object] = {}
        self.memory = Memory(Log(self.home, writable=learn), self.parser, self.context)

    def conversation(self, settings: Settings | None = None, *, never_ask: bool = False) -> Conversation:
        return Conversation(self, settings or Settings(), never_ask=never_ask)

    def context(self, now: datetime) -> Context:
        """The context of a conversation's first message."""
        shared = self.kb, self._names, self._evaluator
        return Context(*shared, Settings(), now, self.home, resources=self._resources, databases=self._databases)

    def warm_up(self) -> None:
        """Build now what first messages would wait for, such as pieces of SQL. Worth it before many of them."""
        context = self.context(datetime.now())
        for sample in (sample for domain in self.domains for sample in domain.samples):
            with suppress(TooComplex):
                self.parser.read(tokenize(sample), context, THOROUGH)

    def read_meaning(self, text: str, domain: str) -> Any:
        """The meaning that a reply of that domain gives in notation. Raises `NotationError`."""
        symbols = [symbol for each in self.domains if each.name == domain for symbol in each.symbols]
        return read_notation(text, [*symbols, *UNITS.values()], self._names.things)

    def close(self) -> None:
        for resource in self._resources.values():
            if close := getattr(resource, "close", None):
                close()
        self.memory.log.close()
        for kb in self._kbs:
            kb.close()
