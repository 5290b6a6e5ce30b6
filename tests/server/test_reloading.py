import shutil

import pytest

from rebut.errors import InputError
from rebut.server.library import Library
from tests.checking.bookings import FOLDER, NOW, cancel, looked_up
from tests.checking.cases import LAPTOPS, FormalReader
from tests.server.hosting import until

CHECK = {"policy": "bookings", "case": looked_up("K7"), "answer": cancel("K7"), "as_of": NOW, "brief": True}


@pytest.fixture
def file(tmp_path):
    shutil.copy(FOLDER / "bookings.md", tmp_path)
    shutil.copy(FOLDER / "bookings.delp", tmp_path)
    return tmp_path / "bookings.delp"


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def verdict(api):
    for _ in range(2):
        api.service.library.shelf.refresh()
    return api.post("/v1/check", json=CHECK).json()["verdict"]


def is_stale(api):
    return 'rebut_policy_stale{policy="bookings"} 1.0' in api.get("/metrics").text


def test_a_brief_reply_and_the_metrics_name_the_rule(host, file):
    api = host(policies=file)
    reply = api.post("/v1/check", json=CHECK)
    assert (reply.json()["format"], reply.json()["rule"]) == ("rebut-brief/1", "saver_after_a_day")
    assert len(reply.content) < 400
    api.post("/v1/check", json={**CHECK, "policy": None, "rules": file.read_text()})
    [counted] = [
        line for line in api.get("/metrics").text.splitlines() if line.startswith("rebut_decisions_total")
    ]
    assert counted.endswith('{policy="bookings",rule="saver_after_a_day",verdict="defeated"} 1.0')


def test_a_changed_file_is_served_once_it_has_stopped_changing(host, file):
    api = host(policies=file.parent)
    edit(file, "> 24 hours", "> 30 days")
    api.service.library.shelf.refresh()
    assert api.post("/v1/check", json=CHECK).json()["verdict"] == "defeated"
    assert verdict(api) == "confirmed"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: edit(file, "fare is saver", "fare is"), "bookings.delp, line"),
        (lambda file: file.write_text(""), "has no rules"),
        (lambda file: file.unlink(), "bookings.delp"),
        (lambda file: edit(file.with_suffix(".md"), "24", "48"), "has changed"),
    ],
)
def test_a_broken_policy_leaves_the_old_in_service_and_says_so_once(host, file, caplog, spoil, cause):
    api, saved = host(policies=file), {each: each.read_text() for each in file.parent.iterdir()}
    spoil(file)
    assert (verdict(api), verdict(api), is_stale(api)) == ("defeated", "defeated", True)
    [said] = [each.getMessage() for each in caplog.records if each.levelname == "ERROR"]
    assert "its earlier rules stay in service" in said and cause in said
    for each, text in saved.items():
        each.write_text(text.replace("> 24 hours", "> 30 days"))
    assert (verdict(api), is_stale(api)) == ("confirmed", False)


def test_a_deleted_policy_is_not_replaced_by_its_own_source(host, file):
    api = host(policies=file.parent)
    file.with_suffix(".md").write_text(LAPTOPS)
    file.unlink()
    assert (verdict(api), is_stale(api)) == ("defeated", True)


def test_no_server_starts_on_a_policy_whose_source_has_changed(file):
    edit(file.with_suffix(".md"), "24", "48")
    for places in ((file.parent, None), (None, file)):
        with pytest.raises(InputError, match=r'its source "bookings\.md" has changed'):
            Library(FormalReader(), *places)


def test_the_watcher_finds_a_new_file(file):
    library = Library(FormalReader(), file.parent)
    with library.shelf.watching(0.01):
        file.with_name("laptops.delp").write_text(LAPTOPS)
        until(lambda: "laptops" in library.named)
    assert list(library.named) == ["bookings", "laptops"]
