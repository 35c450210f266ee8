"""The piece of the page that shows a glyph. These take one that has a box, selected with its `region__page`."""

from django.urls import reverse

from mdc.geometry import Box
from transcription.models import Glyph

MARGIN = 0.12  # Of the box's longer side.


def crop_box(glyph: Glyph) -> list[int]:
    assert glyph.region is not None
    box, page = Box(*glyph.box or ()), glyph.region.page
    return list(box.grown(max(box.width, box.height) * MARGIN).clipped(Box(0, 0, page.width, page.height)).rounded())


def crop_url(glyph: Glyph) -> str:
    assert glyph.region is not None
    return reverse("crop", args=[glyph.region.page_id, *crop_box(glyph)])


def place_url(glyph: Glyph) -> str:
    """Its page in the workbench, with the glyph selected."""
    assert glyph.region is not None
    return f"{reverse('page', args=[glyph.region.page_id])}#{glyph.transcription_id}-{glyph.pk}"
