import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.concepts.keys import display_name, is_generic, name_key


@pytest.mark.parametrize(
    "names",
    [
        "Solar Cells|solar cells|the solar cell|SOLAR CELLS|their solar\n  cells|solar-cell",
        "γ-alumina|gamma-alumina|$\\gamma$-alumina|Gamma alumina",
        "TNFα|TNF-alpha|TNF-$\\alpha$",
        "CO2|CO$_2$|CO₂|$\\mathrm{CO}_{2}$",
        "Parkinson's disease|Parkinson’s Disease|Parkinson disease",
        'Schrödinger equation|Schro\u0308dinger equations|Schr\\"odinger equation',
        "structure of the protein|structures of proteins",
        "CNT|CNTs|these CNTs",
        "MOSFETs|MOSFET|mosfet",
        "mice|mouse",
        "spectra|spectrum",
        "matrices|matrix",
        "analyses|analysis",
        "hypotheses|hypothesis",
        "gases|gas",
        "biases|bias",
        "viruses|virus",
        "phases|phase",
        "processes|process",
        "galaxies|galaxy",
        "supernovae|supernova",
        "caches|cache",
        "cyanobacteria|cyanobacterium",
        "X-rays|x-ray",
        *["villi|villus", "bronchi|bronchus", "phyla|phylum", "sulci|sulcus", "mycelia|mycelium"],
        *["cervices|cervix", "necroses|necrosis", "uteruses|uterus", "brownies|brownie"],
        *["streptococci|streptococcus", "microvilli|microvillus", "photospectra|photospectrum"],
    ],
)
def test_one_key(names):
    assert len({name_key(name) for name in names.split("|")}) == 1


@pytest.mark.parametrize(
    "names",
    [
        "interleukin-6|interleukin-8",
        "Inconel 625|Inconel 718",
        "type I collagen|type II collagen|type collagen",
        "CO|Co|CO2",
        "AIDS|aids|AID",
        "mM|mm",
        "vitamin A|vitamin",
        "chlorophyll a fluorescence|chlorophyll fluorescence",
        "C|C++|C#",
        "Cl|Cl-",
        "OH group|-OH group",
        "ITS region|region",
        "optics|optic",
        *["caries|cary", "rickets|ricket", "ceria|cerium", "Mars|mar"],
        "α-helix|β-helix",
    ],
)
def test_different_keys(names):
    assert len({name_key(name) for name in names.split("|")}) == len(names.split("|"))


@pytest.mark.parametrize(
    "text, name",
    [
        ("The  new\nalloy", "new alloy"),
        ("our $\\beta$ phase", "β phase"),
        ("the “dark sector”", "dark sector"),
        ('the "A\\B" phase', '"A\\B" phase'),
        ("A-site", "A-site"),
        ("any kinetic equation", "kinetic equation"),
        ("many body theory", "many body theory"),
        ("H {\\sc ii} region", "H II region"),
        ("spin-$\\frac{1}{2}$ chain", "spin-1/2 chain"),
        ("$O(\\frac{n+1}{\\epsilon}\\sqrt{m})$ time", "O((n+1)/ε√m) time"),
        ("5100\\AA~luminosity", "5100Å luminosity"),
        ("resources (number of copies", "resources (number of copies)"),
        ("3+1) dimensions", "(3+1) dimensions"),
        ("Hubble} images", "Hubble images"),
        ("<i>E. coli</i> cells", "E. coli cells"),
        ("R&amp;D on CO<sub>2</sub>", "R&D on CO2"),
        ("this", "this"),
        *[(name, name) for name in ('2" wafer', "=1+1", "+5 V rail", "R&D <pilot>", "$5 coin")],
    ],
)
def test_display_name(text, name):
    assert display_name(text) == name


def test_bare_verbs_and_degrees_are_generic():
    generic = "increasing|Increased|decreases|reduce|varies|applied|higher|very large|used to"
    generic += "|quantifies|collected|wide range|large number|sizes|~-14 km/s|Webb et al."
    specific = "annealing|coupling|high temperature|weak solution|reduced graphene oxide|FAST"
    specific += "|lead|speed|maize|fixed point|learning|infrared"
    generic += "|stopped|unchanged"
    specific += "|riverbed|seabed|flatbed|linseed"
    assert [name for name in generic.split("|") if not is_generic(name)] == []
    assert [name for name in specific.split("|") if is_generic(name)] == []


def test_generic_names():
    generic = "method|Results|this paper|new approach|the proposed methods|case study|95%|5 mm|it"
    specific = "graphene|Monte Carlo method|field theory|Standard Model|He|IT|5G|data structure"
    generic += "|simple method|other groups|previous values"
    specific += "|simple group|initial conditions|empirical process|effective field"
    assert [name for name in generic.split("|") if not is_generic(name)] == []
    assert [name for name in specific.split("|") if is_generic(name)] == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("aAsS-'γ1.\"", min_size=1, max_size=6), min_size=1, max_size=4))
def test_a_key_is_never_empty_and_ignores_whitespace(words):
    assert name_key(" ".join(words)) == name_key(" \n ".join(words)) != ""


def test_names_need_no_spacy():
    code = "import sys, spacy_corefner.concepts.keys; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
