import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_corefner.concepts.keys import name_key
from spacy_corefner.merging.blocking import blocks_of, candidate_pairs
from spacy_corefner.merging.links import (
    LARGEST_BLOCK,
    Link,
    Merger,
    Name,
    choose_links,
    merge_names,
)
from spacy_corefner.merging.network import WEIGHTS, log_odds
from spacy_corefner.records.clusters import merge_groups


def name(text, documents=1, **aliases):
    return Name(name_key(text), text, "Material", documents, tuple(aliases.items()))


def groups(links):
    return sorted(map(sorted, merge_groups(link[:2] for link in links)))


def merged(*names, model="science"):
    return groups(merge_names(names, Merger.bundled(model)))


@pytest.mark.parametrize("model", ["science", "general"])
@pytest.mark.parametrize(
    "texts",
    [
        "data set|dataset",
        "non-linear optics|nonlinear optics",
        "tumour cells|tumor cells",
        "Schrödinger equation|Schrodinger equation",
        "two-dimensional materials|2D materials",
        "type II collagen|type 2 collagen",
        "proposed neural network|neural networks",
        "optic fibres|optical fibers",
        "accretion disc|accretion disk",
        "simulation|simulated",
    ],
)
def test_spellings_join(texts, model):
    assert len(merged(*map(name, texts.split("|")), model=model)) == 1


@pytest.mark.parametrize(
    "texts",
    [
        "interleukin-6|interleukin-8|interleukin",
        "Inconel 625|Inconel 718|Inconel",
        "type I collagen|type II collagen|collagen",
        "vitamin A|vitamin C",
        "α-helix|β-helix",
        "two-photon absorption|three-photon absorption",
        "CO|Co|C-O",
        "AIDS|aids",
        "CO2 laser|Co2 laser",
        "linear model|non-linear model",
        "stable orbit|unstable orbit",
        "FePt|FePtB|FePtCu",
        "FePt nanoparticles|CoPt nanoparticles|nanoparticles",
    ],
)
def test_no_evidence_joins_the_members_of_a_series(texts):
    texts = texts.split("|")
    names = [name(text, XYZ=1, **dict.fromkeys(set(texts) - {text}, 1)) for text in texts]
    pairs = [pair for block in blocks_of(names) for pair in candidate_pairs(block)]
    assert [(a.key, b.key) for a, b in pairs] == []


@pytest.mark.parametrize(
    "texts",
    [
        "cluster|clustering",
        "control system|system control",
        "Gaussian process|Gaussian",
        "quantum number|number of quanta",
        "New York|York",
        "organic solar cell|solar cell",
        "effective mass|mass",
        "entire functions|functions",
        "various whole numbers|numbers",
        "many body systems|body systems",
        "14 days|days",
        "40 cycles|500 cycles",
        "five dimensions|six dimensions",
        "Cl|Cl-",
        "1.5 T magnet|15 T magnet",
        "whole blood|blood",
        "whole genome sequencing|genome sequencing",
        "novel coronavirus|coronavirus",
        "traditional medicine|medicine",
        "traditional Chinese medicine|Chinese medicine",
        "conventional tillage|tillage",
        "typical antipsychotic|antipsychotic",
        "corresponding author|author",
        "station|stated",
        "mission|missed",
        "department|departed",
        "information|informed",
        "population|populated",
        "transition|transiting",
        "mass flow|massive flow",
        "sulfate|sulfite",
    ],
)
@pytest.mark.parametrize("model", ["science", "general"])
def test_lookalikes_stay_apart(texts, model):
    assert merged(*map(name, texts.split("|")), model=model) == []


def test_a_word_that_gives_a_short_form_its_letter_is_not_empty():
    kind, broader = "known plaintext attack", name("plaintext attack")
    assert merged(name(kind, PA=1), broader) != []
    assert merged(name(kind, KPA=1), broader) == []


def test_a_term_in_wide_use_is_not_its_head():
    assert merged(name("new physics", 40), name("physics", 90)) == []


def test_an_undefined_short_form_joins_only_its_agreed_meaning():
    theory, bare = name("density functional theory", 30, DFT=20), name("DFT", 10)
    assert merged(theory, bare) == [["DFT", "density functional theory"]]
    assert merged(theory, bare, name("discrete Fourier transform", 10, DFT=8)) == []
    assert merged(name("density functional theory", DFT=1), name("DFT", 500)) == []


def test_two_spellings_are_one_meaning_also_inside_a_longer_name():
    longs = [f"post{dash}traumatic stress disorder" for dash in ("", "-")]
    defined = [name(long, PTSD=1) for long in longs]
    symptoms = [name("PTSD symptoms"), name(f"{longs[0]} symptoms")]
    assert list(map(len, merged(*defined, name("PTSD"), *symptoms))) == [3, 2]
    assert merged(defined[0], name("partial test set data", PTSD=1), *symptoms) == []


