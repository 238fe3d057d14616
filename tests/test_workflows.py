"""project.yml, and the configs that it trains."""

import re
import shutil
from pathlib import Path

import numpy
import pytest
import spacy
import srsly
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.cli.train import train
from spacy.language import DEFAULT_CONFIG_PATH
from spacy.tokens import DocBin
from spacy.training import Example
from weasel.cli.run import check_rerun, update_lockfile
from weasel.util import get_checksum, load_project_config

from spacy_corefner import set_clusters
from spacy_corefner.pipeline.excerpts import create_excerpts
from spacy_corefner.records.clusters import read_clusters

ROOT = Path(__file__).resolve().parents[1]


def test_every_step_file_and_variable_exists():
    text = (ROOT / "project.yml").read_text("utf8")
    project = srsly.yaml_loads(text)
    steps = {step for workflow in project["workflows"].values() for step in workflow}
    assert steps <= {command["name"] for command in project["commands"]}
    assert set(re.findall(r"\$\{vars\.(\w+)\}", text)) == set(project["vars"])
    files = set(re.findall(r"(?:configs|scripts)/[\w./-]+", text))
    assert files and [name for name in files if not (ROOT / name).is_file()] == []


def test_a_command_declares_the_files_that_it_names():
    for command in load_project_config(ROOT)["commands"]:
        assert command["deps"] and (command.get("outputs") or command["no_skip"])
        declared = [Path(path) for path in (*command["deps"], *command.get("outputs", ()))]
        script = " ".join(command["script"])
        for path in map(
            Path, re.findall(r"\b(?:configs|scripts|corpus|training|metrics)/[\w./-]+", script)
        ):
            assert any(path.is_relative_to(d) or d.is_relative_to(path) for d in declared), path


def test_the_workflow_skips_what_is_done_and_reruns_what_a_change_affects(tmp_path):
    """Weasel decides. A step's stand-in writes its script and its inputs' hashes as its outputs."""
    for name in ("configs", "scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "spacy_corefner").symlink_to(ROOT / "spacy_corefner")
    shutil.copy(ROOT / "project.yml", tmp_path)

    def run(**variables):
        overrides = {f"vars.{name}": value for name, value in variables.items()}
        project, ran = load_project_config(tmp_path, overrides=overrides), []
        for name in project["workflows"]["all"]:
            (command,) = (c for c in project["commands"] if c["name"] == name)
            inputs = [get_checksum(tmp_path / dep) for dep in command["deps"]]
            if check_rerun(tmp_path, command):
                for output in (tmp_path / path for path in command["outputs"]):
                    files = [output / f"{split}.spacy" for split in ("train", "dev", "test")]
                    for file in [*files, output / "train", output / "dev"]:
                        file.parent.mkdir(parents=True, exist_ok=True)
                        file.write_text(str((command["script"], inputs)))
                update_lockfile(tmp_path, command)
                ran.append(name)
        return ran

    assert len(run()) == 8
    assert run() == []
    with (tmp_path / "configs/pipeline.cfg").open("a") as config:
        config.write("# changed\n")
    assert run() == ["train-tagger", "assemble", "evaluate", "package"]
    assert run(version="0.2.0") == ["package"]
    assert len(ran := run(fold=2)) == 7 and "convert-stm" not in ran
    shutil.rmtree(tmp_path / "metrics")
    assert run(fold=2) == ["evaluate"]


@pytest.fixture
def gold():
    doc = spacy.blank("en")("We cast the alloy. It cracked. " * 12)
    starts = range(0, len(doc.text), 31)
    doc.ents = [doc.char_span(start + 8, start + 17, "Material") for start in starts]
    return set_clusters(doc, [[(i + 8, i + 17), (i + 19, i + 21)] for i in starts])


def test_excerpts_cover_the_text_and_keep_its_annotations(gold):
    nlp = spacy.blank("en")
    whole, *parts = (eg.reference for eg in create_excerpts(1)(nlp, Example(nlp(gold.text), gold)))
    assert whole is gold
    assert len(parts) > 1
    assert "".join(part.text for part in parts) == gold.text
    mentions = [part[s:e].text for part in parts for c in read_clusters(part) for s, e in c]
    assert sorted(mentions) == ["It"] * 12 + ["the alloy"] * 12
    assert sum(len(part.ents) for part in parts) == 12


def test_the_resolver_and_then_the_tagger_train_from_their_configs(gold, tmp_path, results):
    DocBin(docs=[gold]).to_disk(tmp_path / "a.spacy")
    common = dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "a.spacy"))
    resolver = tmp_path / "resolver"
    settings = {**common, "paths.start_from": "general", "training.max_steps": 20}
    train(ROOT / "configs/resolver.cfg", resolver, overrides=settings)
    settings = {**common, "paths.resolver": str(resolver / "model-last"), "training.max_steps": 40}
    train(ROOT / "configs/pipeline.cfg", tmp_path / "whole", overrides=settings)
    doc = spacy.load(tmp_path / "whole/model-last")(gold.text)
    assert [(e.start, e.label_) for e in doc.ents] == [(e.start, e.label_) for e in gold.ents]
    frozen = results(spacy.load(resolver / "model-last")(gold.text))["clusters"]
    assert results(doc)["clusters"] == frozen != {}
    assert [concept.name for concept in doc._.concepts] == ["alloy"]
    for folder in (resolver, tmp_path / "whole"):
        nlp = spacy.load(folder / "model-last")
        before, optimizer = nlp.to_bytes(), nlp.resume_training()
        for _ in range(2):
            nlp.update([Example(nlp.make_doc(gold.text), gold)], sgd=optimizer)
            optimizer.step_schedules()
        assert nlp.to_bytes() != before


@pytest.fixture(scope="module")
def lender(tmp_path_factory):
    """A pipeline with each component that a config takes from another."""
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("lender")
    nlp.vocab.set_vector("alloy", numpy.ones(4, "f"))
    nlp.add_pipe("tagger").add_label("NN")
    nlp.initialize()
    for factory in ("coref_resolver", "coref_ner", "concept_collapser"):
        nlp.add_pipe(factory)
    nlp.to_disk(folder)
    return str(folder)


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.cfg")), ids=lambda path: path.name)
def test_spacy_debugs_each_config(path, gold, lender, tmp_path, tiny_folder):
    for token in gold:
        token.tag_ = "NN"
    DocBin(docs=[gold[:5].as_doc()] * 100).to_disk(tmp_path / "a.spacy")
    settings = dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "a.spacy"))
    config = spacy.util.load_config(path, overrides=settings)
    for name in config["paths"]:
        if name in ("resolver", "pipeline", "collapser") or (name, path.stem) == (
            "vectors",
            "paper",
        ):
            settings[f"paths.{name}"] = lender

    for section in ("nlp", "training", "initialize"):
        stock = spacy.util.load_config(DEFAULT_CONFIG_PATH)[section]
        assert set(config[section]) == set(stock)

    if path.stem == "transformer":
        pytest.importorskip("spacy_transformers")
        settings["components.transformer.model.name"] = str(tiny_folder)
        settings["components.transformer.model.get_spans.window"] = 16
        settings["components.transformer.model.get_spans.stride"] = 12
    if path.stem.startswith("experimental"):
        pytest.skip("tests/pipeline/test_experimental.py trains these")
    debug_config(path, overrides=settings)
    debug_data(path, config_overrides=settings)
