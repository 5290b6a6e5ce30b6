import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.errors import InputError
from rebut.lfud.building.prompting import demonstrations
from rebut.lfud.building.propositions import _pieces
from rebut.lfud.checks import faults
from rebut.lfud.items import NO, YES
from rebut.lfud.kinds import TWELVE
from rebut.lfud.loading import load
from tests.lfud.made import (
    PROPOSITIONS,
    as_json,
    author,
    build,
    lfud,
    lines_of,
    prompt_in,
    refusal,
    save_lines,
)
from tests.models.chat.scripted import failure


def test_a_set_has_twelve_kinds_five_tasks_and_as_many_valid_arguments(server, tmp_path):
    found = load(build(server, tmp_path, propositions=PROPOSITIONS[:2]))
    assert (found.style, found.broken) == ("built", ())
    assert Counter(item.task for item in found.items) == {1: 48, 2: 24, 3: 24, 4: 24, 5: 24}
    assert Counter(item.kind for item in found.items if item.task == 1) == {None: 24} | dict.fromkeys(
        TWELVE, 2
    )
    for item in found.items:
        right = item.options[item.answer] if item.options else None
        if item.task == 1:
            assert right == (YES if "wrong" in item.sentence else NO)
        elif item.task == 2:
            assert right == item.sentence and all(text.startswith(item.proposition) for text in item.options)
        elif item.task < 5:
            given, asked = ("Flimsy", "Wrong") if item.task == 3 else ("Wrong", "Flimsy")
            assert given in item.question and asked in right
    for task, options in ((1, 2), (2, 4), (3, 2), (4, 2)):
        assert {item.answer for item in found.items if item.task == task} == set(range(options))
    for valid in (True, False):
        assert len({item.question[:4] for item in found.items if item.task == 1 and item.valid == valid}) == 4


def test_the_same_seed_and_replies_give_the_same_file(server, tmp_path):
    first = build(server, tmp_path, "--seed", 3).read_bytes()
    assert build(server, tmp_path, "--seed", 3, "--fresh").read_bytes() == first
    assert len(server.requests) == 26
    one, other = load(tmp_path / "set.jsonl"), load(build(server, tmp_path, "--seed", 4))
    assert [item.answer for item in one.items] != [item.answer for item in other.items]


def test_propositions_come_from_a_list_documents_and_the_model(server, tmp_path):
    server.script(author)
    (tmp_path / "list.txt").write_text("Ann keeps bees.\r\n\r\nann keeps bees\r\n", "utf-16")
    (tmp_path / "rules.md").write_text("# Pool\n\nThe pool opens at nine.\n")
    origins = ("--propositions", tmp_path / "list.txt", "--documents", tmp_path / "rules.md", "--generate", 1)
    counts = as_json("build", "--llm", "w", *origins, "-o", tmp_path / "set.jsonl")
    assert (counts["propositions"], counts["mix"]["affirmative"], counts["mix"]["negative"]) == (3, 2, 1)
    made = [entry["proposition"] for entry in lines_of(tmp_path / "set.jsonl")[::24]]
    assert [(each["origin"], each["quote"]) for each in made] == [
        ("list.txt", None),
        ("rules.md", "The pool opens at nine."),
        ("generated", None),
    ]


def test_a_limit_takes_a_sample(server, tmp_path):
    assert len(lines_of(build(server, tmp_path, "--limit", 1, propositions=PROPOSITIONS))) == 24


def test_a_proposition_that_the_document_does_not_state_is_refused(server, tmp_path):
    server.script(
        lambda request: {"propositions": [author(request)["propositions"][0] | {"quote": "Dogs swim."}]}
    )
    (tmp_path / "rules.md").write_text("The pool opens at nine.")
    done = lfud("build", "--llm", "w", "--documents", tmp_path / "rules.md", "-o", tmp_path / "set.jsonl")
    assert done.exit_code == 4 and "does not hold the quote 'Dogs swim.'" in done.stderr


def test_a_model_that_repeats_itself_is_given_up_on(server, tmp_path):
    server.script(
        lambda request: {"propositions": [author(request)["propositions"][0] | {"text": "It rains."}]}
    )
    done = lfud("build", "--llm", "w", "--generate", 5, "-o", tmp_path / "set.jsonl")
    assert done.exit_code == 4 and "only 1 different propositions of 5" in done.stderr


