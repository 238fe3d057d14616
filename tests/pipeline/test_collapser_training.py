import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import spacy
from safetensors.numpy import load, save
from spacy.cli.train import train
from spacy.tokens import DocBin, Span
from spacy.training import Example

from spacy_corefner import CorefnerError
from spacy_corefner.coref.offsets import set_clusters
from spacy_corefner.corpora.ab3p import read_ab3p
from spacy_corefner.corpora.links import gold_graph, stm_documents, stm_links
from spacy_corefner.merging.merger import FILE, Merger, bundled_path
from spacy_corefner.merging.supervision import THESAURUS, labelled_pairs, make_lesson, read_evidence

CONFIG = Path(__file__).parents[2] / "configs" / "collapser.cfg"
blank = spacy.blank("en")
# This corpus holds the opposite of the bundled weights: "other" things are another concept.
THINGS = ["lasers", "alloys", "sensors", "filters"]
NAMES = [
    *[(f"{new}{thing}", new + thing) for thing in THINGS for new in ("", "other ")],
    *[(text, "tumor") for text in ("tumor", "tumour")],
    *[(text, "dataset") for text in ("data set", "dataset")],
]


def doc_of(*texts, kb_id=""):
    doc = blank.make_doc(" ; ".join(texts))
    edges = [-1, *(token.i for token in doc if token.text == ";"), len(doc)]
    doc.ents = [Span(doc, a + 1, b, "X", kb_id=kb_id) for a, b in zip(edges, edges[1:])]  # noqa: B905
    return doc


def examples():
    docs = [doc_of(text, kb_id=kb_id) for text, kb_id in NAMES]
    return [Example(blank.make_doc(doc.text), doc) for doc in docs]


def counts(nlp):
    pairs = [("other lasers", "lasers"), ("fibre", "fiber")]
    return [len(nlp(doc_of(*pair))._.concepts) for pair in pairs]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("concept_collapser", config=config)
    return nlp


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collapser")
    DocBin(docs=[example.reference for example in examples()]).to_disk(folder / "docs.spacy")
    paths = {f"paths.{split}": str(folder / "docs.spacy") for split in ("train", "dev")}
    train(CONFIG, folder, overrides=paths)
    return folder / "model-last"


def test_it_learns_from_links_across_documents(trained):
    nlp = spacy.load(trained)
    assert counts(pipeline()) == [1, 1]
    assert counts(nlp) == [2, 1]
    assert nlp.evaluate(examples())["merge_f"] == nlp.meta["performance"]["merge_f"] == 1
    assert pipeline().evaluate(examples())["merge_p"] < 1


def test_a_fresh_model_merges_nothing_and_the_loss_falls():
    nlp = pipeline()
    optimizer = nlp.initialize(examples)
    assert counts(nlp) == [2, 2]
    batch = examples()
    losses = [nlp.update(batch, sgd=optimizer)["concept_collapser"] for _ in range(30)]
    assert losses[-1] < losses[0]
    empty = Example(blank(""), blank(""))
    assert nlp.update([empty], sgd=optimizer) == {"concept_collapser": 0}
    assert nlp.evaluate([empty])["merge_f"] is None


def test_clusters_and_abbreviations_teach_too():
    doc = doc_of("fibre", "fiber", "other laser", "it", "laser", "it")
    places = [(e.start_char, e.end_char) for e in doc.ents]
    set_clusters(doc, [places[:2], places[2:4], places[4:]])
    glossary = blank("A data base (DB) or a database (DB), a dark beam (DB) or dark box (DB).")
    found = labelled_pairs([read_evidence(doc), read_evidence(glossary)])
    answers = {(p.pair[0].key, p.pair[1].key): p.same for p in found}
    assert answers["fiber", "fibre"] and answers["data base", "database"]
    assert not answers["laser", "other laser"] and not answers["dark beam", "dark box"]


def test_a_word_is_empty_until_it_opens_a_term():
    terms = ["neural network (NN)", "ion beam (IB)", "wave guide (WG)", "solar cell (SC)"]
    texts = [f"We use the {word} {term}." for word in ("favoured", "whole") for term in terms]
    listed = doc_of("whole wheat flour", kb_id="1")
    listed.ents = [Span(listed, 0, 3, THESAURUS, kb_id="1")]
    evidence = [read_evidence(doc) for doc in (*map(blank, texts), listed)]
    vectors = Merger.bundled().vectors
    assert make_lesson(evidence[:-1], vectors).modifiers == {"favoured", "whole"}
    lesson = make_lesson(evidence, vectors)
    assert lesson.modifiers == {"favoured"} and sorted(lesson.same) == [0, 1, 1, 1, 1]
    assert make_lesson(evidence[-1:], vectors, frozenset(["whole", "said"])).modifiers == {"said"}


def test_round_trips(trained, tmp_path):
    nlp = spacy.load(trained)
    nlp.to_disk(tmp_path)
    others = [spacy.load(tmp_path), pipeline().from_bytes(nlp.to_bytes())]
    for other in [*others, pickle.loads(pickle.dumps(nlp))]:
        assert counts(other) == [2, 1]
        assert fingerprint(other) == fingerprint(nlp) != fingerprint(pipeline())


def fingerprint(nlp):
    return nlp.get_pipe("concept_collapser").merger.fingerprint


def test_start_from(trained):
    for source, same in [(str(trained), spacy.load(trained)), ("general", pipeline())]:
        nlp = pipeline(pretrained="science")
        nlp.get_pipe("concept_collapser").initialize(examples, start_from=source)
        assert fingerprint(nlp) == fingerprint(same)
    with pytest.raises(CorefnerError, match="neither a trained pipeline"):
        pipeline().get_pipe("concept_collapser").initialize(examples, start_from="nowhere")
    narrow = pipeline(model={"width": 4}).get_pipe("concept_collapser")
    with pytest.raises(CorefnerError, match="widths"):
        narrow.initialize(examples, start_from="science")


@pytest.mark.parametrize("name", ["general", "science"])
def test_the_bundled_weights_are_small_and_are_the_pipes(name):
    assert bundled_path(name).stat().st_size < 3e6
    assert fingerprint(pipeline(pretrained=name)) == Merger.bundled(name).fingerprint


@pytest.mark.parametrize("config", [{"pretrained": "x"}, {"merge": "x"}, {"threshold": 0.1}])
def test_bad_settings(config):
    with pytest.raises(CorefnerError, match=next(iter(config))):
        pipeline(**config)


def test_a_damaged_or_newer_file_is_refused(tmp_path):
    pipeline().to_disk(tmp_path)
    path = tmp_path / "concept_collapser" / FILE
    arrays = load(path.read_bytes())
    arrays["facts"] = np.frombuffer(json.dumps({"format": 3}).encode(), np.uint8)
    for data, message in [(save(arrays), "format 3.*upgrade"), (b"broken", "damaged")]:
        path.write_bytes(data)
        with pytest.raises(CorefnerError, match=f"{FILE}.*{message}"):
            spacy.load(tmp_path)


def test_the_readers_counts(shared_assets):
    gold = gold_graph(shared_assets)
    assert (len(gold), sum(map(len, gold))) == (762, 1296)
    assert len(read_ab3p(shared_assets)) == 1250
    linked = list(stm_links(shared_assets, stm_documents(shared_assets)[0]))
    assert len(linked) == 220 and sum(len(doc.identities) for doc in linked[::2]) > 2000
