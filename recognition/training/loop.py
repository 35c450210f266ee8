"""The training loop that every network shares, with checkpoints and export."""

import copy
import logging
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import cv2
import torch
from torch import Tensor, nn

log = logging.getLogger(__name__)

CHECKPOINT_EVERY = 500  # Steps.


class Schedule(Protocol):
    steps: int
    optimisers: list[torch.optim.Optimizer]

    def prepare(self, step: int) -> bool:
        """Set the rates for the step, or say with False that training is over."""


class Trapezoid:
    """Warm up, hold, cool down. Muon moves the hidden layers: on a CPU's budget it gets further than Adam."""

    WARM_UP, COOL_DOWN = 0.02, 0.6  # Shares of the run.

    def __init__(self, network: nn.Module, steps: int, rate: float) -> None:
        self.steps, self._rate = steps, rate
        hidden: list[Tensor] = []
        others: list[Tensor] = []
        for name, parameter in network.named_parameters():
            is_hidden = parameter.ndim == 2 and parameter.shape[1] > 25 and "proxies" not in name
            (hidden if is_hidden else others).append(parameter)
        self.optimisers = [
            torch.optim.Muon(hidden, lr=rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw", ns_steps=4),
            torch.optim.AdamW(others, lr=rate, weight_decay=0, betas=(0.9, 0.98)),
        ]

    def prepare(self, step: int) -> bool:
        done = step / self.steps
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self._rate * min(done / self.WARM_UP, 1, (1.005 - done) / self.COOL_DOWN)
        return True


class Plateau:
    """Adam, slowed whenever the validation loss fails to fall, and stopped at its best when it keeps failing."""

    EVERY, PATIENCE, SLOWING = 100, 4, 0.5

    def __init__(self, network: nn.Module, steps: int, rate: float, validation_loss: Callable[[], Tensor]) -> None:
        self.steps, self.optimisers = steps, [torch.optim.Adam(network.parameters(), lr=rate)]
        self._network, self._validation_loss = network, validation_loss
        self._lowest, self._best, self._failures = math.inf, network.state_dict(), 0

    def prepare(self, step: int) -> bool:
        if step % self.EVERY and step < self.steps:
            return True
        self._network.eval()
        with torch.no_grad():
            loss = float(self._validation_loss())
        self._network.train()
        if loss < self._lowest:
            self._lowest, self._best, self._failures = loss, copy.deepcopy(self._network.state_dict()), 0
        else:
            self._failures += 1
            self.optimisers[0].param_groups[0]["lr"] *= self.SLOWING
        if self._failures < self.PATIENCE and step < self.steps:
            return True
        self._network.load_state_dict(self._best)
        return False


def fast_precision(device: str = "cpu") -> torch.autocast:
    is_fast = torch.ops.mkldnn._is_mkldnn_bf16_supported() if device == "cpu" else torch.cuda.is_bf16_supported()
    return torch.autocast(device, torch.bfloat16, enabled=is_fast)


def on_one_core(seed: int) -> None:
    """Make this process a seeded one with one thread."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(seed)


def fit(network: nn.Module, loss_at: Callable[[int], Tensor], schedule: Schedule, checkpoint: Path) -> None:
    """Train, going on from the checkpoint if there is one."""
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(schedule.optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["step"]
    network.train()
    losses, started = [], time.monotonic()
    for step in range(done + 1, schedule.steps + 1):
        if not schedule.prepare(step):
            break
        loss = loss_at(step)
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in schedule.optimisers:
            optimiser.step()
        losses.append(loss.item())
        if step % CHECKPOINT_EVERY == 0 or step == schedule.steps:
            states = [optimiser.state_dict() for optimiser in schedule.optimisers]
            torch.save(
                {"network": network.state_dict(), "optimisers": states, "step": step}, checkpoint.with_suffix(".part")
            )
            checkpoint.with_suffix(".part").replace(checkpoint)
            mean, minutes = sum(losses) / len(losses), (time.monotonic() - started) / 60
            log.info("%s: step %d of %d, loss %.3f, %.1f min", checkpoint.stem, step, schedule.steps, mean, minutes)
            losses.clear()
    network.eval()


def export(network: nn.Module, example: Tensor, free_axes: tuple[int, ...], path: Path, *others: Tensor) -> None:
    """Write ONNX, without the source paths that the exporter notes on each node. `others` are inputs of fixed size."""
    free = [dict.fromkeys(free_axes, torch.export.Dim.DYNAMIC), *(None for _ in others)]
    program = torch.onnx.export(
        network.eval(), (example, *others), input_names=["input"], dynamic_shapes=free, verbose=False
    )
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.model.graph.metadata_props.clear()
    program.save(path, external_data=False)
