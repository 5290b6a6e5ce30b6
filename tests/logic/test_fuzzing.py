import json
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.logic.fuzz_program import check
from tests.logic.test_paper import GOUT, PNEUMONIA
from tests.processes import afresh

TOKENS = [
    *("p", "q(X)", "q(a)", "r1:", "r1", "X", "_", "-1.5", '"a b"', '"', "\\", "\\ud800", "é", "²"),
    *("-<", "<-", "<~", ":-", ":", "~", "not ", "prefer ", " over ", " if ", "(", ")", ",", ".", ". "),
    *("%", " ", "\n", "\r", "\ufeff", "\0"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join) | st.text())
def test_any_text_gives_a_program_or_an_error_with_its_place(text):
    check(text)


@pytest.mark.full
def test_atheris_finds_nothing(tmp_path):
    pytest.importorskip("atheris")
    corpus, words = tmp_path / "corpus", tmp_path / "words"
    corpus.mkdir()
    rows = (Path(__file__).parent / "reference" / "delp_literature.jsonl").read_text("utf-8").splitlines()
    for number, text in enumerate({GOUT, PNEUMONIA, *(json.loads(row)["program"] for row in rows)}):
        (corpus / str(number)).write_text(text, "utf-8")
    words.write_text("".join('"' + "".join(rf"\x{b:02x}" for b in each.encode()) + '"\n' for each in TOKENS))
    options = ["-seed=1", "-runs=100000", "-max_len=400", f"-dict={words}", f"-artifact_prefix={tmp_path}/"]
    command = [sys.executable, "-m", "tests.logic.fuzz_program", *options, corpus]
    run = afresh(command, Path(__file__).parents[2])
    assert run.returncode == 0 and "Done 100000 runs" in run.stderr, run.stdout + run.stderr[-3000:]
