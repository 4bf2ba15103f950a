"""The slow path of `ensure_built`: check the file in earnest, and build it under a lock if it fails."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from kb import allocator, stamps
from kb.files import connect, writing_alone
from kb.progress import Progress
from kb.world import schema
from kb.world.build.writer import write

ASSEMBLY_SHARE = 0.45  # of the build's time; writing takes the rest


def refresh(path: Path, fingerprint: str, progress: Progress) -> None:
    if not _is_sound(path, fingerprint):
        progress("Starting", 0.0)
        with writing_alone(path):
            if not _is_sound(path, fingerprint):  # another process may have built it meanwhile
                with _collector_paused():
                    build(path, fingerprint, progress)
        progress("Done", 1.0)
    stamps.record(path, fingerprint)


def build(path: Path, fingerprint: str, progress: Progress) -> None:
    from kb.world.build.assemble import assemble

    world = assemble(lambda step, done: progress(step, done * ASSEMBLY_SHARE))
    meta = {"title": "World", "fingerprint": fingerprint, "unresolved": "\n".join(world.unresolved)}
    write(world, path, meta, lambda done: progress("Writing", ASSEMBLY_SHARE + done * (1 - ASSEMBLY_SHARE)))


def _is_sound(path: Path, fingerprint: str) -> bool:
    """A file that was merely copied or restored has lost its stamp, but needs no new build."""
    try:
        with connect(path, "ro") as connection:
            built_from = connection.scalar(select(schema.meta.c.value).where(schema.meta.c.key == "fingerprint"))
            return bool(built_from == fingerprint and connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok")
    except DBAPIError:
        return False


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The build makes millions of objects that all stay alive, so searching them for garbage is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        allocator.trim()
        if was_enabled:
            gc.enable()
