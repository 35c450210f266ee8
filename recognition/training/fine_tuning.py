"""Trains a model's embedder further on a project's signs, without its forgetting the signs that the project lacks."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from mdc import font
from recognition.engine import naming
from recognition.engine.contract import CROP_SIZE, INK_QUADRAT, Bytes, Source
from recognition.engine.folders import EMBEDDER_FILE, TABLE_FILE
from recognition.engine.model import Model
from recognition.training import embedding
from recognition.training.loop import Trapezoid, fast_precision, fit, on_one_core
from recognition.training.networks import Embedder
from recognition.training.prototypes import centroids_of, with_prototypes
from recognition.training.specimens import Specimens
from recognition.training.synthetic.hands import Style
from recognition.training.synthetic.press import Press
from recognition.training.thawing import thaw

BATCH, REHEARSED, JUNK = 96, 64, 16  # In each step: the project's signs, others, and boxes that miss their sign.
PASSES, FEWEST_STEPS, MOST_STEPS = 25, 60, 2_000
RATE = 4e-4
MEMORY = 8.0  # The weight of keeping other signs where they were.
JITTER, MISS = 0.06, 0.6  # Of half a crop's side.


class NotTunable(ValueError):
    pass


def fine_tune(base: Model, signs: Specimens, output: Path, report: Callable[[float], None]) -> None:
    """Write the embedder and, last, the table. A run that was cut short goes on from its checkpoint."""
    on_one_core(0)
    own = embedding.as_input(list(signs.crops))
    others = embedding.as_input(_font_signs(base)) if base.source is Source.FACSIMILE else own
    learnt = centroids_of(signs.codes, signs.embedded(base))
    table = with_prototypes(base.table, {code: v for code, v in learnt.items() if code not in base.table.index})
    table = replace(table, prototypes=table.prototypes[: len(base.table.prototypes)])
    truth = torch.tensor([table.index[code] for code in signs.codes])
    # Rare signs are drawn more often than they occur, and the loss allows for that.
    chances = torch.bincount(truth)[truth] ** -0.5
    priors = (torch.bincount(truth, chances, len(table.codes)) + 0.1).log().float()
    prototypes = torch.from_numpy(table.prototypes)
    network = _thawed(base, torch.cat([_some(own, 4 * BATCH), _some(others, 4 * REHEARSED)]))
    steps = min(max(PASSES * len(truth) // BATCH, FEWEST_STEPS), MOST_STEPS)

    def loss_at(step: int) -> Tensor:
        report(step / steps)
        drawn = torch.multinomial(chances, BATCH, replacement=True)
        rehearsed = torch.cat([_moved(_some(others, REHEARSED), JITTER), _moved(_some(own, JUNK), MISS)])
        before = torch.from_numpy(base.embedder((rehearsed[:, 0] * 255).byte().numpy()))
        with fast_precision():
            now, kept = network(torch.cat([_moved(own[drawn], JITTER), rehearsed])).split([BATCH, len(rehearsed)])
        cosines = (now @ prototypes.mT).amax(dim=0) - embedding.MARGIN * functional.one_hot(truth[drawn], len(priors))
        named = functional.cross_entropy(embedding.SHARPNESS * cosines + priors, truth[drawn])
        return named + MEMORY * (1 - (kept * before).sum(dim=1)).mean()

    checkpoint = output / "checkpoint.pt"
    fit(network, loss_at, Trapezoid(network, steps, RATE), checkpoint)
    examples = (torch.cat([_some(own, 32), _some(others, 32)]).numpy() for _ in range(16))
    embedding.save(network, examples, output / EMBEDDER_FILE)
    table.save(output / TABLE_FILE)
    checkpoint.unlink()


def _thawed(base: Model, examples: Tensor) -> Embedder:
    network = Embedder()
    try:
        if base.embedder.input_side != CROP_SIZE:
            raise ValueError(base.embedder.input_side)
        thaw(network, base.folder / EMBEDDER_FILE, examples)
    except (ValueError, RuntimeError) as error:
        raise NotTunable("Only Medu’s own networks, and those made from them, can be fine-tuned.") from error
    return network


def _font_signs(model: Model) -> list[Bytes]:
    press = Press([font.bundled_path()], [], [], {})
    pages = (press.specimens(code, style, 1) for code in press.codes for style in Style)
    return [naming.crops(model, page.ink, [page.labels[0].box.scaled(INK_QUADRAT)], mirror=False)[0] for page in pages]


def _some(crops: Tensor, count: int) -> Tensor:
    return crops[torch.randint(len(crops), (count,))]


def _moved(crops: Tensor, spread: float) -> Tensor:
    """Each shifted, stretched and sheared at random."""
    warps = torch.eye(2, 3) + torch.randn(len(crops), 2, 3) * torch.tensor([JITTER, JITTER, spread])
    grid = functional.affine_grid(warps, list(crops.shape), align_corners=False)
    return functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)
