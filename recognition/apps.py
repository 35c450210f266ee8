from importlib import import_module

from django.apps import AppConfig


class RecognitionConfig(AppConfig):
    name = "recognition"

    def ready(self) -> None:
        for handlers in ("jobs", "outlines.jobs"):
            import_module(f"recognition.{handlers}")
