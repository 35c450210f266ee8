"""The training loop that every network shares, with checkpoints and export."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

log = logging.getLogger(__name__)

CHECKPOINT_EVERY = 500  # Steps.
WARM_UP, COOL_DOWN = 0.02, 0.6  # Shares of the run.


def optimisers(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers: on a CPU's budget it gets much further than AdamW alone."""
    hidden, others = [], []
    for name, parameter in network.named_parameters():
        is_hidden = parameter.ndim == 2 and parameter.shape[1] > 25 and "proxies" not in name
        (hidden if is_hidden else others).append(parameter)
    return [
        torch.optim.Muon(hidden, lr=rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw", ns_steps=4),
        torch.optim.AdamW(others, lr=rate, weight_decay=0, betas=(0.9, 0.98)),
    ]


def fast_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported())


def fit(network: nn.Module, loss_at: Callable[[int], Tensor], steps: int, rate: float, checkpoint: Path) -> None:
    """Train for `steps`, going on from the checkpoint if there is one."""
    steppers, done = optimisers(network, rate), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"])
        for stepper, state in zip(steppers, saved["optimisers"], strict=True):
            stepper.load_state_dict(state)
        done = saved["step"]
    network.train()
    losses, started = [], time.monotonic()
    for step in range(done + 1, steps + 1):
        loss = loss_at(step)
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for stepper in steppers:
            stepper.param_groups[0]["lr"] = rate * min(step / steps / WARM_UP, 1, (1.005 - step / steps) / COOL_DOWN)
            stepper.step()
        losses.append(loss.item())
        if step % CHECKPOINT_EVERY == 0 or step == steps:
            state = {"network": network.state_dict(), "optimisers": [s.state_dict() for s in steppers], "step": step}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            mean, minutes = sum(losses) / len(losses), (time.monotonic() - started) / 60
            log.info("%s: step %d of %d, loss %.3f, %.1f min", checkpoint.stem, step, steps, mean, minutes)
            losses.clear()
    network.eval()


def export(network: nn.Module, example: Tensor, free_axes: tuple[int, ...], path: Path) -> None:
    """Write ONNX, without the paths of this machine that the exporter notes on each node."""
    free = [dict.fromkeys(free_axes, torch.export.Dim.DYNAMIC)]
    program = torch.onnx.export(network.eval(), (example,), input_names=["input"], dynamic_shapes=free, verbose=False)
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.model.graph.metadata_props.clear()
    program.save(path, external_data=False)
