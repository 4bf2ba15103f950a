"""Arrays of numbers in files."""

import sys
from array import array


def little_endian(values: "array[int]") -> "array[int]":
    """Turns the machine's byte order into that of our files, or back, in place."""
    if sys.byteorder == "big":
        values.byteswap()
    return values
