"""The Export screen in Chromium."""

# ruff: noqa: F401, F811  # The cast is the database tests'.

from hashlib import sha256

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.platform.conftest import committing, edition, editor, lead, page, project, read, reviewer, verify
from tests.platform.exports.conftest import table, write_releases


def test_a_lead_filters_downloads_and_releases(
    database_beside_browser, live_server, settings, project, lead, read, verify, new_tab
):
    def downloaded(control):
        with tab.expect_download() as download:
            control.click()
        return download.value.path().read_bytes()

    verify(*(read(spell="CT237", section="a", witness=siglum) for siglum in ("G1T", "T2L")))
    tab, session = new_tab(), lead.client.cookies[settings.SESSION_COOKIE_NAME]
    tab.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    tab.goto(f"{live_server.url}/projects/{project.pk}/exports/")
    expect(tab.get_by_role("status")).to_contain_text("2 verified texts")
    tab.get_by_role("textbox", name="Witness").fill("t2l")
    expect(tab.get_by_role("status")).to_contain_text("1 verified text.")
    assert Axe().run(tab).violations_count == 0
    live = downloaded(tab.get_by_role("button", name="MORTEXVAR CSV"))
    assert [row["witness"] for row in table(live)] == ["T2L"]

    tab.get_by_label("Name").fill("2027.1")
    tab.get_by_role("button", name="Make release").click()
    expect(tab.get_by_text("Being written").first).to_be_visible()
    write_releases()
    assert downloaded(tab.get_by_role("link", name="MORTEXVAR CSV")) == live
    expect(tab.get_by_text(sha256(live).hexdigest())).to_be_visible()
