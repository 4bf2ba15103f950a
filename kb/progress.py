"""How a long job reports each step and the fraction done."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
