"""Who changed what, and when."""

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from corpus.models.people import InProject, User


class Action(models.Model):
    """One thing that a person or the machine did, which may be many events."""

    key = models.UUIDField(unique=True, help_text="Made by the client, so that a repeated request is known.")
    request = models.CharField(max_length=64, blank=True, help_text="A digest of the request that had the key.")
    actor = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    result = models.BigIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return str(self.key)


class Event(InProject):
    """A change to one row. The database refuses to alter or delete it."""

    action = models.ForeignKey(Action, models.PROTECT, related_name="events")
    verb = models.CharField(max_length=40)
    subject_type = models.CharField(max_length=40)
    subject_id = models.BigIntegerField()
    # No foreign key, as transcriptions belong to the layer above.
    transcription_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    before = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)

    class Meta:
        ordering = ("id",)
        indexes = (models.Index(name="events_of_subject", fields=["subject_type", "subject_id"]),)

    def __str__(self) -> str:
        return f"{self.verb} {self.subject_type} {self.subject_id}"
