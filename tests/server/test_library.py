import pytest

from rebut.documents.document import Document
from rebut.errors import InputError
from rebut.server.library import RECENT, Library
from tests.checking.cases import LAPTOPS, REFUNDS, FormalReader


def test_a_folder_names_its_policies_and_finds_their_sources(tmp_path):
    files = {
        "laptops.delp": f'source "docs/laptops.md"\nsource "lost.md"\n{LAPTOPS}',
        "laptops.md": "Members may borrow a laptop",
        "refunds.txt": REFUNDS,
        "laptops.cases": "",
        ".draft.md": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    named = Library(FormalReader(), tmp_path).named
    assert {name: [each.name for each in entry.documents] for name, entry in named.items()} == {
        "laptops": ["docs/laptops.md"],
        "refunds": ["refunds.txt"],
    }
    assert list(Library(FormalReader(), tmp_path / "laptops.delp").named) == ["laptops"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ((), "holds no policy"),
        (("a.md", "a.txt"), "would have the same name"),
        (("a.delp",), "a.delp, line 1"),
    ],
)
def test_a_bad_folder_is_refused_at_the_start(tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_text("Not a rule")
    with pytest.raises(InputError, match=cause):
        Library(FormalReader(), tmp_path)


def test_only_recent_sources_stay_compiled():
    reader = FormalReader()
    library = Library(reader)
    for number in [*range(RECENT + 1), RECENT, 0]:
        assert library.find(source=[Document("source", f"a{number} -< b.")]).checker.policy.rules
    assert reader.compiles == RECENT + 2
