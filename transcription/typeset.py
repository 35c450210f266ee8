"""Texts as SVG, in a project's signs."""

from mdc import svg
from mdc.geometry import Facing, Layout
from mdc.tree import Text, sign_codes
from transcription.models import Region
from transcription.sign_list.drawings import drawings_of


def typeset(text: Text, like: Region | None = None, quadrat_px: int = 52, *, project_id: int) -> str:
    """Set as the region is, so that the two can be compared side by side."""
    return svg.render(
        text,
        drawings_of(project_id, sign_codes(text)).get,
        layout=Layout.of(like.layout, like.box) if like else Layout.LINE,
        facing=Facing((like and like.faces) or Facing.LEFT),
        retrograde=bool(like and like.retrograde),
        quadrat_px=quadrat_px,
    )
