"""How the rules of any domain give a reading a head start."""

from assistant import TELLTALE, Noted


def plainly(meaning: object, worth: float = 3) -> Noted | None:
    """A meaning whose words leave little doubt of it, so that it needs no training to be taken. None stays None."""
    return None if meaning is None else Noted(meaning, ((TELLTALE, worth),))
