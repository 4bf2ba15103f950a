"""Finds the installed domains, and says where one that does not load goes wrong."""

import re
from collections.abc import Sequence
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from assistant.databases import Where
from assistant.domain import Domain, Form
from assistant.faults import InputError
from assistant.parser.rules import GrammarError
from assistant.standalone import Standalone
from kb.errors import KnowledgeBaseError
from kb.progress import Progress

GROUP = "whichway.domains"
STANDALONE = "whichway.standalone"


def installed_domains() -> list[Domain]:
    return [_load(entry) for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)]


def chosen_domains(chosen: Sequence[Domain | str] | None) -> list[Domain]:
    """A name stands for the installed domain that has it. None stands for them all. No other is imported."""
    if chosen is None:
        return _checked(installed_domains())
    names = [each for each in chosen if isinstance(each, str)]
    entries = {entry.name: entry for entry in entry_points(group=GROUP)} if names else {}
    for name in (name for name in names if name not in entries):
        raise InputError(f"No domain “{name}” is installed. There are {', '.join(sorted(entries))}.")
    return _checked([_load(entries[each]) if isinstance(each, str) else each for each in dict.fromkeys(chosen)])


def _checked(domains: list[Domain]) -> list[Domain]:
    names: set[str] = set()
    for domain in domains:
        kind = f"{type(domain).__module__}.{type(domain).__name__}"
        if not isinstance(domain, Domain):
            raise GrammarError(f"{domain!r} is not an instance of Domain.")
        for member in ("name", *["bag"] * isinstance(domain, Form)):
            if not hasattr(domain, member):
                raise GrammarError(f"The domain of the class {kind} needs a `{member}`.")
        if domain.name in names:
            raise GrammarError(f"Two domains are named {domain.name}. One is of the class {kind}.")
        names.add(domain.name)
    return domains


def database_domain(
    db: Where, home: Path, encoder: Path | None, progress: Progress | None, encoding: str | None
) -> Standalone:
    """`home` is that database's own folder, and `encoder` the pretrained encoder's, if the user has it."""
    for entry in entry_points(group=STANDALONE, name="database"):
        domain: Standalone = entry.load()(db, home, encoder, progress, encoding)
        return domain
    raise GrammarError("The domain for databases is not registered. Install Whichway again (pip install -e .).")


def _load(entry: EntryPoint) -> Domain:
    try:
        domain = entry.load()
    except Exception as error:
        cause = error if isinstance(error, GrammarError | KnowledgeBaseError) else f"{type(error).__name__}: {error}"
        place = "" if re.match(r".+\.py:\d+: ", str(cause)) else f"{_place(error, entry)}: "
        raise GrammarError(f"The domain {entry.name} does not load. {place}{cause}") from error
    if not isinstance(domain, Domain):
        raise GrammarError(f"The domain {entry.name} does not load. {entry.value} is not an instance of Domain.")
    return domain


def _place(error: Exception, entry: EntryPoint) -> str:
    """The last line of the domain's own package that ran."""
    from traceback import walk_tb

    package = entry.module.partition(".")[0]
    places = [
        f"{frame.f_code.co_filename}:{line}"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return places[-1] if places else entry.value
