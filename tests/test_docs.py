"""Runs the ```python and ```sh blocks of each page, in order, in a temporary folder."""

import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_corefner import cli

ROOT = Path(__file__).resolve().parents[1]
OWN_LABELS = ROOT / "docs" / "own-labels.md"
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/**/*.md")) - {OWN_LABELS})]
FENCE = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
# A command that means the same without a shell.
PLAIN = re.compile(r"corefner [^|&;<>$`*?~(){}]*")


def blocks(page):
    """Each block's first line number, language and code."""
    text = page.read_text("utf8")
    for fence in FENCE.finditer(text):
        yield text.count("\n", 0, fence.start(3)) + 1, fence[2], textwrap.dedent(fence[3])


def run_shell(code, place, prefix):
    lines = [line.strip() for line in code.replace("\\\n", " ").splitlines()]
    commands = [line for line in lines if line and not line.startswith("#")]
    if all(map(PLAIN.fullmatch, commands)):
        for command in commands:
            assert cli.main(shlex.split(command, comments=True)[1:]) == 0, f"{place}: {command}"
        return
    # A page installs only local files, and never into the environment of the tests.
    code = code.replace("pip install", f"pip install --no-index --prefix {shlex.quote(prefix)}")
    status = subprocess.run(["bash", "-euxo", "pipefail", "-c", code]).returncode
    assert status == 0, f"{place}: the block failed"
    importlib.invalidate_caches()


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    """A function that runs a page and returns the variables of its Python blocks."""
    for name in ("examples", "configs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    prefix = str(tmp_path / ".installed")
    site = sysconfig.get_path("purelib", "posix_prefix", {"base": prefix})
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", site, prepend=os.pathsep)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def run(page):
        variables = {"__name__": "__main__"}
        for line, language, code in blocks(page):
            if language == "python":
                # The blank lines make a traceback point into the page.
                exec(compile("\n" * (line - 1) + code, page, "exec"), variables)
            elif language == "sh":
                run_shell(code, f"{page.name}:{line}", prefix)
        return variables

    return run


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"python", "sh"} & {language for _, language, _ in blocks(page)}],
    ids=lambda page: page.name,
)
def test_a_page_runs(page, run_page):
    code = "".join(code for _, language, code in blocks(page) if language == "python")
    for model in re.findall(r'spacy\.load\("(en_core_\w+)"', code):
        pytest.importorskip(model)
    run_page(page)


@pytest.mark.parametrize(
    "block",
    ["python\nassert 1 == 2", "sh\ncorefner stats none.duckdb", "sh\nfalse | cat\necho done"],
)
def test_a_wrong_block_fails(block, run_page, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        f"```\nnot run\n```\n\n- In a list:\n\n{textwrap.indent(f'```{block}', '  ')}\n  ```\n"
    )
    with pytest.raises(AssertionError):
        run_page(page)


def write_own_files(folder):
    """A file of each format, each with a label that the others lack."""
    folder.mkdir(parents=True)
    (folder / "a.txt").write_text("He took aspirin for a week. It helped him.")
    (folder / "a.ann").write_text("T1\tDrug 8 15\taspirin\n")
    rows = "Ines B-Patient|Vale I-Patient|took O|nothing O|. O||It O|helped O|her O|. O|"
    (folder / "b.conll").write_text(f"-DOCSTART- O||{rows}".replace("|", "\n"))
    doc = spacy.blank("en")("She took pills for a migraine.")
    doc.ents = [doc.char_span(21, 29, "Symptom")]
    DocBin(docs=[doc]).to_disk(folder / "c.spacy")


def test_own_labels_from_files_to_an_installed_model(run_page, tmp_path, monkeypatch):
    for split in ("train", "dev"):
        write_own_files(tmp_path / "data" / split)
    steps = "--training.max_steps 60 --training.eval_frequency 60"
    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", steps)
    variables = run_page(OWN_LABELS)
    doc = variables["doc"]
    assert variables["nlp"].path.is_relative_to(tmp_path / ".installed")
    expected = [("Ines Vale", "Patient"), ("aspirin", "Drug"), ("migraine", "Symptom")]
    assert [(ent.text, ent.label_) for ent in doc.ents] == expected
    assert [mention.text for mention in doc._.concepts[0].mentions] == ["Ines Vale", "her"]
    without_checkout = spacy.load(tmp_path / "training" / "model-best")
    assert without_checkout.pipe_names == ["coref_ner"]
    assert [(ent.text, ent.label_) for ent in without_checkout(doc.text).ents] == expected
