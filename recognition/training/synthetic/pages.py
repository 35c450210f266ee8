"""Whole pages: ruled columns, synoptic columns, framed lines and prose, with the truth about each mark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, pairwise
from random import Random

import numpy as np

from mdc.geometry import Box, Layout
from mdc.insertions import WRAPPING
from mdc.layout import Block, Size, Typesetter
from mdc.tree import NAME_CODE, Enclosure, Group, Join, Kind, Leaf, Node, group, leaves
from recognition.engine.contract import NAME, NOTE, Area
from recognition.training.synthetic.apparatus import Pen
from recognition.training.synthetic.hands import Hand
from recognition.training.synthetic.quadrats import quadrats
from recognition.training.synthetic.sheet import Label, Sheet

AXIS_REACH = 0.2  # Quadrats to either side of a band's middle.
KINGS: Sequence[str] = ("N.", "W.", "T.", "P.", "M.", "N")


@dataclass(frozen=True)
class Habits:
    """How one page is set."""

    faces_right: bool
    gap: float
    spacing: float  # Between quadrats.
    damage: float  # The chance that hatching starts at a quadrat.
    notes: float
    cartouches: float
    names: float
    hatch_step: float
    hatch_steepness: float
    broken_hatching: bool
    blank_rings: float = 0.4  # The share of cartouches that hold the editor's `N`.

    @classmethod
    def random(cls, rng: Random) -> "Habits":
        return cls(
            faces_right=rng.random() < 0.5,
            gap=rng.uniform(0.01, 0.15),
            spacing=rng.choice([-0.04, 0, 0.03, 0.06, 0.1, 0.14, 0.2, 0.28]),
            damage=rng.choice([0, 0, 0.02, 0.06, 0.15]),
            notes=rng.choice([0, 0.04, 0.12]),
            cartouches=rng.choice([0, 0.02, 0.07]),
            names=rng.choice([0, 0, 0.05]),
            hatch_step=rng.uniform(0.11, 0.36),
            hatch_steepness=rng.uniform(0.7, 2.2),
            broken_hatching=rng.random() < 0.25,
        )


class Copyist:
    def __init__(self, sheet: Sheet, hand: Hand, pen: Pen, habits: Habits, text: Iterator[str]) -> None:
        self.sheet, self.hand, self.pen, self.habits, self.rng = sheet, hand, pen, habits, hand.rng
        self._sizes: list[Size] = []
        self._signs = (self._leaf(code, Kind.SIGN, hand.size(code)) for code in text)

    def _leaf(self, code: str, kind: Kind, size: Size) -> Leaf:
        self._sizes.append(size)
        return Leaf(code, kind, ref=len(self._sizes) - 1)

    def _size_of(self, leaf: Leaf) -> Size:
        return self._sizes[leaf.ref or 0]

    def _name(self) -> Leaf:
        height = self.rng.uniform(0.5, 0.85)
        return self._leaf(NAME_CODE, Kind.NAME, (height * self.rng.uniform(0.85, 1.4), height))

    def _quadrats(self, layout: Layout) -> Iterator[Node]:
        plain = quadrats(self._signs, self._size_of, layout, self.rng)
        for quadrat in plain:
            yield quadrat
            if self.rng.random() < 0.004:
                mansion = self._leaf("O6", Kind.SIGN, (self.rng.uniform(0.7, 1.2), 1.1))
                yield Group(Join.LIGATURE, (mansion, group(Join.STACK, islice(self._signs, self.rng.randint(1, 3)))))
            elif self.rng.random() < self.habits.names:
                yield self._name()
            elif self.rng.random() < self.habits.cartouches:
                if self.rng.random() < self.habits.blank_rings:
                    blank = self._leaf(".", Kind.SPACE, (self.rng.uniform(0.05, 0.35),) * 2)
                    yield Enclosure((blank, self._name(), blank))
                else:
                    yield Enclosure(tuple(next(plain) for _ in range(self.rng.randint(1, 4))))

    def draw(self, block: Block, x: float, y: float, layout: Layout) -> None:
        """Draw a quadrat or a whole text with its top left corner at x, y."""
        right = self.habits.faces_right
        inside_a_ring = any(isinstance(item.node, Enclosure) for item in block.items)
        for item in block.items:
            box = (item.box.mirrored(block.width) if right else item.box).moved(x, y)
            if isinstance(item.node, Enclosure):
                self.pen.cartouche(box, layout, leftwards=right)
            elif isinstance(item.node, Leaf) and item.node.kind is Kind.NAME:
                if inside_a_ring and NAME in self.hand.exemplars:
                    self.sheet.labels.append(self.hand.draw(self.sheet, NAME, box, faces_right=False))
                else:
                    self.sheet.labels.append(self.pen.name(box, KINGS if inside_a_ring else ("N", "N", "N.")))
            elif isinstance(item.node, Leaf) and item.node.kind is Kind.LACUNA:
                self.hatch(box)
            elif isinstance(item.node, Leaf) and item.node.kind is Kind.SIGN:
                box = box.moved(*(self.rng.gauss(0, 0.022 * self.hand.unrest) for _ in "xy"))
                self.sheet.labels.append(self.hand.draw(self.sheet, item.node.code, box, faces_right=right))

    def hatch(self, box: Box) -> None:
        self.pen.hatch(box, self.habits.hatch_step, self.habits.hatch_steepness, broken=self.habits.broken_hatching)

    def band(self, layout: Layout, middle: float, start: float, end: float, room: float) -> None:
        """Fill a column or a line from start to end. `room` is the free space beside it, for notes."""
        down = layout is Layout.COLUMN
        setter = Typesetter(self._size_of, layout, self.habits.gap, self.rng.uniform(0.98, 1.15))

        def stretch(a: float, b: float, reach: float) -> Box:
            return Box(middle - reach, a, middle + reach, b) if down else Box(a, middle - reach, b, middle + reach)

        at, last, hatched_until = start, start, start
        grounded = not down and self.rng.random() < 0.3
        for node in self._quadrats(layout):
            if at >= hatched_until and self.rng.random() < self.habits.damage:
                hatched_until = min(at + self.rng.choice([0.5, 1, 1, 2, 4, 7]) * self.rng.uniform(0.8, 1.2), end)
                if hatched_until - at > 0.35:
                    self._damage(stretch(at, hatched_until, self.rng.uniform(0.38, 0.55)), layout)
                    last = hatched_until
                    at = hatched_until + 0.08 if self.rng.random() < 0.6 else at
            block = setter.quadrat(node)
            if isinstance(node, Enclosure) and room > 0.3:
                block = block.scaled(self.rng.uniform(1, 1.25))
            if not down and room > 0 and self.rng.random() < self.habits.notes / 4:
                at += self._circled_number(at, middle - self.rng.uniform(0, 0.6))
            length, breadth = (block.height, block.width) if down else (block.width, block.height)
            if at + length > end:
                break
            side = middle - breadth / 2 + self.rng.gauss(0, (0.025 + max(1 - breadth, 0) * 0.08) * self.hand.unrest)
            side += (1 - breadth) / 2 if grounded else 0
            self.draw(block, *((side, at) if down else (at, side)), layout)
            if room > 0.35 and self.rng.random() < (0.5 if at == start and self.habits.notes else self.habits.notes):
                self._note(layout, middle, at, breadth, room)
            last = max(last, at + length)
            at += length + max(self.habits.spacing + self.rng.gauss(0, 0.035 * self.hand.unrest), -0.15 * length)
            if down and next(leaves([node])).code in WRAPPING and self.rng.random() < 0.3:
                at -= self.rng.uniform(0.1, 0.4) * length  # The next sign starts within the cobra's reach.
            at += self.rng.uniform(0.2, 1) if self.rng.random() < (0.02 if down else 0.08) else 0
        if last > start:
            self.sheet.mark(Area.COLUMN_AXIS if down else Area.LINE_AXIS, stretch(start, last, AXIS_REACH))

    def _damage(self, box: Box, layout: Layout) -> None:
        if layout is Layout.LINE and box.width > 2 and self.rng.random() < 0.4:
            edges = np.linspace(box.x1, box.x2, round(box.width / 1.1) + 1).tolist()
            for left, right in pairwise(edges):
                self.hatch(Box(left, box.y1, right - 0.1, box.y2))
            self.sheet.mark(Area.HATCHING, box)
        else:
            self.hatch(box)
        if layout is Layout.LINE and self.rng.random() < 0.3:
            self.pen.bracket(box.x1 - 0.06, box.y1 - 0.08, box.y2 + 0.08, opening=True)
            self.pen.bracket(box.x2 + 0.06, box.y1 - 0.08, box.y2 + 0.08, opening=False)

    def _note(self, layout: Layout, middle: float, at: float, breadth: float, room: float) -> None:
        em = self.rng.uniform(0.4, 0.65)
        if layout is Layout.LINE:
            x, y = at - self.rng.uniform(0, 0.5), middle - self.rng.uniform(0.65, 0.85)
            self.pen.write(self.pen.number(), x, y, em)
            return
        x = middle + breadth / 2 + self.rng.uniform(0, 0.15)
        if self.rng.random() < 0.6:  # The tick that shows where the source's line begins.
            self.sheet.stroke([np.array([(x - 0.05, at - 0.03), (x + 0.15, at - 0.03)], np.float32)], self.pen.width)
            self.sheet.mark(Area.WRITING, Box(x - 0.08, at - 0.1, x + 0.2, at + 0.1))
            x += 0.12
        for y in (at + 0.17, at + 0.62)[: self.rng.choice([1, 1, 2])]:
            self.pen.write(self.pen.number(), x, y, em, limit=middle + 0.5 + room - x)

    def _circled_number(self, x: float, y: float) -> float:
        """A line number in a ring, set among the signs. Returns the room that it takes."""
        radius, angles, kept = self.rng.uniform(0.27, 0.42), np.linspace(0, 6.3, 20), len(self.sheet.labels)
        digits = str(self.rng.randint(1, self.rng.choice([9, 40])))
        box = self.pen.write(digits, x + radius * (0.8 - 0.25 * len(digits)), y, radius * 1.6, limit=radius * 1.2)
        self.sheet.labels[kept:] = [Label(NOTE, Box(*box.centre, *box.centre).grown(radius))]
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * radius + box.centre
        self.sheet.stroke([ring.astype(np.float32)], self.pen.width * 0.8)
        self.sheet.mark(Area.WRITING, self.sheet.labels[-1].box)
        return 2 * radius + 0.08

    def ruled_columns(self, panel: Box) -> None:
        pitch = self.rng.uniform(1.12, 1.5)
        edges = np.arange(panel.x1, panel.x2, pitch).tolist()
        top = panel.y1 + self.rng.choice([0, 1])
        cuts = [top, *(self.rng.uniform(top + 1, panel.y2 - 1) for _ in range(self.rng.choice([0, 0, 1, 2]))), panel.y2]
        cuts.sort()
        for y in cuts:
            self.pen.rule(edges[0], y, edges[-1], y, dashed=self.rng.random() < 0.15)
        for x in edges:
            self.pen.rule(x, top, x, panel.y2, dashed=self.rng.random() < 0.08)
        for x in edges[:-1]:
            if top > panel.y1:
                self.pen.write(str(self.rng.randint(1, 300)), x + 0.2, top - 0.6, 0.6, limit=pitch - 0.3)
            for start, end in pairwise(cuts):
                if end - start > 5 and self.rng.random() < 0.1:
                    cut = self.rng.uniform(start + 2, end - 2)
                    self.band(Layout.COLUMN, x + pitch / 2, start + 0.1, cut - 0.25, 0)
                    self.pen.divider(x, x + pitch, start := cut)
                stop = self.rng.choice([end, end, self.rng.uniform(start, end)])
                self.band(Layout.COLUMN, x + pitch / 2, start + self.rng.uniform(0.06, 0.2), stop - 0.05, 0)

    def open_columns(self, panel: Box) -> None:
        """Unruled, as in a synoptic edition: sigla above, section letters in the margin."""
        pitch = self.rng.uniform(1.15, 2.4)
        top = panel.y1
        middles = np.arange(panel.x1 + 0.8, panel.x2 - 0.6, pitch).tolist()
        if self.rng.random() < 0.6:
            self.pen.frame(panel)
            top += 1.1
            self.pen.rule(panel.x1, top, panel.x2, top)
            for x in middles:
                self.pen.write(self.pen.siglum(), x - 0.45, top - 0.5, self.rng.uniform(0.55, 0.75), limit=pitch - 0.2)
        while top < panel.y2 - 1.2:
            bottom = min(top + self.rng.uniform(3, 16), panel.y2)
            self.pen.write(self.rng.choice("abcdefghk"), panel.x1 - 0.6, top + 0.5, 0.7)
            for x in middles:
                if self.rng.random() < 0.9:
                    self.band(
                        Layout.COLUMN, x, top + 0.2, bottom - self.rng.uniform(0, (bottom - top) * 0.3), pitch - 1.05
                    )
            top = bottom + self.rng.uniform(0.1, 0.8)

    def lines(self, panel: Box) -> None:
        pitch = self.rng.uniform(1.2, 2.6)
        framed = self.rng.random() < 0.45
        if framed:
            self.pen.frame(panel)
        for y in np.arange(panel.y1 + pitch * 0.6, panel.y2 - 0.6, pitch).tolist():
            start = panel.x1 + self.rng.choice([0.2, 0.6, self.rng.uniform(0.2, 4)])
            end = self.rng.choice([panel.x2 - 0.1, self.rng.uniform(start + 1, panel.x2)])
            if framed:
                self.pen.write(self.rng.choice(KINGS), panel.x1 - 1, y, 0.85, limit=0.9)
                self.pen.write(
                    self.rng.choice([self.pen.number(), *"abcd"]), panel.x2 + 0.2, y, self.rng.uniform(0.7, 1.2)
                )
                if self.rng.random() < 0.4:
                    self.pen.rule(panel.x1, y + pitch * 0.42, panel.x2, y + pitch * 0.42)
                if end - start > 6 and self.rng.random() < 0.3:
                    cut = self.rng.uniform(start + 2, end - 2)
                    self.pen.rule(cut, y - pitch / 2, cut, y + pitch / 2)
                    self.band(Layout.LINE, y, cut + 0.4, end, pitch - 1.2)
                    end = cut - 0.2
            self.band(Layout.LINE, y, start, end, pitch - 1.2)

    def prose(self, panel: Box) -> None:
        """Headings and footnotes. The hieroglyphs that a footnote quotes count as writing."""
        em = self.rng.choice([0.45, 0.6, 0.75, 1.0, 1.3, 1.8]) * self.rng.uniform(0.85, 1.15)
        small = Copyist(self.sheet, replace(self.hand, pen=self.hand.pen * 0.8), self.pen, self.habits, iter(()))
        for y in np.arange(panel.y1 + em / 2, panel.y2 - em / 3, em * self.rng.uniform(1.05, 1.8)).tolist():
            x, end = (
                panel.x1 + self.rng.choice([0, 0, self.rng.uniform(0, 4)]),
                self.rng.uniform(panel.width / 2, panel.x2 + 4),
            )
            for words in count():
                if x > min(end, panel.x2 - 1):
                    break
                if words and em < 0.9 and self.rng.random() < 0.1:
                    block = (
                        Typesetter(self._size_of)
                        .set([next(self._signs) for _ in range(self.rng.randint(1, 3))])
                        .scaled(em)
                    )
                    kept = len(self.sheet.labels)
                    small.draw(block, x, y - em / 2, Layout.LINE)
                    del self.sheet.labels[kept:]
                    self.sheet.mark(Area.WRITING, Box(x, y - em / 2, x + block.width, y + em / 2))
                    x += block.width + em * 0.3
                else:
                    x = self.pen.write(self.pen.word(), x, y, em).x2 + em * self.rng.uniform(0.2, 0.5)

    def fill_page(self) -> None:
        width, height, rng = self.sheet.width, self.sheet.height, self.rng
        main = rng.choices([self.ruled_columns, self.open_columns, self.lines, self.prose], [3, 3.5, 4, 0.4])[0]
        left, right = rng.uniform(0.1, 1.4), width - rng.uniform(0.1, 1.4)
        top, bottom = rng.uniform(0.1, 1), height - rng.uniform(0.1, 0.6)
        if rng.random() < 0.04:
            self.pen.write_sideways(Box(right - rng.uniform(0.4, 0.9), top, right, bottom))
            right -= 2
        if rng.random() < 0.3:
            self.prose(Box(left, top, right, top := top + rng.uniform(1, 2.5)))
        if rng.random() < 0.25:
            foot = bottom - rng.uniform(1.5, 6)
            rng.choice([self.prose, self.prose, self.lines])(Box(left, foot + 0.3, right, bottom))
            self.pen.rule(left, foot, right, foot)
            bottom = foot
        main(Box(left, top + 0.2, right, bottom))
        for _ in range(rng.choice([0, 0, 0, 0, 1, 2])):
            self.pen.crack()
