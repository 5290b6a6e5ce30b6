import base64
import io
import json
import re

import docx
import jsonschema
import pytest

import rebut
from rebut.errors import LimitError, ModelError
from rebut.server.service import Answerer
from tests.checking import orders
from tests.checking.cases import LAPTOPS, REFUNDS, FormalReader
from tests.models.chat.scripted import server  # noqa: F401
from tests.server.hosting import CHECK


def test_a_check_gives_the_report_that_the_library_gives(api):
    reply = api.post("/v1/check", json=CHECK)
    expected = rebut.check(LAPTOPS, case="member; fine", answer="borrow", reader=FormalReader())
    assert (reply.status_code, reply.json()) == (200, expected.to_dict())
    assert reply.json()["verdict"] == "defeated"


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({"source": None, "policy": "laptops"}, "defeated"),
        ({"source": None, "rules": LAPTOPS}, "defeated"),
        ({"source": [LAPTOPS]}, "defeated"),
        ({"source": [{"name": "library.md", "text": LAPTOPS}]}, "defeated"),
        ({"facts": {"fine": False}}, "confirmed"),
        (
            {"case": [{"role": "user", "content": "member"}, {"role": "assistant", "content": "fine"}]},
            "confirmed",
        ),
        ({"case": "member", "assume": "none"}, "undecided"),
    ],
)
def test_each_way_to_ask(api, change, verdict):
    assert api.post("/v1/check", json=CHECK | change).json()["verdict"] == verdict


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"answer": " "}, "the answer is empty"),
        ({"answer": 3}, "answer: input should be a valid string"),
        ({"source": ""}, "the source is empty"),
        ({"source": []}, "the source is an empty list"),
        ({"source": 3}, "source: input should be a valid string, or input should be a valid list"),
        ({"source": None}, "give exactly one of source"),
        ({"policy": "laptops"}, "give exactly one of source"),
        ({"source": None, "policy": "laptop"}, "no policy named 'laptop'.*laptops"),
        ({"source": None, "policy": "../laptops.delp"}, "no policy named"),
        ({"source": None, "rules": "a -< b"}, "line 1, column"),
        ({"source": None, "rules": ""}, "no rules"),
        ({"source": "returns.md"}, "send the text itself"),
        ({"llm": "other", "llm_url": "elsewhere"}, "llm: unknown field; llm_url: unknown field"),
        ({"facts": {"fien": True}}, "no fact named 'fien'.*fine"),
        ({"case": [{"role": "robot", "content": "x"}]}, "message 1 .* unknown role"),
        ({"as_of": "03/04/2026"}, "as_of: cannot read"),
        ({"assume": "all"}, "assume: input should be 'exceptions' or 'none'"),
        ({"require_complete": "no"}, "require_complete: input should be a valid boolean"),
    ],
)
def test_bad_input_gets_422_and_its_cause(api, change, cause):
    reply = api.post("/v1/check", json=CHECK | change)
    assert reply.status_code == 422
    assert re.search(cause, reply.json()["detail"]), reply.text


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (b'{"answer": ', "application/json", "not JSON: Expecting value at character 11"),
        (b"[" * 100_000, "application/json", "nested too deeply"),
        (b'{"answer": "\xe9"}', "application/json", "UTF-8"),
        (b"", "application/json", "the body: field required"),
        (b'{"answer": "x", "\\ud800": 1}', "application/json", "string|unknown field"),
        (json.dumps(CHECK).encode(), "text/plain", "Content-Type: application/json"),
    ],
    ids=["cut", "deep", "latin", "empty", "surrogate", "plain"],
)
def test_a_body_that_cannot_be_read(api, body, kind, cause):
    reply = api.post("/v1/check", content=body, headers={"Content-Type": kind})
    assert reply.status_code == 422
    assert re.search(cause, reply.json()["detail"]), reply.text


def test_a_path_is_never_read_nor_shown_to_exist(api, tmp_path):
    (tmp_path / "there.delp").write_text(LAPTOPS)
    there, absent = (
        api.post("/v1/check", json=CHECK | {"source": str(tmp_path / name)})
        for name in ("there.delp", "no.delp")
    )
    assert (there.status_code, there.text) == (422, absent.text)


@pytest.mark.parametrize(("error", "status"), [(ModelError("no reply"), 502), (LimitError("no reply"), 422)])
def test_a_failure_is_never_a_verdict(host, error, status):
    class Failing(FormalReader):
        def read(self, *arguments):
            raise error

    reply = host(Failing()).post("/v1/check", json=CHECK)
    assert (reply.status_code, reply.json()) == (status, {"detail": "no reply", "line": None})


