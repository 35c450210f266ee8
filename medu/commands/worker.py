"""`medu worker`."""

import logging
import os
from argparse import ArgumentParser, Namespace

import django
from django.db import DatabaseError, connection
from kombu.exceptions import OperationalError

from medu.supervisor import Command, supervise

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    spare_cores = min(max((os.cpu_count() or 1) - 1, 1), 4)
    parser.add_argument(
        "--readers", metavar="N", type=int, default=spare_cores, help="pages read at once (default: %(default)s)"
    )


def run(options: Namespace) -> int:
    django.setup()
    supervise(workers(options.readers), sweep)
    return 0


def workers(readers: int) -> list[Command]:
    """Each queue has workers of its own, so that a person never waits behind a volume."""
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "C_FORCE_ROOT": "1"}
    return [
        [
            "celery", "--quiet", "--app", "medu.celery", "worker", "--queues", queue, "--hostname", f"{queue}-{os.getpid()}@%h",
            "--concurrency", str(max(count, 1)), "--without-gossip", "--without-mingle", "--without-heartbeat",
        ]
        for queue, count in (("now", 1), ("bulk", readers))
    ]  # fmt: skip


def sweep() -> None:
    from corpus import jobs

    try:
        jobs.sweep()
    except (DatabaseError, OperationalError, OSError) as error:
        log.warning("Jobs cannot be woken just now: %s", error)
        connection.close()
