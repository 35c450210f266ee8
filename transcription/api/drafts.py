"""Transcriptions as the workbench shows them: with regions, glyphs, predictions and the typeset text."""

from typing import Any

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from mdc.tree import Text, leaves
from transcription import structure
from transcription.models import Glyph, Region, Transcription
from transcription.typeset import typeset


class RegionSerializer(serializers.ModelSerializer[Region]):
    box = serializers.ListField(child=serializers.IntegerField())
    page_label = serializers.CharField(source="page")

    class Meta:
        model, fields = Region, ("id", "page", "page_label", "box", "layout", "faces", "retrograde")


class GlyphSerializer(serializers.ModelSerializer[Glyph]):
    reviewed_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Glyph
        fields = ("id", "region", "box", "kind", "code", "marks", "reviewed_by", "version", "prediction")


class SummarySerializer(serializers.ModelSerializer[Transcription]):
    spell = serializers.SerializerMethodField()
    section = serializers.CharField(source="section.reference", default="")
    witness = serializers.CharField(source="copy.witness.siglum", default="")
    copy = serializers.CharField(source="copy.label", default="")
    position = serializers.CharField(source="copy.position", default="")
    regions = RegionSerializer(many=True)

    class Meta:
        model = Transcription
        fields: tuple[str, ...] = (
            "id", "version", "status", "submitted_by", "spell", "section", "witness", "copy", "position", "regions",
            "is_deleted",
        )  # fmt: skip

    def get_spell(self, transcription: Transcription) -> str:
        cited = transcription.section or transcription.copy
        return cited.spell.code if cited and cited.spell else ""


class DraftSerializer(SummarySerializer):
    revision = serializers.IntegerField(source="published.number", allow_null=True)
    glyphs = serializers.SerializerMethodField()
    svg = serializers.SerializerMethodField()

    class Meta(SummarySerializer.Meta):
        fields = (
            *SummarySerializer.Meta.fields,
            "attestation", "mdc", "transliteration", "translation", "revision", "glyphs", "svg",
        )  # fmt: skip

    @extend_schema_field(GlyphSerializer(many=True))
    def get_glyphs(self, transcription: Transcription) -> Any:
        """In reading order."""
        glyphs = {glyph.pk: glyph for glyph in transcription.glyphs.all()}
        ordered = [glyphs[leaf.ref] for leaf in leaves(_text(transcription)) if leaf.ref]
        return GlyphSerializer(ordered, many=True).data

    def get_svg(self, transcription: Transcription) -> str:
        return typeset(_text(transcription), next(iter(transcription.regions.all()), None))


def _text(transcription: Transcription) -> Text:
    return structure.load(transcription.structure, {glyph.pk: glyph for glyph in transcription.glyphs.all()})


def summaries() -> QuerySet[Transcription]:
    regions = Prefetch("regions", Region.objects.filter(is_deleted=False).select_related("page__upload"))
    return Transcription.objects.select_related("section__spell", "copy__spell", "copy__witness").prefetch_related(
        regions
    )


def draft_of(transcription_id: int) -> dict[str, Any]:
    """Under the row's lock, so that the tree, the glyphs and the version are all of one moment."""
    glyphs = Prefetch("glyphs", Glyph.objects.filter(is_deleted=False).select_related("reviewed_by"))
    with transaction.atomic():
        rows = summaries().select_related("published").select_for_update(no_key=True, of=["self"])
        transcription = rows.prefetch_related(glyphs).get(pk=transcription_id)
    return dict(DraftSerializer(transcription).data)
