from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from corpus import append_only


class TranscriptionConfig(AppConfig):
    name = "transcription"

    def ready(self) -> None:
        post_migrate.connect(self._protect_revisions, sender=self)

    def _protect_revisions(self, using: str, **_: Any) -> None:
        append_only.protect(self.get_model("Revision"), using)
