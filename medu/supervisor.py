"""Keeps child processes running until it is told to stop, and then stops them all."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Event

log = logging.getLogger(__name__)

TICK = 1.0  # Seconds.
GRACE = 4.0  # For a child to finish. A job cut short is taken up again when its lease ends.

Command = Sequence[str]  # A Python module and its arguments.


def supervise(commands: Sequence[Command], every_tick: Callable[[], None]) -> None:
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
        _stop(children)


def _start(command: Command) -> subprocess.Popen[bytes]:
    # In a process group of its own, so that Ctrl-C reaches only this process and whatever it forks can be ended.
    # -P keeps a folder named `corpus` or `mdc` in the working directory from being imported.
    child = [sys.executable, "-P", "-m", "medu.child", *command]
    return subprocess.Popen(child, stdin=subprocess.PIPE, process_group=0)  # noqa: S603


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(max(deadline - time.monotonic(), 0))
        _kill(child)


def _kill(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.communicate()
