import pytest

from tests.lfud.made import published_rows, save_csv
from tests.models.chat.scripted import server

__all__ = ["server"]


@pytest.fixture
def published(tmp_path):
    return save_csv(tmp_path / "LFUD.csv", published_rows())
