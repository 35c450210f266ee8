"""A signed-in person, over real HTTP."""

import time
from typing import Any
from uuid import uuid4

from urllib3 import BaseHTTPResponse, HTTPConnectionPool

from benchmarks.servers import Installation, wait_for

CSRF = "x" * 32


class Caller:
    """A path that does not begin with a slash is the API's."""

    def __init__(self, medu: Installation, session: str, seconds: float = 600) -> None:
        headers = {"Cookie": f"medu_session={session}; medu_csrf={CSRF}", "X-CSRFToken": CSRF}
        self._pool = HTTPConnectionPool("127.0.0.1", medu.port, seconds, headers=headers, retries=False)
        self.milliseconds = 0.0  # Of the last request.

    def send(self, method: str, path: str, **options: Any) -> BaseHTTPResponse:
        started = time.perf_counter()
        response = self._pool.request(method, path if path[0] == "/" else f"/api/v1/{path}", **options)
        self.milliseconds = 1000 * (time.perf_counter() - started)
        return response

    def get(self, path: str) -> Any:
        return _answer(path, self.send("GET", path))

    def post(self, path: str, **body: Any) -> Any:
        return _answer(path, self.send("POST", f"{path}/", json={"action": str(uuid4()), **body}))

    def upload(self, path: str, name: str, content: bytes, **fields: str) -> Any:
        parts = {"action": str(uuid4()), "files": (name, content), **fields}
        return _answer(path, self.send("POST", f"{path}/", fields=parts))

    def get_when(self, path: str, name: str, *values: object) -> Any:
        return wait_for(lambda: answer if (answer := self.get(path))[name] in values else None, 600, every=0.05)


def _answer(path: str, response: BaseHTTPResponse) -> Any:
    assert response.status < 300, (path, response.status, response.data[:500])
    return response.json()
