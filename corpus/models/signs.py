"""A project's own signs."""

from django.db import models
from django.utils import timezone

from corpus.models.people import InProject
from mdc.sign_list import MAX_CODE_LENGTH


class Sign(InProject):
    """Glyphs name it by its code, which therefore never changes."""

    code = models.CharField(max_length=MAX_CODE_LENGTH)
    name = models.CharField(max_length=1000, blank=True)
    character = models.CharField(max_length=16, blank=True, help_text="In Unicode, if it has one.")
    picture = models.BinaryField(null=True, blank=True, help_text="A small PNG.")
    changed_at = models.DateTimeField(default=timezone.now, help_text="Tells a process that its copy is out of date.")

    class Meta:
        constraints = (models.UniqueConstraint(name="one_sign", fields=["project", "code"]),)
        indexes = (models.Index(name="changed_signs", fields=["project", "changed_at"]),)

    def __str__(self) -> str:
        return self.code
