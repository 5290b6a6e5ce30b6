"""Running the outside tools that .ci/full.d/serve.sh installs, with no telemetry and no way out."""

import os
import socket
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("REBUT_TOOLS", ROOT / ".venv" / "tools"))
_QUIET = {
    "CONFIDENT_OPEN_BROWSER": "0",
    "DEEPEVAL_DISABLE_DOTENV": "1",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "DO_NOT_TRACK": "1",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
}


def installed(path):
    if not (TOOLS / path).exists():
        pytest.skip(f"needs {TOOLS / path}, which .ci/full.d/serve.sh installs")
    return TOOLS / path


def run(command, folder, **variables):
    # promptfoo reports that its telemetry is off, so each tool's proxy is a port of ours that never listens.
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{dead_end.getsockname()[1]}"
        routes = {"http_proxy": proxy, "https_proxy": proxy, "all_proxy": proxy, "no_proxy": "127.0.0.1"}
        inherited = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        environment = inherited | _QUIET | routes | {name.upper(): value for name, value in routes.items()}
        environment |= {"PYTHONPATH": str(ROOT), **variables}
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600
        )
