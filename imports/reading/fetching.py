"""Downloads from the public web, within limits of size and time.

A host's name is looked up once for each request. Its addresses are checked, and the connection is made to those very
addresses, so neither a redirect nor a name that changes its answer leads to a private one. No proxy, cookie or
password is used.
"""

import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse
from pathlib import Path
from threading import Timer
from urllib.parse import urljoin, urlsplit

from django.utils.encoding import iri_to_uri

from corpus.errors import Refusal
from imports.reading.addresses import is_public

MAX_REDIRECTS = 5
CONNECT_SECONDS = 10

_PORTS = {"http": 80, "https": 443}
_REDIRECTS = (301, 302, 303, 307, 308)
_CHUNK = 2**16


def fetch(url: str, to: Path, *, most_bytes: int, seconds: float) -> None:
    """The limits cover the redirects too. The file appears only when it is whole."""
    deadline, partial, where = time.monotonic() + seconds, to.with_suffix(".part"), url
    try:
        for _ in range(MAX_REDIRECTS + 1):
            with _response(where, deadline) as response:
                if response.status in _REDIRECTS and response.getheader("Location"):
                    where = urljoin(where, response.getheader("Location"))
                    continue
                if response.status != HTTPStatus.OK:
                    raise Refusal(f"The server answered with status {response.status}.", place=url)
                _save(response, partial, most_bytes)
            partial.replace(to)
            return
        raise Refusal(f"The server redirects more than {MAX_REDIRECTS} times.")
    except (Refusal, OSError, HTTPException, ValueError) as error:
        partial.unlink(missing_ok=True)
        is_late = time.monotonic() >= deadline
        raise Refusal(f"It took more than {seconds:g} seconds." if is_late else _cause(error), place=url) from error


def _cause(error: Exception) -> str:
    match error:
        case Refusal():
            return str(error)
        case ssl.SSLError():
            return "The server's certificate is not trusted, or it does not speak https."
        case socket.gaierror():
            return "There is no server of that name, or this computer is offline."
        case ValueError():
            return "This is not a web address."
    return "The server could not be reached, or broke off."


@contextmanager
def _response(url: str, deadline: float) -> Iterator[HTTPResponse]:
    parts = urlsplit(iri_to_uri(url))
    host = (urlsplit(url).hostname or "").encode("idna").decode()
    if parts.scheme not in _PORTS or not host or parts.username is not None:
        raise Refusal("Only http and https addresses are fetched, and none with a password.")
    port = parts.port or _PORTS[parts.scheme]
    with ExitStack() as stack:
        link = stack.enter_context(_connected(host, port, deadline))
        stack.enter_context(_cut_off(link, deadline))
        connection = stack.enter_context(closing(HTTPConnection(host, port)))
        connection.default_port = _PORTS[parts.scheme]
        connection.sock = _tls().wrap_socket(link, server_hostname=host) if parts.scheme == "https" else link
        path = f"{parts.path or '/'}?{parts.query}".removesuffix("?")
        connection.request("GET", path, headers={"User-Agent": "Medu", "Accept": "*/*"})
        yield stack.enter_context(connection.getresponse())
        if time.monotonic() >= deadline:  # To a body of no stated length, being cut off looks like its end.
            raise TimeoutError


def _connected(host: str, port: int, deadline: float) -> socket.socket:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    if not all(is_public(str(address[0])) for *_, address in found):
        raise Refusal("This leads to a private network, and Medu fetches only from the public web.")
    for family, kind, protocol, _, address in found:
        with suppress(OSError), ExitStack() as unless_connected:
            link = unless_connected.enter_context(socket.socket(family, kind, protocol))
            link.settimeout(min(CONNECT_SECONDS, max(deadline - time.monotonic(), 0)))
            link.connect(address)
            link.settimeout(None)
            unless_connected.pop_all()
            return link
    raise ConnectionError


@contextmanager
def _cut_off(link: socket.socket, deadline: float) -> Iterator[None]:
    """A timeout on each read would let a server that sends a byte at a time hold a worker for ever."""

    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with link.dup() as handle:  # TLS takes the original over.
        timer = Timer(deadline - time.monotonic(), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _save(response: HTTPResponse, path: Path, most_bytes: int) -> None:
    """Nothing is asked for compressed, and nothing is decompressed."""
    with path.open("wb") as file:
        while file.tell() + (response.length or 0) <= most_bytes:
            if not file.write(response.read(_CHUNK)):
                if response.length:
                    raise ConnectionError
                return
    raise Refusal(f"It is larger than {most_bytes / 2**20:,g} MB.")
