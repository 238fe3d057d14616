"""project.yml, and the configs that it trains."""

import re
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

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
    files = set(re.findall(r"(?:configs|scripts)/[\w.-]+", text))
    assert files and [name for name in files if not (ROOT / name).is_file()] == []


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
