"""Write what concept_collapser trains on: links, identities, abbreviations and thesauri."""

import argparse
import random
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import spacy
from thesauri import read_terms, split_of

from spacy_corefner.concepts.abbreviations import find_definitions
from spacy_corefner.concepts.keys import display_name, name_key
from spacy_corefner.corpora.ab3p import read_ab3p
from spacy_corefner.corpora.links import gum_links, stm_documents, stm_links
from spacy_corefner.errors import CorefnerError
from spacy_corefner.merging.modifiers import word_before
from spacy_corefner.merging.supervision import THESAURUS
from spacy_corefner.merging.variants import core_words, first_word, outline
from spacy_corefner.readers import read_inputs
from spacy_corefner.records import docbin
from spacy_corefner.records.docs import record_to_doc
from spacy_corefner.records.record import Entity, Record
from spacy_corefner.text.plurals import singular_short_form
from spacy_corefner.text.vocabulary import is_word

MOST_DEFINITIONS = 13  # of one short form in one field
MOST_LINES = 4000
NAMES_A_DOC = 200


def linked_doc(nlp, linked):
    record, ids = linked
    ents = [replace(e, kb_id=ids.get((e.start, e.end))) for e in record.ents]
    return record_to_doc(nlp, replace(record, ents=ents))


def glossaries(nlp, texts):
    """For each split, a Doc of bare definitions a field. A short form's are all in one split."""
    lines = defaultdict(list)
    for field, text in texts:
        pairs = {
            display_name(text[a:b]): (c < a and word_before(text, c), display_name(text[c:d]))
            for (a, b), (c, d) in find_definitions(text)
        }
        for short, (word, long) in pairs.items():
            line = f"the {word} {long} ({short})" if word else f"{long} ({short})"
            lines[field, singular_short_form(short)].append(line)
    splits = {"train": defaultdict(list), "dev": defaultdict(list)}
    rng = random.Random(0)
    for (field, short), found in sorted(lines.items()):
        split = "dev" if zlib.crc32(short.encode()) % 5 == 0 else "train"
        splits[split][field] += rng.sample(found, min(len(found), MOST_DEFINITIONS))
    return {
        split: [nlp.make_doc("\n\n".join(found[:MOST_LINES])) for found in fields.values()]
        for split, fields in splits.items()
    }


def thesaurus_docs(nlp, entries, split):
    """The names that have a near spelling, and one for each first word, with their entries' ids."""
    ids = defaultdict(set)
    for entry in entries:
        for name in entry.names:
            ids[name].add(entry.id)
    # A name that another split has too would be seen there, or lack an id here.
    ours = sorted(n for n in ids if "(" not in n and {*map(split_of, ids[n])} == {split})
    near, openers = defaultdict(list), {}
    for name in ours:
        near[outline(core_words(name, name_key(name)))].append(name)
        if (parts := first_word(name)) and is_word(parts[0]):
            openers[parts[0]] = name
    names = [name for group in near.values() if len(group) > 1 for name in group]
    rows = [
        (name, id)
        for name in dict.fromkeys([*names, *openers.values()])
        for id in sorted(ids[name])
    ]
    for first in range(0, len(rows), NAMES_A_DOC):
        text, ents = "", []
        for name, id in rows[first : first + NAMES_A_DOC]:
            ents.append(Entity(len(text), len(text) + len(name), THESAURUS, kb_id=id))
            text += f"{name} ; "
        yield record_to_doc(nlp, Record(text, ents=ents))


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
    entries = read_terms(args.assets)
    for split in ("train", "dev"):
        ids = folds[f"fold_{args.fold}/{split}"]
        sources = {
            "general/abbreviations": mined[split],
            "general/thesauri": list(thesaurus_docs(nlp, entries, split)),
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
