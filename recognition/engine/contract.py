"""What training and reading must agree on: the networks' inputs and outputs."""

from enum import IntEnum, StrEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from mdc.geometry import Box

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]

# Pixels to a quadrat in the ink image that signs are cut from, and in the one that the detector sees.
INK_QUADRAT = 48
DETECTOR_QUADRAT = 36
DETECTOR_STRIDE = 4
DETECTOR_MULTIPLE = 16  # Of the input's height and width.

CROP_SIZE, PAPER_CROP_SIZE = 48, 100
FRANKEN_CROP, FRANKEN_QUADRAT = (75, 50), 80  # Rows and columns; pixels to a quadrat, for a sign that fits.
CROP_MARGIN = 0.12  # Quadrats.
EMBEDDING_SIZE = 128

# Classes beside the signs: the owner's name, an editor's writing, and ink that is no one sign.
NAME, NOTE, JUNK = "NAME", "NOTE", "JUNK"

# Codes for one sign repeated. The detector finds each repetition, and so the texts are split likewise.
REPEATS = {
    "N35A": ("N35", 3), "M17A": ("M17", 2), "N33A": ("N33", 3), "R8A": ("R8", 3), "Z4A": ("Z1", 2),
    "Z2": ("Z1", 3), "Z2A": ("Z1", 3), "Z2B": ("N33", 3), "Z3": ("Z1", 3), "Z3A": ("Z1", 3), "Z15": ("Z1", 1),
    "Z15A": ("Z1", 2), "Z15B": ("Z1", 3), "Z15C": ("Z1", 4), "Z15D": ("Z1", 5), "M22A": ("M22", 2),
    "M22B": ("M22", 2), "G2": ("G1", 2), "G18": ("G17", 2), "G44": ("G43", 2), "N19": ("N18", 2),
}  # fmt: skip


class Source(StrEnum):
    """What a model reads."""

    FACSIMILE = "facsimile"
    PHOTO = "photo"


class Channel(IntEnum):
    """The detector's outputs. A sign that wraps around others has a layer of its own, as centres may coincide."""

    CENTRE = 0
    WRAPPING_CENTRE = 1
    EDGES = 2  # Four: from the cell's centre to the left, top, right and bottom, in detector quadrats.
    WRAPPING_EDGES = 6
    FACES_RIGHT = 10
    LOG_QUADRAT = 11  # The log of the quadrat that it sees over DETECTOR_QUADRAT.
    AREAS = 12  # One for each Area.


class Area(IntEnum):
    HATCHING = 0
    WRITING = 1  # Numbers, letters and prose.
    ENCLOSURE = 2
    RULE = 3
    COLUMN_AXIS = 4
    LINE_AXIS = 5


CHANNELS = Channel.AREAS + len(Area)


def cut(ink: Bytes, box: Box, quadrat: float, side: int, *, mirror: bool) -> Bytes:
    """The input of an embedder that takes images `side` pixels wide, which tells their kind."""
    if side == CROP_SIZE:
        return crop(ink, box, quadrat, mirror=mirror)
    if side == FRANKEN_CROP[1]:
        return franken_crop(ink, box, quadrat, mirror=mirror)
    return framed_crop(ink, box, mirror=mirror, side=side)


def crop(ink: Bytes, box: Box, quadrat: float, *, mirror: bool = False, turn: Floats | None = None) -> Bytes:
    """The classifier's input: the box and a fixed margin, stretched to a square.

    The margin is in quadrats, so the share of the square that a sign fills tells its size and shape.
    `turn` is a 2x2 distortion about the centre.
    """
    margin = 2 * CROP_MARGIN * quadrat
    across, down = (box.width + margin) / CROP_SIZE * (-1 if mirror else 1), (box.height + margin) / CROP_SIZE
    a, b, c, d = (across, 0.0, 0.0, down) if turn is None else (turn * (across, down)).ravel().tolist()
    x, y = box.centre
    middle = (CROP_SIZE - 1) / 2
    matrix = np.array([[a, b, x - 0.5 - (a + b) * middle], [c, d, y - 0.5 - (c + d) * middle]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(ink, matrix, (CROP_SIZE, CROP_SIZE), flags=flags), np.uint8)


def framed_crop(ink: Bytes, box: Box, *, mirror: bool = False, side: int = PAPER_CROP_SIZE) -> Bytes:
    """The input of the OCR-PT-CT paper's methods and of other networks: the box alone, enlarged to fit a square."""
    x1, y1, x2, y2 = (max(edge, 0) for edge in box.grown(1).rounded())
    patch = ink[y1:y2, x1:x2]
    patch = resized(patch, 0.9 * side / max(patch.shape)) if patch.size else np.zeros((1, 1), np.uint8)
    spare = [side - length for length in patch.shape]
    return np.pad(patch[:, ::-1] if mirror else patch, [(room // 2, room - room // 2) for room in spare])


def franken_crop(ink: Bytes, box: Box, quadrat: float, *, mirror: bool = False) -> Bytes:
    """The input of El Sherbiny's CNN: the sign in the middle of an upright frame, shrunk only if it does not fit."""
    height, width = FRANKEN_CROP
    step = max(quadrat / FRANKEN_QUADRAT, box.width / width, box.height / height)
    across, (x, y) = -step if mirror else step, box.centre
    matrix = np.array([[across, 0, x - 0.5 - across * (width - 1) / 2], [0, step, y - 0.5 - step * (height - 1) / 2]])
    return np.asarray(
        cv2.warpAffine(ink, matrix, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP), np.uint8
    )


def resized(image: Bytes, factor: float) -> Bytes:
    height, width = image.shape[:2]
    size = max(round(width * factor), 1), max(round(height * factor), 1)
    # Averaging areas is slow at odd ratios, and needed only once pixels would be skipped.
    method = cv2.INTER_AREA if factor < 0.6 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, size, interpolation=method), np.uint8)
