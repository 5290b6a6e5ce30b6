import pytest

from rebut.batch.columns import Columns
from rebut.batch.formats.records import Record
from rebut.batch.rows import rows_of
from rebut.documents.conversation import Conversation
from rebut.errors import InputError

PASSAGES = ["It's free.", 'No "pets".']


def row(values, **chosen):
    (only,) = rows_of([Record("row 1", values)], Columns(chosen), with_source=True)
    return only


@pytest.mark.parametrize(
    "names",
    [
        ("retrieved_contexts", "user_input", "response"),
        ("contexts", "question", "answer"),
        ("retrievalContext", "input", "actualOutput"),
        ("Context", " Input", "Actual Output"),
    ],
)
def test_the_columns_of_ragas_and_deepeval_are_known(names):
    values = {
        "retrieval_context": None,
        "expected_output": "No.",
        **dict(zip(names, (PASSAGES, "Hi", "Yes."), strict=True)),
    }
    assert row(values).check == {"source": PASSAGES, "case": "Hi", "answer": "Yes."}


def test_a_chosen_column_outranks_a_known_name_and_serves_no_other_field():
    values = {
        "Ticket": 0,
        "source": "web",
        "context": "Hi",
        "doc": "Free.",
        "answer": "Old.",
        "Bot reply": "Yes.",
    }
    found = row(values, id="ticket", source="doc", case="context", answer="bot_reply")
    assert (found.id, found.check) == (0, {"source": "Free.", "case": "Hi", "answer": "Yes."})
    with pytest.raises(InputError, match="'reply' is not a field; write FIELD=COLUMN"):
        Columns({"reply": "answer"})


@pytest.mark.parametrize(
    "cell", ['["It\'s free.", "No \\"pets\\"."]', repr(PASSAGES), repr(PASSAGES).replace(", ", "\n ")]
)
def test_a_list_of_passages_in_a_cell_is_a_list(cell):
    assert row({"source": cell, "answer": ""}).check["source"] == PASSAGES


def test_text_in_brackets_stays_text():
    check = row({"source": "[1] It's free. [2]", "case": "[urgent]", "answer": ""}).check
    assert (check["source"], check["case"]) == ("[1] It's free. [2]", "[urgent]")


def test_messages_and_facts_may_be_written_in_a_cell():
    values = {
        "source": "Free.",
        "answer": "",
        "case": "[{'type': 'human', 'content': 'Hi'}]",
        "facts": '{"age": 3}',
    }
    check = row(values).check
    assert (Conversation.of(check["case"]).text, check["facts"]) == ("Hi", {"age": 3})
    assert "pass --column facts=" in row(values | {"facts": "none"}).fault
    assert row(values | {"facts": "none"}, facts="").fault is None


@pytest.mark.parametrize("cell", [None, " ", [], "[]", [""]])
def test_a_row_without_a_source_is_not_checked_against_nothing(cell):
    assert row({"source": cell, "answer": "Yes."}).fault == "the row has no source"
