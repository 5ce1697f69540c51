"""The graphs compute what PyTorch does, and the shipped ones are those of the shipped weights."""

from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch

import checkpoint
from batches import batches
from export import WEIGHTS, export
from model import Model, Size
from operators import HIDDEN

SHIPPED = Path(__file__).parent.parent / "network"


def run(folder, name, values):
    session = onnxruntime.InferenceSession(folder / name)
    return session.run(None, {port.name: value for port, value in zip(session.get_inputs(), values, strict=True)})


def predictions(folder, arithmetic, source, target):
    """The graphs' log-probabilities for one example, read in two steps with the cache in between."""
    token, path, owner = source[:3, None]
    memory = run(
        folder, f"encoder.{arithmetic}.onnx", [token, (path[..., None] >> np.arange(48) & 1).astype("f"), owner]
    )
    past, keep, results = memory, np.array([[0]]), []
    for part in np.array_split(target, 2, axis=1):
        own = np.triu(np.full((part.shape[1],) * 2, HIDDEN), 1)
        earlier = np.full((part.shape[1], keep.size), 0 if results else HIDDEN)
        mask = np.hstack([earlier, own]).astype("f")[None, None]
        prediction, *past = run(folder, f"step.{arithmetic}.onnx", [*part[:3, None], keep, mask, *memory, *past])
        keep = 1 + np.arange(part.shape[1])[None]
        results.append(prediction[0])
    return np.vstack(results)


def assert_agreement(folder, lab, shard):
    """Compares the second example of a packed row, so that PyTorch's masks are tested too."""
    with batches(lab, [shard], rows=1, seed=0) as stream:
        source, target = stream.read()
    with torch.no_grad():
        expected = checkpoint.load(folder / WEIGHTS)[0](source, target)[target[3] == 2].exp().numpy()
    example = source[:, source[3] == 2].numpy(), target[:, target[3] == 2].numpy()
    assert len(expected) > 2
    for arithmetic, tolerance in (("fp32", 1e-4), ("int8", 0.1)):
        assert np.exp(predictions(folder, arithmetic, *example)) == pytest.approx(expected, abs=tolerance)


def test_the_shipped_graphs_agree_with_pytorch(lab, shard):
    assert_agreement(SHIPPED, lab, shard)
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 30e6


@pytest.mark.parametrize("local_layers", [0, 1])
def test_an_export_agrees_with_pytorch_and_keeps_the_weights(local_layers, lab, shard, tmp_path):
    torch.manual_seed(0)
    model = Model(checkpoint.load(SHIPPED / WEIGHTS)[0].form, Size(32, 2, local_layers, 2, 2))
    torch.nn.init.normal_(model.head.weight)
    export(model, tmp_path)
    assert_agreement(tmp_path, lab, shard)
    torch.testing.assert_close(
        checkpoint.load(tmp_path / WEIGHTS)[0].state_dict(), model.state_dict(), atol=2e-3, rtol=0
    )
