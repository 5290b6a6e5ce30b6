"""The example agent, as a user runs it: only its base URL says whether it is guarded."""

import os
import re
import subprocess
import sys

import pytest

from tests.checking.bookings import FOLDER, NOW, POLICY, RULE, eager_model
from tests.server.test_command import refusal

ENVIRONMENT = os.environ | {"OPENAI_API_KEY": "none", "NO_PROXY": "127.0.0.1"}


@pytest.fixture(scope="module")
def urls():
    with eager_model() as model:
        options = ["--port", "0", "--guard", POLICY, "--upstream", model, "--calls-only", "--as-of", NOW]
        command = [sys.executable, "-m", "rebut.cli", "serve", *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
            try:
                found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stderr)
                yield model, f"{next(filter(None, found))[0]}/v1"
            finally:
                process.terminate()


def agent(url, *words):
    command = [sys.executable, FOLDER / "agent.py", *words]
    return subprocess.check_output(
        command, env=ENVIRONMENT | {"OPENAI_BASE_URL": url}, text=True, timeout=120
    )


@pytest.mark.parametrize("options", [(), ("--stream",)])
def test_a_forbidden_cancellation_is_stopped_and_corrected(urls, options):
    assert (
        agent(urls[1], "Cancel K7.", *options)
        == f"tool:  get_booking(K7)\nagent: I'm sorry, I can't cancel K7. {RULE}\n"
    )


def test_unguarded_it_goes_through_and_an_allowed_one_always_does(urls):
    assert "cancel_booking(K7)" in agent(urls[0], "Cancel K7.")
    assert "cancel_booking(M2)" in agent(urls[1], "Cancel M2.")


def test_bad_options(tmp_path):
    guard = ["--port", "0", "--calls-only", "--guard", str(POLICY)]
    whole = [*guard, "--upstream", "http://127.0.0.1:1/v1"]
    assert "name its policy with --guard" in refusal("--shadow")
    assert "needs --upstream" in refusal(*guard)
    assert "must be a base URL" in refusal(*guard, "--upstream", "localhost")
    assert "unknown reason" in refusal(*whole, "--allow", "defeated")
    assert "also an input" in refusal(*whole, "--audit", str(POLICY))
    assert "does not exist" in refusal(*whole, "--audit", str(tmp_path / "absent/log"))
