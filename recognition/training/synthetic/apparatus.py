"""What an editor adds around the signs: rules, hatching, cartouche rings, numbers and prose."""

import math
import string
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from PIL import ImageFont

from mdc.geometry import Box, Layout
from recognition.engine.contract import NAME, NOTE, Area, Floats
from recognition.training.synthetic.shapes import lettered
from recognition.training.synthetic.sheet import Label, Sheet

LETTERING_SIZE = 56  # Pixels to the em, in the fonts that a Pen is given.
_LETTERS = "eeeeeeetttttaaaaaooooiiiinnnnnsssshhhrrrrdddllccuummwffggyppbvkz"


@dataclass(frozen=True)
class Pen:
    rng: Random
    sheet: Sheet
    font: ImageFont.FreeTypeFont
    width: float

    def _wavering(self, x1: float, y1: float, x2: float, y2: float, waver: float) -> Floats:
        count = max(int(math.hypot(x2 - x1, y2 - y1) / 1.5), 1) + 1
        noise = np.reshape([self.rng.gauss(0, waver) for _ in range(2 * count)], (count, 2))
        return np.asarray(np.linspace((x1, y1), (x2, y2), count) + noise, np.float32)

    def rule(self, x1: float, y1: float, x2: float, y2: float, *, dashed: bool = False) -> None:
        if dashed:
            count = int(math.hypot(x2 - x1, y2 - y1) / self.rng.uniform(0.11, 0.18)) // 2 * 2 + 2
            self.sheet.stroke(
                list(np.linspace((x1, y1), (x2, y2), count, dtype=np.float32).reshape(-1, 2, 2)), self.width
            )
        else:
            path = self._wavering(x1, y1, x2, y2, self.rng.choice([0, 0.012]))
            self.sheet.stroke([path], self.width * self.rng.uniform(0.7, 1.3))
        self.sheet.mark(Area.RULE, Box(x1, y1, x2, y2).grown(0.1))

    def divider(self, x1: float, x2: float, y: float) -> None:
        """The line across a column that ends a spell, with a small square in its corner."""
        self.rule(x1, y, x2, y)
        side = self.rng.uniform(0.15, 0.25)
        x, inwards = self.rng.choice([(x1, side), (x2, -side)])
        self.sheet.stroke(
            [np.array([(x, y - side), (x + inwards, y - side), (x + inwards, y)], np.float32)], self.width
        )

    def frame(self, box: Box) -> None:
        x1, y1, x2, y2 = box
        for ends in ((x1, y1, x2, y1), (x1, y2, x2, y2), (x1, y1, x1, y2), (x2, y1, x2, y2)):
            self.rule(*ends)
        if self.rng.random() < 0.25:
            self.rule(x1, y1 - 0.13, x2, y1 - 0.13)

    def crack(self) -> None:
        """The edge of a break, wandering across the text."""
        turns = np.cumsum(
            [self.rng.uniform(0, 6.3), *(self.rng.gauss(0, 0.35) for _ in range(self.rng.randint(10, 60)))]
        )
        start = self.rng.uniform(0, self.sheet.width), self.rng.uniform(0, self.sheet.height)
        path = start + np.cumsum(np.column_stack([np.cos(turns), np.sin(turns)]) * 0.2, axis=0)
        self.sheet.stroke([path.astype(np.float32)], self.width * self.rng.uniform(0.5, 1))

    def hatch(self, box: Box, step: float, steepness: float, *, broken: bool) -> None:
        """Strokes `step` apart that rise by `steepness`; broken ones are short dashes."""
        strokes = []
        lean = box.height / steepness
        x = box.x1 - lean
        while (x := x + step * self.rng.uniform(0.8, 1.25)) < box.x2:
            start = max((box.x1 - x) / lean, 0) + self.rng.gauss(0, 0.04 / box.height)
            end = min((box.x2 - x) / lean, 1) + self.rng.gauss(0, 0.04 / box.height)
            while start < end:
                stop = min(start + self.rng.uniform(0.1, 0.45) / box.height, end) if broken else end
                ends = [
                    (x + share * lean + self.rng.gauss(0, 0.012), box.y2 - share * box.height)
                    for share in (start, stop)
                ]
                strokes.append(np.array(ends, np.float32))
                start = stop + self.rng.uniform(0.05, 0.2) / box.height
        self.sheet.stroke(strokes, min(self.width * self.rng.uniform(0.5, 0.9), step * 0.3))
        self.sheet.mark(Area.HATCHING, box)

    def cartouche(self, box: Box, layout: Layout, *, leftwards: bool) -> None:
        radius = min(box.width, box.height) * self.rng.choice([0.3, 0.4, 0.5, 0.5])
        x1, y1, x2, y2 = box.grown(-radius)
        ring = [
            (x + radius * math.cos(angle), y + radius * math.sin(angle))
            for corner, (x, y) in enumerate([(x2, y2), (x1, y2), (x1, y1), (x2, y1)])
            for angle in np.linspace(corner, corner + 1, 6) * math.pi / 2
        ]
        self.sheet.stroke([np.array(ring, np.float32)], self.width, closed=True)
        left, top, right, bottom = box.grown(self.rng.uniform(0, 0.07))
        x = left if leftwards else right
        tie = (left, bottom, right, bottom) if layout is Layout.COLUMN else (x, top, x, bottom)
        self.sheet.stroke([self._wavering(*tie, 0.01)], self.width * 1.2)
        self.sheet.mark(Area.ENCLOSURE, box.grown(-0.08))

    def bracket(self, x: float, y1: float, y2: float, *, opening: bool) -> None:
        tip = x + (0.2 if opening else -0.2)
        self.sheet.stroke([np.array([(tip, y1), (x, y1), (x, y2), (tip, y2)], np.float32)], self.width)

    def _letter(self, text: str, box: Box, quarter_turns: int = 0) -> None:
        ink = np.pad(lettered(self.font, text), 2)
        bold = self.rng.choice([1, 2, 3, 4]) if self.width > 0.04 else 1
        slant = self.rng.choice([0.0, self.rng.uniform(-0.05, 0.25)])
        height, width = ink.shape
        size = width + round(abs(slant) * height), height
        leaning = cv2.warpAffine(ink, np.array([[1, -slant, max(slant, 0) * height], [0, 1, 0]]), size)
        self.sheet.paste(
            np.rot90(cv2.dilate(leaning, np.ones((bold, bold), np.uint8)), quarter_turns).astype(np.uint8), box
        )

    def write(self, text: str, x: float, y: float, em: float, *, limit: float = math.inf) -> Box:
        """Write from x, centred on y, squeezed to at most `limit` wide."""
        left, top, right, bottom = self.font.getbbox(text)
        width, height = (right - left + 4) * em / LETTERING_SIZE, (bottom - top + 4) * em / LETTERING_SIZE
        box = Box(x, y - height / 2, x + min(width * self.rng.uniform(0.85, 1.2), limit), y + height / 2)
        self._letter(text, box)
        self.sheet.mark(Area.WRITING, box.grown(0.03))
        # A lone 1 or l is a stroke to the classifier, and only its place can tell otherwise.
        if box.width < 1.4 and not set(text) <= set("1lIio0O.-"):
            self.sheet.labels.append(Label(NOTE, box))
        return box

    def write_sideways(self, margin: Box) -> None:
        """A heading on a plate that is printed sideways."""
        turns, y = self.rng.choice([1, 3]), margin.y1
        while y < margin.y2:
            word = self.word() + self.word()
            box = Box(margin.x1, y, margin.x2, y + len(word) * margin.width * 0.55)
            self._letter(word, box, turns)
            self.sheet.mark(Area.WRITING, box)
            y = box.y2 + 0.3

    def name(self, box: Box, letters: Sequence[str]) -> Label:
        self._letter(self.rng.choice(letters), box)
        return Label(NAME, box)

    def number(self) -> str:
        digits = str(self.rng.randint(1, self.rng.choice([9, 99, 999])))
        forms = ["{}", "{}", "{}", "{}a", "[{}]", "({})", "{}+1", "sic", "?", f"{self.rng.randint(1, 9)}*", "1*"]
        return self.rng.choice(forms).format(digits)

    def siglum(self) -> str:
        letters = self.rng.choices(string.ascii_uppercase, k=2)
        return f"{letters[0]}{self.rng.randint(1, 12)}{letters[1]}{self.rng.choice(['', '', 'o', 'e'])}"

    def word(self) -> str:
        if self.rng.random() < 0.15:
            return self.rng.choice([self.number, self.siglum])()
        word = "".join(self.rng.choices(_LETTERS, k=self.rng.randint(1, 9)))
        return self.rng.choice([word] * 5 + [word.title(), word.title(), word.upper(), word + ".", word + ","])
