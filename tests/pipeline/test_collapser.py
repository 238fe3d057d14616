import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from spacy_corefner.concepts.collapse import find_concepts
from spacy_corefner.coref.offsets import set_clusters
from spacy_corefner.records.clusters import write_clusters

nlp = spacy.blank("en")
collapser = nlp.add_pipe("concept_collapser")


def offsets(text, phrases):
    """Where each of "a|b|c" is, each sought after the start of the one before."""
    start = -1
    for phrase in phrases.split("|"):
        start = text.index(phrase, start + 1)
        yield start, start + len(phrase)


def collapsed(text, entities, *clusters, labels=None):
    doc = nlp.make_doc(text)
    doc.ents = [
        doc.char_span(*place, label=labels[i] if labels else "Material")
        for i, place in enumerate(offsets(text, entities))
    ]
    return collapser(set_clusters(doc, [offsets(text, cluster) for cluster in clusters]))


def summary(doc):
    return {concept.name: [m.text for m in concept.mentions] for concept in doc._.concepts}


def test_a_wide_mention_joins_the_entity_at_its_head():
    text = "The new alloy that Acme cast broke. It was weak."
    doc = collapsed(text, "new alloy|Acme", "The new alloy that Acme cast|It")
    assert summary(doc) == {"new alloy": ["new alloy", "It"], "Acme": ["Acme"]}


@pytest.mark.parametrize(
    "mention, entity",
    [
        ("the samples tested", "samples"),
        ("a fast and exact solver", "solver"),
        ("deep learning for chemistry", "learning"),
        ("the tin oxide (TO) films", "films"),
        ("the solver widely used in optics", "solver"),
        ("Lena, a chemist and poet", "Lena"),
        ("the Norwegian writer Edda Marsh", "Edda Marsh"),
        ("my friend Omar, who paints", "Omar"),
        ("the firm's founder, Edda Marsh", "Edda Marsh"),
        ("the map $f(x, y)$ of Li", "map $f(x, y)$"),
    ],
)
def test_heads(mention, entity):
    doc = collapsed(f"We like {mention} . It works.", entity, f"{mention}|It")
    assert list(summary(doc).values()) == [[entity, "It"]]


@pytest.mark.parametrize(
    "mention", ["the man Edda met", "the mayor of Edda", "the writer Edda and Omar"]
)
def test_a_name_within_a_description_of_something_else(mention):
    doc = collapsed(f"We like {mention} . It works.", "Edda", f"{mention}|It")
    assert summary(doc) == {"Edda": ["Edda"]}


@pytest.mark.parametrize("group", ["zinc and tin", "zinc, lead and tin", "the zinc or the tin"])
def test_a_coordination_is_none_of_its_parts(group):
    doc = collapsed(f"We melt {group}. They mix.", "zinc|tin", f"{group}|They")
    assert summary(doc) == {"zinc": ["zinc"], "tin": ["tin"]}


def test_a_nested_mention_drags_and_chains_nothing():
    text = "We grew carbon nanotubes. They bend. Pure carbon is cheap."
    doc = collapsed(
        text, "carbon nanotubes|Pure carbon", "carbon|Pure carbon", "carbon nanotubes|They"
    )
    assert summary(doc) == {
        "carbon nanotubes": ["carbon nanotubes", "They"],
        "pure carbon": ["carbon", "Pure carbon"],
    }
    doc = collapsed("We mix zinc and tin. It melts.", "zinc and tin", "tin|It")
    assert summary(doc) == {"zinc and tin": ["zinc and tin"]}


def test_the_majority_label_and_a_specific_name():
    text = "We cut mica. This new material splits, and the thin sheet shines."
    entities = "mica|This new material"
    doc = collapsed(text, f"{entities}|the thin sheet", entities, labels=["A", "B", "C"])
    assert [(c.name, c.label, c.aliases) for c in doc._.concepts] == [
        ("mica", "A", []),
        ("thin sheet", "C", []),
    ]
    doc = collapsed(
        "Annealing, annealing, annealing", "Annealing|annealing|annealing", labels="ABB"
    )
    assert [(c.name, c.label) for c in doc._.concepts] == [("annealing", "B")]


def test_the_longest_mention_names_a_cluster():
    text = "We cast a nickel superalloy. The alloy held."
    doc = collapsed(text, "a nickel superalloy|The alloy", "a nickel superalloy|The alloy")
    assert [(c.name, c.aliases) for c in doc._.concepts] == [("nickel superalloy", ["alloy"])]
    assert len(find_concepts(doc, use_clusters=False)) == 2


@pytest.mark.parametrize(
    "entities",
    ["Carbon nanotubes|CNTs|CNT", "Carbon nanotubes (CNTs)|One CNT"],
)
def test_a_short_form_is_its_long_form(entities):
    text = "Carbon nanotubes (CNTs) were grown. One CNT broke."
    doc = collapsed(text, entities)
    concept = doc._.concepts[0]
    assert concept.name == "carbon nanotubes"
    assert "CNTs" in concept.aliases
    assert len(concept.mentions) == len(doc.ents)


def test_a_short_form_within_a_name_is_spelt_out():
    doc = collapsed("We grew carbon nanotubes (CNTs) into CNT films.", "CNT films")
    assert [(c.name, c.aliases) for c in doc._.concepts] == [
        ("carbon nanotube films", ["CNT films"])
    ]


def test_a_defined_term_is_not_the_thing_that_it_modifies():
    text = "We trace the black hole (BH) growth. The BH spins, and it shines."
    entities = "the black hole (BH) growth|The BH"
    assert summary(collapsed(text, entities, f"{entities}|it")) == {
        "black hole growth": ["the black hole (BH) growth"],
        "black hole": ["The BH", "it"],
    }


