"""The main job in Chromium, against PostgreSQL, Redis and a real worker."""

import csv
import json
import subprocess
import sys
from io import StringIO
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from benchmarks import servers
from benchmarks.servers import COMPOSE
from recognition.sample import TEXTS
from tests.system.conftest import sign_up, team_installation


@pytest.fixture(scope="module")
def medu(tmp_path_factory, postgresql):
    with team_installation(tmp_path_factory.mktemp("team"), postgresql) as installation:
        yield installation
    assert "Traceback" not in installation.log


def test_one_person_corrects_a_page_another_verifies_it_and_clients_get_that_text(medu, new_tab, sample_png):
    first, second = new_tab(), new_tab()
    sign_up(first, medu.first_account_link(), "first")
    first.get_by_label("Name").fill("Coffins")
    first.get_by_role("button", name="Create project").click()
    first.get_by_role("link", name="Members").click()
    first.get_by_role("button", name="Make a link").click()
    sign_up(second, first.locator("#secret").inner_text(), "second")

    first.get_by_role("link", name="Editions").click()
    first.get_by_label("Title").fill("Coffin Texts")
    first.get_by_label("Volume").select_option("III")
    first.get_by_role("button", name="Add edition").click()
    files = [("page.png", sample_png), ("torn.png", sample_png[:900])]
    first.get_by_label("Files").set_input_files(
        [{"name": name, "mimeType": "image/png", "buffer": content} for name, content in files]
    )
    first.get_by_label("First printed page").fill("307")
    first.get_by_role("button", name="Upload").click()
    expect(first.locator(".notice.error:visible")).to_contain_text("torn.png: The file is damaged")
    first.get_by_role("link", name="0 of 10 verified").click()

    first.get_by_label("Spell", exact=True).first.fill("237")
    for field, siglum in zip(first.get_by_label("Witness", exact=True).all(), TEXTS, strict=False):
        field.fill(siglum)
    first.get_by_role("button", name="Accept regions").click()
    expect(first.get_by_label("Section", exact=True).last).to_have_value("III 307 b")
    expect(first.get_by_label("Witness", exact=True).last).to_have_value("Z1C")

    first.get_by_role("button", name="Open region 1", exact=True).click()
    expect(first.locator("#mdc")).to_have_value(TEXTS["X1A"][0])
    for key in ("ArrowDown", "/", "o", "w", "l", "Enter"):
        first.keyboard.press(key)
    corrected = TEXTS["X1A"][0].replace("G1", "G17")
    expect(first.locator("#mdc")).to_have_value(corrected)
    first.get_by_text("History of this sign").click()
    expect(first.locator("#sign-history li").first).to_contain_text("Corrected: G1 → G17first")
    first.get_by_role("button", name="Submit", exact=True).click()
    expect(first.locator("#text-hint")).to_contain_text("another reviewer")

    second.goto(first.url)
    second.get_by_role("button", name="Verify", exact=True).click()
    expect(first.locator("#text-status")).to_have_text("Verified")

    second.get_by_role("link", name="Coffins").click()
    with second.expect_download() as download:
        second.get_by_role("link", name="MORTEXVAR CSV").click()
    downloaded = download.value.path().read_text(encoding="utf-8")
    assert medu.run("export").stdout == downloaded
    second.get_by_role("link", name="API tokens").click()
    second.get_by_label("What it is for").fill("MORTEXVAR")
    second.get_by_role("button", name="Make token").click()
    headers = {"Authorization": f"Bearer {second.locator('#secret').inner_text()}"}
    with urlopen(Request(f"{medu.url}/api/v1/transcriptions/", headers=headers)) as response:
        (from_api,) = json.load(response)["results"]
    (from_csv,) = csv.DictReader(StringIO(downloaded))
    assert {name: str(from_api[name]) for name in from_csv if name != "verified_at"}.items() <= from_csv.items()
    expected = {"spell": "CT237", "code_text": "III 307 a", "witness": "X1A", "mdc": corrected, "verified_by": "second"}
    assert expected.items() <= from_csv.items()


def test_the_containers_health_checks_pass_only_when_they_should(medu, tmp_path):
    *_, script = COMPOSE["web"]["healthcheck"]["test"]
    for port, status in ((medu.port, 0), (servers.free_port(), 1)):
        assert (
            subprocess.run([sys.executable, "-c", script.replace("8000", str(port))], capture_output=True).returncode
            == status
        )
    check = COMPOSE["worker"]["healthcheck"]["test"][2:]
    servers.wait_for(lambda: medu.run(*check).returncode == 0)
    assert servers.Installation(tmp_path).run(*check).returncode == 1


def test_compose_keeps_data_on_volumes_and_publishes_only_the_web_port():
    assert {name for name, service in COMPOSE.items() if "healthcheck" in service} == {
        "web",
        "worker",
        "postgres",
        "redis",
    }
    assert {name: service["ports"] for name, service in COMPOSE.items() if "ports" in service} == {
        "web": ["127.0.0.1:8000:8000"]
    }
    assert COMPOSE["web"]["volumes"] == COMPOSE["worker"]["volumes"] == ["data:/data"]
