"""coref_ner behind a real spacy-experimental pipeline. `make test-experimental` runs this."""

import re
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_corefner import resolve_text, set_clusters

pytest.importorskip("spacy_experimental", reason="needs `make test-experimental`")
pytestmark = pytest.mark.filterwarnings("ignore:`torch.cuda.amp.autocast:FutureWarning")

ROOT = Path(__file__).resolve().parents[2]
# A mention is [its words|its cluster], and an entity in it is {its words|its label}.
TEXTS = [
    "[The new {alloy|Material} that we cast|1] cracked. Then [it|1] melted.",
    "[{Edda Marsh|Person}|1] bought [a small {furnace|Tool}|2]. Later [she|1] sold [it|2].",
    "Rain fell on {copper|Material} all day.",
    "[A hot {oven|Tool}|1] stood here, and [the {kiln|Tool}|1] glowed.",
]


def annotated(vocab, marked):
    text, starts, spans = "", [], {"]": [], "}": []}
    for opens, name, closes, other in re.findall(r"([\[{])|\|(\w+)([\]}])|(.)", marked):
        if opens:
            starts.append(len(text))
        elif closes:
            spans[closes].append((starts.pop(), len(text), name))
        text += other
    doc = spacy.blank("en", vocab=vocab)(text)
    doc.ents = [doc.char_span(*span) for span in spans["}"]]
    names = sorted({name for *_, name in spans["]"]})
    return set_clusters(doc, [[s[:2] for s in spans["]"] if s[2] == name] for name in names])


def clusters(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def scores(doc):
    return [ent._.ner_score for ent in doc.ents]


@pytest.fixture(scope="module")
def script():
    return spacy.util.import_file("experimental_heads", ROOT / "scripts/experimental_heads.py")


@pytest.fixture(scope="module")
def gold():
    return [annotated(spacy.blank("en").vocab, text) for text in TEXTS]


@pytest.fixture(scope="module")
def trained(script, gold, tiny_folder, tmp_path_factory):
    """The folder of the pipeline that the two configs make, on a tiny encoder."""
    folder = tmp_path_factory.mktemp("experimental")
    DocBin(docs=gold, store_user_data=True).to_disk(folder / "corpus.spacy")

    def run(stage, steps, overrides):
        overrides |= {
            "paths.train": str(folder / "corpus.spacy"),
            "paths.dev": str(folder / "corpus.spacy"),
            "training.max_steps": steps,
            "training.eval_frequency": steps,
            "training.optimizer.learn_rate.initial_rate": 0.005,
        }
        train(ROOT / f"configs/experimental-{stage}.cfg", folder / stage, overrides=overrides)
        return folder / stage / "model-last"

    encoder = {"name": str(tiny_folder), "layers": [1, 2], "backend": "float32"}
    tok2vec = "components.coref.model.tok2vec.*"
    coref = run(
        "coref",
        240,
        {f"{tok2vec}.encoder.{k}": v for k, v in encoder.items()}
        | {f"{tok2vec}.narrow.layer.nI": 32},
    )
    model = {"width": 32, "dropout": 0.0, "encoder": encoder}
    return run("tagger", 120, {"paths.coref": str(coref), "components.coref_ner.model": model})


def test_the_tagger_runs_on_the_resolvers_clusters(trained, gold):
    nlp = spacy.load(trained)
    factories = [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names]
    assert factories[1:3] == ["experimental_coref", "experimental_span_resolver"]
    docs = list(nlp.pipe(doc.text for doc in gold))
    for doc, expected in zip(docs, gold, strict=True):
        assert sorted(clusters(doc).values()) == sorted(clusters(expected).values())
        assert [(e.text, e.label_) for e in doc.ents] == [(e.text, e.label_) for e in expected.ents]
    (alloy,) = docs[0]._.concepts
    assert (alloy.name, alloy.mentions[-1].text) == ("alloy", "it")
    assert resolve_text(docs[1]).endswith("Later Edda Marsh sold a small furnace.")


@pytest.mark.parametrize("whole_mentions", [True, False])
def test_their_clusters_reach_the_taggers_model(trained, whole_mentions):
    """Also those of `experimental_coref` alone, whose mentions are single tokens."""
    nlp = spacy.load(trained)
    if not whole_mentions:
        nlp.disable_pipe("span_resolver")
        nlp.get_pipe("coref").span_cluster_prefix = "coref_clusters"
    text = annotated(nlp.vocab, TEXTS[3]).text
    doc = nlp(text)
    first = "A hot oven" if whole_mentions else "oven"
    assert clusters(doc)["coref_clusters_1"][0] == first
    without = nlp(text, disable=["coref"])
    assert not without.spans
    assert scores(doc) != scores(without)


def test_auto_keeps_to_their_clusters_where_they_found_none(trained):
    text = "Edda Marsh bought a small furnace. Later Edda Marsh sold it."

    def run(mode):
        nlp = spacy.load(trained, config={"components.coref_ner.clusters": mode})
        return scores(nlp(text, disable=["coref"]))

    assert run("auto") == run("doc") != run("matcher")


def test_short_texts_go_through(trained):
    texts = ["", " ", "Zinc", ""]
    assert [doc.text for doc in spacy.load(trained).pipe(texts)] == texts


def test_heads_and_mentions_pair_up_on_the_predicted_tokens(script):
    nlp = spacy.blank("en")
    words = ["Cu", "Zn", "and", "tin", "melt", ".", "They", "flow", "but", "it", "cools"]
    reference = Doc(nlp.vocab, words, spaces=[False] + [True] * 10)
    reference.spans["coref_clusters_0"] = [reference[0:4], reference[6:7]]
    reference.spans["coref_clusters_4"] = [reference[9:10], reference[3:4]]
    reference.spans["coref_clusters_5"] = [reference[1:2]]
    (example,) = script.add_heads(nlp, Example(nlp.make_doc(reference.text), reference))
    heads = list(clusters(example.predicted).values())
    # "CuZn and tin" has the head of "tin", and gives way to it.
    assert heads == [["CuZn"], ["tin", "it"], ["They"]]
    assert list(clusters(example.reference).values()) == heads * 2
