import json

import pytest

from tests.integrations import tools

EVALUATION = """
import json
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.solver import solver
from rebut.integrations.inspect_ai import confirmed
from tests.checking.cases import LAPTOPS
from tests.integrations.rows import ROWS, Reader

@solver
def scripted():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("scripted", state.metadata["answer"])
        state.messages.append(state.output.message)
        return state
    return solve

rows = [*ROWS, ("member", "", False)]
samples = [Sample(case, metadata={"answer": answer, "source": LAPTOPS}) for case, answer, _ in rows]
scorers = [confirmed(LAPTOPS, reader=Reader()), confirmed(allow="missing_fact", reader=Reader())]
tasks = [Task(samples, solver=scripted(), scorer=each, name=f"task{n}") for n, each in enumerate(scorers)]
logs = eval(tasks, model="mockllm/model", display="none", fail_on_error=False, log_dir="logs")
found = [
    [each.error.message if each.error else each.scores["confirmed"].value for each in log.samples]
    for log in logs
]
print(json.dumps([*found, logs[0].samples[1].scores["confirmed"].explanation]))
"""


@pytest.mark.full
def test_in_inspect(tmp_path):
    python = tools.installed("inspect-ai/bin/python")
    done = tools.run([python, "-c", EVALUATION], tmp_path, XDG_DATA_HOME=str(tmp_path))
    assert done.returncode == 0, done.stderr
    strict, lenient, explanation = json.loads(done.stdout.splitlines()[-1])
    failure = "ModelError('the model failed')"
    assert (strict, lenient) == (["C", "I", "I", failure, "I"], ["C", "I", "C", failure, "I"])
    assert "unless they owe a fine" in explanation
