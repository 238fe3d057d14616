"""Words a second, peak memory and load time beside three peers, on the same texts and threads."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from harness import (
    count_words,
    describe_machine,
    in_fresh_process,
    peak_megabytes,
    print_table,
    read_abstracts,
)

PEER = "dslim/bert-base-NER"
ENCODER = "the small encoder alone"
# The arguments of `load`.
OURS = {
    "science": {},
    "science, float32": {"backend": "float32"},
    "science on roberta-base": {"encoder": "FacebookAI/roberta-base"},
    "general": {"name": "general"},
    "general on the small encoder": {"name": "general", "encoder": "small"},
}
_HAS = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"


def load(system: str) -> Callable[[list[str]], list]:
    if system == PEER:
        from transformers import pipeline

        # The stride makes it read all of a long text, as the others do.
        return pipeline("ner", PEER, aggregation_strategy="simple", stride=64, device="cpu")
    import spacy

    if system == ENCODER:
        from spacy_corefner.models.encoder import build_frozen_encoder

        encoder, blank = build_frozen_encoder("small"), spacy.blank("en")
        return lambda texts: [len(encoder.predict([blank(text)])) for text in texts]
    if system in OURS:
        import spacy_corefner

        nlp = spacy_corefner.load(**OURS[system])
    else:
        nlp = spacy.load(system)
    return lambda texts: [len(doc.ents) for doc in nlp.pipe(texts)]


def measure(system: str, texts: list[str]) -> tuple[float, float, float]:
    start = time.perf_counter()
    run = load(system)
    run(["The first text loads whatever was left to load."])
    loaded = time.perf_counter()
    run(texts)
    return count_words(texts) / (time.perf_counter() - loaded), peak_megabytes(), loaded - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path, help="JSON Lines with `abstract` or `text`")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", metavar="SYSTEM", help=f"beside {PEER}")
    parser.add_argument(
        "--spacy-python",
        default=sys.executable,
        help="the Python of an environment that has en_core_web_sm and en_core_web_trf",
    )
    args = parser.parse_args()
    texts = read_abstracts(args.abstracts, args.count)
    systems = [*(args.only or [*OURS, ENCODER, "en_core_web_sm", "en_core_web_trf"]), PEER]
    pythons = {s: args.spacy_python if s.startswith("en_") else sys.executable for s in systems}
    for system, python in pythons.items():
        if system.startswith("en_") and subprocess.run([python, "-c", _HAS, system]).returncode:
            print(f"Left out {system}: install it, or give --spacy-python")
            systems.remove(system)
        elif system in ("science", "general"):
            # Preparing the fast path happens once a machine, and is no part of loading.
            in_fresh_process(args.threads, measure, system, texts[:1])
    # In turns, since a shared machine's speed drifts. Each system's fastest run counts.
    results: dict[str, tuple[float, float, float]] = {}
    for system in systems * args.rounds:
        run = in_fresh_process(args.threads, measure, system, texts, python=pythons[system])
        results[system] = max(run, results.get(system, run))
    print(f"{describe_machine()}; {count_words(texts):,} words, threads: {args.threads}\n")
    print_table(
        ["system", "words a second", f"times {PEER}", "peak MB", "load, s"],
        [
            [name, f"{speed:,.0f}", f"{speed / results[PEER][0]:.2f}", f"{mb:,.0f}", f"{load:.1f}"]
            for name, (speed, mb, load) in results.items()
        ],
    )


if __name__ == "__main__":
    main()
