"""A project's own signs."""

from typing import Self, cast

from django.db import models
from django.utils import timezone

from corpus.models.people import InProject
from mdc.sign_list import MAX_CHARACTERS, MAX_CODE_LENGTH

MAX_NAME_LENGTH = 1000


class Sign(InProject):
    """Glyphs name it by its code, which therefore never changes."""

    code = models.CharField(max_length=MAX_CODE_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    character = models.CharField(max_length=MAX_CHARACTERS, blank=True, help_text="In Unicode, if it has one.")
    picture = models.BinaryField(null=True, blank=True, help_text="A small JPEG.")
    is_removed = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now, help_text="Tells a process that its copy is out of date.")

    class Meta:
        constraints = (models.UniqueConstraint(name="one_sign", fields=["project", "code"]),)
        indexes = (models.Index(name="changed_signs", fields=["project", "changed_at"]),)

    def __str__(self) -> str:
        return self.code

    @property
    def code_points(self) -> str:
        """Its character in a form that needs no font."""
        return " ".join(f"U+{ord(char):04X}" for char in self.character)

    @classmethod
    def described(cls) -> models.QuerySet[Self]:
        """With `has_picture` in place of the picture."""
        rows = cls.objects.defer("picture").annotate(has_picture=models.Q(picture__isnull=False))
        return cast(models.QuerySet[Self], rows)
