"""What stands for a sign: the list's picture, or else the font's sign, or else a crop that a person has reviewed."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from django.conf import settings
from django.db.models import Subquery
from PIL import Image, ImageOps

from corpus.models import Sign
from corpus.sign_list import signs_of
from mdc import font
from mdc.geometry import Facing
from mdc.svg import Drawing, Picture
from mdc.tree import Kind
from scans.crops import crop_jpeg
from transcription.models import Glyph

CROP_SIDE = 112  # Pixels: a quadrat on a dense screen.


def drawings_of(project_id: int, codes: Collection[str]) -> dict[str, Drawing]:
    """A code that has nothing to show is left out."""
    signs, face = signs_of(project_id), font.load(settings.EXTRA_FONT)
    drawings: dict[str, Drawing] = {}
    if own := signs.own.keys() & codes:
        pictures = Sign.objects.filter(project=project_id, code__in=own, picture__isnull=False)
        for code, png in pictures.values_list("code", "picture"):
            drawings[code] = _picture(bytes(png or b""), turns=signs.is_egyptian)
    for code in set(codes) - set(drawings):
        if outline := face.outline_of(signs.character(code)):
            drawings[code] = outline
    for glyph in _first_reviewed(project_id, set(codes) - set(drawings)):
        assert glyph.region is not None
        page, mirrored = glyph.region.page, signs.is_egyptian and glyph.region.faces == Facing.RIGHT
        with suppress(OSError):  # Tiles are a cache, and come back when their page is next opened.
            jpeg = _crop(page.tiles_folder, (page.width, page.height), tuple(glyph.box or ()), mirrored)
            drawings[glyph.code] = _picture(jpeg, turns=signs.is_egyptian)
    return drawings


def _picture(content: bytes, *, turns: bool) -> Picture:
    with Image.open(BytesIO(content)) as image:
        longest = max(image.size)
        return Picture(image.width / longest, image.height / longest, Image.MIME[image.format or ""], content, turns)


def _first_reviewed(project_id: int, codes: Collection[str]) -> list[Glyph]:
    """A subquery for each code stops at its first row, however common the sign is."""
    reviewed = Glyph.objects.filter(
        project=project_id, kind=Kind.SIGN, reviewed_by__isnull=False, is_deleted=False, box__isnull=False,
        transcription__is_deleted=False,
    ).order_by("id")  # fmt: skip
    firsts = [Subquery(reviewed.filter(code=code).values("id")[:1]) for code in codes]
    return list(Glyph.objects.filter(pk__in=firsts).select_related("region__page__upload"))


@lru_cache(maxsize=2048)
def _crop(folder: Path, page_size: tuple[int, int], box: tuple[int, int, int, int], mirrored: bool) -> bytes:
    with Image.open(BytesIO(crop_jpeg(folder, page_size, box))) as crop:
        crop.thumbnail((CROP_SIDE, CROP_SIDE))
        file = BytesIO()
        (ImageOps.mirror(crop) if mirrored else crop).save(file, "JPEG", quality=80)
    return file.getvalue()