@pytest.mark.parametrize("rest", ["algorithm", "of Smith", "described here"])
def test_a_defined_term_is_itself_before_a_classifier_or_a_clause(rest):
    first = f"the Kalman filter (KF) {rest}"
    doc = collapsed(f"We run {first}. The KF is fast.", f"{first}|The KF", f"{first}|The KF")
    assert summary(doc) == {"Kalman filter": [first, "The KF"]}


def test_an_undefined_acronym_is_the_one_name_with_its_initials():
    text = "We built vertical axis wind turbines. A VAWT is quiet, and so is a VAWT farm."
    doc = collapsed(text, "vertical axis wind turbines|VAWT|VAWT farm")
    assert [len(c.mentions) for c in doc._.concepts] == [2, 1]
    assert doc._.concepts[1].name == "vertical axis wind turbine farm"
    names = "density functional theory|discrete Fourier transform|DFT"
    assert len(collapsed(names.replace("|", ", "), names)._.concepts) == 3


def test_a_defined_letter_is_not_spelt_out_within_a_name():
    doc = collapsed("We gave epinephrine (E). Then E rose, not vitamin E levels.", "E|vitamin E")
    assert list(summary(doc)) == ["epinephrine", "vitamin E"]


def test_the_model_joins_what_the_rule_leaves_apart():
    text = "We dye carbon fibres. Other carbon fibers burn. The carbon fibre holds."
    doc = collapsed(text, "carbon fibres|Other carbon fibers|carbon fibre")
    ((name, mentions),) = summary(doc).items()
    assert (name, len(mentions)) == ("carbon fibres", 3)
    assert "other carbon fibers" in doc._.concepts[0].aliases
    rule = spacy.blank("en").add_pipe("concept_collapser", config={"merge": "rule"})
    assert len(rule(doc)._.concepts) == 2


def test_a_short_form_means_its_latest_definition():
    text = "In Parkinson's disease (PD), PD grows. A partial discharge (PD) is brief, so PD ends."
    doc = collapsed(text, "PD|PD|PD|PD")
    assert summary(doc) == {"Parkinson's disease": ["PD", "PD"], "partial discharge": ["PD", "PD"]}


def test_formulas_numbers_and_pronouns_name_nothing():
    text = "Let $x^2$ be 42 or two ; it is the mass $m$ , and $m$ of He in the US is =1+1 ."
    doc = collapsed(text, "$x^2$|42|two|it|mass|$m$|He|US|=1+1", "mass|$m$")
    assert summary(doc) == {"mass": ["mass", "$m$"], "He": ["He"], "US": ["US"], "=1+1": ["=1+1"]}


def test_only_a_safe_capital_is_undone():
    text = "Oxidation is slow. Raman peaks shift. Solar Orbiter flew. Kelp grew, as kelp does."
    doc = collapsed(text, "Oxidation|Raman peaks|Solar Orbiter|Kelp")
    assert list(summary(doc)) == ["oxidation", "Raman peaks", "Solar Orbiter", "kelp"]


@pytest.mark.parametrize("text", ["", " \n", "Zinc"])
def test_no_entities_no_concepts(text):
    assert nlp(text)._.concepts == []
    assert nlp.make_doc(text)._.concepts == []


def test_concepts_survive_storage_and_merged_tokens():
    doc = collapsed("In New York we cut tin foil. It tore.", "tin foil", "tin foil|It")
    doc.ents[0]._.ner_score = 0.5
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (loaded,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert loaded.ents[0]._.ner_score == 0.5
    pickled = pickle.loads(pickle.dumps(doc))
    assert doc[0:3].as_doc(copy_user_data=True)._.concepts == []
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    for other in (loaded, pickled, doc):
        assert summary(other) == {"tin foil": ["tin foil", "It"]}


def test_the_rule_based_pipeline_on_disk_and_in_two_processes(tmp_path):
    rules = spacy.blank("en")
    rules.add_pipe("coref_matcher")
    patterns = [{"label": "PER", "pattern": name} for name in ("Edda Marsh", "Marsh")]
    rules.add_pipe("entity_ruler").add_patterns(patterns)
    rules.add_pipe("concept_collapser")
    rules.to_disk(tmp_path)
    texts = ["Edda Marsh won. Marsh left.", "", "Zinc"]
    right = [{"Edda Marsh": ["Edda Marsh", "Marsh"]}, {}, {}]
    for other in (spacy.load(tmp_path), pickle.loads(pickle.dumps(rules))):
        assert [summary(doc) for doc in other.pipe(texts)] == right
    assert [summary(doc) for doc in rules.pipe(texts, n_process=2)] == right


BOUNDS = st.tuples(st.integers(0, 11), st.integers(1, 4)).map(lambda p: (p[0], min(sum(p), 12)))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(BOUNDS, max_size=6), st.lists(st.lists(BOUNDS, max_size=4), max_size=4))
def test_every_entity_is_in_exactly_one_concept(entities, clusters):
    doc = nlp.make_doc("zinc oxide films coat tin foil near zinc wires under tin films")
    spans = spacy.util.filter_spans(Span(doc, a, b, "X") for a, b in entities)
    doc.ents = [span for span in spans if span.text not in ("near", "under")]
    write_clusters(doc, clusters)
    mentions = [(m.start, m.end) for concept in find_concepts(doc) for m in concept.mentions]
    assert len(mentions) == len(set(mentions))
    assert {(entity.start, entity.end) for entity in doc.ents} <= set(mentions)


def test_a_full_stop_that_sticks_to_a_token_is_no_part_of_the_name():
    doc = collapsed("We need vitamin C. Then take the map $f$.", "vitamin C.|the map $f$.")
    assert list(summary(doc)) == ["vitamin C", "map f"]
