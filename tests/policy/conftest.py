from pathlib import Path

import pytest

from rebut.policy.policy import Policy


@pytest.fixture(scope="session")
def sample_text():
    return (Path(__file__).parent / "samples" / "returns-v1.delp").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def sample(sample_text):
    return Policy.parse(sample_text)
