from contextlib import ExitStack, contextmanager

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from benchmarks import servers
from benchmarks.servers import COMPOSE

PASSWORD = "a long password"
expect.set_options(timeout=30_000)


@pytest.fixture
def new_tab():
    """Gives a tab with cookies of its own each time. An error on the console fails the test."""
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=servers.program("chromium", "chromium-browser", "google-chrome")
        )

        def new_tab():
            tab = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
            tab.on("pageerror", lambda error: problems.append(error.message))
            # Refusals and a cut connection are logged as failed loads; the tests check for those themselves.
            expected = ("status of 400", "status of 409", "net::ERR_")
            tab.on(
                "console",
                lambda m: m.type == "error" and not any(e in m.text for e in expected) and problems.append(m.text),
            )
            return tab

        yield new_tab
        browser.close()
    assert problems == []


@contextmanager
def team_installation(folder, postgresql):
    """Started by the commands in docker-compose.yml, on loopback."""
    with ExitStack() as stack:
        redis = stack.enter_context(servers.Redis())
        medu = servers.Installation(folder, DATABASE_URL=postgresql.new_database(), REDIS_URL=redis.url)
        here = {"0.0.0.0": "127.0.0.1", "8000": str(medu.port)}
        stack.enter_context(medu.start(*(here.get(word, word) for word in COMPOSE["web"]["command"][1:])))
        medu.first_account_link()
        stack.enter_context(medu.start(*COMPOSE["worker"]["command"][1:]))
        yield medu


def sign_up(tab, link, name):
    tab.goto(link)
    tab.get_by_label("Username").fill(name)
    for field in tab.locator("[type=password]").all():
        field.fill(PASSWORD)
    tab.get_by_role("button", name="Create account").click()


@pytest.fixture(scope="module")
def medu(tmp_path_factory):
    installation = servers.Installation(tmp_path_factory.mktemp("laptop"))
    with installation.start("serve", "--port", str(installation.port)):
        installation.link = installation.first_account_link()
        yield installation
    assert "Traceback" not in installation.log


@pytest.fixture
def open_region(medu, new_tab):
    """Opens one of the sample's regions in a new tab. The first call makes the sample and two accounts."""

    def set_up(link):
        tab = new_tab()
        sign_up(tab, link, "scholar")
        tab.get_by_role("button", name="Open a sample project").click()
        tab.get_by_role("link", name="Generated sample").click()
        tab.get_by_role("link", name="0 of 10 verified").wait_for()
        tab.goto(f"{medu.url}/projects/1/members/")
        tab.get_by_role("button", name="Make a link").click()
        sign_up(new_tab(), tab.locator("#secret").inner_text(), "colleague")

    def open_region(number, user="scholar"):
        if link := vars(medu).pop("link", None):
            set_up(link)
        tab = new_tab()
        tab.goto(f"{medu.url}/pages/1/")
        tab.get_by_label("Username").fill(user)
        tab.get_by_label("Password").fill(PASSWORD)
        press(tab, "Enter")
        tab.get_by_role("button", name=f"Open region {number or 1}", exact=True).wait_for()
        if number:
            tab.get_by_role("button", name=f"Open region {number}", exact=True).click()
            expect(tab.locator("#typeset")).to_be_focused()
        return tab

    return open_region


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def bounds(tab, selector, index=0):
    """Found and measured in one step, since the map's shapes are replaced whenever the page changes."""
    script = "([selector, index]) => document.querySelectorAll(selector)[index]?.getBoundingClientRect().toJSON()"
    return tab.evaluate(script, [selector, index])


@pytest.fixture
def database_beside_browser(committing, new_tab, monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")  # Playwright keeps an event loop in this thread.
    yield
    connections.close_all()
