"""Every transcript in dialogs/ still goes as it is written, without the encoder and with it."""

from contextlib import closing

import pytest

from assistant import Assistant
from assistant.interfaces.chat.transcript import read_transcript
from assistant.interfaces.replay.player import transcript_paths
from tests.support.paths import DIALOGS
from tests.support.replaying import check_transcript

PATHS = {path.relative_to(DIALOGS).as_posix(): path for path in transcript_paths(DIALOGS)}


@pytest.mark.parametrize("name", [name for name in PATHS if not name.startswith("reader/")])
def test_transcript(name, kb_path, home):
    replay(PATHS[name], kb_path, home, False)


@pytest.mark.parametrize("name", PATHS)
def test_transcript_with_the_encoder(name, kb_path, home, encoder):
    replay(PATHS[name], kb_path, home, encoder)


def replay(path, kb_path, home, encoder):
    transcript = read_transcript(path)
    with closing(Assistant(home=home, kb=kb_path, learn=transcript.learns, encoder=encoder)) as assistant:
        check_transcript(transcript, assistant)
        assert bool(assistant.parser.reader) == bool(encoder), "the reader did not load"
