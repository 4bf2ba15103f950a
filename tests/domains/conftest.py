import pytest

from tests.domains.travel.trips import Traveller


@pytest.fixture
def go(assistant):
    return Traveller(assistant)
