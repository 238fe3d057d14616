"""Documents a second on a GPU and on one CPU thread, and the share of results that are equal.

For scale: F-coref reports 2,800 OntoNotes documents in 25 s on a V100, for coreference alone.
"""

import argparse
import time
from pathlib import Path

from harness import count_words, describe_machine, in_fresh_process, print_table, read_abstracts

PARTS = ("entities", "clusters", "concepts")


def measure(gpu: int, name: str, texts: list[str], batch: int) -> tuple[str, float, list[tuple]]:
    """With a `gpu` of -1 and a `batch` above 1, the CPU takes the GPU's batched path."""
    import torch

    import spacy_corefner
    from spacy_corefner.build.models import use_gpu
    from spacy_corefner.models.batching import BATCH_WORDS
    from spacy_corefner.records.clusters import read_clusters

    try:
        use_gpu(gpu)
    except spacy_corefner.CorefnerError as error:
        return str(error), 0.0, []
    if batch > 1:
        BATCH_WORDS["cpu"] = BATCH_WORDS["gpu"]
    nlp = spacy_corefner.load(name, backend="float32" if batch > 1 else "auto")
    list(nlp.pipe(texts[:batch], batch_size=batch))
    start = time.perf_counter()
    docs = list(nlp.pipe(texts, batch_size=batch))
    seconds = time.perf_counter() - start
    results = [
        (
            {(ent.start, ent.end, ent.label_) for ent in doc.ents},
            set(map(tuple, read_clusters(doc))),
            {(concept.name, len(concept.mentions)) for concept in doc._.concepts},
        )
        for doc in docs
    ]
    device = torch.cuda.get_device_name(gpu) if gpu >= 0 else describe_machine()
    return device, len(texts) / seconds, results


def agreement(ours: list[tuple], theirs: list[tuple], part: int) -> str:
    """Of the items that either found, those that both did."""
    pairs = [(one[part], other[part]) for one, other in zip(ours, theirs, strict=False)]
    return f"{sum(len(a & b) for a, b in pairs) / sum(len(a | b) for a, b in pairs):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path, help="JSON Lines with `abstract` or `text`")
    parser.add_argument("--gpu-id", type=int, default=0, help="-1 tries the batched path on a CPU")
    parser.add_argument("--model", default="science", choices=["science", "general"])
    parser.add_argument("--count", type=int, default=2800)
    parser.add_argument("--cpu-count", type=int, default=200, help="the first so many, to compare")
    parser.add_argument("--batch-size", type=int, default=256)
    args = parser.parse_args()
    texts = read_abstracts(args.abstracts, args.count)
    batched = in_fresh_process(1, measure, args.gpu_id, args.model, texts, args.batch_size)
    if not batched[2]:
        raise SystemExit(batched[0])
    single = in_fresh_process(1, measure, -1, args.model, texts[: args.cpu_count], 1)
    print(f"{len(texts):,} documents of {count_words(texts) / len(texts):.0f} words on average\n")
    print_table(
        ["path", "device", "documents a second", *(f"{part} equal to the CPU's" for part in PARTS)],
        [
            [path, device, f"{speed:,.1f}", *(agreement(found, single[2], i) for i in range(3))]
            for path, (device, speed, found) in (("batched", batched), ("one by one", single))
        ],
    )


if __name__ == "__main__":
    main()
