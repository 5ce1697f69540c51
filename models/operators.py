"""The two heavy operators, each with its arithmetic in PyTorch and its form in an ONNX graph."""

from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

Arithmetic = Literal["int8", "fp32"]

HIDDEN = -1e4
"""Added to an attention score to hide a token."""
LEVELS = 63
"""The largest stored weight. With one bit more, sums of two products would overflow on processors without VNNI."""


class Attend(torch.autograd.Function):
    """Attention as one node, which ONNX Runtime and the embedded back end both know."""

    @staticmethod
    def forward(_: Any, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, heads: int) -> Tensor:
        return _attend(queries, keys, values, mask, heads)

    @staticmethod
    def symbolic(graph: Any, queries: Any, keys: Any, values: Any, mask: Any, heads: int) -> Any:
        absent = graph.op("prim::Constant").setType(torch._C.OptionalType.ofTensor())
        masks = [] if mask is None else [absent, absent, mask]
        result = graph.op("com.microsoft::MultiHeadAttention", queries, keys, values, *masks, num_heads_i=heads)
        return result.setType(queries.type().with_sizes([None] * 3))


def _attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, heads: int) -> Tensor:
    q, k, v = (torch.unflatten(x, -1, (heads, -1)).transpose(1, 2) for x in (queries, keys, values))
    return functional.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, heads: int) -> Tensor:
    """Each tensor is [rows, tokens, width], and `mask` is [rows, 1, queries, keys]."""
    run: Any = Attend.apply if torch.jit.is_tracing() else _attend  # type: ignore[attr-defined,no-untyped-call]
    result: Tensor = run(queries, keys, values, mask, heads)
    return result


class Multiply(torch.autograd.Function):
    """A product with a stored matrix."""

    @staticmethod
    def forward(_: Any, x: Tensor, levels: Tensor, scale: Tensor, arithmetic: Arithmetic) -> Tensor:
        return x @ (levels * scale)

    @staticmethod
    def symbolic(graph: Any, x: Any, levels: Any, scale: Any, arithmetic: Arithmetic) -> Any:
        def floats(value: Any) -> Any:
            return graph.op("Cast", value, to_i=torch.onnx.TensorProtoDataType.FLOAT)

        if arithmetic == "fp32":  # a back end computes the matrix once, as it loads the graph
            return graph.op("MatMul", x, graph.op("Mul", floats(levels), scale))
        rounded, step, offset = graph.op("DynamicQuantizeLinear", x, outputs=3)
        zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("MatMulInteger", rounded, levels, offset, zero)
        return graph.op("Mul", floats(product), graph.op("Mul", step, scale))


class StoredLinear(nn.Module):
    """A linear layer as it is shipped: small integers, and one scale for each output."""

    levels: Tensor
    scale: Tensor

    def __init__(self, linear: nn.Linear, arithmetic: Arithmetic) -> None:
        super().__init__()
        weight = linear.weight.detach().T
        self.register_buffer("scale", weight.abs().amax(0).clamp(min=1e-12) / LEVELS)
        self.register_buffer("levels", (weight / self.scale).round().to(torch.int8).contiguous())
        self.bias, self.arithmetic = linear.bias, arithmetic

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = Multiply.apply(x, self.levels, self.scale, self.arithmetic)
        return product if self.bias is None else product + self.bias
