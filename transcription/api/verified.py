"""What clients pull: transcriptions, as they were last verified unless they ask for work in progress."""

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import pagination, serializers, viewsets

from corpus import access
from corpus.models import Section
from corpus.references import parse_reference
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from transcription.filters import TextFilter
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
    pagination_class, filterset_class, lookup_value_converter = Pages, TextFilter, "int"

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
