"""Writing a file so that a kill or a full disk leaves the old one whole."""

import os
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode)  # a private file stays private
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the user knows nothing of the draft
    finally:
        if draft.exists():
            draft.unlink()
