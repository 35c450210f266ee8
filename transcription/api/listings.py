"""Lists of what the workbench edits: pages, drafts, regions, glyphs and comments."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django_filters.rest_framework import BooleanFilter
from rest_framework import mixins, serializers

from corpus import access
from corpus.models import Page
from transcription import queue
from transcription.api.base import Collection, Endpoints
from transcription.api.drafts import (
    CommentSerializer,
    PlacedGlyphSerializer,
    RegionSerializer,
    SummarySerializer,
    summaries,
)
from transcription.citations import filters_for
from transcription.filters import TextFilter, WholeFilter
from transcription.models import GLYPH_KINDS, Comment, Glyph, Region, Transcription
from transcription.overview import with_progress


class LeafSerializer(serializers.ModelSerializer[Page]):
    label = serializers.CharField(source="__str__")  # type: ignore[assignment]
    is_reading = serializers.BooleanField(source="is_busy")
    region_count = serializers.IntegerField()
    verified_count = serializers.IntegerField(help_text="Of its regions.")

    class Meta:
        model = Page
        fields = (
            "id", "edition", "upload", "index", "number", "label", "width", "height", "is_removed", "is_reading",
            "region_count", "verified_count",
        )  # fmt: skip


class PageFilter(django_filters.FilterSet):  # type: ignore[misc]
    edition = WholeFilter("edition_id")
    upload = WholeFilter("upload_id")
    number = WholeFilter(help_text="As printed.")
    is_removed = BooleanFilter()
    queue = django_filters.ChoiceFilter(
        choices=queue.Reason.choices, method="waiting", help_text="Why it waits for you."
    )

    def waiting(self, pages: QuerySet[Page], _: str, reason: Any) -> QuerySet[Page]:
        lists = queue.lists_of(self.request.parser_context["view"].project, access.user_of(self.request))
        return pages.filter(pk__in=lists.get(reason, pages.none()).values("pk"))


class PageList(mixins.ListModelMixin, Endpoints):
    """In the order of their files and leaves."""

    queryset = with_progress(Page.objects.select_related("upload"))
    serializer_class, filterset_class, ordering = LeafSerializer, PageFilter, ("upload_id", "index")


class DraftFilter(TextFilter):
    q = django_filters.CharFilter(
        method="cited", max_length=200, help_text="A section, spell or witness, or one and a witness: `III 307 a G1T`."
    )

    def cited(self, texts: QuerySet[Transcription], _: str, typed: str) -> Any:
        understood = filters_for(self.request.parser_context["view"].project, typed)
        return TextFilter(understood, texts).qs if understood else texts.none()


class DraftList(mixins.ListModelMixin, Endpoints):
    """Every transcription as it now stands, with its regions and its `version`."""

    queryset = summaries().filter(is_deleted=False).defer("structure")
    serializer_class, filterset_class = SummarySerializer, DraftFilter


class PlacedRegionSerializer(RegionSerializer):
    class Meta(RegionSerializer.Meta):
        fields = (*RegionSerializer.Meta.fields, "transcription")


class RegionFilter(django_filters.FilterSet):  # type: ignore[misc]
    transcription = WholeFilter("transcription_id")
    page_id = WholeFilter("page_id")
    edition = WholeFilter("page__edition_id")


class RegionList(Collection):
    """Boxes on pages, each holding a text or a part of one."""

    queryset = Region.objects.filter(is_deleted=False).select_related("page__upload")
    serializer_class, filterset_class = PlacedRegionSerializer, RegionFilter


class GlyphFilter(django_filters.FilterSet):  # type: ignore[misc]
    code = django_filters.CharFilter(help_text="Exactly as Medu writes it.")
    kind = django_filters.ChoiceFilter(choices=[(kind, kind) for kind in GLYPH_KINDS])
    is_reviewed = BooleanFilter("reviewed_by", lookup_expr="isnull", exclude=True)
    transcription = WholeFilter("transcription_id")
    page_id = WholeFilter("region__page_id")


class GlyphList(Collection):
    """In the order of their ids. A draft gives its own in reading order."""

    queryset = Glyph.objects.filter(is_deleted=False, transcription__is_deleted=False).select_related(
        "reviewed_by", "region"
    )
    serializer_class, filterset_class = PlacedGlyphSerializer, GlyphFilter


class PlacedCommentSerializer(CommentSerializer):
    class Meta(CommentSerializer.Meta):
        fields = (*CommentSerializer.Meta.fields, "transcription")


class CommentFilter(django_filters.FilterSet):  # type: ignore[misc]
    transcription = WholeFilter("transcription_id")
    user = WholeFilter("author_id")
    is_open = BooleanFilter(method="open", help_text="Only the first comments of threads that are open, or resolved.")

    def open(self, comments: QuerySet[Comment], _: str, is_open: bool) -> QuerySet[Comment]:
        return comments.filter(parent__isnull=True, is_resolved=not is_open)


class CommentList(Collection):
    """Oldest first."""

    queryset = Comment.objects.select_related("author")
    serializer_class, filterset_class = PlacedCommentSerializer, CommentFilter
