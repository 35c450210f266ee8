"""Trains the embedder for scripts that Medu does not know. It meets each invented sign in one step only,
so all that it can learn is what makes two written signs the same.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from recognition.engine.folders import EMBEDDER_FILE
from recognition.training.embedding import as_input, save
from recognition.training.loop import Trapezoid, fast_precision, fit, on_one_core
from recognition.training.networks import Embedder
from recognition.training.synthetic.scripts import specimens

STEPS, SIGNS, EACH = 3_000, 96, 3
SHARPNESS = 14.0  # On cosines.


def train(output: Path, seed: int, effort: float) -> None:
    output.mkdir(parents=True, exist_ok=True)
    on_one_core(seed)
    network = Embedder()

    def loss_at(step: int) -> Tensor:
        crops, numbers = specimens(np.random.default_rng([seed, step]), SIGNS, EACH)
        with fast_precision():
            embeddings = network(as_input(crops))
        itself, signs = torch.eye(len(crops), dtype=torch.bool), torch.tensor(numbers)
        likelihoods = (SHARPNESS * embeddings @ embeddings.T).masked_fill(itself, -1e4).log_softmax(dim=1)
        return -likelihoods[(signs[:, None] == signs) & ~itself].mean()

    fit(network, loss_at, Trapezoid(network, round(STEPS * effort), 3e-3), output / "checkpoint.pt")
    rng = np.random.default_rng(seed)
    examples = (as_input(specimens(rng, SIGNS, 1)[0]).numpy() for _ in range(16))
    save(network, examples, output / EMBEDDER_FILE)
