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
from transcription.api.base import Endpoints
from transcription.api.editing.base import writes
from transcription.api.history import EventSerializer, history_of
from transcription.models import Glyph


def _found(glyph: Glyph, code: str, search: bool) -> str:
    return next(iter(signs_of(glyph.project_id).search(code)), code) if search else code


class Glyphs(Endpoints):
    queryset = Glyph.objects.all()

    @writes(requests.Relabel)
    def relabel(self, act: Act, glyph: Glyph, version: int, kind: str, code: str, search: bool) -> int:
        """Correct the glyph, naming its `version`. The machine's prediction stays beside the reading."""
        return glyphs.relabel_glyph(
            act, glyph, _found(glyph, code, search and kind == Kind.SIGN), Kind(kind), seen_version=version
        )

    @writes(requests.Accept)
    def accept(self, act: Act, glyph: Glyph, code: str) -> int:
        """Confirm the machine's reading, naming the `code` that you saw."""
        return glyphs.accept_glyph(act, glyph, seen_code=code)

    @writes(requests.Marks)
    def mark(self, act: Act, glyph: Glyph, version: int, marks: list[str]) -> int:
        """Set the glyph's marks, naming its `version`."""
        return glyphs.mark_glyph(act, glyph, map(Mark, marks), seen_version=version)

    @writes(requests.Versioned)
    def remove(self, act: Act, glyph: Glyph, version: int) -> int:
        """Delete the glyph, naming its `version`."""
        return glyphs.delete_glyph(act, glyph, seen_version=version)

    @writes(requests.Footnote)
    def footnote(self, act: Act, glyph: Glyph, version: int, box: Box | None, text: str) -> int:
        """Tie a footnote mark to its footnote, naming the mark's `version`. No box and no text unties it."""
        return glyphs.link_footnote(act, glyph, box, text, seen_version=version)

    @writes(requests.MoveBox)
    def box(self, act: Act, glyph: Glyph, version: int, box: Box) -> int:
        """Move or resize the glyph's box, naming its `version`."""
        return boxes.move_box(act, glyph, box, seen_version=version)

    @writes(requests.Split)
    def split(self, act: Act, glyph: Glyph, version: int, across: bool) -> int:
        """Cut the glyph's box in two, naming its `version`."""
        return boxes.split_box(act, glyph, across=across, seen_version=version)

    @writes(requests.Merge)
    def merge(self, act: Act, glyph: Glyph, version: int, other: int, other_version: int) -> int:
        """Make one box of this glyph's and another's, naming the version of each."""
        return boxes.merge_boxes(act, glyph, other, seen_version=version, other_version=other_version)

    @writes(requests.Insert)
    def insert(self, act: Act, glyph: Glyph, code: str, search: bool) -> int:
        """Put a typed sign after this one."""
        return ordering.insert_after(act, glyph, _found(glyph, code, search))

    @writes(requests.Shift)
    def shift(self, act: Act, glyph: Glyph, version: int, by: int) -> int:
        """Move the glyph one place earlier or later, naming the transcription's `version`."""
        return ordering.shift_glyph(act, glyph, by, seen_version=version)

    @writes(requests.Rejoin)
    def rejoin(self, act: Act, glyph: Glyph, version: int, join: str) -> int:
        """Regroup the glyph with the next, naming the transcription's `version`."""
        return ordering.rejoin_glyph(act, glyph, None if join == "-" else Join(join), seen_version=version)

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def history(self, request: Request, pk: int) -> Response:
        """What has been done to the glyph, newest first."""
        return Response(history_of(self.get_object()))
