"""The workbench in Chromium, on the one-computer set-up and the sample project. Each test has a region of its own."""

import re
from io import BytesIO

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from recognition.sample import TEXTS
from tests.system.conftest import bounds, press


def reads(tab, mdc):
    expect(tab.locator("#mdc")).to_have_value(mdc)


def drag(tab, start, end):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end, steps=4)
    tab.mouse.up()


def test_keys_typed_faster_than_the_server_answers_all_land_in_order_and_are_undone(open_region):
    tab = open_region(1)
    press(tab, "/", "m", "Enter", "d", "u", "d", "ArrowDown", "Delete", "Enter", ":")
    reads(tab, '[?-G17-?]-Q1-D4:"N"-Q3-N35')
    press(tab, *"zzzzzzz")
    reads(tab, TEXTS["X1A"][0])
    press(tab, "Shift+Z")
    reads(tab, TEXTS["X1A"][0].replace("O4", "G17"))
    expect(tab.locator("#problem, #conflict").first).to_be_hidden()


def test_typed_mdc_is_previewed_checked_saved_and_restored(open_region):
    tab = open_region(2)
    tab.locator("#mdc").fill("A1::B1")
    expect(tab.locator("#mdc-error")).to_contain_text("Character 4")
    tab.locator("#mdc").fill('i*w-"<img src=x>"')
    expect(tab.locator("#typeset")).to_have_text("<img src=x>")
    press(tab, "Enter")
    reads(tab, 'M17*G43-"<img src=x>"')
    press(tab, "h")
    tab.get_by_role("button", name="Restore this").click()
    reads(tab, TEXTS["X2A"][0])


def test_two_people_on_one_column_see_each_other_and_settle_a_conflict(open_region):
    first, second = open_region(3), open_region(3, "colleague")
    expect(first.locator("#company")).to_have_text("Also here: colleague in this text")
    press(first, "/", "m", "Enter")
    press(second, "ArrowDown", "/", "w", "Enter")
    for tab in (first, second):
        reads(tab, TEXTS["Y1B"][0].replace("O4-G1", "G17-G43"))

    second.context.set_offline(True)
    press(second, "ArrowUp", "/", "r", "Enter")
    press(first, "/", "n", "Enter")
    expect(first.locator("#sign-code")).to_have_text("N35")
    second.context.set_offline(False)
    expect(second.locator("#theirs")).to_contain_text(re.compile(r"scholar:\s+N35"))
    expect(second.locator("#mine")).to_contain_text("Read it as r")
    press(second, "y")
    expect(first.locator("#sign-code")).to_have_text("D21")

    first.locator("#mdc").fill("A1")
    press(second, "/", "f", "Enter")
    expect(first.locator("#sign-code")).to_have_text("I9")
    press(first, "Enter")
    expect(first.locator("#theirs")).to_contain_text("colleague: I9-")
    press(first, "k")
    reads(first, TEXTS["Y1B"][0].replace("O4-G1", "I9-G43"))


def test_edits_made_with_no_connection_survive_a_reload_and_land_once(open_region):
    tab = open_region(5)
    tab.route("**/api/v1/glyphs/**", lambda route: (route.fetch(), route.abort()))  # It arrives; the answer is lost.
    press(tab, "d", "ArrowDown", "e")
    expect(tab.locator("#saving")).to_contain_text("No connection. 2 changes are kept")
    tab.unroute_all(behavior="ignoreErrors")
    tab.route("**/api/v1/glyphs/**", lambda route: route.abort())
    tab.reload()
    expect(tab.locator("#saving")).to_contain_text("2 changes are kept")
    tab.unroute_all(behavior="ignoreErrors")
    reads(tab, TEXTS["Z1C"][0].replace("M17*A2", "M17\\shading1234*A2\\red"))
    tab.get_by_text("History of this text").click()
    expect(tab.locator("#text-history li", has_not_text="Ranked again")).to_have_text(
        [re.compile(f"^{start}") for start in ("Marked: red", "Marked: damaged", "Read")]
    )


def test_a_whole_review_with_no_mouse(open_region):
    tab = open_region(None)
    for _ in range(80):
        if tab.evaluate("document.activeElement.ariaLabel") == "Open region 7":
            break
        press(tab, "Tab")
    for value in ("237", "col. 2", "X2A"):
        press(tab, "Tab")
        tab.keyboard.type(value)
    press(tab, "Enter")
    expect(tab.get_by_label("Spell", exact=True).nth(6)).to_have_value("CT237")
    press(tab, "Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter")
    expect(tab.locator("#typeset")).to_be_focused()
    press(tab, "Enter", "Enter", "ArrowDown", "Delete", "ArrowUp", "a")
    expect(tab.locator("#sign-state")).to_contain_text("machine")
    press(tab, "Shift+ArrowDown", "Control+Shift+ArrowRight")
    expect(tab.locator("#saving")).to_have_text("Saved")
    press(tab, "/", "k", "Enter", ",", "i", "s", "Enter")
    reads(tab, "S34-N35-V31-S29-Aa1-G17-R4-X1*Q3")
    press(tab, "c", *"Odd", "Enter")
    expect(tab.locator("#comments summary")).to_have_text("Comments (1 open)")
    press(tab, "s")
    expect(tab.locator("#text-status")).to_have_text("Submitted")

    other = open_region(7, "colleague")
    other.once("dialog", lambda dialog: dialog.accept("Is the k there?"))
    press(other, "b")
    expect(tab.locator("#comments")).to_contain_text("Is the k there?")
    press(tab, "s")
    expect(other.locator("#text-status")).to_have_text("Submitted")
    press(other, "v")
    expect(tab.locator("#text-status")).to_have_text("Verified")


