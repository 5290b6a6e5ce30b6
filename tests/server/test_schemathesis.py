import json

import pytest

from rebut import Policy
from rebut.readers.reader import Reading
from tests.checking.cases import LAPTOPS, FormalReader, claim
from tests.integrations import tools
from tests.server.hosting import CHECK

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


class Lenient(FormalReader):
    """Takes any text, so that generated requests get past the reader."""

    def compile(self, documents):
        return Policy.parse(LAPTOPS)

    def read(self, policy, case, answer):
        return Reading(claims=(claim("borrow"),))


@pytest.mark.full
def test_no_generated_request_gets_a_500(host, tmp_path):
    schemathesis, api = tools.installed("schemathesis/bin/schemathesis"), host(Lenient())
    description = api.get("/openapi.json").json()
    # A random object is never a report, so contest is given a real one to change.
    report = api.post("/v1/check", json=CHECK).json()
    description["components"]["schemas"]["Changes"]["properties"]["report"] = {"enum": [report, {}]}
    (tmp_path / "openapi.json").write_text(json.dumps(description))
    options = ["--url", api.url, "--checks", CHECKS, "--max-examples", "150", "--seed", "1"]
    done = tools.run([schemathesis, "run", "openapi.json", *options], tmp_path)
    assert done.returncode == 0, done.stdout[-8000:]
    metrics = api.get("/metrics").text
    assert 'route="/v1/contest",status="200"' in metrics
    assert 'status="5' not in metrics
