import json

import pytest

import rebut
from rebut.errors import ModelError
from rebut.fallacies import Fallacy, Kind
from rebut.fallacies.finder import finder_for
from rebut.models.chat.client import Chat
from tests.fallacies.replies import NONE, REWRITE, STEP, TEXT, finding, reply
from tests.models.chat.scripted import failure


def asked(request):
    return json.loads(request["messages"][1]["content"])["text"]


def test_a_finding_says_what_and_why(server):
    server.script(reply())
    assert rebut.find_fallacies(TEXT, llm="m") == [
        Fallacy(
            "ad_populum",
            (19, 19 + len(STEP)),
            0.9,
            text=STEP,
            premise="Everyone I know buys this phone",
            conclusion="it must be the best",
            why="Sales do not show quality.",
        )
    ]
    assert len(server.requests) == 1
    assert all(kind in server.prompt() for kind in Kind)


def test_a_rewrite_is_judged_again_in_its_place(server):
    server.script(reply(rewrite=REWRITE), NONE)
    assert rebut.find_fallacies(TEXT, llm="m")[0].rewrite == REWRITE
    assert asked(server.requests[1]) == TEXT.replace(STEP, REWRITE)


def test_a_rewrite_that_is_still_faulty_is_dropped(server):
    server.script(reply(rewrite=REWRITE), reply(quote=REWRITE, conclusion=None, kind="false_causality"))
    (found,) = rebut.find_fallacies(TEXT, llm="m")
    assert (found.kind, found.rewrite) == ("ad_populum", None)


@pytest.mark.parametrize("rewrite", ["", " ... ", STEP.upper()])
def test_an_emptied_or_unchanged_step_is_no_rewrite(server, rewrite):
    server.script(reply(rewrite=rewrite), NONE)
    assert rebut.find_fallacies(TEXT, llm="m")[0].rewrite is None


def test_findings_come_surest_first_above_the_threshold(server):
    doubtful = finding(kind="false_causality", confidence=0.2)
    server.script({"findings": [doubtful, finding(confidence=0.6), finding()]})
    assert [each.confidence for each in rebut.find_fallacies(TEXT, llm="m", threshold=0)] == [0.9, 0.2]
    assert [each.confidence for each in rebut.find_fallacies(TEXT, llm="m")] == [0.9]


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"quote": "Nobody said this."}, "findings.0.quote is not in the text"),
        ({"premise": "It is cheap"}, "findings.0.premise is not in the text"),
        ({"confidence": 90}, "confidence is not from 0 to 1"),
        ({"kind": "bandwagon"}, "findings.0.kind"),
    ],
)
def test_a_bad_reply_is_sent_back_and_never_becomes_a_finding(server, fault, complaint):
    server.script(reply(**fault), reply())
    assert rebut.find_fallacies(TEXT, llm="m")[0].text == STEP
    assert complaint in server.prompt()
    server.script(reply(**fault))
    with pytest.raises(ModelError, match=complaint):
        rebut.find_fallacies(TEXT, llm="another")


def test_a_failure_is_not_an_empty_list(server):
    server.script(failure(401, "bad key"))
    with pytest.raises(ModelError):
        rebut.find_fallacies(TEXT, llm="m")


def test_a_long_text_is_read_whole(server):
    sentences = [f"Room {number} is on the left." for number in range(800)]
    text = " ".join([*sentences, STEP])
    server.script(lambda request: reply() if STEP in asked(request) else NONE)
    (found,) = rebut.find_fallacies(text, llm="m")
    assert text[slice(*found.span)] == STEP
    stretches = list(map(asked, server.requests))
    assert len(stretches) > 3
    assert all(any(sentence in each for each in stretches) for sentence in sentences)


def test_a_check_spends_no_request_on_a_plain_answer(server):
    server.script(reply())
    finder = finder_for(Chat("m"))
    assert finder.screen("Your order will be refunded within 5 days.").usage.calls == 0
    screened = finder.screen(TEXT)
    assert ([each.kind for each in screened.fallacies], screened.usage.calls) == (["ad_populum"], 1)


def test_other_languages_are_read(server):
    text = "Todo el mundo lo compra, así que es el mejor de todos."
    server.script(reply(quote=text, premise=None, conclusion=None))
    assert finder_for(Chat("m")).screen(text).fallacies[0].span == (0, len(text))
