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


AGENTS = """
import json
from inspect_ai import Task, eval
from inspect_ai.agent import AgentSubmit, react
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import basic_agent
from rebut.integrations.inspect_ai import confirmed
from tests.checking.cases import LAPTOPS, FormalReader

cases = []

class Reader(FormalReader):
    def read(self, policy, case, answer):
        cases.append(case.text)
        return super().read(policy, case, "borrow")

again = basic_agent(max_attempts=2, incorrect_message=" ")
for agent in (again, react(submit=AgentSubmit(keep_in_messages=True)), react()):
    outputs = [ModelOutput.for_tool_call("mockllm/model", "submit", {"answer": "staff"}) for _ in range(2)]
    for each in outputs:
        each.usage = ModelUsage()
    task = Task([Sample("member; fine")], solver=agent, scorer=confirmed(LAPTOPS, reader=Reader()))
    model = get_model("mockllm/model", custom_outputs=outputs)
    (log,) = eval(task, model=model, display="none", log_dir="logs")
    assert log.status == "success", log.error
    cases.append(log.samples[0].scores["confirmed"].value)
print(json.dumps(cases))
"""


@pytest.mark.full
def test_an_answer_that_an_agent_submits_is_no_evidence(tmp_path):
    python = tools.installed("inspect-ai/bin/python")
    done = tools.run([python, "-c", AGENTS], tmp_path, XDG_DATA_HOME=str(tmp_path))
    assert done.returncode == 0, done.stderr
    assert set(json.loads(done.stdout.splitlines()[-1])) == {"member; fine", "I"}
