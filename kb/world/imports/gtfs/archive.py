"""The tables in a feed's zip file."""

import codecs
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import TypeVar

from kb.errors import KnowledgeBaseError
from kb.progress import Progress
from kb.world.imports.text import fault, numbered_rows, plain, text_lines
from kb.world.imports.zips import check_packing, reading

LARGEST_UNPACKED_BYTES = 4_000_000_000
LARGEST_PACKING_RATIO = 200  # timetables pack about tenfold; this applies above _SMALL_BYTES
MOST_STOP_TIMES = 50_000_000
MOST_ROWS = 3_000_000  # in any other table

_SMALL_BYTES = 10_000_000
_REQUIRED = ("agency.txt", "stops.txt", "routes.txt", "trips.txt", "stop_times.txt")
_CALENDARS = ("calendar.txt", "calendar_dates.txt")
_OPTIONAL = (*_CALENDARS, "frequencies.txt", "transfers.txt", "feed_info.txt")
_SUFFIXES = (".txt", ".csv", ".txt.txt", ".txt.csv", ".csv.txt")  # as editors and spreadsheets save a table
_SHARE_OF_WORK = 0.6  # reading, against arranging what was read

Record = TypeVar("Record")


class Archive:
    def __init__(self, path: Path, zip_file: zipfile.ZipFile, encoding: str | None, progress: Progress) -> None:
        self._path, self._zip, self._encoding, self._progress = path, zip_file, encoding, progress
        self._members = self._find_members()
        self._bytes = sum(member.file_size for member in self._members.values())
        self._bytes_read = 0
        self.first_fault = ""  # among the rows that were passed over
        check_packing(str(path), self._members.values(), LARGEST_UNPACKED_BYTES)
        if self._bytes > max(_SMALL_BYTES, path.stat().st_size * LARGEST_PACKING_RATIO):
            raise KnowledgeBaseError(
                f"{path} unpacks to more than the limit of {LARGEST_PACKING_RATIO} times its size."
            )

    def label(self, table: str) -> str:
        return f"{self._path}: {table}"

    def note_fault(self, table: str, line: int, cause: object) -> None:
        self.first_fault = self.first_fault or f"{table}, line {line}: {cause}"

    def read(
        self, table: str, columns: str, parse: Callable[..., Record | None], faulty: set[str] | None = None
    ) -> Iterator[Record]:
        """Passes each row's line and cells to `parse`, whose ValueError is put down to that line.

        A column marked "?" may be absent, and reads as empty, but not all of them. An absent table has no rows.
        With `faulty`, a bad row does not stop the reading: its id, the first of `columns`, is added to that set.
        """
        if table not in self._members:
            return
        member, label = self._members[table], self.label(table)
        most_rows = MOST_STOP_TIMES if table == "stop_times.txt" else MOST_ROWS
        self._report(table, 0)
        with reading(label), self._zip.open(member) as stream:
            rows = numbered_rows(text_lines(stream, label, self._encoding_of(member)), label)
            line, header = next(rows, (0, []))
            if not header and table in _REQUIRED:
                raise fault(label, 1, "the file is empty")
            header = [heading.strip().lower() for heading in header]
            names = [name.rstrip("?") for name in columns.split()]
            missing = [name for name in columns.split() if name[-1] != "?" and name not in header]
            if header and (missing or set(names).isdisjoint(header)):
                rule = "GTFS wants the header first, and commas between columns"
                raise fault(label, line, f"the header has no column {(missing or names)[0]}. {rule}")
            pick = itemgetter(*(header.index(name) if name in header else -1 for name in names))
            padding = [""] * len(header)
            for count, (line, row) in enumerate(rows, 1):
                if count % 20_000 == 0:
                    self._report(table, stream.tell())
                if count > most_rows:
                    raise fault(label, line, f"there are more rows than the limit of {most_rows:,}")
                try:
                    record = parse(line, *map(str.strip, pick(row + padding)))
                except ValueError as error:
                    if faulty is None:
                        raise fault(label, line, error) from error
                    faulty.add(pick(row + padding)[0].strip())
                    self.note_fault(table, line, error)
                    continue
                if record is not None:
                    yield record
        self._bytes_read += member.file_size

    def report_arranging(self, share: float) -> None:
        self._progress("timetable", _SHARE_OF_WORK + (1 - _SHARE_OF_WORK) * share)

    def _report(self, table: str, position: int) -> None:
        self._progress(table, _SHARE_OF_WORK * (self._bytes_read + position) / (self._bytes or 1))

    def _encoding_of(self, member: zipfile.ZipInfo) -> str:
        """The user's encoding applies only to a file that is not UTF-8, since feeds mix encodings."""
        if self._encoding:
            with self._zip.open(member) as stream:
                try:
                    for _ in codecs.iterdecode(iter(lambda: stream.read(1 << 20), b""), "utf-8"):
                        pass
                except UnicodeDecodeError:
                    return self._encoding
        return "utf-8"

    def _find_members(self) -> dict[str, zipfile.ZipInfo]:
        """The feed may lie in a folder inside the zip."""
        folders: dict[PurePosixPath, dict[str, zipfile.ZipInfo]] = {}
        for member in sorted(self._zip.infolist(), key=_preference):
            path = _path_of(member)
            if (table := f"{path.name.partition('.')[0]}.txt") in _REQUIRED + _OPTIONAL and not member.is_dir():
                folders.setdefault(path.parent, {}).setdefault(table, member)
        feeds = [folder for folder, members in folders.items() if "stop_times.txt" in members]
        if len(feeds) > 1 and PurePosixPath() not in feeds:
            names = plain(", ".join(map(str, feeds)))
            raise KnowledgeBaseError(f"{self._path} holds several feeds ({names}). Zip and import each by itself.")
        members = folders[min(feeds)] if feeds else max(folders.values(), key=len, default={})
        for table, member in members.items():
            if _preference(member) == len(_SUFFIXES):
                named = plain(member.filename)
                raise KnowledgeBaseError(f"{self._path} holds {named}. Save it as {table}, with commas, or remove it.")
        missing = [table for table in _REQUIRED if table not in members]
        if not members.keys() & _CALENDARS:
            missing.append(" or ".join(_CALENDARS))
        if missing:
            raise KnowledgeBaseError(f"{self._path} is not a whole GTFS feed: it has no {', '.join(missing)}.")
        return members


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/").lower())


def _preference(member: zipfile.ZipInfo) -> int:
    suffix = "".join(_path_of(member).suffixes)
    return _SUFFIXES.index(suffix) if suffix in _SUFFIXES else len(_SUFFIXES)


@contextmanager
def open_archive(path: Path, encoding: str | None, progress: Progress) -> Iterator[Archive]:
    if path.is_dir():
        raise KnowledgeBaseError(f"{path} is a folder. Import the feed's zip file.")
    with reading(str(path)):
        zip_file = zipfile.ZipFile(path)
    with zip_file:
        yield Archive(path, zip_file, encoding, progress)
