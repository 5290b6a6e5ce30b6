import numpy as np

from rebut.models.deberta import int8, signed
from rebut.models.deberta.encoder import prefers_signed
from rebut.models.deberta.graph import Graph, declare, save
from rebut.models.runtime import Session


def test_the_graph_that_the_probe_chooses_gives_the_same_bits_as_the_portable_one(tmp_path):
    random = np.random.default_rng(0)
    # One non-zero input turns into levels that are all at the ends of the range, where old x86 saturates.
    rows = np.concatenate([np.eye(64), random.normal(size=(16, 64))]).astype(np.float32)
    with (tmp_path / "plain.weights").open("wb") as weights:
        graph = Graph(weights)
        result = int8.product(graph, "rows", rows, block=64)
    given, made = (declare(name, np.float32, [None, None]) for name in ("rows", result))
    save(graph.finish([given], [made]), tmp_path / "plain.onnx")
    signed.write_twin(tmp_path / "plain.onnx", tmp_path / "twin.onnx")
    signed.write_probe(tmp_path / "probe.onnx")

    plain, twin = (
        Session(tmp_path / f"{name}.onnx", threads=1, optimize=False).run({"rows": rows})[0]
        for name in ("plain", "twin")
    )

    np.testing.assert_allclose(plain, rows @ rows.T, atol=0.5)
    assert not prefers_signed(tmp_path) or np.array_equal(plain, twin)
