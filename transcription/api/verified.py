"""What clients pull: transcriptions, as they were last verified unless they ask for work in progress."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import pagination, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request

from corpus import access
from corpus.models import Project, Section
from corpus.references import natural_key, parse_reference, spell_code, tidy
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from transcription.exports import mortexvar_csv
from transcription.models import Attestation, Status, Transcription


class Pages(pagination.CursorPagination):
    ordering, page_size, page_size_query_param, max_page_size = "id", 200, "page_size", 1000


class CitedSerializer(serializers.Serializer[Transcription]):
    id = serializers.IntegerField()
    project = serializers.IntegerField(source="project_id")
    spell = serializers.CharField(source="section.spell.code", allow_null=True)
    code_text = serializers.CharField(source="section.reference", allow_null=True)
    witness = serializers.CharField(source="copy.witness.siglum", allow_null=True)
    copy = serializers.CharField(source="copy.label", allow_null=True)
    position = serializers.CharField(source="copy.position", allow_null=True)
    support = serializers.CharField(source="copy.witness.support", allow_null=True)
    token = serializers.SerializerMethodField()

    def get_token(self, transcription: Transcription) -> str | None:
        section: Section | None = transcription.section
        return parse_reference(section.reference).token if section else None


class VerifiedSerializer(CitedSerializer):
    attestation = serializers.ChoiceField(Attestation.choices, source="published.attestation")
    mdc = serializers.CharField(source="published.mdc")
    signs = serializers.CharField(source="published.signs")
    unicode = serializers.CharField(source="published.unicode")
    transliteration = serializers.CharField(source="published.transliteration")
    translation = serializers.CharField(source="published.translation")
    revision = serializers.IntegerField(source="published.number")
    verified_by = serializers.CharField(source="published.verified_by.username")
    verified_at = serializers.DateTimeField(source="published.verified_at")


class WorkingSerializer(CitedSerializer):
    attestation = serializers.ChoiceField(Attestation.choices)
    mdc = serializers.CharField()
    signs = serializers.CharField()
    unicode = serializers.SerializerMethodField()
    transliteration = serializers.CharField()
    translation = serializers.CharField()
    status = serializers.ChoiceField(Status.choices)
    version = serializers.IntegerField()

    def get_unicode(self, transcription: Transcription) -> str:
        return to_unicode(parse(transcription.mdc))


class Filters(django_filters.FilterSet):  # type: ignore[misc]
    """Spells, sections and sigla are matched in any spelling that Medu understands."""

    project = django_filters.NumberFilter("project_id")
    spell = django_filters.CharFilter("section__spell__sort_key", method="cited")
    code_text = django_filters.CharFilter("section__reference", method="cited")
    witness = django_filters.CharFilter("copy__witness__sort_key", method="cited")

    def cited(self, rows: QuerySet[Transcription], field: str, typed: str) -> QuerySet[Transcription]:
        if field == "section__reference":
            return rows.filter(section__reference=parse_reference(typed).code_text)
        return rows.filter(**{field: natural_key(spell_code(typed) if "spell" in field else tidy(typed))})


WORKING = OpenApiParameter(
    "text",
    enum=["verified", "working"],
    default="verified",
    description="`working` gives every transcription as it now stands, with its `status` and `version`.",
)


@extend_schema(parameters=[WORKING])
class Transcriptions(viewsets.ReadOnlyModelViewSet[Transcription]):
    """Verified text. A transcription that is being edited again is given as it was last verified."""

    queryset = Transcription.objects.filter(is_deleted=False).select_related("section__spell", "copy__witness")
    pagination_class, filterset_class, lookup_value_converter = Pages, Filters, "int"

    @property
    def _is_working(self) -> bool:
        text = self.request.query_params.get(WORKING.name, WORKING.default)
        if text not in ("verified", "working"):
            raise serializers.ValidationError({WORKING.name: "Give verified or working."})
        return text == "working"

    def get_queryset(self) -> QuerySet[Transcription]:
        rows = access.visible(self.request, super().get_queryset()).defer("structure")
        return (
            rows if self._is_working else rows.filter(published__isnull=False).select_related("published__verified_by")
        )

    def get_serializer_class(self) -> type[CitedSerializer]:
        return WorkingSerializer if self._is_working else VerifiedSerializer


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model, fields = Project, ("id", "name")


class Projects(viewsets.ReadOnlyModelViewSet[Project]):
    """Your projects; with a token, the one that it was made for."""

    queryset = Project.objects.none()
    serializer_class, pagination_class, lookup_value_converter = ProjectSerializer, Pages, "int"

    def get_queryset(self) -> QuerySet[Project]:
        return access.projects_of(self.request)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # A client may ask for text/csv.

    @extend_schema(responses={(200, "text/csv"): str})
    @action(detail=True)
    def mortexvar(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The MORTEXVAR CSV."""
        project = self.get_object()
        disposition = content_disposition_header(True, f"{slugify(project.name) or 'medu'}-mortexvar.csv")
        return StreamingHttpResponse(
            mortexvar_csv(project), content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
        )
