"""Keeps the imports of one kind open, and notices when one is added, replaced or removed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from kb.errors import KnowledgeBaseError
from kb.imports.folder import import_files
from kb.imports.store import ImportFile

Reader = TypeVar("Reader")
Found = TypeVar("Found")


class Shelf(Generic[Reader]):
    def __init__(self, home: Path, kind: str, reader: Callable[[ImportFile], Reader]) -> None:
        self._home, self._kind, self._reader = home, kind, reader
        self._open: dict[tuple[Path, int, int], tuple[ImportFile, Reader]] = {}
        self.problems: list[str] = []  # why imports were passed over by the last `gather`

    def gather(self, ask: Callable[[Reader], Iterable[Found]]) -> list[Found]:
        """What every import gives. One that cannot be read does not stop the others."""
        versions = []
        for path in import_files(self._home, self._kind):
            with suppress(OSError):  # removed this moment
                status = path.stat()
                versions.append((path, status.st_ino, status.st_mtime_ns))
        for gone in self._open.keys() - versions:
            self._open.pop(gone)[0].close()
        found: list[Found] = []
        self.problems = []
        for version in versions:
            try:
                if version not in self._open:
                    file = ImportFile(version[0])
                    self._open[version] = file, self._reader(file)
                found += list(ask(self._open[version][1]))
            except KnowledgeBaseError as error:
                self.problems.append(str(error))
        return found

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1][0].close()
