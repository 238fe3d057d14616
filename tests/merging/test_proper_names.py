"""People, organisations and places. A name stands in braces with its label, and perhaps an id."""

import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Span

from spacy_corefner.concepts.collapse import collapse
from spacy_corefner.merging.links import choose_links
from spacy_corefner.merging.proper_names import Use, proper_links
from spacy_corefner.records.clusters import merge_groups, write_clusters
from spacy_corefner.records.docs import record_to_doc
from spacy_corefner.records.record import Entity, Record

nlp = spacy.blank("en")
collapser = nlp.add_pipe("concept_collapser")


def doc_of(marked, *clusters):
    text, ents = "", []
    for i, part in enumerate(re.split("[{}]", marked)):
        if i % 2:
            part, label, *kb_id = part.split(":")
            ents.append(Entity(len(text), len(text) + len(part), label, None, *kb_id))
        text += part
    doc = record_to_doc(nlp, Record(text, ents=ents))
    write_clusters(doc, [[(doc.ents[i].start, doc.ents[i].end) for i in c] for c in clusters])
    return doc


def mentions(marked, *clusters):
    concepts = collapser(doc_of(marked, *clusters))._.concepts
    return ["|".join(mention.text for mention in concept.mentions) for concept in concepts]


def nodes(*texts):
    """The groups of more than one name, each as "document:name"."""
    found = [(str(i), each) for i, text in enumerate(texts) for each in collapse(doc_of(text))]
    uses = [
        Use(doc, each.identity.stored + doc * each.identity.is_short, tuple(each.reasons))
        for doc, each in found
    ]
    links = choose_links([], sure=proper_links(uses))
    groups = merge_groups([*([use.key] for use in uses), *(link[:2] for link in links)])
    shown = [
        (use.key, f"{doc}:{f.concept.name}") for use, (doc, f) in zip(uses, found, strict=True)
    ]
    named = (sorted(name for key, name in shown if key in group) for group in groups)
    return sorted("|".join(group) for group in named if len(group) > 1)


def each_alone(label, names):
    return nodes(*(f"We saw {{{name}:{label}}} today." for name in names.split("|")))


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("PER", "Dr. Ruth Imani|Ruth Imani|Ruth B. Imani|R. Imani|Imani, Ruth|Ruth Imani, PhD"),
        ("PERSON", "Prime Minister Jose Nunez|José Núñez|JOSE NUNEZ"),
        ("PER", "J. R. R. Tolkien|J.R.R. Tolkien|John Ronald Reuel Tolkien"),
        ("ORG", "Kestrel Labs|Kestrel Labs, Inc.|Kestrel Labs Incorporated|the Kestrel Labs"),
        ("ORG", "Nokia|Nokia Oyj|NOKIA"),
        ("ORG", "A.B. Holt & Co.|AB Holt and Company|AB Holt"),
        ("ORG", "World Trade Organisation|World Trade Organization|WTO|W.T.O."),
        ("ORG", "British Broadcasting Corporation|BBC"),
        ("GPE", "United Kingdom|U.K.|UK"),
        ("LOC", "St. Louis|Saint Louis"),
    ],
)
def test_the_forms_of_a_name_join_across_documents(label, names):
    [node] = each_alone(label, names)
    assert node.count("|") == names.count("|")


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("PER", "Adams|Adam|Williams|William"),
        ("PER", "Ruth Imani|Imani|Ruth"),
        ("PER", "Ruth Imani|Ravi Imani|R. Imani"),
        ("PER", "Tom A. Holt|Tom B. Holt|Tom Holt"),
        ("PER", "Tom Holt|Tom Holt Jr."),
        ("PER", "Mr. Holt|Mrs. Holt"),
        ("PER", "Henry VII|Henry VIII"),
        ("ORG", "Merck & Co.|Merck KGaA|Merck"),
        ("ORG", "Delta Air Lines|Delta"),
        ("ORG", "Asian Boxing Council|Atlantic Book Club|ABC"),
        ("LOC", "York|New York|Mexico|Mexico City"),
    ],
)
def test_other_and_doubtful_names_stay_apart(label, names):
    assert each_alone(label, names) == []


def test_a_bare_surname_follows_its_neighbours():
    assert nodes(
        "{Tom Holt:PER} runs {Fjord Bank:ORG} in {Oslo:LOC}.",
        "{Eva Holt:PER} coaches {Brann:ORG}.",
        "{Holt:PER} left {Fjord Bank:ORG}.",
        "{Holt:PER} praised {Brann:ORG}.",
        "{Holt:PER} flew to {Oslo:LOC}.",
        "Mrs. {Holt:PER} sued {Fjord Bank:ORG}.",
    ) == [
        "0:Fjord Bank|2:Fjord Bank|5:Fjord Bank",
        "0:Oslo|4:Oslo",
        "0:Tom Holt|2:Holt",
        "1:Brann|3:Brann",
        "1:Eva Holt|3:Holt",
        "4:Holt|5:Holt",
    ]


def test_types_part_one_word_and_a_taggers_slip_no_long_name():
    assert nodes("{Jordan:PER} won.", "{Jordan:LOC} voted.", "{Jordan:ORG} raced.") == []
    labels = ("ORG", "LOC", "MISC")
    assert len(nodes(*(f"See {{Fjord Bank:{label}}}." for label in labels))[0].split("|")) == 3
    assert nodes("{Apple:ORG} grew.", "We ate {apples:Food}.") == []


