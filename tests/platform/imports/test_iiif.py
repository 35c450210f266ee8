"""Every server here is one that the test starts, on loopback. The first loopback address stands for the public web."""

import json
import socket
import time
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from corpus.errors import Refusal
from corpus.models import Edition, Page
from imports.reading import fetching, manifests
from imports.reading.addresses import is_public
from tests.platform.imports.conftest import counts, errors, history, png, work

PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers.get(self.path, b"HTTP/1.0 404 No\r\n\r\n")
        with suppress(OSError):
            for piece in [answer] if isinstance(answer, bytes) else answer:
                self.wfile.write(piece)


@contextmanager
def serving(address, port=0):
    with ThreadingHTTPServer((address, port), Handler) as server:
        server.asked, server.answers, server.url = [], {}, f"http://{address}:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def ok(body):
    return b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


def redirect(to):
    return f"HTTP/1.0 302 Found\r\nLocation: {to}\r\n\r\n".encode()


@pytest.fixture
def library(monkeypatch):
    monkeypatch.setattr(fetching, "is_public", lambda address: address == PUBLIC)
    with serving(PUBLIC) as server:
        yield server


@pytest.fixture
def intranet(library):
    with ExitStack() as stack:
        try:
            server = stack.enter_context(serving(PRIVATE, library.server_port))
        except OSError:
            pytest.skip("This system has only one loopback address.")
        server.answers["/"] = ok(b"private")
        yield server
        assert server.asked == []


@pytest.fixture
def get(tmp_path):
    def get(url, seconds=20):
        try:
            fetching.fetch(url, tmp_path / "file", most_bytes=2**20, seconds=seconds)
        except Refusal as refusal:
            assert not any(tmp_path.iterdir())
            return str(refusal)
        content = (tmp_path / "file").read_bytes()
        (tmp_path / "file").unlink()
        return content

    return get


def version_2(url, labels):
    def canvas(n, label):
        service = {"@id": f"{url}/i/{n}", "profile": "http://iiif.io/api/image/2/level1.json"}
        return {"label": label, "images": [{"resource": {"@type": "dctypes:Image", "service": service}}]}

    sequence = {"canvases": [canvas(*pair) for pair in enumerate(labels)]}
    label = [{"@value": "Sargtexte", "@language": "de"}, {"@value": "Coffin Texts", "@language": "en"}]
    return {"@type": "sc:Manifest", "label": label, "attribution": "<b>A library</b>", "sequences": [sequence]}


def version_3(url, labels):
    def canvas(n, label):
        image = {"type": "Image", "service": [{"id": f"{url}/i/{n}", "type": "ImageService3"}]}
        body = {"type": "Choice", "items": [image]} if n else image
        return {"label": {"none": [label]}, "items": [{"items": [{"body": body}]}]}

    credit = {"label": {"en": ["Credit"]}, "value": {"en": ["A library"]}}
    canvases = [canvas(*pair) for pair in enumerate(labels)]
    return {"type": "Manifest", "label": {"en": ["Coffin Texts"]}, "requiredStatement": credit, "items": canvases}


@pytest.mark.parametrize(("version", "size"), [(version_2, "full"), (version_3, "max")])
def test_canvases_become_numbered_pages_once(bring, library, version, size):
    library.answers = {f"/i/{n}/full/{size}/0/default.jpg": ok(png(10 + n)) for n in range(4)} | {
        "/m": redirect("/manifest"),
        "/manifest": ok(json.dumps(version(library.url, ["Cover", "p. 307", "Plate", "308"])).encode()),
    }
    previewed = bring.preview("iiif", address=f"{library.url}/m", volume="iii")
    assert (counts(previewed)["pages"], previewed["report"]["notes"][0]["remark"]) == ({"new": 4}, "A library")
    assert library.asked == ["/m", "/manifest"]
    assert bring.confirm(previewed)["state"] == "done"
    work("open_upload")
    assert str(Edition.objects.get()) == "Coffin Texts III"
    assert list(Page.objects.values_list("number", flat=True)) == [None, 307, None, 308]
    before, library.asked = history(), []
    assert counts(bring("iiif", address=f"{library.url}/manifest", volume="III"))["pages"] == {"unchanged": 4}
    assert (history(), library.asked) == (before, ["/manifest"])


