from importlib import import_module

from django.apps import AppConfig


class StudyConfig(AppConfig):
    name = "study"

    def ready(self) -> None:
        import_module("study.palaeography")  # A worker keeps its counts.
