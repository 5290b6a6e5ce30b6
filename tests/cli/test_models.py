from typer.testing import CliRunner

from rebut.cli import application
from rebut.errors import ModelError
from rebut.policy.policy import Policy


def fetch(monkeypatch, read):
    used = []
    monkeypatch.setattr(
        "rebut.readers.local.LocalReader.compile", lambda *_: used.append("source") or Policy()
    )
    monkeypatch.setattr("rebut.readers.local.LocalReader.read", lambda *_: used.append(read()))
    monkeypatch.setattr("rebut.fallacies.finder.Finder.find", lambda *_, **__: used.append("fallacies"))
    return CliRunner().invoke(application(), ["models", "fetch"]), used


def test_it_uses_the_reader_and_the_finder_and_names_the_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path))
    result, used = fetch(monkeypatch, lambda: "answer")
    assert (result.exit_code, used) == (0, ["source", "answer", "fallacies"])
    assert str(tmp_path / "models") in result.stdout


def test_a_model_that_cannot_be_had_is_a_failure(monkeypatch):
    def unreachable():
        raise ModelError("cannot fetch the model")

    result, _ = fetch(monkeypatch, unreachable)
    assert (result.exit_code, result.stdout, "cannot fetch" in result.stderr) == (4, "", True)
