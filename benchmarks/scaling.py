"""Time and memory of the whole pipeline on one text, from 1,000 to 100,000 words."""

import argparse
import re
import time
from pathlib import Path

from harness import (
    describe_machine,
    in_fresh_process,
    peak_megabytes,
    print_table,
    read_abstracts,
)

NAME = "Ingrid Holm"
KINDS = ("prose", "no sentence ends", "one token")


def make_text(words: list[str], kind: str, size: int) -> str:
    """The name opens the text, and returns at its end."""
    if kind == "one token":
        body = "ACGT" * (size // 4)
    elif kind == "no sentence ends":
        body = re.sub(r"[.!?]", "", " ".join(words[:size]))
    else:
        body = " ".join(words[:size])
    return f"{NAME} heated the zinc powder. {body} Later, {NAME} melted the copper wire."


def measure(text: str) -> tuple[float, float, bool, bool]:
    import spacy_corefner

    nlp = spacy_corefner.load("science")
    nlp("The first text loads whatever was left to load.")
    start = time.perf_counter()
    doc = nlp(text)
    seconds = time.perf_counter() - start
    tagged = bool(doc.ents) and doc.ents[-1].end > len(doc) - 20
    returns = doc[-7]._.coref_cluster
    joined = returns is not None and returns == doc[1]._.coref_cluster
    return seconds, peak_megabytes(), tagged, joined


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path, help="JSON Lines with `abstract` or `text`")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    words = " ".join(read_abstracts(args.abstracts, max(args.sizes) // 50)).split()
    if len(words) < max(args.sizes):
        parser.error(f"{args.abstracts} has only {len(words):,} words")
    rows = []
    for kind in args.kinds:
        before = None
        for size in args.sizes:
            text = make_text(words, kind, size)
            seconds, peak, *reached = in_fresh_process(args.threads, measure, text)
            ratio = f"{seconds / before:.1f}" if before else ""
            answers = ["yes" if answer else "no" for answer in reached]
            rows.append([kind, f"{size:,}", f"{seconds:.2f}", ratio, f"{peak:,.0f}", *answers])
            before = seconds
    print(f"{describe_machine()}; threads: {args.threads}\n")
    header = ["text", "size", "seconds", "times the row above", "peak MB"]
    print_table([*header, "entities to its end", "the name is joined"], rows)


if __name__ == "__main__":
    main()
