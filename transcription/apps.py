from django.apps import AppConfig

from corpus import append_only


class TranscriptionConfig(AppConfig):
    name = "transcription"

    def ready(self) -> None:
        from corpus import history
        from transcription import feed, progress, sheets, summaries  # noqa: F401  Some register counts.
        from transcription.sign_list import jobs  # noqa: F401  Registers its handler.

        history.finishing.connect(feed.follow)
        history.finishing.connect(summaries.follow)
        append_only.protect(self, *map(self.get_model, ("Revision", "Evidence", "Change")))
