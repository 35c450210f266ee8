"""Texts and signs as SVG, in this installation's font."""

from django.conf import settings

from mdc import font, svg
from mdc.geometry import Facing, Layout
from mdc.tree import Text
from transcription.models import Region


def typeset(text: Text, like: Region | None = None, quadrat_px: int = 52) -> str:
    """Set as the region is, so that the two can be compared side by side."""
    return svg.render(
        text,
        font.load(settings.EXTRA_FONT),
        layout=Layout((like and like.layout) or Layout.LINE),
        facing=Facing((like and like.faces) or Facing.LEFT),
        retrograde=bool(like and like.retrograde),
        quadrat_px=quadrat_px,
    )
