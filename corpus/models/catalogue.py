"""Which text, on which object: spells, their sections, witnesses, and the copies that witnesses carry."""

from django.db import models

from corpus.models.constraints import unique_with_null
from corpus.models.people import InProject


class Spell(InProject):
    code = models.CharField(max_length=40)
    sort_key = models.TextField(editable=False)

    class Meta:
        ordering = ("sort_key",)
        constraints = (models.UniqueConstraint(name="one_spell", fields=["project", "sort_key"]),)

    def __str__(self) -> str:
        return self.code


class Witness(InProject):
    siglum = models.CharField(max_length=60)
    sort_key = models.TextField(editable=False)
    necropolis = models.CharField(max_length=80, blank=True)
    dating = models.CharField(max_length=80, blank=True)
    support = models.CharField(
        max_length=40, default="coffin", help_text="Coffin, pyramid, papyrus, mask or any other."
    )

    class Meta:
        ordering = ("sort_key",)
        verbose_name_plural = "witnesses"
        constraints = (models.UniqueConstraint(name="one_witness", fields=["project", "sort_key"]),)

    def __str__(self) -> str:
        return self.siglum


class Copy(InProject):
    """One occurrence of a spell on a witness. A column in the edition is a copy."""

    witness = models.ForeignKey(Witness, models.PROTECT, related_name="copies")
    spell = models.ForeignKey(Spell, models.PROTECT, null=True, blank=True, related_name="copies")
    label = models.CharField(max_length=10, blank=True)
    position = models.CharField(max_length=40, blank=True)

    class Meta:
        verbose_name_plural = "copies"
        constraints = unique_with_null("one_copy", "witness", "label", nullable="spell")

    def __str__(self) -> str:
        return f"{self.witness} {self.label}".strip()


class Section(InProject):
    spell = models.ForeignKey(Spell, models.PROTECT, null=True, blank=True, related_name="sections")
    reference = models.CharField(max_length=80)
    order = models.PositiveIntegerField(help_text="Within its spell.")

    class Meta:
        ordering = ("order",)
        constraints = unique_with_null("one_section", "project", "reference", nullable="spell")

    def __str__(self) -> str:
        return self.reference
