"""Refusals whose messages are written for the person who asked."""

from typing import Any


class Refusal(Exception):
    code, status = "invalid", 400

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class NotAllowed(Refusal):
    code, status = "not_allowed", 403


class Stale(Refusal):
    """Somebody else changed the thing since the caller saw it."""

    code, status = "stale", 409


class Taken(Refusal):
    code, status = "taken", 409
