"""What geography's rules share: choices of little words, and a feature."""

from assistant import Noted

BE = "(is|are)"
DO = "(do|does)"
WHAT = "(what|which)"
WORLD = "(world|earth|planet|globe)"
SOMEONE = "(they|you|i|we|people|one)"


def set_phrase(meaning: object) -> Noted:
    """Starts ahead of a reading that is composed from the same words."""
    return Noted(meaning, ("a set phrase",))
