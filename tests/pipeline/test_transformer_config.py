"""configs/transformer.cfg, for a few steps on the CPU and a tiny random encoder."""

from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy
from safetensors.torch import load_file
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from thinc.api import Adam

from spacy_corefner.models.bridge import shim_of

if not find_spec("spacy_transformers"):
    pytest.skip("`make test` runs this with spacy-transformers", allow_module_level=True)

CONFIG = Path(__file__).resolve().parents[2] / "configs" / "transformer.cfg"
ROWS = [
    ("Ada met Tom in Oslo. Ada liked it.", {"Ada": "PER", "Tom": "PER", "Oslo": "LOC"}),
    ("Tom left  Lima,\nand rain fell.", {"Tom": "PER", "Lima": "LOC"}),
]
QUERY = "encoder.layer.0.attention.self.query.weight"


def labelled(nlp, text, labels):
    doc = nlp.make_doc(text)
    doc.ents = [
        spacy.tokens.Span(doc, t.i, t.i + 1, labels[t.text]) for t in doc if t.text in labels
    ]
    return doc


def encoder_weights(nlp):
    return nlp.get_pipe("transformer").model.transformer.state_dict()


@pytest.fixture(scope="module")
def overrides(tiny_folder, tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus") / "corpus.spacy"
    DocBin(docs=[labelled(spacy.blank("en"), *row) for row in ROWS]).to_disk(corpus)
    return {
        "paths.train": str(corpus),
        "paths.dev": str(corpus),
        "components.transformer.model.name": str(tiny_folder),
        "components.transformer.model.get_spans.window": 24,
        "components.transformer.model.get_spans.stride": 16,
        "training.max_steps": 50,
        "training.eval_frequency": 50,
        "training.optimizer.learn_rate.initial_rate": 0.0002,
        "training.optimizer.learn_rate.warmup_steps": 5,
        # Decay would move the weights with no gradient.
        "training.optimizer.L2": 0.0,
    }


@pytest.fixture(scope="module")
def trained(overrides, tmp_path_factory):
    folder = tmp_path_factory.mktemp("transformer")
    train(CONFIG, folder, overrides=overrides)
    return spacy.load(folder / "model-last")


def test_the_encoder_is_fine_tuned_and_saved(trained, tiny_folder):
    before, after = load_file(tiny_folder / "model.safetensors"), encoder_weights(trained)
    for name in ("embeddings.word_embeddings.weight", QUERY):
        assert (after[name] - before[name]).abs().max() > 1e-4
    # The tagger does not use the pooler.
    assert after["pooler.dense.weight"].equal(before["pooler.dense.weight"])


def test_the_saved_pipeline_tags(trained):
    for text, labels in ROWS:
        doc = trained(text)
        assert {ent.text: ent.label_ for ent in doc.ents} == labels
        assert {concept.name for concept in doc._.concepts} == set(labels)


def test_empty_texts_and_those_of_many_windows(trained):
    texts = ["", " ", f"{ROWS[0][0]} " * 20, "Ada", ""]
    for docs in (list(trained.pipe(texts)), [trained(text) for text in texts]):
        assert [doc.text for doc in docs] == texts
        assert docs[2].ents[-1].end > len(docs[2]) - 10


def test_the_head_learns_faster_than_the_encoder(overrides):
    """Adam's first step moves a weight by the learning rate, whatever its gradient."""
    nlp = init_nlp(spacy.util.load_config(CONFIG, overrides))
    weights = {
        "encoder": lambda: encoder_weights(nlp)["encoder.layer.1.output.dense.weight"].clone(),
        "head": lambda: shim_of(nlp.get_pipe("coref_ner").model).head.reader.project.weight.clone(),
    }
    before = {part: read() for part, read in weights.items()}
    examples = [Example(nlp.make_doc(row[0]), labelled(nlp, *row)) for row in ROWS]
    nlp.update(examples, sgd=False)
    for name in ("transformer", "coref_ner"):
        nlp.get_pipe(name).finish_update(Adam(1e-4, L2=0.0))
    steps = {part: (read() - before[part]).abs().max().item() for part, read in weights.items()}
    assert steps == pytest.approx({"encoder": 1e-4, "head": 3e-3}, rel=0.05)
