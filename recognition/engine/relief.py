"""A photograph as the networks see it: how much darker than the stone around it each point is.

It takes the place of a scan's ink. Bare stone is STONE, shadows and paint go up to 255, and lit edges down to 0.
"""

import cv2
import numpy as np

from recognition.engine.contract import Bytes

STONE = 40
REACH = 0.6  # Quadrats, over which the light and the depth of the carving are taken to be even.
USUAL_DEPTH = 55  # What the spread of the greys around a point becomes.
LEAST_SPREAD = 0.06  # As a share of the stone's brightness. It keeps the grain of a blank wall faint.


def relief_of(photograph: Bytes, quadrat: float) -> Bytes:
    """`photograph` is grey, and has about `quadrat` pixels to a quadrat."""
    height, width = photograph.shape
    coarse = max(round(6 * width / quadrat), 1), max(round(6 * height / quadrat), 1)

    def around(values: np.ndarray) -> np.ndarray:
        small = cv2.GaussianBlur(cv2.resize(values, coarse, interpolation=cv2.INTER_AREA), (0, 0), 6 * REACH)
        return cv2.resize(small, (width, height))

    greys = photograph.astype(np.float32) + 1
    # Signs darken the mean, so the stone is the mean of what is lighter than that.
    is_bare = (greys >= around(greys)).astype(np.float32) + 1e-3
    darkness = 1 - greys * around(is_bare) / around(greys * is_bare)
    spread = np.sqrt(around(darkness * darkness) + LEAST_SPREAD**2)
    return np.asarray(np.clip(STONE + USUAL_DEPTH * darkness / spread, 0, 255), np.uint8)
