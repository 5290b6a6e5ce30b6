import json
import os
import sys

import pytest

import rebut
from rebut.integrations.promptfoo import get_assert
from tests.checking.cases import LAPTOPS
from tests.integrations import tools
from tests.integrations.rows import ROWS, Reader


def test_the_source_is_a_file_in_the_config_or_a_variable(tmp_path):
    (path := tmp_path / "laptops.delp").write_text(LAPTOPS)
    for config, given in (({"policy": str(path)}, {}), ({}, {"source": LAPTOPS})):
        for case, answer, passes in ROWS[:3]:
            context = {"config": {"reader": Reader(), **config}, "vars": {"case": case, **given}}
            result = get_assert(answer, context)
            assert (result["pass"], result["score"]) == (passes, passes)


def test_a_source_that_promptfoo_may_have_split_is_refused():
    context = {"config": {"reader": Reader()}, "vars": {"case": "member", "source": LAPTOPS}}
    with pytest.raises(rebut.InputError, match=r"add `options: .disableVarExpansion: true.` to defaultTest"):
        get_assert("borrow", context | {"test": {"options": {}}})
    assert get_assert("borrow", context | {"test": {"options": {"disableVarExpansion": True}}})["pass"]


@pytest.mark.parametrize(
    ("given", "cause"), [({"source": "A."}, "named case"), ({"case": ""}, "named source")]
)
def test_a_missing_variable_is_named(given, cause):
    with pytest.raises(rebut.InputError, match=cause):
        get_assert("borrow", {"config": None, "vars": given})


@pytest.mark.full
def test_in_promptfoo_with_the_real_model(tmp_path):
    promptfoo, node = tools.installed("promptfoo/node_modules/.bin/promptfoo"), tools.installed("node/bin")
    source = "You may borrow a laptop if you have a library card, unless you owe a fine."
    rebut.check(
        source, case="Hello.", answer="You may borrow a laptop."
    )  # promptfoo could not fetch the model
    (tmp_path / "loans.md").write_text(source)
    (tmp_path / "check.py").write_text("from rebut.integrations.promptfoo import get_assert\n")
    rows = [
        ("I have a library card.", {}),
        ("I have a library card. I owe a fine.", {}),
        ("Hello.", {}),
        ("Hello.", {"allow": "missing_fact"}),
        ("I have a library card.", {"policy": "absent.md"}),
    ]
    tests = [
        {
            "vars": {"case": case},
            "assert": [
                {"type": "python", "value": "file://check.py", "config": {"policy": "loans.md", **config}}
            ],
        }
        for case, config in rows
    ]
    config = {"prompts": ["You may borrow a laptop."], "providers": ["echo"], "tests": tests}
    (tmp_path / "promptfooconfig.json").write_text(json.dumps(config))
    done = tools.run(
        [promptfoo, "eval", "--no-cache", "--no-write", "-j", "1", "-o", "results.json"],
        tmp_path,
        PATH=f"{node}{os.pathsep}{os.environ['PATH']}",
        PROMPTFOO_PYTHON=sys.executable,
        PROMPTFOO_CONFIG_DIR=str(tmp_path / "promptfoo"),
    )
    assert done.returncode == 100, done.stdout + done.stderr
    results = json.loads((tmp_path / "results.json").read_text())["results"]["results"]
    assert [each["success"] for each in results] == [True, False, False, True, False]
    assert "DEFEATED" in results[1]["gradingResult"]["reason"].upper()
    assert "absent.md" in results[4]["gradingResult"]["reason"]
