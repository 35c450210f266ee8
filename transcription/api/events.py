"""The history of a project's texts."""

import django_filters
from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from corpus.models import Event
from transcription.api.base import Collection
from transcription.api.history import EventSerializer
from transcription.filters import WholeFilter
from transcription.models import Region
from transcription.views.history import wording_picture


class EventFilter(django_filters.FilterSet):  # type: ignore[misc]
    transcription = WholeFilter("transcription_id")
    page_id = WholeFilter(method="on_page")
    user = WholeFilter("action__actor_id")
    action = django_filters.UUIDFilter("action__key")
    verb = django_filters.CharFilter()

    def on_page(self, events: QuerySet[Event], _: str, pk: int) -> QuerySet[Event]:
        return events.filter(transcription_id__in=Region.objects.filter(page=pk).values("transcription"))


class Events(Collection):
    """Who changed what, newest first. To keep a copy in step use `changes`, since events are not in commit order."""

    queryset = Event.objects.filter(transcription_id__isnull=False).select_related("action__actor")
    serializer_class, filterset_class, ordering = EventSerializer, EventFilter, ("-id",)

    @extend_schema(
        parameters=[OpenApiParameter("side", location="path", enum=["before", "after"])],
        responses={(200, "image/svg+xml"): str},
    )
    @action(detail=True, url_path="typeset/<slug:side>")
    def typeset(self, request: Request, pk: int, side: str) -> HttpResponse:
        """The text before or after an event that changed its MdC."""
        return wording_picture(request, pk, side)
