"""Puts the encoder into the home folder, whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from assistant.encoder import files, hub
from assistant.encoder.files import FILES, FOLDER, GAVE_UP, EncoderError
from kb import stamps
from kb.errors import KnowledgeBaseError
from kb.files import PARTIAL_SUFFIX, failures_explained, lock
from kb.progress import Progress


def fetch(home: Path, source: Path | None, progress: Progress, *, is_first_run: bool = False) -> bool:
    """From the folder `source`, or else from Hugging Face. Tells whether there was anything to do.

    A first run that fails leaves a mark, and later ones do not try.
    """
    if files.is_off():
        raise EncoderError(f"{files.VARIABLE} turns the encoder off, so nothing is fetched.")
    if not files.NETWORK.exists():
        raise EncoderError(f"This installation lacks {files.NETWORK}, without which the encoder is of no use.")
    folder = home / FOLDER
    try:
        with failures_explained(folder), lock(folder):
            # Another process may have fetched it meanwhile, or given up.
            if not (files.is_due(home) if is_first_run else files.fault_in(folder, trusts_stamps=False)):
                return False
            folder.mkdir(exist_ok=True)
            try:
                _install(folder, _gather(folder, source, progress))
            except (EncoderError, OSError):
                if is_first_run:
                    (folder / GAVE_UP).touch()
                raise
    except KnowledgeBaseError as error:
        raise EncoderError(f"{error}.") from error
    return True


def _gather(folder: Path, source: Path | None, progress: Progress) -> dict[str, bytes]:
    if source:
        return {name: files.read(source, name) for name in FILES}
    contents: dict[str, bytes] = {}
    total = sum(expected.size for expected in FILES.values())
    if shutil.disk_usage(folder).free < total:
        raise EncoderError(f"Cannot write {folder}: the disk has less than {total / 1e6:.0f} MB free.")

    def report(size: int) -> None:
        size += sum(map(len, contents.values()))
        progress(f"{size / 1e6:.1f} of {total / 1e6:.1f} MB", size / total)

    report(0)
    for name in FILES:
        contents[name] = hub.download(name, report)
    return contents


def _install(folder: Path, contents: dict[str, bytes]) -> None:
    """Under the lock, so a draft's name is fixed, and one that a kill has left is written over."""
    drafts = {name: folder / f"{name}{PARTIAL_SUFFIX}" for name in contents}
    try:
        for name, draft in drafts.items():
            draft.parent.mkdir(exist_ok=True)
            with draft.open("wb") as file:
                file.write(contents[name])
                file.flush()
                os.fsync(file.fileno())
        for name, draft in drafts.items():
            stamps.record(draft.replace(folder / name), FILES[name].sha256)
        (folder / GAVE_UP).unlink(missing_ok=True)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
