from importlib import import_module

from django.apps import AppConfig


class MeduConfig(AppConfig):
    name = "medu"

    def ready(self) -> None:
        import_module("medu.celery")  # Jobs are woken through the default Celery app.
