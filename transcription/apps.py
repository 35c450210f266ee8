from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from corpus import append_only


class TranscriptionConfig(AppConfig):
    name = "transcription"

    def ready(self) -> None:
        from corpus import history
        from transcription import feed
        from transcription.sign_list import jobs  # noqa: F401  Registers its handler.

        history.finishing.connect(feed.follow)
        post_migrate.connect(self._protect_revisions, sender=self)

    def _protect_revisions(self, using: str, **_: Any) -> None:
        for name in ("Revision", "Evidence", "Change"):
            append_only.protect(self.get_model(name), using)
