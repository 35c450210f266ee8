"""Segmentation as the OCR-PT-CT paper does it: adaptive threshold, connected components, size filter, columns.

The paper sets its limits by experiment and does not give them; these are in quadrats.
"""

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import INK_QUADRAT, Area, Bytes
from recognition.engine.detector import CELL, NOTHING, Detection, Survey, cells_of

SMALLEST, LARGEST = 0.15, 1.7  # A component's longer side.
COLUMN_GAP = 0.3  # Between the centres of neighbours, across, where one column ends and the next begins.


def survey(ink: Bytes) -> Survey:
    binary = cv2.adaptiveThreshold(ink, 1, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, cv2.THRESH_BINARY, 3 * INK_QUADRAT + 1, -30)
    stats = cv2.connectedComponentsWithStats(binary)[2][1:].tolist()
    boxes = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats if SMALLEST < max(w, h) / INK_QUADRAT < LARGEST]
    boxes.sort(key=lambda box: box.centre)
    areas = np.full((len(Area), *(int(side / CELL) + 1 for side in ink.shape)), NOTHING, np.float32)
    middles = np.array([box.centre[0] for box in boxes])
    for column in np.split(np.arange(len(boxes)), np.flatnonzero(np.diff(middles) > COLUMN_GAP * INK_QUADRAT) + 1):
        if column.size:
            x, extent = float(np.median(middles[column])), Box.around(boxes[index] for index in column)
            areas[Area.COLUMN_AXIS][cells_of(Box(x, extent.y1, x, extent.y2).grown(CELL))] = 1
    return Survey([Detection(box, score=1, rightwards=0, log_quadrat=0) for box in boxes], areas)
