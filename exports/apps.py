from importlib import import_module

from django.apps import AppConfig
from django.core.signals import request_started

from corpus import append_only


class ExportsConfig(AppConfig):
    name = "exports"

    def ready(self) -> None:
        import_module("exports.releases")  # Registers its job handler.
        request_started.connect(import_module("exports.pacing").note_request)
        append_only.protect(self, *self.get_models())
