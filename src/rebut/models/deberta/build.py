"""From a downloaded checkpoint to the files that the encoder runs."""

from __future__ import annotations

import json
import re
from pathlib import Path

import numpy as np

from rebut.models.deberta.checkpoint import Checkpoint
from rebut.models.deberta.encoder import DEPTH, LOWER_TAPS, UPPER_TAPS
from rebut.models.deberta.graph import Graph, declare, save
from rebut.models.deberta.layers import Layers, Shape
from rebut.models.deberta.signed import write_probe, write_twin

_CONTROL_PIECE = re.compile(r"\[(PAD|CLS|SEP|UNK|MASK)\]|<0x[0-9A-F]{2}>")


def build(downloads: Path, folder: Path) -> None:
    config = json.loads((downloads / "config.json").read_bytes())
    shape = Shape(
        width=config["hidden_size"],
        heads=config["num_attention_heads"],
        window=config["max_position_embeddings"],
        buckets=config["position_buckets"],
        epsilon=config["layer_norm_eps"],
    )
    checkpoint = Checkpoint(downloads / "model.safetensors")
    np.save(folder / "words.npy", checkpoint.stored("deberta.embeddings.word_embeddings.weight"))
    for name, layer in {"pooler": "pooler.dense", "classifier": "classifier"}.items():
        np.save(folder / f"{name}.npy", np.column_stack(checkpoint.affine(layer)))
    _write_half(folder / "lower.onnx", checkpoint, shape, 0, LOWER_TAPS)
    _write_half(folder / "upper.onnx", checkpoint, shape, LOWER_TAPS[-1], UPPER_TAPS)
    for half in ("lower", "upper"):
        write_twin(folder / f"{half}.onnx", folder / f"{half}-signed.onnx")
    write_probe(folder / "probe.onnx")
    _write_tokenizer(downloads / "tokenizer.json", folder / "tokenizer.json")


def _write_half(path: Path, checkpoint: Checkpoint, shape: Shape, below: int, taps: tuple[int, ...]) -> None:
    """A graph of the layers after the first `below`, which gives the states after each of `taps`."""
    with path.with_suffix(".weights").open("wb") as weights:
        graph = Graph(weights)
        layers = Layers(graph, checkpoint, shape)
        states = "states" if below else layers.embed("states")
        outputs = []
        for index in range(below, taps[-1]):
            states = layers.layer(index, states, first_tokens_only=index + 1 == DEPTH)
            if index + 1 in taps:
                outputs.append(declare(states, np.float32, [None, shape.width]))
    bounds = [declare(name, np.int64, ["sequences"]) for name in ("starts", "ends")]
    save(graph.finish([declare("states", np.float32, ["tokens", shape.width]), *bounds], outputs), path)


def _write_tokenizer(source: Path, target: Path) -> None:
    """As published, it reads a literal "[SEP]" as the separator. No piece with a space can ever match."""
    tokenizer = json.loads(source.read_bytes())
    tokenizer |= {"added_tokens": [], "post_processor": None}
    for entry in tokenizer["model"]["vocab"]:
        if _CONTROL_PIECE.fullmatch(entry[0]):
            entry[0] = f" {entry[0]}"
    target.write_text(json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
