import os
import warnings
from importlib import import_module
from typing import Any

from celery import Celery
from celery.exceptions import SecurityWarning
from celery.signals import celeryd_init, worker_process_init

# It warns of running as root, and advises an option that `medu worker` does not have. Messages are JSON only.
warnings.simplefilter("ignore", SecurityWarning)

os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's would load every view, and add seconds to each start.

app = Celery("medu", include=["corpus.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@celeryd_init.connect  # type: ignore[untyped-decorator]
def suit_the_queue(options: dict[str, Any], **_: Any) -> None:
    """What a person waits for is read at once. Where cores are few, all other work gives way to it and to requests."""
    if "now" in options["queues"]:
        worker_process_init.connect(_warm_up)
    else:
        os.nice(10)


def _warm_up(**_: Any) -> None:
    """After the fork, which ONNX Runtime does not survive."""
    import_module("recognition.reading")
    import_module("recognition.machine").warm_up()
