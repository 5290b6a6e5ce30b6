from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from rebut.lfud.checks import faults
from rebut.lfud.loading import load
from rebut.lfud.review.standing import kappa
from tests.lfud.made import as_json, build, lfud, lines_of, prompt_in, refusal, save_lines
from tests.models.chat.scripted import failure

ACCEPT = {"reason": "Sound work.", "verdict": "accept"}


@pytest.fixture
def built(server, tmp_path):
    return build(server, tmp_path)


def mark(path, name, keys):
    return as_json("review", path, "--reviewer", name, stdin="".join(f"{key}\n" for key in keys))


def test_two_mark_a_third_settles_and_the_rest_are_kept(built, server, tmp_path):
    assert mark(built, "One", "hnyn" + "y" * 20)["statuses"]["waiting"] == 24
    assert "the review is not over: 24" in lfud("review", built, "-o", tmp_path / "clean.jsonl").stderr
    standing = mark(built, "Two", "gyny" + "y" * 20)
    assert standing["statuses"] == {
        "accepted": 20,
        "rejected": 1,
        "failed_checks": 0,
        "waiting": 0,
        "disputed": 3,
    }
    (agreement,) = standing["agreement"]
    assert agreement["reviewers"] == ["One (person)", "Two (person)"]
    assert (agreement["agreed"], agreement["kappa"]) == (21 / 24, pytest.approx(1 / 3))
    assert mark(built, " two", "yyy") == standing  # nobody votes twice

    server.requests.clear()
    server.script(lambda r: ACCEPT | {"verdict": "reasoning"} if "wrong" in prompt_in(r) else ACCEPT)
    standing = as_json("review", built, "--llm", "third", "-o", tmp_path / "clean.jsonl")
    assert (len(server.requests), standing["settled_by_third"], standing["agreement"]) == (3, 3, [agreement])
    assert (standing["statuses"]["accepted"], standing["marks_by"]) == (22, {"person": 48, "model": 3})
    assert [each["by"] for each in lines_of(tmp_path / "set.marks.jsonl")] == ["person"] * 48 + ["model"] * 3
    clean = (tmp_path / "clean.jsonl").read_text()
    assert "wrong 0 " not in clean and "wrong 1 " not in clean
    assert len(load(tmp_path / "clean.jsonl").items) == 12 + 10 * 5


def test_a_reviewer_can_skip_stop_and_go_on(built):
    done = lfud("review", built, "--reviewer", "One", stdin="what\nYes\ns\nn\nq\ny\n")
    assert "faulty generalization: a claim about a whole group" in done.stderr
    assert [each["verdict"] for each in lines_of(built.with_suffix(".marks.jsonl"))] == [
        "accept",
        "reasoning",
    ]
    again = lfud("review", built, "--reviewer", "One", stdin="")
    assert again.exit_code == 0 and "22 sentences are waiting" in again.stderr


def test_checks_come_first_and_an_edit_needs_new_marks(built):
    for name in ("One", "Two"):
        mark(built, name, "y" * 24)
    entries = lines_of(built)
    entries[0]["sentence"] = "Bees sting, so \x1b[2J all insects do"
    entries[3]["sentence"] = entries[2]["sentence"]
    entries[4]["sentence"] = "Bees hum because they hum."
    done = lfud("review", save_lines(built, entries), "--reviewer", "Three", stdin="")
    assert "1 sentences are waiting" in done.stderr and "Bees hum because" in done.stderr
    assert "no closing punctuation" in done.stdout and f"it repeats {entries[2]['id']}" in done.stdout
    assert "accepted 21, rejected 0, failed checks 2, waiting 1" in done.stdout


def test_a_models_failure_is_no_mark(built, server):
    server.script(lambda request: failure(400, "busy") if "right 3 " in prompt_in(request) else ACCEPT)
    done = lfud("review", built, "--llm", "m")
    assert done.exit_code == 4 and "1 sentences got no mark" in done.stderr
    assert len(lines_of(built.with_suffix(".marks.jsonl"))) == 23


def test_the_published_file_can_be_marked_but_not_rewritten(published, tmp_path):
    assert mark(published, "One", "yy")["marks_by"]["person"] == 2
    assert "needs a built set" in refusal("review", published, "-o", tmp_path / "clean.jsonl")


def test_bad_input(built):
    assert "either a person's name" in refusal("review", built, "--reviewer", "One", "--llm", "m")
    assert "also an input" in refusal("review", built, "-o", built)
    (sample, *_) = lines_of(Path(__file__).parent / "samples" / "lfud-mark-v1.jsonl")
    save_lines(built.with_suffix(".marks.jsonl"), [sample, sample | {"by": "crowd"}])
    assert "set.marks.jsonl, line 2: `by` is 'crowd'" in refusal("review", built)


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ('She said, "It rains, so it pours."', []),
        ('He had had a 12" pizza, so a) he is full.', []),
        ("So there.", ["it is too short to be an argument"]),
        ("ann keeps bees!", ["it only repeats the proposition"]),
        ("It rains (so it pours.", ["a bracket or quotation mark is left open"]),
        ("It rains on the the hill.", ["a word is doubled"]),
        ("It **rains**, so it pours.", ["it holds markup or control characters"]),
        ("This false dilemma is mine.", ["it names a fallacy"]),
        ("So it goes. " * 41, ["it has more than 120 words"]),
    ],
)
def test_the_automatic_checks(sentence, found):
    assert faults(sentence, "Ann keeps bees.") == found


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_kappa_is_scikit_learns(votes):
    if len({vote for pair in votes for vote in pair}) == 1:
        assert kappa(votes) is None
    else:
        assert kappa(votes) == pytest.approx(cohen_kappa_score(*zip(*votes, strict=True)))
