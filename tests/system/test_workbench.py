"""The workbench in Chromium, on the one-computer set-up and the sample project."""

import re

import pytest
from playwright.sync_api import expect

from recognition.sample import TEXTS
from tests import servers
from tests.system.conftest import PASSWORD, sign_up


@pytest.fixture(scope="module")
def medu(tmp_path_factory):
    installation = servers.Installation(tmp_path_factory.mktemp("laptop"))
    with installation.start("serve", "--port", str(installation.port)):
        installation.link = installation.first_account_link()
        yield installation
    assert "Traceback" not in installation.log


@pytest.fixture
def open_region(medu, new_tab):
    """Opens one of the sample's regions in a new tab. The first call makes the account and the sample."""

    def open_region(number):
        tab = new_tab()
        if link := vars(medu).pop("link", None):
            sign_up(tab, link, "scholar")
            tab.get_by_role("button", name="Open a sample project").click()
            tab.get_by_role("link", name="Generated sample").click()
            tab.get_by_role("link", name="0 of 10 verified").click()
        else:
            tab.goto(f"{medu.url}/pages/1/")
            tab.get_by_label("Username").fill("scholar")
            tab.get_by_label("Password").fill(PASSWORD)
            tab.keyboard.press("Enter")
        tab.get_by_role("button", name=f"Open region {number}", exact=True).click()
        expect(tab.locator("#typeset")).to_be_focused()
        return tab

    return open_region


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def test_keys_typed_faster_than_the_server_answers_all_land_in_order(open_region):
    tab = open_region(1)
    press(tab, "/", "m", "Enter", "d", "u", "d", "Enter", "Delete", "ArrowDown", "Enter")
    expect(tab.locator("#mdc")).to_have_value('[?-G17-?]-Q1-D4-"N"-Q3-N35')
    expect(tab.locator("#saving")).to_have_text("Saved")
    expect(tab.locator("#problem")).to_be_hidden()


def test_typed_mdc_is_previewed_checked_and_saved(open_region):
    tab = open_region(2)
    tab.locator("#mdc").fill("A1::B1")
    expect(tab.locator("#mdc-error")).to_contain_text("Character 4")
    tab.locator("#mdc").fill('i*w-"<img src=x>"')
    expect(tab.locator("#typeset")).to_have_text("<img src=x>")
    press(tab, "Enter")
    expect(tab.locator("#mdc")).to_have_value('M17*G43-"<img src=x>"')


def test_typing_never_overwrites_what_somebody_else_saved_meanwhile(open_region):
    slow, quick = open_region(3), open_region(3)
    slow.locator("#mdc").fill("A1")
    press(quick, "/", "m", "Enter")
    expect(slow.locator("#sign-code")).to_have_text("G17")
    press(slow, "Enter")
    expect(slow.locator("#problem")).to_contain_text("Meanwhile the text has become G17-")
    expect(slow.locator("#mdc")).to_have_value("A1")
    press(slow, "Enter")
    expect(quick.locator("#mdc")).to_have_value("A1")


def test_an_edit_whose_answer_is_lost_is_sent_again_and_lands_once(open_region):
    tab = open_region(5)
    tab.route("**/mark/", lambda route: (route.fetch(), route.abort()), times=1)
    press(tab, "d")
    expect(tab.locator("#saving")).to_contain_text("No connection")
    expect(tab.locator("#saving")).to_have_text("Saved")
    tab.get_by_text("History of this sign").click()
    expect(tab.locator("#sign-history li")).to_have_text([re.compile("Marked: damaged"), re.compile("Read")])


def test_a_drawn_region_is_read_and_a_lone_member_verifies_their_own_work(open_region):
    tab = open_region(6)
    press(tab, "Escape")
    box = tab.locator(".region-box").nth(5).bounding_box()
    tab.get_by_role("button", name="Discard this region").nth(5).click()
    expect(tab.locator(".region-box")).to_have_count(9)
    tab.get_by_role("button", name="Draw a region").click()
    tab.mouse.move(box["x"] - 5, box["y"] - 5)
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] + 5, box["y"] + box["height"] + 5, steps=3)
    tab.mouse.up()
    expect(tab.locator("#mdc")).to_have_value(TEXTS["X1A"][1])

    press(tab, "Escape")
    for name, value in (("Section", "col. 2"), ("Witness", "X1A")):
        tab.get_by_label(name, exact=True).last.fill(value)
    press(tab, "Enter")
    tab.get_by_role("button", name="Submit 1").click()
    tab.get_by_role("button", name="Verify 1").click()
    expect(tab.locator("#citations .status").last).to_have_text("Verified")
