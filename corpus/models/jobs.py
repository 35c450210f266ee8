"""Work for the workers. The row is the truth; the broker only wakes a worker."""

from django.db import models
from django.utils import timezone

from corpus.models.constraints import one_of
from corpus.models.editions import Page, Upload
from corpus.models.people import InProject


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    DISMISSED = "dismissed"  # It failed, and somebody has taken note.
    CANCELLED = "cancelled"


class Queue(models.TextChoices):
    NOW = "now"  # A person is waiting.
    BULK = "bulk"
    LONG = "long"  # Training and releases, which take minutes or hours.


class Job(InProject):
    kind = models.CharField(max_length=40)
    arguments = models.JSONField(default=dict, blank=True)
    upload = models.ForeignKey(Upload, models.PROTECT, null=True, blank=True, related_name="jobs")
    page = models.ForeignKey(Page, models.PROTECT, null=True, blank=True, related_name="jobs")
    queue = models.CharField(max_length=8, choices=Queue)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.WAITING)
    attempt = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(
        default=timezone.now, help_text="When it may start or, once running, when its lease ends."
    )
    error = models.TextField(blank=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1, for a long job that reports it.")

    class Meta:
        constraints = (one_of("job_state", "state", JobState), one_of("job_queue", "queue", Queue))
        indexes = (
            models.Index(
                name="unfinished_jobs", fields=["queue", "due_at"], condition=models.Q(state__in=["waiting", "running"])
            ),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


UNFINISHED = (JobState.WAITING, JobState.RUNNING)