def test_a_shared_short_form_joins_only_variants():
    assert merged(name("Parkinson's disease", PD=1), name("partial discharge", PD=1)) == []
    assert merged(name("beam energy scan", BES=1), name("beam emission spectroscopy", BES=1)) == []
    variants = ("convolutional neural network", "convolution neural network")
    assert len(merged(*(name(text, CNN=1) for text in variants))) == 1


def test_a_cluster_does_not_make_a_kind_its_class():
    assert merged(name("nickel superalloy", alloy=1), name("alloy")) == []
    assert merged(name("alloy", 2, **{"nickel alloy": 2}), name("nickel alloy")) == []
    assert merged(name("parent Hamiltonian", Hamiltonian=1), name("Hamiltonian")) == []
    assert merged(name("Edda Marsh", Marsh=1), name("Marsh"), model="general") != []
    assert merged(name("Edda Marsh", Marsh=1), name("Tom Marsh", Marsh=1), name("Marsh")) == []


def test_one_cluster_does_not_join_two_wordings():
    def compared(full, alias, documents=1):
        block = [name(full, documents, **{alias: documents}), name(alias)]
        return bool(list(candidate_pairs(block)))

    assert not compared("old stars", "young stars")
    assert compared("old stars", "young stars", documents=2)
    assert compared("supernova blast", "SN blast")
    assert compared("Edda Marsh", "Dr Marsh")


def test_an_undefined_letter_joins_nothing():
    assert merged(name("quality factor", 5, Q=5), name("Q", 3)) == []


def test_a_crowded_block_gives_no_links():
    crowd = [name(f"name {i}", XYZ=1) for i in range(LARGEST_BLOCK)]
    pair = [name("data set", XYZ=1), name("dataset", XYZ=1)]
    alone, crowded = Merger.bundled().find_links([pair, pair + crowd])
    assert (len(alone), crowded) == (1, [])


def links(*pairs):
    return [Link(a, b, 1 - i / 100, "model") for i, (a, b) in enumerate(pairs)]


def test_no_merge_rests_on_a_chain():
    assert groups(choose_links(links("ab", "bc", "cd"))) == [["a", "b"], ["c", "d"]]
    assert groups(choose_links(links("ab", "bc", "ac"))) == [["a", "b", "c"]]


def test_the_most_used_names_join_first():
    found = [Link("a", "b", 0.99, "model", 1), Link("b", "c", 0.8, "model", 50)]
    assert groups(choose_links(found)) == [["b", "c"]]


def test_the_user_wins():
    assert groups(choose_links(links("ab", "bc", "ac"), never=["ca"])) == [["a", "b"]]
    chosen = choose_links(links("bc"), same=["ba"])
    assert [link.reason for link in chosen] == ["user", "model"]
    assert groups(choose_links(links("bc"), same=["ab"], never=["ac"])) == [["a", "b"]]


NAMES = [
    *map(name, ["data set", "dataset", "other datasets", "tumour", "tumor", "CNN", "IL-6", "IL6"]),
    name("convolutional neural network", 9, CNN=7),
    name("convolution neural network", CNN=1),
    name("cellular neural network", CNN=1),
]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.permutations(NAMES), st.integers(0, len(NAMES)))
def test_links_depend_on_their_block_alone(names, count):
    merger, some = Merger.bundled(), names[:count]
    assert merge_names(some, merger) == merge_names(sorted(some), merger)
    assert count < len(NAMES) or len(merge_names(some, merger)) > 2
    blocks = blocks_of(some, merger.modifiers)
    assert merger.find_links(blocks) == [merger.find_links([b[::-1]])[0] for b in blocks]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("aA1-.(é) '~=", min_size=1, max_size=6).filter(str.strip), max_size=5))
@example(["a-a", "aa"])
def test_any_name_can_be_scored(texts):
    names = {name_key(text): name(text, **dict.fromkeys(texts, 1)) for text in texts}
    links = merge_names([*names.values(), *NAMES], Merger.bundled())
    assert links and all(0.5 < link.score <= 1 for link in links)


def test_the_networks_gradients_are_its_slopes():
    rng = np.random.default_rng(0)
    shapes = [(4, 3), (4,), (1, 4), (1,)]
    weights = {name: rng.normal(size=shape) for name, shape in zip(WEIGHTS, shapes, strict=True)}
    features, dropout = rng.normal(size=(6, 3)), 2.0 * rng.integers(2, size=(6, 4))
    output, backprop = log_odds(weights, features, dropout)
    gradients = backprop(np.ones_like(output))[1]
    for key, value in weights.items():
        step = 1e-6 * rng.normal(size=value.shape)
        change = (log_odds({**weights, key: value + step}, features, dropout)[0] - output).sum()
        assert change == pytest.approx((gradients[key] * step).sum(), rel=1e-4) and change


def test_merging_imports_neither_spacy_nor_thinc():
    code = (
        "import sys; from spacy_corefner.merging.links import Merger, Name, merge_names;"
        "names = [Name(n, n, 'X', 1, ()) for n in ('data set', 'dataset')];"
        "assert merge_names(names, Merger.bundled()) and not {'spacy', 'thinc'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
