from importlib import import_module

from django.apps import AppConfig


class RecognitionConfig(AppConfig):
    name = "recognition"

    def ready(self) -> None:
        for handlers in ("jobs", "aligning.jobs", "insight.findings", "library.jobs", "outlines.jobs"):
            import_module(f"recognition.{handlers}")
        import_module("corpus.history").finishing.connect(import_module("recognition.learning.jobs").follow)
