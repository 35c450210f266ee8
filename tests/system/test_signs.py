"""A project's own signs, in Chromium."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks import servers
from tests.system.conftest import sign_up


def test_a_sign_is_taught_by_keyboard_and_then_found_in_the_picker_and_the_list(tmp_path, new_tab):
    medu, tab = servers.Installation(tmp_path), new_tab()
    with medu.start("serve", "--port", str(medu.port)):
        sign_up(tab, medu.first_account_link(), "scholar")
        tab.get_by_role("button", name="Open a sample project").click()
        tab.get_by_role("link", name="Generated sample").click()
        tab.get_by_role("link", name="0 of 10 verified").click()
        tab.get_by_role("button", name="Open region 1", exact=True).click()
        expect(tab.locator("#typeset")).to_be_focused()

        tab.keyboard.press("Shift+N")
        tab.keyboard.type("Buck 1")
        tab.keyboard.press("Tab")
        tab.keyboard.type("reed with a tuft\n")
        expect(tab.locator("#mdc")).to_have_value(re.compile("^‹Buck 1›"))
        expect(tab.locator("#typeset use")).to_have_count(1)
        tab.keyboard.press("ArrowDown")
        tab.keyboard.type("/tuft reed")
        tab.locator("#found").get_by_role("button", name="Buck 1").click()
        expect(tab.locator("#typeset use")).to_have_count(2)

        tab.keyboard.type("/Buck 2")
        tab.get_by_role("button", name="Add “Buck 2” to the sign list").click()
        expect(tab.get_by_label("Its new code")).to_be_focused()
        tab.keyboard.press("Enter")
        expect(tab.locator("#sign-code")).to_have_text("Buck 2")

        tab.goto(f"{medu.url}/projects/1/sign-list/")
        expect(tab.get_by_label("Name of Buck 1")).to_have_value("reed with a tuft")
        assert [fault["id"] for fault in Axe().run(tab).response["violations"] if fault["impact"] != "minor"] == []
    assert "Traceback" not in medu.log
