"""Signs' outlines and natural sizes, from TrueType fonts."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from threading import Lock

from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

from mdc import signs

FULL_HEIGHT_SIGN = "M17"


@dataclass(frozen=True, slots=True)
class Outline:
    """`path` is SVG path data that fills a box of width by height quadrats, in thousandths."""

    width: float
    height: float
    path: str


def bundled_path() -> Path:
    """NewGardiner, which has the basic block."""
    return Path(str(files("gardiner2unicode.data") / "NewGardinerSMP.ttf"))


class Font:
    """The first of several font files that has a sign draws it."""

    def __init__(self, *paths: Path) -> None:
        self._fonts = [TTFont(path) for path in paths]
        self._lock = Lock()  # fontTools decodes tables on first use, which threads must not share.
        self._outlines: dict[str, Outline | None] = {}

    def outline(self, code: str) -> Outline | None:
        """Of one of Gardiner's signs."""
        return self.outline_of(signs.character(code))

    __call__ = outline  # So that a font can be what `svg.render` draws with.

    def outline_of(self, char: str | None) -> Outline | None:
        if char is None or len(char) != 1:
            return None
        if char not in self._outlines:
            with self._lock:
                self._outlines[char] = next(filter(None, (_outline(font, char) for font in self._fonts)), None)
        return self._outlines[char]


@cache
def load(extra: Path | None = None) -> Font:
    """The bundled font, and for signs beyond it the extra one."""
    return Font(bundled_path(), *filter(None, [extra]))


def _bounds(font: TTFont, char: str) -> tuple[float, float, float, float] | None:
    if name := font.getBestCmap().get(ord(char)):
        pen = BoundsPen(font.getGlyphSet())
        font.getGlyphSet()[name].draw(pen)
        return pen.bounds  # type: ignore[no-any-return]
    return None


def _outline(font: TTFont, char: str) -> Outline | None:
    bounds = _bounds(font, char)
    if bounds is None:
        return None
    left, bottom, right, top = bounds
    tall = _bounds(font, signs.basic()[FULL_HEIGHT_SIGN])
    quadrat = tall[3] - tall[1] if tall else font["head"].unitsPerEm
    scale = 1000 / quadrat
    glyphs = font.getGlyphSet()
    pen = SVGPathPen(glyphs, ntos=lambda number: str(round(number)))
    glyphs[font.getBestCmap()[ord(char)]].draw(TransformPen(pen, (scale, 0, 0, -scale, -left * scale, top * scale)))
    return Outline((right - left) / quadrat, (top - bottom) / quadrat, pen.getCommands())
