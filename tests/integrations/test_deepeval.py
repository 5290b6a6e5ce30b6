import json

import pytest

from tests.integrations import tools

EVALUATION = """
import json, pathlib
from deepeval import evaluate
from deepeval.evaluate import AsyncConfig, ErrorConfig
from deepeval.test_case import LLMTestCase
from rebut.integrations.deepeval import ConfirmedMetric
from tests.checking.cases import LAPTOPS
from tests.integrations.rows import ROWS, Reader

cases = [
    LLMTestCase(name=str(n), input=case, actual_output=answer, retrieval_context=[LAPTOPS])
    for n, (case, answer, _) in enumerate(ROWS)
]
found, reader = [], Reader()
for metric, run_async in (
    (ConfirmedMetric(LAPTOPS, reader=reader), True),
    (ConfirmedMetric(LAPTOPS, reader=Reader()), False),
    (ConfirmedMetric(allow="missing_fact", reader=Reader()), True),
):
    how = {"async_config": AsyncConfig(run_async=run_async), "error_config": ErrorConfig(ignore_errors=True)}
    run = evaluate(cases, [metric], **how)
    results = sorted(run.test_results, key=lambda each: each.name)
    data = [(each.success, each.metrics_data[0]) for each in results]
    found.append([[success, each.score, "the model failed" in (each.error or "")] for success, each in data])
pathlib.Path("found.json").write_text(json.dumps([*found, reader.compiles, data[1][1].reason]))
"""


@pytest.mark.full
def test_in_deepeval(tmp_path):
    python = tools.installed("deepeval/bin/python")
    done = tools.run([python, "-c", EVALUATION], tmp_path, DEEPEVAL_HOME=str(tmp_path))
    assert done.returncode == 0, done.stderr
    concurrent, in_turn, lenient, compiles, reason = json.loads((tmp_path / "found.json").read_text())
    passed, failed, error = [True, 1, False], [False, 0, False], [False, None, True]
    assert concurrent == in_turn == [passed, failed, failed, error]
    assert lenient == [passed, failed, passed, error]
    assert (compiles, "unless they owe a fine" in reason) == (1, True)
