"""What clients pull: transcriptions, as they were last verified unless they ask for work in progress."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from transcription.api import requests
from transcription.api.base import Endpoints, checked
from transcription.filters import TextFilter
from transcription.models import Attestation, Status, Transcription
from transcription.rows import Rows


class RowSerializer(serializers.Serializer[Any]):
    """The columns of the MORTEXVAR CSV. Verified text lacks nothing, except that a section may have no spell."""

    spell = serializers.CharField(allow_null=True)
    code_text = serializers.CharField(allow_null=True, help_text="The section, as MORTEXVAR keys it: `VII 062 a`.")
    witness = serializers.CharField(allow_null=True)
    copy = serializers.CharField(allow_null=True, help_text="Blank, unless the witness has the spell more than once.")
    position = serializers.CharField(allow_null=True)
    support = serializers.CharField(allow_null=True)
    token = serializers.CharField(allow_null=True, help_text="The section, as scholars cite it: `CT VII 62 a`.")
    attestation = serializers.ChoiceField(Attestation.choices)
    mdc = serializers.CharField()
    signs = serializers.CharField(help_text="The codes in reading order, joined by hyphens.")
    unicode = serializers.CharField()
    transliteration = serializers.CharField()
    translation = serializers.CharField()
    revision = serializers.IntegerField(allow_null=True)
    verified_by = serializers.CharField(allow_null=True)
    verified_at = serializers.DateTimeField(allow_null=True)
    id = serializers.IntegerField(help_text="It stays the same when the keys change.")


class TranscriptionSerializer(RowSerializer):
    project = serializers.IntegerField()
    status = serializers.ChoiceField(Status.choices, required=False, help_text="With `text=working`.")
    version = serializers.IntegerField(required=False, help_text="With `text=working`.")


class WhichText(requests.Body):
    text = serializers.ChoiceField(
        ["verified", "working"], default="verified", help_text="`working` gives every text as it now stands."
    )


@extend_schema(parameters=[WhichText])
class Transcriptions(Endpoints):
    """Verified text. A transcription that is being edited again is given as it was last verified."""

    queryset = Transcription.objects.all()
    serializer_class, filterset_class, other_parameters = TranscriptionSerializer, TextFilter, ("text",)

    def list(self, request: Request) -> Response:
        rows = _rows(request)
        page = self.paginate_queryset(rows.select(self.filter_queryset(self.get_queryset())))
        return self.get_paginated_response([rows.finish(row) for row in page or ()])

    def retrieve(self, request: Request, pk: int) -> Response:
        found = list(_rows(request).of(self.get_queryset().filter(pk=pk)))
        if not found:
            raise Http404
        return Response(found[0])


def _rows(request: Request) -> Rows:
    return Rows(working=checked(WhichText, request)["text"] == "working", project="project_id")
