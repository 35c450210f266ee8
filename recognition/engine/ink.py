"""A scan as ink on nothing: 0 for paper of any shade, 255 for full ink, and the greys between kept."""

from collections.abc import Callable

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import Bytes, resized

PAPER_REACH = 2.0  # Quadrats. No sign is solid ink across this much.
LEAST_CONTRAST = 60  # Of 255. Anything fainter is grain, or the other side showing through.
PAPER_SHARE, INK_SHARE = 0.16, 0.85  # Of the contrast: the levels that become 0 and 255.
RED_LEAD = 55  # Of 255: how far red ink's red channel is above its green.


def grey(image: Bytes) -> Bytes:
    """The green channel, in which red ink is as dark as black."""
    return image if image.ndim == 2 else np.asarray(cv2.extractChannel(image, 1), np.uint8)


def ink_of(scan: Bytes, quadrat: float) -> Bytes:
    """`scan` is grey, and has about `quadrat` pixels to a quadrat."""
    step = max(round(quadrat / 6), 1)
    side = 2 * round(PAPER_REACH * quadrat / step / 2) + 1
    sampled = cv2.dilate(np.ascontiguousarray(scan[::step, ::step]), np.ones((3, 3), np.uint8))
    paper = cv2.blur(cv2.morphologyEx(sampled, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)), (3, 3))
    darkness = cv2.bitwise_not(
        cv2.divide(scan, cv2.max(cv2.resize(paper, scan.shape[::-1]), np.array([1.0])), scale=255)
    )
    sample = darkness[::2, ::2]
    inked = sample[sample > LEAST_CONTRAST]
    contrast = float(np.percentile(inked, 80)) if inked.size else 255.0
    levels = np.interp(np.arange(256), [PAPER_SHARE * contrast + 6, INK_SHARE * contrast], [0, 255])
    return np.asarray(cv2.LUT(darkness, levels.astype(np.uint8)), np.uint8)


def guess_quadrat(scan: Bytes, inked: Callable[[Bytes, float], Bytes]) -> float | None:
    """A first guess from the sizes of the blots of ink, which the detector then corrects. None if blank."""
    factor = min(1.0, 1600 / max(scan.shape)) if min(scan.shape) > 400 else 1.0
    small = resized(scan, factor)
    ink = inked(small, max(min(small.shape) / 8, 24))
    _, _, stats, _ = cv2.connectedComponentsWithStats((ink > 127).view(np.uint8))
    sizes, areas = stats[1:, 2:4].max(axis=1), stats[1:, 4]
    sizes, areas = sizes[sizes >= 4], areas[sizes >= 4]
    if not sizes.size:
        return None
    # Specks weigh little, and a frame no more than a large sign.
    weights = np.sqrt(np.minimum(areas, np.percentile(areas, 90)))
    return float(np.quantile(sizes, 0.7, weights=weights, method="inverted_cdf")) / factor * 1.1


def is_red(image: Bytes, box: Box) -> bool:
    if image.ndim == 2:
        return False
    x1, y1, x2, y2 = (max(edge, 0) for edge in box.rounded())
    patch = image[y1 : y2 + 1, x1 : x2 + 1]
    if not patch.size:
        return False
    green = patch[..., 1]
    darkest, lightest, _, _ = cv2.minMaxLoc(green)
    red, inked_green, *_ = cv2.mean(patch, (green <= darkest + (lightest - darkest) / 3).view(np.uint8))
    return red - inked_green > RED_LEAD
