"""Messages that ask for something to be done, and not for rows."""

import re
from collections.abc import Sequence

from assistant import Answer, Token
from domains.database.wordlist import Wordlist

_OPENING = re.compile(r"((please|now|ok|okay|and|then|can|could|would|you|i|we|want|need|like|to|how|do) )*")
_EXPORT = re.compile(
    r"(export|save|download)( (all|of|that|this|it|these|those|them|the|my|last|results?|rows|table|answer|list|data"
    r"|as|to|in|into|an?|csv|json|excel|spreadsheet|file|format|please|for|me))*"
    r"|(export|save|download|write|put) (that|this|it|these|those|them|the results?) (as|to|in|into) .*(csv|json|file)"
)
_CHANGES = ("delete", "erase", "update", "insert", "alter", "truncate", "rename", "wipe", "purge")
_TAKES_AWAY = ("drop", "remove")  # after an answer, from that answer
_OF_THE_DATA = re.compile(r"^\w+ (the )?(\w+ ){0,2}(table|database|db)\b|from (the|this|my) (database|db|file)")
_OF_THE_QUERY = re.compile(
    r"\b(filter|condition|column|sort|sorting|ordering|limit|grouping|restriction|result|list|query|answer)s?\b"
    r"|^update (that|this|it)\b"
)


def reply_to_a_request(tokens: Sequence[Token], wordlist: Wordlist, *, follows_a_query: bool) -> Answer | None:
    said = _OPENING.sub("", " ".join(token.word for token in tokens), count=1)
    verb, _, rest = said.partition(" ")
    if _EXPORT.fullmatch(said) and (rest or not wordlist.owns(verb)):
        return Answer(
            "Type /export to write all rows of the last answer to a file, or /export FILE to name it.",
            act="acknowledge",
        )
    if wordlist.owns(verb) or (follows_a_query and _OF_THE_QUERY.search(said)):
        return None
    if verb in _CHANGES or (verb in _TAKES_AWAY and (not follows_a_query or _OF_THE_DATA.search(said))):
        hint = ' To leave rows out of the answer, say "without ...".' * (follows_a_query and verb == "delete")
        return Answer(f"I only read this database, and never change it.{hint}", act="decline")
    return None
