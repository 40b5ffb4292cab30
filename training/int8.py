"""Frozen linear maps in 8-bit integers, which a CPU multiplies twice as fast as floats, forward and backward."""

import math
from functools import cache, cached_property
from typing import Any

import torch

_BLOCK = 64
_WEIGHT_STEPS = 127
_INPUT_STEPS = 63  # AVX2 adds two products in 16 bits, which a full byte on both sides would overflow


def to_int8(model: Any) -> Any:
    """Replaces the linear maps of the model's layers. The embeddings and the head stay in floats."""
    head = model.get_output_embeddings()
    for name, module in list(model.named_modules()):
        if type(module) is torch.nn.Linear and module is not head and _can_rotate(module):
            model.set_submodule(name, Int8Linear(module))
    return model.float()


class Int8Linear(torch.nn.Linear):
    """Still a Linear, so that peft lays a LoRA over it."""

    def __init__(self, source: torch.nn.Linear) -> None:
        torch.nn.Module.__init__(self)
        self.in_features, self.out_features = source.in_features, source.out_features
        self.weight, self.bias = torch.nn.Parameter(torch.empty(0), requires_grad=False), source.bias
        self._source = source.weight.detach()

    @cached_property
    def product(self) -> "_Product":
        return _Product(self._source)

    @cached_property
    def transposed(self) -> "_Product":
        return _Product(self._source.T)

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        output = _Multiply.apply(input, self)
        return output if self.bias is None else output + self.bias


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, input: torch.Tensor, linear: Int8Linear) -> torch.Tensor:
        context.linear = linear
        return linear.product(input)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.linear.transposed(gradient), None


class _Product:
    """x ↦ x Wᵀ. Both are first turned by one rotation, which spreads a transformer's few huge values over all."""

    def __init__(self, weight: torch.Tensor) -> None:
        rows, scales = _rounded(_rotate(weight.float()), _WEIGHT_STEPS)
        self._packed = torch.ops.onednn.qlinear_prepack(rows.to(torch.int8), None)
        self._scales, self._zeros = scales.flatten(), torch.zeros(len(rows), dtype=torch.long)

    def __call__(self, input: torch.Tensor) -> torch.Tensor:
        rows, scales = _rounded(_rotate(input), _INPUT_STEPS)
        zero = _INPUT_STEPS + 1
        output = torch.ops.onednn.qlinear_pointwise(
            *(rows.add_(zero).to(torch.uint8), 1.0, zero),
            *(self._packed, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),  # no bias, floats out, and no activation
        )
        return output.mul_(scales).view(*input.shape[:-1], -1)


def _rounded(rows: torch.Tensor, steps: int) -> tuple[torch.Tensor, torch.Tensor]:
    scales = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-30) / steps
    return rows.div_(scales).round_(), scales


def _rotate(values: torch.Tensor) -> torch.Tensor:
    """Within each block, and then across the blocks: far cheaper than one rotation of the whole row."""
    blocks = values.shape[-1] // _BLOCK
    within = (values.reshape(-1, _BLOCK) @ _rotation(_BLOCK)).view(-1, blocks, _BLOCK)
    return torch.bmm(_rotation(blocks).expand(len(within), -1, -1), within).flatten(1)


@cache
def _rotation(size: int) -> torch.Tensor:
    """Hartley's matrix, which has no large entry and, unlike Hadamard's, exists in every size."""
    angles = torch.outer(*[torch.arange(size, dtype=torch.float64)] * 2) * 2 * math.pi / size
    return ((angles.cos() + angles.sin()) / math.sqrt(size)).float()


def _can_rotate(linear: torch.nn.Linear) -> bool:
    return linear.in_features % _BLOCK == linear.out_features % _BLOCK == 0
