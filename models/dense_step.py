"""One training step with dense attention masks. It runs on any device, and on several under torchrun."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from model import Model

MAX_GRADIENT_NORM = 1.0
MUON_WEIGHT_DECAY = 0.1


def enable_autocast(device: torch.device) -> torch.autocast:
    """Selects bf16 on a GPU. A CUDA graph cannot use the cache of converted weights."""
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda", cache_enabled=False)


def compute_dense_loss(network: nn.Module, source: Tensor, target: Tensor) -> Tensor:
    return functional.nll_loss(network(source, target).flatten(0, 1), target[-1].flatten(), ignore_index=0)


def split_parameters(model: Model) -> tuple[list[Tensor], list[Tensor]]:
    """Returns the matrices inside the layers, which Muon trains, and all other parameters."""
    matrices: list[Tensor] = [weight for weight in model.layers.parameters() if weight.ndim == 2]
    return matrices, [weight for weight in model.parameters() if all(weight is not matrix for matrix in matrices)]


def create_adamw(parameters: list[Tensor], rate: float | Tensor = 0.0, capturable: bool = False) -> torch.optim.AdamW:
    return torch.optim.AdamW(parameters, rate, (0.9, 0.98), weight_decay=0.01, fused=True, capturable=capturable)


class DenseStep:
    def __init__(self, model: Model, uses_muon: bool, is_distributed: bool = False, compiles: bool = False) -> None:
        self.model, self.device = model, model.head.weight.device
        self.network: nn.Module = nn.parallel.DistributedDataParallel(model) if is_distributed else model
        if compiles:
            self.network.compile()
        matrices, others = split_parameters(model)
        self.optimisers: list[torch.optim.Optimizer] = [create_adamw(others if uses_muon else others + matrices)]
        if uses_muon:
            # This scaling lets Muon share AdamW's rate.
            muon = torch.optim.Muon(matrices, weight_decay=MUON_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw")
            self.optimisers.append(muon)

    def run_step(self, source: Tensor, target: Tensor, rate: float) -> Tensor:
        """Updates the weights on the host tensors `source` and `target`, and returns the loss."""
        source, target = source.to(self.device, non_blocking=True), target.to(self.device, non_blocking=True)
        with enable_autocast(self.device):
            loss = compute_dense_loss(self.network, source, target)
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        self.model.zero_grad()
        return loss.detach()
