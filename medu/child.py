"""`python -m medu.child MODULE ARGUMENTS` runs a module for the supervisor, and ends it if the supervisor is killed.

Otherwise an orphan would keep the port, and Medu could not be started again.
"""

import os
import runpy
import signal
import sys
from threading import Thread


def _end_with_supervisor() -> None:
    os.read(0, 1)  # It holds the other end of this pipe, and writes nothing.
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    Thread(target=_end_with_supervisor, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
