"""What stands for a sign: the list's picture, or else the font's sign, or else a crop that a person has reviewed."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import QuerySet, Subquery
from PIL import Image, ImageOps

from corpus.models import Sign
from corpus.sign_list import signs_of
from mdc import font
from mdc.geometry import Facing
from mdc.svg import Drawing, Picture
from mdc.tree import Kind
from scans.crops import crop_jpeg
from transcription.models import Glyph

PICTURE_SIDE = 128  # Pixels: a quadrat on a dense screen.
PICTURE_AREA = 0.8  # Square quadrats, unless that would make it too tall or too wide.


def drawings_of(project_id: int, codes: Collection[str]) -> dict[str, Drawing]:
    """A code that has nothing to show is left out."""
    signs, face, wanted = signs_of(project_id), font.load(settings.EXTRA_FONT), set(codes)
    drawings: dict[str, Drawing] = {}
    if own := wanted & signs.own.keys():
        pictures = Sign.objects.filter(project=project_id, code__in=own, picture__isnull=False)
        for code, jpeg in pictures.values_list("code", "picture"):
            drawings[code] = _picture(bytes(jpeg or b""), is_egyptian=signs.is_egyptian)
    for code in wanted - drawings.keys():
        if outline := face.outline_of(signs.character(code)):
            drawings[code] = outline
    for glyph in _first_reviewed(project_id, wanted - drawings.keys()):
        assert glyph.region is not None
        page, mirrored = glyph.region.page, signs.is_egyptian and glyph.region.faces == Facing.RIGHT
        with suppress(OSError):  # Tiles are a cache, and come back when their page is next opened.
            jpeg = _crop(page.tiles_folder, (page.width, page.height), tuple(glyph.box or ()), mirrored)
            drawings[glyph.code] = _picture(jpeg, is_egyptian=signs.is_egyptian)
    return drawings


def reviewed_signs(project_id: int) -> QuerySet[Glyph]:
    return Glyph.objects.filter(
        project=project_id, kind=Kind.SIGN, reviewed_by__isnull=False, is_deleted=False, transcription__is_deleted=False
    )


def small_jpeg(image: Image.Image) -> bytes:
    file = BytesIO()
    image.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    image.save(file, "JPEG", quality=82)
    return file.getvalue()


def _picture(jpeg: bytes, *, is_egyptian: bool) -> Picture:
    """Only a hieroglyph is held to a square, and turns to face the start of its text."""
    with Image.open(BytesIO(jpeg)) as image:
        width, height = image.size
    scale = min((PICTURE_AREA / (width * height)) ** 0.5, 1 / height, (1 if is_egyptian else 2) / width)
    return Picture(width * scale, height * scale, jpeg, turns=is_egyptian)


def _first_reviewed(project_id: int, codes: Collection[str]) -> list[Glyph]:
    """A subquery for each code stops at its first row, however common the sign is."""
    boxed = reviewed_signs(project_id).filter(box__isnull=False).order_by("id").values("id")
    firsts: list[Any] = [Subquery(boxed.filter(code=code)[:1]) for code in codes]
    return list(Glyph.objects.filter(pk__in=firsts).select_related("region__page__upload")) if codes else []


@lru_cache(maxsize=2048)
def _crop(folder: Path, page_size: tuple[int, int], box: tuple[int, int, int, int], mirrored: bool) -> bytes:
    with Image.open(BytesIO(crop_jpeg(folder, page_size, box, 2 * PICTURE_SIDE))) as crop:
        return small_jpeg(ImageOps.mirror(crop) if mirrored else crop)
