"""`medu worker`."""

import logging
import os
from argparse import ArgumentParser, Namespace

import django
from django.db import connection

from medu import pulse
from medu.supervisor import Command, supervise

log = logging.getLogger(__name__)


def add_readers(parser: ArgumentParser) -> None:
    spare_cores = min(max((os.cpu_count() or 1) - 1, 1), 4)
    parser.add_argument("--readers", metavar="N", type=int, default=spare_cores, help="pages read at once")


def add_arguments(parser: ArgumentParser) -> None:
    add_readers(parser)
    parser.add_argument("--check", action="store_true", help="exit 1 unless this machine's workers are running")


def run(options: Namespace) -> int:
    if options.check:
        return 0 if pulse.is_beating() else 1
    django.setup()
    supervise(workers(options.readers), sweep)
    return 0


def workers(readers: int) -> list[Command]:
    """Each queue has workers of its own, so that a person never waits behind a volume."""
    celery = ["celery", "--quiet", "--app=medu.celery", "worker", "--without-gossip", "--without-mingle"]
    pools = {
        "now": ["--concurrency=1"],
        "bulk": [f"--concurrency={max(readers, 1)}"],
        "long": ["--concurrency=1", "--max-tasks-per-child=1"],  # So that torch's memory is given back.
    }
    return [
        [*celery, "--without-heartbeat", f"--queues={queue}", f"--hostname={queue}@%h", *pool]
        for queue, pool in pools.items()
    ]


def sweep() -> None:
    from corpus import jobs

    try:
        jobs.sweep()
        pulse.beat()
    except Exception as error:  # Each driver raises its own kinds, and any would end the supervisor and its workers.
        log.warning("Jobs cannot be woken just now: %s", error)
        connection.close()
