"""Opens a user's database, and keeps its schema and the index of its values up to date."""

from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from assistant import Where
from domains.database.cache_files import read_cache, write_cache
from domains.database.findings import Findings
from domains.database.links import Linker
from domains.database.overlap import Overlaps
from domains.database.sheets.copying import Sheets, are_sheets
from domains.database.survey import LARGE
from domains.database.values import Values
from domains.database.watch import Watched
from kb.errors import KnowledgeBaseError
from kb.files import failures_explained
from kb.progress import Progress
from kb.query.reflection import locate
from kb.query.store import QueryTooLarge
from kb.query.store import Source as Credit

FORMAT_VERSION = 6  # of what is kept. Raise it when a survey would find something else.
FOLDER, KEPT = "source", "findings"
CHECK_SECONDS = 3.0  # for checks once the keys are found, and half as many before. The rest wait for a question.
SMALL = 300_000  # cells, in a database that is surveyed anew after any change


class _Kept(msgspec.Struct):
    stamp: str
    findings: Findings
    index: bytes


class Source:
    """An SQLite file, an SQLAlchemy URL, or CSV files or a folder of them. `title` names it, with no password."""

    def __init__(
        self, db: Where, home: Path | None = None, progress: Progress | None = None, encoding: str | None = None
    ) -> None:
        """`home` is a folder for it alone. `encoding` is that of CSV files, if they are not Unicode."""
        given, progress = [db] if isinstance(db, Path | str) else list(db), progress or _unreported
        self._sheets: Sheets | None = None
        self._refreshed_at: object = None
        with ExitStack() as stack:
            if are_sheets(given):
                paths = [Path(each).resolve() for each in given]
                self.title = ", ".join(path.name for path in paths)
                folder = _folder_in(home) if home else Path(stack.enter_context(TemporaryDirectory()))
                self._sheets = Sheets(paths, folder / "copy.sqlite", encoding)
                self._sheets.update(progress)
                where: Path | str = self._sheets.copy
            else:
                location = locate(where := given[0])
                self.title = location.name if isinstance(location, Path) else location.database or "your database"
            self.database = Watched(where, Credit(self.title, "", ""))
            self._survey, self._home = self.database.survey, home
            stack.callback(self._survey.store.close)
            self.schema = self.database.symbols.schema
            self._overlaps = Overlaps(self._survey.store, self.database.schema)
            self.values = Values(self._survey, self.database.symbols)
            self._start(progress)
            self._resources = stack.pop_all()

    @property
    def notes(self) -> list[str]:
        """What was left out, and why."""
        left_out = [f"{table} is left out: {cause}" for table, cause in self._survey.findings.left_out.items()]
        return [*(self._sheets.notes if self._sheets else ()), *left_out]

    def refresh(self) -> bool:
        """Call it before each turn. Says whether the schema has changed: in place, so that symbols stay valid."""
        self.values.forget()
        if self._sheets:
            self._sheets.update(_unreported)
        if (version := self._survey.store.version()) != self._refreshed_at:
            self._follow(version)
            self.database.notice_changes()
            self._refreshed_at = version
        outline = self._outline
        if self._outlined_from is not self.database.declared_from:
            self._note_outline()
        return outline != self._outline

    def close(self) -> None:
        with self._resources, suppress(KnowledgeBaseError):
            if self._checked() > self._kept_checks and self._stamp() == self._opened_at:
                self._keep()
        self._survey.index.close()

    def _follow(self, version: object) -> None:
        """A large database whose schema is the same is checked only as questions need it."""
        declared, before = self.database.read_schema(), self.database.schema
        if declared == before and self._survey.cells > SMALL:
            return
        self.database.schema = declared
        try:
            if declared == before and not self._survey.findings.left_out:
                self._survey_changes()
            else:
                self._survey_anew(_unreported)
        except BaseException:
            self.database.schema = before  # so that the next turn tries again
            self._survey.outdate()
            raise
        self.database.version = version

    def _start(self, progress: Progress) -> None:
        self.database.version = self._refreshed_at = self._survey.store.version()
        self._opened_at = self._stamp()
        if kept := self._kept():
            self._survey.adopt(kept.findings, kept.index)
            self.database.declare()
        else:
            self._survey_anew(progress)
        if not self.schema.tables:
            raise KnowledgeBaseError(" ".join([f"{self.title} has no tables to ask about.", *self.notes[:1]]))
        if not kept:
            self._keep()
        self._kept_checks = self._checked()
        self._note_outline()

    def _survey_anew(self, progress: Progress) -> None:
        self._survey.sample(progress)
        self._overlaps = Overlaps(self._survey.store, self.database.schema)
        self._settle(progress)

    def _survey_changes(self) -> None:
        try:
            changed = self._survey.resample()
        except (KnowledgeBaseError, QueryTooLarge):  # a new survey can leave out the table at fault
            self._survey_anew(_unreported)
        else:
            self._overlaps.forget(changed)
            if changed:
                self._settle(_unreported)

    def _settle(self, progress: Progress) -> None:
        survey = self._survey
        progress("Finding keys", 0.7)
        survey.check_some(CHECK_SECONDS / 2, LARGE)
        self.database.declare()
        survey.settle(Linker(self.schema.tables, self.database.schema, survey, self._overlaps).references())
        progress("Checking columns", 0.8)
        survey.check_some(CHECK_SECONDS)
        self.database.declare()

    def _note_outline(self) -> None:
        """All of the schema that a reader depends on."""
        columns, links = self.schema.columns, self.schema.links
        self._outline = [(each, each.contents) for each in columns], [each.relation for each in links]
        self._outlined_from = self.database.declared_from

    def _checked(self) -> int:
        return sum(self._survey[place].is_checked for place in self._survey.places)

    # The home folder

    def _stamp(self) -> str:
        return ascii((FORMAT_VERSION, self._survey.store.stamp(), self.database.schema.types))

    def _kept(self) -> _Kept | None:
        kept = self._home and read_cache(self._home / FOLDER / KEPT, _Kept)
        return kept if kept and kept.stamp == self._opened_at and not kept.findings.left_out else None

    def _keep(self) -> None:
        if self._home:
            kept = _Kept(self._opened_at, self._survey.findings, self._survey.index.saved())
            write_cache(self._home / FOLDER / KEPT, kept)


def _folder_in(home: Path) -> Path:
    """Only its owner may read it, since it holds values from the database."""
    with failures_explained(folder := home / FOLDER):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def _unreported(step: str, done: float) -> None:
    pass
