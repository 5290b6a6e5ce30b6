import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rebut.errors import InputError
from rebut.server import batching
from rebut.server.batching import SHARE, Batcher
from rebut.server.work import Overdue
from tests.server.hosting import until


class Model:
    """Holds its first call, so that others gather behind it."""

    def __init__(self):
        self.calls, self.released = [], threading.Event()

    def halve(self, numbers):
        self.calls.append(sorted(numbers))
        self.released.wait(30)
        if any(number % 2 for number in numbers):
            raise InputError("odd")
        return [number // 2 for number in numbers]


def behind_a_busy_model(*requests):
    batcher, model = Batcher(), Model()
    with ThreadPoolExecutor(len(requests) + 1) as workers:
        workers.submit(batcher.run, model.halve, [0])
        until(lambda: model.calls)
        results = [workers.submit(batcher.run, model.halve, each) for each in requests]
        until(lambda: batcher._waiting.qsize() == len(requests))
        model.released.set()
    return results, model.calls[1:]


def test_requests_that_wait_together_share_a_call():
    results, calls = behind_a_busy_model([2, 4], [6], [8, 10])
    assert [each.result() for each in results] == [[1, 2], [3], [4, 5]]
    assert calls == [[2, 4, 6, 8, 10]]


def test_bad_input_fails_only_its_own_request():
    (good, bad), _ = behind_a_busy_model([2], [3])
    assert (good.result(), type(bad.exception())) == ([1], InputError)


def test_a_long_request_takes_turns():
    (long, _), calls = behind_a_busy_model([2] * 3 * SHARE, [4])
    assert (long.result(), [len(each) for each in calls]) == ([1] * 3 * SHARE, [SHARE + 1, SHARE, SHARE])


def test_an_overdue_request_stops_using_the_model(monkeypatch):
    model = Model()
    model.released.set()

    def time_for_one_call():
        if model.calls:
            raise Overdue

    monkeypatch.setattr(batching, "require_time", time_for_one_call)
    with pytest.raises(Overdue):
        Batcher().run(model.halve, [2] * 3 * SHARE)
    assert len(model.calls) == 1
