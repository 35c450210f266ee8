"""The change feed."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.access import MAX_ID
from corpus.errors import Stale
from transcription import feed
from transcription.api import requests
from transcription.api.base import Endpoints, checked
from transcription.api.lists import Cursors
from transcription.api.verified import RowSerializer
from transcription.models import Change


class KeysSerializer(serializers.Serializer[Any]):
    spell = serializers.CharField(allow_null=True)
    code_text = serializers.CharField()
    witness = serializers.CharField()
    copy = serializers.CharField()


@extend_schema_field(RowSerializer(allow_null=True))
class StoredRow(serializers.JSONField):
    """It is stored as it is served."""


class ChangeSerializer(serializers.ModelSerializer[Change]):
    id = serializers.IntegerField(source="transcription_id", help_text="The row's `id`.")
    row = StoredRow(allow_null=True, help_text="The whole row as the change left it, or null if it is withdrawn.")
    old_keys = KeysSerializer(allow_null=True, help_text="The row's keys until now, or null if you do not have it.")

    class Meta:
        model, fields = Change, ("number", "kind", "at", "id", "row", "old_keys")


@extend_schema_serializer(many=False)
class FeedSerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(help_text="What to send as `after` next time.")
    last = serializers.IntegerField(help_text="The number of the newest change. At it, you are up to date.")
    results = ChangeSerializer(many=True)


class Position(requests.Body):
    after = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="The number of the last change that you have."
    )
    page_size = serializers.IntegerField(min_value=1, max_value=Cursors.max_page_size, default=Cursors.page_size)


class Changes(Endpoints):
    queryset = Change.objects.all()
    pagination_class, other_parameters = None, ("after",)

    @extend_schema(parameters=[Position], responses=FeedSerializer)
    def list(self, request: Request, project: int) -> Response:
        """Every change to a verified row, once each, in the order of their commits. From 0 they build the export."""
        changes, asked = self.filter_queryset(self.get_queryset()), checked(Position, request)
        after, last = asked["after"], feed.last_number(project)
        if after > last:
            raise Stale(f"The feed ends at {last}. If the server was restored from a backup, start again from 0.")
        until = min(after + asked["page_size"], last)
        results = changes.filter(number__gt=after, number__lte=until).order_by("number")
        return Response(FeedSerializer({"after": until, "last": last, "results": results}).data)
