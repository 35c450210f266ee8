"""Transcriptions as the workbench shows them: with regions, glyphs, predictions and the typeset text."""

from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Prefetch, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from corpus.models import Event
from mdc.tree import Text, leaves
from transcription import structure
from transcription.models import Comment, Glyph, Region, Transcription
from transcription.overview import count_of
from transcription.typeset import typeset


class RegionSerializer(serializers.ModelSerializer[Region]):
    box = serializers.ListField(child=serializers.IntegerField())
    page_label = serializers.CharField(source="page")

    class Meta:
        model = Region
        fields: tuple[str, ...] = ("id", "page", "page_label", "box", "layout", "faces", "retrograde")


@extend_schema_field(list[list[list[int]]])  # type: ignore[arg-type]
class Polygons(serializers.JSONField):
    pass


class GlyphSerializer(serializers.ModelSerializer[Glyph]):
    box = serializers.ListField(child=serializers.IntegerField(), allow_null=True, help_text="x1, y1, x2, y2.")
    outline = Polygons(allow_null=True, help_text="The sign's shape: polygons of [x, y] on the page.")
    marks = serializers.ListField(child=serializers.CharField())
    reviewed_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Glyph
        fields: tuple[str, ...] = (
            "id", "region", "box", "outline", "kind", "code", "marks", "reviewed_by", "is_rejected", "version",
            "prediction", "footnote",
        )  # fmt: skip


class PlacedGlyphSerializer(GlyphSerializer):
    page = serializers.IntegerField(source="region.page_id", allow_null=True)

    class Meta(GlyphSerializer.Meta):
        fields = (*GlyphSerializer.Meta.fields, "transcription", "page")


class CommentSerializer(serializers.ModelSerializer[Comment]):
    author = serializers.CharField()

    class Meta:
        model = Comment
        fields: tuple[str, ...] = ("id", "glyph", "parent", "author", "text", "created_at", "is_resolved")


class SummarySerializer(serializers.ModelSerializer[Transcription]):
    spell = serializers.SerializerMethodField()
    section = serializers.CharField(source="section.reference", default="")
    witness = serializers.CharField(source="copy.witness.siglum", default="")
    copy = serializers.CharField(source="copy.label", default="")
    position = serializers.CharField(source="copy.position", default="")
    regions = RegionSerializer(many=True)
    open_threads = serializers.IntegerField()
    event_count = serializers.IntegerField(help_text="It rises with any change at all.")

    class Meta:
        model = Transcription
        fields: tuple[str, ...] = (
            "id", "version", "machine_version", "status", "submitted_by", "spell", "section", "witness", "copy",
            "position", "regions", "attestation", "open_threads", "event_count", "is_deleted",
        )  # fmt: skip

    def get_spell(self, transcription: Transcription) -> str:
        cited = transcription.section or transcription.copy
        return cited.spell.code if cited and cited.spell else ""


class DraftSerializer(SummarySerializer):
    revision = serializers.IntegerField(source="published.number", allow_null=True)
    glyphs = serializers.SerializerMethodField()
    svg = serializers.SerializerMethodField()
    comments = CommentSerializer(many=True)
    changed_by = serializers.SerializerMethodField()

    class Meta(SummarySerializer.Meta):
        fields = (
            *SummarySerializer.Meta.fields,
            "mdc", "transliteration", "translation", "revision", "glyphs", "svg", "comments", "changed_by",
        )  # fmt: skip

    @extend_schema_field(GlyphSerializer(many=True))
    def get_glyphs(self, transcription: Transcription) -> Any:
        """In reading order."""
        glyphs = {glyph.pk: glyph for glyph in transcription.glyphs.all()}
        ordered = [glyphs[leaf.ref] for leaf in leaves(_text(transcription)) if leaf.ref]
        return GlyphSerializer(ordered, many=True).data

    def get_changed_by(self, transcription: Transcription) -> str:
        """Who changed it last."""
        events = Event.objects.filter(transcription_id=transcription.pk).exclude(subject_type="comment")
        last = events.select_related("action__actor").defer("before", "after").last()
        return str((last and last.action.actor) or "The machine")

    def get_svg(self, transcription: Transcription) -> str:
        return typeset(
            _text(transcription), next(iter(transcription.regions.all()), None), project_id=transcription.project_id
        )


def _text(transcription: Transcription) -> Text:
    return structure.load(transcription.structure, {glyph.pk: glyph for glyph in transcription.glyphs.all()})


def summaries() -> QuerySet[Transcription]:
    regions = Prefetch("regions", Region.objects.filter(is_deleted=False).select_related("page__upload"))
    threads = Comment.objects.filter(transcription=OuterRef("pk"), parent__isnull=True, is_resolved=False)
    events = Event.objects.filter(transcription_id=OuterRef("pk"))
    texts = Transcription.objects.annotate(open_threads=count_of(threads), event_count=count_of(events))
    return texts.select_related("section__spell", "copy__spell", "copy__witness").prefetch_related(regions)


def draft_of(transcription_id: int) -> dict[str, Any]:
    """Under the row's lock, so that the tree, the glyphs and the version are all of one moment."""
    glyphs = Prefetch("glyphs", Glyph.objects.filter(is_deleted=False).select_related("reviewed_by"))
    with transaction.atomic():
        rows = summaries().select_related("published").select_for_update(no_key=True, of=["self"])
        transcription = rows.prefetch_related(glyphs, "comments__author").get(pk=transcription_id)
    return dict(DraftSerializer(transcription).data)
