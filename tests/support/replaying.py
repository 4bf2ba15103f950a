"""Replays a transcript as a test."""

import pytest

from assistant.interfaces.replay.player import play, report


def check_transcript(transcript, assistant):
    if differences := [found for played in play(transcript, assistant) for found in played.differences]:
        pytest.fail("\n".join(report(transcript.path, differences)), pytrace=False)
