from contextlib import ExitStack, closing

import pytest

from assistant import Assistant
from assistant.learning.review import exported, learned_items
from tests.conftest import WEDNESDAY


class Pupil:
    """One run of the program over the test's home folder."""

    def __init__(self, assistant):
        self.assistant, self.log = assistant, assistant.memory.log

    def say(self, *messages):
        """In a new conversation. Gives the last reply."""
        self.conversation = self.assistant.conversation()
        return self.go_on(*messages)

    def go_on(self, *messages):
        return [self.conversation.say(message, WEDNESDAY) for message in messages][-1]

    def learned(self):
        return [item.what for item in learned_items(self.log)]

    def exported(self):
        return list(exported(self.log))


@pytest.fixture
def start(kb_path, home):
    with ExitStack() as stack:
        yield lambda **options: Pupil(
            stack.enter_context(closing(Assistant(**{"home": home, "kb": kb_path, "learn": True} | options)))
        )


@pytest.fixture
def pupil(start):
    return start()
