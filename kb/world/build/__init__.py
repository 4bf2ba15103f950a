"""Builds the default knowledge base. Every start imports this file, so what builds is imported only when needed."""

from pathlib import Path

from kb import stamps
from kb.progress import Progress
from kb.world.build import stamp

FILE_NAME = "world.sqlite"


def ensure_built(home: Path, progress: Progress | None = None) -> Path:
    """The default knowledge base in `home`, built first if it is missing, stale or damaged.

    `progress` is told each step of a build and the fraction done. It is not called when nothing is built.
    """
    path, fingerprint = home / FILE_NAME, stamp.fingerprint()
    if not stamps.vouches_for(path, fingerprint):
        from kb.world.build.refresh import refresh

        refresh(path, fingerprint, progress or (lambda _step, _done: None))
    return path
