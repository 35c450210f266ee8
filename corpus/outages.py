"""Failures that pass: the database is away or busy, or the disk is full. The same work can be tried again later."""

import errno

from django.db import InterfaceError, OperationalError

from corpus.errors import Refusal

# SQLite's names and PostgreSQL's codes, by their beginnings. Both raise OperationalError for faulty queries too.
_FULL = ("SQLITE_FULL", "SQLITE_IOERR", "53100")
_BUSY = ("SQLITE_BUSY", "08", "40", "53", "57")


class Outage(Refusal):
    pass


class Busy(Outage):
    code, status = "busy", 503

    def __init__(self) -> None:
        super().__init__("The database is busy or out of reach. Try again in a moment.")


class Full(Outage):
    code, status = "full", 507

    def __init__(self) -> None:
        super().__init__("The server’s disk is full. Whoever runs Medu must make room.")


def outage_of(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        return Full() if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "pgcode", None) or "08"  # No connection, no code.
    return Full() if code.startswith(_FULL) else Busy() if code.startswith(_BUSY) else None
