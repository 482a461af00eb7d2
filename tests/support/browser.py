"""Chromium, signed in as the demo's people, with every page held to the same standard."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import need
from tests.support.servers import node_module

expect.set_options(timeout=30_000)
PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1366, "height": 860}
# A folder, into which each page that is inspected is also photographed.
SCREENSHOTS = os.environ.get("SCREENSHOTS")
FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""


@contextmanager
def chromium():
    program = need(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


def watched(browser, url, faults, **options):
    """A script's error, a breach of the content security policy or a call to another host joins `faults`."""
    page = browser.new_context(base_url=url, **{"viewport": DESKTOP} | options).new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def enter(page, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.wait_for_load_state()


def inspect(page, name):
    """No serious finding by axe, in the light on a desktop and in the dark on a phone, and nothing off the screen."""
    page.wait_for_load_state()
    page.evaluate((node_module("axe-core") / "axe.min.js").read_text())
    size = page.viewport_size
    for scheme, viewport in (("light", DESKTOP), ("dark", PHONE)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        if SCREENSHOTS:
            page.screenshot(
                path=Path(SCREENSHOTS, f"{re.sub(r'[^a-zA-Z0-9]+', '-', name).strip('-')}-{scheme}.png"), full_page=True
            )
        assert page.evaluate(FINDINGS) == [], name
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], name
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(size)


def tour(page, *paths):
    for path in paths:
        assert page.goto(path).ok, path
        inspect(page, path)


def press(page, *keys, until):
    """`until` is the address of the page that the keys lead to."""
    page.wait_for_load_state()
    with page.expect_navigation(url=until):
        for key in keys:
            page.keyboard.press(key)


def drop(page, *contents):
    files = [{"name": "eye.jpg", "mimeType": "image/jpeg", "buffer": content} for content in contents]
    page.locator("[type=file]").set_input_files(files)
