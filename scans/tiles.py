"""Cuts a page into its pyramid of tiles."""

import shutil
import tempfile
from pathlib import Path

import cv2
import numpy as np

from scans.files import Pixels
from scans.pyramid import TILE, thumbnail_path, tile_path, top_level

_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 88)


def write_tiles(pixels: Pixels, folder: Path) -> None:
    """The folder appears whole or not at all. Tiles at the edges are filled out with white."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "tiles")
        draft.mkdir()
        for level in range(top_level(pixels.shape[1], pixels.shape[0]), -1, -1):
            for y in range(0, pixels.shape[0], TILE):
                for x in range(0, pixels.shape[1], TILE):
                    tile_path(draft, level, x // TILE, y // TILE).write_bytes(
                        _jpeg(_filled_out(pixels[y : y + TILE, x : x + TILE]))
                    )
            if level == 0:
                thumbnail_path(draft).write_bytes(_jpeg(pixels))
            size = -(-pixels.shape[1] // 2), -(-pixels.shape[0] // 2)
            pixels = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


def _filled_out(tile: Pixels) -> Pixels:
    below, beside = TILE - tile.shape[0], TILE - tile.shape[1]
    return np.asarray(
        cv2.copyMakeBorder(tile, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=(255, 255, 255)), np.uint8
    )


def _jpeg(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), _QUALITY)[
        1
    ].tobytes()
