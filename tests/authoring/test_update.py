import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rebut
from rebut.authoring.ledger import Ledger, checksum, drafted_rules, stamped
from rebut.authoring.lint import lint
from rebut.authoring.review import accepted, reviewed_rules
from rebut.authoring.updating.update import update
from rebut.checking import checker
from rebut.cli import application
from rebut.documents.document import Document
from rebut.errors import InputError
from rebut.policy.policy import Policy
from rebut.readers.llm.reader import LlmReader
from tests.authoring.readers import SHOP, EnglishReader
from tests.checking.cases import outcome
from tests.models.chat.scripted import server  # noqa: F401

SAMPLE = Path(__file__).parent / "samples" / "ledger-v1.delp"


@pytest.fixture(params=["drafts", "merged"])
def reader(request):
    return EnglishReader(request.param == "drafts")


def shop(text=SHOP):
    return [Document("shop.md", text)]


def compiled(reader, text=SHOP):
    policy = stamped(reader.compile(shop(text)), shop(text))
    reader.compiled.clear()
    return policy


def edit(policy, *pairs):
    text = policy.to_text()
    for old, new in pairs:
        text, count = re.subn(old, new, text)
        assert count, old
    return Policy.parse(text)


def quotes_are_exact(policy, text):
    return all(text[slice(*each.span)] == each.text for each in policy.quotes)


def test_an_unchanged_source_changes_nothing(reader):
    policy = compiled(reader)
    assert update(policy, shop(), reader).policy is policy
    assert not reader.compiled


def test_spacing_moves_the_quotes_and_reads_nothing(reader):
    old, text = compiled(reader), "\n\n" + SHOP.replace("a refund", "a  refund")
    found = update(old, shop(text), reader)
    assert (found.read, found.added, found.removed, found.flags, reader.compiled) == (0, (), (), (), [])
    assert quotes_are_exact(found.policy, text)
    assert len(drafted_rules(found.policy)) == len(drafted_rules(old))
    assert not reviewed_rules(found.policy)


def test_only_the_changed_section_is_read_and_edits_comments_and_names_stay(reader):
    old = edit(
        compiled(reader),
        (r"\bfree\b(?![ .]+(if|\"))", "free_postage"),
        (r"(free_rule: free_postage) (<-|-<) member\.", r"% Agreed with Sam.\n\1 -< member, sale."),
        (r"refund_rule:", "% Check this each year.\nin_time:"),
    )
    text = SHOP.replace("30 days", "14 days")
    found = update(old, shop(text), reader)
    assert "Postage is free if you are a member." not in reader.compiled
    assert (found.read, found.flags) == (1, ())
    saved = found.policy.to_text()
    assert "% Agreed with Sam.\nfree_rule: free_postage -< member, sale." in saved
    assert "% Check this each year.\nin_time:" in saved
    assert "30 days" not in saved
    assert outcome(found.policy, "refund", waited="20 days", sale=False) == "defeated"
    assert [each.label for each in reviewed_rules(found.policy)] == ["free_rule"]
    assert quotes_are_exact(found.policy, text)
    assert not [each for each in lint(found.policy, documents=shop(text)) if each.kind != "unread"]


def test_an_edited_rule_whose_sentence_changed_is_kept_flagged_and_decides_nothing(reader):
    old = edit(compiled(reader), (r"(<-|-<) member\.", "-< member, sale."))
    text = SHOP.replace("a member", "a gold member")
    found = update(old, shop(text), reader)
    [flag] = found.flags
    assert (flag.rule, flag.now.text) == ("free_rule", "Postage is free if you are a gold member.")
    assert [str(each.body[1]) for each in found.policy.rules_for("free")] == ["sale"]
    assert outcome(found.policy, "free", member=True, sale=True) == "unclear"
    again = update(found.policy, shop(f"\n{text}"), reader)
    assert [each.now.text for each in again.flags] == [flag.now.text]
    assert outcome(again.policy, "free", member=True, sale=True) == "unclear"


