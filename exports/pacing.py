"""A download would take a whole core for many seconds. While people are working, it takes a fifth of one."""

import time
from multiprocessing.sharedctypes import RawValue

from exports.streams import Pieces

BUSY_FOR, REST, LONGEST_REST = 0.15, 4, 1  # Seconds after a request; times as long as a piece took; seconds.

_last_request = RawValue("d")  # Made before the web server forks, and so shared by its processes.


def note_request(**_: object) -> None:
    _last_request.value = time.monotonic()


def paced(pieces: Pieces) -> Pieces:
    started = began = time.monotonic()
    for piece in pieces:
        if _last_request.value > max(began, (now := time.monotonic()) - BUSY_FOR):
            time.sleep(min(REST * (now - started), LONGEST_REST))
        yield piece
        started = time.monotonic()
