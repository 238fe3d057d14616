import random
import shutil
from os import environ
from pathlib import Path

import pytest

from spacy_corefner import Graph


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

    def open_file(path, address=""):
        tab.goto("about:blank")
        tab.goto(Path(path).as_uri() + address)
        return tab

    yield open_file
    for event, watcher in watchers.items():
        tab.remove_listener(event, watcher)
    assert not faults


SUBJECTS = {
    "Magnets": "FePt thin film, thin film, coercivity|Data, magnetization reversal|Process, "
    "ion milling|Method, Kerr microscopy|Method",
    "Polymers": "block copolymer, self-assembly|Process, solvent annealing|Method, polystyrene, "
    "γ-alumina, nanoimprint lithography|Method",
}


@pytest.fixture(scope="session")
def field(build):
    """Sixty papers on two subjects. Polymers rise, and one paper has no year."""
    pick, documents = random.Random(0), {}
    for i in range(60):
        year = 2010 + i // 10
        domain = "Polymers" if i % 10 < 1 + 1.5 * (i // 10) else "Magnets"
        a, b, c = (f"{{{name}}}" for name in pick.sample(SUBJECTS[domain].split(", "), 3))
        mark = "".join(pick.sample("bcdfghklmnp", 6))  # or like sentences would be notices
        shared = " with {graphene oxide}" * (i % 4 == 0)
        text = f"We saw {a} near {b} as {mark} said. Then {c} was there{shared}, as {mark} had it."
        about = {"title": f"On run {mark}", "doi": f"10.1000/{i}", "domain": domain}
        documents[f"p{i:02}"] = text, {**about, "year": year if i != 7 else None}
    return Graph(build(documents))


@pytest.fixture(scope="session")
def whole(field):
    return field.report()


@pytest.fixture(scope="session")
def sampled(field):
    return field.report(field.path.with_name("sampled.html"), max_mentions=40)


@pytest.fixture(scope="session")
def ids(field):
    terms = field.terms(top=None)
    return dict(zip(terms["name"], terms["id"], strict=True))


@pytest.fixture
def saved(tab):
    """The file that a card's button saves."""

    def save(card, format="CSV"):
        with tab.expect_download() as download:
            tab.locator(f"#{card} > header .save", has_text=format).click()
        return download.value.path()

    return save
