"""The commands, each in a process of its own, with its peak memory."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.scale.site import Site
from benchmarks.servers import Installation, PostgreSQL

FORMATS = "xlsx", "signs", "ocr-pt-ct", "jsonl", "jsesh", "tei", "iiif", "page", "alto", "coco"
# A child's peak counts its parent's at the time of the fork, so a small process stands between.
PEAK = (
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
)


def measure(site: Site, database: PostgreSQL) -> Iterator[Figure]:
    medu, table, backup = site.medu, str(site.medu.folder / "lines.csv"), site.medu.folder / "backup.zip"
    yield from _timed(medu, "export", "--output", table, megabytes=200)
    for key in FORMATS:
        yield from _timed(medu, "export", "--format", key, "--output", "/dev/null")
    yield from _timed(medu, "doctor", says="Files: fine\nHistory: fine")
    yield from _timed(medu, "backup", str(backup))
    yield Figure("  the backup's size", backup.stat().st_size / 1e6, "MB")
    restored, empty = (Installation(medu.folder / name, DATABASE_URL=database.new_database()) for name in "ab")
    yield from _timed(restored, "restore", str(backup), says="Restored")
    empty.ask("benchmarks.installation", 1)
    yield from _timed(empty, "import", "lines", table, "--preview", says="Nothing has changed")
    yield from _timed(empty, "import", "lines", table, says="Imported.")
    yield from _timed(empty, "import", "lines", table, says="unchanged")


def _timed(medu: Installation, *arguments: str, says: str = "", megabytes: int | None = None) -> Iterator[Figure]:
    started, command = time.perf_counter(), [sys.executable, "-c", PEAK, *medu.program, *arguments]
    run = subprocess.run(command, env=medu.environment, capture_output=True, text=True)
    assert says in run.stdout if says else run.returncode == 0, run.stdout + run.stderr
    name = " ".join(word for word in arguments if "/" not in word and word != "--output")
    yield Figure(f"medu {name}", time.perf_counter() - started, "s")
    yield Figure("  its peak memory", int(run.stdout.split()[-1]) / 1024, "MB", at_most=megabytes)
