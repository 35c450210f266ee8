"""The sign list, for the picker."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from mdc import signs


class SignSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(source="*")
    mnemonics = serializers.SerializerMethodField()
    description = serializers.SerializerMethodField()
    unicode = serializers.SerializerMethodField()

    def get_mnemonics(self, code: str) -> list[str]:
        return signs.mnemonics(code)

    def get_description(self, code: str) -> str:
        return signs.description(code)

    def get_unicode(self, code: str) -> str | None:
        return signs.character(code)


class Signs(viewsets.ViewSet):
    @extend_schema(
        parameters=[OpenApiParameter("q", description="A code, mnemonic or description.")],
        responses=SignSerializer(many=True),
    )
    def list(self, request: Request) -> Response:
        return Response(SignSerializer(signs.search(request.query_params.get("q", "")[:100]), many=True).data)
