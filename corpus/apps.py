from importlib import import_module

from django.apps import AppConfig

from corpus import append_only


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        import_module("corpus.importing")  # Registers its job handlers.
        append_only.protect(self, self.get_model("Event"))