def test_regions_are_discarded_drawn_and_recut_with_the_mouse(open_region):
    tab = open_region(None)
    box = bounds(tab, ".region-box", 5)
    tab.get_by_role("button", name="Discard this region").nth(5).click()
    expect(tab.get_by_role("button", name="Add 1 empty cell")).to_be_visible()
    tab.get_by_role("button", name="Draw a region").click()
    drag(tab, (box["x"] - 5, box["y"] - 5), (box["x"] + box["width"] + 5, box["y"] + box["height"] + 5))
    reads(tab, TEXTS["X1A"][1])

    press(tab, "Escape")
    grip = bounds(tab, ".for-cut")
    drag(tab, (grip["x"] + 6, grip["y"] + 6), (grip["x"] + 6, box["y"] + box["height"] * 0.235))
    tab.get_by_role("button", name="Open region 9", exact=True).click()
    reads(tab, TEXTS["Y2B"][1].removeprefix("S34-"))


def test_a_page_like_the_one_before_is_set_up_in_one_action(medu, open_region, sample_png):
    tab = open_region(None)
    tab.goto(f"{medu.url}/projects/1/")
    tab.get_by_label("Title").fill("Coffin Texts")
    tab.get_by_label("Volume").select_option("I")
    tab.get_by_role("button", name="Add edition").click()
    again = BytesIO()
    Image.open(BytesIO(sample_png)).save(again, "TIFF")
    files = [
        {"name": name, "mimeType": "image/png", "buffer": content}
        for name, content in (("1", sample_png), ("2", again.getvalue()))
    ]
    tab.get_by_label("Files").set_input_files(files)
    tab.get_by_label("First printed page").fill("7")
    tab.get_by_role("button", name="Upload").click()
    expect(tab.get_by_text("0 of 10 verified")).to_have_count(2)
    tab.get_by_role("link", name="Page 7").click()
    tab.get_by_label("Spell", exact=True).first.fill("1")
    for field, siglum in zip(tab.get_by_label("Witness", exact=True).all(), TEXTS, strict=False):
        field.fill(siglum)
    press(tab, "Enter")
    expect(tab.get_by_label("Section", exact=True).last).to_have_value("I 007 b")

    tab.get_by_label("Next page").click()
    expect(tab.get_by_alt_text("The heading above the column").first).to_be_visible()
    tab.get_by_label("The first row continues").check()
    tab.get_by_role("button", name="Accept regions").click()
    expect(tab.get_by_label("Section", exact=True).last).to_have_value("I 008 a")
    tab.get_by_label("Go to a citation").fill("CT I 7b z1c")
    press(tab, "Enter")
    reads(tab, "-".join(reversed(TEXTS["Z1C"])))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_screen_has_a_serious_accessibility_fault(medu, open_region, scheme):
    def faults():
        found = Axe().run(tab).response["violations"]
        return [(tab.url, v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]

    tab = open_region(4)
    tab.emulate_media(color_scheme=scheme)
    tab.evaluate("document.querySelectorAll('#text details').forEach((details) => (details.open = true))")
    found = faults()
    press(tab, "Escape", "?")
    found += faults()
    screens = [
        "",
        "queue/",
        "signs/",
        "signs/N35/",
        "dashboard/",
        "history/",
        "texts/",
        "witnesses/",
        "members/",
        "tokens/",
    ]
    for path in ["", "editions/1/", *(f"projects/1/{screen}" for screen in screens)]:
        tab.goto(f"{medu.url}/{path}")
        found += faults()
    assert found == []


def test_a_sheet_of_one_sign_is_settled_by_keyboard(medu, open_region):
    tab = open_region(None)
    tab.goto(f"{medu.url}/projects/1/signs/D4/")
    count = tab.locator(".crops li").count()
    expect(tab.locator("[name=wrong]").first).to_be_focused()
    press(tab, "ArrowRight", "Space")
    expect(tab.get_by_role("button", name=f"Accept the other {count - 1} as D4")).to_be_visible()
    press(tab, "Enter")
    expect(tab.get_by_role("status")).to_have_text(f"{count} of {count} signs are settled.")
