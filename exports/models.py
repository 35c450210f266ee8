"""Named releases. The database refuses to alter or delete them."""

from django.db import models

from corpus.models import User
from corpus.models.people import InProject


class Release(InProject):
    """Verified texts as they were at one moment, under the keys that they had then."""

    name = models.CharField(max_length=60)
    sort_key = models.TextField(editable=False)
    description = models.TextField(blank=True, max_length=2_000)
    title = models.TextField(help_text="The project's name at the time, and the release's.")
    filters = models.JSONField(default=dict, blank=True)
    text_count = models.PositiveIntegerField()
    rows = models.FileField(help_text="Each text's keys and revision, as gzipped JSON Lines.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        ordering = ("-id",)
        constraints = (models.UniqueConstraint(name="one_release", fields=["project", "sort_key"]),)

    def __str__(self) -> str:
        return self.name

    @property
    def citation(self) -> str:
        count, day = self.text_count, self.created_at
        return f"{self.title} ({day.day} {day:%B %Y}). {count:,} verified text{'s' * (count != 1)}."


class ReleaseFile(InProject):
    """A release in one format. It is written once and kept, so no later version of Medu can write it differently."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="files")
    format = models.CharField(max_length=20)
    name = models.TextField()
    media_type = models.TextField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    gzipped = models.FileField()

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(name="one_file_per_format", fields=["release", "format"]),)

    def __str__(self) -> str:
        return self.name
