"""Gives freed memory back to the system."""

import sys
import time
from functools import cache

SECONDS_BETWEEN_TRIMS = 0.5  # of work, beside which a trim and the page faults after it cost little


def trim() -> None:
    """Call it after work that takes far more memory than it keeps, since glibc holds on to most of what is freed."""
    if sys.platform == "linux" and (malloc_trim := getattr(_c_library(), "malloc_trim", None)):  # musl needs none
        malloc_trim(0)


@cache
def _c_library() -> object:
    import ctypes

    return ctypes.CDLL(None)


class Trimmer:
    """For a process that lasts, whose size would otherwise creep up to the most that it has ever needed."""

    def __init__(self) -> None:
        self._last = time.process_time()

    def trim_if_due(self) -> None:
        if time.process_time() - self._last > SECONDS_BETWEEN_TRIMS:
            trim()
            self._last = time.process_time()
