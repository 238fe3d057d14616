"""For graphs that are built: how many trends are chance, how steady the topics are, and speed."""

import argparse
import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from harness import describe_machine, print_table

from spacy_corefner import Graph
from spacy_corefner.graph.query.topics import topic_map
from spacy_corefner.graph.query.trends import UNCLEAR, term_trends
from spacy_corefner.graph.store.file import open_graph
from spacy_corefner.graph.store.schema import temporary

TURNS = 10


def steadiness(path: Path) -> list[object]:
    """A temporary table of that name stands in for the graph's `documents`."""
    rng = random.Random(0)
    columns = {"id": "VARCHAR", "domain": "VARCHAR", "year": "INTEGER"}
    with open_graph(path) as graph:
        papers = graph.execute("SELECT id, domain, year FROM documents ORDER BY id").fetchall()
        trends, topics = term_trends(graph), topic_map(graph).topics
        topic_of = {doc: topic.number for topic in topics for doc in topic.papers}
        chance, kept = [], []
        for _ in range(TURNS):
            years = rng.sample([year for *_, year in papers], len(papers))
            shuffled = [(*paper[:2], year) for paper, year in zip(papers, years, strict=True)]
            temporary(graph, "documents", shuffled, **columns)
            chance.append(sum(each.trend != UNCLEAR for each in term_trends(graph)))

            temporary(graph, "documents", rng.sample(papers, len(papers) * 9 // 10), **columns)
            came_from = defaultdict(Counter)
            for topic in topic_map(graph).topics:
                came_from[topic.number].update(topic_of[d] for d in topic.papers if d in topic_of)
            most = sum(max(each.values(), default=0) for each in came_from.values())
            kept.append(most / sum(each.total() for each in came_from.values()))
    clear = sum(each.trend != UNCLEAR for each in trends)
    in_topics = f"{len(topic_of) / len(papers):.0%}"
    counts = (len(papers), len(trends), clear, round(mean(chance)), len(topics))
    return [path.stem, *map(str, counts), in_topics, f"{mean(kept):.0%}"]


def speed(path: Path) -> None:
    """Beside the plainest query that reads every use of a term."""
    graph = Graph(path)
    largest = graph.sql("SELECT id FROM terms ORDER BY documents DESC, id LIMIT 1")["id"][0]
    questions = {
        "count each term's papers": lambda: graph.sql(
            "SELECT term, count(DISTINCT doc) FROM term_uses GROUP BY term"
        ),
        "`papers`, of the largest term": lambda: graph.papers(largest),
        "`sentences`, of the same": lambda: graph.sentences(largest),
        "`related`, to the same": lambda: graph.related(largest),
        "`crosstab`": lambda: graph.crosstab("Method", "Material"),
        "`trends`": graph.trends,
        "`topics`": graph.topics,
    }
    seconds = {}
    for name, ask in questions.items():
        start = time.process_time()
        ask()
        seconds[name] = time.process_time() - start
    plain = next(iter(seconds.values()))
    rows = [[name, f"{n:.1f}", f"{n / plain:.1f}"] for name, n in seconds.items()]
    print_table(["question", "CPU seconds", "times the first row"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["steadiness", "speed"])
    parser.add_argument("graphs", nargs="+", type=Path, metavar="GRAPH")
    args = parser.parse_args()
    if args.measure == "speed":
        print(describe_machine(), end="\n\n")
        for path in args.graphs:
            speed(path)
    else:
        header = ["graph", "papers", "terms tested", "trends", "with shuffled years", "topics"]
        print_table([*header, "papers in one", "stay together"], list(map(steadiness, args.graphs)))
