"""Two workers beside one, a build beside another version's, memory over many documents, and the
cost of being installed."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import EntryPoints
from math import inf
from pathlib import Path

from harness import describe_machine, in_fresh_process, peak_megabytes, print_table, read_abstracts


def workers(texts: list[str]) -> None:
    """The whole command, start-up included: the best of two turns each."""
    seconds, outputs = {1: inf, 2: inf}, set()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = [sys.executable, "-m", "spacy_corefner", "annotate", path, "--workers"]
        for count in (1, 2, 1, 2):
            start = time.perf_counter()
            outputs.add(subprocess.check_output([*command, str(count)]))
            seconds[count] = min(seconds[count], time.perf_counter() - start)
    same = "yes" if len(outputs) == 1 else "no"
    print_table(
        ["documents", "one worker, s", "two workers, s", "speed-up", "the same output"],
        [
            [
                f"{len(texts):,}",
                *(f"{s:.1f}" for s in seconds.values()),
                f"{seconds[1] / seconds[2]:.2f}",
                same,
            ]
        ],
    )


def build(texts: list[str], other: Path) -> None:
    """`corefner build` with two workers, from this checkout and from another."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        few, every = Path(folder, "few.jsonl"), Path(folder, "all.jsonl")
        for path, own in ((few, texts[:2]), (every, texts)):
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in own))
        for checkout in (Path(__file__).parent.parent, other):
            env = os.environ | {"PYTHONPATH": str(checkout.resolve())}
            # The first run downloads and prepares the encoder.
            for path in (few, every):
                graph = f"{path.stem}-{len(seconds)}.duckdb"
                command = [sys.executable, "-m", "spacy_corefner", "build", path, "-o", graph]
                start = time.perf_counter()
                subprocess.run([*command, "--workers", "2"], cwd=folder, env=env, check=True)
            seconds.append(time.perf_counter() - start)
    print_table(
        ["documents", "this checkout, s", f"{other}, s", "ratio"],
        [[f"{len(texts):,}", *(f"{s:.0f}" for s in seconds), f"{seconds[0] / seconds[1]:.2f}"]],
    )


def peaks(texts: list[str]) -> dict[int, float]:
    import spacy_corefner

    marks = {len(texts) // 10, len(texts) // 2, len(texts)}
    docs = enumerate(spacy_corefner.load("science").pipe(texts), 1)
    return {done: peak_megabytes() for done, _ in docs if done in marks}


def memory(texts: list[str]) -> None:
    found = in_fresh_process(1, peaks, texts)
    first = found[min(found)]
    rows = [[f"{done:,}", f"{peak:,.0f}", f"{peak / first:.2f}"] for done, peak in found.items()]
    print_table(["documents", "peak MB", "times the first row"], rows)


def blank_seconds(installed: bool) -> float:
    import catalogue
    import spacy

    points = catalogue.AVAILABLE_ENTRY_POINTS
    every = (point for group in points.groups for point in points.select(group=group))
    shown = (point for point in every if installed or "spacy_corefner" not in point.value)
    catalogue.AVAILABLE_ENTRY_POINTS = EntryPoints(shown)
    start = time.perf_counter()
    spacy.blank("en")
    seconds = time.perf_counter() - start
    assert ("spacy_corefner" in sys.modules) == installed
    return seconds


def startup() -> None:
    without, with_us = (
        statistics.median(in_fresh_process(1, blank_seconds, installed) for _ in range(5))
        for installed in (False, True)
    )
    print_table(
        ['spacy.blank("en") without the package, s', "with it, s", "ratio"],
        [[f"{without:.3f}", f"{with_us:.3f}", f"{with_us / without:.2f}"]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path, help="JSON Lines with `abstract` or `text`")
    parser.add_argument("part", choices=["workers", "build", "memory", "startup"])
    parser.add_argument("--count", type=int, default=500, help="how many documents")
    parser.add_argument("--words", type=int, help="use only this many words of each")
    parser.add_argument("--against", type=Path, help="for `build`: another version's checkout")
    args = parser.parse_args()
    if args.part == "build" and not args.against:
        parser.error("build needs --against")
    texts = read_abstracts(args.abstracts, args.count)
    if args.words:
        texts = [" ".join(text.split()[: args.words]) for text in texts]
    print(f"{describe_machine()}\n", flush=True)
    if args.part == "workers":
        workers(texts)
    elif args.part == "build":
        build(texts, args.against)
    elif args.part == "memory":
        memory(texts)
    else:
        startup()


if __name__ == "__main__":
    main()
