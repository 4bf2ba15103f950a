"""Every transcript in dialogs/ still goes as it is written, without the encoder and with it."""

from contextlib import closing
from pathlib import Path

import pytest

from assistant import Assistant
from assistant.interfaces.chat.transcript import read_transcript
from assistant.interfaces.replay.player import play, report, transcript_paths

DIALOGS = Path(__file__).parent.parent / "dialogs"
PATHS = {path.relative_to(DIALOGS).as_posix(): path for path in transcript_paths(DIALOGS)}
# With the reader, these messages get a needless question. One that no longer does must be struck off.
ASKED_ABOUT_WITH_THE_READER: dict[str, set[str]] = {}


@pytest.mark.parametrize("name", [name for name in PATHS if not name.startswith("reader/")])
def test_transcript(name, kb_path, home):
    replay(PATHS[name], kb_path, home, False)


@pytest.mark.parametrize("name", PATHS)
def test_transcript_with_the_encoder(name, kb_path, home, encoder):
    replay(PATHS[name], kb_path, home, encoder, ASKED_ABOUT_WITH_THE_READER.get(name, set()))


def replay(path, kb_path, home, encoder, asked_about=frozenset()):
    transcript = read_transcript(path)
    with closing(Assistant(home=home, kb=kb_path, learn=transcript.learns, encoder=encoder)) as assistant:
        differing = [played for played in play(transcript, assistant) if played.differences]
        assert bool(assistant.parser.reader) == bool(encoder), "the reader did not load"
    known = [each for each in differing if each.exchange.message in asked_about and each.reply.act == "clarify"]
    assert sorted(each.exchange.message for each in known) == sorted(asked_about)
    if differences := [found for each in differing if each not in known for found in each.differences]:
        pytest.fail("\n".join(report(path, differences)), pytrace=False)
