"""`medu serve`."""

import os
import socket
import sys
from argparse import ArgumentParser, Namespace

import django
from django.conf import settings
from django.db import OperationalError

from medu.commands import worker
from medu.supervisor import supervise


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--data-dir", metavar="DIR", help="where everything is kept; also MEDU_DATA_DIR")
    parser.add_argument("--no-workers", action="store_true", help="when `medu worker` runs elsewhere")
    worker.add_readers(parser)


def run(options: Namespace) -> int:
    is_ipv6 = ":" in options.host
    address = f"[{options.host}]" if is_ipv6 else options.host
    try:
        socket.create_server(
            (options.host, options.port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET
        ).close()
    except (OSError, OverflowError) as error:
        sys.exit(f"medu serve: cannot listen on {address}:{options.port} ({error}). Choose another with --port.")
    is_every_address = options.host in ("0.0.0.0", "::")  # noqa: S104
    if not os.environ.get("MEDU_PUBLIC_URL"):
        os.environ["MEDU_PUBLIC_URL"] = f"http://{'localhost' if is_every_address else address}:{options.port}"
    django.setup()
    from medu.keeping import upgrades

    try:
        if upgrades.is_ahead():
            sys.exit("medu serve: a newer Medu has upgraded this database. Install that version again.")
        if copy := upgrades.upgrade():
            print(f"The database is upgraded. It is kept as it was in {copy}.", flush=True)
    except OperationalError as error:
        sys.exit(f"medu serve: the database cannot be reached. {error}")
    web = [
        "gunicorn", "medu.wsgi", "--bind", f"{address}:{options.port}", "--workers", "4", "--threads", "6", "--preload",
        "--graceful-timeout", "2", "--log-level", "warning", "--no-control-socket",
    ]  # fmt: skip
    announced = False

    def tick() -> None:
        nonlocal announced
        if not announced:
            announced = _announce("localhost" if is_every_address else options.host, options.port)
        if not options.no_workers:
            worker.sweep()

    supervise([] if options.no_workers else worker.workers(options.readers), tick, web)
    return 0


def _announce(host: str, port: int) -> bool:
    """Only once the server answers, so that the link works when it is clicked."""
    from corpus import first_account

    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    lines = [f"Medu is at {settings.PUBLIC_URL}/ and keeps its data in {settings.DATA_DIR}. Ctrl-C stops it."]
    if path := first_account.path():
        lines += ["Create the first account with this link, which works once:", f"\n    {settings.PUBLIC_URL}{path}\n"]
    print("\n".join(lines), flush=True)
    return True
