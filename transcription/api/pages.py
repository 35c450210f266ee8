"""A page as the workbench shows it."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from corpus.models import Event, Job, Page
from corpus.models.jobs import UNFINISHED, JobState
from corpus.prepared import Prepared
from transcription.actions.workflow import may_verify_own
from transcription.api.drafts import RegionSerializer, SummarySerializer, summaries
from transcription.models import Presence, Region, Transcription
from transcription.overview import count_of


class PageSerializer(serializers.ModelSerializer[Page]):
    # In this order: a client that is told that the reading is over, or is given a stamp, has all that came before.
    stamp = serializers.SerializerMethodField()
    is_reading = serializers.SerializerMethodField()
    label = serializers.CharField(source="__str__")  # type: ignore[assignment]
    failure = serializers.SerializerMethodField()
    may_verify_own = serializers.SerializerMethodField()
    transcriptions = serializers.SerializerMethodField()
    discarded = serializers.SerializerMethodField()

    class Meta:
        model = Page
        fields = (
            "stamp", "is_reading", "id", "edition", "label", "number", "width", "height", "is_removed", "failure",
            "may_verify_own", "transcriptions", "discarded",
        )  # fmt: skip

    def get_stamp(self, page: Page) -> str:
        return stamp_of(page)

    def get_is_reading(self, page: Page) -> bool:
        return page.jobs.filter(state__in=UNFINISHED).exists()

    def get_failure(self, page: Page) -> str:
        last = page.jobs.order_by("id").last()
        return last.error if last and last.state == JobState.FAILED else ""

    def get_may_verify_own(self, page: Page) -> bool:
        return may_verify_own(page.project_id)

    @extend_schema_field(SummarySerializer(many=True))
    def get_transcriptions(self, page: Page) -> Any:
        return SummarySerializer(texts_on(page), many=True).data

    @extend_schema_field(RegionSerializer(many=True))
    def get_discarded(self, page: Page) -> Any:
        return RegionSerializer(page.regions.filter(is_deleted=True), many=True).data


class PresenceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    transcription = serializers.IntegerField(allow_null=True)


class NewsSerializer(serializers.Serializer[Any]):
    stamp = serializers.CharField()
    event_count = serializers.IntegerField(help_text="The sum of its transcriptions'.")
    others = PresenceSerializer(many=True)


def texts_on(page: Page) -> QuerySet[Transcription]:
    return summaries().filter(pk__in=_texts_of(page.pk)).order_by("id")


def stamp_of(page: Page) -> str:
    """It changes with all that the page has, apart from what its texts say."""
    return f"{hash(tuple(_text_ids(page.pk)))} {hash(tuple(_ended_jobs(page.pk)))} {page.number}"


def news_of(page: Page, others: Iterable[Presence]) -> dict[str, Any]:
    """Events are counted, as the newest id could miss a late commit."""
    named = [{"name": str(other.user), "transcription": other.transcription_id} for other in others]
    return {"stamp": stamp_of(page), "event_count": _event_counts(page.pk)[0], "others": named}


def _texts_of(page_id: int) -> QuerySet[Region, int]:
    return Region.objects.filter(page=page_id, is_deleted=False).order_by("id").values_list("transcription", flat=True)


_text_ids = Prepared(_texts_of)


@Prepared
def _ended_jobs(page_id: int) -> QuerySet[Job, tuple[int, int]]:
    return Job.objects.filter(page=page_id).exclude(state__in=UNFINISHED).order_by("id").values_list("id", "attempt")


@Prepared
def _event_counts(page_id: int) -> QuerySet[Page, int]:
    events = Event.objects.filter(transcription_id__in=_texts_of(page_id))
    return Page.objects.filter(pk=page_id).values_list(count_of(events), flat=True)


def page_state(page_id: int) -> dict[str, Any]:
    return dict(PageSerializer(Page.objects.select_related("upload").get(pk=page_id)).data)
