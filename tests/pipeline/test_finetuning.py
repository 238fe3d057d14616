"""configs/finetune.cfg: one encoder that learns, under both heads."""

import shutil
from pathlib import Path

import numpy
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_corefner import set_clusters
from spacy_corefner.models.batching import BATCH_WORDS
from spacy_corefner.models.bridge import shim_of
from spacy_corefner.models.encoder import build_frozen_encoder
from spacy_corefner.models.tuned_encoder import build_tuned_encoder

CONFIG = Path(__file__).resolve().parents[2] / "configs" / "finetune.cfg"
TEXT = "We cast the alloy. It cracked."
blank = spacy.blank("en")


def test_untrained_it_reads_as_the_frozen_encoder_does():
    docs = [blank("<p>ZINC MELTS</p>\n\nIt has  $T_c$ of\n400 K."), blank(""), blank(TEXT * 80)]
    tuned = build_tuned_encoder().initialize().predict(docs)
    frozen = build_frozen_encoder("small", backend="float32").predict(docs)
    for one, other in zip(tuned, frozen, strict=True):
        numpy.testing.assert_allclose(one, other, atol=0.01)
    assert tuned[0].any()


def test_batches_give_the_single_paths_gradients(tiny_folder, monkeypatch, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "encoder")
    config = folder / "config.json"
    config.write_text(config.read_text().replace('dropout_prob": 0.1', 'dropout_prob": 0.0'))
    model = build_tuned_encoder(str(folder), [1, 2]).initialize()
    docs, found = [blank(TEXT * n) for n in (1, 12, 3)], []
    for room in (0, 1000):
        monkeypatch.setitem(BATCH_WORDS, "cpu", room)
        outputs, backprop = model.begin_update(docs)
        backprop([numpy.sin(7 * rows) for rows in outputs])
        network = shim_of(model).head
        found.append(network.encoder.layer[0].intermediate.dense.weight.grad.numpy())
        network.zero_grad()
    numpy.testing.assert_allclose(*found, atol=1e-4)
    assert abs(found[0]).max() > 0.01


def test_it_learns_and_the_saved_pipeline_holds_its_encoder(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "encoder")
    gold = set_clusters(blank(TEXT), [[(8, 17), (19, 21)]])
    gold.ents = [gold.char_span(8, 17, "Material")]
    DocBin(docs=[gold]).to_disk(tmp_path / "a.spacy")
    settings = {
        **dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "a.spacy")),
        **{"paths.encoder": str(folder), "paths.width": 32, "paths.start_from": None},
        "components.tok2vec.model.layers": [2],
        "training.max_steps": 60,
    }
    before = build_tuned_encoder(str(folder), [2]).initialize().predict([gold])[0]
    train(CONFIG, tmp_path / "out", overrides=settings)
    shutil.rmtree(folder)
    doc = spacy.load(tmp_path / "out" / "model-last")(TEXT)
    assert [(c.name, [m.text for m in c.mentions]) for c in doc._.concepts] == [
        ("alloy", ["the alloy", "It"])
    ]
    assert abs(doc.tensor - before).max() > 0.01
