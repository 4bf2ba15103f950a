"""What every interface needs to stay safe: any fault as one line, and any text as harmless text."""

import os
import re

# Control characters but for the newline, marks that reverse the text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class InputError(Exception):
    """Something that the user gave cannot be used. The message says where and why, and is shown as it is."""


def printable(text: str) -> str:
    """The text with nothing left in it that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", text)


def explain(error: Exception) -> str:
    """With WHICHWAY_DEBUG set, an unforeseen error is raised again, for its traceback."""
    from assistant.parser.model import ModelError
    from assistant.parser.rules import GrammarError
    from kb.errors import KnowledgeBaseError

    if isinstance(error, InputError | KnowledgeBaseError | ModelError | GrammarError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    if os.environ.get("WHICHWAY_DEBUG"):
        raise error
    return f"That failed through a fault of mine ({type(error).__name__}: {error}). WHICHWAY_DEBUG=1 shows where."
