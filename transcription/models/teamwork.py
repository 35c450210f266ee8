"""Who is to do what, who is where, and what they say to each other."""

from django.db import models
from django.db.models import Q

from corpus.models import Page, Spell, User
from corpus.models.people import InProject
from transcription.models.texts import Glyph, Transcription


class Comment(InProject):
    """The first comment of a thread has no parent, and says whether the thread is resolved."""

    transcription = models.ForeignKey(Transcription, models.PROTECT, related_name="comments")
    glyph = models.ForeignKey(Glyph, models.PROTECT, null=True, blank=True, related_name="comments")
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="replies")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    is_resolved = models.BooleanField(default=False)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.text


class Assignment(InProject):
    """A page or a spell, and whose it is to correct. With no user it is anybody's again."""

    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="assignments")
    page = models.OneToOneField(Page, models.PROTECT, null=True, blank=True, related_name="assignment")
    spell = models.OneToOneField(Spell, models.PROTECT, null=True, blank=True, related_name="assignment")

    class Meta:
        constraints = (
            models.CheckConstraint(name="page_or_spell", condition=Q(page__isnull=True) ^ Q(spell__isnull=True)),
        )

    def __str__(self) -> str:
        return f"{self.page or self.spell}: {self.user or 'anybody'}"


class Presence(InProject):
    """The page that a person last had open in a project. It is passing state, and no part of the history."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    page = models.ForeignKey(Page, models.CASCADE, related_name="presences")
    transcription_id = models.BigIntegerField(null=True, blank=True)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(name="one_place_at_a_time", fields=["project", "user"]),)

    def __str__(self) -> str:
        return f"{self.user} on {self.page}"
