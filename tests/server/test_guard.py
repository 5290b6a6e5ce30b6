import logging
import socket

import pytest

from tests.checking.cases import FormalReader
from tests.server.hosting import CHECK


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost.other.example"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_another_sites_page_is_refused(api, headers):
    replies = [
        api.post("/v1/check", json=CHECK, headers=headers),
        api.get("/v1/policies", headers=headers),
        api.options("/v1/check", headers=headers | {"Access-Control-Request-Method": "POST"}),
    ]
    assert [each.status_code for each in replies] == [403] * 3
    assert not any("access-control-allow-origin" in each.headers for each in replies)


def test_its_own_page_and_a_link_to_it_are_not(api):
    for name in ("localhost:8000", "[::1]:8000", "127.0.0.1"):
        assert api.post(
            "/v1/check", json=CHECK, headers={"Host": name, "Origin": f"http://{name}"}
        ).is_success
    page = api.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert page.is_success
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_a_token_guards_all_but_the_static_pages(host):
    api = host(token="sesame")
    for given in (b"", b"Bearer", b"Bearer sesam", b"Basic sesame", "Bearer sésame".encode()):
        reply = api.post("/v1/check", json=CHECK, headers={"Authorization": given})
        assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert api.post("/workbench/policy", json={"policy": "a"}).status_code == 401
    assert [api.get(path).status_code for path in ("/metrics", "/v1/policies")] == [401, 401]
    assert all(api.get(path).is_success for path in ("/", "/health", "/docs", "/assets/workbench.js"))
    signed = {"Authorization": "Bearer sesame", "Host": "rebut.example"}
    assert api.post("/v1/check", json=CHECK, headers=signed).is_success


def test_an_oversized_body_gets_413_whether_or_not_it_says_its_size(host):
    api = host(body=2000)
    for content in (b" " * 2001, b" " * 8_000_000, iter([b" " * 1500] * 2)):
        reply = api.post("/v1/check", content=content, headers={"Content-Type": "application/json"})
        assert (reply.status_code, "2,000 bytes" in reply.json()["detail"]) == (413, True)
    assert api.post("/v1/check", json=CHECK).is_success


@pytest.mark.parametrize(("length", "status"), [(10, b"408"), (10**12, b"413")])
def test_a_body_that_never_comes_is_not_waited_for(host, length, status):
    with socket.create_connection(("127.0.0.1", host(deadline=0.2).base_url.port), 30) as connection:
        connection.sendall(
            b"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length
        )
        assert connection.recv(100).split()[1] == status


def test_users_text_stays_out_of_the_log(host, caplog):
    class Crashing(FormalReader):
        def read(self, policy, case, answer):
            raise KeyError(answer)

    api = host(Crashing())
    caplog.set_level(logging.WARNING)
    caplog.set_level(logging.INFO, "rebut.server")
    crashed = api.post("/v1/check?confidential", json=CHECK | {"answer": "confidential"})
    api.post("/v1/check", json=CHECK | {"facts": {"confidential": 1}})
    api.get("/confidential")
    api.get("/health")
    assert (crashed.status_code, crashed.json()["detail"]) == (500, "unexpected KeyError")
    assert all(line in caplog.text for line in ("/v1/check 500", "/v1/check 422", "other 404", "KeyError"))
    assert "confidential" not in caplog.text
