import pytest

from tests.batch.logs import WatchedReader


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))
    return WatchedReader(tmp_path / "diary")
