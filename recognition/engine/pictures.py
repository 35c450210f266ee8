"""Embeds a picture of one sign that has no page around it: an uploaded crop, or a sketch."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine import naming
from recognition.engine.contract import INK_QUADRAT, Bytes, Floats, Source, resized
from recognition.engine.ink import grey
from recognition.engine.model import Model

FILLS = 0.85, 1.05, 0.6, 0.4  # The picture does not tell the sign's size: it is tried as so many quadrats long.
LEAST_PEN = 0.04  # Quadrats. A thinner line would fade away when the picture is made small.
WORKING_SIDE = 400  # Pixels.


class BlankPicture(ValueError):
    pass


def looks_at(model: Model, picture: Bytes, fills: Sequence[float] = FILLS, *, mirrors: Sequence[bool]) -> Floats:
    """An embedding for each size and facing."""
    scan = grey(picture)
    scan = resized(scan, min(WORKING_SIDE / max(scan.shape), 1))
    cut = _carved if model.source is Source.PHOTO else _inked
    sized = [cut(model, scan, fill) for fill in fills]
    return np.vstack([naming.embed(model, ink, [box], mirror=mirror) for ink, box in sized for mirror in mirrors])


def identify(model: Model, looks: Floats) -> tuple[Floats, dict[str, float]]:
    """The look that fits the model best, and the likeliest codes over all of them."""
    lists = naming.ranked(model.table, looks)
    weights = np.exp(lists.fit - lists.fit.max())
    odds: Counter[str] = Counter()
    for codes, own in zip(
        model.table.codes[lists.classes].tolist(), lists.probabilities * weights[:, None], strict=True
    ):
        odds.update(dict(zip(codes, (own / weights.sum()).tolist(), strict=True)))
    return looks[lists.fit.argmax()], dict(odds.most_common(naming.TOP))


def _inked(model: Model, scan: Bytes, fill: float) -> tuple[Bytes, Box]:
    ink = model.ink_of(scan, max(scan.shape))
    inked = (ink > 127).view(np.uint8)
    x, y, width, height = cv2.boundingRect(inked)
    if not width:
        raise BlankPicture("The picture is blank.")
    quadrat = max(width, height) / fill
    pen = 2 * inked.sum() / sum(max(cv2.arcLength(c, True), 1) for c in cv2.findContours(inked, cv2.RETR_LIST, 1)[0])
    spread, margin = max(round((LEAST_PEN * quadrat - pen) / 2), 0), round(quadrat / 2)
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * spread + 1,) * 2)
    ink = np.asarray(cv2.dilate(np.pad(ink, margin), brush), np.uint8)
    box = Box(x, y, x + width, y + height).moved(margin, margin).grown(spread)
    return resized(ink, INK_QUADRAT / quadrat), box.scaled(INK_QUADRAT / quadrat)


def _carved(model: Model, scan: Bytes, fill: float) -> tuple[Bytes, Box]:
    small = resized(scan, fill * INK_QUADRAT / max(scan.shape))
    box = Box(0, 0, small.shape[1], small.shape[0]).moved(INK_QUADRAT, INK_QUADRAT)
    return model.ink_of(np.pad(small, INK_QUADRAT, constant_values=np.median(small)), INK_QUADRAT), box
