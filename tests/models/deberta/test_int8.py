import numpy as np
import pytest

from rebut.models.deberta import int8
from rebut.models.deberta.graph import Graph, declare, save
from rebut.models.runtime import Session


def multiply(folder, rows, weight):
    with (folder / "weights").open("wb") as weights:
        graph = Graph(weights)
        result = int8.product(graph, "rows", weight, block=64)
    shape = [None, None]
    save(
        graph.finish([declare("rows", np.float32, shape)], [declare(result, np.float32, shape)]), folder / "g"
    )
    return Session(folder / "g", threads=1, optimize=False).run({"rows": rows})[0]


@pytest.mark.parametrize("size", [32, 64])
def test_the_rotation_is_orthogonal(size):
    np.testing.assert_allclose(int8.hadamard(size) @ int8.hadamard(size).T, np.eye(size), atol=1e-6)


def test_the_largest_levels_do_not_saturate(tmp_path):
    # One non-zero input turns into levels that are all at the ends of the range.
    rows = np.eye(64, dtype=np.float32)
    np.testing.assert_allclose(multiply(tmp_path, rows, rows), rows, atol=1e-4)


def test_an_outlier_leaves_the_other_inputs_their_precision(tmp_path):
    random = np.random.default_rng(0)
    rows, weight = (random.normal(size=(16, 1024)).astype(np.float32) for _ in range(2))
    rows[:, 7], weight[:, 7] = 100, 0
    exact = rows @ weight.T
    assert np.linalg.norm(multiply(tmp_path, rows, weight) - exact) < 0.06 * np.linalg.norm(exact)


def test_a_row_of_zeros_gives_zeros(tmp_path):
    assert not multiply(tmp_path, np.zeros((1, 64), np.float32), np.ones((2, 64), np.float32)).any()
