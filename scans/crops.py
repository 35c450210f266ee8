"""A piece of a page, put together from its tiles."""

import math
from io import BytesIO
from itertools import product
from pathlib import Path

from PIL import Image

from scans.pyramid import TILE, tile_path, top_level

LONGEST_SIDE = 900  # A larger piece is taken from a coarser level.


def crop_jpeg(
    folder: Path, page_size: tuple[int, int], box: tuple[int, int, int, int], longest_side: int = LONGEST_SIDE
) -> bytes:
    """Raises OSError if the box is not on the page, or the tiles are missing."""
    if not (0 <= box[0] < box[2] <= page_size[0] and 0 <= box[1] < box[3] <= page_size[1]):
        raise FileNotFoundError(box)
    top = top_level(*page_size)
    halvings = min(max(math.ceil(math.log2(max(box[2] - box[0], box[3] - box[1]) / longest_side)), 0), top)
    x1, y1 = (edge >> halvings for edge in box[:2])
    x2, y2 = (((edge - 1) >> halvings) + 1 for edge in box[2:])
    with Image.open(tile_path(folder, top - halvings, x1 // TILE, y1 // TILE)) as first:
        piece = Image.new(first.mode, (x2 - x1, y2 - y1))
    for x, y in product(range(x1 // TILE, (x2 - 1) // TILE + 1), range(y1 // TILE, (y2 - 1) // TILE + 1)):
        with Image.open(tile_path(folder, top - halvings, x, y)) as tile:
            piece.paste(tile, (x * TILE - x1, y * TILE - y1))
    file = BytesIO()
    piece.save(file, "JPEG", quality=90)
    return file.getvalue()
