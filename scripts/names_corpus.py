"""Gather what the general tagger learns from, in CoNLL-2003's four types.

Where another corpus's scheme differs from that one, its words are left unannotated.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import gum_names
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.models.grammar import read_aside
from spacy_corefner.records.docs import record_to_doc
from spacy_corefner.records.record import Entity, Record

# The other corpora, each with the split that is learnt from.
OTHERS = {"redocred": "dev", "uner": "dev", "wnut17": "train"}
LABELS = {"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG"}
LABELS |= {label: label for label in ("PER", "LOC", "ORG")}
NO_NAMES = ("TIME", "NUM")
SWAPPED = 4500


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


def with_other_names(nlp: spacy.Language, docs: list[Doc]) -> Iterator[Doc]:
    """Short sentences, each name swapped for another of its type, so that the name itself counts.

    In news of 1996 whoever "said" something is a person, and a person is never just "Ada".
    """
    chance, names = random.Random(0), defaultdict(set)
    for ent in (ent for doc in docs for ent in doc.ents):
        if ent.label_ != "MISC" and len(ent) < 4 and ent.text.istitle() and ent[0].is_alpha:
            names[ent.label_].add(
                ent[0].text if ent.label_ == "PER" and ent.start % 2 else ent.text
            )
    pools = {label: sorted(own) for label, own in names.items()}
    prose = [
        sentence
        for doc in docs[2::3]
        for sentence in sentences(doc)
        if len(sentence) < 25 and sum(token.is_lower for token in sentence) > len(sentence) / 2
        if all(token.ent_iob for token in sentence)
    ]
    for number in range(SWAPPED):
        sentence, text, ents, done = chance.choice(prose), "", [], 0
        for ent in sentence.ents:
            name = chance.choice(pools.get(ent.label_, [ent.text]))
            text += sentence.text[done : ent.start_char] + name
            ents.append(Entity(len(text) - len(name), len(text), ent.label_))
            done = ent.end_char
        doc = record_to_doc(nlp, Record(text + sentence.text[done:].rstrip(), ents=ents))
        yield doc if number % 3 else lower_case(doc)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path, help="a folder, for the two stages of training")
    args = parser.parse_args()
    nlp, assets = spacy.blank("en"), args.assets
    corpora = {
        "conll2003": [record_to_doc(nlp, r) for r in CORPORA["conll2003"](assets, True)["train"]],
        "gum": [
            gum_names.training_doc(nlp, record, gum_names.read_words(assets, record))
            for record in CORPORA["gum"](assets, True)["train-commercial"]
        ],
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
    swapped = with_other_names(nlp, [doc for docs in corpora.values() for doc in docs])
    DocBin(docs=swapped).to_disk(args.output / "all" / "swapped.spacy")


if __name__ == "__main__":
    main()
