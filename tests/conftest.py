import json
import re
from pathlib import Path

import pytest

from spacy_corefner.cli import main

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared_assets():
    folder = ROOT.parent / "shared" / "assets"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared/assets")
    return folder


@pytest.fixture(scope="session")
def science():
    import spacy_corefner

    return spacy_corefner.load("science")


@pytest.fixture(scope="session")
def general():
    import spacy_corefner

    return spacy_corefner.load("general")


@pytest.fixture(scope="session")
def abstracts():
    lines = (ROOT / "examples" / "abstracts.jsonl").read_text("utf8").splitlines()
    return [record.get("text") or record["abstract"] for record in map(json.loads, lines)]


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """A random two-layer RoBERTa whose windows hold 60 pieces."""
    import torch
    from transformers import AutoTokenizer, RobertaConfig, RobertaModel

    from spacy_corefner.models.encoder.checkpoint import find_checkpoint

    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = AutoTokenizer.from_pretrained(find_checkpoint("FacebookAI/roberta-base").folder)
    tokenizer.save_pretrained(folder)
    config = RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=64,
    )
    torch.manual_seed(0)
    RobertaModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def tiny(tiny_folder):
    """A component's config for a small head on that encoder."""
    encoder = {"name": str(tiny_folder), "layers": [1, 2], "backend": "float32"}
    return {"model": {"width": 32, "dropout": 0.0, "encoder": encoder}}


@pytest.fixture(scope="session")
def results():
    """Everything that the components put on a Doc, as plain data."""

    def read(doc):
        return {
            "ents": [(e.start_char, e.end_char, e.label_, e._.ner_score) for e in doc.ents],
            "clusters": {
                key: ([(s.start_char, s.end_char) for s in group], group.attrs.get("score"))
                for key, group in doc.spans.items()
            },
            "concepts": [(c.name, c.label, [m.text for m in c.mentions]) for c in doc._.concepts],
        }

    return read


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
