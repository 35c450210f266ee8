"""How a network is taught: from nothing on printed pages, or from a shipped model on something else."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from recognition.engine.model import Model


@dataclass(frozen=True)
class Regime:
    batch: int
    rate: float
    real_share: float
    first_pages: int  # Generated before the first step.
    steps_to_a_page: int = 2  # After so many, another is generated.
    start: Model | None = None
    vary: Callable[[Tensor], Tensor] = lambda batch: batch
    mirrored: float = 0.3  # The share of real pages that the detector sees the other way round.
    unrest: float = 1.0  # Scales how far boxes are moved, and pages turned.
