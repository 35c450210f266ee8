"""Builds a model's table of signs: prototypes from the trained embedder, and frequencies from real texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mdc.geometry import Box
from recognition.engine import naming
from recognition.engine.contract import JUNK, NAME, NOTE, REPEATS, Floats
from recognition.engine.model import Model, SignTable
from recognition.training.real import UNSURE
from recognition.training.synthetic.press import TrainingPage
from recognition.training.synthetic.sheet import Label
from recognition.training.texts import Source

# How often a detection is one of these, which no text can tell.
OTHER_FREQUENCIES = {NAME: 0.004, NOTE: 0.004, JUNK: 0.02}
UNSEEN_FREQUENCY = 4e-6
# The texts are counted as if they held this many signs: they repeat themselves, and are not the user's.
EFFECTIVE_SIGNS = 60_000
PAIR_SMOOTHING = 1.5


def by_facing(pages: Iterable[TrainingPage]) -> Iterator[tuple[TrainingPage, list[Label], list[Box], bool]]:
    """Each page's labels that face one way, their boxes in its pixels, and whether that way is right."""
    for page in pages:
        for mirror in (False, True):
            if labels := [label for label in page.labels if label.faces_right is mirror and label.code != UNSURE]:
                yield page, labels, [label.box.scaled(page.quadrat) for label in labels], mirror


def embedded(model: Model, pages: Iterable[TrainingPage]) -> Iterator[tuple[Label, Floats]]:
    for page, labels, boxes, mirror in by_facing(pages):
        yield from zip(labels, naming.embed(model, page.ink, boxes, mirror=mirror, quadrat=page.quadrat), strict=True)


def centroids(model: Model, pages: Iterable[TrainingPage]) -> dict[tuple[str, str], Floats]:
    """The mean embedding of each sign in each hand."""
    found = defaultdict(list)
    for label, embedding in embedded(model, pages):
        found[label.code, label.hand].append(embedding)
    return {key: unit(np.mean(embeddings, axis=0)) for key, embeddings in found.items()}


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def of_exemplars(model: Model, pages: Iterable[TrainingPage]) -> SignTable:
    """Each sign is a prototype, drawn half way to its class's mean so that a wrong label does less harm."""
    found = defaultdict(list)
    for label, embedding in embedded(model, pages):
        found[label.code].append(embedding)
    prototypes = _by_rank({code: list(unit(np.array(own) + unit(np.mean(own, axis=0)))) for code, own in found.items()})
    return replace(SignTable.without_priors(list(found), prototypes[0]), prototypes=prototypes)


def _by_rank(prototypes: dict[str, list[Floats]]) -> Floats:
    ranks = max(map(len, prototypes.values()))
    return np.array([[own[rank if rank < len(own) else 0] for own in prototypes.values()] for rank in range(ranks)])


def sign_table(prototypes: dict[str, list[Floats]], texts: Sequence[Source], sharpness: float) -> SignTable:
    codes = list(prototypes)
    index = {code: number for number, code in enumerate(codes)}
    pairs = np.zeros((len(codes), len(codes)))
    for source in texts:
        known = [[index[code] for code in sentence if code in index] for sentence in source.sentences]
        first, second = np.array([pair for sentence in known for pair in pairwise(sentence)]).T
        np.add.at(pairs, (first, second), source.weight / len(first))
    frequencies = (pairs.sum(axis=0) + pairs.sum(axis=1)) / 2
    expected = np.outer(frequencies, frequencies)
    affinities = np.log((pairs * EFFECTIVE_SIGNS + PAIR_SMOOTHING) / (expected * EFFECTIVE_SIGNS + PAIR_SMOOTHING))
    frequencies += UNSEEN_FREQUENCY
    for code in OTHER_FREQUENCIES.keys() & index.keys():
        frequencies[index[code]] = OTHER_FREQUENCIES[code]
    for code in REPEATS.keys() & index.keys():
        frequencies[index[code]] = UNSEEN_FREQUENCY * 10
    return SignTable(
        np.array(codes),
        _by_rank(prototypes),
        np.log(frequencies).astype(np.float32),
        affinities.round(1).astype(np.float32),
        np.array(sharpness, np.float32),
    )
