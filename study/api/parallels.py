"""What the parallel witnesses have, for the workbench."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from mdc.tree import Kind
from study.parallels import parallels_of
from transcription.api.base import Endpoints
from transcription.models import Transcription


class SupportSerializer(serializers.Serializer[Any]):
    witness = serializers.CharField(source="copy", help_text="The siglum, and the copy's label if it has one.")
    glyph = serializers.IntegerField(allow_null=True, help_text="Given if it has a crop.")
    is_checked = serializers.BooleanField(help_text="Whether a person has checked the sign or submitted its text.")


class ParallelReadingSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(
        [Kind.SIGN.value, Kind.NAME.value], allow_null=True, help_text="Null where the witnesses have nothing."
    )
    code = serializers.CharField(allow_blank=True)
    witnesses = SupportSerializer(many=True)


class ParallelSerializer(serializers.Serializer[Any]):
    glyph = serializers.IntegerField()
    readings = ParallelReadingSerializer(many=True, help_text="The best supported first. Lost witnesses are left out.")
    is_disputed = serializers.BooleanField(help_text="No other witness has this sign here, and some have another.")
    following = ParallelReadingSerializer(many=True, help_text="The first sign that others add after this glyph.")


class ParallelsSerializer(serializers.Serializer[Any]):
    section = serializers.IntegerField(allow_null=True)
    glyphs = ParallelSerializer(many=True)


class Drafts(Endpoints):
    queryset = Transcription.objects.select_related("section__project", "section__spell")

    @extend_schema(responses=ParallelsSerializer)
    @action(detail=True)
    def parallels(self, request: Request, pk: int) -> Response:
        """For each sign, what the section's other witnesses now have in its place."""
        text = self.get_object()
        return Response(ParallelsSerializer({"section": text.section_id, "glyphs": parallels_of(text)}).data)
