"""Keeps the copy of some CSV files up to date."""

from collections.abc import Sequence
from pathlib import Path

from domains.database.cache_files import read_cache, write_cache
from domains.database.sheets.layout import Sheet
from domains.database.sheets.table import distinct, store
from kb import stamps
from kb.errors import KnowledgeBaseError
from kb.files import new_file, writing_alone
from kb.progress import Progress
from kb.query.store import stamp_of
from kb.world.imports.text import check_encoding

FORMAT_VERSION = 3
APPLICATION_ID = 0x57575348  # "WWSH"
IN_A_FOLDER = (".csv", ".tsv")
SUFFIXES = (*IN_A_FOLDER, ".tab", ".txt")
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def are_sheets(given: Sequence[Path | str]) -> bool:
    """Whether they are CSV files or folders of them, rather than one database."""
    found = ["://" not in str(it) and (Path(it).suffix.lower() in SUFFIXES or Path(it).is_dir()) for it in given]
    if workbook := next((it for it in given if Path(it).suffix.lower() in WORKBOOKS and Path(it).is_file()), None):
        raise KnowledgeBaseError(f"{workbook} is a workbook. Save its sheets as CSV files.")
    if len(given) != 1 and not (given and all(found)):
        raise KnowledgeBaseError("Name one database, or any number of CSV files.")
    return all(found)


class Sheets:
    def __init__(self, paths: Sequence[Path], copy: Path, encoding: str | None) -> None:
        check_encoding(encoding)
        self._paths, self.copy, self._encoding = paths, copy, encoding
        self._notes_file = copy.with_suffix(".notes")
        self.notes: list[str] = []  # on what was left out
        self._noted_at = ""  # the stamp of the files that they are about

    def update(self, progress: Progress) -> None:
        files = list(dict.fromkeys(file for path in self._paths for file in _files_at(path)))
        if not self._is_current(stamp := f"{FORMAT_VERSION} {self._encoding} {stamp_of(*files)}"):
            with writing_alone(self.copy):
                if not self._is_current(stamp):  # another process may have copied them meanwhile
                    self.notes, self._noted_at = self._write(files, progress), stamp
                    write_cache(self._notes_file, (stamp, self.notes))
                    stamps.record(self.copy, stamp)

    def _is_current(self, stamp: str) -> bool:
        """A copy whose notes are lost is made again, lest rows be left out unsaid."""
        if self._noted_at != stamp:
            self._noted_at, self.notes = read_cache(self._notes_file, tuple[str, list[str]]) or ("", [])
        return self._noted_at == stamp and stamps.vouches_for(self.copy, stamp)

    def _write(self, files: Sequence[Path], progress: Progress) -> list[str]:
        """Gives the notes."""
        notes: list[str] = []
        names = distinct([_encodable(file.stem).removeprefix("sqlite_") for file in files], "table")
        with new_file(self.copy, APPLICATION_ID, FORMAT_VERSION) as connection:
            for at, (file, name) in enumerate(zip(files, names, strict=True)):
                progress(f"Copying {name}", at / len(files) / 2)
                try:
                    notes += store(Sheet(file, self._encoding), connection, name)
                except OSError as error:
                    raise KnowledgeBaseError(f"{file} cannot be read: {error.strerror}.") from error
        return list(map(_encodable, notes))


def _encodable(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return text.encode(errors="replace").decode()


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        if not path.is_file():
            raise KnowledgeBaseError(f"There is no file at {path}.")
        return [path]
    files = [each for each in sorted(path.glob("[!.~]*")) if each.suffix.lower() in IN_A_FOLDER and each.is_file()]
    if not files:
        raise KnowledgeBaseError(f"There are no CSV files in {path}.")
    return files
