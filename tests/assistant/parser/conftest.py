import pytest

from tests.conftest import WEDNESDAY


@pytest.fixture
def context(assistant):
    return assistant.context(WEDNESDAY)
