import pytest

from tests.batch.logs import WatchedReader


@pytest.fixture
def reader(tmp_path):
    return WatchedReader(tmp_path / "diary")
