from contextlib import ExitStack

import pytest

from tests.checking.cases import LAPTOPS
from tests.server.hosting import hosted


@pytest.fixture
def host():
    """Starts servers that stop with the test."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(hosted(*arguments, **options))


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    """One server, with no model, for the tests that need nothing special of it."""
    folder = tmp_path_factory.mktemp("policies")
    (folder / "laptops.delp").write_text(LAPTOPS)
    with hosted(policies=folder) as client:
        yield client
