"""Write what concept_collapser trains on: STM's links, GUM's identities and mined abbreviations."""

import argparse
import random
import zlib
from collections import defaultdict
from pathlib import Path

import spacy
from spacy.tokens import Span

from spacy_corefner.concepts.abbreviations import find_definitions
from spacy_corefner.concepts.keys import display_name
from spacy_corefner.corpora.ab3p import read_ab3p
from spacy_corefner.corpora.links import gum_links, stm_documents, stm_links
from spacy_corefner.errors import CorefnerError
from spacy_corefner.readers import read_inputs
from spacy_corefner.records import docbin
from spacy_corefner.records.docs import record_to_doc
from spacy_corefner.text.plurals import singular_short_form

MOST_DEFINITIONS = 13  # of one short form in one field
MOST_LINES = 4000


def linked_doc(nlp, linked):
    doc = record_to_doc(nlp, linked.record)
    doc.ents = [
        Span(
            doc,
            e.start,
            e.end,
            e.label,
            kb_id=linked.identities.get((e.start_char, e.end_char), ""),
        )
        for e in doc.ents
    ]
    return doc


def glossaries(nlp, texts):
    """For each split, a Doc of bare definitions a field. A short form's are all in one split."""
    lines = defaultdict(list)
    for field, text in texts:
        pairs = {
            display_name(text[a:b]): display_name(text[c:d])
            for (a, b), (c, d) in find_definitions(text)
        }
        for short, long in pairs.items():
            lines[field, singular_short_form(short)].append(f"{long} ({short})")
    splits = {"train": defaultdict(list), "dev": defaultdict(list)}
    rng = random.Random(0)
    for (field, short), found in sorted(lines.items()):
        if len(found) > 1:
            split = "dev" if zlib.crc32(short.encode()) % 5 == 0 else "train"
            splits[split][field] += rng.sample(found, min(len(found), MOST_DEFINITIONS))
    return {
        split: [nlp.make_doc("\n\n".join(found[:MOST_LINES])) for found in fields.values()]
        for split, fields in splits.items()
    }


def refuse(error):
    raise error


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("corpus/collapser"))
    parser.add_argument("--fold", type=int, choices=range(5), default=0, help="STM's fold")
    args = parser.parse_args()
    nlp = spacy.blank("en")
    texts = [("MEDLINE", abstract.text) for abstract in read_ab3p(args.assets)]
    # Any abstracts of the user's own give more abbreviations.
    if (folder := args.assets / "arxiv").is_dir():
        texts += [(r.domain or "", r.text) for r in read_inputs([folder], refuse)]
    mined, gum = glossaries(nlp, texts), gum_links(args.assets)
    records, folds = stm_documents(args.assets)
    stm = list(stm_links(args.assets, records))
    for split in ("train", "dev"):
        ids = folds[f"fold_{args.fold}/{split}"]
        sources = {
            "general/abbreviations": mined[split],
            "general/gum": [linked_doc(nlp, linked) for linked in gum[split]],
            "stm": [linked_doc(nlp, linked) for linked in stm if linked.record.id in ids],
        }
        for name, docs in sources.items():
            docbin.write(path := args.output / split / f"{name}.spacy", docs)
            print(f"{path}: {len(docs)} documents")
    docbin.write(args.output / "stm-all.spacy", [linked_doc(nlp, linked) for linked in stm])


if __name__ == "__main__":
    try:
        main()
    except CorefnerError as error:
        raise SystemExit(error) from None
