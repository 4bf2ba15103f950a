"""Finds the installed domains, and says where one that does not load goes wrong."""

from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from assistant.databases import Where
from assistant.domain import Domain, Progress
from assistant.parser.rules import GrammarError
from assistant.standalone import Standalone
from kb.errors import KnowledgeBaseError

GROUP = "whichway.domains"
STANDALONE = "whichway.standalone"


def installed_domains() -> list[Domain]:
    return [_load(entry) for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)]


def database_domain(db: Where, home: Path, encoder: Path | None, progress: Progress | None) -> Standalone:
    """`home` is that database's own folder, and `encoder` the pretrained encoder's, if the user has it."""
    for entry in entry_points(group=STANDALONE, name="database"):
        domain: Standalone = entry.load()(db, home, encoder, progress)
        return domain
    raise GrammarError("The domain for databases is not registered. Install Whichway again (pip install -e .).")


def _load(entry: EntryPoint) -> Domain:
    try:
        domain = entry.load()
    except Exception as error:
        cause = error if isinstance(error, GrammarError | KnowledgeBaseError) else f"{type(error).__name__}: {error}"
        raise GrammarError(f"The domain {entry.name} does not load. {_place(error, entry)}: {cause}") from error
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
