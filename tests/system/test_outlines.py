from playwright.sync_api import expect

from tests.system.conftest import bounds, press


def test_an_outline_is_traced_shown_undone_and_dropped_with_its_box(open_region):
    tab = open_region(1)
    outlines = tab.locator(".glyph-outline")
    press(tab, "Shift+O")
    expect(tab.get_by_role("button", name="Remove its outline")).to_be_visible()
    outline, box = bounds(tab, ".glyph-outline"), bounds(tab, ".glyph-box.selected")
    assert all(abs(outline[edge] - box[edge]) < 6 for edge in ("left", "top", "right", "bottom"))
    for key, count in (("z", 0), ("Shift+Z", 1), ("Shift+ArrowDown", 0)):
        press(tab, key)
        expect(outlines).to_have_count(count)
