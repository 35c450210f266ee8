"""Unicode's format controls for hieroglyphs, by what they mean in the tree."""

from mdc.insertions import Zone

VERTICAL, HORIZONTAL, OVERLAY = "\U00013430", "\U00013431", "\U00013436"
BEGIN_SEGMENT, END_SEGMENT = "\U00013437", "\U00013438"
MIRROR = "\U00013440"

INSERT = {
    Zone.TOP_START: "\U00013432",
    Zone.BOTTOM_START: "\U00013433",
    Zone.UNDER_ARM: "\U00013433",
    Zone.TOP_END: "\U00013434",
    Zone.BOTTOM_END: "\U00013435",
    Zone.MIDDLE: "\U00013439",
    Zone.WITHIN: "\U00013439",
}
BLANKS = {
    "..": "\U00013441",
    ".": "\U00013442",
    "//": "\U00013443",
    "/": "\U00013444",
    "v/": "\U00013445",
    "h/": "\U00013446",
}
ROTATIONS = {90: "\ufe00", 180: "\ufe01", 270: "\ufe02", 45: "\ufe03", 135: "\ufe04", 225: "\ufe05", 315: "\ufe06"}
# By the letter after MdC's `<`: cartouche, serekh, mansion and fortress wall.
ENCLOSURES = {
    "": ("\U00013379\U0001343c", "\U0001343d\U0001337a"),
    "S": ("\U00013258\U0001343c", "\U0001343d\U00013282"),
    "H": ("\U00013258\U0001343c", "\U0001343d\U0001325c"),
    "F": ("\U00013288\U0001343e", "\U0001343f\U00013289"),
}

_NO_DAMAGE = 0x13446
_QUARTER_BITS = {"1": 1, "2": 4, "3": 2, "4": 8}


def damage(quarters: str) -> str:
    return chr(_NO_DAMAGE + sum(_QUARTER_BITS[q] for q in set(quarters))) if quarters else ""


def damaged_quarters(control: str) -> str:
    return "".join(q for q, bit in _QUARTER_BITS.items() if (ord(control) - _NO_DAMAGE) & bit)
