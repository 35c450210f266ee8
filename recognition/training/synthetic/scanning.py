"""What printing and scanning do to a drawn sheet."""

from random import Random

import cv2
import numpy as np

from recognition.engine.contract import INK_QUADRAT, Bytes
from recognition.training.synthetic.sheet import QUADRAT, Sheet


def scanned(sheet: Sheet, rng: Random) -> Bytes:
    """The sheet's ink at INK_QUADRAT, after a scan of random quality."""
    noise = np.random.default_rng(rng.getrandbits(32))
    resolution = rng.choice([22, 28, 34, 40, 48, 48, 56, 64]) / QUADRAT
    ink = cv2.resize(sheet.ink, None, fx=resolution, fy=resolution, interpolation=cv2.INTER_AREA).astype(np.float32)
    height, width = ink.shape
    for _ in range(rng.choice([0, 0, 10, 60])):
        cv2.circle(ink, (rng.randrange(width), rng.randrange(height)), rng.choice([0, 0, 1]), rng.uniform(80, 255), -1)
    cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.3, 0.8), dst=ink)
    # Uneven inking thickens strokes here and starves them there.
    unevenness = cv2.resize(noise.standard_normal((height // 6, width // 6), np.float32), (width, height))
    ink *= 1 + unevenness * rng.uniform(0, 0.12) + noise.standard_normal(ink.shape, np.float32) * rng.uniform(0, 0.1)
    hardness = rng.choice([1.2, 1.4, 1.8, 2.5, 8 if resolution > 0.45 else 1.3])
    grey = np.clip((ink - rng.uniform(95, 135)) * hardness + 128, 0, 255).astype(np.uint8)
    grey[ink < 8] = 0
    if rng.random() < 0.25:
        _, encoded = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(15, 70)])
        grey = np.clip((np.asarray(cv2.imdecode(encoded, 0), np.float32) - 25) * 1.15, 0, 255).astype(np.uint8)
    size = round(sheet.width * INK_QUADRAT), round(sheet.height * INK_QUADRAT)
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_LINEAR), np.uint8)
