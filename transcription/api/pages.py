"""A page as the workbench shows it."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from corpus.models import Page
from corpus.models.jobs import UNFINISHED, JobState
from transcription.actions.workflow import may_verify_own
from transcription.api.drafts import SummarySerializer, summaries


class PageSerializer(serializers.ModelSerializer[Page]):
    label = serializers.CharField(source="__str__")  # type: ignore[assignment]
    is_reading = serializers.SerializerMethodField()
    failure = serializers.SerializerMethodField()
    may_verify_own = serializers.SerializerMethodField()
    transcriptions = serializers.SerializerMethodField()

    class Meta:
        model = Page
        fields = (
            "id",
            "label",
            "number",
            "width",
            "height",
            "is_reading",
            "failure",
            "may_verify_own",
            "transcriptions",
        )

    def get_is_reading(self, page: Page) -> bool:
        return page.jobs.filter(state__in=UNFINISHED).exists()

    def get_failure(self, page: Page) -> str:
        last = page.jobs.order_by("id").last()
        return last.error if last and last.state == JobState.FAILED else ""

    def get_may_verify_own(self, page: Page) -> bool:
        return may_verify_own(page.project_id)

    @extend_schema_field(SummarySerializer(many=True))
    def get_transcriptions(self, page: Page) -> Any:
        on_page = page.regions.filter(is_deleted=False).values("transcription")
        return SummarySerializer(summaries().filter(pk__in=on_page).order_by("id"), many=True).data


def page_state(page_id: int) -> dict[str, Any]:
    return dict(PageSerializer(Page.objects.select_related("upload").get(pk=page_id)).data)
