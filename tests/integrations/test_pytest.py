import subprocess
import sys

import pytest

import rebut
from rebut.errors import ModelError
from rebut.integrations.pytest import assert_confirmed
from tests.checking.cases import LAPTOPS
from tests.integrations.rows import Reader


@pytest.fixture
def checker():
    return rebut.Checker(LAPTOPS, reader=Reader())


def test_a_confirmed_answer_passes_and_gives_its_report():
    assert assert_confirmed(LAPTOPS, answer="borrow", facts={"member": True}, reader=Reader()).claims


def test_undecided_passes_only_for_a_reason_that_is_allowed(checker):
    assert assert_confirmed(checker, answer="borrow", allow="missing_fact").verdict == "undecided"
    for allow in ((), ["not_covered"]):
        with pytest.raises(AssertionError, match=r"undecided \(missing_fact\)"):
            assert_confirmed(checker, answer="borrow", allow=allow)


def test_nothing_lets_a_defeat_or_an_error_pass(checker):
    with pytest.raises(AssertionError, match="defeated"):
        assert_confirmed(checker, case="member; fine", answer="borrow", allow="missing_fact")
    with pytest.raises(ModelError):
        assert_confirmed(checker, answer="crash", allow="missing_fact")
    with pytest.raises(rebut.InputError, match="unknown reason 'defeated'"):
        assert_confirmed(checker, answer="borrow", allow="defeated")
    with pytest.raises(rebut.InputError, match="assume cannot be given"):
        assert_confirmed(checker, answer="borrow", assume="none")


def test_pytest_prints_the_tree_and_none_of_our_frames(tmp_path, pytestconfig):
    (tmp_path / "test_bot.py").write_text(
        "from rebut.integrations.pytest import assert_confirmed\n"
        "from tests.checking.cases import LAPTOPS, FormalReader\n"
        "def test_bot():\n"
        "    assert_confirmed(LAPTOPS, case='member; fine', answer='borrow', reader=FormalReader())\n"
    )
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", tmp_path]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 1
    assert all(words in done.stdout for words in ("is defeated", "You owe a fine.", "unless they owe a fine"))
    assert "gate.judge" not in done.stdout
