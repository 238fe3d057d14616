import json
from pathlib import Path

import pytest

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

    from spacy_corefner.models.encoder.checkpoint import DEFAULT, find_checkpoint

    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = AutoTokenizer.from_pretrained(find_checkpoint(DEFAULT).folder)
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
