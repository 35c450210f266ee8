"""Invents scripts: signs of random strokes, each written several times by one unsteady hand."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from mdc.geometry import Box
from recognition.engine.contract import INK_QUADRAT, Bytes, Floats, crop

Stroke = Floats  # The points that steer it, in quadrats.
Sign = list[Stroke]

FAMILY = 3  # Signs that differ by one stroke or one proportion, as a real script's do.
ABREAST = 8  # Signs that one hand writes.
POINTS, SUBPIXELS = 14, 3  # Along a drawn stroke; bits.


def specimens(rng: Generator, signs: int, each: int) -> tuple[list[Bytes], list[int]]:
    """Crops of so many new signs, and which sign each is. Neighbours touch them and reach into their boxes."""
    crops, numbers = [], []
    for first in range(0, signs, ABREAST * FAMILY):
        heads = [_sign(rng) for _ in range(ABREAST)]
        script = [sign for head in heads for sign in (head, *(_relative(head, rng) for _ in range(FAMILY - 1)))]
        order = rng.permutation(len(script) * each) % len(script)
        crops += _written([script[number] for number in order], rng)
        numbers += (order + first).tolist()
    return crops, numbers


def _stroke(rng: Generator, others: Sign) -> Stroke:
    start = rng.random(2)
    if others and rng.random() < 0.6:
        joined = others[rng.integers(len(others))]
        start = joined[rng.integers(len(joined))]
    kind, heading = rng.random(), rng.integers(4) * np.pi / 2 + rng.normal(0, 0.35)
    if kind < 0.1:  # A loop.
        turns, lengths = np.full(5, rng.choice([-1, 1]) * 1.3), np.full(5, rng.uniform(0.12, 0.45))
    else:
        count = rng.choice([1, 1, 1, 2, 2, 3, 4, 5])
        turns = rng.choice([-1, 1], count) * rng.uniform(0.5, 2.7, count)
        lengths = rng.uniform(0.15, 1, count) * (0.15 if kind < 0.2 else 1 / count**0.3)
    headings = heading + np.cumsum(turns) - turns[0]
    steps = np.stack([np.cos(headings), np.sin(headings)], 1) * lengths[:, None]
    return np.asarray(start + np.vstack([(0, 0), np.cumsum(steps, 0)]), np.float32)


def _sign(rng: Generator) -> Sign:
    sign: Sign = []
    for _ in range(rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 6])):
        sign.append(_stroke(rng, sign))
    extent = np.ptp(np.vstack(sign), axis=0)
    size = np.minimum(rng.uniform(0.2, 0.9, 2) + 0.07 * len(sign), 1.2)
    return [stroke * np.float32(size / np.maximum(extent, 0.5 * extent.max())) for stroke in sign]


def _relative(sign: Sign, rng: Generator) -> Sign:
    change = rng.random()
    if change < 0.2:
        stretch = np.float32(rng.choice([0.45, 2]) ** np.eye(2)[np.ptp(np.vstack(sign), axis=0).argmax()])
        return [stroke * stretch for stroke in sign]
    kept = [sign[index] for index in rng.permutation(len(sign))[change < 0.6 :]]
    corner, extent = np.vstack(sign).min(axis=0), np.ptp(np.vstack(sign), axis=0) + 0.15
    added = _stroke(rng, [(stroke - corner) / extent for stroke in kept])
    return [*kept, np.asarray(added.clip(-0.3, 1.3) * extent + corner, np.float32)]


@cache
def _curve(count: int) -> Floats:
    """Turns a stroke's steering points into points along it, with the corners rounded."""
    along = np.linspace(-0.15, count - 0.85, POINTS)[:, None]
    weights = np.exp(-(((along - np.arange(count)) / 0.55) ** 2))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _written(signs: list[Sign], rng: Generator) -> list[Bytes]:
    """In one column or line, with one pen."""
    pen, unsteadiness, down = rng.uniform(1.5, 7), rng.uniform(0.015, 0.05), int(rng.integers(2))
    nib = rng.normal(0, 0.25 * pen, 2)
    lines, boxes, along = [], [], 0.5 * INK_QUADRAT
    for sign in signs:
        warp = (np.diag(np.exp(rng.normal(0, 0.11, 2) + rng.normal(0, 0.08))) + rng.normal(0, 0.07, (2, 2))).T
        shaken = [s + rng.normal(0, unsteadiness, s.shape) + rng.normal(0, unsteadiness / 2, 2) for s in sign]
        drawn = np.stack([_curve(len(stroke)) @ stroke for stroke in shaken]) @ warp * INK_QUADRAT
        low, high = drawn.min(axis=(0, 1)) - pen / 2, drawn.max(axis=(0, 1)) + pen / 2
        shift = 1.5 * INK_QUADRAT + rng.normal(0, 6) - (low + high) / 2
        shift[down] = along - low[down]
        along += max(high[down] - low[down] + rng.normal(2, 5), 4)
        lines += list(drawn + shift)
        boxes.append(Box(*(np.hstack([low + shift, high + shift]) + rng.normal(0, 0.8, 4)).tolist()))
    length, breadth = round(along) + INK_QUADRAT, 3 * INK_QUADRAT
    ink = np.zeros((length, breadth) if down else (breadth, length), np.uint8)
    for line in lines:
        points, width = (line * 2**SUBPIXELS).astype(np.int32), pen * np.exp(rng.normal(0, 0.2))
        pressed = (line[: rng.integers(2, POINTS + 1)] + nib) * 2**SUBPIXELS
        cv2.polylines(ink, [points], False, 255, max(round(0.75 * width), 1), cv2.LINE_8, SUBPIXELS)
        cv2.polylines(ink, [pressed.astype(np.int32)], False, 255, max(round(width), 1), cv2.LINE_8, SUBPIXELS)
    soft = np.asarray(cv2.GaussianBlur(ink, (3, 3), rng.uniform(0.4, 1)), np.uint8)
    return [crop(soft, box, INK_QUADRAT * float(np.exp(rng.normal(0, 0.04)))) for box in boxes]
