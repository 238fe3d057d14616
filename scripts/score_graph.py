"""Score the ways of merging on Test-STM-KG, with the reference scorer's CoNLL metric."""

import argparse
import json
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import fix_random_seed, load_config, load_model_from_config, registry

from spacy_corefner.concepts.collapse import collapse
from spacy_corefner.corpora.links import gold_graph, stm_documents
from spacy_corefner.corpora.spans import longest
from spacy_corefner.errors import CorefnerError
from spacy_corefner.merging.links import collect_names, merge_names
from spacy_corefner.merging.supervision import Lesson, make_lesson, read_evidence
from spacy_corefner.records.clusters import merge_groups
from spacy_corefner.records.docs import doc_to_record, record_to_doc
from spacy_corefner.scoring.metrics import CorefScore

PARTS = 5


class Trainer:
    """Trains configs/collapser.cfg's model on everything but some parts of STM."""

    def __init__(self, config, corpus, part_of):
        self.config = load_config(config, interpolate=True)
        self.nlp = load_model_from_config(self.config, auto_fill=True)
        self.pipe = self.nlp.get_pipe("concept_collapser")
        self.stm = defaultdict(list)
        for doc in self.read(corpus / "stm-all.spacy"):
            self.stm[part_of[doc_to_record(doc).id]].append(read_evidence(doc))
        docs = [doc for path in sorted(corpus.glob("train/general/*")) for doc in self.read(path)]
        fix_random_seed(self.config["system"]["seed"])
        self.pipe.initialize(lambda: [Example(docs[0], docs[0])])
        self.untrained = self.pipe.to_bytes()
        self.vectors = self.pipe.merger.vectors
        self.general = make_lesson([read_evidence(doc) for doc in docs], self.vectors)
        self.without = cache(self.train)

    def read(self, path):
        if not path.is_file():
            raise CorefnerError(f"{path}: not found; run scripts/collapser_corpus.py first")
        return DocBin().from_disk(path).get_docs(self.nlp.vocab)

    def train(self, hidden):
        seen = [
            doc for part, docs in sorted(self.stm.items()) if part not in hidden for doc in docs
        ]
        stm = make_lesson(seen, self.vectors, self.general.modifiers)
        arrays = map(np.concatenate, zip(self.general[:-1], stm[:-1], strict=True))
        lesson = Lesson(*arrays, stm.modifiers)
        training = self.config["training"]
        optimizer = registry.resolve({"optimizer": training["optimizer"]})["optimizer"]
        fix_random_seed(self.config["system"]["seed"])
        self.pipe.from_bytes(self.untrained)
        for _ in range(training["max_steps"]):
            self.pipe.learn(lesson, optimizer)
        return self.pipe.merger


class Unseen:
    """A Merger that scores each block by a model that saw none of its names' documents."""

    def __init__(self, trainer, parts_of_key):
        self.trainer, self.parts_of_key = trainer, parts_of_key
        self.modifiers = trainer.general.modifiers  # for blocking, and learnt without STM

    def find_links(self, blocks):
        parts = (frozenset().union(*(self.parts_of_key[n.key] for n in block)) for block in blocks)
        return [
            self.trainer.without(hidden).find_links([block])[0]
            for block, hidden in zip(blocks, parts, strict=True)
        ]


def partition(docs, domains, use_clusters, merger_for=None):
    """The graph's concepts, as lists of (document, start, end). Each domain merges alone."""
    graph = []
    for domain in set(domains.values()):
        found = {
            id: collapse(doc, use_clusters) for id, doc in docs.items() if domains[id] == domain
        }
        mentions = defaultdict(list)
        for id, concepts in found.items():
            for identity, concept, _ in concepts:
                key = identity.stored
                mentions[key] += [(id, m.start_char, m.end_char) for m in concept.mentions]
        names = collect_names(found.values())
        links = merge_names(names, merger_for(mentions)) if merger_for else []
        groups = merge_groups([*([key] for key in mentions), *(link[:2] for link in links)])
        graph += [[mention for key in keys for mention in mentions[key]] for keys in groups]
    return graph


