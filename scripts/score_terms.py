"""Score the terms of collections against their authors' keywords, beside counted noun chunks.

A collection is JSON Lines with `id`, `title`, `text` and `held_keywords`, which no build reads.
Recall is over each keyword that stands word for word in three abstracts or more, and each paper
that has it as a keyword and in its abstract. "Top 100" counts the first terms that are a keyword.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_corefner import Graph
from spacy_corefner.terms.phrases import runs
from spacy_corefner.terms.words import read_sentences, spell

# Names and papers, in rank order.
Ranking = list[tuple[list[str], set[str]]]


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def compared(name: str) -> str:
    return plain(re.sub(r"\s\([^()]*\)", "", name)).removesuffix("s")


def wanted_pairs(papers: list[dict]) -> set[tuple[str, str]]:
    texts = {paper["id"]: f" {plain(paper['text'])} " for paper in papers}
    pairs = {(compared(k), paper["id"]) for paper in papers for k in paper["held_keywords"]}
    having = {
        name: {id_ for id_, text in texts.items() if f" {name} " in text or f" {name}s " in text}
        for name in {name for name, _ in pairs}
    }
    return {(name, id_) for name, id_ in pairs if len(having[name]) >= 3 and id_ in having[name]}


def our_terms(graph: Graph) -> Ranking:
    papers = graph.sql("SELECT term, doc FROM term_edges").groupby("term")["doc"].agg(set)
    return [([t.name, *t.aliases], papers[t.id]) for t in graph.terms(top=None).itertuples()]


def noun_chunks(graph: Graph) -> Ranking:
    """Each longest run of adjectives and nouns that ends in a noun, by the graph's own tags."""
    found = defaultdict(set)
    sql = "SELECT id, text, grammar FROM documents JOIN _grammar ON doc = id"
    for id_, text, grammar in graph.sql(sql).itertuples(index=False):
        for run in (run for sentence in read_sentences(text, grammar) for run in runs(sentence)):
            kinds = "".join("J" if word.tag == "VBN" else word.tag[0] for word in run)
            for chunk in re.finditer("[JN]*N", kinds):
                found[compared(spell(run[chunk.start() : chunk.end()]))].add(id_)
    return [([name], found[name]) for name in sorted(found, key=lambda n: (-len(found[n]), n))]


def figures(ranking: Ranking, papers: list[dict]) -> list[str]:
    listed = {(compared(name), id_) for names, ids in ranking for name in names for id_ in ids}
    pairs = wanted_pairs(papers)
    keywords = {compared(keyword) for paper in papers for keyword in paper["held_keywords"]}
    top = sum(not keywords.isdisjoint(map(compared, names)) for names, _ in ranking[:100])
    recall = 100 * len(pairs & listed) / len(pairs)
    return [f"{recall:.1f}", str(top), f"{len(ranking) / len(papers):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("collections", type=Path, help="a folder of them")
    parser.add_argument("--model", default="science")
    parser.add_argument("--graphs", type=Path, help="keep the graphs here, and use those there")
    args = parser.parse_args()
    if not (paths := sorted(args.collections.glob("*.jsonl"))):
        parser.error(f"{args.collections} holds no .jsonl file")
    print("| collection | method | keyword recall | top 100 | terms a paper |\n" + "|---" * 5 + "|")
    for path in paths:
        papers = [json.loads(line) for line in path.read_bytes().splitlines()]
        records = [{key: paper.get(key) for key in ("id", "title", "text")} for paper in papers]
        with TemporaryDirectory() as folder:
            file = Path(args.graphs or folder, f"{path.stem}.duckdb")
            graph = Graph(file) if file.exists() else Graph.build(file, records, model=args.model)
            rankings = {"terms": our_terms(graph), "noun chunks, counted": noun_chunks(graph)}
        for method, ranking in rankings.items():
            print(f"| {' | '.join([path.stem, method, *figures(ranking, papers)])} |", flush=True)


if __name__ == "__main__":
    main()
