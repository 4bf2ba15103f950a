"""Writing a file so that a kill or a full disk leaves the old one whole."""

import os
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, text: str, *, is_private: bool = False) -> None:
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.touch(0o600 if is_private else 0o666)
        if not is_private:
            with suppress(FileNotFoundError):
                draft.chmod(target.stat().st_mode | 0o200)  # a file that the user made private stays so
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the user knows nothing of the draft
    finally:
        if draft.exists():
            draft.unlink()
