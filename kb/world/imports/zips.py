"""What every zip file is held to before it is read."""

import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from kb.errors import KnowledgeBaseError
from kb.world.imports.text import plain

_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others with no bound on memory


def check_packing(label: str, members: Collection[zipfile.ZipInfo], most_bytes: int) -> None:
    if any(member.compress_type not in _METHODS for member in members):
        raise KnowledgeBaseError(f"{label} is packed by an unusual method. Zip its files again, with Deflate.")
    if sum(member.file_size for member in members) > most_bytes:
        raise KnowledgeBaseError(f"{label} unpacks to more than the limit of {most_bytes // 10**6:,} MB.")


@contextmanager
def reading(label: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot read {label}: {error.strerror or error}") from error
    except _ERRORS as error:
        raise KnowledgeBaseError(
            f"Cannot read {label}: it is not a zip file, or is cut short, damaged or encrypted ({plain(str(error))})."
        ) from error
