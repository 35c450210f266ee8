"""EpigraphNet's classifier: ViT-B/16, with inverse-frequency weights and made-up examples of rare signs.

A GPU tunes every block at the published size. A CPU tunes the last two at half of it, and runs the others only once
for each view of a sign.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import ViTModel

from recognition.engine.contract import Bytes, Floats
from recognition.engine.folders import EMBEDDER_FILE
from recognition.engine.masks import Masker
from recognition.training.embedding import as_input
from recognition.training.loop import export, fast_precision, fit
from recognition.training.paper.crops import Crops
from recognition.training.pretrained import Choice, examples
from recognition.training.pretrained.hub import DEVICE, loaded
from recognition.training.pretrained.sam import TorchSam
from recognition.training.synthetic.press import TrainingPage

ON_GPU = DEVICE == "cuda"
SIDE, TUNED_BLOCKS, EPOCHS, RATE = (224, 12, 20, 5e-5) if ON_GPU else (112, 2, 4, 3e-4)
HEAD_RATE, BATCH = 2e-3, 32
VIEWS, VIEWS_KEPT = 2, 20_000  # On a CPU: of each example, and in all, at 77 kB each.
SIZE, SHARPNESS = 256, 16.0


class Frozen(nn.Module):
    """Ink in; the tokens that the first tuned block takes out."""

    def __init__(self, vit: nn.Module) -> None:
        super().__init__()
        self.embeddings, self.blocks = vit.embeddings, nn.Sequential(*vit.layers[:-TUNED_BLOCKS])

    def forward(self, ink: Tensor) -> Tensor:
        return self.blocks(self.embeddings((1 - 2 * ink).repeat(1, 3, 1, 1), interpolate_pos_encoding=True))


class Tuned(nn.Module):
    """The head works on the unit sphere, so that the class token also serves similar-sign search."""

    def __init__(self, vit: nn.Module, classes: int) -> None:
        super().__init__()
        self.blocks = nn.Sequential(*vit.layers[-TUNED_BLOCKS:], vit.layernorm).requires_grad_(True)
        self.head = nn.Linear(vit.config.hidden_size, SIZE)
        self.proxies = nn.Parameter(torch.randn(classes, SIZE) * 0.02)

    def forward(self, tokens: Tensor) -> Tensor:
        *_, last, norm = self.blocks
        tokens = self.blocks[:-2](tokens)
        # After the last attention only the class token matters, which spares most of that block's work.
        token = (tokens + last.attention(last.layernorm_before(tokens), None)[0])[:, 0]
        token = token + last.mlp(last.layernorm_after(token))
        return functional.normalize(self.head(norm(token)).float())


class Cosine:
    """AdamW, warmed up and then slowed to nothing. The new head learns faster than the pretrained blocks."""

    WARM_UP = 0.08

    def __init__(self, network: Tuned, steps: int) -> None:
        groups = [{"params": network.blocks.parameters()}, {"params": [*network.head.parameters(), network.proxies]}]
        self.steps, self.optimisers = steps, [torch.optim.AdamW(groups, weight_decay=0.05, fused=True)]

    def prepare(self, step: int) -> bool:
        done = step / (self.steps + 1)
        for group, rate in zip(self.optimisers[0].param_groups, (RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * min(done / self.WARM_UP, (1 + math.cos(math.pi * done)) / 2)
        return True


def train(
    pages: Sequence[TrainingPage], output: Path, *, seed: int, effort: float, choice: Choice
) -> tuple[list[str], Floats]:
    """Writes the networks into `output`, and returns the signs' codes with a prototype for each."""
    torch.manual_seed(seed)
    vit = loaded(ViTModel, choice.vit, ("vit",), add_pooling_layer=False)
    sam = TorchSam(choice.sam2) if choice.sam2 else None
    if sam:
        pages = [piece for piece, _ in examples.isolated(Masker(sam, enhances=choice.morphology), pages)]
    crops = Crops.of(pages, side=SIDE)
    frozen, tuned = Frozen(vit).to(DEVICE), Tuned(vit, len(crops.codes)).to(DEVICE)
    checkpoint = output / "vit.pt"
    _tune(frozen, tuned, crops, Random(seed), effort, checkpoint)
    export(nn.Sequential(frozen, tuned).cpu(), torch.zeros(2, 1, SIDE, SIDE), (0,), output / EMBEDDER_FILE)
    if sam:
        sam.save(output, enhances=choice.morphology)
    checkpoint.unlink()
    return crops.codes, functional.normalize(tuned.proxies).detach().numpy()


def _tune(frozen: Frozen, tuned: Tuned, crops: Crops, rng: Random, effort: float, checkpoint: Path) -> None:
    sources = examples.topped_up(crops.classes, rng)
    classes = torch.from_numpy(crops.classes[sources]).to(DEVICE)
    weights = 1 / torch.bincount(classes)
    steps = max(round(EPOCHS * effort * len(sources) / BATCH), 1)
    epochs = range(math.ceil(steps * BATCH / len(sources)))
    order = [
        (example, epoch if ON_GPU else (epoch + example) % VIEWS)
        for epoch in epochs
        for example in rng.sample(range(len(sources)), len(sources))
    ]
    kept: dict[tuple[int, int], Tensor] = {}

    def image_of(example: int, view: int) -> Bytes:
        """The first view of a real example is the crop as it is."""
        image, is_copy = crops.images[sources[example]], example >= len(crops.classes)
        return examples.augmented(image, rng, is_copy=is_copy) if view or is_copy else image

    def loss_at(step: int) -> Tensor:
        batch = order[(step - 1) * BATCH : step * BATCH]
        with fast_precision(DEVICE):
            tokens = {view: kept[view] for view in batch if view in kept}
            if new := [view for view in batch if view not in kept]:
                found = frozen(as_input([image_of(*view) for view in new]).to(DEVICE))
                tokens |= zip(new, found.bfloat16(), strict=True)
            if not ON_GPU and len(kept) < VIEWS_KEPT:
                kept.update(tokens)
            embeddings = tuned(torch.stack([tokens[view] for view in batch]).float())
        logits = SHARPNESS * embeddings @ functional.normalize(tuned.proxies).T
        return functional.cross_entropy(logits, classes[[example for example, _ in batch]], weights)

    fit(tuned, loss_at, Cosine(tuned, steps), checkpoint)
