"""The broker where there is no Redis: Kombu's folder of messages, made safe for several processes.

Kombu's own lets a worker read a message, or a table of routes, that is still being written, and the worker then dies.
"""

import time
from pathlib import Path
from uuid import uuid4

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps


class Channel(filesystem.Channel):  # type: ignore[misc]
    # Messages go straight to a named queue, so routes can stay in memory.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: object, **options: object) -> None:
        unfinished = Path(self.data_folder_out, f"{time.time_ns()}_{uuid4()}")
        unfinished.write_text(dumps(payload), encoding="utf-8")
        unfinished.rename(f"{unfinished}.{queue}.msg")


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
