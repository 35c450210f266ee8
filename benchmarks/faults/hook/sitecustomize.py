"""Python runs this at start. It kills any worker that opens an upload with a certain ending, as a crash would."""

import os
import signal
import sys
from typing import Any

FATAL = b"crashes its reader"


def _crash_on_opening(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and arguments[1] == "r" and "/uploads/" in str(arguments[0]) and "--app=medu.celery" in sys.argv:
        file = os.open(arguments[0], os.O_RDONLY)
        ending = os.pread(file, len(FATAL), max(os.fstat(file).st_size - len(FATAL), 0))
        os.close(file)
        if ending == FATAL:
            os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "sitecustomize":
    sys.addaudithook(_crash_on_opening)
