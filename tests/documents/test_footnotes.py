import pytest

from rebut.documents.document import Document
from rebut.documents.outline import outline


def read(text):
    return outline(Document("policy", text))


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("[^peak]", "[^peak]: Not off-peak.\n    Ask us."),
        ("<sup>1</sup>", "<sup>1</sup> Not off-peak. Ask us."),
        ("<sup>[1](#note)</sup>", "¹Not off-peak. Ask us."),
        ("†", "† Not off-peak. Ask us."),
        ("\\*", "\\* Not off-peak. Ask us."),
        ("*", "*Not off-peak. Ask us."),
    ],
)
def test_a_note_follows_the_sentence_that_it_is_marked_in(mark, note):
    text = f"Use the sauna.{mark} Use the pool.\n\n# Towels\n\nThey are sold.\n\n{note}\n"
    sentences = read(text)
    assert [each.text for each in sentences] == [
        "Use the sauna.",
        "Not off-peak.",
        "Ask us.",
        "Use the pool.",
        "Towels",
        "They are sold.",
    ]
    assert text[slice(*sentences[1].passage.span)] == "Not off-peak."


def test_a_note_follows_each_of_its_marks():
    text = "[^a]: Not off-peak.\n[^b]: Adults only.\n\nUse the sauna[^a][^b]. Use the pool.[^a]"
    assert [each.text for each in read(text)] == [
        "Use the sauna.",
        "Not off-peak.",
        "Adults only.",
        "Use the pool.",
        "Not off-peak.",
    ]


def test_a_note_on_an_item_hangs_from_it_and_leaves_the_list_whole():
    text = "You may use:\n\n- the sauna[^a]\n- the pool\n\n[^a]: Not off-peak."
    assert [(each.text, each.stem.text) for each in read(text)[1:]] == [
        ("the sauna", "You may use:"),
        ("Not off-peak.", "the sauna"),
        ("the pool", "You may use:"),
    ]


def test_a_note_on_a_cell_follows_the_table_and_keeps_its_mark():
    text = (
        "| Room | Fee |\n|-|-|\n| Sauna | £5[^a] |\n| Pool | £2 |\n\nTowels are sold.\n\n[^a]: Not off-peak."
    )
    assert [each.text for each in read(text)[1:]] == [
        "| Sauna | £5¹ |",
        "| Pool | £2 |",
        "¹ Not off-peak.",
        "Towels are sold.",
    ]


def test_a_power_is_not_a_mark():
    text = "It is 5 m² in all. It is £5.²\n\n² Not off-peak."
    assert [each.text for each in read(text)] == ["It is 5 m² in all.", "It is £5.", "Not off-peak."]
