"""Words a second, peak memory and load time beside two peers, on the same texts and threads."""

import argparse
import time
from collections.abc import Callable
from importlib.util import find_spec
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


def load(system: str, small_model: str) -> Callable[[list[str]], list]:
    if system == PEER:
        from transformers import pipeline

        # The stride makes it read all of a long text, as the others do.
        return pipeline("ner", PEER, aggregation_strategy="simple", stride=64, device="cpu")
    import spacy

    import spacy_corefner
    from spacy_corefner.models.encoder import build_frozen_encoder

    if system == "our encoder alone, int8":
        encoder, blank = build_frozen_encoder(backend="int8"), spacy.blank("en")
        return lambda texts: [len(encoder.predict([blank(text)])) for text in texts]
    if system == "en_core_web_sm":
        nlp = spacy.load(small_model)
    else:
        nlp = spacy_corefner.load("science", backend=system.rpartition(" ")[2])
    return lambda texts: [len(doc.ents) for doc in nlp.pipe(texts)]


def measure(system: str, small_model: str, texts: list[str]) -> tuple[float, float, float]:
    start = time.perf_counter()
    run = load(system, small_model)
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
    parser.add_argument("--small-model", default="en_core_web_sm", help="its name or folder")
    args = parser.parse_args()
    texts = read_abstracts(args.abstracts, args.count)
    ours = ["our pipeline, int8", "our encoder alone, int8", "our pipeline, float32"]
    # Preparing the fast path happens once a machine, and is no part of loading.
    in_fresh_process(args.threads, measure, ours[1], "", texts[:1])
    systems = [*ours, PEER, "en_core_web_sm"]
    if not (Path(args.small_model).is_dir() or find_spec(args.small_model)):
        print(f"Left out {systems.pop()}: install it, or give its folder with --small-model")
    # In turns, since a shared machine's speed drifts. Each system's fastest run counts.
    results: dict[str, tuple[float, float, float]] = {}
    for system in systems * args.rounds:
        run = in_fresh_process(args.threads, measure, system, args.small_model, texts)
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
