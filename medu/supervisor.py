"""Keeps child processes running until it is told to stop, and then stops them all."""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Event

log = logging.getLogger(__name__)

TICK = 1.0  # Seconds.
GRACE = 4.0  # For the web server to answer the requests that it has.
ONE_CORE_EACH = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

Command = Sequence[str]  # A Python module and its arguments.


def supervise(workers: Sequence[Command], every_tick: Callable[[], None], web: Command = ()) -> None:
    """Workers are stopped at once. A job cut short is taken up again when its lease ends."""
    commands = [*workers, *filter(None, [web])]
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children = [_start(command) for command in commands]
    try:
        while not stopping.is_set():
            every_tick()
            for index, child in enumerate(children):
                if child.poll() is not None:
                    log.error("%s stopped with status %s, and is started again.", commands[index][0], child.returncode)
                    _kill(child)
                    children[index] = _start(commands[index])
            stopping.wait(TICK)
    finally:
        if web:
            children[-1].terminate()
            with suppress(subprocess.TimeoutExpired):
                children[-1].wait(GRACE)
        for child in children:
            _kill(child)


def _start(command: Command) -> subprocess.Popen[bytes]:
    # In a process group of its own, so that Ctrl-C reaches only this process and whatever it forks can be ended.
    # -P keeps a folder named `corpus` or `mdc` in the working directory from being imported.
    child = [sys.executable, "-P", "-m", "medu.child", *command]
    return subprocess.Popen(child, env=os.environ | ONE_CORE_EACH, stdin=subprocess.PIPE, process_group=0)  # noqa: S603


def _kill(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.communicate()
