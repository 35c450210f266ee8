"""A file that a machine touches while its workers run."""

import socket
import time
from pathlib import Path

from django.conf import settings

LONGEST_SILENCE = 30  # Seconds since the last sweep that went through.


def beat() -> None:
    Path(settings.CACHE_DIR, f"pulse-{socket.gethostname()}").touch()


def is_beating(host: str = "") -> bool:
    """Of this machine, or with "*" of any."""
    pulses = Path(settings.CACHE_DIR).glob(f"pulse-{host or socket.gethostname()}")
    return any(time.time() - path.stat().st_mtime < LONGEST_SILENCE for path in pulses)
