"""What clients follow: each change to a project's verified rows, numbered in the order of its commit."""

from django.db import models

from corpus.models import Project
from corpus.models.constraints import one_of
from corpus.models.people import InProject
from transcription.models.texts import Transcription


class ChangeKind(models.TextChoices):
    VERIFIED = "verified", "The text was verified, for the first time or again."
    WITHDRAWN = "withdrawn", "The row is gone."
    REKEYED = "rekeyed", "Its spell, section, witness or copy changed."
    AMENDED = "amended", "Another column changed, such as its translation or its support."


class Feed(models.Model):
    """Whoever numbers changes holds this row's lock until they commit, so no number is ever committed late."""

    project = models.OneToOneField(Project, models.PROTECT, primary_key=True, related_name="+")
    last = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Feed at {self.last}"


class Change(InProject):
    """The database refuses to alter or delete it."""

    number = models.PositiveBigIntegerField(help_text="From 1, with no gaps.")
    kind = models.CharField(max_length=10, choices=ChangeKind)
    at = models.DateTimeField()
    # Checking a constraint would wait, with the feed's lock held, for whoever is publishing that text meanwhile.
    transcription = models.ForeignKey(Transcription, models.PROTECT, related_name="+", db_constraint=False)
    row = models.JSONField(null=True, blank=True, help_text="As the change left it.")
    old_keys = models.JSONField(null=True, blank=True, help_text="The keys that clients had the row under.")

    class Meta:
        constraints = (
            models.UniqueConstraint(name="one_change", fields=["project", "number"]),
            one_of("change_kind", "kind", ChangeKind),
        )

    def __str__(self) -> str:
        return f"Change {self.number}"
