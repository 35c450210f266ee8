"""From a variant in the synopsis to its sign in the workbench, in Chromium."""

# ruff: noqa: F401, F811  # The cast is the database tests'.

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from scans.tiles import write_tiles
from tests.platform.conftest import committing, edition, editor, page, project
from tests.platform.study.conftest import cite


def test_a_variant_leads_to_its_page_where_a_key_takes_the_parallels_reading(
    database_beside_browser, live_server, settings, tmp_path, page, editor, cite, new_tab
):
    settings.CACHE_DIR, page.width = tmp_path, 200
    page.save()
    write_tiles(np.full((page.height, page.width), 255, np.uint8), page.tiles_folder)
    for witness, mdc in (("G1T", "S34-N35-V31-G17"), ("G2T", "S34-N35-V13-G17"), ("T2L", "S34-//-V31-G17")):
        cite(witness, mdc)
    tab, session = new_tab(), editor.client.cookies[settings.SESSION_COOKIE_NAME]
    tab.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    tab.goto(f"{live_server.url}/spells/{page.project.spell_set.get().pk}/")

    variant = tab.locator("td.substitution a")
    variant.click()
    expect(tab.locator("#loupe li")).to_have_text(["G1TV31", "G2TV13", "T2LV31"])
    assert Axe().run(tab).generate_snapshot() == ""
    for key in ("ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"):
        tab.keyboard.press(key)
    expect(variant).to_be_focused()
    tab.get_by_label("Facsimile", exact=True).check()
    assert "/crop/" in variant.evaluate("sign => getComputedStyle(sign, '::before').backgroundImage")

    variant.press("Enter")
    expect(tab.locator("#parallels-verdict")).to_have_text("None of 2 parallels agrees")
    for key in ("ArrowUp", "ArrowUp", "Space"):  # The machine doubts every sign, and the disputed one comes first.
        tab.keyboard.press(key)
    expect(tab.locator("#sign-code")).to_have_text("V13")
    expect(tab.locator("#mdc")).to_have_value("S34-N35-V13-G17")
    tab.keyboard.press(";")
    expect(tab.locator("#mdc")).to_have_value("S34-N35-V31-G17")
    expect(tab.locator("#parallels-verdict")).to_have_text("Both parallels agree")
    tab.close()