def test_a_removed_sentence_takes_a_readers_rule_but_not_a_persons(reader):
    text = SHOP.replace("Postage is free if you are a member.", "We open at nine.")
    found = update(compiled(reader), shop(text), reader)
    assert found.removed == ("free_rule",)
    assert "member" not in found.policy.to_text()
    held = update(edit(compiled(reader), (r"(<-|-<) member\.", "-< member, sale.")), shop(text), reader)
    assert [(each.rule, each.now) for each in held.flags] == [("free_rule", None)]
    assert outcome(held.policy, "free", member=True, sale=True) == "unclear"


def test_a_deleted_rule_does_not_come_back(reader):
    old = edit(compiled(reader), (r"(?m)^refund_(denied|2_rule):.*\n(  @.*\n)*", ""))
    found = update(old, shop(SHOP.replace("Leeds", "York")), reader)
    assert [each.label for each in found.policy.rules] == [each.label for each in old.rules]
    assert "York" in found.policy.to_text()


def test_a_sentence_under_another_heading_is_read_again(reader):
    found = update(compiled(reader), shop(SHOP.replace("# Postage", "# Postage abroad")), reader)
    assert found.added == found.removed == ("free_rule",)


def test_a_new_exception_reaches_the_outcome_that_is_there():
    old = compiled(reader := EnglishReader(drafting=False))
    found = update(old, shop(SHOP + "You do not get a refund if it is worn.\n"), reader)
    assert outcome(found.policy, "refund", waited="2 days", worn=True) == "defeated"


def test_a_new_item_redrafts_its_lists_rule_or_flags_a_reviewed_one():
    text = SHOP + "\n- You live nearby.\n"
    old, longer = compiled(reader := EnglishReader(), text), shop(text + "- The parcel is light.\n")
    found = update(old, longer, reader)
    assert [len(each.body) for each in found.policy.rules_for("free")] == [3]
    found = update(accepted(old, old.rules_for("free")), longer, reader)
    assert [each.now.text for each in found.flags] == [
        "Postage is free if you are a member.",
        "The parcel is light.",
    ]
    assert outcome(found.policy, "free", member=True, nearby=True) == "unclear"


@pytest.mark.parametrize(
    "seed",
    [*range(8), 27, 29, 56, 71, 135],  # the last have repeated sentences
)
def test_an_unedited_policy_is_updated_to_what_compiling_afresh_gives(shared, reader, seed):
    def content(policy):
        rules = Counter((checksum(rule, policy), rule.quotes) for rule in policy.rules if rule.quotes)
        return rules, [each.quote for each in policy.quotations], {each.quote for each in policy.unread}

    chance = random.Random(seed)
    text = chance.choice(sorted((shared / "data/real_policies/unlabelled").glob("*.md"))).read_text("utf-8")
    old, blocks = compiled(reader, text), text.split("\n\n")
    for _ in range(3):
        block = blocks.pop(chance.randrange(len(blocks)))
        changed = [block, block.replace(" the ", " any "), "", "You may stay if you are early."]
        blocks.insert(chance.randrange(len(blocks)), chance.choice(changed))
    found = update(old, shop(text := "\n\n".join(blocks)), reader)
    assert not found.flags
    assert not reviewed_rules(found.policy)
    assert content(found.policy) == content(reader.compile(shop(text)))


def test_quotations_follow_the_source_and_keep_their_links():
    old = compiled(reader := EnglishReader())
    returns, postage = SHOP.split("\n\n# Postage")
    text = f"# Postage{postage}Parcels go daily.\n\n{returns}"
    saved = Policy.parse(update(old, shop(text), reader).policy.to_text())
    labelled = {each.label: each.text for each in saved.quotations}
    assert [(each.text[:7], labelled.get(each.under)) for each in saved.quotations][:5] == [
        ("Postage", None),
        ("Postage", "Postage"),
        ("Parcels", "Postage"),
        ("Returns", None),
        ("You get", "Returns"),
    ]


def test_a_sentence_that_is_commented_out_is_gone(reader):
    sentence = "Postage is free if you are a member."
    assert update(compiled(reader), shop(SHOP.replace(sentence, f"<!-- {sentence} -->")), reader).removed


