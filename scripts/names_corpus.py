"""Gather what the general tagger learns from, in CoNLL-2003's four types.

Where another corpus's scheme differs from that one, its words are left unannotated.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import gum_names
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_corefner import set_clusters
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.models.grammar import read_aside
from spacy_corefner.records.docs import record_to_doc
from spacy_corefner.records.record import Entity, Record
from spacy_corefner.text.lexicon import FUNCTION_WORDS, PRONOUNS

# The other corpora, each with the split that is learnt from.
OTHERS = {"redocred": "dev", "uner": "dev", "wnut17": "train"}
# The tweets' edges are too loose to learn from, but their names are of today.
MODERN = OTHERS | {"btc": "train"}
LABELS = {"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG"}
LABELS |= {label: label for label in ("PER", "LOC", "ORG")}
NO_NAMES = ("TIME", "NUM")
SWAPPED, SUBJECTS = 4500, 4000


def harmonised(nlp: spacy.Language, record: Record) -> Doc:
    """People, places and organisations stay. What CoNLL-2003 might call MISC is unknown."""
    doc = record_to_doc(nlp, replace(record, clusters=None, mentions=None))
    reading = read_aside(doc)
    names, plain, unknown = [], set(), set()
    for ent in doc.ents:
        start = ent.start + (ent[0].text == "the" and len(ent) > 1)
        # Re-DocRED calls "French" and "Canadians" places.
        people = ent.label_ == "LOC" and reading.tag_at(ent.end - 1) in ("JJ", "NNPS")
        if ent.label_ in LABELS and not people:
            names.append(Span(doc, start, ent.end, LABELS[ent.label_]))
        else:
            (plain if ent.label_ in NO_NAMES else unknown).update(range(start, ent.end))
    for token in doc:
        could_be_name = reading.tag_at(token.i) in ("NNP", "NNPS", "JJ") and not token.is_lower
        if could_be_name and not token.ent_type and token.i not in plain:
            unknown.add(token.i)
    doc.set_ents(names, missing=[doc[i : i + 1] for i in unknown])
    return doc


def lower_case(doc: Doc) -> Doc:
    spaces = [bool(token.whitespace_) for token in doc]
    lower = Doc(doc.vocab, [token.lower_ for token in doc], spaces)
    return lower.from_array(["ENT_IOB", "ENT_TYPE"], doc.to_array(["ENT_IOB", "ENT_TYPE"]))


def sentences(doc: Doc) -> Iterator[Doc]:
    """Each one that has a name, as a text by itself."""
    reading = read_aside(doc)
    first = 0
    for (length,) in reading.passages(1):
        sentence = doc[slice(*reading.to_tokens(first, first + length - 1))]
        first += length
        if sentence.ents and sentence[0].ent_iob_ != "I":
            yield sentence.as_doc()


def variants(docs: list[Doc]) -> Iterator[Doc]:
    """A third of the texts in lower case, and an eighth sentence by sentence, as people type."""
    yield from map(lower_case, docs[::3])
    for i, sentence in enumerate(s for doc in docs[1::8] for s in sentences(doc)):
        yield sentence if i % 3 else lower_case(sentence)


def short_prose(docs: list[Doc]) -> list[Doc]:
    return [
        sentence
        for doc in docs[2::3]
        for sentence in sentences(doc)
        if len(sentence) < 25 and sum(token.is_lower for token in sentence) > len(sentence) / 2
        if all(token.ent_iob for token in sentence)
    ]


def rewritten(nlp: spacy.Language, sentence: Doc, names: list[tuple[str, str]]) -> Doc:
    """With these names and labels in the places of its own. With no label it is no name."""
    text, ents, done = "", [], 0
    for ent, (name, label) in zip(sentence.ents, names, strict=True):
        text += sentence.text[done : ent.start_char] + name
        ents += [Entity(len(text) - len(name), len(text), label)] if label else []
        done = ent.end_char
    return record_to_doc(nlp, Record(text + sentence.text[done:].rstrip(), ents=ents))


def with_other_names(nlp: spacy.Language, prose: list[Doc], docs: list[Doc]) -> Iterator[Doc]:
    """Each name swapped for another of its type. In the news a person is never just "Ada"."""
    chance, names = random.Random(0), defaultdict(set)
    for ent in (ent for doc in docs for ent in doc.ents):
        if ent.label_ != "MISC" and len(ent) < 4 and ent.text.istitle() and ent[0].is_alpha:
            first_name = ent.label_ == "PER" and ent.start % 2
            names[ent.label_].add(ent[0].text if first_name else ent.text)
    pools = {label: sorted(own) for label, own in names.items()}
    for number in range(SWAPPED):
        sentence = chance.choice(prose)
        others = [(chance.choice(pools.get(e.label_, [e.text])), e.label_) for e in sentence.ents]
        doc = rewritten(nlp, sentence, others)
        yield doc if number % 3 else lower_case(doc)


def subject_pools(prose: list[Doc], records: list[Record]) -> list[tuple[list[str], str]]:
    """Surnames, given names, full names, firms of one word and of any length, and common nouns."""
    labels = defaultdict(set)
    for record in records:
        for ent in record.ents or ():
            labels[record.text[ent.start : ent.end]].add(LABELS.get(ent.label))
    nouns = set()
    for sentence in prose:
        reading = read_aside(sentence)
        plural = (t for t in sentence if t.is_lower and reading.tag_at(t.i) == "NNS")
        nouns |= {t.text.title() for t in plural if t.is_alpha and not t.ent_type}
    names = sorted(
        name
        for name in labels.keys() - nouns
        if re.fullmatch(r"[A-Z]\w+( [A-Z]\w+)?", name) and name.lower() not in FUNCTION_WORDS
    )
    people, firms = ([n for n in names if labels[n] == {label}] for label in ("PER", "ORG"))
    full, short = [name for name in people if " " in name], [n for n in firms if " " not in n]
    given, last = ([name.split()[i] for name in full] for i in (0, 1))
    pools = [(pool, "PER") for pool in (last, given, given, full)]
    return [*pools, (short, "ORG"), (short, "ORG"), (firms, "ORG"), (sorted(nouns), "")]


def with_other_subjects(
    nlp: spacy.Language, prose: list[Doc], records: list[Record]
) -> Iterator[Doc]:
    """People, firms and "analysts" do the same things, so only the word can tell who "said" so.

    A pronoun does tell, so sentences with one are left out.
    """
    chance, pools = random.Random(0), subject_pools(prose, records)
    acts = [
        sentence
        for sentence in prose
        if sentence[0].ent_type_ in ("PER", "ORG")
        if PRONOUNS.isdisjoint(token.lower_ for token in sentence)
        if read_aside(sentence).tag_at(sentence.ents[0].end).startswith("VB")
    ]
    for _ in range(SUBJECTS):
        sentence, (pool, label) = chance.choice(acts), chance.choice(pools)
        rest = [(ent.text, ent.label_) for ent in sentence.ents[1:]]
        yield rewritten(nlp, sentence, [(chance.choice(pool), label), *rest])


def with_clusters(doc: Doc, record: Record) -> Doc:
    """A resolver joins "the city" to "Athens", and the tagger must learn that it is no name."""
    return set_clusters(doc.copy(), record.clusters or [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path, help="a folder, for the two stages of training")
    args = parser.parse_args()
    nlp, assets = spacy.blank("en"), args.assets
    gum = CORPORA["gum"](assets, True)["train-commercial"]
    corpora = {
        "conll2003": [record_to_doc(nlp, r) for r in CORPORA["conll2003"](assets, True)["train"]],
        "gum": [gum_names.training_doc(nlp, r, gum_names.read_words(assets, r)) for r in gum],
    }
    for stage in ("first", "all"):
        (args.output / stage).mkdir(parents=True, exist_ok=True)
    for name, docs in corpora.items():
        DocBin(docs=docs).to_disk(args.output / "first" / f"{name}.spacy")
    for name, split in OTHERS.items():
        corpora[name] = [harmonised(nlp, r) for r in CORPORA[name](assets, True)[split]]
    for name, docs in corpora.items():
        DocBin(docs=[*docs, *variants(docs)]).to_disk(args.output / "all" / f"{name}.spacy")
        print(f"{name}: {sum(len(doc.ents) for doc in docs):,} names")
    linked = map(with_clusters, corpora["gum"], gum)
    DocBin(docs=linked).to_disk(args.output / "all" / "linked.spacy")
    docs = [doc for docs in corpora.values() for doc in docs]
    prose = short_prose(docs)
    DocBin(docs=with_other_names(nlp, prose, docs)).to_disk(args.output / "all" / "swapped.spacy")
    modern = [r for name, split in MODERN.items() for r in CORPORA[name](assets, True)[split]]
    subjects = with_other_subjects(nlp, prose, modern)
    DocBin(docs=subjects).to_disk(args.output / "all" / "subjects.spacy")


if __name__ == "__main__":
    main()
