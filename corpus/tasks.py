from celery import shared_task
from django.db import close_old_connections

from corpus import jobs


@shared_task(name=jobs.TASK_NAME)  # type: ignore[untyped-decorator]
def work(queue: str) -> None:
    """A message names no job, so one that is lost or doubled does no harm."""
    while jobs.run_next(queue):
        close_old_connections()
