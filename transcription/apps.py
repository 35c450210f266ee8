from django.apps import AppConfig

from corpus import append_only


class TranscriptionConfig(AppConfig):
    name = "transcription"

    def ready(self) -> None:
        from corpus import history
        from transcription import feed
        from transcription.sign_list import jobs  # noqa: F401  Registers its handler.

        history.finishing.connect(feed.follow)
        append_only.protect(self, *map(self.get_model, ("Revision", "Evidence", "Change")))
