"""`whichway chat --json`: one request a line, one reply a line. docs/protocol.md describes both."""

import json
from collections import OrderedDict
from collections.abc import Callable
from datetime import datetime
from itertools import islice
from typing import BinaryIO

from assistant.conversation import Conversation
from assistant.dialog.reply import Reply
from assistant.faults import InputError, explain
from assistant.text_files import lines_within
from kb.allocator import Trimmer

MAX_LINE_BYTES = 65_536
MAX_SESSIONS = 1_000  # past this, the one that has been silent longest is forgotten
MAX_ACTIVE = 20  # sessions that keep their whole undo history: those that spoke last


def encode(reply: Reply) -> bytes:
    """All ASCII, so that no character of a user's, not even half a surrogate pair, can break the stream."""
    return json.dumps(reply.to_json()).encode() + b"\n"


class Server:
    def __init__(self, new_conversation: Callable[..., Conversation], now: datetime | None = None) -> None:
        """`new_conversation` is given the `session`. `now` is the clock of requests that give none."""
        self._new_conversation, self._now = new_conversation, now
        self._sessions: OrderedDict[str | None, Conversation] = OrderedDict()

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        trimmer = Trimmer()
        for line in lines_within(requests, MAX_LINE_BYTES):
            replies.write(encode(self.reply_to(line)))
            replies.flush()
            trimmer.trim_if_due()

    def reply_to(self, line: bytes) -> Reply:
        try:
            text, session, now = _read_request(line)
            return self._conversation(session).say(text, now or self._now)
        except Exception as error:
            return Reply("error", explain(error))

    def _conversation(self, session: str | None) -> Conversation:
        if session not in self._sessions:
            if len(self._sessions) >= MAX_SESSIONS:
                self._sessions.popitem(last=False)
            self._sessions[session] = self._new_conversation(session=session)
        self._sessions.move_to_end(session)
        if idle := next(islice(reversed(self._sessions.values()), MAX_ACTIVE, None), None):
            idle.shorten_undo()
        return self._sessions[session]


def _read_request(line: bytes) -> tuple[str, str | None, datetime | None]:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"That line is over the limit of {MAX_LINE_BYTES:,} bytes.")
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"That line is not JSON in UTF-8: {error}.") from error
    if not isinstance(request, dict) or not isinstance(text := request.get("text"), str):
        raise InputError('A request is an object with a string in "text", such as {"text": "hello"}.')
    session, now = request.get("session"), request.get("now")
    if not isinstance(session, str | None):
        raise InputError('"session" must be a string.')
    try:
        clock = None if now is None else datetime.fromisoformat(now)
    except (ValueError, TypeError) as error:
        raise InputError('"now" must be a time such as "2027-01-04T09:00:00".') from error
    return text.encode(errors="replace").decode(), session, clock
