"""Turns out generated pages from fonts, texts and real exemplars."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from PIL import ImageFont

from mdc import signs
from mdc.geometry import Box
from recognition.engine.contract import INK_QUADRAT, REPEATS, Bytes
from recognition.training.synthetic.apparatus import LETTERING_SIZE, Pen
from recognition.training.synthetic.drawings import DRAWINGS
from recognition.training.synthetic.hands import Exemplar, Hand, Style
from recognition.training.synthetic.pages import Copyist, Habits
from recognition.training.synthetic.scanning import scanned
from recognition.training.synthetic.shapes import Typeface
from recognition.training.synthetic.sheet import Label, Sheet
from recognition.training.texts import Source

PAGE_SIDE = 14  # Quadrats.
# The OCR-PT-CT paper's classes beyond the basic block, and one from its example page.
EXTENDED_CLASSES = ("G190", "H38", "H39", "H40", "R8A", "R17A", "T9D")
# Numerals of several signs, and the ends of enclosures: neither is drawn as one sign.
_NOT_ONE_SIGN = re.compile(r"(D50|D67|V1|V20|Z15|Z16|M12)[A-L]|Z2[CD]|Z3B|V40A|O6[A-F]|V11[A-D]|O33A|O36[A-D]")

Exemplars = Mapping[str, Mapping[str, Sequence[Exemplar]]]  # By hand, then by code.


@dataclass(frozen=True)
class TrainingPage:
    """The labels' boxes are in quadrats. `known` is None where all is known."""

    ink: Bytes
    labels: list[Label]
    areas: Bytes
    known: Bytes | None = None
    quadrat: float = INK_QUADRAT  # Pixels of `ink`.


def sign_fonts(data: Path) -> list[Path]:
    return [path for path in sorted((data / "fonts").rglob("*.ttf")) if "NonCore" not in path.name]


class Press:
    def __init__(
        self,
        fonts: Sequence[Path],
        lettering: Sequence[Path],
        texts: Sequence[Source],
        exemplars: Exemplars,
        only: Container[str] | None = None,
    ) -> None:
        self._typefaces = [Typeface(path) for path in fonts]
        self._lettering = [
            ImageFont.truetype(path, LETTERING_SIZE, layout_engine=ImageFont.Layout.BASIC) for path in lettering
        ]
        self._texts, self._exemplars = texts, exemplars
        self.codes = [
            code
            for code in sorted([*signs.basic(), *EXTENDED_CLASSES], key=signs.sort_key)
            if (code in REPEATS or not _NOT_ONE_SIGN.fullmatch(code))
            and (only is None or code in only)
            and any(face.has(code) for face in self._typefaces)
        ]
        self._single = [code for code in self.codes if code not in REPEATS]
        self._known = set(self._single)
        # Gardiner's own signs, which have no letter after the number, are the commoner ones.
        self._weights = [3 if code[-1].isdigit() and code[:2] not in ("NL", "NU") else 1 for code in self._single]

    def page(self, seed: int) -> TrainingPage:
        rng = Random(seed)
        sheet, hand = Sheet(PAGE_SIDE, PAGE_SIDE), self._hand(rng)
        pen = Pen(rng, sheet, rng.choice(self._lettering), max(hand.pen, 0.03))
        Copyist(sheet, hand, pen, Habits.random(rng), self._text(rng, hand)).fill_page()
        return TrainingPage(scanned(sheet, rng), sheet.labels, sheet.areas)

    def specimens(self, code: str, style: Style, count: int) -> TrainingPage:
        """One sign in a row, each time in another hand of the style."""
        rng = Random(f"{code} {style}")
        sheet = Sheet(2 * count, 2)
        for index in range(count):
            hand = Hand.random(rng, self._typefaces, style)
            width, height = hand.size(code)
            box = Box(-width / 2, -height / 2, width / 2, height / 2).moved(2 * index + 1, 1)
            sheet.labels.append(hand.draw(sheet, code, box, faces_right=False))
        return TrainingPage(scanned(sheet, rng), sheet.labels, sheet.areas)

    def _hand(self, rng: Random) -> Hand:
        if self._exemplars and rng.random() < 0.3:
            name = rng.choice(sorted(self._exemplars))
            hand = Hand.random(rng, self._typefaces, rng.choice([Style.PEN, Style.SOLID]))
            return replace(hand, name=name, exemplars=self._exemplars[name], pen=rng.uniform(0.035, 0.055))
        return Hand.random(rng, self._typefaces, rng.choices(list(Style), [2, 6, 2])[0])

    def _text(self, rng: Random, hand: Hand) -> Iterator[str]:
        """Real sentences, strewn with rarer signs so that every class is met."""
        rarities = rng.choice([0.05, 0.3, 0.6])
        practised = sorted(self._known.intersection(hand.exemplars or DRAWINGS))
        while True:
            (source,) = rng.choices(self._texts, [source.weight for source in self._texts])
            for code in rng.choice(source.sentences):
                if code in self._known:
                    yield code
                if rng.random() < rarities:
                    is_practised = rng.random() < (0.8 if hand.exemplars else 0.05)
                    yield rng.choice(practised) if is_practised else rng.choices(self._single, self._weights)[0]
