"""Runs the detector on ink, and turns its cells into boxes and areas."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import (
    CHANNELS,
    DETECTOR_MULTIPLE,
    DETECTOR_QUADRAT,
    DETECTOR_STRIDE,
    INK_QUADRAT,
    Area,
    Bytes,
    Channel,
    Floats,
    resized,
)
from recognition.engine.network import Network

CELL = DETECTOR_STRIDE * INK_QUADRAT / DETECTOR_QUADRAT  # A cell's side, in pixels of ink.
BAND, OVERLAP = 768, 64  # Rows of input at a time, which bounds memory, and rows of context around them.
LEAST_SCORE = 0.15
SURE_SCORE = 0.5
SAME_BOX = 0.55  # The overlap at which two boxes are one, after each has grown by SLACK.
SLACK = 0.05 * INK_QUADRAT  # Without it, two boxes on one thin stroke would barely overlap.
NOTHING = -8.0


@dataclass(frozen=True, slots=True)
class Detection:
    box: Box
    score: float
    rightwards: float  # Log-odds that the text here faces right.
    log_quadrat: float


@dataclass(frozen=True)
class Survey:
    """All that the detector sees. Boxes are in pixels of ink."""

    detections: list[Detection]
    areas: Floats  # Log-odds by Area, row and column of cells.

    def mask(self, area: Area, box: Box | None = None) -> Bytes:
        cells = self.areas[area] if box is None else self.areas[area][cells_of(box)]
        return np.asarray(cells > 0).view(np.uint8)

    def share(self, area: Area, box: Box) -> float:
        mask = self.mask(area, box)
        return int(np.count_nonzero(mask)) / max(mask.size, 1)

    def patches(self, area: Area, least_area: float) -> list[Box]:
        """The area's connected parts of at least so many square quadrats."""
        stats = cv2.connectedComponentsWithStats(self.mask(area), connectivity=4)[2][1:].tolist()
        least = least_area * (INK_QUADRAT / CELL) ** 2
        return [Box(x, y, x + w, y + h).scaled(CELL) for x, y, w, h, cells in stats if cells >= least]


Segmenter = Callable[[Bytes], Survey]


def cells_of(box: Box) -> tuple[slice, slice]:
    x1, y1, x2, y2 = (max(round(edge / CELL), 0) for edge in box)
    return slice(y1, max(y2, y1 + 1)), slice(x1, max(x2, x1 + 1))


def scale_error(detections: list[Detection]) -> float | None:
    """The log of the true quadrat over the assumed one, if any sign tells."""
    sure = [d for d in detections if d.score > SURE_SCORE] or detections
    return float(np.median([d.log_quadrat for d in sure])) if sure else None


def survey(network: Network, ink: Bytes) -> Survey:
    cells = _cells(network, resized(ink, DETECTOR_QUADRAT / INK_QUADRAT))
    found = np.vstack([
        _peaks(cells, Channel.CENTRE, Channel.EDGES), _peaks(cells, Channel.WRAPPING_CENTRE, Channel.WRAPPING_EDGES)
    ])  # fmt: skip
    slack = np.column_stack([found[:, :2] - SLACK, found[:, 2:4] - found[:, :2] + 2 * SLACK])
    kept = np.ravel(cv2.dnn.NMSBoxes(slack.tolist(), found[:, 4].tolist(), 0, SAME_BOX)).astype(int)
    detections = [Detection(Box(*row[:4]), *row[4:]) for row in found[kept].tolist()]
    return Survey(detections, cells[Channel.AREAS :])


def _cells(network: Network, ink: Bytes) -> Floats:
    """The network's output for the whole image. Blank margins are not run."""
    padded = np.pad(ink, [(0, -side % DETECTOR_MULTIPLE) for side in ink.shape])
    height, width = padded.shape
    cells = np.full((CHANNELS, height // DETECTOR_STRIDE, width // DETECTOR_STRIDE), NOTHING, np.float32)
    for top in range(0, height, BAND):
        x, y, w, h = cv2.boundingRect((padded[top : top + BAND] > 100).view(np.uint8))
        if not w:
            continue
        x1, y1 = (max((edge - OVERLAP) // DETECTOR_MULTIPLE * DETECTOR_MULTIPLE, 0) for edge in (x, top + y))
        x2, y2 = (-(-(edge + OVERLAP) // DETECTOR_MULTIPLE) * DETECTOR_MULTIPLE for edge in (x + w, top + y + h))
        (output,) = network(padded[None, y1:y2, x1:x2])
        first, left = max(top, y1) // DETECTOR_STRIDE, x1 // DETECTOR_STRIDE
        own = output[:, first - y1 // DETECTOR_STRIDE : (top + BAND - y1) // DETECTOR_STRIDE]
        cells[:, first : first + own.shape[1], left : left + own.shape[2]] = own
    return cells


def _peaks(cells: Floats, centre: Channel, edges: Channel) -> Floats:
    """A row for each peak: its box, score, facing and scale."""
    logits = cells[centre]
    is_peak = (logits >= cv2.dilate(logits, np.ones((3, 3), np.uint8))) & (
        logits > np.log(LEAST_SCORE / (1 - LEAST_SCORE))
    )
    rows, columns = np.nonzero(is_peak)
    reach = np.maximum(cells[edges : edges + 4, rows, columns].T * INK_QUADRAT, -CELL / 2)
    centres = (np.column_stack([columns, rows]) + 0.5) * CELL
    starts = centres - reach[:, :2]
    scores = 1 / (1 + np.exp(-logits[rows, columns]))
    rest = cells[Channel.FACES_RIGHT : Channel.AREAS, rows, columns].T
    return np.column_stack([starts, np.maximum(centres + reach[:, 2:], starts + 1), scores, rest]).astype(np.float32)
