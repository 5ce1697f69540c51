"""The GPU's training step, with its kernels in Triton's interpreter and without the CUDA graph."""

import copy

import pytest
import torch

import gpu_step
from batches import batches
from dense_step import DenseStep, compute_dense_loss
from model import Model, Size
from packed import compute_packed_loss


@pytest.fixture(autouse=True)
def skip_compilation():
    with torch.compiler.set_stance("force_eager"):
        yield


@pytest.fixture(scope="module")
def batch(lab, shard):
    with batches(lab, [shard], 2, shorter=4) as stream:
        source, target = stream.read()
    assert source[-1].max() > 2 and source[-1].min() == 0, "the rows hold several examples, and padding"
    return stream.form, source, target


def create_model(form, local_layers=1):
    torch.manual_seed(0)
    return Model(form, Size(width=32, heads=2, local_layers=local_layers, global_layers=1, decoder_layers=1))


@pytest.mark.parametrize("local_layers", [0, 1])
def test_the_packed_loss_and_gradients_equal_the_dense_ones(batch, local_layers):
    form, source, target = batch
    model = create_model(form, local_layers)
    dense, packed = compute_dense_loss(model, source, target), compute_packed_loss(model, source, target)
    torch.testing.assert_close(packed, dense)
    torch.testing.assert_close(*(torch.autograd.grad(loss, list(model.parameters())) for loss in (packed, dense)))


def test_packed_updates_move_the_weights_as_the_dense_step_with_muon_does(batch):
    form, source, target = batch
    initial = create_model(form)
    dense, packed = DenseStep(copy.deepcopy(initial), uses_muon=True), gpu_step.PackedUpdate(copy.deepcopy(initial))
    for rate in (0.01, 0.003):
        dense.run_step(source, target, rate)
        packed.rate.fill_(rate)
        packed.update_weights(source, target)
    for name, weight in initial.state_dict().items():
        expected, actual = (step.model.state_dict()[name] - weight for step in (dense, packed))
        # The gradients of the key biases are rounding noise, which AdamW amplifies.
        if not name.endswith(("project.bias", "remember.bias")):
            assert (actual - expected).norm() < 0.1 * expected.norm(), name


@pytest.mark.parametrize(
    "corrupt",
    [lambda loss: 1.1 * loss, lambda loss: 2 * loss.detach() - loss, lambda loss: loss * torch.nan],
    ids=["loss", "gradient", "nan"],
)
def test_the_check_of_the_first_batch_rejects_a_wrong_packed_loss(batch, monkeypatch, corrupt):
    form, source, target = batch
    monkeypatch.setattr(gpu_step, "compute_packed_loss", compute_dense_loss)
    gpu_step.check_packed_loss(create_model(form), source, target)
    monkeypatch.setattr(gpu_step, "compute_packed_loss", lambda *arguments: corrupt(compute_dense_loss(*arguments)))
    with pytest.raises(SystemExit, match="differs from the dense one"):
        gpu_step.check_packed_loss(create_model(form), source, target)
