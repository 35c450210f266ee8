"""Review by sign."""

from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from transcription import sheets
from transcription.actions.sheets import settle_sheet
from transcription.api import requests
from transcription.api.base import Endpoints, acting
from transcription.api.drafts import PlacedGlyphSerializer
from transcription.models import Glyph


class UnreviewedSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    count = serializers.IntegerField(help_text="How many glyphs that the machine read so wait to be checked.")


class SheetSerializer(UnreviewedSerializer):
    glyphs = PlacedGlyphSerializer(many=True)


class Settle(requests.Write):
    right = serializers.ListField(child=requests.id_field(), max_length=requests.MAX_AT_ONCE, default=list)
    wrong = serializers.ListField(child=requests.id_field(), max_length=requests.MAX_AT_ONCE, default=list)
    true_code = requests.text_field(40, default="", help_text="What the wrong ones are. Blank leaves them doubtful.")


class Unreviewed(Endpoints):
    queryset, pagination_class = Glyph.objects.all(), None

    @extend_schema(responses=UnreviewedSerializer(many=True))
    def list(self, request: Request, project: int) -> Response:
        """The signs that wait to be checked, the commonest first."""
        return Response([{"code": code, "count": count} for code, count in sheets.counts(self.project)])

    @extend_schema(responses=SheetSerializer)
    @action(detail=False, url_path="<str:code>")
    def sheet(self, request: Request, project: int, code: str) -> Response:
        """The least typical of the glyphs that the machine read as this sign. Settle them to get the next."""
        count, glyphs = sheets.unreviewed(self.project).filter(code=code).count(), sheets.sheet_of(self.project, code)
        return Response(SheetSerializer({"code": code, "count": count, "glyphs": glyphs}).data)

    @extend_schema(request=Settle, responses=inline_serializer("Settled", {"count": serializers.IntegerField()}))
    @action(["post"], detail=False, url_path="<str:code>/settle")
    def settle(self, request: Request, project: int, code: str) -> Response:
        """Accept or correct glyphs by their ids. Those that somebody has seen to meanwhile are passed over."""
        owner, (act, fields) = self.project, acting(Settle, request)
        return Response({"count": settle_sheet(act, owner, code, **fields)})
