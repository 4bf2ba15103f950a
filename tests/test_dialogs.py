"""Every transcript in dialogs/ still goes as it is written."""

from contextlib import closing
from pathlib import Path

import pytest

from assistant import Assistant
from assistant.interfaces.chat.transcript import read_transcript
from assistant.interfaces.replay.player import play, report, transcript_paths

DIALOGS = Path(__file__).parent.parent / "dialogs"


@pytest.mark.parametrize("path", transcript_paths(DIALOGS), ids=lambda path: path.relative_to(DIALOGS).as_posix())
def test_transcript(path, kb_path, home):
    with closing(Assistant(home=home, kb=kb_path, learn=True)) as assistant:
        differences = [found for played in play(read_transcript(path), assistant) for found in played.differences]
    if differences:
        pytest.fail("\n".join(report(path, differences)), pytrace=False)
