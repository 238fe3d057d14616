"""The components on their bundled weights and the real encoder."""

import pickle
import subprocess
import sys
import textwrap

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_corefner
from spacy_corefner.records.clusters import read_clusters
from spacy_corefner.text.words import is_bare_formula

TEXT = (
    "Carbon nanotubes (CNTs) were grown on a silicon wafer by chemical vapour deposition. "
    "The CNTs conduct heat well, and their diameter is small. We then etched the wafer."
)


def texts_of(doc):
    def plain(span):
        return " ".join(span.text.split())

    return (
        [(plain(ent), ent.label_, ent._.ner_score) for ent in doc.ents],
        [[plain(span) for span in group] for group in doc.spans.values()],
        [concept.name for concept in doc._.concepts],
    )


def test_the_whole_path(science):
    doc = science(TEXT)
    assert science.pipe_names == ["coref_resolver", "coref_ner", "concept_collapser"]
    assert ("a silicon wafer", "Material") in [(ent.text, ent.label_) for ent in doc.ents]
    assert all(0 < ent._.ner_score <= 1 for ent in doc.ents)
    assert doc.spans
    assert list(doc.spans) == [f"coref_clusters_{i + 1}" for i in range(len(doc.spans))]
    tubes = doc._.concepts[0]
    assert tubes.name.lower() == "carbon nanotubes"
    assert {"The CNTs", "their"} <= {mention.text for mention in tubes.mentions}


@pytest.mark.parametrize(
    "factory", ["coref_resolver", "coref_ner", "coref_matcher", "concept_collapser"]
)
def test_each_component_runs_alone_on_any_text(factory, results):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    texts = ["", f"{TEXT} Ada Lee paid.", " \n ", "Zinc", TEXT, ".", "$", "{}", "\x00", "Zinc", ""]
    docs = list(nlp.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert [results(doc) for doc in docs] == [results(nlp(text)) for text in texts]
    assert results(docs[0]) == results(docs[2]) == {"ents": [], "clusters": {}, "concepts": []}
    assert bool(docs[1].ents) == (factory == "coref_ner")
    assert bool(docs[1].spans) == (factory in ("coref_resolver", "coref_matcher"))


def test_a_result_does_not_depend_on_its_neighbours(science, abstracts, results):
    texts = ["", abstracts[0], "Zinc", " ", abstracts[1], ""]
    alone = [results(science(text)) for text in texts]
    assert all(alone[1].values())
    assert [results(doc) for doc in science.pipe(texts[::-1], batch_size=4)] == alone[::-1]


def test_wraps_and_spaces_change_nothing(science):
    expected = texts_of(science(TEXT))
    assert all(expected)
    assert texts_of(science(f"  {textwrap.fill(TEXT, 30, break_on_hyphens=False)}\n")) == expected
    assert texts_of(science(TEXT.replace(" ", "  "))) == expected


def test_formulas_stay_whole_and_are_no_concepts(science):
    text = (
        "We grow MoS$_2$ films at $T = 300\\,\n\\mathrm{K}$. Then $\\sum_i x_i^2$ bounds $f(x)$, "
        "and the MoS$_2$ films crack."
    )
    doc = science(text)
    assert "MoS2 films" in [concept.name for concept in doc._.concepts]
    for span in doc.ents:
        assert span.text.count("$") % 2 == 0
        assert not is_bare_formula(span.text)


def test_clusters_change_the_bundled_taggers_output():
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("coref_ner", config={"pretrained": "science", "clusters": "doc"})
    without, doc = nlp(TEXT), nlp.make_doc(TEXT)
    doc.spans["coref_clusters_7"] = [doc[8:11], doc[12:15]]
    assert texts_of(tagger(doc))[0] != texts_of(without)[0]


def test_auto_takes_the_matcher_only_where_nothing_supplied_clusters():
    def run(mode, supplied):
        nlp = spacy.blank("en")
        nlp.add_pipe("coref_ner", config={"pretrained": "science", "clusters": mode})
        doc = nlp.make_doc(TEXT)
        return texts_of(nlp(spacy_corefner.set_clusters(doc, []) if supplied else doc))[0]

    assert run("auto", False) == run("matcher", True) != run("doc", False) == run("auto", True)


def test_entities_that_are_set_stay_and_an_o_blocks_nothing():
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ner", config={"pretrained": "science", "label_map": {"Material": "STUFF"}})
    doc = nlp.make_doc(TEXT)
    doc.set_ents([doc.char_span(0, 6, "SITE", span_id="c")], default="outside")
    first, *rest = nlp(doc).ents
    assert (first.text, first.label_, first.id_) == ("Carbon", "SITE", "c")
    assert ("a silicon wafer", "STUFF") in [(ent.text, ent.label_) for ent in rest]
    assert "STUFF" in nlp.get_pipe("coref_ner").labels


def test_round_trips(science, tmp_path, results):
    expected = results(science(TEXT))
    assert all(expected.values())
    science.to_disk(tmp_path)
    assert results(spacy.load(tmp_path)(TEXT)) == expected
    assert results(pickle.loads(pickle.dumps(science))(TEXT)) == expected
    assert results(spacy_corefner.load().from_bytes(science.to_bytes())(TEXT)) == expected


def test_a_docbin_opens_whole_in_a_new_process(science, tmp_path):
    doc = science(TEXT)
    assert spacy_corefner.find_abbreviations(doc) and doc.ents and doc.spans and doc._.concepts
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    show = (
        "[(e.text, e._.ner_score) for e in doc.ents], "
        "[(str(group), group.attrs) for group in doc.spans.values()], doc._.concepts"
    )
    code = (
        "import spacy, sys; vocab = spacy.blank('en').vocab;"
        f"(doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(vocab); print(({show}))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.spacy"], text=True)
    assert output.strip() == str(eval(show))


