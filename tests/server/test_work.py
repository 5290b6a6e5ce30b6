from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from rebut.logic import Program
from tests.checking.cases import FormalReader
from tests.server.hosting import CHECK, HeldReader, until


def test_a_full_queue_says_when_to_come_back_and_loses_nothing(host):
    reader = HeldReader()
    api, report = host(reader, workers=1, queue=2), host().post("/v1/check", json=CHECK).json()
    with ThreadPoolExecutor(3) as clients:
        held = [clients.submit(api.post, "/v1/check", json=CHECK) for _ in range(3)]
        try:
            until(lambda: api.service.reading.unfinished == 3)
            refused = api.post("/v1/check", json=CHECK)
            assert (refused.status_code, int(refused.headers["Retry-After"]) >= 1) == (429, True)
            assert api.get("/health").is_success
            assert api.post("/v1/contest", json={"report": report, "retract": ["fine"]}).is_success
        finally:
            reader.released.set()
        assert [each.result().json() for each in held] == [report] * 3
    assert api.post("/v1/check", json=CHECK).is_success


def test_a_slow_check_ends_at_its_deadline_and_frees_its_worker(host):
    api = host(HeldReader(), workers=1, deadline=0.3)
    with ThreadPoolExecutor(2) as clients:
        replies = list(clients.map(lambda _: api.post("/v1/check", json=CHECK), range(2)))
    assert [each.status_code for each in replies] == [504, 504]
    assert "deadline of 0.3 s" in replies[0].json()["detail"]
    until(lambda: api.service.reading.unfinished == 0)


def test_reasoning_ends_at_the_deadline_too(host):
    class Pondering(FormalReader):
        def read(self, *arguments):
            for _ in range(10**7):  # far longer than the test waits, and each within its own budget
                Program.parse("a -< b. b.").query("a")

    api = host(Pondering(), deadline=0.2)
    assert api.post("/v1/check", json=CHECK).status_code == 504
    until(lambda: api.service.reading.unfinished == 0)


def test_a_client_that_hangs_up_leaves_the_queue(host):
    reader = HeldReader()
    api = host(reader, workers=1)
    with ThreadPoolExecutor(1) as clients:
        patient = clients.submit(api.post, "/v1/check", json=CHECK)
        try:
            reader.entered.acquire(timeout=30)
            with pytest.raises(httpx2.ReadTimeout):
                api.post("/v1/check", json=CHECK, timeout=0.3)
            until(lambda: 'status="499"' in api.get("/metrics").text and api.service.reading.unfinished == 1)
        finally:
            reader.released.set()
        assert patient.result().is_success
    assert not reader.entered.acquire(blocking=False)


def test_32_clients_each_get_their_own_report_from_one_compilation(host):
    reader = FormalReader()
    api = host(reader)
    bodies = [CHECK | {"case": case} for case in ("member", "fine; member", "staff; fine", "")] * 8
    with ThreadPoolExecutor(32) as clients:
        together = list(clients.map(lambda body: api.post("/v1/check", json=body).json(), bodies))
    assert together == [api.post("/v1/check", json=body).json() for body in bodies[:4]] * 8
    assert [each["verdict"] for each in together[:4]] == ["confirmed", "defeated", "confirmed", "undecided"]
    assert reader.compiles == 1
