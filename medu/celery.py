import os
import warnings
from typing import Any

from celery import Celery
from celery.exceptions import SecurityWarning
from celery.signals import celeryd_init

# It warns of running as root, and advises an option that `medu worker` does not have. Messages are JSON only.
warnings.simplefilter("ignore", SecurityWarning)

app = Celery("medu", include=["corpus.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@celeryd_init.connect  # type: ignore[untyped-decorator]
def give_way(options: dict[str, Any], **_: Any) -> None:
    """Where cores are few, requests and what a person waits for come first."""
    if "now" not in options["queues"]:
        os.nice(10)
