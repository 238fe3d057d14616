"""What release 0.1.0 saved still opens, and its Python names still work. See make_pipelines.py."""

import inspect
import json
import tarfile
from operator import attrgetter
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span, Token
from spacy.training import Example

import spacy_corefner
from spacy_corefner import CorefnerError, resolve_text
from spacy_corefner.merging.links import Name, merge_names
from spacy_corefner.merging.merger import FILE, Merger

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "annotated.json").read_text("utf8"))
NAMES = json.loads((HERE / "python_names.json").read_text("utf8"))
# A saved config spells these out, so their defaults may follow the bundled weights.
FREE_DEFAULTS = {"architectures spacy_corefner.FrozenEncoder.v1": ("name", "layers")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(HERE / "pipeline.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "pipeline"


@pytest.fixture
def docs():
    return list(DocBin().from_disk(HERE / "annotated.spacy").get_docs(spacy.blank("en").vocab))


def check(doc, tolerance):
    def near(score):
        return pytest.approx(score, abs=tolerance)

    expected = EXPECTED[doc.text]
    assert all(expected.values())
    assert [[e.text, e.label_, near(e._.ner_score)] for e in doc.ents] == expected["ents"]
    groups = [[[s.text for s in g], near(g.attrs["score"])] for g in doc.spans.values()]
    assert groups == expected["clusters"]
    concepts = [[c.name, c.label, [m.text for m in c.mentions], c.aliases] for c in doc._.concepts]
    assert concepts == expected["concepts"]


def test_a_saved_pipeline_gives_its_results_and_saves_again(folder, tmp_path):
    nlp = spacy.load(folder)
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path)):
        for text in EXPECTED:
            check(each(text), tolerance=0.05)  # int8 differs a little between processors


def test_a_saved_pipeline_trains_on_and_takes_a_label(folder, docs):
    nlp = spacy.load(folder)
    tagger = nlp.get_pipe("coref_ner")
    assert tagger.add_label("Tool") == 1
    losses = nlp.update([Example(nlp.make_doc(d.text), d) for d in docs], sgd=nlp.resume_training())
    assert set(losses) == set(nlp.pipe_names) and losses["coref_ner"] > 0
    assert tagger.labels == ("Person", "Place", "Stuff", "Tool")
    assert [ent.text for ent in nlp(docs[0].text).ents] == ["Ada Finch", "Tom", "Oslo"]


def test_a_collapser_of_format_1_joins_no_more_than_it_was_trained_for(folder):
    old = Merger.from_file(folder / "concept_collapser" / FILE)
    for merger in (old, Merger.from_bytes(old.to_bytes())):
        texts = ["carbon fibre", "carbon fiber", "optic fiber", "optical fiber"]
        links = merge_names([Name(text, text, "X") for text in texts], merger)
        assert [link[:2] for link in links] == [("carbon fiber", "carbon fibre")]


def test_a_docbin_keeps_its_scores_clusters_and_concepts(docs):
    assert [doc.text for doc in docs] == list(EXPECTED)
    for doc in docs:
        check(doc, tolerance=0)
    with docs[0].retokenize() as retokenizer:
        retokenizer.merge(docs[0].ents[0])
    assert resolve_text(docs[0]) == "Ada Finch met Tom in Oslo. Ada Finch thanked Tom."
    check(docs[0], tolerance=0)
    docs[0]._.concepts = []
    assert docs[0]._.concepts == []


def check_arguments(function, released, free=()):
    """Every call that the release took is taken, and means the same."""
    signature = inspect.signature(function)
    now = signature.parameters
    by_place = [name for name, kind, *_ in released if kind == "POSITIONAL_OR_KEYWORD"]
    assert list(now)[: len(by_place)] == by_place
    for name, kind, *default in released:
        assert now[name].kind.name in (kind, "POSITIONAL_OR_KEYWORD")
        if default:
            assert now[name].default is not inspect.Parameter.empty
            assert name in free or default in (["..."], [now[name].default]), name
    signature.bind(**{name: None for name, kind, *d in released if not d and "VAR" not in kind})


@pytest.mark.parametrize("name", NAMES["names"])
def test_public_names(name):
    assert name.split(".")[0] in spacy_corefner.__all__
    thing = attrgetter(name)(spacy_corefner)
    if NAMES["names"][name] is not None:
        check_arguments(thing, NAMES["names"][name])


def test_attributes(docs):
    assert issubclass(CorefnerError, ValueError)
    for kind in (Doc, Span, Token):
        names = set(NAMES["attributes"][kind.__name__]) - {"get", "set", "has"}
        assert names and all(map(kind.has_extension, names))
    assert set(NAMES["Concept"]) <= set(dir(docs[0]._.concepts[0]))
    assert set(NAMES["Cluster"]) <= set(dir(docs[0][0]._.coref_cluster))


@pytest.mark.parametrize("factory", NAMES["factories"])
def test_factories_and_their_settings(factory):
    nlp, settings = spacy.blank("en"), NAMES["factories"][factory]
    pipe = nlp.add_pipe(factory, config=settings)
    defaults = nlp.get_factory_meta(factory).default_config
    assert all(defaults[key] == value for key, value in settings.items() if key != "model")
    if factory in NAMES["initialize"]:
        check_arguments(pipe.initialize, NAMES["initialize"][factory])


@pytest.mark.parametrize("name", NAMES["registered"])
def test_registered_functions(name):
    spacy.blank("en")
    function = spacy.registry.get(*name.split())
    check_arguments(function, NAMES["registered"][name], FREE_DEFAULTS.get(name, ()))


@pytest.mark.parametrize("name", NAMES["environment"])
def test_environment_variables_are_still_read(name):
    files = Path(spacy_corefner.__file__).parent.rglob("*.py")
    assert any(f'"{name}"' in path.read_text("utf8") for path in files)


def test_the_environment_chooses_the_backend(folder, monkeypatch):
    monkeypatch.setenv("COREFNER_BACKEND", "int4")
    with pytest.raises(CorefnerError, match="COREFNER_BACKEND must be"):
        spacy.load(folder)("Omar left.")