def test_one_missing_image_imports_nothing_and_the_rest_are_not_fetched_twice(bring, library):
    first, second = (f"/i/{n}/full/max/0/default.jpg" for n in range(2))
    library.answers[first] = ok(png(10))
    manifest = {"m.json": json.dumps(version_3(library.url, ["1", "2", "3"]))}
    refused = bring.confirm(bring.preview("iiif", manifest, canvases="1-2"))
    assert errors(refused) == [(f"Canvas 2 (2), {library.url}{second}", "The server answered with status 404.")]
    assert not Edition.objects.exists()
    library.answers[second] = ok(png(11))
    assert bring.confirm(bring.outcome(bring.person.post(f"imports/{refused['id']}/check")))["state"] == "done"
    assert library.asked == [first, second, second]


@pytest.mark.parametrize(
    "source", ["<html>", "[" * 10**5, "[]", '[{"type": "Manifest", "items": 1}]', '{"type": "Collection"}']
)
def test_what_is_no_manifest_is_refused(source):
    with pytest.raises(Refusal):
        manifests.read(source)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "192.0.0.8",
        "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%1", "fd00::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1",
        "64:ff9b::10.0.0.1", "2002:a00:1::", "2001:0:1::1", "2001:db8::1",
    ],
)  # fmt: skip
def test_the_rule_knows_private_addresses(address):
    assert not is_public(address)


def test_the_rule_knows_public_addresses():
    assert all(map(is_public, ["11.1.2.3", "2a00:1::1", "::ffff:11.1.2.3", "64:ff9b::11.1.2.3"]))


def test_by_default_loopback_is_refused(get):
    with serving(PUBLIC) as server:
        assert "private network" in get(server.url)
        assert server.asked == []


def test_a_redirect_cannot_lead_to_a_private_address(get, library, intranet):
    library.answers = {"/": redirect(intranet.url), "/loop": redirect("/loop"), "/ftp": redirect(f"ftp://{PUBLIC}/")}
    assert "private network" in get(library.url)
    assert "more than 5 times" in get(f"{library.url}/loop")
    assert "Only http" in get(f"{library.url}/ftp")


def test_a_name_that_changes_its_answer_cannot_either(get, library, intranet, monkeypatch):
    answers = iter([[PUBLIC], [PRIVATE], [PUBLIC, PRIVATE]])
    monkeypatch.setattr(
        socket, "getaddrinfo",
        lambda _, port, **__: [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (ip, port)) for ip in next(answers)],
    )  # fmt: skip
    library.answers["/"] = ok(b"public")
    first, *later = (get(f"http://library.invalid:{library.server_port}") for _ in range(3))
    assert first == b"public"
    assert all("private network" in refusal for refusal in later)


def test_size_is_limited_whatever_the_server_states(get, library):
    library.answers = {
        "/stated": b"HTTP/1.0 200 OK\r\nContent-Length: 9999999\r\n\r\n",
        "/unstated": [b"HTTP/1.0 200 OK\r\n\r\n", *[bytes(2**16)] * 40],
        "/short": ok(b"whole")[:-1],
    }
    assert get(f"{library.url}/stated") == get(f"{library.url}/unstated") == "It is larger than 1 MB."
    assert "broke off" in get(f"{library.url}/short")


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_time_is_limited_for_a_server_that_drips(get, library, start):
    library.answers["/"] = (time.sleep(0.02) or piece for piece in [start, *[b"x"] * 200])
    assert get(library.url, seconds=0.2) == "It took more than 0.2 seconds."
