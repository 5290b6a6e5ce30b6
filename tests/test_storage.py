import json
import os
import sys
import time

import pytest
from typer.testing import CliRunner

from rebut.caches import CACHES, EVALUATIONS, REPLIES
from rebut.cli import application
from rebut.errors import InputError
from rebut.policy.policy import Policy
from rebut.storage import write_atomically
from tests.checking.cases import LAPTOPS

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX modes")


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return path.stat().st_mode & 0o777


def entry(cache, name, days=0):
    cache.folder.mkdir(parents=True, exist_ok=True)
    (path := cache.folder / name).write_text("text")
    os.utime(path, (time.time() - days * 86_400,) * 2)
    return path


def cache_command(*words):
    return CliRunner().invoke(application(), ["cache", *words])


@posix
def test_a_new_file_is_private_but_a_policy_is_for_sharing(tmp_path):
    write_atomically(tmp_path / "report.json", "{}")
    Policy.parse(LAPTOPS).save(tmp_path / "rules.delp")
    assert (mode(tmp_path / "report.json"), mode(tmp_path / "rules.delp")) == (0o600, 0o644)
    assert mode(REPLIES.create()) == 0o700


@posix
def test_a_rewrite_keeps_the_mode_and_the_link_and_respects_read_only(tmp_path):
    (real := tmp_path / "real").write_text("old")
    (link := tmp_path / "link").symlink_to(real)
    real.chmod(0o640)
    write_atomically(link, "new", private=False)
    assert (link.is_symlink(), real.read_text(), mode(real)) == (True, "new", 0o640)
    real.chmod(0o440)
    with pytest.raises(InputError, match="it is read-only"):
        write_atomically(link, "newer")


def test_saving_a_policy_keeps_what_a_person_wrote(tmp_path):
    (path := tmp_path / "rules.delp").write_text("% Reviewed\n")
    Policy.parse(LAPTOPS).save(path)
    Policy.parse("a.").save(path)
    assert [each.read_text() for each in tmp_path.glob("*.bak")] == ["% Reviewed\n"]


def test_using_any_cache_deletes_old_entries_and_none_of_the_users_files():
    old = [entry(REPLIES, f"{'a' * 64}.json", 31), entry(EVALUATIONS, f"sara-{'b' * 12}.journal-wal", 31)]
    kept = [entry(REPLIES, f"{'c' * 64}.json", 29), entry(EVALUATIONS, "mine.jsonl", 99)]
    CACHES[-1].create()
    assert [path.exists() for path in old + kept] == [False, False, True, True]


def test_the_cache_command_shows_and_clears():
    reply, row = entry(REPLIES, f"{'a' * 64}.json"), entry(EVALUATIONS, f"sara-{'b' * 12}.jsonl")
    assert json.loads(cache_command("--json").stdout)["kinds"]["replies"] == {
        "files": 1,
        "bytes": 4,
        "days": 30,
    }
    assert str(reply.parents[1]) in cache_command().stdout
    assert cache_command("clear", "replies").stdout == "replies: 1 deleted\n"
    assert (reply.exists(), row.exists()) == (False, True)
    assert (cache_command("clear").exit_code, row.exists()) == (0, False)
    assert "no cache named 'models'" in cache_command("clear", "models").stderr
