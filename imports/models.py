"""An import, from its files' arrival to its result."""

from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from corpus.models import Job, Upload, User
from corpus.models.constraints import one_of
from corpus.models.jobs import UNFINISHED
from corpus.models.people import InProject


class ImportState(models.TextChoices):
    CHECKING = "checking", "Being checked"
    PREVIEWED = "previewed", "Ready to import"
    REFUSED = "refused", "Not imported"
    IMPORTING = "importing", "Being imported"
    DONE = "done", "Imported"
    DISCARDED = "discarded"


class Import(InProject):
    kind = models.CharField(max_length=40, help_text="The importer's name.")
    files = models.JSONField(default=list, blank=True, help_text="Their names.")
    options = models.JSONField(default=dict, blank=True)
    key = models.UUIDField(default=uuid4, unique=True, help_text="Names the folder that holds the files meanwhile.")
    state = models.CharField(max_length=10, choices=ImportState, default=ImportState.CHECKING)
    overwrite = models.BooleanField(default=False, help_text="Replace the work that the preview listed as differing.")
    report = models.JSONField(null=True, blank=True)
    job = models.ForeignKey(Job, models.PROTECT, null=True, blank=True, related_name="+", help_text="Its latest.")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (one_of("import_state", "state", ImportState),)

    def __str__(self) -> str:
        first, *others = self.files or [self.options.get("address") or self.kind]
        return f"{first} and {len(others):,} more" if others else str(first)

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT, str(self.project_id), "imports", self.key.hex)

    @property
    def is_open(self) -> bool:
        return self.state not in (ImportState.DONE, ImportState.DISCARDED)

    @property
    def is_busy(self) -> bool:
        return self._awaits_job and self.job is not None and self.job.state in UNFINISHED

    @property
    def failure(self) -> str:
        """Why its job gave up, if it did."""
        return self.job.error if self.job and self._awaits_job and not self.is_busy else ""

    @property
    def standing(self) -> ImportState:
        return ImportState.REFUSED if self.failure else ImportState(self.state)

    @property
    def _awaits_job(self) -> bool:
        return self.state in (ImportState.CHECKING, ImportState.IMPORTING)


class Canvas(InProject):
    """An image that has been fetched for a IIIF manifest, and so is not fetched again."""

    address = models.TextField()
    upload = models.ForeignKey(Upload, models.PROTECT, related_name="+")

    class Meta:
        verbose_name_plural = "canvases"

    def __str__(self) -> str:
        return self.address
