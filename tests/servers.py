"""Private PostgreSQL, Redis and Medu servers on loopback, from the system's own programs."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg2
import pytest


def program(*names):
    """A missing program skips the test, except in CI."""
    folders = os.pathsep.join(
        [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"], "/usr/sbin"]
    )
    if path := next(filter(None, (shutil.which(name, path=folders) for name in names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return result


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(30)


@contextmanager
def postgresql():
    initdb = Path(program("initdb")).resolve()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="medu-postgresql-") as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(
            [initdb, "-D", "db", "-U", "medu", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"], check=True, **options
        )
        port = free_port()
        with running(
            [initdb.with_name("postgres"), "-D", "db", "-p", str(port), "-h", "127.0.0.1", "-k", "", "-F"], **options
        ):
            ready = [initdb.with_name("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(port), "-U", "medu"]
            wait_for(lambda: subprocess.call(ready) == 0)
            yield port


def new_database(port):
    name = f"medu_{uuid4().hex}"
    with closing(psycopg2.connect(host="127.0.0.1", port=port, user="medu", dbname="postgres")) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
    return f"postgres://medu@127.0.0.1:{port}/{name}"


@contextmanager
def redis(*arguments):
    port = free_port()
    command = [program("redis-server"), *arguments, "--port", str(port), "--bind", "127.0.0.1"]
    with running(command, stdout=subprocess.DEVNULL):
        wait_for(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"


class Installation:
    """A Medu with its own data folder, run by its own command from outside the checkout."""

    def __init__(self, folder, **variables):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [str(Path(sys.executable).with_name("medu"))]
        self.environment = os.environ | {"MEDU_DATA_DIR": str(folder / "data"), **variables}

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @contextmanager
    def start(self, *arguments):
        with (
            (self.folder / "log").open("a") as log,
            running(
                [*self.program, *arguments], env=self.environment, cwd=self.folder, stdout=log, stderr=log
            ) as process,
        ):
            yield process

    def run(self, *arguments):
        return subprocess.run(
            [*self.program, *arguments], env=self.environment, cwd=self.folder, capture_output=True, text=True
        )

    def first_account_link(self):
        return wait_for(lambda: re.search(r"http://\S+/first-account/\S+", self.log))[0]
