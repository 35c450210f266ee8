"""From a table of lines to boxes on a page, in Chromium."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks import servers
from recognition.sample import TEXTS
from tests.system.conftest import sign_up

MDC = TEXTS["X1A"][1]


def test_a_table_is_previewed_imported_and_aligned_to_a_page(tmp_path, new_tab):
    medu = servers.Installation(tmp_path)
    (table := tmp_path / "lines.csv").write_text(f"spell;code_text;witness;mdc\n237;iii 307b;X1A;{MDC}-A1")
    with medu.start("serve", "--port", str(medu.port)):
        sign_up(tab := new_tab(), medu.first_account_link(), "scholar")
        tab.get_by_role("button", name="Open a sample project").click()
        tab.get_by_role("link", name="Import", exact=True).click()
        tab.get_by_label("Files").set_input_files(table)
        tab.get_by_role("button", name="Preview").click()
        expect(tab.get_by_role("cell", name="III 307 b")).to_be_visible()
        assert Axe().run(tab).violations_count == 0
        tab.get_by_role("button", name="Import", exact=True).click()
        tab.get_by_role("link", name="texts").click()
        tab.get_by_role("link", name="III 307 b X1A").click()
        expect(tab.get_by_alt_text(MDC)).not_to_have_js_property("naturalWidth", 0)
        tab.get_by_role("button", name="Submit", exact=True).click()
        expect(tab.locator(".status")).to_have_text("Submitted")

        tab.goto(f"{medu.url}/editions/1/")
        tab.get_by_role("link", name="0 of 10 verified").click()
        tab.get_by_role("button", name="Open region 6", exact=True).click()
        tab.locator("#typeset svg").wait_for()
        for mdc in ("", MDC):
            tab.get_by_label("Manuel de Codage").fill(mdc)
            tab.keyboard.press("Enter")
            expect(tab.locator("#retype-actions")).to_be_hidden()
        expect(tab.locator("#aligning")).to_contain_text("8 of 8 have no box")
        tab.keyboard.press("Shift+M")
        expect(tab.locator("#aligning span")).to_be_empty()
    assert "Traceback" not in medu.log
