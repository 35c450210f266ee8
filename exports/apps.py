from importlib import import_module

from django.apps import AppConfig

from corpus import append_only


class ExportsConfig(AppConfig):
    name = "exports"

    def ready(self) -> None:
        import_module("exports.releases")  # Registers its job handler.
        append_only.protect(self, *self.get_models())