def gold_docs(nlp, records, gold):
    """Each abstract with the gold graph's mentions and clusters, and no others."""
    mentions = defaultdict(list)
    for mention in (mention for concept in gold for mention in concept):
        mentions[mention.document].append(mention)
    docs = {}
    for id, found in mentions.items():
        clusters = defaultdict(list)
        for mention in (mention for mention in found if mention.cluster):
            clusters[mention.cluster].append((mention.entity.start, mention.entity.end))
        ents = longest(mention.entity for mention in found)
        record = replace(records[id], ents=ents, clusters=list(clusters.values()))
        docs[id] = record_to_doc(nlp, record)
    return docs


def predicted_docs(folder, records, splits):
    """Each abstract of a test set, annotated by the first fold that has it there."""
    docs = {}
    for fold in range(5):
        path = folder / f"fold_{fold}" / "model-last"
        if path.is_dir():
            nlp = spacy.load(path, exclude=["concept_collapser"])
            ids = [id for id in splits[f"fold_{fold}/test"] if id not in docs]
            docs |= {id: nlp(records[id].text) for id in ids}
    if not docs:
        raise CorefnerError(f"{folder}: found no fold_N/model-last, with N from 0 to 4")
    return docs


def score(gold, graph, ids):
    """Over the gold graph's mentions in these abstracts, as it holds only some of their names."""
    key = [
        [(m.document, m.entity.start, m.entity.end) for m in c if m.document in ids] for c in gold
    ]
    known = {mention for concept in key for mention in concept}
    response = [kept for concept in graph if (kept := [m for m in concept if m in known])]
    scores = CorefScore()
    scores.add([concept for concept in key if concept], response)
    p, r, f = (round(100 * value, 1) for value in scores.conll)
    return {"concepts": len(response), "p": p, "r": r, "f": f}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--corpus", type=Path, default=Path("corpus/collapser"))
    parser.add_argument("--config", type=Path, default=Path("configs/collapser.cfg"))
    parser.add_argument(
        "--folds", type=Path, help="a folder of fold_N/model-last, for the rows from raw text"
    )
    parser.add_argument("-o", "--output", type=Path, help="also write the rows as JSON")
    args = parser.parse_args()
    (records, splits), gold = stm_documents(args.assets), gold_graph(args.assets)
    ordered = sorted(records, key=lambda id: (records[id].domain, id))
    part_of = {id: i % PARTS for i, id in enumerate(ordered)}
    trainer = Trainer(args.config, args.corpus, part_of)

    def unseen(mentions):
        return Unseen(trainer, {key: {part_of[m[0]] for m in mentions[key]} for key in mentions})

    inputs = {"gold": gold_docs(trainer.nlp, records, gold)}
    if args.folds:
        raw = predicted_docs(args.folds, records, splits)
        inputs["raw text"] = raw
        inputs["gold, the same abstracts"] = {i: d for i, d in inputs["gold"].items() if i in raw}
    rows = []
    print("| input | abstracts | merge | scope | coreference | concepts | P | R | F1 |")
    print("|---" * 9 + "|")
    for source, docs in inputs.items():
        for merge, merger_for in (("rule", None), ("learned", unseen)):
            for coref, scope in ((c, s) for c in (False, True) for s in ("in", "cross")):
                domains = {id: records[id].domain if scope == "in" else "" for id in docs}
                row = {"input": source, "abstracts": len(docs), "merge": merge}
                row |= {"scope": f"{scope}-domain", "coreference": "yes" if coref else "no"}
                rows.append(row | score(gold, partition(docs, domains, coref, merger_for), docs))
                print("|", " | ".join(map(str, rows[-1].values())), "|", flush=True)
    if args.output:
        args.output.parent.mkdir(parents=True, exist_ok=True)
        args.output.write_text(json.dumps(rows, indent=1))


if __name__ == "__main__":
    try:
        main()
    except CorefnerError as error:
        raise SystemExit(error) from None
