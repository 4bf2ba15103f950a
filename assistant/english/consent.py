"""The plain answers to a summary. They are matched word for word, since no score should decide whether to act."""

import re

from assistant.english.tokens import tokenize

_YES = "yes|yeah|yep|yup|y|sure|confirm|confirmed|i confirm|correct|that is (right|correct)|go ahead|please do|do it"
_OK = "ok|okay|alright|all right"
_POLITE = "please|thanks|thank you"
_NOT_NOW = "no|do not|not yet|not now|wait|hold on|hang on"


def is_a_plain_yes(text: str, verb: str, *, takes_ok: bool) -> bool:
    """`verb` is the action's own, as in "yes, book it". An "ok" may be for something else that was said meanwhile."""
    yes = f"{_YES}|{re.escape(verb)} (it|that)" + f"|{_OK}" * takes_ok
    is_all_words = re.fullmatch(r"[a-z\s,.!'\u2019]*", text, re.IGNORECASE) and ".." not in text
    return bool(
        is_all_words and re.fullmatch(f"(({_POLITE}|{_OK}) )*({yes}) (({yes}|{_OK}|{_POLITE}) )*", _words(text))
    )


def is_a_plain_no(text: str, verb: str) -> bool:
    """As "don't book it" or "wait before you do that". It says nothing else, so it holds no correction."""
    rest = f"{_NOT_NOW}|{_POLITE}|{re.escape(verb)}|before|you|do|it|that|yet|a (moment|minute|second)"
    return bool(re.fullmatch(f"(please )?({_NOT_NOW}) (({rest}) )*", _words(text)))


def _words(text: str) -> str:
    """Empty for a long message, which is no plain answer."""
    tokens = tokenize(text)
    return "".join(f"{token.word} " for token in tokens) if len(tokens) <= 10 else ""
