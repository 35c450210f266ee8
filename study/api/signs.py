"""The palaeography."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from study import palaeography
from study.api.search import CountByWitnessSerializer, by_witness
from transcription.api import requests
from transcription.api.base import Endpoints, checked
from transcription.filters import TextFilter
from transcription.models import Glyph, Transcription


class WhichSign(requests.Body):
    code = serializers.CharField(max_length=40, help_text="A code, a mnemonic or a character.")


class CountBySignSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    count = serializers.IntegerField()


class SignFormSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="The glyph's.")
    transcription = serializers.IntegerField(source="transcription_id")
    code_text = serializers.CharField(source="transcription.section.reference", allow_null=True)
    witness = serializers.CharField(source="transcription.copy.witness.siglum", allow_null=True)
    page = serializers.IntegerField(source="region.page_id")
    box = serializers.ListField(child=serializers.IntegerField())
    faces = serializers.CharField(source="region.faces", allow_blank=True)
    marks = serializers.ListField(child=serializers.CharField())
    is_checked = serializers.BooleanField(help_text="Whether a person has checked the sign or submitted its text.")


class Palaeography(Endpoints):
    queryset = Transcription.objects.all()
    filterset_class, other_parameters = TextFilter, ("code",)

    def _forms(self) -> QuerySet[Glyph]:
        self.filter_queryset(self.get_queryset())  # It refuses what is misspelt or malformed.
        code = palaeography.code_of(self.project, checked(WhichSign, self.request)["code"])
        return palaeography.forms_of(self.project, code, TextFilter(self.request.query_params, self.get_queryset()))

    @extend_schema(responses=CountBySignSerializer(many=True), filters=False)
    @action(detail=False, pagination_class=None)
    def signs(self, request: Request, project: int) -> Response:
        """Each sign that has crops, with their number."""
        return Response([{"code": code, "count": count} for code, count in palaeography.counts_by_sign(self.project)])

    @extend_schema(parameters=[WhichSign], responses=CountByWitnessSerializer(many=True), filters=True)
    @action(detail=False, pagination_class=None)
    def witnesses(self, request: Request, project: int) -> Response:
        """How many crops of a sign each witness has."""
        return Response(by_witness(palaeography.counts_by_witness(self.project, self._forms())))

    @extend_schema(parameters=[WhichSign], responses=SignFormSerializer(many=True), filters=True)
    @action(detail=False)
    def forms(self, request: Request, project: int) -> Response:
        """Where a sign stands on the pages."""
        forms = palaeography.described(glyph.pk for glyph in self.paginate_queryset(self._forms().only("id")) or ())
        return self.get_paginated_response(SignFormSerializer(forms, many=True).data)
