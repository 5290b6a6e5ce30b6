"""The real server, on a thread and a loopback port."""

import threading
import time
from contextlib import contextmanager

import httpx2

from rebut.server import running
from rebut.server.library import Library
from rebut.server.limits import Limits
from rebut.server.service import Service
from rebut.server.work import require_time
from tests.checking.cases import LAPTOPS, FormalReader

CHECK = {"source": LAPTOPS, "case": "member; fine", "answer": "borrow"}


class HeldReader(FormalReader):
    """Reads only once it is released, and heeds the deadline meanwhile, as the shared model does."""

    def __init__(self):
        super().__init__()
        self.released, self.entered = threading.Event(), threading.Semaphore(0)

    def read(self, policy, case, answer):
        self.entered.release()
        while not self.released.wait(0.01):
            require_time()
        return super().read(policy, case, answer)


def until(condition, seconds=30):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)


@contextmanager
def hosted(reader=None, *, policies=None, token=None, answerer=None, proxy=None, **limits):
    """A client of a new server. It has the server's `service` and `url` as attributes."""
    service = Service(Library(reader or FormalReader(), policies), Limits(**limits), answerer, token, proxy)
    server = running.web_server(service)
    with running.reserve("127.0.0.1", 0) as listener:
        listener.listen()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx2.Client(base_url=url, timeout=240, trust_env=False) as client:
                client.service, client.url = service, url
                yield client
        finally:
            server.should_exit = server.force_exit = True
            thread.join()
