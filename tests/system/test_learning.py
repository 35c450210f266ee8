"""Learning in Chromium, with real workers."""

import re

from playwright.sync_api import expect

from tests.system.conftest import press


def test_a_correction_is_offered_to_its_look_alikes_and_shows_on_every_screen(open_region):
    tab = open_region(6)
    press(tab, "/")
    tab.keyboard.type("S35")
    press(tab, "Enter")
    expect(tab.get_by_role("button", name="Fix the 4 others like this S35")).to_be_visible()
    press(tab, "Shift+F")
    tab.get_by_label("Not this").last.check()
    tab.get_by_role("button", name="Fix them").click()
    press(tab, "Shift+W")
    expect(tab.locator("#why")).to_contain_text("The model alone read S34")

    tab.get_by_role("link", name="Find similar signs").click()
    expect(tab.locator(".crops li").first).to_contain_text("S35")
    pad = tab.locator("#sketch").bounding_box()
    tab.mouse.move(pad["x"] + 20, pad["y"] + 100)
    tab.mouse.down()
    for step in range(1, 13):
        tab.mouse.move(pad["x"] + 20 + 15 * step, pad["y"] + 100 + 22 * (step % 2))
    tab.mouse.up()
    tab.get_by_role("button", name="Search for the sketch").click()
    expect(tab.locator("#named li").first).to_contain_text("N35")

    tab.get_by_role("link", name="Report").click()
    expect(tab.locator(".confusion")).to_contain_text("4 times")
    expect(tab.locator("#by-threshold .scatterlayer .trace")).to_have_count(2)

    tab.get_by_role("link", name="Map").click()
    point = tab.locator("#map .point").first.bounding_box()
    tab.mouse.move(*(middle := (point["x"] + point["width"] / 2, point["y"] + point["height"] / 2)))
    expect(tab.locator("#pointed img")).to_be_visible()
    tab.mouse.click(*middle)
    expect(tab).to_have_url(re.compile(r"/pages/1/#\d+"))
