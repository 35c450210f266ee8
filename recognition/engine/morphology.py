"""EpigraphNet's image operations: what is done to a worn surface before SAM2 sees it, and to a mask afterwards."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import Bytes


class Brightness(NamedTuple):
    threshold: int
    element: int  # The side of the structuring element, in pixels.


LIGHT, MODERATE, DARK = Brightness(180, 3), Brightness(127, 5), Brightness(85, 7)
# The paper's figures, in pixels of the image that SAM2 sees.
SMALLEST_OBJECT, FARTHEST_CENTRE = 100, 20
SMOOTHING = np.ones((3, 3), np.uint8)


def brightness_of(image: Bytes) -> Brightness:
    """The paper gives no bounds between its groups. An image goes to the one whose threshold is nearest its mean."""
    return min(LIGHT, MODERATE, DARK, key=lambda group: abs(group.threshold - image.mean()))


def enhanced(image: Bytes) -> Bytes:
    """Black and white, opened to lose the grain and closed to join what belongs together."""
    threshold, side = brightness_of(image)
    element = np.ones((side, side), np.uint8)
    opened = cv2.morphologyEx(cv2.threshold(image, threshold, 255, cv2.THRESH_BINARY)[1], cv2.MORPH_OPEN, element)
    return np.asarray(cv2.morphologyEx(opened, cv2.MORPH_CLOSE, element), np.uint8)


def refined(mask: Bytes) -> Bytes:
    """A mask of 0 and 1, with its holes filled, its small objects gone and its edge closed."""
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    filled = cv2.drawContours(np.zeros_like(mask), contours, -1, (1,), cv2.FILLED)
    _, objects, stats, _ = cv2.connectedComponentsWithStats(filled)
    is_large = stats[:, cv2.CC_STAT_AREA] >= SMALLEST_OBJECT
    kept = np.asarray(filled * is_large[np.asarray(objects, np.intp)], np.uint8)
    return np.asarray(cv2.morphologyEx(kept, cv2.MORPH_CLOSE, SMOOTHING), np.uint8)


def strays(mask: Bytes, box: Box) -> bool:
    """Whether the mask is empty, or its centre so far from the box's that it has probably caught something else."""
    moments = cv2.moments(mask, binaryImage=True)
    if not moments["m00"]:
        return True
    centre = moments["m10"] / moments["m00"] + 0.5, moments["m01"] / moments["m00"] + 0.5
    return math.dist(centre, box.centre) > FARTHEST_CENTRE
