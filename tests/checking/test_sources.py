import pytest

import rebut
from rebut.policy.policy import Policy
from tests.checking.cases import LAPTOPS, FormalReader

DAMAGE = {
    "empty": lambda text: "",
    "only_the_first_line": lambda text: text.partition("\n")[0] + "\n",
    "cut_between_rules": lambda text: text[: text.rindex("\n", 0, text.index("~borrow"))] + "\n",
    "changed": lambda text: text.replace("~borrow", "borrow"),
    "without_its_checksum": lambda text: text.partition("\n")[2],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_of_the_policy_cache_is_rebuilt(monkeypatch, tmp_path, damage):
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path))
    reader = FormalReader("1")
    rebut.compile(LAPTOPS, reader=reader)
    (entry,) = (tmp_path / "policies").iterdir()
    entry.write_text(DAMAGE[damage](entry.read_text()))
    assert [rebut.compile(LAPTOPS, reader=reader) for _ in range(2)] == [Policy.parse(LAPTOPS)] * 2
    assert reader.compiles == 2
