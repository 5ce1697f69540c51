"""The hierarchical Transformer. Tensors are [rows, tokens, width] unless a docstring says otherwise."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from operators import HIDDEN, attend


@dataclass(frozen=True)
class Format:
    """The sizes that the tokenizer sets."""

    vocabulary: int
    path_bits: int
    properties: int
    positions: int


@dataclass(frozen=True)
class Size:
    """Without local layers the model is the flat Transformer, which tells properties apart by their number."""

    width: int = 256
    heads: int = 8
    local_layers: int = 4
    global_layers: int = 4
    decoder_layers: int = 6


def same(queries: Tensor, keys: Tensor) -> Tensor:
    """The mask that lets a token see those with its own number."""
    return torch.where(queries[:, None, :, None] == keys[:, None, None, :], 0.0, HIDDEN)


class Layer(nn.Module):
    """Layer norms have no gain and no bias, since the linear layers that read them can learn both."""

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.width, self.heads = size.width, size.heads
        self.norm = nn.LayerNorm(size.width, elementwise_affine=False)
        self.project = nn.Linear(size.width, 3 * size.width)
        self.mix = nn.Linear(size.width, size.width, bias=False)
        self.widen = nn.Linear(size.width, 4 * size.width)
        self.narrow = nn.Linear(4 * size.width, size.width, bias=False)

    def projections(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The queries, keys and values of `x`."""
        queries, keys, values = self.project(self.norm(x)).split([self.width] * 3, -1)
        return queries, keys, values

    def attend(self, x: Tensor, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
        return x.add(self.mix(attend(queries, keys, values, mask, self.heads)))

    def feed(self, x: Tensor) -> Tensor:
        return x.add(self.narrow(self.widen(self.norm(x)).relu()))


class DecoderLayer(Layer):
    def __init__(self, size: Size) -> None:
        super().__init__(size)
        self.ask = nn.Linear(size.width, size.width)
        self.remember = nn.Linear(size.width, 2 * size.width)
        self.recall = nn.Linear(size.width, size.width, bias=False)

    def consult(self, x: Tensor, memory: list[Tensor], mask: Tensor | None) -> Tensor:
        """Attends to the keys and values of the source."""
        return x.add(self.recall(attend(self.ask(self.norm(x)), memory[0], memory[1], mask, self.heads)))


class Model(nn.Module):
    def __init__(self, form: Format, size: Size) -> None:
        super().__init__()
        self.form, self.size = form, size
        self.token, self.position = nn.Embedding(form.vocabulary, size.width), nn.Embedding(form.positions, size.width)
        self.path = nn.Linear(form.path_bits, size.width, bias=False)
        self.property = None if size.local_layers else nn.Embedding(form.properties, size.width)
        self.encoder_layers = [Layer(size) for _ in range(size.local_layers + size.global_layers)]
        self.decoder_layers = [DecoderLayer(size) for _ in range(size.decoder_layers)]
        self.layers = nn.ModuleList([*self.encoder_layers, *self.decoder_layers])
        self.norm = nn.LayerNorm(size.width, elementwise_affine=False)
        self.head = nn.Linear(size.width, form.vocabulary)
        for part, deviation in ((self.token, 0.5), (self.position, 0.2), (self.path, 0.2), (self.property, 0.5)):
            if part is not None:
                nn.init.normal_(part.weight, std=deviation)

    def encode(self, token: Tensor, path: Tensor, owner: Tensor, whole: Tensor | None) -> list[Tensor]:
        """The memory: each decoder layer's keys, then its values.

        `path` holds each token's place in its formula's tree, and `owner` the number of its property. `whole` is the
        mask that parts the specifications in one row, if there are several.
        """
        x = self.token(token) + self.path(path)
        if self.property is not None:
            x = x + self.property(owner)
        local = same(owner, owner) if whole is None else same(owner, owner) + whole
        for depth, layer in enumerate(self.encoder_layers):
            x = layer.feed(layer.attend(x, *layer.projections(x), local if depth < self.size.local_layers else whole))
        x = self.norm(x)
        return [part for layer in self.decoder_layers for part in layer.remember(x).split([self.size.width] * 2, -1)]

    def embed(self, token: Tensor, tag: Tensor, position: Tensor) -> Tensor:
        result: Tensor = self.token(token) + self.token(tag) + self.position(position)
        return result

    def predict(self, x: Tensor) -> Tensor:
        """The log-probabilities of the next token."""
        return functional.log_softmax(self.head(self.norm(x)).float(), -1)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """The log-probabilities at every position of a batch from `ltlsp-lab batches`."""
        token, path, owner, example = source
        bits = (path[..., None] >> torch.arange(self.form.path_bits, device=path.device) & 1).float()
        memory = self.encode(token, bits, owner, same(example, example))
        token, tag, position, reader, _ = target
        future = torch.full((token.shape[1],) * 2, HIDDEN, device=token.device).triu(1)
        own, cross = same(reader, reader) + future, same(reader, example)
        x = self.embed(token, tag, position)
        for depth, layer in enumerate(self.decoder_layers):
            x = layer.attend(x, *layer.projections(x), own)
            x = layer.feed(layer.consult(x, memory[2 * depth : 2 * depth + 2], cross))
        return self.predict(x)
