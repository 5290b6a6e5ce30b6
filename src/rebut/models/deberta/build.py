"""From a downloaded checkpoint to the files that the encoder runs."""

from __future__ import annotations

import json
import re
from pathlib import Path

import numpy as np
from onnx import ValueInfoProto

from rebut.models.deberta import int8
from rebut.models.deberta.checkpoint import Adapted, Checkpoint
from rebut.models.deberta.encoder import DEPTH, LOWER_TAPS, UPPER_TAPS
from rebut.models.deberta.graph import Graph, declare, save
from rebut.models.deberta.layers import STATE_BLOCK, Layers, Shape
from rebut.models.deberta.signed import write_probe, write_twin

_CONTROL_PIECE = re.compile(r"\[(PAD|CLS|SEP|UNK|MASK)\]|<0x[0-9A-F]{2}>")


def build(downloads: Path, folder: Path) -> None:
    checkpoint = Checkpoint(downloads / "model.safetensors")
    shape, _ = _begin(downloads, checkpoint, folder)
    for name, layer in {"pooler": "pooler.dense", "classifier": "classifier"}.items():
        np.save(folder / f"{name}.npy", np.column_stack(checkpoint.affine(layer)))
    _write_half(folder / "lower.onnx", checkpoint, shape, 0, LOWER_TAPS)
    _write_half(folder / "upper.onnx", checkpoint, shape, LOWER_TAPS[-1], UPPER_TAPS)


def build_tuned(downloads: Path, adapter_file: Path, folder: Path) -> None:
    """One graph of every layer, with the adapter folded in and the adapter's heads on top."""
    path = folder / "tuned.onnx"
    with np.load(adapter_file) as adapter, path.with_suffix(".weights").open("wb") as weights:
        checkpoint, graph = Adapted(downloads / "model.safetensors", adapter), Graph(weights)
        shape, depth = _begin(downloads, checkpoint, folder)
        layers = Layers(graph, checkpoint, shape)
        states = layers.embed("states")
        for index in range(depth):
            states = layers.layer(index, states, first_tokens_only=False)
        weight, bias = (adapter[f"heads.{name}"].astype(np.float32) for name in ("weight", "bias"))
        scores = graph.op("Add", int8.product(graph, states, weight, block=STATE_BLOCK), graph.constant(bias))
    _finish(graph, shape, [declare(scores, np.float32, [None, len(bias)])], path)


def _begin(downloads: Path, checkpoint: Checkpoint, folder: Path) -> tuple[Shape, int]:
    """Write the files that every model has, and give its shape and its number of layers."""
    config = json.loads((downloads / "config.json").read_bytes())
    np.save(folder / "words.npy", checkpoint.stored("deberta.embeddings.word_embeddings.weight"))
    write_probe(folder / "probe.onnx")
    write_tokenizer(downloads / "tokenizer.json", folder / "tokenizer.json")
    shape = Shape(
        width=config["hidden_size"],
        heads=config["num_attention_heads"],
        window=config["max_position_embeddings"],
        buckets=config["position_buckets"],
        epsilon=config["layer_norm_eps"],
    )
    return shape, config["num_hidden_layers"]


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
    _finish(graph, shape, outputs, path)


def _finish(graph: Graph, shape: Shape, outputs: list[ValueInfoProto], path: Path) -> None:
    bounds = [declare(name, np.int64, ["sequences"]) for name in ("starts", "ends")]
    save(graph.finish([declare("states", np.float32, ["tokens", shape.width]), *bounds], outputs), path)
    write_twin(path, path.with_stem(f"{path.stem}-signed"))


def write_tokenizer(source: Path, target: Path) -> None:
    """As published, it reads a literal "[SEP]" as the separator. No piece with a space can ever match."""
    tokenizer = json.loads(source.read_bytes())
    tokenizer |= {"added_tokens": [], "post_processor": None}
    for entry in tokenizer["model"]["vocab"]:
        if _CONTROL_PIECE.fullmatch(entry[0]):
            entry[0] = f" {entry[0]}"
    target.write_text(json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
