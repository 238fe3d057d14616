import shutil
from os import environ
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def tab():
    """One for many tests, since a new tab costs more than a test."""
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (program := next(filter(None, programs), None)):
        (pytest.fail if environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser.new_page(offline=True)


@pytest.fixture
def visit(tab):
    """Open a file. The test fails if the page logs an error or asks for anything else."""
    faults = []
    watchers = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda sent: sent.is_navigation_request() or faults.append(sent.url),
    }
    for event, watcher in watchers.items():
        tab.on(event, watcher)
    tab.set_viewport_size({"width": 1280, "height": 800})

    def open_file(path):
        tab.goto(Path(path).as_uri())
        return tab

    yield open_file
    for event, watcher in watchers.items():
        tab.remove_listener(event, watcher)
    assert not faults
