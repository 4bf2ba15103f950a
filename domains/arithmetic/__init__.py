"""Sums in words and digits, and conversions of units."""

from domains.arithmetic.domain import Arithmetic
from domains.arithmetic.sums import MAX_DIGITS

__all__ = ["DOMAIN", "MAX_DIGITS"]

DOMAIN = Arithmetic()