def test_contest(api):
    report = api.post("/v1/check", json=CHECK).json()
    for changes in (
        {"facts": {"fine": "no"}},
        {"retract": ["fine"]},
        {"prefer": [["r1", "r2"]]},
        {"remove": ["r2"]},
    ):
        contested = api.post("/v1/contest", json={"report": report, **changes}).json()
        assert (contested["verdict"], contested["contests"][0]["verdict"]) == ("confirmed", "defeated")
    for changes in (
        {"weights": {"r1": 2}},
        {"report": {}},
        {"report": report | {"defeat_probability": "nan"}},
        {"report": report | {"program": "?"}},
    ):
        assert api.post("/v1/contest", json={"report": report, **changes}).status_code == 422


def test_compiled_rules_can_be_sent_back(api):
    rules = api.post("/v1/compile", json={"source": REFUNDS}).json()["rules"]
    reply = api.post("/v1/check", json={"rules": rules, "case": "days = 31 days", "answer": "refund"})
    assert reply.json()["verdict"] == "defeated"


def upload(api, name, data):
    return api.post("/v1/extract", json={"name": name, "base64": base64.b64encode(data).decode()})


def test_extract(api):
    word, file = docx.Document(), io.BytesIO()
    word.add_paragraph("Members may borrow.")
    word.save(file)
    for name, data in {
        "a.docx": file.getvalue(),
        "a.HTML": b"<p>Members <b>may</b> borrow.</p>",
        "../a": "Members may borrow.".encode("utf-16"),
    }.items():
        found = upload(api, name, data).json()
        assert (found["name"], found["text"].strip()) == (name, "Members may borrow.")


def test_a_bad_upload_is_called_by_the_senders_name(api):
    assert upload(api, "terms.pdf", b"hello").json()["detail"] == "terms.pdf: damaged, or not a .pdf file"
    assert api.post("/v1/extract", json={"name": "a.txt", "base64": "é"}).status_code == 422


def test_ask_needs_the_operators_llm(api):
    reply = api.post("/v1/ask", json={"policy": "laptops", "case": "member"})
    assert (reply.status_code, "--llm" in reply.json()["detail"]) == (409, True)


def test_ask_corrects_an_answer(host, server, monkeypatch):  # noqa: F811
    monkeypatch.setattr("rebut.checking.asking._local_reader", FormalReader)
    server.script("borrow", "~borrow")
    api = host(answerer=Answerer("scripted", server.url, local=True))
    report = api.post("/v1/ask", json={"rules": LAPTOPS, "case": "member; fine"}).json()
    assert [each["verdict"] for each in report["attempts"]] == ["defeated", "confirmed"]


def test_health_policies_and_metrics(host):
    api = host()
    api.post("/v1/check", json=CHECK)
    api.get("/private-words")
    assert (api.get("/health").json(), api.get("/v1/policies").json()) == ({"status": "ok"}, {"policies": []})
    metrics = api.get("/metrics").text
    assert 'rebut_verdicts_total{reason="",verdict="defeated"} 1.0' in metrics
    assert 'rebut_requests_total{route="/v1/check",status="200"} 1.0' in metrics
    assert 'rebut_jobs{queue="reading"} 0.0' in metrics
    assert "private-words" not in metrics


def test_the_description_fits_the_replies_and_has_a_page(api):
    description, page = api.get("/openapi.json").json(), api.get("/docs").text
    schema = description["paths"]["/v1/check"]["post"]["responses"]["200"]["content"]["application/json"]
    jsonschema.validate(api.post("/v1/check", json=CHECK).json(), schema["schema"] | description)
    assert all(path in page for path in description["paths"])
    assert not re.search(r"<script|https?://", page)


def test_a_typed_claim_and_a_tool_call_are_checked_against_records(api):
    asked = {"rules": orders.PATH.read_text("utf-8"), "records": orders.RECORD, "as_of": orders.NOW}
    assert api.post("/v1/check", json=asked | {"claim": "refund[B2]"}).json()["verdict"] == "defeated"
    answer = orders.call("refund_order", order_id="A1")
    assert api.post("/v1/check", json=asked | {"answer": answer}).json()["verdict"] == "confirmed"
    refused = api.post("/v1/check", json=asked | {"claim": "refund[Z]"})
    assert refused.is_client_error and "has no order `Z`" in refused.json()["detail"]
