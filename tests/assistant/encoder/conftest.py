import pytest

from assistant.encoder import files


@pytest.fixture(autouse=True)
def nothing_said_yet():
    files.warn.cache_clear()
