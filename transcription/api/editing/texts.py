from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Event
from mdc.geometry import Box
from transcription.actions import boxes, citing, comments, regions, text, undoing
from transcription.api import requests
from transcription.api.access import ONLY_READS
from transcription.api.base import Endpoints, checked
from transcription.api.drafts import DraftSerializer, draft_of
from transcription.api.editing.base import writes
from transcription.api.history import EventSerializer, history_of
from transcription.models import Attestation, Comment, Region, Transcription
from transcription.typeset import typeset


class Drafts(Endpoints):
    queryset = Transcription.objects.all()

    @extend_schema(responses=DraftSerializer)
    def retrieve(self, request: Request, pk: int) -> Response:
        """The transcription as it now stands, with its glyphs in reading order, its comments and its picture."""
        return Response(draft_of(self.get_object().pk))

    @writes(requests.Retype)
    def retype(self, act: Act, draft: Transcription, version: int, mdc: str) -> int:
        """Replace the text with MdC or Unicode. Glyphs that stay keep their boxes and history."""
        return text.retype(act, draft.pk, mdc, seen_version=version)

    @writes(requests.Attest)
    def attest(self, act: Act, draft: Transcription, version: int, attestation: str) -> int:
        """Say whether the section is present, omitted, lost or given elsewhere."""
        return text.attest(act, draft.pk, Attestation(attestation), seen_version=version)

    @writes(requests.Gloss)
    def gloss(self, act: Act, draft: Transcription, version: int, transliteration: str, translation: str) -> int:
        """Set the transliteration and translation. A verified text stays verified."""
        return text.gloss(act, draft.pk, transliteration, translation, seen_version=version)

    @writes(requests.Restore)
    def restore(self, act: Act, draft: Transcription, version: int, event: int) -> int:
        """Put the signs back as they were after an event."""
        return undoing.restore(act, get_object_or_404(Event, pk=event, transcription_id=draft.pk), seen_version=version)

    @writes(requests.NewComment)
    def comment(self, act: Act, draft: Transcription, text: str, glyph: int | None) -> int:
        """Start a thread on the text, or on one of its glyphs."""
        return comments.comment(act, draft.pk, text, glyph)

    @writes(requests.MoveColumn)
    def move_column(
        self, act: Act, draft: Transcription, witness: str, copy: str, first_page: int | None, last_page: int | None
    ) -> int:
        """Give all that this text's witness has of its spell to another, or only what stands on some printed pages."""
        if draft.copy is None:
            raise Refusal("This text has no witness yet.")
        pages = (
            None if first_page is last_page is None else range(first_page or 0, (last_page or requests.MAX_PAGE) + 1)
        )
        citing.move_column(act, draft.copy, witness, copy, pages)
        return draft.pk

    @extend_schema(request=requests.Preview, responses=inline_serializer("Typeset", {"svg": serializers.CharField()}))
    @action(["post"], detail=True, permission_classes=ONLY_READS)
    def preview(self, request: Request, pk: int) -> Response:
        """Typeset a text as this transcription would be, and save nothing."""
        draft = self.get_object()
        typed = text.parse_typed(checked(requests.Preview, request)["mdc"], draft.project_id)
        region = draft.regions.filter(is_deleted=False).first()
        return Response({"svg": typeset(typed, region, project_id=draft.project_id)})

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def history(self, request: Request, pk: int) -> Response:
        """What has been done to the text, newest first."""
        return Response(history_of(self.get_object()))


class Regions(Endpoints):
    queryset = Region.objects.all()

    @writes(requests.ChangeRegion)
    def change(self, act: Act, region: Region, version: int, **fields: Any) -> int:
        """Change the region's box, layout, facing or direction, and have it read again."""
        return regions.change_region(act, region, seen_version=version, **fields)

    @writes(requests.Draw)
    def add_box(self, act: Act, region: Region, box: Box) -> int:
        """Add a glyph that the machine missed."""
        return boxes.add_box(act, region, box)

    @writes(requests.Versioned)
    def discard(self, act: Act, region: Region, version: int) -> int:
        """Discard the region and its text."""
        return regions.discard_region(act, region, seen_version=version)

    @writes(requests.Write)
    def restore(self, act: Act, region: Region) -> int:
        """Bring a discarded region back."""
        return regions.restore_region(act, region)

    @writes(requests.Versioned)
    def detach(self, act: Act, region: Region, version: int) -> int:
        """Make the region a transcription of its own."""
        return citing.detach_region(act, region, seen_version=version)


class Comments(Endpoints):
    queryset = Comment.objects.all()

    @writes(requests.Reply)
    def reply(self, act: Act, comment: Comment, text: str) -> int:
        """Answer in the comment's thread, which opens it again."""
        return comments.reply(act, comment, text)

    @writes(requests.Write)
    def resolve(self, act: Act, comment: Comment) -> int:
        """Close the comment's thread."""
        return comments.resolve(act, comment)
