"""The standing data on one day, as the zip file of its repository."""

from collections.abc import Iterator
from datetime import date
from io import BytesIO
from operator import itemgetter
from pathlib import Path
from zipfile import ZipFile

from kb.errors import KnowledgeBaseError
from kb.world.imports.text import fault, numbered_rows, text_lines
from kb.world.imports.zips import check_packing, reading

LARGEST_UNPACKED_BYTES = 200_000_000


class Snapshot:
    def __init__(self, file: Path | BytesIO, label: str) -> None:
        self._file, self.label = file, label
        with reading(label), ZipFile(file) as archive:
            tables = [it for it in archive.infolist() if "/schema-01/" in it.filename and it.filename.endswith(".csv")]
            check_packing(label, tables, LARGEST_UNPACKED_BYTES)
            self._tables = tables
            self.day = max((date(*it.date_time[:3]) for it in tables), default=None)

    def rows(self, subject: str, columns: str) -> Iterator[tuple[str, ...]]:
        """Of all the tables on a subject: routes, airlines or airports."""
        if not (tables := [it for it in self._tables if f"/{subject}/schema-01/" in f"/{it.filename}"]):
            raise KnowledgeBaseError(f"{self.label} is not the standing data: it holds no {subject}.")
        with reading(self.label), ZipFile(self._file) as archive:
            for table in tables:
                label = f"{self.label}: {ascii(table.filename)[1:-1]}"
                with archive.open(table) as stream:
                    rows = numbered_rows(text_lines(stream, label, "utf-8"), label)
                    _, header = next(rows, (0, columns.split()))
                    if missing := [column for column in columns.split() if column not in header]:
                        raise fault(label, 1, f"the header has no column {missing[0]}")
                    pick = itemgetter(*map(header.index, columns.split()))
                    yield from (pick(row) for _, row in rows if len(row) >= len(header))
