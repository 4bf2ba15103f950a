"""Gives freed memory back to the system."""

import sys


def trim() -> None:
    """Call it after work that takes far more memory than it keeps, since glibc holds on to most of what is freed."""
    if sys.platform == "linux":
        import ctypes

        if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # musl has none, and needs none
            malloc_trim(0)
