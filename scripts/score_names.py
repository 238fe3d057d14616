"""Score how people, organisations and places join across documents, from gold mentions."""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import duckdb

from spacy_corefner import CorefnerError
from spacy_corefner.corpora import conllu
from spacy_corefner.corpora.assets import Asset
from spacy_corefner.corpora.spans import longest
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.records.record import Entity
from spacy_corefner.scoring.metrics import CorefScore

LABELS = {"person": "PER", "organization": "ORG", "place": "LOC"}
SENTENCE_END = re.compile(r"(?<=[a-z\d)]{3}\.)\s+(?=[A-Z])")
JOINERS = {"of", "the", "and", "for", "de", "van", "von", "&"}


def gum(assets, split):
    """Names with a Wikipedia identity. `dev` is what the collapser trains on, `test` the rest."""
    asset, splits = Asset(assets, "gum"), CORPORA["gum"](assets, True)
    seen = {record.id for part in ("train", "dev") for record in splits[f"{part}-commercial"]}
    for record in (record for part in ("train", "dev", "test") for record in splits[part]):
        if (record.id in seen) == (split == "dev"):
            path = asset.file(f"dep/{record.id}.conllu")
            linked, _ = conllu.parse_document(path, next(conllu.split_documents(path)), "identity")
            known = {(m.start, m.end): m.label for m in linked.mentions if m.label}
            named = [
                Entity(m.start, m.end, LABELS[m.label])
                for m in record.mentions
                if m.label in LABELS and (m.start, m.end) in known
                if is_name(record.text[m.start : m.end])
            ]
            yield record.id, record.text, {e: known[e.start, e.end] for e in longest(named)}, ""


def is_name(text):
    found = [word for word in text.removeprefix("The ").split() if word not in JOINERS]
    pronoun = text in ("He", "She", "It", "They", "We", "You", "I", "His", "Her", "Its", "Their")
    return "," not in text and not pronoun and bool(found) and all(w[0].isupper() for w in found)


def redocred(assets, split):
    """Each sentence is a document. Identities are known only within an article."""
    for article in CORPORA["redocred"](assets, True)[split]:
        known = {span: spans[0] for spans in article.clusters for span in spans}
        ents = [entity for entity in article.ents if entity.label in LABELS.values()]
        stops = (found.end() for found in SENTENCE_END.finditer(article.text))
        cuts = [at for at in stops if not any(e.start < at < e.end for e in ents)]
        for start, end in pairwise([0, *cuts, len(article.text)]):
            named = {
                Entity(e.start - start, e.end - start, e.label): (article.id, known.get(span, span))
                for e in ents
                if start <= (span := (e.start, e.end))[0] < end
            }
            yield f"{article.id} {start}", article.text[start:end], named, article.id


def build(documents, command):
    with tempfile.TemporaryDirectory() as folder:
        path, graph = Path(folder, "names.jsonl"), Path(folder, "names.duckdb")
        with path.open("w", encoding="utf-8") as file:
            for id, text, named, _ in documents:
                print(
                    json.dumps({"id": id, "text": text, "ents": list(map(vars, named))}), file=file
                )
        subprocess.run([*command, "build", path, "-o", graph, "--model", "none"], check=True)
        with duckdb.connect(graph, read_only=True) as connection:
            return connection.sql(
                "SELECT doc, start_char, end_char, concept FROM mentions"
            ).fetchall()


def score(documents, command, show):
    documents = [document for document in documents if document[2]]
    rows = build(documents, command)
    concept = {(doc, start, end): id for doc, start, end, id in rows}
    key, response, texts = defaultdict(list), defaultdict(list), defaultdict(set)
    for id, text, named, scope in documents:
        for entity, identity in named.items():
            mention = (id, entity.start, entity.end)
            key[identity].append(mention)
            response[node := (scope, concept.get(mention, mention))].append(mention)
            texts[node].add((identity, text[entity.start : entity.end]))
    for found in texts.values() if show else ():
        if len({identity for identity, _ in found}) > 1:
            print("joined:", sorted(found))
    scores = CorefScore()
    scores.add(list(key.values()), list(response.values()))
    return [sum(map(len, key.values())), len(key), len(response), *scores.conll]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--show", action="store_true", help="print the false merges")
    parser.add_argument("--corefner", type=shlex.split, help="another release's command")
    args = parser.parse_args()
    command = args.corefner or [sys.executable, "-m", "spacy_corefner"]
    print("| corpus | mentions | identities | nodes | P | R | F1 |\n" + "|---" * 7 + "|")
    for corpus in (gum, redocred):
        *counts, p, r, f = score(corpus(args.assets, args.split), command, args.show)
        cells = [*(f"{n:,}" for n in counts), *(f"{100 * x:.1f}" for x in (p, r, f))]
        print("|", corpus.__name__, "|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    try:
        main()
    except CorefnerError as error:
        raise SystemExit(error) from None
