"""Varies a batch of reliefs as another light, another print or more wear would."""

import torch
from torch import Tensor
from torch.nn import functional

from recognition.engine.relief import STONE


def relit(reliefs: Tensor) -> Tensor:
    count = len(reliefs)

    def each(low: float, high: float) -> Tensor:
        return torch.empty(count, 1, 1, 1).uniform_(low, high)

    depth = reliefs.contiguous() - STONE / 255
    # Less of the local mean leaves only outlines, as when paint has flaked off; more of it is a blur.
    soft = functional.avg_pool2d(depth, 3, 1, 1)
    depth = torch.lerp(depth, soft, each(-0.6, 1))
    depth = depth * (each(-0.4, 0.25) + _clouds(depth, 14) * each(0, 0.35)).exp()
    depth = depth + _clouds(depth, 6) * each(0, 0.05) + _clouds(depth, 2) * each(-0.04, 0.05).relu()
    return (depth + STONE / 255).clamp(0, 1).contiguous(memory_format=torch.channels_last)


def recarved(crops: Tensor) -> Tensor:
    """Bent as another mason might have cut them, some with a patch worn away, and relit."""
    count, _, side, _ = crops.shape
    steps = torch.linspace(-1, 1, side)
    bends = functional.interpolate(torch.randn(count, 2, 4, 4) * 0.045, side, mode="bilinear", align_corners=True)
    grid = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1) + bends.permute(0, 2, 3, 1)
    bent = functional.grid_sample(crops.contiguous(), grid, padding_mode="border", align_corners=True)
    worn = (_clouds(bent, 12) - torch.empty(count, 1, 1, 1).uniform_(0.6, 3)).mul(3).clamp(0, 1)
    return relit(torch.lerp(bent, torch.rand(count, 1, 1, 1).square() * 0.6 + 0.1, worn))


def _clouds(like: Tensor, size: int) -> Tensor:
    count, _, height, width = like.shape
    cells = torch.randn(count, 1, height // size + 1, width // size + 1)
    return functional.interpolate(cells, (height, width), mode="bilinear")
