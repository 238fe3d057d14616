"""CPU time and peak memory of the terms of a large graph, without hours of annotation.

    python benchmarks/terms.py ABSTRACTS.jsonl.gz GRAPH

GRAPH holds a few thousand of the abstracts, annotated by the model, and this script adds the rest.
Each of their words gets the tag and the entity type that the model most often gave it, and each
of their entities is a concept. The last 100 are left for the model.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import describe_machine, in_fresh_process, peak_megabytes, print_table

from spacy_corefner import Graph
from spacy_corefner.build.intake import GIVEN
from spacy_corefner.concepts.keys import display_name, is_generic, name_key
from spacy_corefner.graph.store.file import edit_graph, open_graph, read_meta, transaction
from spacy_corefner.graph.store.settings import Settings
from spacy_corefner.graph.update import write
from spacy_corefner.graph.update.merge import merge_concepts
from spacy_corefner.records.record import Entity, Record
from spacy_corefner.text.grammar import Parsed, decode, encode
from spacy_corefner.text.sentences import Sentences

ADDED = 100
WORD = re.compile(r"\$[^$]{1,80}\$|\w+|\S")
# A word's tag, and its entity type if it is mostly in an entity.
Lexicon = dict[str, tuple[str, str]]


def learn(records: Iterable[Record]) -> Lexicon:
    tags, labels = defaultdict(Counter), defaultdict(Counter)
    for record in records:
        parsed = decode(record.grammar, record.text)
        inside = {i: ent.label for ent in record.ents for i in range(ent.start, ent.end)}
        for word in WORD.finditer(record.text):
            if word.start() in parsed:
                tags[word[0]][parsed[word.start()].tag] += 1
                labels[word[0]][inside.get(word.start(), "")] += 1
    for votes in labels.values():
        if 2 * votes[""] < votes.total():
            del votes[""]
    return {w: (tags[w].most_common(1)[0][0], labels[w].most_common(1)[0][0]) for w in tags}


def imitate(paper: dict, lexicon: Lexicon) -> write.Document:
    text = paper["abstract"]
    words = [(w.span(), *lexicon.get(w[0], ("NN", "Material"))) for w in WORD.finditer(text)]
    edges = set(Sentences(text).edges)
    record = Record(text, paper["id"], paper["title"], paper["domain"], [], [])
    record.grammar = encode(text, {at: Parsed(at in edges, tag, 0) for (at, _), tag, _ in words})
    found = defaultdict(list)
    for is_entity, group in groupby(words, lambda word: bool(word[2])):
        run = list(group)
        if is_entity and (nouns := [word for word in run if word[1].startswith("NN")]):
            record.ents.append(entity := Entity(run[0][0][0], nouns[-1][0][1], nouns[-1][2]))
            found[name_key(text[entity.start : entity.end])].append(entity)
    concepts = []
    for number, (key, ents) in enumerate(found.items(), 1):
        texts = [text[ent.start : ent.end] for ent in ents]
        name = display_name(texts[0])
        concepts.append(
            {"number": number, "name": name, "label": ents[0].label, "key": key, "texts": texts}
            | {"starts": [ent.start for ent in ents], "ends": [ent.end for ent in ents]}
            | {"generic": is_generic(name), "case_unsure": False}
            | {"aliases": [], "alias_keys": [], "alias_reasons": []}
        )
    return write.Document(record, concepts)


def fill(abstracts: Path, path: Path, last: Path) -> None:
    with gzip.open(abstracts, "rb") as file:
        papers = list(map(json.loads, file))
    with edit_graph(path) as graph:
        stored = dict(graph.execute("SELECT doc, model FROM _origins").fetchall())
        annotated = sorted(doc for doc, model in stored.items() if model != GIVEN)
        rest = [paper for paper in papers if paper["id"] not in stored]
        last.write_text("\n".join(map(json.dumps, rest[-ADDED:])))
        lexicon = learn(write.stored_records(graph, annotated))
        settings, rest = Settings.of(read_meta(graph)), rest[:-ADDED]
        for first in range(0, len(rest), 1000):
            documents = [imitate(paper, lexicon) for paper in rest[first : first + 1000]]
            records = [document.record for document in documents]
            origins = [write.Origin(r.id, "", "", "", GIVEN, None, r.id, "own") for r in records]
            with transaction(graph):
                write.add_documents(graph, records, origins)
                write.add_concepts(graph, documents, settings.derivation)
        with transaction(graph):
            merge_concepts(graph, settings)
        graph.execute("UPDATE _read SET version = 0")  # as if an earlier release had read them


def corefner(what: str, *arguments: object, status: int = 0) -> list[str]:
    command = [sys.executable, "-m", "spacy_corefner", *map(str, arguments)]
    _, ended, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"failed: {' '.join(command)}")
    cells = [what, f"{used.ru_utime + used.ru_stime:,.1f}", f"{used.ru_maxrss / 1e3:,.0f}"]
    print(*cells, sep="  ", file=sys.stderr, flush=True)
    return cells


def time_papers(path: Path, *terms: str) -> list[str]:
    graph, start = Graph(path), time.process_time()
    found = graph.papers(*terms)
    cost = f"{time.process_time() - start:.1f}", f"{peak_megabytes():,.0f}"
    return [f"the same in Python: {len(found):,} papers with {' and '.join(terms)}", *cost]


def questions(path: Path, first: str, second: str) -> list[list[str]]:
    with TemporaryDirectory() as folder:
        return [
            corefner("papers of two terms", "papers", path, first, second),
            in_fresh_process(1, time_papers, path, first, second),
            corefner("search", "search", path, first),
            corefner("search, misspelt", "search", path, "superconductivty", status=1),
            corefner("stats", "stats", path),
            corefner("export the concepts", "export", path, "-o", Path(folder, "concepts.jsonl")),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("graph", type=Path)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        in_fresh_process(1, fill, args.abstracts, args.graph, last := Path(folder, "last.jsonl"))
        rows = [corefner("derive all terms", "build", "-o", args.graph)]
        rows.append(corefner(f"add {ADDED} papers", "build", last, "-o", args.graph))
        added = [json.loads(line)["id"] for line in last.read_text().splitlines()]
        annotated = Path(folder, "annotated.jsonl")
        rows.append(corefner(f"annotate those {ADDED} alone", "annotate", last, "-o", annotated))
    with open_graph(args.graph) as graph:
        terms = graph.execute("SELECT name FROM terms ORDER BY documents DESC, id").fetchall()
        sizes = graph.execute(
            f"""SELECT model = '{GIVEN}' AS imitated, count(DISTINCT doc), count(*)
            FROM _phrases JOIN _origins USING (doc) GROUP BY ALL ORDER BY ALL"""
        ).fetchall()
    rows += questions(args.graph, *terms[0], *terms[1])
    rows.append(corefner(f"remove those {ADDED}", "remove", args.graph, *added))
    print(f"{describe_machine()}; {len(terms):,} terms")
    for imitated, papers, phrases in sizes:
        how = "by imitation" if imitated else "by the model"
        print(f"{papers:,} papers annotated {how}, with {phrases / papers:.0f} phrases each")
    print_table(["command", "CPU seconds", "peak MB"], rows)


if __name__ == "__main__":
    main()