@pytest.mark.parametrize(
    "text",
    [
        "Mrs. {Austin:PER} flew to {Austin:LOC}.",
        "{Adams:PER} met {Adam:PER}.",
        "{Serena Williams:PER} met {Prince William:PER}.",
        "Mr. {Smith:PER} met Mrs. {Smith:PER}.",
        "{John Smith:PER} met Mrs. {Smith:PER}.",
        "{John Smith:PER} met {Peter Smith:PER}.",
        "{North Korea:LOC} borders {South Korea:LOC}.",
        "The {Supplier:ORG} pays the {Buyer:ORG}.",
        "{Acme Inc.:ORG} owns {Acme GmbH:ORG}.",
        "{Mercury:X:Q308} holds no {Mercury:X:Q925}.",
        "We etched {FePt:Material} and {FePtB:Material}.",
        "We grew {FePt films:Material} and {CoPt films:Material}.",
    ],
)
def test_no_cluster_joins_names_that_contradict(text):
    assert len(mentions(text)) == len(mentions(text, (0, 1))) == 2


def test_within_a_document():
    text = "{Dr. Ruth Imani:PER} and {Tom Holt:PER} met. {Imani:PER} thanked {Tom:PER}."
    assert mentions(text) == ["Dr. Ruth Imani|Imani", "Tom Holt|Tom"]
    assert [c.name for c in collapser(doc_of(text))._.concepts] == ["Ruth Imani", "Tom Holt"]
    assert len(mentions("{Sony:ORG} sold {Sony Music:ORG} to {BBC News:ORG}, {BBC:ORG}.")) == 4
    assert len(mentions("{Ann Holt:PER} and {Eva Holt:PER} met. {Holt:PER} left.")) == 3
    assert mentions("{IBM:ORG} is {Big Blue:ORG}.", (0, 1)) == ["IBM|Big Blue"]


def test_one_id_is_one_concept():
    assert mentions("{Bombay:LOC:Q1} or {Mumbai:LOC:Q1}, {Mumbai:LOC}") == ["Bombay|Mumbai|Mumbai"]
    assert len(mentions("{Paris:LOC:Q90}, {Paris:LOC:Q830149}, {Paris:LOC}")) == 3
    assert len(mentions("{tumour:X:1}, {tumor:X:2}")) == len(mentions("{a1:X:NIL} {b2:X:NIL}")) == 2
    doc = nlp.make_doc("aspirin or ASA")
    doc.ents = [Span(doc, i, i + 1, "Drug", span_id="aspirin") for i in (0, 2)]
    assert [(c.name, c.aliases) for c in collapser(doc)._.concepts] == [("ASA", ["aspirin"])]


@pytest.mark.parametrize(
    "opening",
    [
        '{Helix Analytics, Inc.:ORG} ("Provider")',
        "{Helix Analytics:ORG}, Inc. (the “{Provider:MISC}”)",
        '{Helix Analytics:ORG}, a {Delaware:LOC} corporation (hereinafter "Provider")',
        '{Helix Analytics:ORG} of 12 {High Street:LOC}, {Bath:LOC} ("Provider")',
        "{Helix Analytics:ORG} (hereinafter referred to as the Provider)",
    ],
)
@pytest.mark.parametrize("use", ["Provider", "{Provider:PER}"])
def test_a_contracts_defined_term_is_an_alias(opening, use):
    text = f'Between {{Oak Ltd:ORG}}, a firm ("Client"), and {opening}. {use} may bill Client.'
    oak, helix, *_ = collapser(doc_of(text))._.concepts
    assert (oak.aliases, helix.aliases, helix.label) == (["Client"], ["Provider"], "ORG")
    assert [mention.text for mention in helix.mentions[1:]] == ["Provider"] * 2


def test_a_party_may_have_two_terms_and_a_clause_may_be_shouted():
    text = "{Corvid Ltd:ORG} (“Vendor” or the “Firm”) sells. The {Firm:ORG} grew. VENDOR PAYS."
    assert mentions(text) == ["Corvid Ltd|Vendor|Firm|Firm|VENDOR"]
    assert mentions("{Oak Ltd:ORG} (“Buyer” and, with us, the “Parties”)") == ["Oak Ltd|Buyer"]
    assert mentions("{Delft:LOC} (the Netherlands)") == ["Delft"]


def test_a_count_does_not_name_a_concept():
    doc = doc_of("{three lasers:X}, {three lasers:X} and {lasers:X}")
    assert [concept.name for concept in collapser(doc)._.concepts] == ["lasers"]


def test_a_verb_does_not_name_a_cluster_that_has_a_noun():
    doc = doc_of("We {measured:X} it. {The measurements:X} agree.", (0, 1))
    assert [concept.name for concept in collapser(doc)._.concepts] == ["measurements"]


def test_labels_can_be_left_out():
    pipe = spacy.blank("en").add_pipe("concept_collapser", config={"ignore_labels": ["DATE"]})
    assert [c.name for c in pipe(doc_of("{Ann:PER} left on {Monday:DATE}."))._.concepts] == ["Ann"]


WORDS = st.sampled_from(re.split(" ", "Dr. Mrs. J. Jr. Holt Ann Inc. & Co the , U.S. ABC 's - é V"))
NAME = st.tuples(st.lists(WORDS, min_size=1, max_size=3), st.sampled_from(["PER", "ORG", "LOC"]))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(NAME, max_size=3), max_size=3))
def test_any_names_can_be_linked(documents):
    texts = [" ; ".join(f"{{{' '.join(w)}:{label}}}" for w, label in each) for each in documents]
    assert "0:Ada Finch|1:A. Finch" in nodes("{Ada Finch:PER}", "{A. Finch:PER}", *texts)
