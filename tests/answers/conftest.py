import json
import re
import shutil
from os import environ
from pathlib import Path

import pytest

from spacy_corefner.cli import main


def record(marked, **fields):
    """Its entities are in braces: {zinc} is a Material, and {heating|Process} says what it is."""
    text, ents = "", []
    for i, part in enumerate(re.split("[{}]", marked)):
        if i % 2:
            part, _, label = part.partition("|")
            ents.append({"start": len(text), "end": len(text + part), "label": label or "Material"})
        text += part
    return {"text": text, "ents": ents, **fields}


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Make a graph from {id: (marked text, fields)}."""

    def run(documents, *options):
        folder = tmp_path_factory.mktemp("graph")
        records = (record(text, id=id_, **fields) for id_, (text, fields) in documents.items())
        (folder / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
        command = ["build", "-", "-o", str(folder / "g.duckdb")]
        # On stdin, as a file would lend its name to the records that have no domain.
        with (folder / "in.jsonl").open() as file, pytest.MonkeyPatch.context() as patch:
            patch.setattr("sys.stdin", file)
            assert main([*command, "--model", "none", "--merge", "rule", *options]) == 0
        return str(folder / "g.duckdb")

    return run


@pytest.fixture(scope="session")
def graph(build):
    first = {"title": "Growing tubes", "doi": "10.1000/a<1>#2", "source": "Carbon Letters"}
    return build(
        {
            "d1": (
                "😀 {Carbon nanotubes} ({CNTs}) were grown on {γ-alumina}. Yields rose, e.g. in "
                "Fig. 2, when one\n{CNT} met {CO}. The {method|Method} is cheap.",
                {**first, "domain": "Chemistry", "year": 2019},
            ),
            "d2": (
                "We mixed a {carbon nanotube} with {gamma-alumina} by {annealing|Process}. "
                "It took an hour. This {method|Method} needs {Co}.",
                {"domain": "Chemistry", "year": 2021, "clusters": [[[49, 58], [60, 62]]]},
            ),
            "d3": (
                "{Parkinson's disease|Process} ({PD|Process}) was sensed by a {carbon nanotube}. "
                "The {method|Method} works.",
                {"title": "Sensing", "domain": "Medicine", "year": 2021},
            ),
            "d4": (
                "We saw {partial discharge|Process} ({PD|Process}) in a {Schrödinger cat}. "
                "Our {method|Method} is new.",
                {},
            ),
            "d5": ("Nothing is named here.", {"domain": "Medicine"}),
        }
    )


@pytest.fixture(scope="session")
def awkward_names():
    return [
        *("R&D <pilot>", "1,3-butadiene", '2" wafer', "=1+1 rule", "@risk model", "+5 V rail"),
        *("-OH group", 'big "A\\B" phase', "zinc;=tin", "tin\\n\\u0041 disk\\", "it's 100%_ tin"),
        *("<img src=x onerror=document.title=1>", "<!--<script> tag", "red\x1b[31m ink"),
        *("nul\0 byte", "]]> \uffff end", "😀 face", "=1+1"),
    ]


@pytest.fixture(scope="session")
def awkward_paper():
    return {
        "id": 'paper 1 <draft> "ü"/%20\\',
        "title": '=A1 \x01</script><b>"bold"</b>\r\nnext\u2028line',
        "doi": "10.1000/<x>",
        "year": 2020,
        "source": "@J. & <i>K</i>",
        "domain": "-<u>R;D</u>",
    }


@pytest.fixture(scope="session")
def awkward(build, awkward_names, awkward_paper):
    names = [*awkward_names, "form\ffeed", "line\nbreak", "next\u2028line", "the R&D <pilot>"]
    text = " ".join(f"We saw {{{name}|Raw <b>Material}} there." for name in names)
    fields = {key: value for key, value in awkward_paper.items() if key != "id"}
    return build({awkward_paper["id"]: (text, fields), "empty": ("Nothing.", {})})


@pytest.fixture(scope="session")
def in_domain(build):
    documents = {domain: ("We saw {zinc}.", {"domain": domain}) for domain in "AB"}
    return build(documents, "--scope", "in-domain")


@pytest.fixture(scope="session")
def empty(build):
    return build({"d": ("Nothing.", {})})


@pytest.fixture
def run(capsys):
    """A command's output, with single spaces within a line."""

    def command(*words, status=0):
        capsys.readouterr()
        assert main([str(word) for word in words]) == status
        output = "".join(capsys.readouterr())
        return "\n".join(" ".join(line.split()) for line in output.split("\n"))

    return command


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
