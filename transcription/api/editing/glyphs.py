from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.history import Act
from corpus.sign_list import signs_of
from mdc.geometry import Box
from mdc.tree import Join, Kind, Mark
from transcription.actions import boxes, glyphs, ordering
from transcription.api import requests
from transcription.api.editing.base import Endpoints, writes
from transcription.api.history import EventSerializer, history_of
from transcription.models import Glyph


def _found(glyph: Glyph, code: str, search: bool) -> str:
    return next(iter(signs_of(glyph.project_id).search(code)), code) if search else code


class Glyphs(Endpoints):
    """`version` is the glyph's, except for `shift` and `rejoin`, where it is the transcription's."""

    queryset = Glyph.objects.all()

    @writes(requests.Relabel)
    def relabel(self, act: Act, glyph: Glyph, version: int, kind: str, code: str, search: bool) -> int:
        return glyphs.relabel_glyph(
            act, glyph, _found(glyph, code, search and kind == Kind.SIGN), Kind(kind), seen_version=version
        )

    @writes(requests.Accept)
    def accept(self, act: Act, glyph: Glyph, code: str) -> int:
        return glyphs.accept_glyph(act, glyph, seen_code=code)

    @writes(requests.Marks)
    def mark(self, act: Act, glyph: Glyph, version: int, marks: list[str]) -> int:
        return glyphs.mark_glyph(act, glyph, map(Mark, marks), seen_version=version)

    @writes(requests.Versioned)
    def remove(self, act: Act, glyph: Glyph, version: int) -> int:
        return glyphs.delete_glyph(act, glyph, seen_version=version)

    @writes(requests.Footnote)
    def footnote(self, act: Act, glyph: Glyph, version: int, box: Box | None, text: str) -> int:
        return glyphs.link_footnote(act, glyph, box, text, seen_version=version)

    @writes(requests.MoveBox)
    def box(self, act: Act, glyph: Glyph, version: int, box: Box) -> int:
        return boxes.move_box(act, glyph, box, seen_version=version)

    @writes(requests.Split)
    def split(self, act: Act, glyph: Glyph, version: int, across: bool) -> int:
        return boxes.split_box(act, glyph, across=across, seen_version=version)

    @writes(requests.Merge)
    def merge(self, act: Act, glyph: Glyph, version: int, other: int, other_version: int) -> int:
        return boxes.merge_boxes(act, glyph, other, seen_version=version, other_version=other_version)

    @writes(requests.Insert)
    def insert(self, act: Act, glyph: Glyph, code: str, search: bool) -> int:
        """Put a typed sign after this one."""
        return ordering.insert_after(act, glyph, _found(glyph, code, search))

    @writes(requests.Shift)
    def shift(self, act: Act, glyph: Glyph, version: int, by: int) -> int:
        return ordering.shift_glyph(act, glyph, by, seen_version=version)

    @writes(requests.Rejoin)
    def rejoin(self, act: Act, glyph: Glyph, version: int, join: str) -> int:
        return ordering.rejoin_glyph(act, glyph, None if join == "-" else Join(join), seen_version=version)

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, pk: int) -> Response:
        return Response(history_of(self.get_object()))
