"""Each stated limit, against a real server whose every process may have 600 MB. Accepting the input would take more."""

import json
import struct
import zlib
from io import BytesIO
from zipfile import ZipFile

import pypdfium2
import pytest

from benchmarks import servers
from benchmarks.client import Caller

RATE = 1_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    capped = [servers.program("prlimit"), f"--data={600 * 2**20}"]
    medu = servers.Installation(
        tmp_path_factory.mktemp("capped"), capped, MEDU_JSON_LOGS="true", MEDU_REQUESTS_A_MINUTE=str(RATE),
        OPENBLAS_NUM_THREADS="1",
    )  # fmt: skip
    medu.sessions = medu.ask("benchmarks.installation", 1)
    with medu.start("serve", "--port", str(medu.port)):
        servers.wait_for(lambda: servers.is_listening(medu.port))
        yield medu
    assert "Traceback" not in medu.log


@pytest.fixture
def lead(server):
    return Caller(server, server.sessions[0])


def png_claiming(side):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(bytes(999))) + chunk(b"IEND", b"")
    )


def pdf_of(pages):
    document = pypdfium2.PdfDocument.new()
    for _ in range(pages):
        document.new_page(595, 842)
    document.save(file := BytesIO())
    return file.getvalue()


def zip_claiming(size, *names):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "a")
            archive.getinfo(name).file_size = size
    return file.getvalue()


def test_pixels_and_pages_and_the_log_of_their_jobs(server, lead):
    edition = lead.post("projects/1/editions", title="Too much")["id"]
    for name, content in (("pixels", png_claiming(40_000)), ("pages", pdf_of(2_001))):
        lead.upload(f"editions/{edition}/upload", name, content)

    def errors():
        failed = lead.get("projects/1/jobs/?state=failed")["results"]
        return len(failed) == 2 and sorted(job["error"] for job in failed)

    pages, pixels = servers.wait_for(errors, every=0.3)
    assert ("more than 2,000 pages" in pages, "limit is 150 million" in pixels) == (True, True)
    logged = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    assert {"open_upload", "import_page"} <= {entry.get("kind") for entry in logged}


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.zip", lambda: zip_claiming(3 * 2**30, "a.csv", "b.csv"), "over 4,096 MB"),
        ("a.xlsx", lambda: zip_claiming(2**29, "[Content_Types].xml", "xl/a.xml"), "over 512 MB"),
        ("rows.csv", lambda: b"section,witness\n" + b"".join(b"%d,W\n" % n for n in range(500_001)), "500,000 rows"),
        ("long.csv", lambda: b"section,witness,mdc\na,W," + b"A1-" * 5_001, "at most 5,000 signs"),
        ("deep.csv", lambda: b"section,witness,mdc\na,W," + b"(" * 60_000, "nested"),
    ],
)
def test_archives_rows_and_texts(lead, name, make, cause):
    row = lead.upload("projects/1/imports", name, make(), kind="lines")
    row = servers.wait_for(lambda: (now := lead.get(f"imports/{row['id']}/"))["state"] != "checking" and now, every=0.3)
    assert cause in row["report"]["errors"][0]["cause"]


def test_typed_text(lead):
    table = b"section,witness,mdc\na,W,A1"
    pk = lead.upload("projects/1/imports", "a.csv", table, kind="lines")["id"]
    lead.get_when(f"imports/{pk}/", "state", "previewed")
    lead.post(f"imports/{pk}/confirm")
    lead.get_when(f"imports/{pk}/", "state", "done")
    for mdc, cause in (("A1-" * 20_000, "50000 characters"), ("(" * 40_000, "nested"), ("a-" * 6_000, "5,000 signs")):
        for verb in ("retype", "preview"):
            refusal = lead.send("POST", f"drafts/1/{verb}/", json={"action": "1" * 32, "version": 1, "mdc": mdc})
            assert cause in refusal.json()["error"]["message"]


@pytest.mark.parametrize(
    ("kind", "size", "cause"),
    [("multipart/form-data; boundary=a", 5 * 2**30, "at most 4,096 MB"), ("application/json", 2**30, "over 2.5 MB")],
)
def test_a_request_is_refused_by_its_stated_size_before_any_of_it_is_sent(server, kind, size, cause):
    refusal = Caller(server, "").send(
        "POST", "editions/1/upload/", headers={"Content-Type": kind, "Content-Length": str(size)}
    )
    assert (refusal.status, cause in refusal.json()["error"]["message"]) == (413, True)


def test_one_callers_rate_holds_up_nobody_else(server, lead):
    stranger = Caller(server, "")  # It keeps its connection, and so stays with one process.
    answers = (stranger.send("GET", "/healthz") for _ in range(3 * RATE))
    refusal = next(answer for answer in answers if answer.status != 200)
    assert (refusal.status, refusal.headers["Retry-After"], b"1,000 requests" in refusal.data) == (429, "60", True)
    assert lead.get("me/")["user"]["username"] == "person0"