PROCESSES = """
import multiprocessing, sys, torch, spacy_corefner

def show(doc):
    ents = [(e.text, e.label_, e._.ner_score) for e in doc.ents]
    return str((doc.text, ents, [(str(g), g.attrs) for g in doc.spans.values()], doc._.concepts))

if __name__ == "__main__":
    method, backend, *texts = sys.argv[1:]
    multiprocessing.set_start_method(method)
    torch.set_num_threads(2)
    nlp = spacy_corefner.load("science", backend=backend)
    alone = [show(nlp(text)) for text in texts]
    assert "Material" in alone[0]
    assert [show(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=1)] == alone
"""


@pytest.mark.parametrize(
    ("method", "backend"), [("fork", "int8"), ("spawn", "int8"), ("fork", "float32")]
)
def test_two_processes_give_the_results_of_one(method, backend, abstracts, tmp_path):
    (tmp_path / "run.py").write_text(PROCESSES)
    texts = [TEXT, "", *abstracts[:2], "Zinc"]
    command = [sys.executable, tmp_path / "run.py", method, backend, *texts]
    subprocess.run(command, check=True, timeout=300)


def test_a_huge_token_leaves_the_rest_alone(science):
    before, after = "We heated the zinc powder. ", " A laser then melted the copper wire."
    docs = science(before + "ACGT" * 25_000 + after), science(before + after.strip())
    with_token, without = ([(e.text, e.label_) for e in doc.ents][-2:] for doc in docs)
    assert with_token == without
    assert without[-1] == ("the copper wire", "Material")


def test_text_without_sentence_ends_is_tagged_to_its_end(science):
    doc = science("then zinc was added to water and " * 400)
    assert doc.ents[-1].end > len(doc) - 20


def test_a_long_text_is_resolved_to_its_end_and_a_name_returns(general, abstracts):
    filler = " ".join(abstracts * 3)
    doc = general(f"Ingrid Holm founded it. {filler} Ingrid Holm opened the lab. She hired Tom.")
    assert len(doc) > 5000
    (cluster,) = [c for c in read_clusters(doc) if (0, 2) in c]
    assert [doc[start:end].text for start, end in cluster] == ["Ingrid Holm", "Ingrid Holm", "She"]


def test_past_max_length_it_says_what_to_do(science):
    with pytest.raises(ValueError, match="nlp.max_length"):
        science("a " * 600_000)


def test_a_higher_threshold_keeps_fewer_and_surer_links(abstracts):
    links = []
    for threshold in (0.1, 0.5, 0.9):
        nlp = spacy.blank("en")
        nlp.add_pipe("coref_resolver", config={"threshold": threshold})
        groups = [group for doc in nlp.pipe(abstracts[:3]) for group in doc.spans.values()]
        assert all(threshold <= group.attrs["score"] <= 1 for group in groups)
        links.append(sum(len(group) - 1 for group in groups))
    assert links[0] > links[1] > links[2] > 0


@pytest.mark.parametrize(
    ("text", "resolved"),
    [
        ("Mira sold her bike after Tom paid her.", "Mira sold Mira's bike after Tom paid Mira."),
        (
            "We heated the new alloy in a furnace. It cracked.",
            "We heated the new alloy in a furnace. The new alloy cracked.",
        ),
        ("Ana met Omar. He thanked her.", "Ana met Omar. Omar thanked Ana."),
    ],
)
def test_everyday_pronouns(general, text, resolved):
    assert spacy_corefner.resolve_text(general(text)) == resolved
