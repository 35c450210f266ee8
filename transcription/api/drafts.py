"""Transcriptions as the workbench shows them: with regions, glyphs, predictions and the typeset text."""

from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from corpus.models import Event, User
from corpus.prepared import Prepared
from mdc.tree import leaves
from transcription import structure
from transcription.models import Comment, Glyph, Region, Revision, Transcription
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
    regions = RegionSerializer(many=True, source="live_regions")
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
    revision = serializers.IntegerField(allow_null=True)
    glyphs = GlyphSerializer(many=True, source="ordered_glyphs", help_text="In reading order.")
    svg = serializers.CharField()
    comments = CommentSerializer(many=True, source="said")
    changed_by = serializers.CharField(help_text="Who changed it last.")

    class Meta(SummarySerializer.Meta):
        fields = (
            *SummarySerializer.Meta.fields,
            "mdc", "transliteration", "translation", "revision", "glyphs", "svg", "comments", "changed_by",
        )  # fmt: skip


_DRAFT = DraftSerializer()  # Making its fields takes longer than using them.


def summaries() -> QuerySet[Transcription]:
    return _cited().prefetch_related(Prefetch("regions", _live_regions(), "live_regions"))


def draft_of(transcription_id: int) -> dict[str, Any]:
    """Under the row's lock, so that the tree, the glyphs and the version are all of one moment."""
    with transaction.atomic():
        draft: Any = _locked(transcription_id)[0]
        glyphs = {glyph.pk: glyph for glyph in _glyphs(transcription_id)}
        draft.live_regions, draft.said = _regions(transcription_id), _comments(transcription_id)
    text, last = structure.load(draft.structure, glyphs), _last_changed_by(transcription_id)
    draft.ordered_glyphs = [glyphs[leaf.ref] for leaf in leaves(text) if leaf.ref]
    draft.svg = typeset(text, next(iter(draft.live_regions), None), project_id=draft.project_id)
    draft.changed_by = str(last[0]) if last else "The machine"
    return dict(_DRAFT.to_representation(draft))


def _cited() -> QuerySet[Transcription]:
    threads = Comment.objects.filter(transcription=OuterRef("pk"), parent__isnull=True, is_resolved=False)
    events = Event.objects.filter(transcription_id=OuterRef("pk"))
    texts = Transcription.objects.annotate(open_threads=count_of(threads), event_count=count_of(events))
    return texts.select_related("section__spell", "copy__spell", "copy__witness")


def _live_regions() -> QuerySet[Region]:
    return Region.objects.filter(is_deleted=False).select_related("page__upload")


@Prepared
def _locked(pk: int) -> QuerySet[Transcription]:
    number = Revision.objects.filter(pk=OuterRef("published")).values("number")
    return _cited().filter(pk=pk).annotate(revision=Subquery(number)).select_for_update(no_key=True, of=["self"])


@Prepared
def _glyphs(pk: int) -> QuerySet[Glyph]:
    return (
        Glyph.objects.filter(transcription=pk, is_deleted=False).select_related("reviewed_by").defer("first_prediction")
    )


@Prepared
def _regions(pk: int) -> QuerySet[Region]:
    return _live_regions().filter(transcription=pk)


@Prepared
def _comments(pk: int) -> QuerySet[Comment]:
    return Comment.objects.filter(transcription=pk).select_related("author")


@Prepared
def _last_changed_by(pk: int) -> QuerySet[User]:
    events = Event.objects.filter(transcription_id=pk).exclude(subject_type="comment").order_by("-id")
    return User.objects.filter(pk=Subquery(events.values("action__actor")[:1]))
