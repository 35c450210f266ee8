"""Private PostgreSQL, Redis and Medu servers on loopback, from the system's own programs. The tests use them too."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar
from unittest import SkipTest
from uuid import uuid4

import psutil
import psycopg2
import yaml

MEDU = (sys.executable, "-m", "medu")
ROOT = Path(__file__).parents[1]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
Result = TypeVar("Result")


def program(*names: str) -> str:
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"], "/usr/sbin"]
    if path := next(filter(None, (shutil.which(name, path=os.pathsep.join(folders)) for name in names)), None):
        return path
    raise missing(f"{names[0]} is not installed.")


def missing(what: str) -> Exception:
    """It skips a test, except in CI."""
    return OSError(what) if os.environ.get("CI") else SkipTest(what)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def wait_for(condition: Callable[[], Result | None], seconds: float = 60, every: float = 0.1) -> Result:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(every)
    return result


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Service:
    """A program that runs within a `with`, and can be killed and started again meanwhile."""

    def __init__(self, command: Sequence[str | Path], port: int = 0, **options: Any) -> None:
        self._command, self.port, self._options = command, port, options

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait(120)

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, stdin=subprocess.DEVNULL, **self._options)

    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self) -> None:
        """With SIGKILL, and all that it has started."""
        kill([psutil.Process(self.process.pid), *self.children()])
        self.process.wait()


class PostgreSQL(Service):
    def start(self) -> None:
        """After a kill it does not start until the last of its old processes is gone."""

        def is_ready() -> bool:
            if self.process.poll() is not None:
                Service.start(self)
            with suppress(psycopg2.OperationalError):
                return bool(self.rows("postgres", "SELECT 1"))
            return False

        super().start()
        wait_for(is_ready)

    def rows(self, database: str, query: str) -> list[tuple[Any, ...]]:
        with closing(psycopg2.connect(self.url_of(database))) as connection, connection.cursor() as cursor:
            connection.autocommit = True
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else []

    def url_of(self, database: str) -> str:
        return f"postgres://medu@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        self.rows("postgres", f"CREATE DATABASE {(name := f'medu_{uuid4().hex}')}")
        return self.url_of(name)


@contextmanager
def postgresql(*settings: str) -> Iterator[PostgreSQL]:
    initdb = Path(program("initdb")).resolve()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="medu-postgresql-") as folder:
        if user:
            shutil.chown(folder, user)
        options: Any = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        create = [str(initdb), "-D", "db", "-U", "medu", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(create, check=True, **options)
        address = "-p", str(port := free_port()), "-h", "127.0.0.1", "-k", ""
        with PostgreSQL([initdb.with_name("postgres"), "-D", "db", *address, *settings], port, **options) as server:
            yield server


class Redis(Service):
    """As docker-compose.yml starts it, with nothing kept on the disk."""

    def __init__(self) -> None:
        address = "--port", str(port := free_port()), "--bind", "127.0.0.1"
        super().__init__(
            [program("redis-server"), *COMPOSE["redis"]["command"][1:], *address], port, stdout=subprocess.DEVNULL
        )
        self.url = f"redis://127.0.0.1:{port}/0"

    def start(self) -> None:
        super().start()
        wait_for(lambda: is_listening(self.port))


class Installation:
    """A Medu with its own data folder, run by its own command from outside the checkout."""

    def __init__(self, folder: Path, within: Sequence[str] = (), **variables: str) -> None:
        """`within` goes before every command."""
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program, self._python = [*within, str(Path(sys.executable).with_name("medu"))], [*within, sys.executable]
        self.environment = in_folder(folder / "data") | variables
        folder.mkdir(exist_ok=True)

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    @contextmanager
    def start(self, *arguments: str) -> Iterator[Service]:
        with (
            (self.folder / "log").open("a") as log,
            Service([*self.program, *arguments], env=self.environment, cwd=self.folder, stdout=log, stderr=log) as own,
        ):
            yield own

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*self.program, *arguments]
        return subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)

    def ask(self, module: str, *arguments: object) -> Any:
        """Run one of the benchmarks' modules on this installation's data. It prints its answer as JSON."""
        command = [*self._python, "-m", module, *map(str, arguments)]
        return json.loads(subprocess.check_output(command, env=self.environment | {"PYTHONPATH": str(ROOT)}))

    def first_account_link(self) -> str:
        return wait_for(lambda: re.search(r"http://\S+/first-account/\S+", self.log))[0]


def in_folder(folder: Path | str) -> dict[str, str]:
    """The environment of a one-computer Medu with its data there, whatever this one points at."""
    return os.environ | {"MEDU_DATA_DIR": str(folder), "MEDU_PUBLIC_URL": "", "DATABASE_URL": "", "REDIS_URL": ""}
