from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from corpus import append_only


class ExportsConfig(AppConfig):
    name = "exports"

    def ready(self) -> None:
        import_module("exports.releases")  # Registers its job handler.
        post_migrate.connect(self._protect_releases, sender=self)

    def _protect_releases(self, using: str, **_: Any) -> None:
        for model in self.get_models():
            append_only.protect(model, using)
