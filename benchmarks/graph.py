"""Time and peak memory of building a graph, then of changing and searching it.

    python benchmarks/graph.py ABSTRACTS.jsonl.gz --graph full.duckdb --workers 2

Each row is one `corefner` command, start-up included. Memory is the largest sum of the resident
sizes of its processes. A build is set against `annotate` alone on the first of the same abstracts.
"""

import argparse
import gzip
import json
import subprocess
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import psutil
from harness import describe_machine, print_table

ADDED = 100
TOP_CONCEPT = "SELECT name FROM concepts WHERE NOT generic ORDER BY documents DESC, name LIMIT 1"
TOP_TERMS = "SELECT id FROM terms ORDER BY documents DESC, id LIMIT 2"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def corefner(*arguments: object) -> Cost:
    command = [sys.executable, "-m", "spacy_corefner", *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in tree))
            time.sleep(0.5 if time.perf_counter() - start > 30 else 0.05)
    if process.returncode:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, peak / 1e6)


def row(what: str, cost: Cost, peer_seconds: float | None = None) -> list[str]:
    ratio = f"{cost.seconds / peer_seconds:.2f}" if peer_seconds else ""
    cells = [what, f"{cost.seconds:,.1f}", f"{cost.megabytes:,.0f}", ratio]
    print(*cells, sep="  ", file=sys.stderr, flush=True)  # the whole run may take hours
    return cells


def measure(args: argparse.Namespace, folder: Path) -> None:
    opener = gzip.open if args.abstracts.suffix == ".gz" else open
    with opener(args.abstracts, "rt", encoding="utf8") as file:
        lines = list(islice(file, args.count))
    parts = {"all": lines, "first": lines[: args.peer], "last": lines[-ADDED:]}
    for name, part in parts.items():
        (folder / f"{name}.jsonl").write_text("".join(part), encoding="utf8")
    every, first, last = (folder / f"{name}.jsonl" for name in parts)
    graph, scratch = args.graph or folder / "graph.duckdb", folder / "annotated.jsonl"
    model = ["--model", args.model, "--workers", args.workers]

    resumed = graph.exists()
    build = corefner("build", every, "-o", graph, *model)
    rows = [row(f"{'finish building' if resumed else 'build'} {len(lines):,}", build)]
    few = corefner("annotate", last, "-o", scratch, *model)
    many = corefner("annotate", first, "-o", scratch, *model)
    if not resumed:
        # The slope between the two, so that start-up counts once.
        each = (many.seconds - few.seconds) / (len(parts["first"]) - ADDED)
        rows[0][3] = f"{build.seconds / (few.seconds + each * (len(lines) - ADDED)):.2f}"
    rows.append(row(f"annotate {len(parts['first']):,}", many))
    rows.append(row(f"annotate {ADDED}", few))
    ids = [json.loads(line)["id"] for line in parts["last"]]
    rows.append(row(f"remove {ADDED}", corefner("remove", graph, *ids), few.seconds))
    rows.append(row(f"add {ADDED}", corefner("build", last, "-o", graph, *model), few.seconds))
    with duckdb.connect(graph, read_only=True) as connection:
        [(name,)] = connection.execute(TOP_CONCEPT).fetchall()
        terms = [id_ for (id_,) in connection.execute(TOP_TERMS).fetchall()]
    rows.append(row(f"search {name!r}", corefner("search", graph, name)))
    rows.append(row("papers of the two commonest terms", corefner("papers", graph, *terms)))
    with duckdb.connect(graph) as connection:
        connection.execute("UPDATE _read SET version = 0")  # as if an earlier release had read them
    again = corefner("build", "-o", graph, "--workers", args.workers)
    rows.append(row("derive all terms", again))

    print(f"{describe_machine()}; the graph has {graph.stat().st_size / 1e6:,.0f} MB\n")
    print_table(["command", "seconds", "peak MB", "time over annotate's"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("abstracts", type=Path, help="JSON Lines, with an id on each")
    parser.add_argument("--count", type=int, help="how many to build (default: all)")
    parser.add_argument("--peer", type=int, default=1000, help="how many to annotate alone")
    parser.add_argument("--graph", type=Path, help="keep the graph here, or finish this one")
    parser.add_argument("--model", default="science")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    if min(args.peer, args.count or args.peer) <= ADDED:
        parser.error(f"--count and --peer must be over {ADDED}")
    with TemporaryDirectory() as folder:
        measure(args, Path(folder))


if __name__ == "__main__":
    main()
