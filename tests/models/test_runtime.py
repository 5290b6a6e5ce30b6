import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rebut.errors import InputError, ModelError
from rebut.models.runtime import Once, Session, thread_count


def test_the_thread_count_can_be_set(monkeypatch):
    monkeypatch.setenv("REBUT_THREADS", "3")
    assert thread_count() == 3


@pytest.mark.parametrize("value", ["0", "-1", "many", "1.5", "99999"])
def test_a_bad_thread_count_is_named(monkeypatch, value):
    monkeypatch.setenv("REBUT_THREADS", value)
    with pytest.raises(InputError, match=f"REBUT_THREADS must be a whole number .* not '{value}'"):
        thread_count()


def test_an_unreadable_graph_says_what_to_delete(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"not a graph")
    with pytest.raises(ModelError, match=r"cannot load .*model.onnx: .*Delete .* to fetch the model again"):
        Session(tmp_path / "model.onnx", threads=1, optimize=False)


def test_threads_share_one_value():
    once = Once(lambda: time.sleep(0.05) or object())
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: once.get(), range(4)))) == 1


def test_a_failure_is_not_remembered():
    divisors = iter([0, 2])
    once = Once(lambda: 4 / next(divisors))
    with pytest.raises(ZeroDivisionError):
        once.get()
    assert once.get() == 2
