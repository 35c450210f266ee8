"""The API's reference in Chromium, under the content security policy."""

from playwright.sync_api import expect

from benchmarks import servers
from tests.system.conftest import sign_up


def test_the_reference_needs_no_other_host_and_a_write_can_be_tried_twice(new_tab, tmp_path):
    medu, tab, addresses = servers.Installation(tmp_path), new_tab(), []
    tab.on("request", lambda request: addresses.append(request.url))
    with medu.start("serve", "--port", str(medu.port), "--no-workers"):
        sign_up(tab, medu.first_account_link(), "scholar")
        tab.goto(f"{medu.url}/api/v1/")
        tab.locator("#operations-tag-projects").click()
        tab.get_by_text("Start a project, which you then lead.").click()
        tab.get_by_role("button", name="Try it out").click()
        for number in (1, 2):
            tab.get_by_role("button", name="Execute").click()
            expect(tab.locator(".live-responses-table")).to_contain_text(f'"id": {number}')
    assert [address for address in addresses if not address.startswith((medu.url, "data:"))] == []
