"""Writes a checkpoint as the folder that the product loads: one file of weights, and the graphs that read it.

Shapes name G namings, S source tokens, B hypotheses of each naming, and N cached target tokens of each.
"""

import argparse
import copy
import json
import tempfile
import warnings
from pathlib import Path
from typing import get_args

import onnx
import torch
from torch import Tensor, nn

import checkpoint
from model import Model
from operators import Arithmetic, StoredLinear

WEIGHTS = "weights.data"
"""A .safetensors file. The embedded back end accepts no other extension."""

Axes = dict[str, dict[int, str]]
"""The axes of variable length of each input or output, in the graph's order."""


class Encoder(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, token: Tensor, path: Tensor, owner: Tensor) -> list[Tensor]:
        """`token` and `owner` are [G, S], and `path` is [G, S, bits]."""
        return self.model.encode(token, path, owner, None)


class Step(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(
        self,
        token: Tensor,
        tag: Tensor,
        position: Tensor,
        keep: Tensor,
        mask: Tensor,
        memory: list[Tensor],
        past: list[Tensor],
    ) -> list[Tensor]:
        """The log-probabilities of the next token, [G, B, vocabulary], then the new cache.

        `token`, `tag` and `position` are [G, B]. The hypotheses of a naming share one cache, so a common prefix is
        stored once and attention is a few large products. The new cache, [G, N, width], is the rows `keep` of `past`,
        counted through all namings, and then one row for each hypothesis. `mask`, [G, 1, B, N], lets a hypothesis see
        only its own tokens.
        """
        x = self.model.embed(token, tag, position)
        present: list[Tensor] = []
        for depth, layer in enumerate(self.model.decoder_layers):
            pair = slice(2 * depth, 2 * depth + 2)
            queries, *fresh = layer.projections(x)
            for old, new in zip(past[pair], fresh, strict=True):
                present.append(torch.cat([old.reshape(-1, layer.width)[keep], new], 1))
            x = layer.attend(x, queries, present[-2], present[-1], mask)
            x = layer.feed(layer.consult(x, memory[pair], None))
        return [self.model.predict(x), *present]


def stored(model: Model, arithmetic: Arithmetic) -> Model:
    """A copy whose large matrices are rounded. The embeddings and the first and last layers stay as they are."""
    model = copy.deepcopy(model).eval()
    for layer in model.layers:
        for name, part in list(layer.named_children()):
            if isinstance(part, nn.Linear):
                setattr(layer, name, StoredLinear(part, arithmetic))
    return model


def trace(module: nn.Module, example: tuple[object, ...], inputs: Axes, outputs: Axes) -> onnx.ModelProto:
    """The graph, with the weights as further inputs."""
    with tempfile.NamedTemporaryFile() as file, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            example,
            file.name,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=inputs | outputs,
            opset_version=17,
            export_params=False,
            do_constant_folding=False,
            dynamo=False,
        )
        return onnx.load(file.name)


def point_at_weights(graph: onnx.GraphProto, weights: Path) -> None:
    """Turns the inputs that are weights into references to their bytes in the file, which all graphs share."""
    with weights.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = file.tell()
    for weight in [value for value in graph.input if value.name.startswith("model.")]:
        entry = header[weight.name.removeprefix("model.")]
        start, end = entry["data_offsets"]
        tensor = graph.initializer.add(name=weight.name, dims=entry["shape"])
        tensor.data_type, tensor.data_location = weight.type.tensor_type.elem_type, onnx.TensorProto.EXTERNAL
        for key, value in {"location": weights.name, "offset": data + start, "length": end - start}.items():
            tensor.external_data.add(key=key, value=str(value))
        graph.input.remove(weight)


def graphs(model: Model) -> dict[str, onnx.ModelProto]:
    layers = range(2 * model.size.decoder_layers)

    def integers(count: int) -> Tensor:
        return torch.zeros(2, count, dtype=torch.long)

    def cache(length: int) -> list[Tensor]:
        return [torch.zeros(2, length, model.size.width) for _ in layers]

    def axes(length: str, *names: str) -> Axes:
        return {name: {0: "namings", 1: length} for name in names}

    def per_layer(length: str, stem: str) -> Axes:
        return axes(length, *(f"{stem}{index}" for index in layers))

    encoder = trace(
        Encoder(model),
        (integers(9), torch.zeros(2, 9, model.form.path_bits), integers(9)),
        axes("source", "token", "path", "owner"),
        per_layer("source", "memory"),
    )
    step = trace(
        Step(model),
        (integers(3), integers(3), integers(3), integers(4), torch.zeros(2, 1, 3, 7), cache(9), cache(5)),
        axes("beam", "token", "tag", "position")
        | axes("kept", "keep")
        | {"mask": {0: "namings", 2: "beam", 3: "present"}}
        | per_layer("source", "memory")
        | per_layer("past", "past"),
        axes("beam", "prediction") | per_layer("present", "present"),
    )
    return {"encoder": encoder, "step": step}


def export(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint.save(folder / WEIGHTS, model, stored(model, "fp32").state_dict())
    for arithmetic in get_args(Arithmetic):
        for name, graph in graphs(stored(model, arithmetic)).items():
            point_at_weights(graph.graph, folder / WEIGHTS)
            (folder / f"{name}.{arithmetic}.onnx").write_bytes(graph.SerializeToString())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes a checkpoint as the folder that the product loads.")
    parser.add_argument("checkpoint", type=Path, help="a .safetensors file")
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent / "network")
    arguments = parser.parse_args()
    export(checkpoint.load(arguments.checkpoint)[0], arguments.folder)
