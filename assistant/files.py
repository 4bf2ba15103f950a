"""Writing a file so that a kill or a full disk leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

NAME_KEPT = 50  # characters of a name in that of its draft, which must not be too long for the file system


def write_atomically(path: Path, text: str, *, is_private: bool = False) -> None:
    with draft_for(path, is_private=is_private) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")


@contextmanager
def draft_for(path: Path, *, is_private: bool = False) -> Iterator[Path]:
    """An empty file, which takes the path's place unless writing it fails."""
    target = path.resolve()  # a link stays a link
    draft = _draft(target, str(os.getpid()))
    try:
        draft.touch(0o600 if is_private else 0o666)
        if not is_private:
            with suppress(FileNotFoundError):
                draft.chmod(target.stat().st_mode | 0o200)  # a file that the user made private stays so
        yield draft
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the user knows nothing of the draft
    finally:
        if draft.exists():
            draft.unlink()


def erase(path: Path) -> None:
    """With any drafts of it that a kill has left. A link stays, and its target goes."""
    target = path.resolve()
    for each in (target, *target.parent.glob(_draft(target, "*").name)):
        if each.is_file():  # and not a device, to which a history may well be linked
            each.unlink()


def _draft(target: Path, process: str) -> Path:
    return target.with_name(f".{target.name[:NAME_KEPT]}.{process}.tmp")
