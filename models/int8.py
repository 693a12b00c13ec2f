"""Matrices stored as int8 with a scale a row, a quarter of their trained size."""

from collections.abc import Mapping

import torch
from torch import Tensor

SCALE = ".scale"


def quantised(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    stored = {}
    for name, tensor in tensors.items():
        stored[name] = tensor = tensor.detach().float().cpu().clone()
        if tensor.dim() == 2:
            stored[name + SCALE] = scale = tensor.abs().amax(1).clamp(min=1e-8) / 127
            stored[name] = (tensor / scale[:, None]).round().to(torch.int8)
    return stored


def dequantised(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * stored[name + SCALE][:, None] if name + SCALE in stored else tensor
        for name, tensor in stored.items()
        if not name.endswith(SCALE)
    }
