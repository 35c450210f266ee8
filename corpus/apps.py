from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from corpus import append_only


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        import_module("corpus.importing")  # Registers its job handlers.
        post_migrate.connect(self._protect_history, sender=self)

    def _protect_history(self, using: str, **_: Any) -> None:
        append_only.protect(self.get_model("Event"), using)
