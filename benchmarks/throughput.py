"""Prints the pages a second that real workers take from upload to drafts. `speed` runs it on an empty data folder."""

import os
import subprocess
import sys
import time
from pathlib import Path

import django
from django.core.files.base import ContentFile
from django.core.management import call_command

from benchmarks.figures import MEDU

WARM_UP, PAGES, PATIENCE = 4, 16, 120


def main(plate: Path, readers: str) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "medu.settings"
    django.setup()
    from corpus.actions import editions, people
    from corpus.history import Act
    from corpus.models import Edition, Job, Project, User

    call_command("migrate", verbosity=0)
    user = User.objects.create_user("benchmark")
    project = Project.objects.get(pk=people.create_project(Act(user), "Benchmark"))
    edition = Edition.objects.get(pk=editions.create_edition(Act(user), project, "Plates"))

    def seconds_for(numbers: range) -> float:
        # Bytes after a JPEG's end make each copy a new file.
        files = [ContentFile(plate.read_bytes() + bytes(number), f"{number}.jpg") for number in numbers]
        started = time.perf_counter()
        editions.upload_files(Act(user), edition, files, editions.Numbering())
        while Job.objects.exclude(state="done").exists():
            if time.perf_counter() - started > PATIENCE:
                raise TimeoutError
            time.sleep(0.2)
        return time.perf_counter() - started

    with subprocess.Popen([*MEDU, "worker", "--readers", readers], stdout=subprocess.DEVNULL) as workers:
        try:
            seconds_for(range(WARM_UP))
            print(PAGES / seconds_for(range(WARM_UP, WARM_UP + PAGES)))
        finally:
            workers.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
