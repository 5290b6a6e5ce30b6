import errno
import hashlib
import subprocess
import sys
from dataclasses import replace

import pytest

from rebut.errors import ModelError
from rebut.models.store import Recipe, provide

WEIGHTS = b"0123456789" * 100
COMMIT = "ab" * 20
CHECKSUMS = {"weights.bin": hashlib.sha256(WEIGHTS).hexdigest()}

SCRIPT = f"""
import os, sys, time
from rebut.models.store import Recipe, provide

def build(downloads, folder):
    (folder / "model").write_bytes((downloads / "weights.bin").read_bytes() * 2)
    print("built", flush=True)
    if "die" in sys.argv:
        os._exit(9)
    time.sleep(0.3)

print((provide(Recipe("acme/tiny", {COMMIT!r}, {CHECKSUMS!r}, build, 1)) / "model").stat().st_size)
"""


def build(downloads, folder):
    (folder / "model").write_bytes((downloads / "weights.bin").read_bytes() * 2)


def launch(*arguments):
    return subprocess.Popen([sys.executable, "-c", SCRIPT, *arguments], stdout=subprocess.PIPE, text=True)


def built(recipe):
    return (provide(recipe) / "model").read_bytes() == WEIGHTS * 2


@pytest.fixture
def recipe(hub):
    hub.files["weights.bin"] = WEIGHTS
    return Recipe("acme/tiny", COMMIT, CHECKSUMS, build, edition=1)


def test_fetches_the_pinned_commit_and_keeps_only_the_build(hub, recipe, capsys):
    assert built(recipe)
    assert ("GET", f"/acme/tiny/resolve/{COMMIT}/weights.bin") in hub.requests
    assert [path for path in recipe.folder.parent.iterdir() if path.is_dir()] == [recipe.folder]
    assert capsys.readouterr().out == ""


def test_asks_for_nothing_but_the_file(hub, recipe):
    launch().communicate()
    assert {path for _, path in hub.requests} == {f"/acme/tiny/resolve/{COMMIT}/weights.bin"}


def test_a_later_run_needs_no_network(hub, recipe):
    provide(recipe)
    hub.requests.clear()
    assert built(recipe)
    assert hub.requests == []


@pytest.mark.parametrize(
    ("name", "content"),
    [("model", b"012"), ("model", None), ("manifest.json", b'{"form'), ("manifest.json", b"[]")],
)
def test_a_damaged_model_is_built_again(hub, recipe, name, content):
    path = provide(recipe) / name
    path.unlink()
    if content:
        path.write_bytes(content)
    assert built(recipe)
    assert hub.downloads() == ["weights.bin"] * 2


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("refused", r"model acme/tiny \(weights.bin\) from http://127.0.0.1:\d+: the server answered 403"),
        ("garbled", r"model acme/tiny: weights.bin arrived damaged \(wrong SHA-256\)"),
        pytest.param("cut", r"cannot fetch the model acme/tiny", marks=pytest.mark.full),  # it retries
    ],
)
def test_a_failed_download_is_an_error_and_the_next_run_recovers(hub, recipe, fault, message):
    hub.fault = fault
    with pytest.raises(ModelError, match=message):
        provide(recipe)
    assert not recipe.folder.exists()
    hub.fault = None
    assert built(recipe)


def test_a_server_that_is_down_is_named(hub, recipe):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match=f"from {hub.url}: .*refused.*The first run needs the network"):
        provide(recipe)


def test_an_unusable_cache_is_named_before_any_download(hub, recipe, tmp_path):
    (tmp_path / "cache").write_text("a file, where a folder should be")
    with pytest.raises(ModelError, match=r"cannot store the model acme/tiny in .*cache.*Set REBUT_CACHE_DIR"):
        provide(recipe)
    assert hub.requests == []


def test_a_full_disk_leaves_no_model_and_keeps_the_download(hub, recipe):
    def fill_disk(downloads, folder):
        (folder / "model").write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(ModelError, match=r"cannot store the model .*No space left on device"):
        provide(replace(recipe, build=fill_disk))
    assert not recipe.folder.exists()
    assert built(recipe)
    assert hub.downloads() == ["weights.bin"]


def test_a_process_killed_while_building_leaves_no_model_and_no_lock(recipe):
    process = launch("die")
    process.communicate()
    assert process.returncode == 9
    assert not recipe.folder.exists()
    assert built(recipe)


def test_first_runs_at_the_same_time_fetch_and_build_once(hub, recipe):
    processes = [launch() for _ in range(3)]
    words = [word for process in processes for word in process.communicate()[0].split()]
    assert sorted(words) == ["2000", "2000", "2000", "built"]
    assert hub.downloads() == ["weights.bin"]
