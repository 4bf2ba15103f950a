"""Keeps the copy of some CSV files up to date."""

import re
from collections.abc import Sequence
from pathlib import Path

from domains.database.sheets.layout import Sheet
from domains.database.sheets.table import distinct, store
from kb import stamps
from kb.errors import KnowledgeBaseError
from kb.files import new_file, writing_alone
from kb.progress import Progress
from kb.query.store import stamp_of
from kb.world.imports.text import check_encoding

FORMAT_VERSION = 2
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
        self._notes = copy.with_suffix(".notes")

    @property
    def notes(self) -> list[str]:
        return self._notes.read_text("utf-8").splitlines() if self._notes.exists() else []

    def update(self, progress: Progress) -> None:
        files = list(dict.fromkeys(file for path in self._paths for file in _files_at(path)))
        if not stamps.vouches_for(self.copy, stamp := f"{FORMAT_VERSION} {self._encoding} {stamp_of(*files)}"):
            with writing_alone(self.copy):
                if not stamps.vouches_for(self.copy, stamp):  # another process may have copied them meanwhile
                    self._write(files, progress)
                    stamps.record(self.copy, stamp)

    def _write(self, files: Sequence[Path], progress: Progress) -> None:
        notes: list[str] = []
        names = distinct(
            [re.sub("^sqlite_", "", file.stem.encode(errors="replace").decode()) for file in files], "table"
        )
        with new_file(self.copy, APPLICATION_ID, FORMAT_VERSION) as connection:
            for at, (file, name) in enumerate(zip(files, names, strict=True)):
                progress(f"Copying {name}", at / len(files) / 2)
                try:
                    notes += store(Sheet(file, self._encoding), connection, name)
                except OSError as error:
                    raise KnowledgeBaseError(f"{file} cannot be read: {error.strerror}.") from error
            self._notes.write_text("\n".join(notes), "utf-8", "replace")


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        if not path.is_file():
            raise KnowledgeBaseError(f"There is no file at {path}.")
        return [path]
    files = [each for each in sorted(path.glob("[!.~]*")) if each.suffix.lower() in IN_A_FOLDER and each.is_file()]
    if not files:
        raise KnowledgeBaseError(f"There are no CSV files in {path}.")
    return files
