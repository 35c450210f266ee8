"""A page as a pyramid of tiles. Level 0 is one tile of the whole page, and each next level doubles it."""

import math
from pathlib import Path

TILE = 512


def top_level(width: int, height: int) -> int:
    """The level at which the page has its own size."""
    return max(math.ceil(math.log2(max(width, height) / TILE)), 0)


def tile_path(folder: Path, level: int, x: int, y: int) -> Path:
    return folder / f"{level}-{x}-{y}.jpg"


def thumbnail_path(folder: Path) -> Path:
    return folder / "thumbnail.jpg"
