"""What is public is promised for ever, so a change to it must show here."""

import os
import pkgutil
import subprocess
import sys

import pytest

import rebut
import rebut.logic

HEAVY = "torch transformers onnxruntime onnx numpy openai pint huggingface_hub tokenizers dask"


def test_the_root_exports():
    assert set(rebut.__all__) == {
        "Checker",
        "InputError",
        "Policy",
        "RebutError",
        "Report",
        "ask",
        "check",
        "check_many",
        "compile",
        "contest",
        "correction",
        "find_fallacies",
        "read_documents",
    }


@pytest.mark.parametrize("package", [rebut, rebut.logic])
def test_every_export_loads_is_documented_and_hides_no_submodule(package):
    assert all(getattr(package, name).__doc__ for name in package.__all__)
    assert not {module.name for module in pkgutil.iter_modules(package.__path__)} & set(package.__all__)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(rebut, "verify")


def test_importing_and_help_load_nothing_heavy_and_write_nothing(tmp_path):
    script = f"""
import sys
sys.addaudithook(lambda event, _: sys.exit(f"used {{event}}") if event.startswith("socket.") else None)
import rebut
assert [name for name in sys.modules if name.startswith("rebut")] == ["rebut"]
from rebut.cli import COMMANDS, application
for words in [[], *([name] for name in COMMANDS)]:
    application()([*words, "--help"], standalone_mode=False)
assert not set(sys.modules) & set({HEAVY.split()}), set(sys.modules) & set({HEAVY.split()})
"""
    bare = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=bare, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, "", [])
    assert "check" in done.stdout
