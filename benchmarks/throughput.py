"""Prints the pages a second that real workers take from upload to drafts, and then that they read with no importing.

`speed` runs it on an empty data folder.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from django.core.files.base import ContentFile

from benchmarks.installation import set_up
from benchmarks.servers import MEDU

WARM_UP, PAGES, PATIENCE = 4, 16, 120


def main(plate: Path, readers: str) -> None:
    set_up()
    from corpus import jobs
    from corpus.actions import editions, people
    from corpus.history import Act
    from corpus.models import Edition, Job, Project, User
    from corpus.models.jobs import Queue

    user = User.objects.create_user("benchmark")
    project = Project.objects.get(pk=people.create_project(Act(user), "Benchmark"))
    edition = Edition.objects.get(pk=editions.create_edition(Act(user), project, "Plates"))

    def upload(numbers: range) -> None:
        # Bytes after a JPEG's end make each copy a new file.
        files = [ContentFile(plate.read_bytes() + bytes(number), f"{number}.jpg") for number in numbers]
        editions.upload_files(Act(user), edition, files, editions.Numbering())

    def read_again() -> None:
        for page in edition.pages.all()[:PAGES]:
            jobs.enqueue(editions.READ_PAGE, project.pk, Queue.BULK, upload=page.upload, page=page)

    def seconds_for(start_jobs: Callable[[], None]) -> float:
        started = time.perf_counter()
        start_jobs()
        while unfinished := Job.objects.exclude(state="done").values_list("state", "error").order_by("-error").first():
            if unfinished[1] or workers.poll() is not None or time.perf_counter() - started > PATIENCE:
                sys.exit(f"The workers did not finish: {unfinished}")
            time.sleep(0.2)
        return time.perf_counter() - started

    with subprocess.Popen([*MEDU, "worker", "--readers", readers], stdout=subprocess.DEVNULL) as workers:
        try:
            seconds_for(lambda: upload(range(WARM_UP)))
            print(PAGES / seconds_for(lambda: upload(range(WARM_UP, WARM_UP + PAGES))), PAGES / seconds_for(read_again))
        finally:
            workers.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
