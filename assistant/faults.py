"""Turns whatever went wrong into one line, so that no interface shows a traceback."""

import os


class InputError(Exception):
    """Something that the user gave cannot be used. The message says where and why, and is shown as it is."""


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
