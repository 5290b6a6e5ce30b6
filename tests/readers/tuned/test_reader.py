"""What must hold on the real model, however well it has been trained."""

from pathlib import Path

import numpy as np
import pytest

import rebut
from rebut.checking.verdicts import replay
from rebut.discourse.parser import Genre, bounded, parse
from rebut.documents.document import Document
from rebut.documents.outline import outline
from rebut.models.tuned import ADAPTER, COLUMNS, load_tuned, recipe
from rebut.readers.tuned import TunedReader

pytestmark = pytest.mark.model
EXAMPLES = Path(__file__).parents[3] / "examples"
RETURNS = EXAMPLES / "support/returns.md"
CASE = "I bought a fleece in the sale. It came 10 days ago and is unworn."
ANSWER = "Hi Sam,\n\n## Good news\n\nYou get a refund (and a label costs £4), so shall I go ahead?"


@pytest.fixture(scope="module")
def reader():
    return TunedReader()


@pytest.mark.parametrize("genre", Genre)
def test_every_sentence_has_a_unit_and_every_unit_leads_to_a_root(genre):
    model, text = load_tuned(), (EXAMPLES / "clinical/cystitis.md").read_text("utf-8")
    sentences = bounded(outline(Document("source", f"{text}\n\n{'and so on, ' * 200}")), model.tokenizer)
    tree = parse(sentences, genre, model)
    assert list(dict.fromkeys(each.sentence for each in tree)) == sentences
    for unit in tree:
        for _ in tree:
            unit = unit if unit.head is None else tree[unit.head]
        assert (unit.head, unit.relation) == (None, None)


@pytest.mark.parametrize("source", [RETURNS, RETURNS.with_suffix(".delp")])
def test_every_word_of_an_answer_is_accounted_for_and_the_report_replays(reader, source):
    report = rebut.check(source, case=CASE, answer=ANSWER, reader=reader, fallacies=False)
    covered = {at for each in (*report.claims, *report.skipped) for at in range(*each.span)}
    assert all(at in covered for at, letter in enumerate(ANSWER) if letter.isalnum())
    assert report.verdict != "confirmed"
    assert replay(rebut.Report.from_dict(report.to_dict())) == report


def test_a_compiled_policy_quotes_its_source_exactly_and_reads_back(reader):
    policy, text = rebut.compile(RETURNS, reader=reader), RETURNS.read_text("utf-8")
    assert len(policy.quotations) == len(outline(Document("source", text)))
    assert all(text[slice(*each.span)] == each.text for each in policy.quotes)
    assert rebut.Policy.parse(policy.to_text()) == policy


def test_an_answer_past_the_limit_is_refused(reader):
    with pytest.raises(rebut.RebutError, match="101 sentences, over the local reader's limit of 100"):
        rebut.check(RETURNS, answer="You get a refund. " * 101, reader=reader)


@pytest.mark.full
def test_the_8_bit_model_gives_the_scores_of_the_network_that_was_trained():
    torch = pytest.importorskip("torch")
    from huggingface_hub import hf_hub_download

    from training.tuned.train import restored

    weights = hf_hub_download(recipe().repository, "model.safetensors", revision=recipe().commit)
    model, question = load_tuned(), (("Fact:", CASE), ("",), ("The item was bought in a sale.",))
    with torch.no_grad():
        trained = restored(weights, ADAPTER, COLUMNS).eval()(
            torch.tensor([model.tokenizer.encode(question)[0]])
        )
    assert np.corrcoef(trained[0].numpy().ravel(), model.read([question])[0].logits.ravel())[0, 1] > 0.99
