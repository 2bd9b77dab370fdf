import pytest

from verifier.knowledge.knowledge import Knowledge


@pytest.fixture(scope="session")
def knowledge():
    return Knowledge()
