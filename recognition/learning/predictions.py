"""The machine's word on a glyph, as stored. If exemplars have changed it, the model's own is kept as `unaided`."""

from typing import TYPE_CHECKING

from corpus.history import Fields
from mdc.tree import NAME_CODE, UNREAD_NOTE, Kind
from recognition.learning.glyphs import NAME

if TYPE_CHECKING:
    from recognition.engine.results import Glyph

READING = ("kind", "code", "confidence", "candidates")
NOTICEABLE = 0.04  # A change of confidence that is worth storing.
BLANK: Fields = {"kind": Kind.NOTE.value, "code": UNREAD_NOTE, "confidence": 0.0, "candidates": []}


def stored(glyph: "Glyph", version: str) -> Fields:
    reading = {
        "kind": glyph.kind.value,
        "code": glyph.code,
        "confidence": round(glyph.confidence, 4),
        "candidates": [{"code": code, "confidence": round(confidence, 4)} for code, confidence in glyph.candidates],
    }
    is_blank = glyph.code == UNREAD_NOTE and glyph.embedding is not None  # Its model knows no signs.
    return (BLANK if is_blank else reading) | {"typicality": round(glyph.typicality, 4), "model": version}


def unaided(prediction: Fields) -> Fields:
    if "unaided" not in prediction:
        return prediction
    own = dict(prediction)
    own.update(own.pop("unaided"))
    return own


def odds_of(prediction: Fields) -> dict[str, float]:
    odds = {candidate["code"]: candidate["confidence"] for candidate in prediction["candidates"]}
    return odds | {NAME: prediction["confidence"]} if prediction["kind"] == Kind.NAME else odds


def aided(own: Fields, odds: dict[str, float], sure_from: float) -> Fields:
    """The model's own prediction, read again with these odds. It is left as it is if they make no difference."""
    if not odds:
        return own
    code, confidence = next(iter(odds.items()))
    reading = {
        "kind": Kind.NAME.value if code == NAME else Kind.SIGN.value,
        "code": NAME_CODE if code == NAME else code,
        "confidence": round(confidence, 4),
        "candidates": [{"code": other, "confidence": round(p, 4)} for other, p in odds.items() if other != NAME],
    }
    return (
        own | reading | {"unaided": {name: own[name] for name in READING}} if differ(own, reading, sure_from) else own
    )


def differ(old: Fields, new: Fields, sure_from: float) -> bool:
    """In a way that a reviewer would notice: another reading, another candidate worth a look, or more or less doubt."""
    offered = {candidate["code"] for candidate in old["candidates"]}
    return (
        (old["kind"], old["code"]) != (new["kind"], new["code"])
        or abs(old["confidence"] - new["confidence"]) > NOTICEABLE
        or (old["confidence"] >= sure_from) != (new["confidence"] >= sure_from)
        or any(c["code"] not in offered and c["confidence"] > NOTICEABLE / 4 for c in new["candidates"])
    )