def test_a_source_that_is_not_given_keeps_its_rules(reader):
    both = [*shop(), Document("gifts.md", "Wrapping is included if it is a gift.")]
    found = update(stamped(reader.compile(both), both), shop(SHOP.replace("30", "14")), reader)
    assert {each.name for each in found.policy.sources} == {"shop.md", "gifts.md"}
    assert outcome(found.policy, "included", gift=True) == "confirmed"


@pytest.mark.parametrize("name", ["returns.delp", "returns_local.delp"])
def test_a_released_file_has_no_ledger_so_none_of_its_rules_is_dropped(shared, name):
    old, text = Policy.load(shared / "released" / name), (shared / "released" / "returns.md").read_text()
    found = update(old, [Document("returns.md", text.replace("30 days", "14 days"))], EnglishReader())
    assert found.flags
    assert not reviewed_rules(found.policy)
    assert all("30 days" in each.was.text and "14 days" in each.now.text for each in found.flags)
    assert {(r.head, r.body) for r in old.rules} <= {(r.head, r.body) for r in found.policy.rules}


def test_the_first_version_of_the_ledger_opens_and_a_later_one_is_refused():
    policy = Policy.load(SAMPLE)
    assert [each.label for each in reviewed_rules(policy)] == ["free_rule"]
    assert update(policy, shop(SHOP.replace("30", "14")), EnglishReader(False)).flags == ()
    with pytest.raises(InputError, match="upgrade Rebut"):
        Ledger.of(edit(policy, ("rebut-ledger 1", "rebut-ledger 2")))


def test_an_llm_reads_one_sentence_in_the_policys_terms_and_can_lift_a_kept_rule(server):  # noqa: F811
    old = compiled(EnglishReader(drafting=False))
    text = SHOP.replace("Our shop", "Faulty sale items are refunded. Our shop")
    term = {"name": "faulty", "kind": "condition", "meaning": "The item is faulty."}
    rule = {"label": "unless_faulty", "sentences": [4], "head": None, "conditions": ["faulty"]}
    server.script(
        {"terms": [term], "rules": [rule | {"lifts": ["refund_denied"], "relations": ["exception"]}]}
    )
    found = update(old, shop(text), LlmReader("model"))
    assert len(server.requests) == 1
    sent = server.requests[0]["messages"][1]["content"]
    assert [json.loads(each)["text"] for each in sent.split("# Source\n")[1].splitlines()] == [
        "Faulty sale items are refunded."
    ]
    assert '"label": "refund_denied"' in sent
    assert found.added == ("unless_faulty",)
    verdicts = [outcome(found.policy, "refund", waited="2 days", sale=True, faulty=f) for f in (True, False)]
    assert verdicts == ["confirmed", "defeated"]
    assert not reviewed_rules(found.policy)
    assert update(found.policy, shop(), LlmReader("model")).policy == old


def test_the_command_updates_shows_what_moves_and_keeps_a_backup(tmp_path, monkeypatch, reader):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checker, "_local_reader", lambda: reader)

    def run():
        return CliRunner().invoke(application(), ["compile", "shop.md", "-o", "shop.delp"])

    Path("shop.md").write_text(SHOP)
    assert run().exit_code == 0
    assert "is up to date" in run().stderr
    reviewed = edit(rebut.Policy.load("shop.delp"), (r"(<-|-<) member\.", "-< member, sale.")).to_text()
    Path("shop.delp").write_text(reviewed)
    Path("shop.md").write_text(SHOP.replace("30", "14").replace("a member", "a gold member"))
    result = run()
    assert result.exit_code == 0
    assert "Review free_rule: it was kept, but its sentence has changed." in result.stdout
    assert re.search(r"refund: confirmed .*-> defeated", result.stdout)
    assert "2 sentences read; 2 rules written, 2 removed, 1 to review" in result.stderr
    assert Path("shop.delp.bak").read_text() == reviewed
    Path("shop.delp").write_text("broken -<")
    assert (run().exit_code, Path("shop.delp").read_text()) == (2, "broken -<")
