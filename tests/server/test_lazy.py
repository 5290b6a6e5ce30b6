import pytest
from typer.testing import CliRunner

from rebut.cli import application
from rebut.server import running
from rebut.server.batching import SharedReader
from tests.checking import orders


@pytest.mark.parametrize(("options", "loads"), [([], 1), (["--lazy"], 0)])
def test_a_lazy_server_starts_without_the_model(monkeypatch, options, loads):
    loaded, served = [], []
    monkeypatch.setattr(SharedReader, "load", lambda self: loaded.append(self))
    monkeypatch.setattr(running, "log_to_stderr", lambda: None)
    monkeypatch.setattr(running, "run", lambda service, listener: served.append(service))
    CliRunner().invoke(application(), ["serve", "--port", "0", "--policies", str(orders.PATH), *options])
    assert (len(loaded), len(served)) == (loads, 1)
