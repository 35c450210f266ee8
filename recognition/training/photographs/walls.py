"""Simulated walls: signs from fonts, carved, perhaps painted, worn, lit from any side and photographed."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np
from PIL import ImageFont

from mdc.geometry import Layout
from recognition.engine.contract import INK_QUADRAT, Bytes, Floats
from recognition.engine.relief import relief_of
from recognition.training.synthetic.apparatus import Pen
from recognition.training.synthetic.hands import Hand, Style
from recognition.training.synthetic.pages import Copyist, Habits
from recognition.training.synthetic.press import Press, TrainingPage
from recognition.training.synthetic.sheet import Sheet

SIDE = 11  # Quadrats.
COLUMN_SHARE = 0.7
BOX_MARGIN = 0.05  # Quadrats. Franken's boxes leave about this much around a sign.


class Mason(Press):
    def page(self, seed: int) -> TrainingPage:
        rng = Random(seed)
        sheet = Sheet(SIDE, SIDE)
        hand = Hand.random(rng, self._typefaces, rng.choices([Style.SOLID, Style.TYPE], [3, 1])[0])
        hand = replace(hand, unrest=rng.uniform(0.3, 0.8), pen=rng.uniform(0.02, 0.04), slant=0, turning=0.01)
        font = ImageFont.load_default(1)  # Nothing is written on a wall.
        assert isinstance(font, ImageFont.FreeTypeFont)
        habits = replace(
            Habits.random(rng), damage=0, notes=0, names=0, blank_rings=0,
            gap=rng.uniform(0.05, 0.15), spacing=rng.uniform(0.03, 0.18),
        )  # fmt: skip
        _fill(Copyist(sheet, hand, Pen(rng, sheet, font, hand.pen), habits, self._text(rng, hand)))
        labels = [replace(label, box=label.box.grown(BOX_MARGIN)) for label in sheet.labels]
        return TrainingPage(relief_of(photographed(sheet.ink, rng), INK_QUADRAT), labels, sheet.areas)


def _fill(copyist: Copyist) -> None:
    rng, sheet = copyist.rng, copyist.sheet
    layout = Layout.COLUMN if rng.random() < COLUMN_SHARE else Layout.LINE
    pitch, is_ruled = rng.uniform(1.12, 1.45), rng.random() < 0.8
    for edge in np.arange(rng.uniform(0.1, 1), SIDE - pitch, pitch).tolist():
        if is_ruled:
            rule = np.array([(edge, 0), (edge, SIDE)], np.float32)
            sheet.stroke([rule if layout is Layout.COLUMN else rule[:, ::-1]], rng.uniform(0.01, 0.035))
        if rng.random() < 0.93:
            copyist.band(layout, edge + pitch / 2, rng.uniform(0.1, 0.5), rng.choice([SIDE] * 3 + [SIDE * 0.6]), 0)
    for _ in range(rng.choice([0, 0, 1, 2])):
        copyist.pen.crack()


def photographed(carving: Bytes, rng: Random) -> Bytes:
    """`carving` is light where the chisel has been. The photograph is grey, at INK_QUADRAT."""
    side, noise = SIDE * INK_QUADRAT, np.random.default_rng(rng.getrandbits(32))

    def clouds(size: float) -> Floats:
        cells = noise.standard_normal((round(side / size) + 1,) * 2, np.float32)
        return np.asarray(cv2.resize(cells, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)

    cut = cv2.resize(carving, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    pits = np.clip(clouds(rng.uniform(3, 12)) + clouds(90) * 0.6 - rng.uniform(2.2, 4), 0, 1)
    depth = cv2.GaussianBlur(cut + pits, (0, 0), rng.uniform(0.5, 1.1))
    rounding = cv2.GaussianBlur(cut, (0, 0), 2.5)  # Of the floor, one way or the other.
    depth = cv2.scaleAdd(rounding, rng.uniform(-0.5, 1), depth)
    across, down = cv2.Sobel(depth, -1, 1, 0, scale=0.25), cv2.Sobel(depth, -1, 0, 1, scale=0.25)
    # Raised relief is sunk relief lit from the other side.
    angle = rng.uniform(0, math.tau)
    slope = (across * math.cos(angle) + down * math.sin(angle)) * rng.uniform(0.1, 0.7)
    shadow = np.maximum(slope, slope * rng.uniform(0.1, 0.9)) + cv2.magnitude(across, down) * rng.uniform(0.03, 0.35)
    paint = np.clip(rng.uniform(-0.3, 1) + clouds(70) * 0.3 + clouds(rng.uniform(4, 14)) * rng.uniform(0, 0.3), 0, 1)
    darkness = (shadow + cut * paint * rng.uniform(0.3, 0.7)) * np.exp(clouds(130) * 0.3 - rng.uniform(0, 0.6))
    stains = clouds(25) * rng.uniform(0, 0.03) + clouds(5) * rng.uniform(0, 0.02) + clouds(1.4) * rng.uniform(0, 0.025)
    greys = cv2.GaussianBlur(170 * np.exp(stains - darkness * 1.3), (0, 0), rng.uniform(0.3, 0.8))
    return np.asarray(np.clip(greys, 0, 255), np.uint8)
