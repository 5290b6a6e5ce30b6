import sys
from pathlib import Path

import pytest

from tests.policy.fuzz import check
from tests.processes import afresh

HERE = Path(__file__).parent
SEEDS = [
    'case "a"\n@given ~a, b = [1 kg, $2], c(x)\n@assume none\n@expect b > 2: conflict',
    "r1: p(X) :- q(X, 1.50), not ~s. q(a, b). r2: prefer p over q if t. % c\nh <~ .",
    'number n: "___"\n@unit kg\ndate d: "___"\noutcome o: "O"\n'
    "o -< n*2 < 3 lb, d + 1 day > 2026-01-01T10:00Z.",
    'amount a: "___"\n@unit "m^2/s"\na = (1/3) "ft^2/h" * max(5%, 1) - 2 acre/day -< .',
]
WORDS = [
    "-<",
    "<-",
    ":-",
    "prefer ",
    " over ",
    " if ",
    "not ",
    "at least 1 of (",
    "sum(",
    "@from ",
    "degC",
    "\\\\u",
]
#: Texts on which the fuzzer once found a fault.
FINDS = ['amount a: "___"\n@unit "m\x1f2/s"\na = (0/32) - 2 acre/daay -< .']


@pytest.mark.parametrize("text", [*SEEDS, *FINDS])
def test_what_the_fuzzer_found(text):
    check(text)


@pytest.mark.full
def test_any_text_gives_a_program_or_a_placed_error(tmp_path):
    pytest.importorskip("atheris")
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    samples = [path.read_text("utf-8") for path in sorted((HERE / "samples").iterdir())]
    for number, text in enumerate([*SEEDS, *FINDS, *(p for each in samples for p in each.split("\n\n"))]):
        (corpus / str(number)).write_text(text, "utf-8")
    (tmp_path / "words").write_text("".join(f'"{word}"\n' for word in WORDS))
    options = [f"-dict={tmp_path / 'words'}", f"-artifact_prefix={tmp_path}/", "-timeout=20", "-max_len=400"]
    command = [sys.executable, "-m", "tests.policy.fuzz", corpus, *options, "-seed=1", "-runs=60000"]
    run = afresh(command, HERE.parents[1])
    assert run.returncode == 0, run.stdout[-3000:] + run.stderr[-3000:]
    assert "Done 60000 runs" in run.stderr
