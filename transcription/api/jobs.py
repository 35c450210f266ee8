"""The workers' jobs: opening files, importing pages, reading them and training."""

import django_filters
from rest_framework import serializers

from corpus.actions import editions
from corpus.history import Act
from corpus.models import Job
from corpus.models.jobs import JobState
from transcription.api import requests
from transcription.api.base import Collection, changes
from transcription.filters import WholeFilter


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model, fields = Job, ("id", "kind", "state", "upload", "page", "attempt", "progress", "error")


class JobFilter(django_filters.FilterSet):  # type: ignore[misc]
    state = django_filters.MultipleChoiceFilter(choices=JobState.choices, distinct=False)
    kind = django_filters.CharFilter()
    edition = WholeFilter("upload__edition_id")
    upload = WholeFilter("upload_id")
    page_id = WholeFilter("page_id")


class Jobs(Collection):
    """Newest first. An upload has been read when none of its jobs is `waiting` or `running`."""

    queryset = Job.objects.defer("arguments")
    serializer_class, filterset_class, ordering = JobSerializer, JobFilter, ("-id",)

    @changes(requests.Write)
    def retry(self, act: Act, job: Job) -> int:
        """Try a failed job again."""
        return editions.retry_job(act, job)

    @changes(requests.Write)
    def dismiss(self, act: Act, job: Job) -> int:
        """Take note of a failed job, so that it is no longer shown as a problem."""
        return editions.dismiss_job(act, job)
