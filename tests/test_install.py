"""Rebut as a user gets it: installed from a wheel or from git, and run outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
pytestmark = pytest.mark.full


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_install_is_small_has_no_torch_and_checks_an_answer(package, tmp_path):
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin/pip", "install", "--quiet", package(tmp_path)], check=True)
    assert sum(path.stat().st_size for path in environment.rglob("*") if path.is_file()) < 400e6
    assert not list(environment.glob("lib/*/site-packages/torch"))
    (tmp_path / "loans.txt").write_text("Members may borrow a laptop unless they owe a fine.")
    texts = ["--case", "I am a member and I owe a fine.", "--answer", "You may borrow a laptop."]
    command = [environment / "bin/rebut", "check", "loans.txt", *texts, "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (1, "defeated"), done.stderr
