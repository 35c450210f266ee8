"""Printed editions, the files that they came in, and their pages."""

import re
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from corpus.models.people import InProject
from corpus.references import VOLUMES


class Edition(InProject):
    class Source(models.TextChoices):
        FACSIMILE = "facsimile", "A facsimile in print"
        PHOTO = "photo", "Photographs of carved signs"

    title = models.CharField(max_length=200)
    volume = models.CharField(
        max_length=4,
        blank=True,
        choices=[(volume, volume) for volume in VOLUMES],
        help_text="For de Buck's Coffin Texts. With it, a section needs only its letter.",
    )
    source = models.CharField(max_length=10, choices=Source, default=Source.FACSIMILE)

    class Meta:
        ordering = ("title", "id")

    def __str__(self) -> str:
        return f"{self.title} {self.volume}".strip()

    def get_absolute_url(self) -> str:
        return reverse("edition", args=[self.pk])


def _upload_path(upload: "Upload", _name: str) -> str:
    return f"{upload.project_id}/{uuid4().hex}"


class Upload(InProject):
    """A file, byte for byte as it came."""

    edition = models.ForeignKey(Edition, models.PROTECT, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_upload_path)
    sha256 = models.CharField(max_length=64)
    # Set on the first file of a batch. Without them, numbering goes on from the file before.
    first_number = models.PositiveIntegerField(null=True, blank=True)
    unnumbered_leaves = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(name="file_once_in_edition", fields=["edition", "sha256"]),)

    def __str__(self) -> str:
        return self.name


class Page(InProject):
    class Numbering(models.TextChoices):
        FOLLOWS = "follows"
        FIXED = "fixed"
        UNNUMBERED = "unnumbered"

    edition = models.ForeignKey(Edition, models.PROTECT, related_name="pages")
    upload = models.ForeignKey(Upload, models.PROTECT, related_name="pages")
    index = models.PositiveIntegerField(help_text="Within its file, from 0.")
    number = models.PositiveIntegerField(null=True, blank=True, help_text="As printed.")
    numbering = models.CharField(max_length=10, choices=Numbering, default=Numbering.FOLLOWS)
    is_removed = models.BooleanField(default=False)
    # Of the upright image; 0 until the page is imported.
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ("upload_id", "index")
        constraints = (
            models.UniqueConstraint(name="page_once_in_file", fields=["upload", "index"]),
            models.CheckConstraint(
                name="fixed_page_has_number", condition=~models.Q(numbering="fixed", number__isnull=True)
            ),
        )

    def __str__(self) -> str:
        return f"{self.upload.name}, leaf {self.index + 1}" if self.number is None else f"Page {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.pk])

    def section_reference(self, typed: str) -> str:
        """A bare letter, on a numbered page of one of de Buck's volumes, is that section of this page."""
        is_letter = re.fullmatch(r"[a-z]{1,2}( ?\d{1,2})?", typed.strip(), re.IGNORECASE)
        return (
            f"{self.edition.volume} {self.number} {typed}"
            if is_letter and self.edition.volume and self.number
            else typed
        )

    @property
    def is_imported(self) -> bool:
        return self.width > 0

    @property
    def tiles_folder(self) -> Path:
        return Path(settings.CACHE_DIR, "tiles", self.upload.sha256, str(self.index))