@given(st.lists(st.sampled_from(["word " * 300, "x" * 3500, "End. ", "\n\n"]), max_size=8).map("".join))
def test_a_long_document_is_read_whole(text):
    pieces = list(_pieces(text))
    assert re.findall(r"\w", "".join(pieces)) == re.findall(r"\w", text)
    assert all(len(piece) <= 3000 for piece in pieces)


def build_one(server, tmp_path, reply, *words):
    server.script(
        lambda request: reply(request) if "# Kind\nad hominem" in str_of(request) else author(request)
    )
    return lfud("build", "--llm", "w", "--generate", 1, "-o", tmp_path / "set.jsonl", *words)


def str_of(request):
    return request["messages"][1]["content"]


def test_a_faulty_sentence_goes_back_to_the_model(server, tmp_path):
    def reply(request):
        return author(request) | (
            {} if "cannot be used" in str_of(request) else {"fallacy": "This is an ad hominem."}
        )

    assert build_one(server, tmp_path, reply).exit_code == 0
    assert sum("`fallacy`: it names a fallacy" in prompt_in(request) for request in server.requests) == 1
    assert "This is an" not in (tmp_path / "set.jsonl").read_text()


def test_half_the_sound_texts_must_be_the_shorter_and_one_that_is_not_goes_back_once(server, tmp_path):
    def wordy(request):
        made = author(request)
        return made | {"valid": f"{made['valid']} Or so it seems."} if "valid" in made else made

    server.script(wordy)
    assert as_json("build", "--llm", "w", "--generate", 1, "-o", tmp_path / "set.jsonl")["valid"] == 12
    assert sum("`valid` has 13 words, but must be shorter" in prompt_in(r) for r in server.requests) == 6
    assert len(server.requests) == 1 + 12 + 6


def test_a_failed_run_writes_nothing_and_resumes(server, tmp_path):
    done = build_one(server, tmp_path, lambda _: failure(400, "declined"))
    assert done.exit_code == 4 and "ad hominem for 'Town 1 has 0 mills.'" in done.stderr
    assert not (tmp_path / "set.jsonl").exists()
    done = build_one(server, tmp_path, lambda _: failure(400, "declined"), "--allow-missing")
    assert "11 fallacies" in done.stdout and "Missing: ad hominem" in done.stdout
    assert "12 fallacies" in build_one(server, tmp_path, author).stdout
    assert len(server.requests) == 13 + 1 + 1


def test_braces_in_a_proposition_stay_text(server, tmp_path):
    found = load(build(server, tmp_path, propositions=['The sign says "{name}".']))
    assert all("{name}" in item.question for item in found.items if item.task in (1, 3, 5))


def test_bad_input_is_refused_before_any_request(server, tmp_path):
    listing, output = tmp_path / "list.txt", tmp_path / "set.jsonl"
    assert "with --llm" in refusal("build", "-o", output, "--generate", 1)
    assert "there are no propositions" in refusal("build", "--llm", "w", "-o", output)
    for text, message in (("\n", "has no propositions"), ("Fine.\n" + "word " * 61, "line 2: more than 60")):
        listing.write_text(text)
        assert message in refusal("build", "--llm", "w", "-o", output, "--propositions", listing)
    assert "also an input" in refusal("build", "--llm", "w", "-o", listing, "--propositions", listing)
    assert not server.requests


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "sophistry"}, "`kind` is 'sophistry'"),
        ({"parts": None}, "`kind` and `parts` must both be given"),
        ({"colour": 1}, "`colour` is not a field"),
        ({"sentence": "Half a \ud83d face."}, "`sentence`"),
        (
            {"questions": [{"task": 2, "question": "Q", "options": ["a", "b"], "answer": 2}]},
            "`questions.0`.*`answer`",
        ),
    ],
)
def test_a_malformed_line_of_a_set_is_named(server, tmp_path, change, message):
    entries = lines_of(path := build(server, tmp_path))
    entries[2] |= change
    with pytest.raises(InputError, match=f"set.jsonl, line 3: {message}"):
        load(save_lines(path, entries))


def test_the_questions_of_an_edited_sentence_are_broken(server, tmp_path):
    entries = lines_of(path := build(server, tmp_path))
    entries[2]["sentence"] = "Bees hum because they hum."
    broken = load(save_lines(path, entries)).broken
    assert [(each.place, each.task) for each in broken] == [("line 3", 1), ("line 3", 2), ("line 3", 5)]


def test_the_demonstrations_pass_the_checks():
    for kind in TWELVE:
        assert len(demonstrations(kind)) == 3
        assert not [
            f for given, *texts in demonstrations(kind) for text in texts for f in faults(text, given)
        ]
