"""Reads the imports of one kind, and notices when one is added, replaced or removed.

No file stays open between questions, since Windows could then neither replace nor remove it.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

from kb.errors import KnowledgeBaseError
from kb.world.imports.folder import Version, import_versions
from kb.world.imports.store import ImportFile

Reader = TypeVar("Reader")
Found = TypeVar("Found")


class Shelf(Generic[Reader]):
    def __init__(self, home: Path, kind: str, reader: Callable[[ImportFile], Reader]) -> None:
        self._home, self._kind, self._reader = home, kind, reader
        self._files: dict[Version, ImportFile] = {}
        self._readers: dict[Version, Reader] = {}
        self.problems: list[str] = []  # why imports were passed over by the last `gather`

    def gather(self, ask: Callable[[Reader], Iterable[Found]]) -> list[Found]:
        """What every import gives. One that cannot be read does not stop the others."""
        versions = import_versions(self._home, self._kind)
        self._close(self._files.keys() - versions)
        found: list[Found] = []
        self.problems = []
        for version in versions:
            try:
                found += self._ask(version, ask)
            except KnowledgeBaseError as error:
                self.problems.append(str(error))
        return found

    def _ask(self, version: Version, ask: Callable[[Reader], Iterable[Found]]) -> list[Found]:
        if version not in self._files:
            self._files[version] = ImportFile(version[0])
        try:
            if version not in self._readers:
                self._readers[version] = self._reader(self._files[version])
            return list(ask(self._readers[version]))
        except (ArithmeticError, AttributeError, LookupError, OSError, TypeError, ValueError) as error:
            # SQLite has no checksums, so damage inside a row shows only as values that make no sense.
            raise self._files[version].damaged(repr(error)) from error
        finally:
            self._files[version].close()

    def _close(self, versions: Iterable[Version]) -> None:
        for version in versions:
            self._readers.pop(version, None)
            self._files.pop(version).close()

    def close(self) -> None:
        self._close(list(self._files))
