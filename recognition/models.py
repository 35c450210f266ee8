"""A project's models, and what has been learnt from its review."""

from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models

from corpus.models import Edition, Job, Page, User
from corpus.models.jobs import JobState
from corpus.models.people import InProject
from transcription.models import Glyph


class TrainedModel(InProject):
    """A model of the project's own. It can be used once its job has given it a version."""

    name = models.CharField(max_length=120)
    source = models.CharField(max_length=10, choices=Edition.Source)
    key = models.UUIDField(default=uuid4, unique=True)
    version = models.CharField(max_length=12, blank=True)
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    comparison = models.JSONField(null=True, blank=True, help_text="With the model that it came from.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.name

    @property
    def address(self) -> str:
        return f"projects/{self.key}"

    @property
    def folder(self) -> Path:
        return Path(settings.MODELS_DIR, self.address)


class ModelChoice(InProject):
    """Which model reads one kind of edition. Addresses are folders in MODELS_DIR; blank is the shipped model."""

    source = models.CharField(max_length=10, choices=Edition.Source)
    address = models.CharField(max_length=255, blank=True)
    previous = models.CharField(max_length=255, null=True, blank=True)  # noqa: DJ001

    class Meta:
        constraints = (models.UniqueConstraint(name="one_model_for_a_source", fields=["project", "source"]),)

    def __str__(self) -> str:
        return self.address


class Learning(InProject):
    """Counts the changes to a project's exemplars, in the order in which they were committed."""

    serial = models.PositiveBigIntegerField(default=0)
    stamp = models.UUIDField(default=uuid4, help_text="Renewed whenever review or reading changes anything.")

    class Meta:
        constraints = (models.UniqueConstraint(name="one_learning", fields=["project"]),)

    def __str__(self) -> str:
        return str(self.serial)


class Exemplar(InProject):
    """A confirmed glyph that others are read by. It follows from the glyph, and so has no history of its own."""

    glyph = models.ForeignKey(Glyph, models.CASCADE, related_name="+")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="+", db_index=False)
    code = models.TextField()
    version = models.CharField(max_length=12, help_text="Of the model that made the embedding.")
    embedding = models.BinaryField()
    plausibility = models.FloatField()
    is_correction = models.BooleanField()
    is_withdrawn = models.BooleanField(default=False)
    serial = models.PositiveBigIntegerField(help_text="Of its adding or withdrawal.")

    class Meta:
        indexes = (
            models.Index(name="changed_exemplars", fields=["project", "serial"]),
            models.Index(name="exemplars_of_hand", fields=["edition", "code"], condition=models.Q(is_withdrawn=False)),
        )

    def __str__(self) -> str:
        return self.code


class EmbeddedPage(InProject):
    """How far a page's file of embeddings, and the readings that rest on it, are up to date."""

    page = models.OneToOneField(Page, models.CASCADE, related_name="+")
    version = models.CharField(max_length=12, blank=True)
    digest = models.CharField(max_length=16, blank=True, help_text="Of the file, which is named by it.")
    ranked_to = models.PositiveBigIntegerField(null=True, blank=True, help_text="A serial; none once it is edited.")
    turn = models.PositiveBigIntegerField(default=0, help_text="Raised by each change, so that older work is dropped.")

    def __str__(self) -> str:
        return str(self.page_id)


class Finding(InProject):
    """The answer to a question that takes a worker to work out. It is a cache."""

    kind = models.CharField(max_length=20)
    key = models.CharField(max_length=64)
    arguments = models.JSONField(default=dict)
    picture = models.BinaryField(null=True, blank=True)
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    stamp = models.UUIDField(null=True, blank=True, help_text="The project's Learning's, when it was asked.")
    answer = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True, help_text="Why the question has no answer.")
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(name="one_finding", fields=["project", "kind", "key"]),)

    def __str__(self) -> str:
        return self.kind

    @property
    def state(self) -> str:
        return JobState.FAILED if self.error else self.job.state

    @property
    def failure(self) -> str:
        return self.error or (self.job.error if self.job.state == JobState.FAILED else "")
